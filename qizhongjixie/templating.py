"""Filters that every template has."""

from typing import Any

from django import template

from qizhongjixie import translations, wording

register = template.Library()
register.filter("say", translations.say)
register.filter("count", wording.count)
register.filter("percent", wording.percent)


@register.filter
def get(mapping: dict, key: Any) -> Any:
    return mapping.get(key)
