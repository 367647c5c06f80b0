"""Filters and tags that every template has."""

import secrets
from typing import Any

from django import template
from django.utils.html import format_html

from qizhongjixie import translations
from qizhongjixie.accounts.stale import stamp_input
from qizhongjixie.pages import numbers

register = template.Library()
register.filter("say", translations.say)
register.filter("count", numbers.count)
register.filter("percent", numbers.percent)
register.filter("stamp", stamp_input)


@register.filter
def get(mapping: dict, key: Any) -> Any:
    return mapping.get(key)


@register.simple_tag
def once() -> str:
    """A hidden token that is new each time the form is rendered. See accounts/once.py."""
    return format_html('<input type="hidden" name="once" value="{}">', secrets.token_hex(16))
