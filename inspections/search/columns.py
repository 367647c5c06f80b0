"""Some rows of a table as the columns that a search looks at."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from inspections.search.texts import Texts
from inspections.tabular.text import all_spaceless

# It is given a column's numbers, or its `Texts`, and says which of them pass.
Test = Callable[[Any], np.ndarray]


class Column(NamedTuple):
    """`values` are numbers, or places in `texts`. If a row can have several or none, `rows` has each one's row."""

    values: np.ndarray
    texts: Texts | None = None
    rows: np.ndarray | None = None

    @classmethod
    def of_numbers(cls, numbers: Any, rows: Any = None) -> "Column":
        """A column of numbers, none of which may be negative."""
        return cls(_compact(numbers), None, None if rows is None else _compact(rows))

    @classmethod
    def of_days(cls, days: Sequence[date | None]) -> "Column":
        """A column of dates as ordinals, with 0 for a missing date."""
        return cls.of_numbers([day.toordinal() if day else 0 for day in days])

    @classmethod
    def of_texts(cls, cells: Sequence[str], rows: Any = None, *, exact: bool = False) -> "Column":
        distinct = list(dict.fromkeys(cells))
        texts, places = Texts.of(distinct if exact else all_spaceless(distinct))
        if len(distinct) in (1, len(cells)):
            return cls.of_numbers(np.resize(places, len(cells)), rows)._replace(texts=texts)
        place_of = dict(zip(distinct, places.tolist(), strict=True))
        return cls.of_numbers(list(map(place_of.__getitem__, cells)), rows)._replace(texts=texts)

    def passing(self, test: Test, length: int) -> np.ndarray | bool:
        """For each row whether any of its values passes, or one answer for all."""
        if self.texts is None:
            passes = test(self.values)
        elif not (found := test(self.texts)).any():
            return False
        elif self.rows is None and found.all():
            return True
        else:
            passes = found.take(self.values)
        if self.rows is None:
            return passes
        rows = np.zeros(length, dtype=bool)
        rows[self.rows.compress(passes)] = True
        return rows


@dataclass(frozen=True, eq=False)
class Columns:
    """`ids` ascend."""

    ids: np.ndarray
    by_name: Mapping[str, Column]

    @cached_property
    def places(self) -> np.ndarray | slice:
        """The positions of these rows in a mask."""
        is_whole = len(self.ids) and self.ids[-1] - self.ids[0] == len(self.ids) - 1
        return slice(self.ids[0], self.ids[-1] + 1) if is_whole else self.ids

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {"ids": _compact(self.ids), "names": np.array(json.dumps(list(self.by_name)))}
        for number, (values, texts, rows) in enumerate(self.by_name.values()):
            parts = {"values": values, "rows": rows} | (texts.to_arrays() if texts else {})
            arrays |= {f"{number}.{part}": array for part, array in parts.items() if array is not None}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        by_name = {}
        for number, name in enumerate(json.loads(str(arrays["names"]))):
            parts = {key.partition(".")[2]: array for key, array in arrays.items() if key.startswith(f"{number}.")}
            by_name[name] = Column(
                parts["values"], Texts.from_arrays(parts) if "planes" in parts else None, parts.get("rows")
            )
        return cls(arrays["ids"].astype(np.intp), by_name)


def _compact(numbers: Any) -> np.ndarray:
    array = np.asarray(numbers, dtype=np.int64)
    return array.astype(np.min_scalar_type(array.max(initial=0)))
