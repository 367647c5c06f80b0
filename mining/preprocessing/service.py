"""Preprocessing the stored records into a dataset."""

import hashlib
import json
from dataclasses import replace
from typing import Any

import numpy as np
from django.db import IntegrityError
from django.db.models import QuerySet
from django.utils import timezone

from inspections.frames import FAIL, PASS, RecordSet, load_records
from inspections.groups.names import INSPECTOR
from inspections.items import FoundItem
from inspections.language.attributes import ATTRIBUTES
from inspections.models import Repeat, Upload
from mining.fingerprints import fingerprint_of
from mining.preprocessing.building import Builder
from mining.preprocessing.models import BooleanRow, CategoricalRow, Dataset, DatasetItem
from mining.preprocessing.options import Kinds, Options
from mining.preprocessing.steps import Step
from mining.preprocessing.tables import Tables
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.arrays import save_arrays
from qizhongjixie.bulk import insert_columns
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Message, Refusal


class NothingLeft(Refusal):
    """The options leave no inspection to make a dataset of. `steps` says how many each step removed."""

    def __init__(self, affected: dict[Step, np.ndarray]) -> None:
        super().__init__(_why_empty(affected))
        self.steps = {step: len(ids) for step, ids in affected.items()}


def preprocess(
    options: Options,
    user: User | None = None,
    progress: Progress = SILENT,
    *,
    automatic: bool = False,
    records: RecordSet | None = None,
) -> Dataset:
    """An `automatic` dataset is never one that a person made, as it will be removed.

    A caller that has the `records` of `options.uploads` in memory saves reading them.
    """
    uploads = Upload.objects.filter(status=Upload.Status.IMPORTED)
    uploads = uploads.filter(pk__in=options.uploads) if options.uploads else uploads
    if options.uploads and not uploads.exists():
        raise Refusal(Message("The chosen uploads have been withdrawn. Restore them, or choose others."))
    records = records or load_records(options.uploads, progress=progress.part(0, 0.4, Message("Reading the inspections")))
    progress.part(0.4, 0.5, Message("Making the tables"))
    if not options.record_kind and records.leading_kind == Kinds.SELF_CHECK:
        options = replace(options, record_kind=Kinds.SELF_CHECK.value)  # so that the dataset says what it is of
    builder = Builder(records, options)
    tables = builder.build()
    if not len(tables):
        raise NothingLeft(builder.affected)

    affected = {Step.DUPLICATES: _duplicated(uploads, tables), **builder.affected}
    arrays = tables.to_arrays() | {f"step_{step}": ids for step, ids in affected.items()}
    lists_only_defects = _lists_only_defects(uploads, tables, records.inspections["upload"].to_numpy()[builder.kept])
    fingerprint = _fingerprint(options, arrays | {"lists_only_defects": np.array(lists_only_defects)})
    if automatic:
        fingerprint = fingerprint_of(fingerprint, "automatic")
    if existing := _reused(fingerprint, records.version):
        return existing

    dataset = Dataset(
        options=options.to_json(),
        fingerprint=fingerprint,
        records_version=records.version,
        user=user,
        automatic=automatic,
        names_inspectors=INSPECTOR in options.groups,
        equipment=int(np.count_nonzero(records.inspections["crane"][builder.kept].unique())),
        steps={step: len(ids) for step, ids in affected.items()},
        lists_only_defects=lists_only_defects,
        **_figures(tables),
    )
    try:
        _store(dataset, tables, arrays, progress.part(0.5, 1, Message("Storing the tables")))
    except IntegrityError:
        if existing := _reused(fingerprint, records.version):
            return existing
        raise
    return dataset


def _why_empty(affected: dict[Step, np.ndarray]) -> Message:
    if len(affected.get(Step.DROPPED, ())):
        return Message("No inspection is left: each has something that was not tested. Keep missing values instead.")
    if len(affected.get(Step.REINSPECTIONS, ())):
        return Message("No inspection is left: all are re-inspections, which count only if you include them.")
    if len(affected[Step.OUT_OF_SCOPE]):
        return Message("No inspection falls within the chosen dates and groups.")
    if len(affected[Step.OTHER_KINDS]):
        return Message("No inspection is left: all are another kind of record.")
    return Message("There are no inspections to preprocess. Upload some first.")


def _duplicated(uploads: QuerySet[Upload], tables: Tables) -> np.ndarray:
    ids = Repeat.objects.filter(upload__in=uploads, is_duplicate=True).values_list("inspection", flat=True)
    return np.intersect1d(np.array(ids, dtype=np.int64), tables.inspection_ids) if ids else np.empty(0, np.int64)


