"""Storing a dataset, so that it appears whole or not at all.

SQLite lets one transaction write at a time, and people's imports and edits wait for it. So a large dataset's rows
are stored a stretch at a time as `LooseRows`, and the dataset itself comes with the last stretch.
"""

from contextlib import suppress

import numpy as np
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from inspections.frames.record_set import FAIL
from inspections.items import FoundItem
from inspections.language.attributes import ATTRIBUTES
from mining.preprocessing.loose_rows import remove_abandoned_rows, short_transaction
from mining.preprocessing.models import BooleanRow, CategoricalRow, Dataset, DatasetItem, LooseRows
from mining.preprocessing.tables import Tables, counted, stretches
from qizhongjixie.accounts import audit
from qizhongjixie.database.bulk import insert_columns
from qizhongjixie.files.arrays import save_arrays
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.messages import Message


class _TakenForAbandoned(Exception):
    """Storing stalled for so long (a laptop slept, say) that its rows are being removed as abandoned."""


def store(dataset: Dataset, tables: Tables, arrays: dict[str, np.ndarray], progress: Progress) -> None:
    while True:
        with suppress(_TakenForAbandoned):
            # A site that only runs commands has no worker to clean up.
            remove_abandoned_rows(progress.part(0, 0))
            return _store(dataset, tables, arrays, progress)


def _store(dataset: Dataset, tables: Tables, arrays: dict[str, np.ndarray], progress: Progress) -> None:
    *earlier, last = stretches(len(tables))
    if not earlier:
        with progress.publishing():
            _number(dataset)
            _store_rows(dataset, tables, last, progress)
            _complete(dataset, tables, arrays)
        return

    loose = LooseRows.objects.filter(pk=_reserve_number(dataset), written_at__isnull=False)
    try:
        for rows in earlier:
            with short_transaction():
                if not loose.update(written_at=timezone.now()):
                    raise _TakenForAbandoned
                _store_rows(dataset, tables, rows, progress)
        with progress.publishing():
            if not loose.delete()[0]:
                raise _TakenForAbandoned
            dataset.save(force_insert=True)
            _store_rows(dataset, tables, last, progress)
            _complete(dataset, tables, arrays)
    except BaseException:
        # If the database is down, the rows will count as abandoned after a while anyway.
        with suppress(DatabaseError):
            loose.update(written_at=None)
        raise


def _number(dataset: Dataset) -> None:
    """Save the dataset under an id that no loose rows use. After a restore, the database may offer such an id."""
    dataset.pk = None
    dataset.save()
    if LooseRows.objects.filter(pk=dataset.pk).exists():
        _unsave(dataset)
        _number(dataset)


def _unsave(dataset: Dataset) -> None:
    """Delete the new row by SQL. `delete()` would look for related rows, and load all the site's views."""
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {Dataset._meta.db_table} WHERE id = %s", [dataset.pk])


@transaction.atomic
def _reserve_number(dataset: Dataset) -> int:
    """Reserve an id by inserting and deleting a row, as the databases never reuse ids."""
    _number(dataset)
    _unsave(dataset)
    return LooseRows.objects.create(pk=dataset.pk, written_at=timezone.now()).pk


def _complete(dataset: Dataset, tables: Tables, arrays: dict[str, np.ndarray]) -> None:
    if tables.items:
        columns = dict(zip(FoundItem._fields, zip(*tables.items, strict=True), strict=True))
        counts = counted(tables.item_indices, len(tables.items))
        insert_columns(DatasetItem, columns | {"dataset": dataset.pk, "inspections": counts})
    summary = Message("Made dataset %(number)s", number=dataset.pk)
    audit.record(dataset.user, "dataset.create", summary, after=dataset.options)
    # Last, so that a cancelled job leaves no file behind.
    dataset.arrays = save_arrays("datasets", arrays)
    dataset.save(update_fields=["arrays"])


def _store_rows(dataset: Dataset, tables: Tables, rows: slice, progress: Progress) -> None:
    progress = progress.part(rows.start / len(tables), rows.stop / len(tables))
    ids, states, classified = tables.inspection_ids[rows], tables.states[rows], tables.classified[rows]
    columns = dict(zip(ATTRIBUTES, (states.view(np.uint8) == ord(FAIL)).T.astype(np.int8), strict=True))
    columns["states"] = (
        np.ascontiguousarray(states).view(np.uint8).astype(np.uint32).view(f"U{len(ATTRIBUTES)}").ravel()
    )
    insert_columns(BooleanRow, {"dataset": dataset.pk, "inspection": ids} | columns, progress.part(0, 0.45))

    values = np.array([*tables.labels["faults"], None], dtype=object)
    columns = dict(zip(ATTRIBUTES, values[tables.faults[rows][classified].T], strict=True))
    columns["verdict"] = np.array(tables.labels["verdict"], dtype=object)[tables.verdict[rows][classified]]
    source = {"dataset": dataset.pk, "inspection": ids[classified]}
    insert_columns(CategoricalRow, source | columns, progress.part(0.45, 1))
