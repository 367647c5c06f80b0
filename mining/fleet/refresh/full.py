"""Deriving the fleet's tables from the records, a part of the cranes at a time."""

from inspections.frames.parts import RecordParts
from inspections.frames.record_set import RecordSet
from inspections.language.record_kinds import RecordKind
from inspections.models import RecordsState
from mining.fleet.cranes.states import crane_rows
from mining.fleet.defects.follow_up import FollowUp
from mining.fleet.defects.results import Results
from mining.fleet.lists.counts import tally
from mining.fleet.merging.code_offers import FleetCodes, store_look_alikes
from mining.fleet.merging.name_offers import FleetNames, store_name_offers
from mining.fleet.models import CraneState, FleetState, OpenDefect, changing_fleet
from mining.fleet.rates.joining import FleetTable
from mining.fleet.refresh.catching_up import publish
from mining.fleet.refresh.census import census_of
from mining.fleet.refresh.recent_decisions import DecisionSnapshot, show_decided
from mining.fleet.refresh.storing import CraneRows, differences, store_signs
from mining.wear.deriving import FleetWear, store_wear
from qizhongjixie.database.snapshot import snapshot
from qizhongjixie.files.spill import Spill
from qizhongjixie.files.spilled_table import SpilledTable
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.memory import release_freed_memory
from qizhongjixie.messages import Message


def refresh_fleet(progress: Progress = SILENT) -> None:
    """Bring the fleet's figures, each crane's state and the forecast up to the records, unless they are already.

    All is derived from one snapshot, with no lock, so an import meanwhile neither mixes in nor makes it start again.
    """
    while FleetState.now().needs_refresh(RecordsState.now().version):
        with Spill() as spill:
            with snapshot():
                decided = DecisionSnapshot.now()
                with RecordParts(progress=progress.part(0, 0.3, Message("Reading the records"))) as parts:
                    refresh = _Refresh(parts, spill)
                    for records in parts.reporting(progress.part(0.3, 0.6, Message("Following up defects"))):
                        refresh.add(records)
                del records, parts
                refresh.finish(progress.part(0.6, 0.8))
            storing = progress.part(0.8, 1, Message("Storing the figures"))
            # Not in `progress.publishing`: under its savepoint, SQLite keeps a copy of each page for each statement.
            with changing_fleet() as fleet:
                meanwhile = DecisionSnapshot.now().since(decided)
                # A type can be most of the fleet, so a change to a type's interval restarts the refresh.
                if meanwhile.type_intervals:
                    continue
                if fleet.needs_refresh(refresh.version):
                    refresh.store(fleet, storing)
                    show_decided(fleet, meanwhile)
                progress.before_commit()
                return


class _Refresh:
    """One full refresh. Data passed between steps waits on disk, so that each step has all the memory."""

    def __init__(self, parts: RecordParts, spill: Spill) -> None:
        # Here, so that importing this module does not load SciPy.
        from mining.fleet.inspect_next.forecasting import FleetForecast
        from mining.reliability.gathering import FleetEvents

        self.version, self._kind, self._spill = parts.version, parts.leading_kind, spill
        kinds = [self._kind, *({RecordKind.SELF_CHECK.value} & set(parts.kinds) - {self._kind})]
        self._tables = {kind: FleetTable(spill) for kind in kinds}
        self._census, self._forecast, self._wear = SpilledTable(spill), FleetForecast(spill), FleetWear(spill)
        self._codes, self._names = FleetCodes(spill), FleetNames(spill)
        self._events = FleetEvents(spill, has_breakdowns=RecordKind.BREAKDOWN in parts.kinds)

    def add(self, records: RecordSet) -> None:
        results = Results(records)
        follow_up = FollowUp(results)
        self._spill.add("derived", crane_rows(follow_up))
        self._census.add(census_of(results))
        self._events.add(follow_up)
        for each in (self._wear, self._codes, self._names):
            each.add(results)
        for kind, table in self._tables.items():
            table.add(counted := results.of_kind(kind))
            if kind == self._kind:
                self._forecast.add(counted)

    def finish(self, progress: Progress) -> None:
        """The steps that need the whole fleet."""
        from mining.reliability.deriving import derive_reliability

        spill = self._spill
        release_freed_memory()
        progress.part(0, 0.2, Message("Counting by type, owner, maker and age"))
        for table in self._tables.values():
            spill.add("tables", table.joined())
        forecasting = progress.part(0.2, 0.6, Message("Forecasting"))
        self._backtest = self._forecast.learn()
        for (states, defects), forecast in zip(spill.read("derived", forecasting), self._forecast.parts(), strict=True):
            spill.add("rows", CraneRows.of(states, defects, forecast.fields()))
        del self._forecast
        self._stamp = FleetState.now().stamp
        for difference in differences(spill.read("rows", progress.part(0.6, 0.7))):
            spill.add("differences", difference)
        release_freed_memory()
        progress.part(0.7, 1, Message("Working out wear and reliability"))
        for lines in self._wear.tables():
            spill.add("wear", lines)
        spill.add("reliability", derive_reliability(self._events))
        release_freed_memory()
        self._look_alikes, self._name_offers = self._codes.look_alikes(), self._names.offers()

    def store(self, fleet: FleetState, progress: Progress) -> None:
        from mining.reliability.deriving import store_reliability

        spill = self._spill
        # The rows are compared again only if someone has written to them since the snapshot.
        is_untouched, writing = fleet.stamp == self._stamp, progress.part(0, 0.8)
        for each in spill.read("differences", writing) if is_untouched else differences(spill.read("rows", writing)):
            each.store()
        store_look_alikes(self._look_alikes)
        store_name_offers(self._name_offers)
        store_wear(spill.read("wear"))
        store_reliability(*spill.read("reliability"))
        store_signs()
        fleet.backtest, fleet.counts = self._backtest, tally(CraneState.objects.all(), OpenDefect.objects.all())
        progress(0.9)
        release_freed_memory()
        tables = spill.read("tables")
        # Last, so that a cancelled job leaves no file behind.
        publish(fleet, self.version, self._census.frame(), next(tables), next(tables, None))
