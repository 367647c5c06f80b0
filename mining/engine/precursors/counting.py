"""The kernels that count every pair of kinds in one walk over the log."""

from typing import NamedTuple

import numpy as np

from mining.engine.kernels import kernel, loop
from mining.engine.precursors.coverage import Clock, Coverage, elapsed
from mining.engine.precursors.log import BURST_DAYS, Log
from mining.engine.precursors.runs import Runs

OBSERVED, EXPECTED = 0, 1
TABLE_CELLS = 1 << 15  # firsts are counted in groups, whose table stays in the processor's cache


class PairTable(NamedTuple):
    """A row for each first of a group. `observed` and `expected` have a cell for each column and window in turn, and
    `repeats` has what is expected of the first's own kind."""

    observed: np.ndarray
    expected: np.ndarray
    repeats: np.ndarray


class Counts(NamedTuple):
    """Each ends in the axes (window, observed or expected). `by_first` and `by_then` leave out a kind's own repeats.

    `pairs` has a row for each (first, column) of `names`. `by_then` is by the first's role, then by column.
    """

    names: np.ndarray
    pairs: np.ndarray
    by_first: np.ndarray
    by_then: np.ndarray


@kernel
def count_pairs(
    log: Log,
    coverage: Coverage,
    clock: Clock,
    runs: Runs,
    firsts: np.ndarray,
    roles: np.ndarray,
    column_of: np.ndarray,
    windows: tuple[int, ...],
    fewest: int,
) -> Counts:
    """Bursts inside the windows of each first, observed and expected. Pairs seen under `fewest` times are left out."""
    columns, width = column_of.max() + 1, len(windows)
    group_size = max(min(TABLE_CELLS // columns, len(firsts)), 1)
    place = np.full(len(column_of), -1)
    for position in range(len(firsts)):
        place[firsts[position]] = position
    order, group_offsets = _by_group(log, runs, place, group_size)
    shape = (group_size, columns * width)
    table, shares = PairTable(np.zeros(shape), np.zeros(shape), np.zeros((group_size, width))), np.zeros(width)
    by_first, by_then = np.zeros((len(column_of), width, 2)), np.zeros((2, columns, width, 2))
    met, met_by = np.empty(columns, np.int64), np.full(columns, -1)
    names, pairs, pair = [0] * 0, [0.0] * 0, np.zeros((width, 2))
    for group in range(len(group_offsets) - 1):
        size, previous = 0, -1
        for run in order[group_offsets[group] : group_offsets[group + 1]]:
            crane, slot = log.crane[runs.head[run]], place[log.kind[runs.head[run]]] - group * group_size
            on_crane = slice(runs.offsets[crane], runs.offsets[crane + 1])
            _follow_run(log, coverage, clock, runs, run, windows, table.observed[slot], shares, table.repeats[slot])
            _add_expected(runs.column[on_crane], runs.bursts[on_crane], windows, shares, table.expected[slot])
            if crane != previous and size < columns - 1:
                size, previous = _note(runs.column[on_crane], group, met, met_by, size), crane
        for slot, first in enumerate(firsts[group * group_size : (group + 1) * group_size]):
            for column in met[:size]:
                _take(table, slot, column, column == column_of[first], windows, pair)
                if column != column_of[first]:
                    _add(pair, windows, by_first[first])
                    _add(pair, windows, by_then[roles[first], column])
                if pair[-1, OBSERVED] >= fewest:
                    names.extend((first, column))
                    pairs.extend(pair.ravel())
        table.repeats[:] = 0
    return Counts(np.array(names).reshape(-1, 2), np.array(pairs).reshape(-1, width, 2), by_first, by_then)


@kernel
def _by_group(log: Log, runs: Runs, place: np.ndarray, group_size: int) -> tuple[np.ndarray, np.ndarray]:
    """The runs of firsts in order of group and crane, and where each group starts."""
    group_of = place // group_size
    offsets = np.zeros(group_of.max() + 2, np.int64)
    for head in runs.head:
        if group_of[log.kind[head]] >= 0:
            offsets[group_of[log.kind[head]] + 1] += 1
    offsets = np.cumsum(offsets)
    order, free = np.empty(offsets[-1], np.uint32), offsets.copy()
    for run in range(len(runs.head)):
        group = group_of[log.kind[runs.head[run]]]
        if group >= 0:
            order[free[group]] = run
            free[group] += 1
    return order, offsets


@loop
def _follow_run(
    log: Log,
    coverage: Coverage,
    clock: Clock,
    runs: Runs,
    run: int,
    windows: tuple[int, ...],
    observed: np.ndarray,
    shares: np.ndarray,
    repeats: np.ndarray,
) -> None:
    """Count the onsets that follow the run, each under the shortest window that holds it.

    `shares[window]` is set to the share of the crane's time that the windows cover. A window ends early at the run's
    next row, so that nothing counts twice.
    """
    row = runs.head[run]
    crane = log.crane[row]
    whole = elapsed(coverage, clock, crane, coverage.days)
    scale = 1 / whole if whole > 0 else 0.0
    for window in range(len(windows)):
        shares[window] = 0
    while True:
        day, following = log.day[row], runs.following[row]
        limit = log.day[following] if following else coverage.days
        opens, quiet = elapsed(coverage, clock, crane, day), elapsed(coverage, clock, crane, day + BURST_DAYS)
        cut = elapsed(coverage, clock, crane, limit)
        others = (runs.bursts[run] - 1) * (limit > day + BURST_DAYS)
        for window in range(len(windows)):
            closes = elapsed(coverage, clock, crane, day + windows[window])
            shares[window] += (min(closes, cut) - opens) * scale
            rate = others * max(closes - quiet, 0) * scale
            repeats[window] += min(rate / (1 + rate / 2), 1)  # near 1 - exp(-rate), and quicker
        for later in range(np.uint64(row + 1), np.uint64(log.crane_offsets[crane + 1])):
            lag = log.day[later] - day
            if lag > min(windows[-1], limit - day):
                break
            cell = runs.onset[later] * len(windows)
            for window in range(len(windows) - 1):
                cell += lag > windows[window]
            observed[np.uint64(cell)] += lag > 0
        if not following:
            return
        row = following


@loop
def _add_expected(
    columns: np.ndarray, bursts: np.ndarray, windows: tuple[int, ...], shares: np.ndarray, expected: np.ndarray
) -> None:
    for run in range(len(columns)):
        cell, count = columns[run] * len(windows), float(bursts[run])
        for window in range(len(windows)):
            expected[np.uint64(cell + window)] += count * shares[window]


@loop
def _note(columns: np.ndarray, group: int, met: np.ndarray, met_by: np.ndarray, size: int) -> int:
    """Add to `met` the columns that this group has not met before, so that only those need be read afterwards."""
    for column in columns:
        if column and met_by[column] != group:
            met[size], met_by[column] = column, group
            size += 1
    return size


@loop
def _take(
    table: PairTable, slot: int, column: int, is_repeat: bool, windows: tuple[int, ...], pair: np.ndarray
) -> None:
    """Move a pair's counts out of the table. A longer window also holds what the shorter ones do."""
    seen = 0.0
    for window in range(len(windows)):
        cell = np.uint64(column * len(windows) + window)
        seen += table.observed[slot, cell]
        pair[window, OBSERVED] = seen
        pair[window, EXPECTED] = table.repeats[slot, window] if is_repeat else table.expected[slot, cell]
        table.observed[slot, cell] = table.expected[slot, cell] = 0


@loop
def _add(pair: np.ndarray, windows: tuple[int, ...], total: np.ndarray) -> None:
    for window in range(len(windows)):
        total[window, OBSERVED] += pair[window, OBSERVED]
        total[window, EXPECTED] += pair[window, EXPECTED]
