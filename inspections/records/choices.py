"""The distinct owners, verdicts and items in the stored inspections, for lists of choices and totals."""

from collections.abc import Iterable

from django.db.models import Min

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.items import FoundItem, item_of
from inspections.language.attributes import VERDICT_NAMES
from inspections.models import KnownValue, RecordsState
from qizhongjixie.database.bulk import in_parts
from qizhongjixie.version_cache import remembered

MOST_CHOICES = 300


def known_values(field: str) -> list[str]:
    """The first `MOST_CHOICES` values that were imported, sorted."""
    return sorted(KnownValue.objects.filter(field=field).order_by("pk").values_list("text", flat=True)[:MOST_CHOICES])


def known_among(field: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that were ever imported, in any spelling."""
    keys = {name: KnownValue.key_for(field, name) for name in names}
    stored = KnownValue.objects.values_list("key", flat=True)
    known = {key for part in in_parts(list(keys.values())) for key in stored.filter(key__in=part)}
    return [name for name, key in keys.items() if key in known]


def known_verdicts() -> list[str]:
    texts = known_values("verdict_text")
    perhaps_unseen = VERDICT_NAMES if len(texts) == MOST_CHOICES else ()
    return sorted({*map(current_catalogue().verdict, texts), *perhaps_unseen} - {""})


def known_items() -> list[FoundItem]:
    """Every catalogue item that has been found, and the first `MOST_CHOICES` uncatalogued findings."""

    def look() -> list[FoundItem]:
        defects = Phrase.objects.filter(is_defect=True)
        one_each = defects.exclude(item="").values("item").annotate(first=Min("pk")).values_list("first", flat=True)
        phrases = [
            *Phrase.objects.filter(pk__in=list(one_each)),
            *defects.filter(item="").order_by("pk")[:MOST_CHOICES],
        ]
        catalogue = current_catalogue()
        return list({item.key: item for item in (item_of(phrase, catalogue) for phrase in phrases)}.values())

    return remembered("known items", RecordsState.now().version, None, look)
