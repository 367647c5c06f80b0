"""Finds the inspection for a defect that is written outside every table, such as on a sheet of notes."""

import re

import numpy as np
import pandas as pd

from inspections.reader.executor.parts import Part
from inspections.reader.fields import NAMING_FIELDS
from inspections.tabular.text import simplified, spaceless

MOST_OFFERED = 12


def name_of(part: Part, row: int) -> str:
    identity = part.plan.identity
    texts = [identity.texts[field][row] for field in NAMING_FIELDS]
    day = identity.dates["date"][row]
    owner = "" if any(texts[:-1]) else identity.texts["owner"][row]  # each owner has its own 1#
    return " ".join(filter(None, [owner, *list(filter(None, texts))[:2], "" if pd.isna(day) else str(day)]))


def inspections_to_offer(text: str, parts: list[Part]) -> list[str]:
    """The inspections to offer: those whose report or crane the text mentions, or else all. Empty if too many."""
    simple = simplified(text)

    def is_mentioned(number: str) -> bool:
        number = simplified(number)
        return bool(number and number in simple and re.search(rf"(?<![a-z\d]){re.escape(number)}(?![a-z\d])", simple))

    mentioned = [
        np.any([part.plan.identity.texts[field].each(is_mentioned) for field in NAMING_FIELDS], axis=0)[part.firsts]
        for part in parts
    ]
    takes_all = not any(map(np.any, mentioned))
    names: dict[int, str] = {}
    for part, is_named in zip(parts, mentioned, strict=True):
        for row in part.firsts[is_named | takes_all][: MOST_OFFERED + 1].tolist():
            names.setdefault(int(part.inspection_of[row]), name_of(part, row))
    return [name for name in names.values() if name] if len(names) <= MOST_OFFERED else []


def find_inspection(name: str, parts: list[Part]) -> tuple[Part, int] | None:
    """The first row of the one inspection with this whole name, report number or crane."""
    wanted, found = spaceless(name), []
    for part in parts:
        texts = [part.plan.identity.texts[field] for field in NAMING_FIELDS]
        may_fit = np.any([cells.each(lambda text: bool(text) and spaceless(text) in wanted) for cells in texts], axis=0)
        for row in part.firsts[(may_fit | ~part.plan.identity.named)[part.firsts]].tolist():
            if wanted in map(spaceless, (name_of(part, row), *(cells[row] for cells in texts))):
                found.append((part, row))
    # It may match once in each table: in a list of inspections, and in the list of their findings.
    is_one = len({name_of(*each) for each in found}) == 1 and len({part for part, _ in found}) == len(found)
    return found[0] if wanted and is_one else None
