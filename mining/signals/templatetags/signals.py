from collections.abc import Mapping

from django import template
from django.utils.html import format_html

from mining.fleet.links import item_url
from mining.fleet.rates.scope import group_name

register = template.Library()


@register.simple_tag
def group_page(group: Mapping[str, str]) -> str:
    return format_html('<a href="{}">{}</a>', item_url(None, group), group_name(group))
