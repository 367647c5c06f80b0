"""A cross on an attribute, with no words, may be any of its items."""

import numpy as np
import pandas as pd

from inspections.items import FoundItem
from inspections.language.attributes import ATTRIBUTES


class BareCrosses:
    """`defects` has `inspection` and `item`, as positions in `has_checklist` and `items`.

    Words that the catalogue lacks are no bare cross. They can stand beside a named item, so leaving out only the rows
    that lack that item would inflate its rate.
    """

    def __init__(self, defects: pd.DataFrame, items: list[FoundItem], has_checklist: np.ndarray) -> None:
        places = [-1 if item.is_named else ATTRIBUTES.index(item.attribute) for item in items]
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
