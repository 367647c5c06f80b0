"""Which version of each inspection is current, and withdrawing or restoring an upload."""

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from inspections.models import Inspection, RecordsState, Repeat, Upload, changing_records
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.bulk import in_parts, read_batches
from qizhongjixie.messages import Message, Refusal

RETRACTED = 0


def latest_versions(uploads: QuerySet[Upload]) -> np.ndarray:
    """The ids of the inspections that would be current if these were the only uploads."""
    own = _integers(Inspection.objects.filter(upload__in=uploads), "identity", "upload")
    repeated = _integers(Repeat.objects.filter(upload__in=uploads), "inspection", "inspection__identity", "upload")
    retracted = uploads.exclude(retracts=None).values_list("retracts", "pk")
    retractions = np.array([(RETRACTED, *retraction) for retraction in retracted], dtype=np.int64).reshape(-1, 3)

    sightings = pd.DataFrame(np.concatenate([own, repeated[:, 1:], retractions]), columns=["id", "identity", "upload"])
    sightings["sequence"] = sightings["upload"].map(dict(uploads.values_list("pk", "sequence")))
    latest = sightings.sort_values(["sequence", "id"]).drop_duplicates("identity", keep="last")["id"].to_numpy()
    return latest[latest != RETRACTED]


def set_current(ids: np.ndarray, *, current: bool) -> None:
    for part in in_parts(ids.tolist()):
        Inspection.objects.filter(pk__in=part).update(is_current=current)


def withdraw(upload: Upload, user: User | None) -> None:
    """Take an upload's inspections out of use. Earlier versions, and what other uploads repeat, stay or come back."""
    with changing_records() as state:
        if _move(upload, Upload.Status.IMPORTED, Upload.Status.WITHDRAWN, state):
            _audit(upload, user, "upload.withdraw", Message("Withdrew %(file)s", file=upload.name), "imported")


def restore(upload: Upload, user: User | None) -> None:
    with changing_records() as state:
        if twin := upload.imported_twin():
            raise Refusal(Message("The same file has since been imported as %(file)s.", file=twin.name))
        if _move(upload, Upload.Status.WITHDRAWN, Upload.Status.IMPORTED, state):
            _audit(upload, user, "upload.restore", Message("Restored %(file)s", file=upload.name), "withdrawn")


def _move(upload: Upload, before: Upload.Status, after: Upload.Status, state: RecordsState) -> bool:
    if not Upload.objects.filter(pk=upload.pk, status=before).update(status=after):
        return False
    upload.status = after
    should_be = latest_versions(Upload.objects.filter(status=Upload.Status.IMPORTED))
    are = _integers(Inspection.objects.current())[:, 0]
    set_current(np.setdiff1d(are, should_be, assume_unique=True), current=False)
    set_current(np.setdiff1d(should_be, are, assume_unique=True), current=True)
    state.inspections = len(should_be)
    return True


def _audit(upload: Upload, user: User | None, action: str, summary: Message, status_before: str) -> None:
    audit.record(user, action, summary, before={"status": status_before}, after={"status": upload.status})


def _integers(rows: QuerySet, *fields: str) -> np.ndarray:
    batches = [np.array(batch, dtype=np.int64) for batch in read_batches(rows, fields)]
    return np.concatenate([*batches, np.empty((0, len(fields) + 1), dtype=np.int64)])
