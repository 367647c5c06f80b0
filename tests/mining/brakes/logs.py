"""Small logs for the brake tests."""

import numpy as np
from django.conf import settings

from inspections.brakelogs.limits import DEFAULT_LIMITS, Setup
from inspections.brakelogs.models import LogUpload
from inspections.brakelogs.reader.answers import LogAnswers
from inspections.brakelogs.reader.reading import read_log
from inspections.brakelogs.readings import Readings
from mining.brakes.diagnosis.judging import judge
from mining.brakes.diagnosis.rulebook import LABORATORY
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.diagnosis.states import State
from mining.brakes.diagnosis.wording import Outcomes
from mining.brakes.importing import import_log
from mining.brakes.simulation import simulate_cycles

HEALTHY = {"clearance": 1.5, "residual_pressure": 0.4, "contact_area": 80, "runout": 0.3}
TABLE_6 = [
    (0.86, 0.43, 85, 0.34, "F1"),
    (2.26, 0.48, 55, 0.15, "F2"),
    (0.79, 0.37, 86, 0.27, "F1"),
    (1.35, 0.54, 85, 0.31, "F5"),
    (2.36, 0.35, 89, 0.25, "F3"),
    (1.37, 0.42, 76, 0.85, "F6"),
    (1.28, 0.21, 91, 0.37, "F4"),
    (2.25, 0.47, 57, 0.16, "F2"),
]


def log_of(shoes=None, times=None, **channels):
    """Single values stand for whole columns, and None for a column that the log lacks."""
    given = {key: values for key, values in channels.items() if values is not None}
    columns = np.broadcast_arrays(*(np.atleast_1d(np.array(values, float)) for values in given.values()))
    readings = Readings(np.arange(len(columns[0])), dict(zip(given, map(np.array, columns), strict=True)), times)
    readings.shoes = None if shoes is None else np.array(shoes)
    return PhasedLog(readings, Setup())


def times_of(count, step):
    return np.datetime64("2025-03-01T08:00") + np.arange(count) * np.timedelta64(round(step * 1000), "ms")


def healthy_but(**changes):
    return log_of(**HEALTHY | changes)


def cycles(count, *incidents, **options):
    starts = np.datetime64("2025-03-01T08:00") + np.arange(count) * np.timedelta64(5, "m")
    return simulate_cycles(starts, list(incidents), seed=1, **options)


def judged(log):
    return judge(log, LABORATORY, DEFAULT_LIMITS)


def states(log):
    return [State(state) for state in judged(log).overall]


def described(log):
    outcomes = Outcomes(log.readings, log.parts, LABORATORY, judged(log))
    return [each.to_json() for each in outcomes.describe(range(len(log)))]


def table(rows, heading="clearance,residual pressure,contact area,runout"):
    return "\n".join([heading, *(",".join(map(str, row)) for row in rows)]).encode()


def imported(hoist, content, user=None, name="log.csv", **answers):
    found = read_log(name, content, LogAnswers(**answers), settings.TIME_ZONE)
    return import_log(LogUpload(hoist=hoist, name=name, user=user), found, user, content=content)[0]
