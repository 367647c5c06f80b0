"""The version of the records, the lock that every change takes, and the log of what each one touched."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import models, transaction
from django.utils import timezone

from inspections.models.records import Inspection
from inspections.records.families import INSPECTION, by_family
from qizhongjixie.database.bulk import in_parts

# A change of more records than this counts as a change of everything.
MOST_TOUCHED = 5_000
KEPT_CHANGES = 10_000


@dataclass
class Touched:
    """What the change under way has touched so far, by the ids of records and of `Equipment`."""

    everything: bool = False
    records: set[int] = field(default_factory=set)
    codes: set[int] = field(default_factory=set)
    moves_repeats: bool = False

    def add(self, record_ids: Collection[int]) -> None:
        self.everything |= len(self.records) + len(record_ids) > MOST_TOUCHED
        if not self.everything:
            self.records.update(map(int, record_ids))


class RecordsState(models.Model):
    """The single row that every change to the records locks. Anything derived from an older `version` is stale."""

    version = models.BigIntegerField(default=0)
    # The current records of every kind, in all and by kind.
    inspections = models.BigIntegerField(default=0)
    kinds = models.JSONField(default=dict)
    changed_at = models.DateTimeField(default=timezone.now)

    # Given by `changing_records`.
    touched: Touched

    def __str__(self) -> str:
        return f"version {self.version}"

    @classmethod
    def now(cls) -> "RecordsState":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @property
    def has_inspections(self) -> bool:
        return INSPECTION in by_family(self.kinds)

    def count_in(self, kinds: Mapping[str, int]) -> None:
        """Add records that come into use, or with counts below 0 take away those that go."""
        totals = Counter(self.kinds)
        totals.update(kinds)
        self.kinds, self.inspections = dict(+totals), totals.total()


class Change(models.Model):
    """What one version of the records changed. A version that has no row may have changed everything."""

    version = models.BigIntegerField(primary_key=True)
    made_at = models.DateTimeField(default=timezone.now)
    # The ids of `Equipment`, and of the records that name none.
    codes = models.JSONField()
    without_crane = models.JSONField()
    records = models.PositiveIntegerField()
    # How many records of each kind it touched.
    kinds = models.JSONField(default=dict)
    # It puts a file into or out of use, and other files may repeat that file's rows.
    moves_repeats = models.BooleanField()

    def __str__(self) -> str:
        return f"version {self.version}"


@contextmanager
def changing_records(*, saying_what: bool = False) -> Iterator[RecordsState]:
    """The transaction for any change to records or to how they are read. One runs at a time.

    With `saying_what`, the caller promises that the state's `touched` will hold all that reads otherwise afterwards.
    """
    with transaction.atomic():
        # An upsert takes the row's lock even when the row is new; two plain inserts could deadlock on MySQL.
        target = ["id"] if transaction.get_connection().features.supports_update_conflicts_with_target else None
        RecordsState.objects.bulk_create(
            [RecordsState(pk=1)], update_conflicts=True, update_fields=["changed_at"], unique_fields=target
        )
        state = RecordsState.now()
        state.version += 1
        state.touched = Touched(everything=not saying_what)
        yield state
        state.save()
        if not state.touched.everything:
            _note_change(state.version, state.touched)


def _note_change(version: int, touched: Touched) -> None:
    stored = Inspection.objects.values_list("pk", "equipment", "record_kind")
    rows = [row for part in in_parts(sorted(touched.records)) for row in stored.filter(pk__in=part)]
    Change.objects.filter(version__lte=version - KEPT_CHANGES).delete()
    Change.objects.create(
        version=version,
        codes=sorted(touched.codes | {code for _pk, code, _kind in rows if code}),
        without_crane=[pk for pk, code, _kind in rows if not code],
        records=len(rows) + len(touched.codes),
        kinds=Counter(kind for _pk, _code, kind in rows),
        moves_repeats=touched.moves_repeats,
    )
