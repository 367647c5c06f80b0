"""Reading and deriving some cranes by themselves, so that a decision or a small change shows without a full refresh."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import pandas as pd

from inspections.frames.columns import read_frame
from inspections.frames.loading import record_set, with_findings
from inspections.frames.names import SPELT
from inspections.frames.record_set import FIELDS, RecordSet
from inspections.models import Equipment, Inspection, RecordsState
from inspections.search.models import cranes_written
from mining.fleet.cranes.states import crane_rows
from mining.fleet.defects.follow_up import FollowUp
from mining.fleet.defects.results import Results
from mining.fleet.inspect_next.order import note_signs
from mining.fleet.lists.counts import tally
from mining.fleet.models import CraneQuerySet, CraneState, DefectQuerySet, FleetState, OpenDefect
from mining.fleet.rates.table import modelled_table
from mining.fleet.refresh.patches import stored_patch
from qizhongjixie.database.bulk import in_parts, insert_frame

FORECAST_FIELDS = ("risk", "reasons", "check_first")


def results_of(crane_ids: Collection[int], inspection_ids: Collection[int] = ()) -> Results:
    """All current records of these cranes, and these inspections, which name no crane."""
    return Results(_records_of(crane_ids, inspection_ids))


def _records_of(crane_ids: Collection[int], inspection_ids: Collection[int]) -> RecordSet:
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
            return records


def results_in(fleet: FleetState, crane_ids: Collection[int], inspection_ids: Collection[int] = ()) -> Results:
    """`results_of`, with names spelt as the rest of the fleet has them. A code that was merged away has no records."""
    own = Equipment.objects.filter(merged_into=None).values_list("pk", flat=True)
    records = _records_of([pk for part in in_parts(list(crane_ids)) for pk in own.filter(pk__in=part)], inspection_ids)
    patch = stored_patch(str(fleet.patch))
    tables = [modelled_table("table", str(fleet.table)), *([patch.tables["table"]] if patch else [])]

    def respelt(column: str) -> pd.Series:
        names = records.inspections[column].cat
        known = [next(filter(None, (each.spelt(column, name) for each in tables)), name) for name in names.categories]
        return names.rename_categories(dict(zip(names.categories, known, strict=True))).cat.reorder_categories(
            sorted(known)
        )

    return Results(replace(records, inspections=records.inspections.assign(**{name: respelt(name) for name in SPELT})))


def refresh_cranes(fleet: FleetState, crane_ids: Iterable[int], *, keep_forecast: bool) -> None:
    """Derive these cranes' rows again, inside `changing_fleet`."""
    if ids := sorted(set(crane_ids)):
        replace_rows(fleet, results_in(fleet, ids), ids, forecast_of=ids if keep_forecast else ())


def replace_rows(
    fleet: FleetState,
    results: Results,
    crane_ids: Sequence[int],
    inspection_ids: Sequence[int] = (),
    *,
    forecast_of: Collection[int],
) -> None:
    """Store `results_in` of these cranes and inspections. Only the cranes in `forecast_of` keep their forecast."""
    stored = CraneState.objects.values_list("pk", *FORECAST_FIELDS)
    forecasts = {
        pk: [risk, *(None if each is None else json.dumps(each) for each in lists)]
        for part in in_parts(list(forecast_of))
        for pk, risk, *lists in stored.filter(pk__in=part)
    }
    rows = [_rows(part) for part in in_parts(crane_ids)]
    alone = OpenDefect.objects.filter(crane=None)
    rows += [(CraneState.objects.none(), alone.filter(inspection__in=part)) for part in in_parts(inspection_ids)]
    counts = Counter(fleet.counts)
    for cranes, defects in rows:
        counts -= tally(cranes, defects)
        defects.delete()
        cranes.delete()
    if len(results.rows):
        states, found = crane_rows(FollowUp(results))
        forecast = pd.DataFrame(list(forecasts.values()), list(forecasts), list(FORECAST_FIELDS), dtype=object)
        insert_frame(CraneState, states.join(forecast, on="id") if forecasts else states)
        insert_frame(OpenDefect, found)
    cranes_written(crane_ids)
    fleet.counts = sum((tally(*each) for each in rows), counts)


def show_cranes(fleet: FleetState, crane_ids: Collection[int], *, keep_forecast: bool = True) -> None:
    """`refresh_cranes`, then restore the cranes' wear and breakdown figures."""
    refresh_cranes(fleet, crane_ids, keep_forecast=keep_forecast)
    note_signs_of(crane_ids)


def note_signs_of(crane_ids: Collection[int]) -> None:
    for part in in_parts(list(crane_ids)):
        note_signs(CraneState.objects.filter(pk__in=part))


def _rows(crane_ids: Collection[int]) -> tuple[CraneQuerySet, DefectQuerySet]:
    return CraneState.objects.filter(pk__in=crane_ids), OpenDefect.objects.filter(crane__in=crane_ids)
