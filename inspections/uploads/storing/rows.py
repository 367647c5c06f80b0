"""Importing an upload's records, all or nothing."""

from typing import Any

import numpy as np
import pandas as pd

from inspections.catalogue.phrases import Wordings
from inspections.catalogue.store import current_catalogue
from inspections.groups.counting import count_in
from inspections.groups.models import Grouping
from inspections.lookup import look_up
from inspections.models import (
    READER,
    Alias,
    Cancellation,
    Equipment,
    Inspection,
    KnownValue,
    Repeat,
    Upload,
    changing_records,
)
from inspections.records.describing import about
from inspections.search.models import records_written
from inspections.tabular.grid import positions_of
from inspections.uploads.storing.columns import checklist_columns, inspection_columns
from inspections.uploads.storing.details import detail_columns
from inspections.uploads.storing.findings import store_checklist, store_findings
from inspections.uploads.storing.identity import NO_CRANE, Keys
from inspections.uploads.storing.keyed import Keyed, cancels_nothing
from inspections.uploads.storing.measurements import store_measurements
from inspections.uploads.storing.plan import Plan, check_may_change, plan_import
from inspections.uploads.storing.questions import NewQuestion
from inspections.uploads.storing.rereading import places_of
from inspections.uploads.storing.versions import retire, settle, settle_groups, withdraw_for_rereading
from inspections.uploads.storing.withdrawing import check_is_current
from inspections.uploads.storing.written import Written
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.database.bulk import insert_columns, next_id
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Message, Refusal


def import_records(
    upload: Upload,
    keyed: Keyed,
    user: User | None,
    progress: Progress = SILENT,
    *,
    wordings: Wordings | None = None,
    corrects: Inspection | None = None,
    plan: Plan | None = None,
    written: Written | None = None,
) -> Upload:
    """Store what was read from a saved draft, and return the upload that now holds it.

    That is an earlier one if the same file was imported before and read the same way; the draft then stays a draft.
    Read another way, it takes the earlier one's place. `corrects` is the inspection that a one-row upload replaces.
    A `plan` from before the lock is used only if the records have not changed since.
    `written` is given the rows, if they are all that the upload holds and stay as they were inserted.
    """
    if holder := _holder(upload, Upload.objects.get(pk=upload.pk), keyed):
        return holder
    with progress.publishing(), changing_records(saying_what=True) as state:
        if holder := _holder(upload, Upload.objects.select_for_update().get(pk=upload.pk), keyed):
            return holder
        if plan is None or plan.version != state.version - 1:
            plan = plan_import(keyed, upload)
        if plan.doubts:
            raise NewQuestion(plan.doubts)
        if plan.keyed.records.inspections.empty and plan.withdrawn.empty:
            raise cancels_nothing(upload.name)
        if not upload.checksum:
            _check_typed(plan, corrects)
        if twin := upload.imported_twin():
            _replace(twin, user)
        check_may_change(plan, user)

        replaced = np.where(plan.changed, plan.stored_id, 0)
        if corrects and corrects.identity != plan.keyed.keys.identity[0]:
            upload.retracts = corrects.identity
            retire(np.array([corrects.pk]), state)
            replaced[plan.new] = corrects.pk
        retire(plan.stored_id[plan.changed], state)
        stated = plan.groups.store()
        state.touched.add(next_id(Inspection) + np.arange(np.count_nonzero(plan.new | plan.changed)))
        state.touched.moves_repeats = bool(upload.checksum) and not (plan.is_plain and plan.new.all())
        inspections, findings = _store(upload, plan, replaced, stated, wordings or Wordings(), progress)
        _store_marks(upload, plan)

        state.count_in(plan.kinds_among(plan.new | plan.changed))
        upload.kinds = plan.kinds_among(~plan.duplicate)
        upload.status, upload.reading_key, upload.reader = Upload.Status.IMPORTED, keyed.reading_key, READER
        upload.sequence = twin.sequence if twin else state.version
        for name, count in plan.counts.items():
            setattr(upload, name, count)
        upload.save()
        if plan.is_plain:
            count_in(stated[plan.new | plan.changed])
            settle_groups(state, regrouped := _to_regroup(plan, stated, replaced))
            is_complete = (plan.new | plan.duplicate).all() and not (len(regrouped) or len(plan.cancelled))
            if written and inspections and is_complete:
                written.add(upload.pk, state.version, inspections, findings)
        else:
            settle(state)
        audit.record(user, "upload.import", Message("Imported %(file)s", file=upload.name), after=plan.counts)
    return upload


def _holder(upload: Upload, stored: Upload, keyed: Keyed) -> Upload | None:
    """The upload that holds these records already, if any. `stored` is `upload` as the database has it now."""
    if stored.status != Upload.Status.DRAFT:
        return stored
    if stored.answers != upload.answers:
        raise Refusal(Message("The answers for %(file)s were changed while it was being imported.", file=upload.name))
    twin = upload.imported_twin()
    if twin is None or twin.reading_key != keyed.reading_key:
        return None
    Upload.objects.filter(pk=twin.pk).exclude(reader=READER).update(reader=READER)
    return twin


