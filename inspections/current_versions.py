"""Which version of each record should be current, given the uploads, corrections, withdrawals and merged cranes."""

from collections import defaultdict

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from inspections.language.record_kinds import RecordKind
from inspections.lookup import integers
from inspections.models import Cancellation, Equipment, Inspection, Repeat, Upload, Withdrawal
from inspections.tabular.text import spaceless
from qizhongjixie.database.bulk import in_parts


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
    return _counted_once(np.sort(sightings["id"].to_numpy()[order[is_last]]))


def uploads_in_use() -> QuerySet[Upload]:
    return Upload.objects.filter(status=Upload.Status.IMPORTED)


def retracted_versions(uploads: QuerySet[Upload]) -> dict[int, tuple[int, int]]:
    """{id: (identity, content)} of the versions from before these uploads corrected a number, crane or date."""
    return _versions_before(_retractions(uploads))


def overruled_versions(uploads: QuerySet[Upload]) -> dict[int, tuple[int, int]]:
    """Like `retracted_versions`, but for every version that was corrected or withdrawn by hand."""
    corrections = _typed_versions().filter(upload__in=uploads).exclude(replaces=None)
    decisions = [
        *_retractions(uploads).items(),
        *corrections.values_list("identity", "upload__sequence"),
        *Withdrawal.objects.values_list("inspection__identity", "sequence"),
    ]
    return _versions_before(dict(sorted((identity, sequence or 0) for identity, sequence in decisions)))


def renamed_versions() -> dict[int, int]:
    """{id: corrected identity} for each retracted version."""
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


def corrected_identity(retracted: int) -> int:
    """The identity that replaced `retracted`, after the hand corrections in use."""
    corrections = corrections_in_use(retracted)
    return corrections[max(corrections)] if corrections else retracted


def corrections_in_use(retracted: int) -> dict[int, int]:
    """{id: identity} of the hand corrections in use that retracted this identity, or build on one that did."""
    descendants: set[int] = set()
    in_use = {}
    fields = ("pk", "identity", "replaces", "upload__retracts", "upload__status")
    for pk, identity, replaces, retracts, status in _typed_versions().order_by("pk").values_list(*fields):
        if retracts == retracted or replaces in descendants:
            descendants.add(pk)
            if status == Upload.Status.IMPORTED:
                in_use[pk] = identity
    return in_use


def merged_codes() -> dict[int, int]:
    """{code id: crane id} for every code involved in a merge. The crane's own code maps to itself."""
    merged = dict(Equipment.objects.exclude(merged_into=None).values_list("pk", "merged_into"))
    return merged | {crane: crane for crane in merged.values()}


def _counted_once(ids: np.ndarray) -> np.ndarray:
    """Keeps one copy of a report stored under two codes of a crane: a hand correction, or else the latest."""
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


def _versions_before(decided_at: dict[int, int]) -> dict[int, tuple[int, int]]:
    versions: dict[int, tuple[int, int]] = {}
    for part in in_parts(list(decided_at)):
        rows = Inspection.objects.filter(identity__in=part).values_list("pk", "identity", "content", "upload__sequence")
        versions |= {pk: (key, content) for pk, key, content, sequence in rows if (sequence or 0) < decided_at[key]}
    return versions


def _cancelled(uploads: QuerySet[Upload], sightings: pd.DataFrame) -> list[int]:
    """The identities that an upload marked as cancelled, and that no later upload contains."""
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
