"""Simulated stops, in which the oil pressure takes its time to fall."""

import numpy as np
import pytest

from mining.brakes.diagnosis.raw_logs.phases import APPLIED, CHANGING
from mining.brakes.diagnosis.raw_logs.pressure_ramps import LONGEST_RAMP
from mining.brakes.diagnosis.rulebook import LABORATORY
from mining.brakes.diagnosis.states import State
from tests.mining.brakes.logs import healthy_but, judged

WORKING, CREEP = 5.5, 0.5
RATES = [2, 10, 100, 1000]


def towards(start, end, seconds, rate, lag=1.0):
    return end + (start - end) * np.exp(-np.arange(seconds * rate) / rate / lag)


def stop(standing, rate, *, timed=False, leaves=True, noise=0.008):
    """A run, a stop with these pressures and another run. The shoe lifts off as the pressure rises."""
    run = np.full(10 * rate, WORKING)
    line = np.concatenate([run, standing, *([np.linspace(standing[-1], WORKING, 3 * rate), run] if leaves else [])])
    sensed = line + np.random.default_rng(0).normal(0, noise, len(line))
    speed, clearance = (line == WORKING) * CREEP, np.interp(line, [1.5, 4.5], [0, 1.5])
    log = {"speed": speed, "clearance": clearance, "brake_pressure": sensed, "residual_pressure": sensed}
    times = np.datetime64("2025-03-01") + np.arange(len(line)) * np.timedelta64(1000 // rate, "ms")
    return healthy_but(times=times if timed else None, **log)


def troubles(log):
    verdicts = judged(log)
    faults = {LABORATORY.rules[number].label for number in verdicts.rules[verdicts.states == State.FAULT]}
    return faults | {check.channel for check in verdicts.checks}


@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize("lag", [0.1, 0.5, 2])
@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("residual", [0.4, 0.55, 0.9, 2])
def test_a_stop_is_judged_by_where_its_pressure_arrives_at_any_rate(residual, rate, lag, timed):
    log = stop(towards(WORKING, residual, 20, rate, lag), rate, timed=timed)
    assert troubles(log) == ({"F5", "residual_pressure"} if residual > 0.5 else set())
    assert (log.phases == APPLIED).sum() >= 3 * rate


@pytest.mark.parametrize("rate", RATES)
def test_a_pressure_that_sticks_on_its_way_down_is_reported(rate):
    standing = np.append(towards(WORKING, 0.9, 6, rate, 0.5), towards(0.9, 0.4, 60, rate))
    assert "F5" in troubles(stop(standing, rate))


@pytest.mark.parametrize("rate", RATES)
def test_a_stop_too_short_for_the_pressure_to_arrive_is_judged_at_its_lowest(rate):
    assert "residual_pressure" in troubles(stop(towards(WORKING, 0.4, 3, rate), rate))


def test_a_pressure_that_takes_a_minute_to_vent_is_reported():
    log = stop(np.linspace(WORKING, 0.4, 6000), 100, timed=True)
    excused = (log.readings.channels["brake_pressure"] < 1.5) & (log.phases == CHANGING)
    assert "residual_pressure" in troubles(log)
    assert excused[:6900].sum() <= LONGEST_RAMP * 100 + 1


@pytest.mark.parametrize("seconds", [1, 2, 3])
def test_a_log_that_ends_during_the_fall_leaves_it_unjudged(seconds):
    log = stop(towards(WORKING, 0.4, seconds, 100), 100, leaves=False)
    assert (troubles(log), log.phases[-1]) == (set(), CHANGING)


def test_a_log_that_ends_on_a_high_residual_pressure_reports_it():
    assert "F5" in troubles(stop(towards(WORKING, 0.9, 8, 100), 100, leaves=False))


def test_gaps_in_the_pressure_start_no_new_fall():
    log = stop(towards(WORKING, 0.4, 20, 100), 100)
    pressure = log.readings.channels["brake_pressure"].copy()
    pressure[::7] = np.nan
    channels = log.readings.channels | {"brake_pressure": pressure, "residual_pressure": pressure}
    assert troubles(healthy_but(**channels)) == set()


def test_a_row_for_each_shoe_gives_the_phases_of_a_row_for_all():
    line = [5, 5, 2.5, 1.2, 0.7, 0.4, 0.4, 0.9, 2.5, 5]
    by_shoe = healthy_but(shoes=[1, 2, 3] * 10, brake_pressure=np.repeat(line, 3))
    assert by_shoe.phases.tolist() == np.repeat(healthy_but(brake_pressure=line).phases, 3).tolist()
