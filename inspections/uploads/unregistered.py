"""A file may write a crane's code in another way than the register does, and then each has part of its history."""

from collections.abc import Sequence

from inspections.language.record_kinds import RecordKind
from inspections.models import RecordsState, Upload


def unregistered_cranes(uploads: Sequence[Upload]) -> int:
    """Counts these uploads' cranes that the register lacks (all cranes, if they hold a register). 0 without one."""
    if not RecordsState.now().kinds.get(RecordKind.REGISTER):
        return 0
    import numpy as np

    from inspections.search.records import INDEXER, cranes_of_records, current_records

    index = INDEXER.current()
    records, cranes = current_records(index), cranes_of_records(index)
    is_registered = (
        np.bincount(cranes[records & index.among("record_kind", [RecordKind.REGISTER])], None, cranes.max() + 1) > 0
    )
    if not any(upload.families.get(RecordKind.REGISTER) for upload in uploads):
        records &= index.having("upload", [upload.pk for upload in uploads])
    # A code that has been merged into another was matched by a person.
    records &= cranes == index.numbers("equipment")
    return int(np.count_nonzero(np.bincount(cranes[records], None, len(is_registered))[1:] * ~is_registered[1:]))
