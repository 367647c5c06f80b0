"""Figures about all the current inspections, worked out once for each version of the records."""

from collections.abc import Callable
from hashlib import sha256
from typing import TypeVar, cast

from django.core.cache import cache
from django.db.models import QuerySet

from inspections.models import Inspection, RecordsState

T = TypeVar("T")

MOST_VALUES = 5000


def distinct_values(field: str) -> list[str]:
    """The values that a text field has, for a list to choose from."""

    def look() -> list[str]:
        values = Inspection.objects.current().exclude(**{field: ""}).values_list(field, flat=True)
        return sorted(values.distinct()[:MOST_VALUES])

    return _remembered(f"values:{field}", look)


def count_of(rows: QuerySet[Inspection]) -> int:
    return _remembered(f"count:{sha256(repr(rows.query.sql_with_params()).encode()).hexdigest()}", rows.count)


def _remembered(name: str, work: Callable[[], T]) -> T:
    return cast("T", cache.get_or_set(f"records:{RecordsState.now().version}:{name}", work, timeout=None))
