"""What an item's page and a group's page have in common. A `key` is as `InspectionTable.outcome` takes it."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from inspections.groups.names import INSPECTOR, grouping_label
from mining.fleet.rates import charts
from mining.fleet.rates.counting import Rate, fault_rates, rate_of, verdict_masks
from mining.fleet.rates.ranking import GroupRate, ranked_groups
from mining.fleet.rates.scope import Scope
from mining.fleet.rates.trends import Trend, trend_of
from qizhongjixie.accounts.access import SignedInRequest
from qizhongjixie.accounts.roles import Ability

if TYPE_CHECKING:
    from mining.fleet.rates.table import InspectionTable

SIGNALS, OPEN_ROWS, GROUP_ROWS = 4, 5, 5


def subject_context(table: "InspectionTable", scope: Scope, key: str | None) -> dict[str, Any]:
    rows, trend = table.in_scope(scope), trend_of(table, scope, key)
    verdicts = {} if key else _verdicts_over_time(table, scope, trend)
    return {
        "key": key,
        "inspections": int(rows.sum()),
        "rate": rate_of(table, rows, key),
        "fleet_rate": rate_of(table, table.in_scope(replace(scope, group={})), key) if scope.group else None,
        "trend": trend,
        "chart": charts.rate_chart(trend, _("With a defect"), _("The whole fleet")),
        "verdict_names": list(verdicts),
        "verdicts_chart": charts.verdicts_chart(trend, verdicts) if verdicts else None,
        "verdicts_by_period": {
            point.period: [each[at] for each in verdicts.values()] for at, point in enumerate(trend.points)
        },
    }


def beside_the_fleet(table: "InspectionTable", scope: Scope, rates: list[Rate]) -> list[tuple[Rate, Rate | None]]:
    """Each of a group's rates with the whole fleet's in the same period."""
    if not scope.group or not rates:
        return [(rate, None) for rate in rates]
    rows = table.in_scope(replace(scope, group={}))
    unnamed = {each.key: each for each in fault_rates(table, rows)} if any(rate.is_unnamed for rate in rates) else {}
    return [(rate, unnamed[rate.key] if rate.is_unnamed else rate_of(table, rows, rate.key)) for rate in rates]


def where_commonest(
    request: SignedInRequest, table: "InspectionTable", scope: Scope, key: str | None
) -> list[tuple[str, str, list[GroupRate]]]:
    """Each grouping that divides these inspections further, its label, and its worst groups."""
    rows, hidden = table.in_scope(scope), () if request.user.can(Ability.OVERSEE) else (INSPECTOR,)
    names = [name for name in table.groupings if name not in (*hidden, *scope.group)]
    ranked = {
        name: [each for each in ranked_groups(table, name, rows, key, GROUP_ROWS) if each.found] for name in names
    }
    return [(name, grouping_label(name), groups) for name, groups in ranked.items() if groups]


def _verdicts_over_time(table: "InspectionTable", scope: Scope, trend: Trend) -> dict[str, list[int]]:
    rows = table.in_scope(scope)
    periods = [point.period for point in trend.points]
    masks = verdict_masks(table, rows)
    # By number, as a verdict can have any name.
    counts = table.by_period(trend.unit, rows, **{str(at): mask for at, mask in enumerate(masks.values())}).loc[periods]
    return {name: counts[str(at)].tolist() for at, name in enumerate(masks)}
