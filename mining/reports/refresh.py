"""Deriving the fleet's tables from the records."""

import json
from typing import Any

import numpy as np
import pandas as pd
from django.utils import timezone

from inspections.frames import load_records
from inspections.language.kinds import RecordKind
from inspections.models import Equipment, RecordsState
from mining.reports.counts import tally
from mining.reports.cranes import crane_table, decided_columns, state_tables
from mining.reports.follow_up import FollowUp
from mining.reports.look_alikes import find_look_alikes, store_look_alikes
from mining.reports.models import CraneState, FleetState, OpenDefect, changing_fleet
from mining.reports.name_offers import find_name_offers, store_name_offers
from mining.reports.next_order import note_signs
from mining.reports.rederiving import FORECAST_FIELDS, refresh_cranes
from mining.reports.results import Results
from mining.reports.tabulating import inspection_table
from qizhongjixie.arrays import save_arrays
from qizhongjixie.bulk import insert_frame
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Message
from qizhongjixie.storage import delete_on_commit


def refresh_fleet(progress: Progress = SILENT) -> None:
    """Bring the fleet's figures, each crane's state and the forecast up to the records, unless they are already."""
    if FleetState.now().version == RecordsState.now().version:
        return
    # Here, so that importing this module does not load the engine.
    from mining.reliability.deriving import derive_reliability, store_reliability
    from mining.wear.deriving import store_wear, wear_table

    results = Results(load_records(progress=progress.part(0, 0.35, Message("Reading the records"))))
    progress.part(0.35, 0.45, Message("Following up defects"))
    follow_up, cranes = FollowUp(results), crane_table(results)
    progress.part(0.45, 0.55, Message("Counting by type, owner, maker and age"))
    counted = results.of_kind(results.records.leading_kind)
    table, self_checks = inspection_table(counted), None
    if results.is_statutory.any() and results.is_self_check.any():
        self_checks = inspection_table(results.of_kind(RecordKind.SELF_CHECK))
    progress.part(0.55, 0.65, Message("Forecasting"))
    backtest, forecast = _forecast(counted)
    cranes = cranes.join(forecast.astype(object), on="id")

    progress.part(0.65, 0.75, Message("Working out wear and reliability"))
    look_alikes, name_offers = find_look_alikes(results), find_name_offers(results)
    wear, reliability = wear_table(results), derive_reliability(follow_up)

    storing = progress.part(0.75, 1, Message("Storing the figures"))
    with changing_fleet() as fleet, progress.publishing():
        if fleet.version >= results.records.version:
            return
        for model in (OpenDefect, CraneState):
            model.objects.all().delete()
        # Closures, retirements and intervals are read under the lock, so that none made meanwhile is lost.
        cranes, defects = state_tables(follow_up, cranes.assign(**decided_columns(results)))
        insert_frame(CraneState, cranes.sort_values("id"), storing.part(0, 0.5))
        insert_frame(OpenDefect, defects, storing.part(0.5, 1))
        store_look_alikes(look_alikes)
        store_name_offers(name_offers)
        store_wear(wear)
        store_reliability(reliability)
        note_signs(CraneState.objects.all())
        fleet.version, fleet.refreshed_at = results.records.version, timezone.now()
        fleet.coverage, fleet.backtest = _coverage(results, counted), backtest
        fleet.counts = tally(CraneState.objects.all(), OpenDefect.objects.all())
        if RecordsState.now().version != fleet.version:
            _catch_up(fleet, results)
        # Last, so that a cancelled job leaves no file behind.
        delete_on_commit([str(file) for file in (fleet.table, fleet.self_check_table) if file])
        fleet.table = save_arrays("fleet", table.to_arrays())
        fleet.self_check_table = save_arrays("fleet", self_checks.to_arrays()) if self_checks else ""


def _catch_up(fleet: FleetState, results: Results) -> None:
    """Show the merges that were made while the figures were being derived."""
    rows = results.rows
    moved = rows.loc[rows["equipment"] != rows["crane"], ["equipment", "crane"]].drop_duplicates()
    merges = set(map(tuple, moved.to_numpy().tolist()))
    merges ^= set(Equipment.objects.exclude(merged_into=None).values_list("pk", "merged_into"))
    refresh_cranes(fleet, {crane for merge in merges for crane in merge}, keep_forecast=False)


def _forecast(results: Results) -> tuple[dict[str, Any], pd.DataFrame]:
    """The back-test, and `FORECAST_FIELDS` by the crane's id."""
    # Here, so that importing this module does not load SciPy.
    from mining.reports.forecasting import forecast_fleet

    forecast = forecast_fleet(results)
    phrases = results.items["phrase"].to_numpy()[forecast.checks["item"]]
    checks = forecast.check_lists(np.column_stack([phrases, forecast.checks["times"]]).tolist())
    columns = (forecast.risk, list(map(json.dumps, forecast.reasons)), list(map(json.dumps, checks)))
    return forecast.backtest, pd.DataFrame(dict(zip(FORECAST_FIELDS, columns, strict=True)), results.crane_ids)


def _coverage(everything: Results, results: Results) -> dict[str, Any]:
    """`results` are of the kind that the rates are made from."""
    dates = results.rows["date"].dropna()
    attributes = results.items["attribute"].to_numpy()[results.sightings["item"]]
    return {
        "records": len(everything.rows),
        "kind": everything.records.leading_kind,
        "inspections": int((~results.is_reinspection).sum()),
        "reinspections": int(results.is_reinspection.sum()),
        "kept_groupings": list(everything.records.groups.columns),
        "other_kinds": len(everything.rows) - len(results.rows),
        "misdated": int(everything.is_misdated.sum()),
        "first_date": dates.min().date().isoformat() if len(dates) else None,
        "last_date": dates.max().date().isoformat() if len(dates) else None,
        "undated": len(results.rows) - len(dates),
        "no_crane": int((results.crane < 0).sum()),
        "no_verdict": int((results.rows["verdict"] == "").sum()),
        "untested": int((~results.tested_something & ~results.is_reinspection).sum()),
        "unexplained": int((results.is_unexplained & results.is_rated).sum()),
        "defects": len(attributes),
        "unplaced": int((attributes < 0).sum()),
    }
