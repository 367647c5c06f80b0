"""Sending readings to a hoist, and what its timeline then says."""

from datetime import UTC, datetime, timedelta

import numpy as np
from django.conf import settings

from inspections.brakelogs.reader.answers import LogAnswers
from inspections.brakelogs.reader.reading import read_records
from mining.brakes.criteria import Basis
from mining.brakes.diagnosing import diagnose_again
from mining.brakes.feeding import receive_batch
from mining.brakes.timeline.state import HoistState
from mining.brakes.timeline.stops import StopList
from tests.mining.brakes.logs import HEALTHY, imported
from tests.support import csv_bytes

MORNING = datetime(2025, 3, 1, 8, tzinfo=UTC)


def summaries(first_hour, *changes, **common):
    """A cycle's summary for each of `changes`, a minute apart. None leaves a channel out."""
    readings = [
        {"time": (MORNING + timedelta(hours=first_hour, minutes=minute)).isoformat()} | HEALTHY | common | change
        for minute, change in enumerate(changes or [{}])
    ]
    return [{key: value for key, value in reading.items() if value is not None} for reading in readings]


def records(readings):
    times = [f"{time}Z" for time in readings.times]
    columns = [["" if np.isnan(value) else value for value in values.tolist()] for values in readings.channels.values()]
    return [dict(zip(["time", *readings.channels], row, strict=True)) for row in zip(times, *columns, strict=True)]


def as_file(hoist, readings, user=None, **answers):
    return imported(hoist, csv_bytes(readings), user, **answers)


def as_batch(hoist, readings, batch_id=""):
    receipt = receive_batch(hoist, read_records(readings, LogAnswers(), settings.TIME_ZONE), batch_id, None)
    if receipt.is_stale:
        diagnose_again(hoist)
    return receipt.log


def state_of(hoist):
    return HoistState.of(hoist, Basis.of(hoist))


def faults_of(hoist):
    return {part.finding.part: part.faults for part in state_of(hoist).present.parts if part.faults}


def episodes_of(hoist, *fields):
    episodes = hoist.episodes.filter(log__withdrawn=False).order_by("first", "place", "label", "channel", "side")
    return list(episodes.values_list(*fields or ("label", "channel", "readings", "standing")))


def everything_about(hoist):
    state = state_of(hoist)
    return {
        "status": (state.status, state.as_of, state.is_stale),
        "parts": [(part.to_json(), part.values, part.measured) for part in state.present.parts],
        "alarms": (state.present.alarms, state.present.dead),
        "episodes": episodes_of(hoist, "place", "label", "channel", "first", "last", "readings", "peak", "standing"),
        "stops": [stop._replace(log=0) for stop in StopList(hoist)],
    }
