"""The rows behind a run's rules, kept as bits, so that a page can count and list them at any size."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mining.associations.models import KEPT
from mining.engine.trust.bitsets import Columns, pack, row_numbers, size, tally
from mining.engine.trust.outcomes import Rule, Tally
from mining.fingerprints import fingerprint_of
from mining.fleet.cranes.ages import AGE_BANDS, band_of
from mining.preprocessing.tables import Tables, stretches
from qizhongjixie.files.arrays import load_arrays, save_arrays

# How many of the largest groups a rule is broken down by, and how many can be chosen for a comparison.
SHOWN_GROUPS = 12
NAMED_GROUPS = 1000
SHOWN_YEARS = 30
# The commonest items are kept even if no rule has them, for the heat map.
COMMON_ITEMS = 15


class Interval(NamedTuple):
    """The interval of a rule's confidence, and the number of cranes on which the rule held."""

    low: float
    high: float
    cranes: int


@dataclass(frozen=True)
class Rows:
    """The ids of the inspections in a bitset, newest first, for `numbered_page`. Only one page is unpacked."""

    bits: np.ndarray
    ids: np.ndarray

    def __len__(self) -> int:
        return size(self.bits)

    def __getitem__(self, page: slice) -> list[int]:
        if page.start == page.stop:
            return []
        ends = np.cumsum(np.bitwise_count(self.bits), dtype=np.int64)
        start, stop = int(ends[-1]) - page.stop, int(ends[-1]) - page.start
        first, last = np.searchsorted(ends, [start, stop - 1], side="right")
        skipped = int(ends[first - 1]) if first else 0
        rows = first * 64 + row_numbers(self.bits[first : last + 1])[start - skipped : stop - skipped]
        return self.ids[rows[::-1]].tolist()


@dataclass(frozen=True)
class Evidence:
    """Rows are in order of date. `names` lists each kind's groups, and `groups` has the rows of the first of them."""

    columns: Columns
    inspection_ids: np.ndarray
    cranes: np.ndarray
    names: dict[str, list[str]]
    groups: dict[str, np.ndarray]

    def breakdown(self, rule: Rule, kind: str) -> list[tuple[str, Tally]]:
        """The rule's counts in each year, or in each of the largest groups, where its items were tested at all."""
        rows, left, right = self.columns.sides(rule)
        tallies = [tally(rows & group, left, right) for group in self.groups[kind]]
        return [(name, counts) for name, counts in zip(self.names[kind], tallies, strict=False) if counts.total]

    def has_more(self, kind: str) -> bool:
        """Whether there are groups that `breakdown` leaves out."""
        return len(self.names[kind]) > len(self.groups[kind])

    def cell(self, rule: Rule, *, antecedent: bool, consequent: bool) -> Rows:
        rows, left, right = self.columns.sides(rule)
        return Rows(rows & (left if antecedent else ~left) & (right if consequent else ~right), self.inspection_ids)

    def interval(self, rule: Rule) -> Interval:
        """Wilson's 95% interval, with the sample size reduced because one crane's inspections are correlated."""
        from mining.engine.statistics import wilson_interval

        rows, left, right = self.columns.sides(rule)
        visits = np.bincount(self.cranes[row_numbers(rows & left)])
        hits = np.bincount(self.cranes[row_numbers(rows & left & right)], minlength=len(visits))
        total, share = int(visits.sum()), float(hits.sum() / visits.sum())
        # Start from the worst case, that a crane's inspections all agree, and lower it only if the data allow.
        effect = float(visits @ visits) / total
        if share < 1 and visits.max() < total:
            spread = float(hits @ hits - 2 * share * (hits @ visits) + share**2 * (visits @ visits))
            effect = min(max(spread / (1 - effect / total) / (total * share * (1 - share)), 1), effect)
        low, high = wilson_interval(share * (total / effect), total / effect)
        return Interval(float(low), float(high), int(np.count_nonzero(hits)))


def gather_evidence(tables: Tables, columns: Columns) -> dict[str, np.ndarray]:
    """What `save_evidence` stores. The columns are numbered afresh from 0, in their order."""
    dates = tables.dates
    years = np.unique(
        np.concatenate([np.unique(dates[rows].astype("datetime64[Y]")) for rows in stretches(len(dates))])
    )
    shown = years[~np.isnat(years)][-SHOWN_YEARS:]
    names = {"year": [str(year) for year in shown]}
    groups = {"year": [pack((dates >= year) & (dates < year + 1)) for year in shown]}
    ages = tables.groups("age")
    bands = ages._replace(labels=[label and band_of(int(label)) for label in ages.labels])
    names["age"], groups["age"] = list(AGE_BANDS), [pack(bands.named(band)) for band in AGE_BANDS]
    for kind in ("equipment_type", "owner", "maker", *(KEPT + name for name in tables.kept_groupings)):
        column = tables.groups(kind.removeprefix(KEPT))
        names[kind] = column.largest_first()[:NAMED_GROUPS]
        groups[_array_name(kind)] = [pack(column.named(name)) for name in names[kind][:SHOWN_GROUPS]]
    bits = groups | {"found": list(columns.found.values()), "tested": list(columns.tested.values())}
    return {name: np.array(rows, np.uint64) for name, rows in bits.items()} | {
        "inspection_ids": tables.inspection_ids,
        "cranes": tables.cranes,
        "names": np.frombuffer(json.dumps(names).encode(), np.uint8),
    }


def _array_name(kind: str) -> str:
    """A kept grouping's name is hashed, as a heading may have characters that a name in an archive cannot."""
    return fingerprint_of(kind) if kind.startswith(KEPT) else kind


def save_evidence(arrays: dict[str, np.ndarray]) -> str:
    return save_arrays("associations", arrays)


@lru_cache(maxsize=3)
def load_evidence(file_name: str) -> Evidence:
    arrays = load_arrays(file_name)
    names = json.loads(arrays["names"].tobytes())
    columns = Columns(dict(enumerate(arrays["found"])), dict(enumerate(arrays["tested"])))
    groups = {kind: arrays[_array_name(kind)] for kind in names}
    return Evidence(columns, arrays["inspection_ids"], arrays["cranes"], names, groups)
