"""A page of a sheet as a table: each cell with its colour, its label and what a click on it can correct."""

import json
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from django.forms.utils import flatatt
from django.utils.translation import gettext as _

from inspections.language.attributes import ATTRIBUTES
from inspections.reader.claims import CLAIM_NAMES, CONTESTED, SET_ASIDE_NAMES, UNCLAIMED
from inspections.reader.fields import BREAKDOWN_FIELDS, FIELD_NAMES, MEASUREMENT_FIELDS, WORD_NAMES
from inspections.reader.preview.drawn_sheet import DrawnColumn, DrawnRow
from inspections.records.describing import label_of
from inspections.tabular.text import spaceless
from inspections.uploads.preview.shown_rows import SheetPage
from qizhongjixie.translations import say

RESULT_FIELDS = ("item", *ATTRIBUTES, "result")
ITEM_FIELDS = ("item_name", "section", "clause", "note")
# Each tone is a class of the style sheet. Any other claim is a "fact" about the crane or the report.
TONES = {
    **dict.fromkeys(SET_ASIDE_NAMES, "aside"),
    **dict.fromkeys((*RESULT_FIELDS, *ITEM_FIELDS), "item"),
    **dict.fromkeys(("heading", "title", "label"), "heading"),
    **dict.fromkeys(("not-applicable", "not-tested"), "untested"),
    **dict.fromkeys((UNCLAIMED, CONTESTED), UNCLAIMED),
    **dict.fromkeys(("finding", "defects"), "finding"),
    **dict.fromkeys((*BREAKDOWN_FIELDS, *MEASUREMENT_FIELDS), "detail"),
    "pass": "pass",
    "fail": "fail",
}


class Cell(NamedTuple):
    attributes: str
    text: str
    label: str


def tone_of(claim: str) -> str:
    return TONES.get(claim, "fact")


def field_names(kind: str) -> dict[str, str]:
    """The labels of the fields for this kind of record. An empty `kind` means inspections."""
    names = {field: say(name) for field, name in FIELD_NAMES.items()}
    return names | {field: label_of(field, kind) for field in ("report_no", "date") if kind}


def tone_names() -> dict[str, str]:
    return {
        UNCLAIMED: say(CLAIM_NAMES[UNCLAIMED]),
        "fail": say(WORD_NAMES["fail"]),
        "finding": say(WORD_NAMES["finding"]),
        "pass": say(WORD_NAMES["pass"]),
        "untested": _("Not applicable, or not tested"),
        "fact": _("The crane and the report"),
        "item": _("What was inspected"),
        "detail": _("The breakdown or the measurement"),
        "heading": _("Headings and labels"),
        "aside": _("Not imported"),
    }


class SheetTable:
    """`asked` has the addresses, such as C5, of the cells that a question points to; `words` the result words."""

    def __init__(self, page: SheetPage, asked: Collection[str], words: Iterable[str], kind: str = "") -> None:
        self.page, self.asked, self.words = page, asked, set(map(spaceless, words))
        self.names = {claim: say(name) for claim, name in CLAIM_NAMES.items()}
        self._column_names = self.names | field_names(kind)
        self._spans = _spans(page)
        self._column_claims = [_column_claim(page, index) for index in range(len(page.sheet["columns"]))]

    @property
    def columns(self) -> list[dict[str, Any]]:
        return [
            {**column, "tone": tone_of(claim), "label": self._column_names.get(claim, "")}
            for column, claim in zip(self.page.sheet["columns"], self._column_claims, strict=True)
        ]

    @property
    def rows(self) -> Iterator[dict[str, Any]]:
        for row in self.page.rows:
            claims = set(row["claims"]) - {""}
            # A whole row of headings, or one that is left out, is labelled once.
            shared = next(iter(claims)) if len(claims) == 1 and claims <= SET_ASIDE_NAMES.keys() else ""
            is_record = bool(claims - SET_ASIDE_NAMES.keys()) and "heading" not in claims and not row["labels"]
            cells = [
                self._cell(row, index, column, shared, is_record=is_record)
                for index, column in enumerate(self.page.sheet["columns"])
                if self._spans.get((row["number"], index)) != (0, 0)
            ]
            follows_gap = row["number"] in self.page.gaps
            yield {**row, "label": self.names.get(shared, ""), "cells": cells, "follows_gap": follows_gap}

    @property
    def key(self) -> list[tuple[str, str]]:
        used = {tone_of(claim) for row in self.page.rows for claim in set(row["claims"]) if claim}
        return [(tone, name) for tone, name in tone_names().items() if tone in used]

    def _cell(self, row: DrawnRow, index: int, column: DrawnColumn, shared: str, *, is_record: bool) -> Cell:
        text, claim, letter = row["texts"][index], row["claims"][index], column["letter"]
        address, labels = f"{letter}{row['number']}", row["labels"].get(letter)
        is_result = claim in WORD_NAMES and claim != "finding"
        is_result |= is_record and column["field"] in RESULT_FIELDS and claim not in SET_ASIDE_NAMES
        classes = [claim and f"tone-{tone_of(claim)}", letter in row["struck"] and "struck"]
        classes.append(address in self.asked and "asked")
        down, across = self._spans.get((row["number"], index), (1, 1))
        attributes = {
            "class": " ".join(name for name in classes if name),
            "id": address in self.asked and f"cell-{address}",
            "rowspan": down > 1 and down,
            "colspan": across > 1 and across,
            "data-column": letter,
            "data-claim": claim,
            "data-word": is_result and spaceless(text) in self.words,
            "data-labels": labels and json.dumps(labels),
        }
        # The column's own label speaks for its ordinary cells.
        is_labelled_already = claim == shared or (claim == self._column_claims[index] and not labels)
        label = "" if is_labelled_already else self.names.get(claim, "")
        if claim == "label" and labels:
            label = " · ".join(self.names.get(field or UNCLAIMED, "") for _key, field in labels)
        return Cell(_markup(*((name, value) for name, value in attributes.items() if value)), text, label)


def _column_claim(page: SheetPage, index: int) -> str:
    column = page.sheet["columns"][index]
    if column["field"] == "ignore" and any(row["claims"][index] == "serial" for row in page.rows):
        return "serial"
    return (column["field"] or UNCLAIMED) if column["key"] else ""


@lru_cache(maxsize=4096)
def _markup(*attributes: tuple[str, Any]) -> str:
    return flatatt(dict(attributes))


def _spans(page: SheetPage) -> dict[tuple[int, int], tuple[int, int]]:
    """{(row, column): (rowspan, colspan)} for merged cells. The cells that a merge covers have (0, 0)."""
    position = {row["number"]: at for at, row in enumerate(page.rows)}
    spans: dict[tuple[int, int], tuple[int, int]] = {}
    for top, left, bottom, right in page.sheet["merges"]:
        columns = range(left, min(right + 1, len(page.sheet["columns"])))
        if top not in position or not columns:
            continue
        rows = [page.rows[position[top]]]
        for row in page.rows[position[top] + 1 :]:
            if row["number"] > bottom or row["number"] in page.gaps:
                break
            rows.append(row)
        covered = {(row["number"], column): row["texts"][column] for row in rows for column in columns}
        # Draw cells as merged only if that hides no text that was read.
        if set(covered.values()) <= {"", covered[top, left]} and spans.keys().isdisjoint(covered):
            spans |= dict.fromkeys(covered, (0, 0)) | {(top, left): (len(rows), len(columns))}
    return spans
