"""Delays a large site's analysis after small changes, so that each small edit does not cost a full analysis."""

from collections import Counter
from datetime import datetime, timedelta

from django.db.models import Count, Min, Sum
from django.utils import timezone

from inspections.models import Change
from mining.analysis.basis import Basis
from mining.analysis.models import AnalysisState
from mining.fleet.models import FleetState
from mining.fleet.refresh import freshness

# Wait until MOST_CHANGED of the records (or of one kind) have changed, or the changed cranes hold MOST_PATCHED of them.
MOST_CHANGED, MOST_PATCHED = 0.01, 0.05
# Or until a time that grows with the number of records, up to LONGEST_WAIT.
WAIT_FOR_A_RECORD, LONGEST_WAIT = timedelta(hours=1) / 100_000, timedelta(hours=12)


def put_off_until(basis: Basis, state: AnalysisState) -> datetime | None:
    """The latest time at which the update will be queued, or None if it should be queued now."""
    records, fleet = basis.records, FleetState.now()
    if records.inspections <= freshness.SMALL_FLEET or not basis.was_met_by(state):
        return None
    if fleet.version < fleet.caught_up_to or fleet.patched_records > MOST_PATCHED * records.inspections:
        return None
    changes = Change.objects.filter(version__gt=state.records_version, version__lte=records.version)
    known, changed, first = changes.aggregate(Count("pk"), Sum("records"), Min("made_at")).values()
    if not known or known < records.version - state.records_version or changed > MOST_CHANGED * records.inspections:
        return None
    by_kind = sum(map(Counter, changes.values_list("kinds", flat=True)), Counter[str]())
    if any(number > MOST_CHANGED * records.kinds.get(kind, 0) for kind, number in by_kind.items()):
        return None
    due_at = first + min(records.inspections * WAIT_FOR_A_RECORD, LONGEST_WAIT)
    return due_at if due_at > timezone.now() else None
