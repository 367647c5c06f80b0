"""Reading and deriving some cranes by themselves, so that a decision shows without a refresh of the fleet."""

import json
from collections import Counter
from collections.abc import Collection, Iterable

import pandas as pd

from inspections.columns import read_frame
from inspections.frames import FIELDS, record_set, with_findings
from inspections.models import Equipment, Inspection, RecordsState
from mining.reports.counts import tally
from mining.reports.cranes import crane_table, decided_columns, state_tables
from mining.reports.follow_up import FollowUp
from mining.reports.models import CraneQuerySet, CraneState, DefectQuerySet, FleetState, OpenDefect
from mining.reports.next_order import note_signs
from mining.reports.results import Results
from qizhongjixie.bulk import in_parts, insert_frame

FORECAST_FIELDS = ("risk", "reasons", "check_first")


def results_of(crane_ids: Collection[int], inspection_ids: Collection[int] = ()) -> Results:
    """All current records of these cranes, and these inspections, which name no crane."""
    current, merged = Inspection.objects.current(), Equipment.objects.values_list("pk", flat=True)
    codes = [*crane_ids, *(pk for part in in_parts(list(crane_ids)) for pk in merged.filter(merged_into__in=part))]
    queries = [current.filter(equipment__in=part) for part in in_parts(codes)]
    queries += [current.filter(pk__in=part) for part in in_parts(list(inspection_ids))]
    while True:
        # As in `load_records`: if an import commits meanwhile, read again.
        version = RecordsState.now().version
        frames = [read_frame(rows, FIELDS) for rows in queries or [current.filter(pk=0)]]
        texts = dict.fromkeys(frames[0].select_dtypes("category"), "category")
        frame = pd.concat(frames, ignore_index=True).astype(texts)
        records = record_set(version, with_findings(frame))
        if RecordsState.now().version == version:
            return Results(records)


def refresh_cranes(fleet: FleetState, crane_ids: Iterable[int], *, keep_forecast: bool) -> None:
    """Derive these cranes' rows again, inside `changing_fleet`. A code that was merged away loses its rows."""
    parts = list(in_parts(sorted(set(crane_ids))))
    own_codes: list[int] = []
    forecasts = {}
    for part in parts:
        cranes, defects = _rows(part)
        own_codes += Equipment.objects.filter(pk__in=part, merged_into=None).values_list("pk", flat=True)
        for pk, risk, *lists in cranes.values_list("pk", *FORECAST_FIELDS) if keep_forecast else ():
            forecasts[pk] = [risk, *(None if each is None else json.dumps(each) for each in lists)]
        fleet.counts = Counter(fleet.counts) - tally(cranes, defects)
        defects.delete()
        cranes.delete()
    if own_codes:
        results = results_of(own_codes)
        states, found = state_tables(FollowUp(results), crane_table(results).assign(**decided_columns(results)))
        forecast = pd.DataFrame(list(forecasts.values()), list(forecasts), list(FORECAST_FIELDS), dtype=object)
        insert_frame(CraneState, states.join(forecast, on="id") if forecasts else states)
        insert_frame(OpenDefect, found)
    for part in parts:
        fleet.counts += tally(*_rows(part))


def show_cranes(fleet: FleetState, crane_ids: Collection[int], *, keep_forecast: bool = True) -> None:
    """`refresh_cranes`, with the signs of wear and breakdowns that their rows had."""
    refresh_cranes(fleet, crane_ids, keep_forecast=keep_forecast)
    for part in in_parts(list(crane_ids)):
        note_signs(CraneState.objects.filter(pk__in=part))


def _rows(crane_ids: Collection[int]) -> tuple[CraneQuerySet, DefectQuerySet]:
    return CraneState.objects.filter(pk__in=crane_ids), OpenDefect.objects.filter(crane__in=crane_ids)
