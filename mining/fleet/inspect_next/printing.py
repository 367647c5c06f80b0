"""The forecast of every crane in service, for the command line."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

import pandas as pd

from inspections.frames.parts import RecordParts
from mining.fleet.cranes.states import codes_of, listed_defects, standings
from mining.fleet.defects.results import Results
from mining.fleet.inspect_next.forecasting import FleetForecast, Forecast
from mining.fleet.labels import MOST_OPEN
from mining.fleet.models import MAJOR_RANK, RANK_STEP, Standing
from mining.forecast.wording import notes, reason_sentence
from qizhongjixie.database.snapshot import snapshot
from qizhongjixie.files.spill import Spill
from qizhongjixie.jobs.progress import SILENT, Progress

# The cranes wait on disk in this many bands of risk, and one band is sorted at a time.
BANDS = 200


@contextmanager
def forecast_report(progress: Progress = SILENT) -> Iterator[tuple[dict[str, Any], Iterator[dict[str, Any]]]]:
    """The back-test, and the cranes with the riskiest first. Neither has ids or clock times."""
    with Spill() as spill:
        forecast, keys = FleetForecast(spill), []
        with snapshot(), RecordParts(progress=progress.part(0, 0.4)) as parts:
            for records in parts.reporting(progress.part(0.4, 0.8)):
                results, keys = Results(records), [item.plain_key for item in records.items]
                forecast.add(results.of_kind(parts.leading_kind))
                spill.add("in service", _in_service(results))
            backtest = forecast.learn()
        for part, cranes in zip(forecast.parts(), spill.read("in service"), strict=True):
            bands = defaultdict(list)
            for crane in _described(part, cranes, keys):
                bands[int((crane["risk"] or 0) * BANDS)].append(crane)
            for band, described in bands.items():
                spill.add(band, described)
        in_turn = (
            sorted(chain.from_iterable(spill.read(band)), key=_riskiest_first) for band in reversed(range(BANDS))
        )
        yield backtest | {"notes": [str(note) for note in notes(backtest)]}, chain.from_iterable(in_turn)


def _riskiest_first(crane: dict[str, Any]) -> tuple[float, str]:
    return -(crane["risk"] or 0), crane["equipment_code"]


def _in_service(results: Results) -> dict[int, tuple[str, list[str]]]:
    """By the id of each crane in service: its code, and the items of its most urgent open defects."""
    records, gravest = results.records, defaultdict[int, list[str]](list)
    defects = listed_defects(results).dropna(subset="crane").sort_values("urgency", ascending=False, kind="stable")
    for crane_id, phrase, urgency in zip(
        *(defects[name].tolist() for name in ("crane", "phrase", "urgency")), strict=True
    ):
        if len(gravest[crane_id]) < MOST_OPEN or urgency >= MAJOR_RANK * RANK_STEP:
            gravest[crane_id].append(records.items[records.item_numbers[phrase]].plain_key)
    codes = pd.Series(codes_of(results), results.crane_ids)[standings(results) == Standing.IN_SERVICE]
    return {pk: (code, gravest[pk]) for pk, code in zip(codes.index.tolist(), codes.tolist(), strict=True)}


def _described(part: Forecast, cranes: dict[int, tuple[str, list[str]]], keys: list[str]) -> Iterator[dict[str, Any]]:
    checks = part.check_lists([keys[item] for item in part.checks["item"].tolist()])
    for pk, risk, check, reasons in zip(part.crane_ids.tolist(), part.risk.tolist(), checks, part.reasons, strict=True):
        if pk in cranes:
            code, still_open = cranes[pk]
            yield {
                "equipment_code": code,
                "risk": risk,
                "check_first": list(dict.fromkeys([*still_open, *check])),
                "reasons": [str(reason_sentence(reason)) for reason in reasons],
            }
