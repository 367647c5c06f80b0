"""Which version of the records the derived tables show, and what release 1.0.0 showed."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID, uuid4

from django.db import models, transaction

from inspections.catalogue.models import Phrase
from inspections.models import Inspection
from qizhongjixie.database.bulk import unenforced_key


class FleetState(models.Model):
    """The one row that says which version of the records the derived tables show. Their writers lock it."""

    # The lists, counts, wear lines and tables of inspections are of this version. 0 asks for a full refresh.
    version = models.BigIntegerField(default=0)
    refreshed_at = models.DateTimeField(null=True)
    # Small changes up to this version are applied too, even if an earlier large one is still waiting.
    caught_up_to = models.BigIntegerField(default=0)
    # Of the last full refresh, and so of the forecast, reliability, precursors and look-alikes.
    modelled_version = models.BigIntegerField(default=0)
    modelled_at = models.DateTimeField(null=True)
    # What the records cover and lack.
    coverage = models.JSONField(default=dict)
    backtest = models.JSONField(default=dict)
    # As `counts.tally` gives them.
    counts = models.JSONField(default=dict)
    # Each is the file of a `table.InspectionTable`.
    table = models.FileField(blank=True)
    self_check_table = models.FileField(blank=True)
    # See `census.census_of`. It and the two tables date from the last full refresh; `patch` holds the changes since.
    census = models.FileField(blank=True)
    patch = models.FileField(blank=True)
    patched_records = models.PositiveIntegerField(default=0)
    # The id of the last inspection that release 1.0.0 stored, or 0 if the site never ran it.
    upgraded_after = models.BigIntegerField(default=0)
    # Changes each time the lock is taken. It is random, so that a value is never reused after a rollback.
    stamp = models.UUIDField(null=True)

    def __str__(self) -> str:
        return f"version {self.version}"

    @classmethod
    def now(cls) -> "FleetState":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    def needs_refresh(self, version: int) -> bool:
        """Whether a full refresh of this version of the records would bring anything newer."""
        return self.modelled_version < version or self.version < version == self.modelled_version


@contextmanager
def changing_fleet() -> Iterator[FleetState]:
    FleetState.objects.get_or_create(pk=1)
    with transaction.atomic():
        fleet = FleetState.objects.select_for_update().get(pk=1)
        yield fleet
        fleet.stamp = uuid4()
        fleet.save()


def fleet_stamp() -> UUID | None:
    """A cache key for anything read from the fleet's tables. Get it before reading them."""
    return FleetState.objects.filter(pk=1).values_list("stamp", flat=True).first()


class FormerDefect(models.Model):
    """A defect that release 1.0.0 listed as open when the site was upgraded."""

    inspection = unenforced_key(Inspection)
    phrase = unenforced_key(Phrase, db_index=False)

    def __str__(self) -> str:
        return str(self.phrase)


class FormerCrane(models.Model):
    """The due date that release 1.0.0 showed when the site was upgraded. Its id is that of its `Equipment`."""

    id = models.BigIntegerField(primary_key=True)
    due_on = models.DateField(null=True)

    def __str__(self) -> str:
        return str(self.due_on)
