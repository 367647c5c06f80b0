"""The demo's simulated hoist. Its logs go in as any upload would."""

from datetime import datetime, timedelta

import numpy as np
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext

from inspections.brakelogs.models import Adjustment, Hoist, LogUpload, SensorLog
from inspections.brakelogs.reader.answers import LogAnswers
from inspections.brakelogs.reader.reading import read_log
from inspections.brakelogs.readings import Readings
from mining.brakes.acknowledging import Seen, acknowledge
from mining.brakes.decisions import activate, mark_healthy
from mining.brakes.diagnosing import diagnose_again
from mining.brakes.diagnosis.faults import NORMAL
from mining.brakes.importing import import_log
from mining.brakes.simulation import CODES, CYCLE, Incident, Logger, Machine, as_csv, simulate_cycles, simulate_hoist
from mining.brakes.training.options import PretreatOptions, TrainOptions
from mining.brakes.training.pretreating import pretreat
from mining.brakes.training.versions import train
from qizhongjixie.accounts.models import User

HISTORY_DAYS, RECENT_DAYS, HEALTHY_DAYS, CYCLES_A_DAY = 90, 30, 7, 4
WRONG_LABELS = 0.03


def load_demo_hoist(user: User | None) -> Hoist:
    """A labelled history, a model trained on it, an adjustment, and a month since: wear, faults, a brake test."""
    hoist = Hoist.objects.create(name=gettext("Main shaft hoist (simulated)"))
    today = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    adjusted = today - timedelta(days=RECENT_DAYS)

    faults = [code for code in CODES if code != NORMAL] * 4
    incidents = [Incident(fault, 8 + 14 * turn, 5, shoe=turn * 5 % 8 + 1) for turn, fault in enumerate(faults)]
    starts = _cycle_starts(adjusted - timedelta(days=HISTORY_DAYS), HISTORY_DAYS)
    history = simulate_cycles(starts, incidents, seed=1, wrong_labels=WRONG_LABELS, wear=(0, 0.5))
    _add_sensor_trouble(history)
    log = _import(hoist, "simulated-history.csv", history, user)
    activate(hoist, train(pretreat(hoist, PretreatOptions([log.pk]), user), TrainOptions([NORMAL]), user), user)
    diagnose_again(hoist)
    acknowledge(hoist, [Seen(episode.pk) for episode in log.episodes.all()], "", user)

    Adjustment.objects.create(hoist=hoist, at=adjusted, user=user)
    starts = _cycle_starts(adjusted, RECENT_DAYS)
    incidents = [Incident("F5", 70, 4), Incident("F1", len(starts) - 3, 3, shoe=3)]
    recent = simulate_cycles(starts, incidents, seed=2, wear=(0, 0.3))
    recent.labels.clear()
    _import(hoist, "simulated-last-month.csv", recent, user)
    _import(hoist, "simulated-brake-test.csv", _brake_test(recent, starts[-7] + np.timedelta64(2, "h")), user)
    mark_healthy(hoist, adjusted, adjusted + timedelta(days=HEALTHY_DAYS), user)
    return hoist


def _cycle_starts(first_day: datetime, days: int) -> np.ndarray:
    first = np.datetime64(timezone.make_naive(first_day)) + np.timedelta64(3, "h")
    return first + np.arange(days * CYCLES_A_DAY) * np.timedelta64(24 // CYCLES_A_DAY, "h")


def _add_sensor_trouble(readings: Readings) -> None:
    """Gaps, spikes and a stuck sensor, for the pretreatment to find."""
    random, channels = np.random.default_rng(3), readings.channels
    channels["oil_temperature"][random.choice(len(readings), 60)] = np.nan
    channels["shoe_temperature_2"][random.choice(len(readings), 8)] = 180
    channels["shoe_temperature_7"][40 * CYCLE : 44 * CYCLE] = 41.3


def _brake_test(month: Readings, start: np.datetime64) -> Readings:
    """Four cycles from a fast recorder, two of them ended by a safety stop, with the shoes as they were that day."""
    day = month.take((abs(month.times - start) < np.timedelta64(12, "h")) & (abs(month.channels["speed"]) > 1))
    clearances = tuple(np.median(values) for key, values in day.channels.items() if key.startswith("clearance"))
    machine, stops = Machine(clearances=clearances), [Incident("safety_stop", 1, 1), Incident("weak_stop", 2, 1)]
    return simulate_hoist(4, stops, machine=machine, logger=Logger(step=0.02), start=str(start))


def _import(hoist: Hoist, name: str, readings: Readings, user: User | None) -> SensorLog:
    content = as_csv(readings)
    found = read_log(name, content, LogAnswers(), settings.TIME_ZONE)
    return import_log(LogUpload(hoist=hoist, name=name, user=user), found, user, content=content)[0]
