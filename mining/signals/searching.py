"""From the fleet's `InspectionTable` to the engine's search, funnel and before-and-after comparison."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from inspections.groups.names import INSPECTOR, members
from mining.engine.signals import Cause, Comparison, Funnel, Search, before_and_after, find_signals, funnel
from mining.engine.signals.fleet import ANY_DEFECT, TYPE
from mining.engine.signals.space import LEAST_FOUND
from mining.reports.scope import Scope
from mining.reports.table import InspectionTable

# Each item is a column as long as the table, so of thousands only the most often found are searched.
MOST_ITEMS = 200


def search_table(table: InspectionTable) -> Search:
    """The trusted signals of the whole table."""
    counts = _found_counts(table)
    search = find_signals(*_frames(table), members)
    rare = int(np.count_nonzero(counts)) - search.coverage.items
    has_more = np.count_nonzero(counts >= LEAST_FOUND) > MOST_ITEMS
    return replace(
        search, coverage=search.coverage._replace(rare_items=rare), is_cut_short=bool(search.is_cut_short or has_more)
    )


def inspector_funnel(
    table: InspectionTable, item: str | None = None, scope: Scope | None = None, signals: Iterable[Cause] | None = None
) -> Funnel:
    """Each inspector's found against expected, for an item or any defect. Without `signals` it searches for them."""
    if signals is None:
        signals = [Cause(each.item, each.group, each.since) for each in search_table(table).signals]
    among = table.in_scope(scope)[_rated(table)] if scope and not scope.is_everything else None
    return funnel(*_frames(table, item), signals, item, among, INSPECTOR, members)


def campaign_comparison(
    table: InspectionTable,
    item: str | None,
    group: Mapping[str, str],
    start: date,
    since: str | None = None,
    signals: Iterable[Cause] = (),
) -> Comparison:
    """The group from `start` on, against what no campaign would have left. `since` is its signal's own."""
    return before_and_after(*_frames(table, item), item, group, start, since, signals, members)


def _frames(table: InspectionTable, item: str | None = None) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The inspections that tested something, with the results of the items that can be searched, and of this one."""
    rated = _rated(table)
    rows, groups = table.rows[rated], table.groups.loc[rated, table.groupings]

    def results(key: str | None) -> pd.arrays.BooleanArray:
        found, tested = table.outcome(key)
        return pd.arrays.BooleanArray(found[rated], ~tested[rated])

    inspections = rows[["date", "age"]].assign(
        crane=rows["crane"].where(rows["crane"] > 0), **{TYPE: groups.get(TYPE), ANY_DEFECT: results(None)}
    )
    keys = [*_searched_items(table), *([item] if item else [])]
    return inspections, pd.DataFrame({key: results(key) for key in keys}, index=rows.index, copy=False), groups


def _searched_items(table: InspectionTable) -> list[str]:
    counts = _found_counts(table)
    commonest = np.sort(np.argsort(-counts, kind="stable")[:MOST_ITEMS])
    return [table.items[number].key for number in commonest if counts[number] >= LEAST_FOUND]


def _found_counts(table: InspectionTable) -> np.ndarray:
    return np.bincount(table.defects["item"], minlength=len(table.items))


def _rated(table: InspectionTable) -> np.ndarray:
    return table.rows["is_rated"].to_numpy()
