"""The one menu that a click on any column, row or cell opens. `static/js/sheet.js` shows the part that fits."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import gettext as _

from inspections.language.record_kinds import RecordKind
from inspections.reader.fields import (
    BREAKDOWN_FIELDS,
    CELL_NAMES,
    KEPT_FIELDS,
    MEASUREMENT_FIELDS,
    REGISTER_FIELDS,
    WORD_NAMES,
)
from inspections.uploads.preview.answers import row_choices
from inspections.uploads.preview.cells import ITEM_FIELDS, RESULT_FIELDS, field_names, tone_of
from qizhongjixie.messages import Message
from qizhongjixie.translations import say

Group = tuple[str, list[dict[str, str]]]


def scope_names() -> dict[str, str]:
    """What a click can correct. The script fills in each name's field."""
    return {
        "cell": _("Cell %(cell)s"),
        "every": _("Every “%(name)s”"),
        "every-blank": _("Every blank result"),
        "label": _("Label “%(name)s”"),
        "column": _("Column %(letter)s"),
        "row": _("Row %(row)s"),
    }


def menu_choices(kind: str = "") -> dict[str, Any]:
    """The grouped choices for each kind of answer. Those for the sheet's own `kind` of record come first."""
    facts, results, other = _("The crane and the report"), _("Results"), _("Something else")
    by_row = ("result", *ITEM_FIELDS)
    by_column = ["finding", "defects", *(name for name in RESULT_FIELDS if name not in by_row)]
    names, cells, words = field_names(kind), _said(CELL_NAMES), _said(WORD_NAMES)
    of_kinds: dict[str, Group] = {
        RecordKind.BREAKDOWN: _group(_("Breakdowns"), names, BREAKDOWN_FIELDS),
        RecordKind.MEASUREMENT: _group(_("Measurements"), names, MEASUREMENT_FIELDS),
        RecordKind.REGISTER: _group(_("Crane register"), names, REGISTER_FIELDS),
    }
    own = [of_kinds.pop(kind)] if kind else []
    return {
        "columns": [
            *own,
            _group(facts, names, [name for name in _facts(names) if name not in (*REGISTER_FIELDS, *KEPT_FIELDS)]),
            _group(_("To group by"), names, KEPT_FIELDS),
            _group(results, names, by_column),
            _group(_("A row for each item"), names, by_row),
            *of_kinds.values(),
            _group(other, names, ["ignore"]),
        ],
        "words": [_group(results, words, words)],
        "cells": [
            _group(results, cells, words),
            _group(facts, cells, _facts(cells)),
            _group(other, cells, ["ignore"]),
        ],
        "rows": [("", [{"value": value, "name": name} for value, name in row_choices().items()])],
    }


def _said(names: Mapping[str, Message]) -> dict[str, str]:
    return {key: say(name) for key, name in names.items()}


def _facts(names: Mapping[str, str]) -> list[str]:
    return [name for name in names if tone_of(name) == "fact"]


def _group(title: str, names: Mapping[str, str], values: Iterable[str]) -> Group:
    return title, [{"value": value, "name": names[value], "tone": tone_of(value)} for value in values]