def _lists_only_defects(uploads: QuerySet[Upload], tables: Tables, first_uploads: np.ndarray) -> bool:
    """Whether some inspection is known only from such lists, whichever upload happened to store it first."""
    if not uploads.filter(lists_only_defects=True).exists():
        return False
    whole = uploads.filter(lists_only_defects=False)
    repeated = np.array(Repeat.objects.filter(upload__in=whole).values_list("inspection", flat=True), dtype=np.int64)
    stored_by_whole = np.isin(first_uploads, list(whole.values_list("pk", flat=True)))
    return not (stored_by_whole | np.isin(tables.inspection_ids, repeated)).all()


def _fingerprint(options: Options, arrays: dict[str, np.ndarray]) -> str:
    fingerprint = hashlib.sha256(json.dumps(options.to_json(), sort_keys=True).encode())
    for name, array in arrays.items():
        fingerprint.update(f"{name}{array.shape}".encode())
        fingerprint.update(array.tobytes())
    return fingerprint.hexdigest()


def _reused(fingerprint: str, records_version: int) -> Dataset | None:
    same = Dataset.objects.filter(fingerprint=fingerprint)
    same.filter(records_version__lte=records_version).update(records_version=records_version, used_at=timezone.now())
    return same.first()


def _figures(tables: Tables) -> dict[str, Any]:
    dates = tables.dates[~np.isnat(tables.dates)]
    failed = (tables.states == FAIL).sum(axis=0)
    tested = failed + (tables.states == PASS).sum(axis=0)
    unplaced = np.array([not item.attribute for item in tables.items], dtype=bool)
    verdicts = zip(tables.labels["verdict"], np.bincount(tables.verdict).tolist(), strict=True)
    return {
        "inspections": len(tables),
        "classified": int(tables.classified.sum()),
        "first_date": dates.min().item() if len(dates) else None,
        "last_date": dates.max().item() if len(dates) else None,
        "verdicts": sorted(([verdict, count] for verdict, count in verdicts if verdict), key=lambda pair: -pair[1]),
        "defective": dict(zip(ATTRIBUTES, failed.tolist(), strict=True)),
        "tested": dict(zip(ATTRIBUTES, tested.tolist(), strict=True)),
        "findings": len(tables.item_indices),
        "unplaced_findings": int(unplaced[tables.item_indices].sum()),
    }


def _store(dataset: Dataset, tables: Tables, arrays: dict[str, np.ndarray], progress: Progress) -> None:
    with progress.publishing():
        dataset.save()
        _store_items(dataset, tables)
        _store_boolean_table(dataset, tables, progress.part(0, 0.45))
        _store_categorical_table(dataset, tables, progress.part(0.45, 0.95))
        audit.record(
            dataset.user, "dataset.create", Message("Made dataset %(number)s", number=dataset.pk), after=dataset.options
        )
        # Last, so that a cancelled job leaves no file behind.
        dataset.arrays = save_arrays("datasets", arrays)
        dataset.save(update_fields=["arrays"])


def _store_items(dataset: Dataset, tables: Tables) -> None:
    if tables.items:
        columns = dict(zip(FoundItem._fields, zip(*tables.items, strict=True), strict=True))
        insert_columns(DatasetItem, columns | {"dataset": dataset.pk, "inspections": np.bincount(tables.item_indices)})


def _store_boolean_table(dataset: Dataset, tables: Tables, progress: Progress) -> None:
    columns = dict(zip(ATTRIBUTES, (tables.states == FAIL).T.astype(np.int8), strict=True))
    states = np.ascontiguousarray(tables.states).view(np.uint8).astype(np.uint32).view(f"U{len(ATTRIBUTES)}").ravel()
    source = {"dataset": dataset.pk, "inspection": tables.inspection_ids}
    insert_columns(BooleanRow, source | columns | {"states": states}, progress)


def _store_categorical_table(dataset: Dataset, tables: Tables, progress: Progress) -> None:
    values = np.array([*tables.labels["faults"], None], dtype=object)
    columns = dict(zip(ATTRIBUTES, values[tables.faults[tables.classified].T], strict=True))
    verdicts = np.array(tables.labels["verdict"], dtype=object)[tables.verdict[tables.classified]]
    source = {"dataset": dataset.pk, "inspection": tables.inspection_ids[tables.classified]}
    insert_columns(CategoricalRow, source | columns | {"verdict": verdicts}, progress)
