"""Encodes a row's groups as one text that SQL can search, on SQLite and MySQL alike, ignoring case and spaces."""

from collections.abc import Mapping

from django.db.models import Q

from inspections.groups.names import members
from inspections.keys import digest
from inspections.tabular.text import spaceless

SEPARATOR = "|"


def keys_of(grouping: str, value: str) -> str:
    return "".join(SEPARATOR + _key(grouping, member) for member in members(grouping, value))


def has_keys(group: Mapping[str, str]) -> Q:
    parts = group_key_parts(group)
    return Q(*(Q(group_keys__contains=SEPARATOR + part, _negated=not is_wanted) for part, is_wanted in parts))


def group_key_parts(group: Mapping[str, str]) -> list[tuple[str, bool]]:
    """Pairs of a substring and whether `group_keys` must contain it. A value of "" selects rows with no value."""
    return [(_key(grouping, value), True) if value else (_start(grouping), False) for grouping, value in group.items()]


def _key(grouping: str, value: str) -> str:
    return _start(grouping) + digest(spaceless(value)).hex()


def _start(grouping: str) -> str:
    return f"{digest(spaceless(grouping)).hex()[:8]}:"
