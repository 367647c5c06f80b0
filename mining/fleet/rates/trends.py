"""A rate over time, and a period beside the year before."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from inspections.language.attributes import VERDICT_NAMES
from mining.fleet.rates.counting import Rate
from mining.fleet.rates.scope import Scope
from qizhongjixie.pages.numbers import percent

if TYPE_CHECKING:
    import numpy as np

    from mining.fleet.rates.table import InspectionTable, Outcome

MOST_PERIODS = 48
# Use a longer period while the average one has fewer tested inspections than this, if enough periods remain.
STEADY_TESTED, FEWEST_PERIODS = 20, 6
FEWEST_DAYS = 10
# Records that stop this near a period's end are taken to cover it.
QUIET_DAYS = timedelta(7)


class Point(NamedTuple):
    """`period` is as `scope.period_days` takes it. `beside` is what its rate is compared with."""

    period: str
    inspections: int
    rate: Rate
    beside: Rate | None = None

    @property
    def name(self) -> str:
        return self.period.replace("-Q", " Q")


class Trend(NamedTuple):
    unit: str
    points: list[Point]


class Change(NamedTuple):
    """A rate and the previous year's, if any. It has a direction only if both years were recorded alike."""

    title: str
    now: Rate
    before: Rate | None
    is_alike: bool = True

    @property
    def direction(self) -> int:
        """1 for up, -1 for down, or 0. It compares the rounded rates, so that equal figures never get an arrow."""
        now, before = self.now.share, self.before and self.before.share
        if not self.is_alike or now is None or before is None or percent(now, 1) == percent(before, 1):
            return 0
        return 1 if now > before else -1


class YearOnYear(NamedTuple):
    """`starts` is the first inspection's date, if the records cover only the end of the previous year."""

    now: Scope
    before: Scope | None
    changes: list[Change]
    trend: Trend
    starts: date | None

    @property
    def is_alike(self) -> bool:
        return all(change.is_alike for change in self.changes)


def trend_of(table: "InspectionTable", scope: Scope, key: str | None = None) -> Trend:
    """For a group, each point has the whole fleet's rate beside it."""
    rows, outcome = table.in_scope(scope), table.outcome(key)._asdict()
    unit = _unit(table, rows, outcome["tested"])
    fleet = _points(table, unit, table.in_scope(replace(scope, group={})), outcome) if scope.group else {}
    points = list(_points(table, unit, rows, outcome).values())
    # One mistyped year must not bury the others among empty ones.
    points = points if len(points) <= MOST_PERIODS else [point for point in points if point.inspections]
    return Trend(unit, [point._replace(beside=fleet[point.period].rate) for point in points] if fleet else points)


def year_on_year(table: "InspectionTable", scope: Scope) -> YearOnYear:
    """Compare a period (by default the latest 12 months) with a year earlier. It stops at the last record."""
    dates, now = table.rows["date"], scope
    first, last = (dates.min().date(), dates.max().date()) if table.months else (None, None)
    if last and not scope.has_period:
        now = replace(scope, date_from=_year_earlier(last) + timedelta(1), date_to=last)
    elif last and scope.date_from and scope.date_from <= last < (scope.until_today().date_to or last) - QUIET_DAYS:
        now = replace(scope, date_to=last)
    before = now.year_before()
    changes = _changes(table, [table.in_scope(each) for each in (now, before) if each])
    is_cut_short = (
        first and before and before.date_from and before.date_to and before.date_from < first <= before.date_to
    )
    trend = _twelve_months(table, now) if before else trend_of(table, now)
    if not before:
        trend = trend._replace(points=[point._replace(beside=None) for point in trend.points])
    return YearOnYear(now, before, changes, trend, first if is_cut_short else None)


def _year_earlier(day: date) -> date:
    earlier = Scope(day, day).year_before()
    return earlier.date_to if earlier and earlier.date_to else day


