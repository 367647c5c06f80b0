"""Making the right versions current, and withdrawing or restoring an upload."""

import numpy as np
from django.db.models import Q, QuerySet

from inspections.current_versions import (
    corrections_in_use,
    latest_versions,
    renamed_versions,
    retracted_versions,
    uploads_in_use,
)
from inspections.groups.counting import count_in
from inspections.groups.models import Grouping
from inspections.lookup import integers, rows_with
from inspections.models import (
    Alias,
    Inspection,
    RecordsState,
    Upload,
    changing_records,
)
from inspections.uploads.storing.regrouping import regroup
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.database.bulk import in_parts
from qizhongjixie.messages import Message, Refusal


def settle(state: RecordsState) -> None:
    """Recomputes which versions are current. Call it inside `changing_records`."""
    should_be = latest_versions(uploads_in_use())
    are = integers(Inspection.objects.current())[:, 0]
    going, coming = np.setdiff1d(are, should_be, assume_unique=True), np.setdiff1d(should_be, are, assume_unique=True)
    set_current(going, current=False)
    set_current(coming, current=True)
    state.touched.add(np.concatenate([going, coming]))
    state.inspections, state.kinds = len(should_be), Inspection.objects.current().count_by_kind()
    settle_groups(state)


def settle_groups(state: RecordsState, identities: np.ndarray | None = None) -> None:
    """Give all current versions, or those with these identities, the groups that they should have."""
    if Grouping.objects.exists() and (identities is None or len(identities)):
        state.touched.add(regroup(uploads_in_use(), renamed_versions(), identities))


def set_current(ids: np.ndarray, *, current: bool) -> None:
    for part in in_parts(ids.tolist()):
        Inspection.objects.filter(pk__in=part).update(is_current=current)


def retire(ids: np.ndarray, state: RecordsState) -> None:
    """Take versions out of use, as newer ones are about to be stored."""
    state.touched.add(ids)
    going: list[str] = []
    for part in in_parts(ids.tolist()):
        versions = Inspection.objects.current().filter(pk__in=part)
        state.count_in({kind: -number for kind, number in versions.count_by_kind().items()})
        going += versions.values_list("group_ids", flat=True)
        versions.update(is_current=False)
    count_in(going=going)


def withdraw(upload: Upload, user: User | None) -> None:
    """Take an upload's inspections out of use. Earlier versions, and what other uploads repeat, stay or come back."""
    with changing_records(saying_what=True) as state:
        if _move(upload, Upload.Status.IMPORTED, Upload.Status.WITHDRAWN, state):
            _audit(upload, user, "upload.withdraw", Message("Withdrew %(file)s", file=upload.name), "imported")


def withdraw_for_rereading(upload: Upload, user: User | None) -> None:
    """Withdraws an upload whose file is being read again. The caller holds the lock and calls `settle`."""
    upload.status = Upload.Status.WITHDRAWN
    upload.save(update_fields=["status"])
    summary = Message("Replaced %(file)s by a new reading of it", file=upload.name)
    _audit(upload, user, "upload.withdraw", summary, "imported")


def restore(upload: Upload, user: User | None) -> None:
    with changing_records(saying_what=True) as state:
        if twin := upload.imported_twin():
            raise Refusal(Message("The same file has since been imported as %(file)s.", file=twin.name))
        if _has_rival(upload):
            raise Refusal(Message("That inspection has been corrected in another way. Withdraw that correction first."))
        if twice := _counted_twice(Upload.objects.filter(Q(status=Upload.Status.IMPORTED) | Q(pk=upload.pk))):
            raise Refusal(
                Message(
                    "Inspection %(report)s would count twice: a correction gives it another number, crane or date, "
                    "but %(file)s changes it under the old one. Only one of the two can be in use.",
                    report=str(twice),
                    file=twice.upload.name,
                )
            )
        if _move(upload, Upload.Status.WITHDRAWN, Upload.Status.IMPORTED, state):
            _audit(upload, user, "upload.restore", Message("Restored %(file)s", file=upload.name), "withdrawn")
        if twice := _aliased_duplicate(upload):
            raise Refusal(
                Message(
                    "Inspection %(report)s would count twice: one file corrects it, but another adds it as a separate "
                    "inspection. Only one of the two can be in use.",
                    report=str(twice),
                )
            )


def _aliased_duplicate(upload: Upload) -> Inspection | None:
    """Finds a current version that an alias, involving `upload`, says is the same as another current inspection."""
    aliases = integers(Alias.objects.filter(upload__in=uploads_in_use()), "key", "identity", "upload")[:, 1:]
    found = rows_with(Inspection.objects.current(), "identity", aliases[:, :2].ravel(), "upload", "content")
    current = {identity: (pk, source, content) for pk, source, content, identity in found.tolist()}
    for key, identity, source in aliases.tolist():
        if key in current and identity in current:
            pk, added_by, content = current[key]
            if upload.pk in {source, added_by} and content == current[identity][-1]:
                return Inspection.objects.get(pk=pk)
    return None


def _has_rival(upload: Upload) -> bool:
    """Two corrections of one version would both count if they gave it different numbers, cranes or dates."""
    mine = None if upload.checksum else Inspection.objects.filter(upload=upload).exclude(replaces=None).first()
    if mine is None:
        return False
    typed = Upload.objects.filter(checksum="", status=Upload.Status.IMPORTED)
    return Inspection.objects.filter(upload__in=typed, replaces=mine.replaces).exclude(identity=mine.identity).exists()


def _counted_twice(uploads: QuerySet[Upload]) -> Inspection | None:
    """A version that changed an inspection under its old identity, while the correction of that was withdrawn."""
    retracted = retracted_versions(uploads)
    for part in in_parts(list({identity for identity, _content in retracted.values()})):
        for version in Inspection.objects.filter(identity__in=part, upload__in=uploads).exclude(replaces=None):
            replaced = retracted.get(version.replaces_id or 0)
            if replaced and replaced[0] == version.identity and version.pk not in retracted:
                return version
    return None


def _move(upload: Upload, before: Upload.Status, after: Upload.Status, state: RecordsState) -> bool:
    if not Upload.objects.filter(pk=upload.pk, status=before).update(status=after):
        return False
    upload.status = after
    state.touched.moves_repeats = bool(upload.checksum)
    if upload.retracts is not None:
        # Closures reach later corrections through this one.
        state.touched.add(corrections_in_use(upload.retracts))
    settle(state)
    return True


def _audit(upload: Upload, user: User | None, action: str, summary: Message, status_before: str) -> None:
    audit.record(user, action, summary, before={"status": status_before}, after={"status": upload.status})
