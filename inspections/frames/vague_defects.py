"""Defects that name no catalogue item, and so leave the other items of their attribute unknown."""

import numpy as np
import pandas as pd

from inspections.items import FoundItem
from inspections.language.attributes import ATTRIBUTES


class VagueDefects:
    """Bare crosses on an attribute, and words under one that the catalogue lacks.

    `defects` has `inspection` and `item`, as positions in `has_checklist` and `items`.
    """

    def __init__(self, defects: pd.DataFrame, items: list[FoundItem], has_checklist: np.ndarray) -> None:
        places = [ATTRIBUTES.index(item.attribute) if item.attribute and not item.is_graded else -1 for item in items]
        attributes = np.array(places, dtype=np.int8)[defects["item"].to_numpy()]
        rows = defects["inspection"].to_numpy()[attributes >= 0]
        attributes = attributes[attributes >= 0]
        self._rows = {name: rows[attributes == number] for number, name in enumerate(ATTRIBUTES)}
        self._has_checklist = has_checklist

    def may_be(self, item: FoundItem, *, is_listed: bool) -> np.ndarray:
        """The inspections with one that may be this item. A checklist gives a listed item a result of its own."""
        may_be = np.zeros(len(self._has_checklist), dtype=bool)
        if item.is_named and item.attribute:
            may_be[self._rows[item.attribute]] = True
        return may_be & ~self._has_checklist if is_listed else may_be
