"""One report that is stored under two codes of one crane counts once."""

from collections import defaultdict

import numpy as np

from inspections.language.kinds import RecordKind
from inspections.models import Equipment, Inspection
from inspections.tabular.text import spaceless
from qizhongjixie.bulk import in_parts


def merged_codes() -> dict[int, int]:
    """By id, the crane of each code that has been merged, or that has others merged into it."""
    merged = dict(Equipment.objects.exclude(merged_into=None).values_list("pk", "merged_into"))
    return merged | {crane: crane for crane in merged.values()}


def counted_once(ids: np.ndarray) -> np.ndarray:
    """These versions without the second copies. A hand correction counts first, and then the one stored last."""
    crane_of = merged_codes()
    if not crane_of:
        return ids
    among, copies = np.bincount(ids) > 0, defaultdict(list)
    fields = ("pk", "equipment", "upload__checksum", "report_no", "date", "is_reinspection", "record_kind")
    stop_fields = ("start_time", "downtime_hours", "mechanism", "part", "description")
    for part in in_parts(list(crane_of)):
        rows = Inspection.objects.filter(equipment__in=part).exclude(record_kind=RecordKind.MEASUREMENT)
        for pk, code, checksum, number, day, is_reinspection, kind, *stop in rows.values_list(*fields, *stop_fields):
            if pk >= len(among) or not among[pk]:
                continue
            # Only a statutory inspection is sure to happen at most once a day. A breakdown is known by its details.
            if number or (day and (kind == RecordKind.STATUTORY or any(stop))):
                report = (crane_of[code], spaceless(number), day, is_reinspection, kind, *stop)
                copies[report].append((not checksum, pk, code))
    second = [pk for group in copies.values() for _, pk, code in group if code != max(group)[-1]]
    return ids[~np.isin(ids, second)]
