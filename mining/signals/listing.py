"""The stored signals that a person may see, and those of them that concern a period and a group."""

from collections.abc import Iterable

from inspections.groups.names import INSPECTOR
from inspections.tabular.text import spaceless
from mining.fleet.rates.scope import Scope, parse_group
from mining.signals.freshness import search_if_small
from mining.signals.models import Signal, oversees
from qizhongjixie.accounts.models import User


def signals_for(
    user: User | None, scope: Scope | None = None, limit: int | None = None, *, item: str | None = None
) -> list[Signal]:
    """The most serious first, and all of them if there is no user. A scope filters them, but keeps their figures.

    It picks those that run in its period, and either name its group or take in most of the group's inspections, as a
    district's signal does for one of its owners. `item` picks an item's, or an attribute's and its items'.
    """
    is_current = search_if_small()
    signals = described(Signal.objects.seen_by(user).order_by("rank"), user, is_current=is_current)
    if item:
        signals = [each for each in signals if each.item and item in (each.item.key, each.item.attribute)]
    if scope:
        signals = [each for each in signals if _runs_in(each, scope)]
    if scope and scope.group:
        shares = _shares(signals, scope)
        signals = [each for each in signals if _names(each, scope) or shares[each.pk] > 0.5]
    return signals[:limit]


def signals_touching(user: User | None, scope: Scope) -> list[Signal]:
    """Those that `signals_for` leaves out, although they take in some of the scope's inspections."""
    if not scope.group:
        return []
    signals = signals_for(user, Scope(scope.date_from, scope.date_to))
    shares = _shares(signals, scope)
    return [each for each in signals if 0 < shares[each.pk] <= 0.5 and not _names(each, scope)]


def described(signals: Iterable[Signal], user: User | None, *, is_current: bool) -> list[Signal]:
    """The signals, each told whether it `is_out_of_date`, and given the groups `alike` that this user may see."""
    signals = list(signals)
    for signal in signals:
        signal.is_out_of_date = not is_current
        groups = map(parse_group, signal.alike_codes)
        signal.alike = [group for group in groups if INSPECTOR not in group or oversees(user)]
    return signals


def _runs_in(signal: Signal, scope: Scope) -> bool:
    if not scope.has_period:
        return True
    first, last = (day.isoformat()[:7] if day else "" for day in (scope.date_from, scope.date_to))
    first, last = max(first, signal.since), last or "9999"
    return first <= last and any(point.tested and first <= point.last and point.first <= last for point in signal.trend)


def _names(signal: Signal, scope: Scope) -> bool:
    """Whether either group is the other, or a part of it."""
    own, asked = (
        {(spaceless(name), spaceless(value)) for name, value in group.items()} for group in (signal.group, scope.group)
    )
    return own <= asked or asked <= own


def _shares(signals: list[Signal], scope: Scope) -> dict[int, float]:
    """The share of the scope's inspections that lie in each signal's group."""
    if not signals:
        return {}
    from mining.fleet.rates.table import current_table

    table = current_table()
    rows = table.in_scope(scope)
    return {each.pk: (rows & table.in_group(each.group)).sum() / max(rows.sum(), 1) for each in signals}
