"""The overview's summary of inspections. It holds no translated text, so one cached copy serves both languages."""

from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from inspections.groups.names import INSPECTOR
from mining.fleet.rates.counting import Rate, fault_rates, rate_of
from mining.fleet.rates.ranking import GroupRate, ranked_groups
from mining.fleet.rates.scope import Scope
from mining.fleet.rates.trends import YearOnYear, year_on_year

if TYPE_CHECKING:
    from mining.fleet.rates.table import InspectionTable

MOST_FAULTS = 6


class Summary(NamedTuple):
    """`worst` has each grouping's worst group. Inspectors are left out: finding more defects is not being worse."""

    inspections: int
    rate: Rate
    year: YearOnYear
    faults: list[Rate]
    worst: list[GroupRate]


_of_everything: "WeakKeyDictionary[InspectionTable, Summary]" = WeakKeyDictionary()


def summary_of(table: "InspectionTable", scope: Scope) -> Summary:
    if not scope.is_everything:
        return _summary(table, scope)
    if table not in _of_everything:
        _of_everything[table] = _summary(table, scope)
    return _of_everything[table]


def _summary(table: "InspectionTable", scope: Scope) -> Summary:
    rows = table.in_scope(scope)
    groupings = [name for name in table.groupings if name not in (INSPECTOR, *scope.group)]
    worst = [group for name in groupings for group in ranked_groups(table, name, rows, most=1) if group.found]
    rate = rate_of(table, rows)
    return Summary(int(rows.sum()), rate, year_on_year(table, scope), fault_rates(table, rows)[:MOST_FAULTS], worst)
