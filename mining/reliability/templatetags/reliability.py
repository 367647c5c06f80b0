from typing import Any

from django import template

from mining.fleet.refresh.freshness import Fleet
from mining.reliability import wording
from mining.reliability.models import CraneReliability, Summary, Watch
from mining.reliability.naming import described

register = template.Library()
register.filter("amount", wording.amount)
register.filter("estimate", wording.estimate)


@register.inclusion_tag("reliability/_crane.html")
def crane_reliability(crane_id: int, fleet: Fleet) -> dict[str, Any]:
    """A crane's figures, its chance of a breakdown, and the precursors' windows that it is in."""
    return {
        "fleet": fleet,
        "summary": Summary.objects.first(),
        "row": next(iter(described(CraneReliability.objects.filter(pk=crane_id))), None),
        "watches": Watch.objects.open().described().filter(crane_id=crane_id),
    }
