from dataclasses import replace
from typing import Any

from django import template
from django.urls import reverse

from inspections.groups.names import INSPECTOR, grouping_label, members
from mining.fleet import links
from mining.fleet.rates.scope import Scope, period_days, value_name

register = template.Library()
register.filter(grouping_label)
register.simple_tag(links.item_url)
register.simple_tag(links.group_url)


@register.simple_tag
def groups_url(grouping: str, key: str | None, scope: Scope) -> str:
    return links.scoped(reverse("fleet:groups"), scope, grouping=grouping, item=key or "")


@register.simple_tag
def period_url(period: str, key: str | None, scope: Scope) -> str:
    first, last = period_days(period)
    return links.item_url(key, scope=replace(scope, date_from=first, date_to=last))


@register.inclusion_tag("fleet/_group_link.html", takes_context=True)
def group_link(context: template.Context, grouping: str, value: str) -> dict[str, Any]:
    """The value as a link, or one for each inspector who signed. Plain text for a user who may not follow it."""
    may_follow = grouping != INSPECTOR or (context.get("can") or {}).get("oversee")
    names = members(grouping, value) if value else []
    named = [(value_name(grouping, name), may_follow and links.group_url(grouping, name)) for name in names]
    return {"links": named, "separator": "; "}


@register.inclusion_tag("fleet/_group_link.html")
def crane_groups(crane: Any) -> dict[str, Any]:
    """Where a crane is, and its groups other than maker, age and inspector."""
    groups = {"owner": crane.owner, "equipment_type": crane.equipment_type} | crane.groups
    named = [(value, links.group_url(name, value)) for name, value in groups.items() if value and name != INSPECTOR]
    place = [(crane.location, "")] if crane.location and crane.location not in groups.values() else []
    return {"links": place + named, "separator": " · "}
