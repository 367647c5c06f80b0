"""A row's groups as text in which SQL finds any one of them, alike on SQLite and MySQL and however it is spelt."""

from collections.abc import Mapping

from django.db.models import Q

from inspections.groups.names import members
from inspections.keys import digest, folded


def keys_of(grouping: str, value: str) -> str:
    return "".join(_key(grouping, member) for member in members(grouping, value))


def has_keys(group: Mapping[str, str]) -> Q:
    """A value of "" picks the rows that do not state that grouping."""
    return Q(
        *(
            Q(group_keys__contains=_key(grouping, value)) if value else ~Q(group_keys__contains=_start(grouping))
            for grouping, value in group.items()
        )
    )


def _key(grouping: str, value: str) -> str:
    return _start(grouping) + digest(folded(value)).hex()


def _start(grouping: str) -> str:
    return f"|{digest(folded(grouping)).hex()[:8]}:"
