"""The addresses of items' and groups' pages."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import urlencode

from django.urls import reverse

from mining.fleet.rates.scope import Scope


def item_url(key: str | None, group: Mapping[str, str] | None = None, scope: Scope | None = None) -> str:
    """With no key, the page of all the group's defects. `scope` gives a period, and a group to lie within."""
    path = reverse("fleet:item", args=[key]) if key else reverse("fleet:group")
    return scoped(path, within(scope or Scope(), group or {}))


def group_url(grouping: str, value: str, scope: Scope | None = None) -> str:
    return item_url(None, {grouping: value}, scope)


def within(scope: Scope, group: Mapping[str, str]) -> Scope:
    return replace(scope, group={**scope.group, **group})


def scoped(path: str, scope: Scope, **parameters: str) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value} | scope.parameters())
    return f"{path}?{query}" if query else path
