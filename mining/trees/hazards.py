"""Major hazards. They are too rare for a tree to learn, so they are checked beside it."""

from typing import TYPE_CHECKING

from inspections.catalogue.store import current_catalogue
from inspections.items import FoundItem
from inspections.models import Finding, Inspection
from qizhongjixie.database.bulk import in_parts

if TYPE_CHECKING:
    from mining.preprocessing.tables import Tables

# The verdicts after which a crane goes on working with no re-inspection, the mildest first.
MILD_VERDICTS = ("pass", "P1")


def catalogue_hazards() -> dict[str, FoundItem]:
    """The major hazards in today's catalogue, whether or not any was ever found."""
    return {
        key: FoundItem(key, item.attribute, item.name_en, item.name_zh, item.severity, major_hazard=True)
        for key, item in current_catalogue().items.items()
        if item.major_hazard
    }


def mildly_judged_hazards(tables: "Tables") -> list[int]:
    """The ids of a dataset's inspections that found a major hazard and gave a mild verdict: passes first, newest first.

    That includes those whose hazard or verdict preprocessing left out. One whose report says that it was put right
    before the crane passed (整改后合格) is not among them.
    """
    import numpy as np

    is_hazard = np.array([item.major_hazard for item in tables.items], dtype=bool)
    rows = tables.item_starts.searchsorted(np.flatnonzero(is_hazard[tables.item_indices]), side="right") - 1
    findings = Finding.objects.filter(phrase__is_defect=True, phrase__item__in=list(catalogue_hazards()))
    found = [*tables.inspection_ids[rows].tolist(), *findings.values_list("inspection", flat=True)]
    has_hazard, verdicts = np.isin(tables.inspection_ids, found), tables.text("verdict")
    passed, deferred = (tables.inspection_ids[has_hazard & (verdicts == each)][::-1].tolist() for each in MILD_VERDICTS)
    rectified = Inspection.objects.filter(rectified=True).values_list("pk", flat=True)
    put_right = {pk for part in in_parts(deferred) for pk in rectified.filter(pk__in=part)}
    return [*passed, *(pk for pk in deferred if pk not in put_right)]
