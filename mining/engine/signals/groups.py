"""The groups to search. A family is all the groups of one grouping, or of one pair of groupings."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from mining.engine.signals.fleet import AGE, TYPE, Fleet, Members

LEAST_CRANES = 5
# The inspections that a group needs: of one grouping, of a pair, and to be searched for changes.
LEAST_ROWS, LEAST_PAIR_ROWS, LEAST_CHANGE_ROWS = 10, 20, 30
# Pairs grow with the square of the groupings. Beyond these, those with the most groups are searched singly.
MOST_PAIRED = 12

# Pairs of a grouping and its value, in the order of the groupings. The whole fleet has none.
Key = tuple[tuple[str, str], ...]


class Entries(NamedTuple):
    """Each of `rows` belongs to the group of its code. The rows rise, and recur where one has several groups."""

    rows: np.ndarray
    codes: np.ndarray


class Grouping:
    def __init__(self, name: str, fleet: Fleet, members: Members) -> None:
        self.name = name
        codes, stated = pd.factorize(fleet.groups[name])
        codes = codes[fleet.order]
        lists = [list(dict.fromkeys(members(name, str(value)))) for value in stated.tolist()]
        self.values = sorted({member for each in lists for member in each})
        self.code_of = {value: code for code, value in enumerate(self.values)}
        flat = np.array([self.code_of[member] for each in lists for member in each], dtype=np.int32)
        lengths = np.array([*map(len, lists), 0])
        place, rows = _runs((np.cumsum(lengths) - lengths)[codes], lengths[codes])
        self.entries = Entries(rows, flat[place])
        self.sizes = np.bincount(self.entries.codes, minlength=len(self.values))
        self.is_shared = bool(lengths.max() > 1)
        self._size = fleet.size

    def rows_of(self, value: str) -> np.ndarray:
        return self.entries.rows[self.entries.codes == self.code_of.get(value, -1)]

    @cached_property
    def row_codes(self) -> np.ndarray:
        """-1 where unstated. Only for a grouping that is not shared."""
        codes = np.full(self._size, -1, np.int32)
        codes[self.entries.rows] = self.entries.codes
        return codes


class Family:
    """Its groups that are large enough, largest first. The first `changing` are also searched for changes.

    `matrix` sums rows into slots: one for each period of each changing group, then one for each other group.
    """

    def __init__(self, fleet: Fleet, groupings: tuple[Grouping, ...]) -> None:
        self.groupings = groupings
        # Such groups set the expected values, so only their changes are news.
        self.is_baseline = all(grouping.name in (TYPE, AGE) for grouping in groupings)
        (rows, codes), parts = _entries(fleet, groupings)
        sizes = np.bincount(codes, minlength=len(parts))
        cranes, repeats = _cranes_and_repeats(fleet, Entries(rows, codes), len(parts))
        is_new = (sizes > 0) & (sizes < fleet.size + (not groupings))
        if len(groupings) == 2:
            is_new &= (sizes < groupings[0].sizes[parts[:, 0]]) & (sizes < groupings[1].sizes[parts[:, 1]])
        least = LEAST_CHANGE_ROWS if self.is_baseline else LEAST_PAIR_ROWS if len(groupings) == 2 else LEAST_ROWS
        kept = np.flatnonzero(is_new & (sizes >= least) & (cranes >= LEAST_CRANES))
        kept = kept[np.argsort(-sizes[kept], kind="stable")]
        self.too_small = int(np.count_nonzero(is_new)) - len(kept)
        self.parts, self.repeats = parts[kept], repeats[kept]
        self.changing = int(np.count_nonzero(sizes[kept] >= LEAST_CHANGE_ROWS)) * (len(fleet.period_starts) > 1)

        place = np.full(len(parts), -1, np.int32)
        place[kept] = np.arange(len(kept))
        group = place[codes]
        if not (is_kept := group >= 0).all():
            rows, group = rows[is_kept], group[is_kept]
        self.matrix = self._slots(fleet, rows, group)
        self.type_share = _type_share(fleet.type[rows] + 1, group, np.bincount(fleet.type + 1), len(kept))

    def __len__(self) -> int:
        return len(self.parts)

    def key(self, group: int) -> Key:
        return tuple(
            (each.name, each.values[code]) for each, code in zip(self.groupings, self.parts[group], strict=True)
        )

    def _slots(self, fleet: Fleet, rows: np.ndarray, group: np.ndarray) -> sparse.csc_array:
        periods = len(fleet.period_starts) + 1
        slots = np.where(
            group < self.changing, group * periods + fleet.period[rows], group + self.changing * (periods - 1)
        )
        ends = np.zeros(fleet.size + 1, np.int32)
        np.cumsum(np.bincount(rows, minlength=fleet.size), out=ends[1:])
        shape = (len(self) + self.changing * (periods - 1), fleet.size)
        return sparse.csc_array((np.ones(len(slots), np.float32), slots, ends), shape=shape)


class Groups:
    """Every grouping of a fleet, and the rows of any group."""

    def __init__(self, fleet: Fleet, members: Members) -> None:
        self.fleet = fleet
        self.groupings = {name: Grouping(name, fleet, members) for name in fleet.groups.columns}
        self._masks: dict[tuple[str, str], np.ndarray] = {}

    @cached_property
    def families(self) -> list[Family]:
        return [Family(self.fleet, groupings) for groupings in self._combinations()]

    def mask(self, key: Key) -> np.ndarray:
        """A grouping or a value that no inspection states has no rows."""
        mask = np.ones(self.fleet.size, bool)
        for part in key:
            if part not in self._masks:
                its = np.zeros(self.fleet.size, bool)
                if part[0] in self.groupings:
                    its[self.groupings[part[0]].rows_of(part[1])] = True
                self._masks[part] = np.packbits(its)
            mask &= np.unpackbits(self._masks[part], count=self.fleet.size).view(bool)
        return mask

    def _combinations(self) -> Iterator[tuple[Grouping, ...]]:
        yield ()
        stated = [each for each in self.groupings.values() if each.values]
        yield from ((each,) for each in stated)
        large = [each for each in stated if each.sizes.max() > LEAST_PAIR_ROWS and each.sizes.min() < self.fleet.size]
        paired = sorted(large, key=lambda each: len(each.values))[:MOST_PAIRED]
        for pair in combinations((each for each in large if each in paired), 2):
            if not all(each.is_shared for each in pair):
                yield pair


def memberships(fleet: Fleet, groupings: tuple[Grouping, ...]) -> Entries:
    return _entries(fleet, groupings)[0]


def compact(codes: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Codes below `limit` renumbered without gaps, and the old code of each new one. Memory follows the codes alone."""
    if limit > 4 * len(codes):
        old, new = np.unique(codes, return_inverse=True)
        return new, old
    is_used = np.zeros(limit, bool)
    is_used[codes] = True
    return (np.cumsum(is_used) - 1).take(codes), np.flatnonzero(is_used)


