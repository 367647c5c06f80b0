from typing import Any

from django import template

from mining.fleet.links import item_url

register = template.Library()


@register.simple_tag(takes_context=True)
def found_item_url(context: template.RequestContext, key: str) -> str:
    """The item's page, or "" if no inspection has found it. A part may be known only from its breakdowns."""
    from mining.fleet.rates.table import current_table

    # Cache in the outermost render context, which all of the page's included templates share.
    kept: Any = context.render_context.dicts[0]
    if found_item_url not in kept:
        table = current_table()
        kept[found_item_url] = {table.items[item].key for item in table.defects["item"].unique()}
    return item_url(key) if key in kept[found_item_url] else ""