def _changes(table: "InspectionTable", periods: list["np.ndarray"]) -> list[Change]:
    """`periods` are the rows of the period and, if there is one, of the year before."""
    from mining.fleet.rates.comparable import are_alike, recording_of
    from mining.fleet.rates.table import Outcome

    recording, verdicts = recording_of(table), table.rows["verdict"]
    grave = Outcome(*(verdicts.isin(each).to_numpy() for each in (["P2", "fail"], VERDICT_NAMES)))
    same_items = recording.ask_alike(None, *periods)
    same_hazards = recording.ask_alike(None, *periods, hazards_only=True)
    hazards, alike_hazards = (_hazards(table, each, periods) for each in (table.outcome, recording.outcome))
    # For each title: the outcome shown, its comparable part, and whether the forms asked about the same items.
    outcomes: dict[Any, tuple[Outcome, Outcome, bool]] = {
        _("With a defect"): (table.outcome(), recording.outcome(), same_items),
        _("With a major hazard"): (hazards, alike_hazards, same_hazards),
        _("Re-inspect, or fail"): (grave, grave.among(recording.rows | ~table.outcome().tested), same_items),
    }
    changes = []
    for title, (shown, alike, is_same_form) in outcomes.items():
        now, *before = (Rate(*shown.among(rows).counts) for rows in periods)
        is_compared = before and now.tested and before[0].tested
        is_alike = not is_compared or (is_same_form and are_alike(shown, alike, *periods))
        changes.append(Change(title, now, next(iter(before), None), is_alike))
    return changes


def _hazards(table: "InspectionTable", outcome_of: Callable[..., "Outcome"], periods: list["np.ndarray"]) -> "Outcome":
    hazards = table.outcome().among(table.outcome().tested & False)
    for item in table.items:
        if item.major_hazard:
            found, tested = outcome_of(item.key)
            hazards = hazards._replace(found=hazards.found | found, tested=hazards.tested | tested)
    unjudged = table.hazards()[1]
    for rows in periods:
        # A period that found none has a share of 0 only if every defect in it is graded.
        if not (hazards.found & rows).any():
            if (unjudged & rows).any():
                hazards = hazards.among(~rows)
            elif not (hazards.tested & rows).any():
                hazards = hazards._replace(tested=hazards.tested | (outcome_of().tested & rows))
    return hazards


def _twelve_months(table: "InspectionTable", scope: Scope) -> Trend:
    """The months up to the period's end, each beside the same days a year earlier."""
    last = scope.until_today().date_to or date.max
    # Leave out a month that has just begun: its few inspections would end the line with a wild point.
    if last.day < FEWEST_DAYS and scope.date_from and scope.date_from < last.replace(day=1):
        last -= timedelta(last.day)
    months = [divmod(last.year * 12 + last.month - back, 12) for back in range(12, 0, -1)]
    codes = [f"{year}-{month + 1:02}" for year, month in months]
    shown, outcome = Scope(date(months[0][0], months[0][1] + 1, 1), last, scope.group), table.outcome()._asdict()
    now, before = (
        _points(table, "month", table.in_scope(each), outcome) if each else {} for each in (shown, shown.year_before())
    )
    nothing = Point("", 0, Rate(0, 0))
    return Trend(
        "month",
        [
            now.get(code, nothing)._replace(
                period=code, beside=before.get(f"{int(code[:4]) - 1}{code[4:]}", nothing).rate
            )
            for code in codes
        ],
    )


def _points(table: "InspectionTable", unit: str, rows: "np.ndarray", outcome: dict) -> dict[str, Point]:
    counts = table.by_period(unit, rows, **outcome)
    numbers = zip(counts.index.tolist(), counts[["inspections", "found", "tested"]].to_numpy().tolist(), strict=True)
    return {period: Point(period, size, Rate(found, tested)) for period, (size, found, tested) in numbers}


def _unit(table: "InspectionTable", rows: "np.ndarray", tested: "np.ndarray") -> str:
    months = table.by_period("month", rows, tested=tested)["tested"]
    for unit, length, longer in (("month", 1, 3), ("quarter", 3, 12)):
        periods = len(months) / length
        is_steady = months.sum() >= STEADY_TESTED * periods
        if periods <= MOST_PERIODS and (is_steady or len(months) / longer < FEWEST_PERIODS):
            return unit
    return "year"
