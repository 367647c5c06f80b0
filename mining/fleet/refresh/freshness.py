"""The fleet's stored figures for a page, brought up to date at once or by one job."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from django.utils import timezone

from inspections.language.record_kinds import RecordKind
from inspections.models import RecordsState
from mining.fleet import tasks
from mining.fleet.lists.counts import counts_today, tally
from mining.fleet.models import CraneState, FleetState, OpenDefect, changing_fleet, fleet_stamp
from qizhongjixie.database.lock_waits import Busy, waiting_briefly
from qizhongjixie.jobs.models import Job, Status
from qizhongjixie.messages import Message
from qizhongjixie.version_cache import remembered

# Up to here a refresh takes well under a second, which is less than it takes to read a notice about it.
SMALL_FLEET = 5_000
# For each list: the count of rows that lack the data to be judged, and the count of all candidate rows.
BLIND_SPOTS = {
    "major": ("ungraded", "open"),
    "failed": ("no_latest_verdict", "inspected"),
    "overdue": ("no_deadline", "open"),
    "late": ("no_due_date", "in_service"),
    "due_soon": ("no_due_date", "in_service"),
    "self_checks_stopped": ("no_self_checks", "in_service"),
}
# The lists that an inspection's findings and verdict fill.
OF_INSPECTIONS = ("open", "major", "repeated", "overdue", "failed", "attention")


@dataclass(frozen=True)
class Fleet:
    """The fleet's figures. If they are out of date, `job` is the pending or failed refresh, if there is one yet.

    The counts are of `group`. Properties such as `has_inspections` are about the whole site.
    """

    state: FleetState
    has_records: bool
    is_out_of_date: bool = False
    job: Job | None = None
    group: Mapping[str, str] = field(default_factory=dict)

    def within(self, group: Mapping[str, str]) -> "Fleet":
        return self if group == self.group else replace(self, group=group)

    def awaited_job(self) -> Job | None:
        """The job that an API client must wait for, if there are no figures at all yet."""
        if self.is_out_of_date and not self.has_figures and not self.job:
            raise Busy
        return None if self.has_figures else self.job

    @property
    def models_are_behind(self) -> bool:
        """Whether the forecast, reliability, precursors and look-alikes are from before the latest change."""
        return self.is_out_of_date or self.state.modelled_version < self.state.version

    @property
    def has_figures(self) -> bool:
        return self.has_records and bool(self.state.coverage.get("records"))

    @property
    def has_cranes(self) -> bool:
        return any(self.state.counts.get(key) for key in ("in_service", "retired"))

    @property
    def has_inspections(self) -> bool:
        """Whether there are statutory inspections or self-checks, not just a register, breakdowns or measurements."""
        coverage = Counter(self.state.coverage)
        # The planned maintenance in a breakdown log is stored as self-checks that tested nothing.
        idle = coverage["untested"] if self.state.coverage.get("kind") == RecordKind.SELF_CHECK else 0
        return coverage["records"] > coverage["other_kinds"] + idle

    @property
    def has_register(self) -> bool:
        return bool(self.state.counts.get("registered"))

    @property
    def has_evidence(self) -> bool:
        """Whether an empty defect list can be trusted. A group needs at least one inspected crane in service."""
        if not self.group or not self.has_inspections:
            return self.has_inspections
        if self.state.coverage["kind"] == RecordKind.SELF_CHECK:
            return self.counts["in_service"] > self.counts["no_self_checks"]
        return self.counts["inspected"] > 0

    @property
    def to_see_to(self) -> int:
        """The length of "Inspect next"."""
        return self.counts["in_service"] + self.counts["retired_with_hazards"]

    @cached_property
    def counts(self) -> Counter[str]:
        if not self.group:
            return counts_today(self.state.counts, has_register=self.has_register)

        def count() -> Counter[str]:
            return tally(CraneState.objects.in_group(self.group), OpenDefect.objects.in_group(self.group))

        # The day decides a crane's age.
        tallied = remembered("tallies of groups", (fleet_stamp(), timezone.localdate()), self.group, count)
        return counts_today(tallied, has_register=self.has_register)

    @property
    def hazard_gap(self) -> str:
        """The key in `caveats.gaps` of what could hide an open major hazard, or "" if nothing could."""
        coverage = Counter(self.state.coverage)
        gaps = {
            "ungraded": self.counts["ungraded"],
            "unexplained": coverage["unexplained"] and self.counts["failed"],
            "untested": coverage["untested"] == coverage["inspections"] > 0,
        }
        return next((key for key, applies in gaps.items() if applies), "")

    def known_count(self, key: str) -> int | None:
        """A list's size, or None if the records cannot tell: a 0 would look like good news."""
        if key == "unregistered" and not self.has_register:
            return None
        if key in OF_INSPECTIONS and self.has_figures and not self.has_evidence:
            return self.counts[key] or None
        if key in BLIND_SPOTS and self.group and not self.counts["in_service"]:
            return self.counts[key] or None
        if key == "major" and self.hazard_gap:
            return self.counts[key] or None
        unknown, among = BLIND_SPOTS.get(key, ("", ""))
        return self.counts[key] or (None if self.counts[unknown] == self.counts[among] > 0 else 0)


def current_fleet(*, retry: bool = False) -> Fleet:
    """The fleet's figures. Stale ones are updated at once if that is quick, and otherwise by a job.

    A refresh that failed or was cancelled is asked for again only by `retry`, or when the records change.
    """
    records, state = RecordsState.now(), FleetState.now()
    job = None
    if state.version < records.version:
        with suppress(Busy), waiting_briefly():
            job = _follow(records, state, retry)
        state = FleetState.now()
    is_out_of_date = state.version < records.version
    return Fleet(state, records.inspections > 0, is_out_of_date, job if is_out_of_date else None)


def ask_for_models(fleet: Fleet) -> None:
    """Queue a refit of the forecast now. After small changes it would otherwise be put off."""
    if fleet.models_are_behind and not fleet.is_out_of_date:
        with suppress(Busy), waiting_briefly():
            _standing_job(fleet.state.version, retry=False) or _ask(fleet.state.version, retry=False)


def _follow(records: RecordsState, state: FleetState, retry: bool) -> Job | None:
    """Do what is quick now, and return the job for the rest."""
    if records.inspections <= SMALL_FLEET:
        from mining.fleet.refresh.full import refresh_fleet

        refresh_fleet()
        return None
    if state.census and state.caught_up_to < records.version:
        from mining.fleet.refresh.catching_up import catch_up

        with changing_fleet() as state:
            catch_up(state)
    if state.version >= records.version:
        return None
    return _standing_job(records.version, retry) or _ask(records.version, retry)


def _standing_job(version: int, retry: bool) -> Job | None:
    job = Job.objects.filter(task=tasks.refresh.name).order_by("pk").last()
    if job is None or not job.is_finished:
        return job
    gave_up = job.status != Status.DONE and job.arguments["version"] == version
    return job if gave_up and not retry else None


def _ask(version: int, retry: bool) -> Job:
    # Under the lock, so that pages opened at the same moment share one job.
    with changing_fleet():
        title = Message("Update the fleet's figures")
        return _standing_job(version, retry) or tasks.refresh.enqueue(None, title, version=version)
