"""Preprocessing the stored records into a dataset."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from django.db import IntegrityError
from django.db.models import QuerySet
from django.utils import timezone

from inspections.frames.parts import RecordParts
from inspections.frames.record_set import FAIL, PASS, RecordSet
from inspections.groups.names import INSPECTOR
from inspections.language.attributes import ATTRIBUTES
from inspections.models import Repeat, Upload
from mining.fingerprints import fingerprint_of
from mining.preprocessing.building import build
from mining.preprocessing.models import Dataset
from mining.preprocessing.options import Kinds, Options
from mining.preprocessing.steps import Step
from mining.preprocessing.storing import store
from mining.preprocessing.tables import Tables, counted
from qizhongjixie.accounts.models import User
from qizhongjixie.database.bulk import read_batches
from qizhongjixie.database.snapshot import snapshot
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
    """Make or reuse a dataset. An `automatic` one is kept apart from people's, as it will be removed later.

    A caller that has the `records` of `options.uploads` in memory saves reading them.
    """
    with snapshot():
        uploads = _uploads(options)
        if records:
            dataset, tables, arrays = _made(records, [records], options, uploads, progress.part(0, 0.5))
        else:
            reading = progress.part(0, 0.4, Message("Reading the inspections"))
            with RecordParts(options.uploads, progress=reading) as parts:
                dataset, tables, arrays = _made(parts, parts, options, uploads, progress.part(0.4, 0.6))

    dataset.user, dataset.automatic = user, automatic
    if automatic:
        dataset.fingerprint = fingerprint_of(dataset.fingerprint, "automatic")
    if existing := _reused(dataset):
        return existing
    try:
        store(dataset, tables, arrays, progress.part(0.6, 1, Message("Storing the tables")))
    except IntegrityError:
        if existing := _reused(dataset):
            return existing
        raise
    return dataset


def _uploads(options: Options) -> QuerySet[Upload]:
    uploads = Upload.objects.filter(status=Upload.Status.IMPORTED)
    uploads = uploads.filter(pk__in=options.uploads) if options.uploads else uploads
    if options.uploads and not uploads.exists():
        raise Refusal(Message("The chosen uploads have been withdrawn. Restore them, or choose others."))
    return uploads


def _made(
    whole: RecordSet | RecordParts,
    parts: Sequence[RecordSet] | RecordParts,
    options: Options,
    uploads: QuerySet[Upload],
    progress: Progress,
) -> tuple[Dataset, Tables, dict[str, np.ndarray]]:
    """An unsaved dataset, its tables, and all the arrays that it keeps."""
    if not options.record_kind and whole.leading_kind == Kinds.SELF_CHECK:
        options = replace(options, record_kind=Kinds.SELF_CHECK.value)  # so that the dataset says what it is of
    complete = uploads.filter(lists_only_defects=False)
    making = progress.part(0, 1, Message("Making the tables"))
    built = build(parts, options, list(complete.values_list("pk", flat=True)), making)
    tables, ids = built.tables, built.tables.inspection_ids
    if not len(tables):
        raise NothingLeft(built.affected)

    duplicated = np.sort(ids[_are_repeated(ids, Repeat.objects.filter(upload__in=uploads, is_duplicate=True))])
    affected = {Step.DUPLICATES: duplicated, **built.affected}
    arrays = tables.to_arrays() | {f"step_{step}": touched for step, touched in affected.items()}
    # True if some inspection is known only from defects-only lists, whichever upload stored it first.
    lists_only_defects = uploads.filter(lists_only_defects=True).exists() and not bool(
        _are_repeated(ids[~built.is_from_complete], Repeat.objects.filter(upload__in=complete)).all()
    )
    dataset = Dataset(
        options=options.to_json(),
        fingerprint=_fingerprint(options, arrays | {"lists_only_defects": np.array(lists_only_defects)}),
        records_version=whole.version,
        names_inspectors=INSPECTOR in options.groups,
        equipment=built.equipment,
        steps={step: len(touched) for step, touched in affected.items()},
        lists_only_defects=lists_only_defects,
        **_figures(tables),
    )
    return dataset, tables, arrays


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


def _are_repeated(ids: np.ndarray, repeats: QuerySet[Repeat]) -> np.ndarray:
    is_repeated = np.zeros(ids.max(initial=0) + 1, dtype=bool)
    for batch in read_batches(repeats.filter(inspection__lt=len(is_repeated)), ["inspection"]):
        is_repeated[[inspection for _, inspection in batch]] = True
    return is_repeated[ids]


def _fingerprint(options: Options, arrays: dict[str, np.ndarray]) -> str:
    fingerprint = hashlib.sha256(json.dumps(options.to_json(), sort_keys=True).encode())
    for name, array in arrays.items():
        fingerprint.update(f"{name}{array.shape}".encode())
        fingerprint.update(array.ravel().view(np.uint8).data)
    return fingerprint.hexdigest()


def _reused(dataset: Dataset) -> Dataset | None:
    same, version = Dataset.objects.filter(fingerprint=dataset.fingerprint), dataset.records_version
    same.filter(records_version__lte=version).update(records_version=version, used_at=timezone.now())
    return same.first()


def _figures(tables: Tables) -> dict[str, Any]:
    # Undated inspections come last.
    dates = tables.dates[: np.count_nonzero(~np.isnat(tables.dates))]
    states = np.array([counted(column, 256) for column in tables.states.view(np.uint8).T])
    failed, tested = states[:, ord(FAIL)], states[:, ord(FAIL)] + states[:, ord(PASS)]
    unplaced = np.array([not item.attribute for item in tables.items], dtype=bool)
    names = tables.labels["verdict"]
    verdicts = zip(names, counted(tables.verdict, len(names)).tolist(), strict=True)
    return {
        "inspections": len(tables),
        "classified": int(tables.classified.sum()),
        "first_date": dates[0].item() if len(dates) else None,
        "last_date": dates[-1].item() if len(dates) else None,
        "verdicts": sorted(([verdict, count] for verdict, count in verdicts if verdict), key=lambda pair: -pair[1]),
        "defective": dict(zip(ATTRIBUTES, failed.tolist(), strict=True)),
        "tested": dict(zip(ATTRIBUTES, tested.tolist(), strict=True)),
        "findings": len(tables.item_indices),
        "unplaced_findings": int(unplaced[tables.item_indices].sum()),
    }
