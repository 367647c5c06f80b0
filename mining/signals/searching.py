"""Runs the engine's signal search, funnel and before-and-after comparison on the fleet's `InspectionTable`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from inspections.groups.names import INSPECTOR, members
from mining.engine.signals import Cause, Change, Comparison, Funnel, Search, before_and_after, find_signals, funnel
from mining.engine.signals.fleet import ANY_DEFECT, TYPE, UNNAMED
from mining.engine.signals.search_space import LEAST_FOUND
from mining.fleet.rates.comparable import recording_of
from mining.fleet.rates.scope import Scope
from mining.fleet.rates.table import InspectionTable
from mining.signals.partial_inspections import partial_visits

# Each item is a column as long as the table. So a huge table has only some searched: major hazards, then the commonest.
MOST_RESULTS, LEAST_ITEMS = 100_000_000, 200


def search_table(table: InspectionTable) -> Search:
    """The trusted signals of the whole table."""
    counts, recording = _found_counts(table), recording_of(table)
    search = find_signals(*_frames(table), members)
    coverage = search.coverage._replace(
        rare_items=int(np.count_nonzero(counts)) - search.coverage.items,
        left_out=recording.left_out(),
        uneven_items=sum(bool(recording.uneven(key).any()) for key in _searched_items(table)),
        among_findings=int(recording.is_among_findings),
    )
    return replace(search, coverage=coverage)


def inspector_funnel(
    table: InspectionTable, item: str | None = None, scope: Scope | None = None, signals: Iterable[Cause] | None = None
) -> Funnel:
    """Each inspector's found against expected, for an item or any defect. Without `signals` it searches for them."""
    recording = recording_of(table)
    if recording.is_among_findings and item is None:
        return Funnel((), ())
    if signals is None:
        signals = [Cause(each.item, each.group, each.since) for each in search_table(table).signals]
    among = table.in_scope(scope)[recording.rows] if scope and not scope.is_everything else None
    return funnel(*_frames(table, item), signals, item, among, INSPECTOR, members)


def campaign_comparison(
    table: InspectionTable,
    item: str | None,
    group: Mapping[str, str],
    start: date,
    since: str | None = None,
    signals: Iterable[Cause] = (),
) -> Comparison:
    """Compares the group from `start` on with what was expected without a campaign. `since` is the signal's."""
    is_full = ~partial_visits(table, item)
    among = is_full[recording_of(table).rows]
    comparison = before_and_after(*_frames(table, item), item, group, start, since, signals, members, among)
    if _is_recorded_alike(table, item, table.in_group(group) & is_full, start):
        return comparison
    return replace(comparison, change=Change.UNLIKE, low=None, high=None)


def _is_recorded_alike(table: InspectionTable, item: str | None, inside: np.ndarray, start: date) -> bool:
    """A new form is allowed for only if the rest of the fleet took it up too."""
    recording, dates = recording_of(table), table.rows["date"].to_numpy()
    periods = dates < np.datetime64(start), dates >= np.datetime64(start)
    recorded, compared = table.outcome().tested & inside, recording.outcome(item).tested & inside
    unlike = recorded & (~recording.rows | (recording.uneven(item) if item else recording.is_among_findings))
    if any((unlike & rows).any() and not (compared & ~unlike & rows).any() for rows in periods):
        return False
    if recording.ask_alike(item, *(inside & rows for rows in periods)):
        return True
    others = [rows & ~inside & recording.rows for rows in periods]
    return all(
        rest.any() and recording.ask_alike(item, inside & rows, rest)
        for rows, rest in zip(periods, others, strict=True)
    )


def _frames(table: InspectionTable, item: str | None = None) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The inspections that can be compared, with the results of the items that can be searched, and of this one."""
    recording = recording_of(table)
    kept = recording.rows
    rows, groups = table.rows[kept], table.groups.loc[kept, table.groupings]

    def results(key: str) -> pd.arrays.IntegerArray:
        (found, tested), unnamed = recording.outcome(key), recording.unnamed(key)
        return pd.arrays.IntegerArray(np.where(unnamed, np.int8(UNNAMED), found)[kept], ~(tested | unnamed)[kept])

    inspections = rows[["date", "age"]].assign(
        crane=rows["crane"].where(rows["crane"] > 0), **{TYPE: groups.get(TYPE), ANY_DEFECT: rows["is_defective"]}
    )
    keys = [*_searched_items(table), *([item] if item else [])]
    return inspections, pd.DataFrame({key: results(key) for key in keys}, index=rows.index, copy=False), groups


def _searched_items(table: InspectionTable) -> list[str]:
    counts = _found_counts(table)
    common = np.flatnonzero(counts >= LEAST_FOUND).tolist()
    common.sort(key=lambda number: (not table.items[number].major_hazard, -counts[number]))
    most = max(MOST_RESULTS // max(len(table), 1), LEAST_ITEMS)
    return [table.items[number].key for number in sorted(common[:most])]


def _found_counts(table: InspectionTable) -> np.ndarray:
    return np.bincount(table.defects["item"], minlength=len(table.items))
