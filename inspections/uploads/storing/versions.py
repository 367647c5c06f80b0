"""Which version of each inspection is current, and withdrawing or restoring an upload."""

import numpy as np
import pandas as pd
from django.db.models import Q, QuerySet

from inspections.groups.counting import count_in
from inspections.groups.models import Grouping
from inspections.models import (
    Alias,
    Cancellation,
    Inspection,
    RecordsState,
    Repeat,
    Upload,
    Withdrawal,
    changing_records,
)
from inspections.uploads.storing.lookup import integers, rows_with
from inspections.uploads.storing.merged import counted_once
from inspections.uploads.storing.regrouping import regroup
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.bulk import in_parts
from qizhongjixie.messages import Message, Refusal


def latest_versions(uploads: QuerySet[Upload]) -> np.ndarray:
    """The ids of the inspections that would be current if these were the only uploads."""
    own = integers(Inspection.objects.filter(upload__in=uploads), "identity", "upload")
    repeated = integers(Repeat.objects.filter(upload__in=uploads), "inspection", "inspection__identity", "upload")
    sightings = pd.DataFrame(np.concatenate([own, repeated[:, 1:]]), columns=["id", "identity", "upload"], copy=False)
    del own, repeated
    sightings["sequence"] = sightings.pop("upload").map(dict(uploads.values_list("pk", "sequence")))

    # A later file that still has the old row takes no person's decision back.
    stands = ~sightings["id"].isin(overruled_versions(uploads))
    stands &= ~sightings["identity"].isin(_cancelled(uploads, sightings))
    # By sorting alone: a table of the identities would take several times the memory.
    order = np.lexsort([sightings[name].to_numpy() for name in ("id", "sequence", "identity")])
    order = order[stands.to_numpy()[order]]
    identities = sightings["identity"].to_numpy()[order]
    is_last = np.append(identities[1:] != identities[:-1], True)[: len(order)]
    return counted_once(np.sort(sightings["id"].to_numpy()[order[is_last]]))


def settle(state: RecordsState) -> None:
    """Make current the versions that should be. Call it inside `changing_records`."""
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
        state.touched.add(regroup(uploads_in_use(), _renamed_versions(), identities))


def _renamed_versions() -> dict[int, int]:
    """By id, what the identity of each retracted version has become."""
    becomes: dict[int, int] = {}
    corrected_to: dict[int, int] = {}
    fields = ("pk", "identity", "replaces", "upload__retracts", "upload__status")
    for pk, identity, replaces, retracts, status in _typed_versions().order_by("-pk").values_list(*fields):
        if pk in becomes or status == Upload.Status.IMPORTED:
            becomes.setdefault(replaces, final := becomes.get(pk, identity))
            corrected_to.setdefault(retracts, final)
    return {
        pk: corrected_to[old] for pk, (old, _) in retracted_versions(uploads_in_use()).items() if old in corrected_to
    }


def uploads_in_use() -> QuerySet[Upload]:
    return Upload.objects.filter(status=Upload.Status.IMPORTED)


def retracted_versions(uploads: QuerySet[Upload]) -> dict[int, tuple[int, int]]:
    """By id, the identity and content of each version from before these uploads corrected its number, crane or date."""
    return _versions_before(_retractions(uploads))


def overruled_versions(uploads: QuerySet[Upload]) -> dict[int, tuple[int, int]]:
    """As `retracted_versions`, for any hand correction among these uploads and any withdrawal by hand."""
    corrections = _typed_versions().filter(upload__in=uploads).exclude(replaces=None)
    decisions = [
        *_retractions(uploads).items(),
        *corrections.values_list("identity", "upload__sequence"),
        *Withdrawal.objects.values_list("inspection__identity", "sequence"),
    ]
    return _versions_before(dict(sorted((identity, sequence or 0) for identity, sequence in decisions)))


def _versions_before(decided_at: dict[int, int]) -> dict[int, tuple[int, int]]:
    versions: dict[int, tuple[int, int]] = {}
    for part in in_parts(list(decided_at)):
        rows = Inspection.objects.filter(identity__in=part).values_list("pk", "identity", "content", "upload__sequence")
        versions |= {pk: (key, content) for pk, key, content, sequence in rows if (sequence or 0) < decided_at[key]}
    return versions


def _cancelled(uploads: QuerySet[Upload], sightings: pd.DataFrame) -> list[int]:
    """The identities that no upload has had since one marked them as cancelled."""
    marks = Cancellation.objects.filter(upload__in=uploads).values_list("identity", "upload__sequence")
    if not (cancelled_at := dict(sorted(marks))):
        return []
    seen = sightings[sightings["identity"].isin(cancelled_at)].groupby("identity")["sequence"].max().to_dict()
    # A file still knows a corrected inspection by its old number, crane or date.
    retracted = sightings[sightings["id"].isin(retracted_versions(uploads))]
    for old, sequence in retracted.groupby("identity")["sequence"].max().to_dict().items():
        if (new := corrected_identity(int(str(old)))) in seen:
            seen[new] = max(seen[new], sequence)
    return [identity for identity, sequence in cancelled_at.items() if seen.get(identity, 0) < sequence]


def corrected_identity(retracted: int) -> int:
    """What an identity has become by the hand corrections in use."""
    corrections = corrections_in_use(retracted)
    return corrections[max(corrections)] if corrections else retracted


def corrections_in_use(retracted: int) -> dict[int, int]:
    """By id, the identity of each typed version in use that took this identity back, or builds on one that did."""
    descendants: set[int] = set()
    in_use = {}
    fields = ("pk", "identity", "replaces", "upload__retracts", "upload__status")
    for pk, identity, replaces, retracts, status in _typed_versions().order_by("pk").values_list(*fields):
        if retracts == retracted or replaces in descendants:
            descendants.add(pk)
            if status == Upload.Status.IMPORTED:
                in_use[pk] = identity
    return in_use


def _typed_versions() -> QuerySet[Inspection]:
    return Inspection.objects.filter(upload__in=Upload.objects.filter(checksum=""))


def _retractions(uploads: QuerySet[Upload]) -> dict[int, int]:
    """When each identity was last retracted. A correction stands for those that it builds on, withdrawn or not."""
    standing = set(uploads.filter(checksum="").values_list("pk", flat=True))
    typed = _typed_versions().order_by("-upload")
    retracted_at: dict[int, int] = {}
    for upload, builds_on, identity, sequence in typed.values_list(
        "upload", "replaces__upload", "upload__retracts", "upload__sequence"
    ):
        if upload in standing:
            standing.add(builds_on)
            if identity is not None and sequence:
                retracted_at.setdefault(identity, sequence)
    return retracted_at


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


def step_aside(upload: Upload, user: User | None) -> None:
    """Withdraw an upload for a new reading of its file, which holds the lock and settles the versions."""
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
        if twice := _under_two_identities(upload):
            raise Refusal(
                Message(
                    "Inspection %(report)s would count twice: one file corrects it, but another adds it as a separate "
                    "inspection. Only one of the two can be in use.",
                    report=str(twice),
                )
            )


def _under_two_identities(upload: Upload) -> Inspection | None:
    """A current version that an upload in use takes for another current inspection, if `upload` is one of the two."""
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
