"""What importing a file's records would do: which are new, the same as stored ones, changed, or duplicates."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from inspections.current_versions import (
    corrected_identity,
    corrections_in_use,
    merged_codes,
    overruled_versions,
    retracted_versions,
    uploads_in_use,
)
from inspections.lookup import look_up, rows_with
from inspections.models import FIRST_READER_OF_DETAILS, Cancellation, Equipment, Inspection, RecordsState, Upload
from inspections.reader.answers import SheetAnswers
from inspections.tabular.questions import Place, located
from inspections.uploads.storing.breakdowns import as_corrections
from inspections.uploads.storing.groups import Groups, plan_groups
from inspections.uploads.storing.identity import NO_CRANE, Keys
from inspections.uploads.storing.keyed import Keyed
from inspections.uploads.storing.measurement_identity import as_readings
from inspections.uploads.storing.recognising import Doubt, as_known, by_report_number
from inspections.uploads.storing.rereading import EarlierReading
from inspections.uploads.storing.unchanged import find_unchanged
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.database.bulk import in_parts
from qizhongjixie.messages import Message, Refusal


@dataclass(frozen=True)
class Plan:
    """Masks over the file's inspections, as of the records' `version`. `stored_id` is the stored version of each, or 0.

    - `keyed` has the identities under which the rows are stored. `aliases` pairs each other `key` with its `identity`.
    - `outranked` rows are stored but not put into use, as a later upload or a person has the last word on them.
    - `cancelled` has the place and `identity` of each row that is marked so.
    - `withdrawn` has the `id` and `row` of each current inspection that goes out of use.
    - While there are `doubts`, the file cannot be imported.
    - `lookalikes` are the positions of new breakdowns that only a time could tell from stored ones.
    - Unless it `is_plain`, only `versions.settle` can tell which versions are current afterwards.
    """

    version: int
    keyed: Keyed
    stored_id: np.ndarray
    new: np.ndarray
    same: np.ndarray
    changed: np.ndarray
    duplicate: np.ndarray
    outranked: np.ndarray
    is_plain: bool
    aliases: pd.DataFrame
    groups: Groups
    cancelled: pd.DataFrame = field(default_factory=pd.DataFrame)
    withdrawn: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["id", "row"], dtype=np.int64))
    doubts: list[Doubt] = field(default_factory=list)
    lookalikes: list[int] = field(default_factory=list)

    @property
    def counts(self) -> dict[str, int]:
        masks = {"new": self.new, "same": self.same, "changed": self.changed, "duplicates": self.duplicate}
        return {name: int(mask.sum()) for name, mask in masks.items()}

    def kinds_among(self, mask: np.ndarray) -> dict[str, int]:
        counts = self.keyed.records.inspections["record_kind"][mask].value_counts()
        return {str(kind): int(number) for kind, number in counts.items() if number}


def plan_import(keyed: Keyed, upload: Upload) -> Plan:
    """Plans the import of a draft. A typed record is always stored, even if only its letter case changed."""
    version, is_typed = RecordsState.now().version, not upload.checksum
    answers, rows = SheetAnswers.from_json(upload.answers), keyed.rows
    keys = as_known(keyed.keys, rows["record_kind"])
    earlier = EarlierReading(twin) if (twin := upload.imported_twin()) else None
    if earlier:
        keys = keys._replace(identity=earlier.recognise(rows, keys.identity, upload.name))
    void_keys = as_known(keyed.voided.keys, keyed.voided.rows["record_kind"]) if keyed.voided else None
    lookalikes: list[int] = []
    own = keyed.keys.identity
    if not is_typed:
        cancelled = void_keys.identity if void_keys else keys.identity[:0]
        identity, lookalikes = as_corrections(rows, keys.identity, cancelled, upload.name)
        keys = keys._replace(identity=as_readings(rows, keys._replace(identity=identity), upload))
        # A second reading of the same day is a record of its own, not another identity of the first.
        own = np.where(keys.identity != identity, keys.identity, own)
    stored_id, stored_content, is_plain = _stored_versions(keys, rows, earlier, is_typed=is_typed)

    taken = [keys.identity, *([void_keys.identity] if void_keys else [])]
    taken += [earlier.versions["identity"].to_numpy()] if earlier else []
    unknown = (stored_id == 0) & ~pd.Series(keys.identity).duplicated().to_numpy()
    identity, unanswered = by_report_number(rows, keys.identity, unknown, np.concatenate(taken), answers)
    if (identity != keys.identity).any():
        keys = keys._replace(identity=identity)
        stored_id, stored_content, is_plain = _stored_versions(keys, rows, earlier, is_typed=is_typed)

    duplicate = pd.Series(keys.identity).duplicated().to_numpy()
    known = (stored_id > 0) & ~duplicate
    same = known & (stored_content == keys.content) & (not is_typed)
    outranked = np.isin(keys.identity, earlier.outranked() if earlier else [])
    plan = Plan(
        version,
        replace(keyed, keys=keys),
        stored_id,
        new=~known & ~duplicate,
        same=same,
        changed=known & ~same,
        duplicate=duplicate,
        outranked=outranked,
        is_plain=is_plain,
        aliases=_aliases(own, keys.identity),
        groups=plan_groups(rows, keys.identity, np.where(known, stored_id, 0), repeats=same, outranked=outranked),
        doubts=[Doubt(rows, position, pk, is_cancelled=False) for position, pk in unanswered.items()],
        lookalikes=lookalikes,
    )
    if earlier:
        plan = replace(plan, withdrawn=earlier.lost(keys.identity))
    if keyed.voided and void_keys:
        cancelled = as_corrections(keyed.voided.rows, void_keys.identity, keys.identity, upload.name).identity
        plan = _with_cancellations(plan, keyed.voided, cancelled, answers)
    return plan


def _stored_versions(
    keys: Keys, rows: pd.DataFrame, earlier: EarlierReading | None, *, is_typed: bool
) -> tuple[np.ndarray, np.ndarray, bool]:
    """The id and content of the version that each row repeats or replaces, and whether all of these are current."""
    current_id, content = look_up(Inspection.objects.current(), "identity", keys.identity, "content").T
    stored_id = current_id.copy()
    on_merged = _on_merged_cranes(keys)
    if not is_typed:
        _find_overruled(keys, stored_id, content)
        _find_second_copies(keys, on_merged & (stored_id == 0), stored_id, content)
        if earlier:
            earlier.compare(keys.identity, keys.content, stored_id, content)
        else:
            find_unchanged(rows, keys, stored_id, content)
        _refuse_uncorrected(keys, rows, stored_id)
    return stored_id, content, not (earlier or on_merged.any() or (stored_id != current_id).any())


def _find_overruled(keys: Keys, stored_id: np.ndarray, stored_content: np.ndarray) -> None:
    """Treats a row that matches a version since corrected or withdrawn as a repeat of that version."""
    id_of = {version: pk for pk, version in overruled_versions(uploads_in_use()).items()}
    rows = np.flatnonzero(np.isin(keys.identity, [identity for identity, _ in id_of]))
    typed = set(Inspection.objects.current().filter(upload__checksum="").values_list("pk", flat=True)) if id_of else ()
    older = Inspection.objects.filter(upload__reader__lt=FIRST_READER_OF_DETAILS).values_list("pk", flat=True)
    undetailed = {pk for part in in_parts(list(id_of.values())) for pk in older.filter(pk__in=part)}
    for row in rows:
        if stored_content[row] == keys.content[row] or (stored_id[row] and stored_id[row] not in typed):
            continue
        has_details = keys.content[row] != keys.undetailed_content[row]
        for content in (keys.bare_content[row], keys.undetailed_content[row], keys.content[row]):
            pk = id_of.get((keys.identity[row], content))
            # Not the same version if the row has measurements that the stored version's reader would have read.
            if pk and (content == keys.content[row] or not has_details or pk in undetailed):
                stored_id[row], stored_content[row] = pk, keys.content[row]


def _on_merged_cranes(keys: Keys) -> np.ndarray:
    codes = (Equipment.objects.filter(pk__in=part) for part in in_parts(list(merged_codes())))
    return np.isin(keys.crane, [key for part in codes for key in part.values_list("key", flat=True)])


def _find_second_copies(keys: Keys, wanted: np.ndarray, stored_id: np.ndarray, stored_content: np.ndarray) -> None:
    """Finds rows that are stored but not current, because the report counts under another code of its crane."""
    if wanted.any():
        in_use = Inspection.objects.filter(upload__in=uploads_in_use())
        pk, content = look_up(in_use, "identity", keys.identity, "content").T
        cancelled = rows_with(Cancellation.objects.all(), "identity", keys.identity[wanted])[:, -1]
        found = wanted & (content == keys.content) & ~np.isin(keys.identity, cancelled)
        stored_id[found], stored_content[found] = pk[found], content[found]


def _refuse_uncorrected(keys: Keys, rows: pd.DataFrame, stored_id: np.ndarray) -> None:
    retracted = [identity for identity, _ in retracted_versions(uploads_in_use()).values()]
    for row in np.flatnonzero((stored_id == 0) & np.isin(keys.identity, retracted)):
        corrections = corrections_in_use(int(keys.identity[row]))
        # In a file that has the corrected inspection too, a row with the old identity is another inspection.
        if not np.isin(list({*corrections.values()} - {keys.identity[row]}), keys.identity).any():
            raise Refusal(_refusal_of_corrected_row(rows.iloc[row], Inspection.objects.get(pk=max(corrections))))


def _refusal_of_corrected_row(row: pd.Series, correction: Inspection) -> Message:
    """The refusal for a row that was corrected by hand: importing it would count it twice or undo the correction."""
    identity = (correction.report_no, correction.equipment, correction.date)
    text = Message(
        "This inspection's report number, crane or date was corrected on this site, to “%(corrected)s”. The file still "
        "has the old one, and other changes too. Make the same correction in the file and upload it again, or "
        "withdraw the correction “%(upload)s” under Uploads.",
        corrected=" · ".join(str(part) for part in identity if part),
        upload=correction.upload.name,
    )
    return located(Place(row["file"], row["sheet"], int(row["row"])), text)


def _with_cancellations(plan: Plan, voided: Keyed, known_as: np.ndarray, answers: SheetAnswers) -> Plan:
    rows, current, live = voided.rows, Inspection.objects.current(), plan.keyed.keys.identity
    identity = known_as.copy()
    retracted = [identity for identity, _ in retracted_versions(uploads_in_use()).values()]
    for row in np.flatnonzero(np.isin(identity, retracted) & (look_up(current, "identity", identity)[:, 0] == 0)):
        identity[row] = corrected_identity(int(identity[row]))

    was_marked = look_up(Cancellation.objects.filter(upload__in=uploads_in_use()), "identity", identity)[:, 0] > 0
    unknown = (look_up(Inspection.objects.all(), "identity", identity)[:, 0] == 0) & ~was_marked
    identity, unanswered = by_report_number(rows, identity, unknown, np.concatenate([live, identity]), answers)

    # A cancelled number may be reissued: by a live row in this file, or by hand after an earlier file cancelled it.
    retyped = look_up(current.filter(upload__checksum=""), "identity", identity)[:, 0] > 0
    names_one = (rows["report_no"] != "").to_numpy() | (voided.keys.crane != NO_CRANE)
    counts = names_one & ~np.isin(identity, live) & ~(was_marked & retyped)
    cancelled = rows.assign(identity=identity, id=look_up(current, "identity", identity)[:, 0])[counts]
    withdrawn = pd.concat([plan.withdrawn, cancelled.loc[cancelled["id"] > 0, ["id", "row"]]]).drop_duplicates("id")
    return replace(
        plan,
        is_plain=plan.is_plain and withdrawn.empty,
        aliases=pd.concat([plan.aliases, _aliases(known_as, identity)[lambda pairs: ~pairs["key"].isin(retracted)]]),
        cancelled=cancelled,
        withdrawn=withdrawn,
        doubts=[*plan.doubts, *(Doubt(rows, position, pk, is_cancelled=True) for position, pk in unanswered.items())],
    )


def _aliases(own: np.ndarray, stored_as: np.ndarray) -> pd.DataFrame:
    differs = own != stored_as
    return pd.DataFrame({"key": own[differs], "identity": stored_as[differs]}).drop_duplicates()


def check_may_change(plan: Plan, user: User | None) -> None:
    """A file that changes records needs the same permission as a hand correction: `Inspection.may_be_changed_by`."""
    if user is None or user.can(Ability.CONFIGURE):
        return
    for part in in_parts(
        [*plan.stored_id[plan.changed | plan.groups.differs].tolist(), *plan.withdrawn["id"].tolist()]
    ):
        others = Inspection.objects.filter(pk__in=part).exclude(upload__user=user)
        for theirs in others.select_related("upload", "replaces__upload"):
            if not theirs.may_be_changed_by(user):
                raise Refusal(
                    Message(
                        "This file changes record %(report)s, which someone else uploaded in %(file)s. "
                        "Ask an administrator to import it, or leave that record out.",
                        report=str(theirs),
                        file=theirs.upload.name,
                    )
                )
