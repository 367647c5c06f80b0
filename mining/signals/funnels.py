"""The inspectors' funnel plot. It needs a model of the whole fleet, so the default one is stored in advance."""

import json
from typing import TYPE_CHECKING

from inspections.groups.names import INSPECTOR
from inspections.keys import key_of
from mining.engine.signals.results import Cause, Funnel, FunnelLimit, FunnelPoint, Position
from mining.fleet.rates.scope import Scope
from mining.signals.models import LastSearch, Signal
from qizhongjixie.version_cache import remembered

if TYPE_CHECKING:
    from mining.fleet.rates.table import InspectionTable


def funnel_of(table: "InspectionTable", item: str | None, scope: Scope | None, causes: list[Cause]) -> Funnel:
    if not len(table) or INSPECTOR not in table.groupings:
        return Funnel((), ())
    if item is None and (scope is None or scope.is_everything) and (stored := _stored(_basis(table, causes))):
        return stored
    from mining.signals.searching import inspector_funnel

    asked = (item, scope, causes)
    return remembered("funnels", table.version, asked, lambda: inspector_funnel(table, *asked))


def store_funnel() -> None:
    """Stores the default funnel (any defect, whole fleet), after a search for signals."""
    from mining.fleet.rates.table import current_table

    table, causes = current_table(), [signal.cause for signal in Signal.objects.order_by("rank")]
    funnel = funnel_of(table, None, None, causes)
    LastSearch.objects.update(funnel=json.dumps([_basis(table, causes), funnel.points, funnel.limits, funnel.unsigned]))


def _basis(table: "InspectionTable", causes: list[Cause]) -> int:
    return key_of(repr((table.version, causes)))


def _stored(basis: int) -> Funnel | None:
    stored = json.loads(LastSearch.now().funnel or "null")
    if not stored or stored[0] != basis:
        return None
    points = (FunnelPoint(*each) for each in stored[1])
    placed = tuple(point._replace(position=Position(point.position)) for point in points)
    return Funnel(placed, tuple(FunnelLimit(*each) for each in stored[2]), stored[3])
