"""A hoist's state at the end of its timeline, and how far that can be relied on."""

from datetime import datetime
from typing import NamedTuple, Self

from django.utils import timezone

from inspections.brakelogs.models import Hoist, moment_of
from mining.brakes.criteria import Basis, is_stale
from mining.brakes.diagnosis.present_state import Present, present_state
from mining.brakes.models import Timeline
from mining.brakes.timeline.checkpoints import Checkpoint


class HoistState(NamedTuple):
    present: Present
    as_of: datetime | None  # its last dated reading
    is_stale: bool
    is_silent: bool  # its last readings came from a feed, whose next batch is overdue

    @classmethod
    def of(cls, hoist: Hoist, basis: Basis) -> Self:
        stored = Timeline.objects.filter(hoist=hoist).values_list("checkpoint", flat=True).first()
        runs, latest, _, last = Checkpoint.from_bytes(stored or b"")
        present = present_state(latest, [run for run in runs if run.stands], basis.rulebook, basis.limits, basis.setup)
        overdue = hoist.logs.current().filter(dated=True).values_list("silent_after", flat=True).first()
        is_silent = bool(overdue and overdue < timezone.now())
        return cls(present, None if last is None else moment_of(last), is_stale(hoist, basis), is_silent)

    @property
    def status(self) -> str:
        """The hoist's status. A good one becomes "unknown" if the diagnosis is out of date or the feed is silent."""
        is_bad = self.present.status in {"fault", "alarm"}
        return "unknown" if (self.is_stale or self.is_silent) and not is_bad else self.present.status
