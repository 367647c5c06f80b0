"""What the stored inspections contain, for lists of choices and totals."""

from collections.abc import Callable
from hashlib import sha256
from typing import TypeVar, cast

from django.core.cache import cache
from django.db.models import Min, QuerySet

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.items import FoundItem, item_of
from inspections.models import Inspection, KnownValue, RecordsState

T = TypeVar("T")

MOST_CHOICES = 300


def known_values(field: str) -> list[str]:
    """The first `MOST_CHOICES` values that were imported, sorted."""
    return sorted(KnownValue.objects.filter(field=field).order_by("pk").values_list("text", flat=True)[:MOST_CHOICES])


def known_verdicts() -> list[str]:
    return sorted({*map(current_catalogue().verdict, known_values("verdict_text"))} - {""})


def known_items() -> list[FoundItem]:
    """Every catalogue item that has been found, and the first `MOST_CHOICES` findings that are none."""

    def look() -> list[FoundItem]:
        defects = Phrase.objects.filter(is_defect=True)
        one_each = defects.exclude(item="").values("item").annotate(first=Min("pk")).values_list("first", flat=True)
        phrases = [
            *Phrase.objects.filter(pk__in=list(one_each)),
            *defects.filter(item="").order_by("pk")[:MOST_CHOICES],
        ]
        catalogue = current_catalogue()
        return list({item.key: item for item in (item_of(phrase, catalogue) for phrase in phrases)}.values())

    return _remembered("items", look)


def count_of(rows: QuerySet[Inspection]) -> int:
    return _remembered(f"count:{sha256(repr(rows.query.sql_with_params()).encode()).hexdigest()}", rows.count)


def _remembered(name: str, work: Callable[[], T]) -> T:
    return cast("T", cache.get_or_set(f"records:{RecordsState.now().version}:{name}", work, timeout=None))