def _entries(fleet: Fleet, groupings: tuple[Grouping, ...]) -> tuple[Entries, np.ndarray]:
    """The memberships, and for each group its code in each grouping."""
    if not groupings:
        return Entries(np.arange(fleet.size), np.zeros(fleet.size, np.int32)), np.empty((1, 0), int)
    if len(groupings) == 1:
        return groupings[0].entries, np.arange(len(groupings[0].values))[:, None]
    is_turned = groupings[1].is_shared
    first, second = groupings[::-1] if is_turned else groupings
    (rows, codes), other = first.entries, second.row_codes[first.entries.rows]
    if not (is_stated := other >= 0).all():
        rows, codes, other = rows[is_stated], codes[is_stated], other[is_stated]
    width = len(second.values)
    codes, joint = compact(codes.astype(np.int64) * width + other, len(first.values) * width)
    parts = np.column_stack(np.divmod(joint, width))
    return Entries(rows, codes), parts[:, ::-1] if is_turned else parts


def _cranes_and_repeats(fleet: Fleet, entries: Entries, groups: int) -> tuple[np.ndarray, np.ndarray]:
    """Each group's number of cranes, and the inspections per crane in it, averaged over its inspections."""
    bits = len(fleet.crane_starts).bit_length()
    kind: type[np.signedinteger] = np.int32 if groups << bits < 2**31 else np.int64
    keys = np.sort(entries.codes.astype(kind) << bits | fleet.crane[entries.rows])
    ends = np.append(np.flatnonzero(keys[1:] != keys[:-1]), len(keys) - 1)[: len(keys)]
    sizes, group = np.diff(ends, prepend=-1).astype(float), keys[ends] >> bits
    rows = np.bincount(group, sizes, groups)
    return np.bincount(group, minlength=groups), np.bincount(group, sizes**2, groups) / np.maximum(rows, 1)


def _type_share(types: np.ndarray, group: np.ndarray, type_sizes: np.ndarray, groups: int) -> np.ndarray:
    """How much of the inspections of its own types each group makes up."""
    cell, cells = compact(group.astype(np.int64) * len(type_sizes) + types, groups * len(type_sizes))
    sizes, (owner, its_type) = np.bincount(cell), np.divmod(cells, len(type_sizes))
    return np.bincount(owner, sizes**2 / type_sizes[its_type], groups) / np.bincount(owner, sizes, groups)


def _runs(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every position of runs with these starts and lengths, and the run that it is in."""
    run = np.repeat(np.arange(len(starts)), lengths)
    return np.arange(len(run)) + (starts - np.cumsum(lengths) + lengths)[run], run
