"""The fleet's inspections as columns, from which any item, group and period is counted without reading the records."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from inspections.frames.bare_crosses import BareCrosses
from inspections.groups.joins import present_name
from inspections.groups.names import members
from inspections.items import FoundItem, attribute_item
from inspections.language.attributes import ATTRIBUTES
from inspections.tabular.text import spaceless
from mining.fleet.models import FleetState
from mining.fleet.rates.scope import Scope
from qizhongjixie.files.arrays import load_arrays

PERIOD_MONTHS = {"month": 1, "quarter": 3, "year": 12}
ROW_COLUMNS = {"id": "int64", "crane": "int64", "date": "datetime64[s]", "age": "float32", "file_number": "int32"}
ROW_COLUMNS |= dict.fromkeys(("is_rated", "is_defective", "has_checklist", "is_selected"), "bool")
ROW_COLUMNS |= dict.fromkeys(("could_cross", "could_name"), "bool")
ARRAYS = ("checked", "check_of", "failed", "is_listed", "is_optional")
TABLE_FIELDS = ("table", "self_check_table")
STANDARD_GROUPINGS = ("equipment_type", "owner", "maker", "age")


class Outcome(NamedTuple):
    """Masks over the rows. Whatever was found was also tested."""

    found: np.ndarray
    tested: np.ndarray

    def among(self, rows: np.ndarray) -> "Outcome":
        return Outcome(self.found & rows, self.tested & rows)

    @property
    def counts(self) -> tuple[int, int]:
        return int(np.count_nonzero(self.found)), int(np.count_nonzero(self.tested))


@dataclass(frozen=True, eq=False)
class InspectionTable:
    """The inspections of the kind that rates are made from, without re-inspections, by date. Shared: change nothing.

    - `rows` has the inspection's `id`, its `crane`'s id (0 for none), its `date` (NaT if missing or impossible), the
      crane's `age` in years (NaN if unknown), `verdict`, `is_rated` (it tested something) and `is_defective`.
      `has_checklist`, and `file_number` and `is_selected` as `sources_of` gives them, say how it was recorded.
      `could_cross` and `could_name` are the columns of `RecordSet.could_report`.
    - `groups` has a categorical column for each grouping, NaN where unstated. Its categories cover records of every
      kind, and so some have no row.
    - `defects` has each item once for each rated inspection that found it: `inspection` and `item` are positions.
    - `checked` has a row of bits for each set of items that are tested together, and `check_of` each item's row. The
      first rows are the attributes', and `failed` has theirs too. `is_listed` marks the items on any checklist,
      and `is_optional` the `RecordSet.listed_items`. These bits go by the form alone, as `RecordSet.ticked` does.
    - `stamp` tells one stored table from every other.
    """

    version: int
    kind: str
    rows: pd.DataFrame
    groups: pd.DataFrame
    defects: pd.DataFrame
    items: list[FoundItem]
    checked: np.ndarray
    check_of: np.ndarray
    failed: np.ndarray
    is_listed: np.ndarray
    is_optional: np.ndarray
    stamp: str = ""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def groupings(self) -> list[str]:
        """The groupings for which at least one record has a value."""
        return [name for name in self.groups.columns if len(self.groups[name].cat.categories)]

    @property
    def kept_groupings(self) -> list[str]:
        return [name for name in self.groups.columns if name not in STANDARD_GROUPINGS]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {item.key: number for number, item in enumerate(self.items)}

    def item(self, key: str) -> FoundItem | None:
        if key in self.positions:
            return self.items[self.positions[key]]
        return attribute_item(key) if key in ATTRIBUTES else None

    def outcome(self, key: str | None = None) -> Outcome:
        """Where this item, or any item of this attribute, was tested and found. None means any defect."""
        if key is None:
            rated = self.rows["is_rated"].to_numpy()
            return Outcome(self.rows["is_defective"].to_numpy() & rated, rated)
        if key in ATTRIBUTES:
            number = list(ATTRIBUTES).index(key)
            return Outcome(self.unpacked(self.failed[number]), self.unpacked(self.checked[number]))
        found = np.zeros(len(self), dtype=bool)
        if key not in self.positions:
            return Outcome(found, found)
        found[self.defects["inspection"].to_numpy()[self.defects["item"].to_numpy() == self.positions[key]]] = True
        # A remark can report an item that the form's own list left unticked. It was evidently looked at.
        return Outcome(found, found | self.unpacked(self._could_find[self.check_of[self.positions[key]]]))

    def hazards(self) -> tuple[np.ndarray, np.ndarray]:
        """Where a major hazard was found; and where none was, but a defect that nobody has graded could be one."""
        at, items = (self.defects[name].to_numpy() for name in ("inspection", "item"))

        def with_any(is_chosen: list[bool]) -> np.ndarray:
            return np.bincount(at[np.array(is_chosen, dtype=bool)[items]], minlength=len(self)) > 0

        found = with_any([item.major_hazard for item in self.items])
        unexplained = self.outcome().found & ~with_any([True] * len(self.items))
        return found, (with_any([not item.is_graded for item in self.items]) | unexplained) & ~found

    def ticked(self, key: str) -> np.ndarray:
        """Where one of `items` was tested, going by the form alone."""
        return self.unpacked(self.checked[self.check_of[self.positions[key]]])

    def item_counts(self, rows: np.ndarray) -> pd.DataFrame:
        """`found` and `tested` among these rows, for each of `items`."""
        at, item = self.defects["inspection"].to_numpy(), self.defects["item"].to_numpy()
        chosen = rows.take(at)
        ticked = np.bitwise_count(self._could_find & np.packbits(rows)).sum(axis=1, dtype=np.int64)[self.check_of]
        found, unticked = (
            np.bincount(item.compress(each), minlength=len(self.items)) for each in (chosen, chosen & self._is_unticked)
        )
        return pd.DataFrame({"found": found, "tested": ticked + unticked})

    def in_scope(self, scope: Scope) -> np.ndarray:
        """An undated inspection is in no period."""
        chosen, dates = self.in_group(scope.group), self.rows["date"].to_numpy()
        if scope.date_from:
            chosen &= dates >= np.datetime64(scope.date_from)
        if scope.date_to:
            chosen &= dates <= np.datetime64(scope.date_to)
        return chosen

    def in_group(self, group: Mapping[str, str]) -> np.ndarray:
        chosen = np.ones(len(self), dtype=bool)
        for name, value in group.items():
            if name not in self.groups:
                return ~np.ones(len(self), dtype=bool)
            codes, is_its = self.groups[name].cat.codes.to_numpy(), np.zeros(len(self), dtype=bool)
            for code in self.codes_of(name).get(value, []):  # nearly always one
                is_its |= codes == code
            chosen &= is_its
        return chosen

    def by_group(self, grouping: str, **masks: np.ndarray) -> pd.DataFrame:
        """How many rows of each mask each group has, indexed by its value."""
        column, (values, group, code) = self.groups[grouping].cat, self._memberships[grouping]
        codes, length = column.codes.to_numpy(), len(column.categories) + 1
        sizes = {
            name: np.bincount(codes.compress(mask).astype(np.intp) + 1, None, length) for name, mask in masks.items()
        }
        totals = {
            name: np.bincount(group, size[code + 1], len(values)).astype(np.int64) for name, size in sizes.items()
        }
        return pd.DataFrame(totals, index=values)

    def sum_by_group(self, grouping: str, numbers: np.ndarray) -> pd.Series:
        """Sum `numbers`, one for each row, by group."""
        column, (values, group, code) = self.groups[grouping].cat, self._memberships[grouping]
        sums = np.bincount(column.codes.to_numpy().astype(np.intp) + 1, numbers, len(column.categories) + 1)
        return pd.Series(np.bincount(group, sums[code + 1], len(values)), index=values)

    def by_period(self, unit: str, rows: np.ndarray, **masks: np.ndarray) -> pd.DataFrame:
        """`inspections` and each mask's count among these rows, for every month, quarter or year that they span.

        The index has the periods as `scope.period_days` takes them.
        """
        starts, months, is_dated = self._month_runs

        def in_each_run(mask: np.ndarray) -> np.ndarray:
            return np.add.reduceat(mask.view(np.uint8), starts, dtype=np.int32)

        used = is_dated & (in_each_run(rows) > 0)
        periods = months[used] // PERIOD_MONTHS[unit]
        first, length = (int(periods.min()), int(np.ptp(periods)) + 1) if len(periods) else (0, 0)
        counted = {"inspections": rows} | {name: rows & mask for name, mask in masks.items()}
        index = pd.Index([_period_code(unit, first + step) for step in range(length)], dtype="str")
        sums = {name: np.bincount(periods - first, in_each_run(mask)[used], length) for name, mask in counted.items()}
        return pd.DataFrame(sums, index, dtype=np.int64)

    def codes_of(self, grouping: str) -> dict[str, list[int]]:
        """Each group's categories. There are several for an inspector who signs with others."""
        return self._codes[grouping]

    def spelling(self, grouping: str, value: str) -> tuple[str, str] | None:
        """The grouping and value as the records spell them, or None. A joined name gives the name it was joined to."""
        names = [name for name in self.groupings if spaceless(name) == spaceless(grouping)]
        name = grouping if grouping in self.groups else next(iter(names), "")
        if not name:
            return None
        values = self.codes_of(name)
        known = value if value in values else next((each for each in values if spaceless(each) == spaceless(value)), "")
        if not known and (present := present_name(name, value)) != value:
            return self.spelling(name, present)
        return (name, known) if known else None

    def spelt(self, column: str, name: str) -> str | None:
        """An owner, maker, type or verdict as the table spells it, if it has it."""
        names = (self.rows if column == "verdict" else self.groups)[column].cat.categories
        if name in names:
            return name
        if column not in self._spellings:
            self._spellings[column] = {spaceless(each): each for each in names.tolist()}
        return self._spellings[column].get(spaceless(name))

    @cached_property
    def _spellings(self) -> dict[str, dict[str, str]]:
        return {}

    def largest_groups(self, grouping: str, most: int) -> list[str]:
        """The `most` largest groups, listed by name or by age."""
        sizes = self._sizes[grouping]
        return sizes.index[np.sort(np.argsort(-sizes.to_numpy(), kind="stable")[:most])].tolist()

    @cached_property
    def months(self) -> list[str]:
        """The months that have an inspection."""
        counts = self.by_period("month", np.ones(len(self), dtype=bool))["inspections"]
        return counts.index[counts > 0].tolist()

    @cached_property
    def _month_runs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Of each run of rows in one month: its start, its month's number, and whether it has one."""
        months = self.rows["date"].to_numpy().astype("datetime64[M]")
        numbers = months.astype(np.int64)
        starts = np.flatnonzero(np.concatenate([[len(self) > 0], numbers[1:] != numbers[:-1]]))
        return starts, numbers[starts], ~np.isnat(months[starts])

    @cached_property
    def _could_find(self) -> np.ndarray:
        """`checked` without the rows where a bare cross may be the item, as in `RecordSet.could_find`."""
        crosses = BareCrosses(self.defects, self.items, self.rows["has_checklist"].to_numpy())
        bits = self.checked.copy()
        for check, number in zip(*np.unique(self.check_of, return_index=True), strict=True):
            bits[check] &= ~np.packbits(crosses.may_be(self.items[number], is_listed=self.is_optional[number]))
        return bits

    @cached_property
    def _is_unticked(self) -> np.ndarray:
        """For each of `defects`, whether only the finding itself shows that its item was tested."""
        at, item = self.defects["inspection"].to_numpy(), self.defects["item"].to_numpy()
        return self._could_find[self.check_of[item], at // 8] & (128 >> at % 8) == 0

    @cached_property
    def _codes(self) -> dict[str, dict[str, list[int]]]:
        codes: dict[str, dict[str, list[int]]] = {}
        for name in self.groups.columns:
            its = defaultdict(list)
            for code, value in enumerate(self.groups[name].cat.categories.tolist()):
                for member in members(name, value):
                    its[member].append(code)
            codes[name] = dict(its if name == "age" else sorted(its.items()))
        return codes

    @cached_property
    def _memberships(self) -> dict[str, tuple[pd.Index, np.ndarray, np.ndarray]]:
        """For each grouping its groups, and pairs of a group's position and one of its categories."""
        return {
            name: (
                pd.Index(list(codes), dtype="str"),
                np.repeat(np.arange(len(codes)), [len(each) for each in codes.values()]),
                np.array([code for each in codes.values() for code in each], dtype=np.int64),
            )
            for name, codes in self._codes.items()
        }

    @cached_property
    def _sizes(self) -> dict[str, pd.Series]:
        return {name: self.by_group(name, size=np.ones(len(self), dtype=bool))["size"] for name in self.groups.columns}

    def unpacked(self, bits: np.ndarray) -> np.ndarray:
        return np.unpackbits(bits, count=len(self)).view(bool)

    def to_arrays(self) -> dict[str, np.ndarray]:
        texts = [self.rows["verdict"], *(self.groups[name] for name in self.groups.columns)]
        labels = {
            "version": self.version,
            "kind": self.kind,
            "items": self.items,
            "groupings": list(self.groups.columns),
            "categories": [column.cat.categories.tolist() for column in texts],
        }
        return {
            **{name: self.rows[name].to_numpy() for name in ROW_COLUMNS},
            **{f"codes_{number}": column.cat.codes.to_numpy() for number, column in enumerate(texts)},
            **{name: getattr(self, name) for name in ARRAYS},
            "defects": self.defects.to_numpy(dtype=np.int32),
            "labels": np.frombuffer(json.dumps(labels).encode(), dtype=np.uint8),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        labels = json.loads(arrays["labels"].tobytes())
        verdicts, *groups = (
            pd.Categorical.from_codes(arrays[f"codes_{number}"], pd.Index(names, dtype="str"))
            for number, names in enumerate(labels["categories"])
        )
        stored: dict[str, Any] = {name: arrays[name] for name in ARRAYS}
        return cls(
            *(labels["version"], labels["kind"]),
            pd.DataFrame({name: arrays[name] for name in ROW_COLUMNS} | {"verdict": verdicts}),
            pd.DataFrame(dict(zip(labels["groupings"], groups, strict=True))),
            pd.DataFrame(arrays["defects"], columns=["inspection", "item"]),
            [FoundItem(*item) for item in labels["items"]],
            **stored,
        )


def _period_code(unit: str, number: int) -> str:
    year, month = divmod(number * PERIOD_MONTHS[unit], 12)
    return str(1970 + year) + {"year": "", "quarter": f"-Q{month // 3 + 1}", "month": f"-{month + 1:02}"}[unit]


def current_table(*, modelled: bool = False) -> InspectionTable:
    """The table that `current_fleet` keeps up with the records; or with `modelled`, that of the last full refresh."""
    return _stored("table", modelled=modelled)


def self_check_table() -> InspectionTable:
    """The self-checks of a fleet that has statutory inspections too. Otherwise it is empty."""
    return _stored("self_check_table")


def modelled_table(field: str, name: str) -> InspectionTable:
    """The table in file `name`, cached until this `FleetState` field names another file."""
    return _READERS[field](name)


def _stored(field: str, *, modelled: bool = False) -> InspectionTable:
    names = _stored_names(field)
    while True:
        name, patch = names
        try:
            return _PATCHERS[field](field, name, patch) if patch and not modelled else modelled_table(field, name)
        except FileNotFoundError:
            # A refresh deletes the files that it replaces.
            if names == (names := _stored_names(field)):
                raise


def _stored_names(field: str) -> tuple[str, str]:
    return FleetState.objects.filter(pk=1).values_list(field, "patch").first() or ("", "")


def _read(name: str) -> InspectionTable:
    return replace(InspectionTable.from_arrays(load_arrays(name)), stamp=name) if name else _empty()


def _patched(field: str, name: str, patch_name: str) -> InspectionTable:
    from mining.fleet.refresh.patches import stored_patch

    table, patch = modelled_table(field, name), stored_patch(patch_name)
    return replace(patch.over_table(field, table), stamp=patch_name) if patch else table


_READERS = {field: lru_cache(maxsize=1)(_read) for field in TABLE_FIELDS}
_PATCHERS = {field: lru_cache(maxsize=1)(_patched) for field in TABLE_FIELDS}


def _empty() -> InspectionTable:
    none = pd.Categorical([], pd.Index([], dtype="str"))
    rows = pd.DataFrame({name: np.empty(0, kind) for name, kind in ROW_COLUMNS.items()} | {"verdict": none})
    groups = pd.DataFrame(dict.fromkeys(STANDARD_GROUPINGS, none))
    defects, bits = pd.DataFrame({"inspection": [], "item": []}, dtype=np.int32), np.empty((len(ATTRIBUTES), 0), "u1")
    marks = np.empty(0, bool)
    return InspectionTable(0, "statutory", rows, groups, defects, [], bits, np.empty(0, np.int64), bits, marks, marks)
