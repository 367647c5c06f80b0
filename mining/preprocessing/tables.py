"""A dataset as columns in memory: what `ycl_data` and `ycljc_data` hold, and the items beneath them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from inspections.items import FoundItem, attribute_item
from inspections.language.attributes import ATTRIBUTES
from mining.preprocessing import models
from mining.preprocessing.groups import Groups
from mining.preprocessing.options import Level
from qizhongjixie.files.arrays import load_arrays

if TYPE_CHECKING:
    import pandas as pd
    from scipy import sparse

TEXT_COLUMNS = ("owner", "maker", "equipment_type", "verdict")


def stretches(rows: int) -> Iterator[slice]:
    return (slice(start, min(start + models.STRETCH_ROWS, rows)) for start in range(0, rows, models.STRETCH_ROWS))


def counted(codes: np.ndarray, length: int) -> np.ndarray:
    """`np.bincount` in chunks, as it would otherwise copy all the codes at eight bytes each."""
    counts = (np.bincount(codes[stretch], minlength=length) for stretch in stretches(len(codes)))
    return sum(counts, np.zeros(length, dtype=np.int64))


@dataclass(frozen=True)
class Tables:
    """A row for each inspection, in order of date. `labels` names the codes of each coded column."""

    inspection_ids: np.ndarray
    # Cranes are numbered from 0 as they appear. An inspection that names none is a crane of its own.
    cranes: np.ndarray
    dates: np.ndarray
    owner: np.ndarray
    maker: np.ndarray
    equipment_type: np.ndarray
    verdict: np.ndarray
    # Whether the row is in the categorical table.
    classified: np.ndarray
    # A `State` letter, as bytes, for each attribute.
    states: np.ndarray
    # A code into labels["faults"] for each attribute, or -1 where it is missing.
    faults: np.ndarray
    # The items with a defect, as the two index arrays of a CSR matrix.
    item_starts: np.ndarray
    item_indices: np.ndarray
    # As in `RecordSet`, with each row of `unchecked` packed into bits.
    listed_items: np.ndarray
    unchecked: np.ndarray
    could_report: np.ndarray
    labels: dict[str, Any]
    # A row of codes for each of labels["groups"]. Release 1.0.0 stored neither.
    group_codes: np.ndarray = field(default_factory=lambda: np.empty(0, np.int32))
    # The crane's whole years on the day, or -1. Release 1.0.0 stored none.
    ages: np.ndarray = field(default_factory=lambda: np.empty(0, np.int8))

    def __len__(self) -> int:
        return len(self.inspection_ids)

    @cached_property
    def items(self) -> list[FoundItem]:
        return [FoundItem(*item) for item in self.labels["items"]]

    @property
    def kept_groupings(self) -> list[str]:
        return list(self.labels.get("groups", ()))

    def groups(self, grouping: str) -> Groups:
        """Of a kept grouping, or of the owner, maker, crane type, year or year of age."""
        if grouping == "age":
            return _numbered(self.ages if len(self.ages) else np.full(len(self), -1, np.int8), grouping)
        if grouping == "year":
            years = self.dates.astype("datetime64[Y]").astype(np.int16) + 1970
            return _numbered(np.where(np.isnat(self.dates), -1, years), grouping)
        if grouping in self.kept_groupings:
            codes = self.group_codes[self.kept_groupings.index(grouping)]
            return Groups(codes, self.labels["groups"][grouping], grouping)
        return Groups(getattr(self, grouping), self.labels[grouping], grouping)

    def columns(self, level: str) -> list[FoundItem]:
        """What the columns of `boolean` stand for."""
        return self.items if level == Level.ITEM else [attribute_item(attribute) for attribute in ATTRIBUTES]

    def boolean(self, level: str) -> "np.ndarray | sparse.csr_array":
        """True where there is a defect: an array by attribute, and a sparse matrix by item."""
        if level == Level.ATTRIBUTE:
            return self._having(b"F", slice(None))
        from scipy import sparse

        found = np.ones(len(self.item_indices), dtype=bool)
        return sparse.csr_array((found, self.item_indices, self.item_starts), shape=(len(self), len(self.items)))

    def defects(self, level: str, columns: Sequence[int]) -> np.ndarray:
        """Some columns of `boolean`, as an array."""
        if level == Level.ATTRIBUTE:
            return self._having(b"F", list(columns))
        return self.boolean(level)[:, list(columns)].toarray()  # type: ignore[union-attr]

    def tested(self, level: str, columns: Sequence[int]) -> np.ndarray:
        """Where each of these columns applied and was tested. Only those inspections belong in its rate."""
        if level == Level.ATTRIBUTE:
            return self._having(b"PF", list(columns))
        tested = np.empty((len(self), len(columns)), dtype=bool, order="F")
        listed = {item: bit for bit, item in enumerate(self.listed_items.tolist())}
        for number, column in enumerate(columns):
            item = self.items[column]
            # A merged item could have been reported wherever any of its members could.
            named = self.labels["members_named"].get(item.key, [int(item.is_named)])
            tested[:, number] = self.could_report[:, named[0]] | self.could_report[:, named[-1]]
            if item.attribute:
                tested[:, number] &= self._having(b"PF", ATTRIBUTES.index(item.attribute))
            if (bit := listed.get(column)) is not None:
                tested[:, number] &= self.unchecked[:, bit // 8] & (0x80 >> bit % 8) == 0
        tested |= self.defects(level, columns)
        return tested

    def _having(self, letters: bytes, attributes: int | list[int] | slice) -> np.ndarray:
        # As numbers, which compare many times faster than strings.
        states = self.states.view(np.uint8)[:, attributes]
        having = states == letters[0]
        for letter in letters[1:]:
            having |= states == letter
        return having

    def text(self, name: str) -> "pd.Categorical":
        """One of `TEXT_COLUMNS`; "" where the records do not say."""
        import pandas as pd

        return pd.Categorical.from_codes(getattr(self, name), self.labels[name])

    def categorical(self) -> "pd.DataFrame":
        """The fault values of every row, classified or not, for the attributes that were not left out."""
        import pandas as pd

        return pd.DataFrame(
            {
                attribute: pd.Categorical.from_codes(self.faults[:, number], self.labels["faults"])
                for number, attribute in enumerate(ATTRIBUTES)
                if attribute not in self.labels["left_out"]
            },
            copy=False,
        )

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {each.name: getattr(self, each.name) for each in fields(self)}
        return arrays | {"labels": np.frombuffer(json.dumps(self.labels).encode(), dtype=np.uint8)}


def _numbered(numbers: np.ndarray, grouping: str) -> Groups:
    """A group for each number from the lowest to the highest. -1 is for a row that states none."""
    last = int(numbers.max(initial=-1))
    first = int(numbers.min(initial=max(last, 0), where=numbers >= 0))
    return Groups((numbers - (first - 1)).clip(0), ["", *map(str, range(first, last + 1))], grouping)


def load_tables(file_name: str) -> Tables:
    return Tables(**_load(file_name, [each.name for each in fields(Tables)]))


# Only for datasets of up to `models.CACHED_ROWS`: a larger one would take its room from whatever the process does next.
cached_tables = lru_cache(maxsize=2)(load_tables)


def load_groups(file_name: str) -> tuple[np.ndarray, list[Groups]]:
    """Only the inspections' ids and their kept groupings."""
    arrays = _load(file_name, ["inspection_ids", "labels", "group_codes"])
    labels = arrays["labels"].get("groups", {})
    return arrays["inspection_ids"], [
        Groups(arrays["group_codes"][n], labels[name], name) for n, name in enumerate(labels)
    ]


def _load(file_name: str, names: list[str]) -> dict[str, Any]:
    arrays = load_arrays(file_name, names, optional=["group_codes", "ages"])
    for array in arrays.values():
        array.flags.writeable = False
    return arrays | {"labels": json.loads(arrays["labels"].tobytes())}
