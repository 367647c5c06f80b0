from django import template

from inspections.groups.names import INSPECTOR, members
from mining.reports import links
from mining.reports.scope import value_name

register = template.Library()
register.simple_tag(links.item_url)
register.simple_tag(links.group_url)


@register.inclusion_tag("reports/_group_link.html", takes_context=True)
def group_link(context: template.Context, grouping: str, value: str) -> dict:
    """The value as a link, or one for each inspector who signed. Plain text for a user who may not follow it."""
    may_follow = grouping != INSPECTOR or context.get("can", {}).get("oversee")
    names = members(grouping, value) if value else []
    return {"links": [(value_name(grouping, name), may_follow and links.group_url(grouping, name)) for name in names]}
