"""Finds stored inspections that an earlier copy of a file had and this copy lacks. Importing keeps them in use."""

from collections import Counter

import numpy as np

from inspections.current_versions import uploads_in_use
from inspections.language.record_kinds import RecordKind
from inspections.lookup import look_up
from inspections.models import Inspection, Repeat, Upload
from inspections.uploads.storing.plan import Plan
from inspections.uploads.storing.rereading import identities_in

SAMPLE = 500


def left_behind(plan: Plan) -> tuple[Upload | None, np.ndarray]:
    """The earlier file that this one repeats at least half of (for a register, any), and the ids now missing."""
    none = None, np.zeros(0, dtype=np.int64)
    if not (earlier := _most_alike(plan.stored_id[plan.stored_id > 0])):
        return none
    had = np.unique(identities_in(Upload.objects.filter(pk=earlier.pk)))
    lacking = np.setdiff1d(had, plan.keyed.keys.identity)
    ids = np.setdiff1d(look_up(Inspection.objects.current(), "identity", lacking)[:, 0], [0, *plan.withdrawn["id"]])
    is_a_copy = len(ids) <= len(had) - len(lacking) or earlier.family == RecordKind.REGISTER
    return (earlier, ids) if len(ids) and is_a_copy else none


def _most_alike(stored_ids: np.ndarray) -> Upload | None:
    """The upload that shares most records. The latest wins a tie, as a growing ledger repeats its earlier copies."""
    sample = stored_ids[:: len(stored_ids) // SAMPLE + 1].tolist()
    files = uploads_in_use().exclude(checksum="")
    counts = Counter(Inspection.objects.filter(pk__in=sample, upload__in=files).values_list("upload", flat=True))
    repeats = Repeat.objects.filter(inspection__in=sample, upload__in=files, is_duplicate=False)
    counts.update(repeats.values_list("upload", flat=True))
    return files.get(pk=max(counts, key=lambda pk: (counts[pk], pk))) if counts else None