def _check_typed(plan: Plan, corrects: Inspection | None) -> None:
    if corrects:
        check_is_current(corrects)
    if plan.stored_id[0] not in {0, corrects.pk if corrects else 0}:
        inspection = Message(
            "An inspection with this report number, crane and date is stored already. Correct that one."
        )
        other = Message("This is stored already, as %(report)s. Correct that one.")
        raise Refusal(about(Inspection.objects.get(pk=plan.stored_id[0]), inspection, other))


def _replace(twin: Upload, user: User | None) -> None:
    if user and not user.can_change(twin.user_id):
        raise Refusal(
            Message(
                "Someone else has imported this file as %(file)s, read in another way. They or an administrator "
                "must withdraw that upload first.",
                file=twin.name,
            )
        )
    withdraw_for_rereading(twin, user)


def _store(
    upload: Upload, plan: Plan, replaced: np.ndarray, stated: np.ndarray, wordings: Wordings, progress: Progress
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns the columns that were inserted into `Inspection` and into `Finding`."""
    keyed, stored = plan.keyed, plan.new | plan.changed
    inspections: dict[str, Any] = {}
    findings: dict[str, Any] = {}
    new_ids = np.where(stored, next_id(Inspection) - 1 + stored.cumsum(), 0)
    source = places_of(keyed.records.inspections, upload.name)
    source = _filled(source) | {"row": source["row"]}
    if stored.any():
        columns = _filled(
            inspection_columns(keyed, current_catalogue()) | {"equipment": _or_null(_equipment_ids(keyed.keys))}
        )
        columns |= (
            source | detail_columns(keyed.records.inspections) | checklist_columns(keyed.records, store_checklist)
        )
        columns |= {"id": new_ids, "identity": keyed.keys.identity, "content": keyed.keys.content}
        columns |= _filled({"stated_ids": stated, "group_ids": stated})
        if replaced.any():
            columns["replaces"] = _or_null(replaced)
        rows = positions_of(stored)
        inspections = {name: column[rows] for name, column in columns.items()} | {"upload": upload.pk}
        insert_columns(Inspection, inspections, progress.part(0, 0.6))
        records_written(range(inspections["id"][0], inspections["id"][-1] + 1))
        _learn_values(inspections)
        findings = store_findings(keyed.records, new_ids, wordings, progress.part(0.6, 0.95))
        store_measurements(keyed.records.measurements, new_ids)
    if not stored.all():
        ids = pd.Series(np.where(stored, new_ids, plan.stored_id))
        first_ids = ids.groupby(keyed.keys.identity).transform("first").to_numpy()
        columns = source | {"inspection": first_ids, "is_duplicate": plan.duplicate} | _filled({"stated_ids": stated})
        columns = {name: column[~stored] for name, column in columns.items()}
        insert_columns(Repeat, columns | {"upload": upload.pk}, progress.part(0.95, 1))
    return inspections, findings


def _to_regroup(plan: Plan, stated: np.ndarray, replaced: np.ndarray) -> np.ndarray:
    """The identities that other rows also mention. A new record needs no regrouping: it has its own row's groups."""
    identity = plan.keyed.keys.identity
    if not Grouping.objects.exists():
        return identity[:0]
    comes_back = look_up(Inspection.objects.filter(is_current=False), "identity", identity)[:, 0] > 0
    return identity[(replaced > 0) | (plan.new & comes_back) | (plan.same & (stated != ""))]


def _store_marks(upload: Upload, plan: Plan) -> None:
    if len(plan.aliases):
        columns = {name: plan.aliases[name].to_numpy() for name in ("key", "identity")}
        insert_columns(Alias, columns | {"upload": upload.pk})
    if len(plan.cancelled):
        columns = places_of(plan.cancelled, upload.name) | {"identity": plan.cancelled["identity"].to_numpy()}
        insert_columns(Cancellation, columns | {"upload": upload.pk})


def _equipment_ids(keys: Keys) -> np.ndarray:
    """Each row's crane, stored if it is new; 0 for a row that names none."""
    ids = look_up(Equipment.objects.all(), "key", keys.crane)[:, 0]
    unknown = np.flatnonzero((ids == 0) & (keys.crane != NO_CRANE))
    if len(unknown):
        numbers = pd.factorize(keys.crane[unknown])[0]
        ids[unknown] = next_id(Equipment) + numbers
        first = unknown[np.unique(numbers, return_index=True)[1]]
        insert_columns(Equipment, {"id": ids[first], "key": keys.crane[first], "code": keys.crane_code[first]})
    return ids


def _learn_values(columns: dict[str, np.ndarray]) -> None:
    values = {
        KnownValue.key_for(field, text): (field, text)
        for field in KnownValue.FIELDS
        if field in columns
        for text in pd.unique(columns[field])
        if text
    }
    keys = np.array(list(values), dtype=np.int64)
    if new := keys[look_up(KnownValue.objects.all(), "key", keys)[:, 0] == 0].tolist():
        fields, texts = zip(*(values[key] for key in new), strict=True)
        insert_columns(KnownValue, {"key": new, "field": fields, "text": texts})


def _filled(columns: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Drops the all-blank columns. The database fills those faster with its defaults."""
    return {name: column for name, column in columns.items() if any(column.tolist())}


def _or_null(ids: np.ndarray) -> np.ndarray:
    return ids if ids.all() else np.where(ids > 0, ids.astype(object), None)  # type: ignore[call-overload]
