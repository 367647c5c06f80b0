"""Inspections as the rows of a table. No model is made of them, which would take five times as long."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.items import FoundItem, item_of
from inspections.models import Finding, Inspection, Upload
from inspections.records.describing import FACTS
from qizhongjixie.bulk import in_parts, read_batches


def headings() -> list[Any]:
    labels = [capfirst(Inspection._meta.get_field(name).verbose_name) for name in FACTS]  # type: ignore[union-attr]
    return [*labels, _("Defects"), _("File"), _("Sheet"), _("Row")]


def rows_of(inspections: QuerySet[Inspection]) -> Iterator[list[Any]]:
    for batch in read_batches(inspections, [*FACTS, "file", "upload", "sheet", "row"]):
        # Not by a join, after which MySQL would sort the rest of the table for each batch.
        files = dict(Upload.objects.values_list("pk", "name"))
        defects = _defects([row[0] for row in batch])
        for pk, *facts, member, upload, sheet, row in batch:
            yield [*facts, "; ".join(defects[pk].values()), member or files[upload], sheet, row]


def _defects(ids: list[int]) -> dict[int, dict[FoundItem, str]]:
    """By inspection, the name of each distinct item that has a defect.

    Not by the list's filter again: an inspection that was corrected meanwhile would seem to have had no defect.
    """
    findings = Finding.objects.values_list("pk", "inspection", "phrase")
    found = sorted(finding for part in in_parts(ids) for finding in findings.filter(_at_least(part)))
    catalogue, named = current_catalogue(), {}
    for part in in_parts(list({phrase for _pk, _inspection, phrase in found})):
        for phrase in Phrase.objects.filter(pk__in=part):
            item = item_of(phrase, catalogue)
            named[phrase.pk] = {item: item.name} if phrase.is_defect else {}
    defects: dict[int, dict[FoundItem, str]] = defaultdict(dict)
    for _pk, inspection, phrase_id in found:
        defects[inspection] |= named[phrase_id]
    return defects


def _at_least(ids: Sequence[int]) -> Q:
    """The findings of these ascending ids. Where they lie close together, a range is quicker than a list."""
    if ids[-1] - ids[0] < 3 * len(ids):
        return Q(inspection__gte=ids[0], inspection__lte=ids[-1])
    return Q(inspection__in=ids)
