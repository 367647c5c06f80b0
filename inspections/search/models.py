"""Which parts of each search index are stored, and which rows have changed since. It can all be derived again."""

from bisect import bisect_left
from collections.abc import Iterable
from uuid import uuid4

from django.db import models, transaction

from qizhongjixie.files.storage import delete_on_commit

BLOCK_IDS = 1 << 16
# With more, the block is read again as a whole.
MOST_CHANGED = 2000


class Indexed(models.TextChoices):
    RECORDS = "records"
    CRANES = "cranes"


class Block(models.Model):
    """`BLOCK_IDS` consecutive ids of one table. Its tokens are random, so that none comes back after a rollback."""

    table = models.CharField(max_length=10, choices=Indexed.choices)
    number = models.PositiveIntegerField()
    # A copy of the rows that was read under this token is still right, except for the ids in `changed`.
    reading = models.UUIDField(default=uuid4)
    changed = models.JSONField(default=list)
    # That copy, once a worker has stored it. A release that changes the columns or `spaceless` must empty this.
    file = models.FileField(blank=True)
    # New with every change to this row.
    stamp = models.UUIDField(default=uuid4)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["table", "number"], name="one_block_of_a_number"),)

    def __str__(self) -> str:
        return f"{self.table} {self.number}"

    @property
    def ids(self) -> range:
        return range(self.number * BLOCK_IDS, (self.number + 1) * BLOCK_IDS)


def note_written(table: Indexed, ids: Iterable[int]) -> None:
    """Call it in the transaction that inserts, changes or deletes these rows, under their writers' lock."""
    waiting = ids if isinstance(ids, range) else sorted(map(int, ids))
    with transaction.atomic(savepoint=False):
        while waiting:
            number = waiting[0] // BLOCK_IDS
            blocks = Block.objects.select_for_update().filter(table=table, number=number)
            block = blocks.first() or Block(table=table, number=number)
            end = bisect_left(waiting, block.ids.stop)
            if block.pk and len(block.changed) + end <= MOST_CHANGED:
                block.changed = sorted({*block.changed, *waiting[:end]})
            else:
                delete_on_commit([str(block.file)] if block.file else [])
                block.reading, block.file, block.changed = uuid4(), "", []
            block.stamp, waiting = uuid4(), waiting[end:]
            block.save()


def records_written(ids: Iterable[int]) -> None:
    """For rows of `Inspection`, or their findings."""
    note_written(Indexed.RECORDS, ids)


def cranes_written(ids: Iterable[int]) -> None:
    """For rows of `CraneState` that are inserted or deleted, or whose names, groups, age or standing change."""
    note_written(Indexed.CRANES, ids)
