"""Searching the current records, and storing what stands out."""

from typing import TYPE_CHECKING

from django.utils import timezone

from inspections.groups.names import INSPECTOR
from inspections.models import RecordsState
from mining.engine.signals import results
from mining.fleet.models import changing_fleet
from mining.fleet.rates.scope import group_code
from mining.signals.models import ADVERSE, LastSearch, Signal, signal_id
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Message

if TYPE_CHECKING:
    from mining.fleet.rates.table import InspectionTable

# Raise it when the search would give other signals, and each site searches again.
METHOD = 4


def signals_are_current() -> bool:
    version = RecordsState.now().version
    return not version or _has_searched(version)


def refresh_signals(progress: Progress = SILENT) -> None:
    """Updates the fleet's figures and the signals, if the records have changed."""
    if signals_are_current():
        return
    from mining.fleet.refresh.full import refresh_fleet

    refresh_fleet(progress.part(0, 0.6))
    search_signals(progress.part(0.6, 1))


def search_signals(progress: Progress = SILENT) -> None:
    """Searches for signals in the figures of the fleet's last full refresh."""
    from mining.fleet.rates.table import current_table
    from mining.signals.searching import search_table

    table = current_table(modelled=True)
    if _has_searched(table.version):
        return
    progress.part(0, 1, Message("Searching for what stands out"))
    search = search_table(table) if len(table) else results.Search((), results.Coverage())
    with changing_fleet(), progress.publishing():
        if not _has_searched(table.version):
            store_search(table, search)


def store_search(table: "InspectionTable", search: results.Search) -> None:
    """Replace the stored signals, inside `changing_fleet`."""
    rows: dict[int, Signal] = {}
    for found in search.signals:
        # The id ignores whether it is a rise or a high rate, so that links survive when one becomes the other. A group
        # with both gets a second id.
        kinds = ("more" if found.direction in ADVERSE else "fewer", f"{found.direction} {found.since}")
        pk = next(pk for kind in kinds if (pk := signal_id(found.item or "", found.group, kind)) not in rows)
        rows[pk] = _row(pk, found, table)
        rows[pk].among_findings = bool(search.coverage.among_findings)
    for rank, row in enumerate(sorted(rows.values(), key=_gravity)):
        row.rank = rank
    Signal.objects.all().delete()
    Signal.objects.bulk_create(rows.values(), batch_size=50)
    LastSearch(
        pk=1,
        version=table.version,
        method=METHOD,
        refreshed_at=timezone.now(),
        record_kind=table.kind,
        groupings=table.groupings,
        counts=search.coverage._asdict(),
        is_cut_short=search.is_cut_short,
    ).save()


def _has_searched(version: int) -> bool:
    return LastSearch.objects.filter(version__gte=version, method=METHOD).exists()


def _row(pk: int, found: results.Signal, table: "InspectionTable") -> Signal:
    figures = ("observed", "expected", "inspections", "cranes", "cranes_found", "unadjusted", "low", "high", "p_value")
    return Signal(
        id=pk,
        item_fields=table.item(found.item) if found.item else None,
        group_code=group_code(found.group),
        names_an_inspector=INSPECTOR in found.group,
        direction=found.direction.value,
        since=found.since or "",
        # Rounded, as MySQL may change the last digit of a float in JSON.
        points=[point._replace(expected=round(point.expected, 3)) for point in found.trend],
        alike_codes=[group_code(group) for group in found.alike],
        **{name: getattr(found, name) for name in figures},
    )


def _gravity(signal: Signal) -> tuple[bool, ...]:
    """Among equals the best supported stays first. An inspector who finds little may be passing any hazard."""
    may_hide_hazards = signal.names_an_inspector and not signal.is_adverse and not signal.item
    return not signal.is_adverse, not (signal.is_major_hazard or may_hide_hazards)
