"""Shoes that follow the pressure late, and the ends of logs."""

import numpy as np
import pytest

from inspections.brakelogs.limits import Setup
from mining.brakes.diagnosis.fault_evidence import Trouble
from mining.brakes.diagnosis.raw_logs.phases import APPLIED, RELEASED
from mining.brakes.diagnosis.raw_logs.shoe_travel import LAG
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.diagnosis.states import State
from mining.brakes.simulation import Incident, Logger, Machine, simulate_hoist
from mining.brakes.simulation.hoists import FULL, USUAL
from tests.mining.brakes.logs import log_of, states, times_of
from tests.mining.brakes.trials import shown


def test_a_clearance_counts_from_a_while_after_the_release_until_the_pressure_falls():
    pressure = np.repeat([0.3, 5.5, 0.3], 100)
    log = log_of(times=times_of(300, 0.25), brake_pressure=pressure, clearance=np.roll(pressure > 3, 4) * 1.5)
    assert np.flatnonzero(log.meaningful("clearance")).tolist() == list(range(100 + int(LAG * 4), 200))


@pytest.mark.slow
@pytest.mark.parametrize("channels", [USUAL, FULL, ("speed", "clearance"), ("brake_pressure", "clearance")])
def test_a_log_may_begin_and_end_anywhere_in_a_cycle(channels):
    machine = Machine(channels, clearances=(1.3,), lags=(1.0,), keeps_contact=False)
    readings = simulate_hoist(2, [Incident("safety_stop", 0, 1)], machine=machine, logger=Logger(step=0.5))
    for start in range(0, len(readings) - 80, 3):
        excerpt = readings.take(slice(start, start + 80))
        assert shown(excerpt) == set(), start
        assert State.FAULT not in states(PhasedLog(excerpt, Setup())), start


def test_a_shoe_that_is_as_narrow_later_is_judged_from_the_first_reading():
    log = log_of(times=times_of(50, 0.25), brake_pressure=5.5, clearance=[0.8] * 50)
    assert set(states(log)) == {State.FAULT}


def test_a_shoe_caught_on_its_way_is_not_judged_where_the_next_reading_is_blank():
    log = log_of(times=times_of(5, 10), brake_pressure=5.5, clearance=[0.8, np.nan, 1.5, 1.5, 1.5])
    assert State.FAULT not in states(log)


def test_a_gap_in_the_pressure_makes_the_speed_tell_the_phase_and_hides_no_other_stop():
    readings = simulate_hoist(6, [Incident("F5", 4, 1), Incident("safety_stop", 1, 1)])
    readings.channels["brake_pressure"][600:1200] = np.nan
    assert shown(readings) == {Trouble("", "F5"), Trouble("", "", "residual_pressure", "above")}


def test_a_pressure_that_comes_back_on_its_way_up_is_no_residual_pressure():
    pressure = np.concatenate([np.full(2000, np.nan), np.linspace(2, 5.5, 200), np.full(500, 5.5)])
    log = log_of(times=times_of(2700, 0.01), brake_pressure=pressure, speed=np.arange(2700) > 2300)
    assert APPLIED not in log.phases[2000:]


def test_a_value_that_the_log_only_repeats_until_it_ends_is_no_residual_pressure():
    readings = log_of(times=times_of(120, 0.5), speed=np.arange(120) < 110, brake_pressure=5.5).readings
    pressure, stated = np.where(np.arange(120) < 112, 5.5, 1.2), np.isin(np.arange(120), [0, 112])
    readings.channels = {"speed": readings.channels["speed"], "brake_pressure": pressure}
    readings.reported = {"speed": np.ones(120, bool), "brake_pressure": stated}
    assert shown(readings) == set()


def test_a_tachometers_noise_or_offset_is_no_run():
    log = log_of(times=times_of(300, 0.1), speed=np.where(np.arange(300) % 50 > 7, 0.07, 0), clearance=0)
    assert RELEASED not in log.phases


@pytest.mark.parametrize(("stops", "alarms"), [([0.3, 0.9, 0.3], []), ([0.9, 0.9, 0.9], [State.FAULT])])
def test_a_stop_that_is_read_once_counts_only_if_the_stops_beside_it_agree(stops, alarms):
    pressure = np.column_stack([np.full((3, 4), 5.5), stops]).ravel()
    log = log_of(times=times_of(16, 20), brake_pressure=[*pressure, 5.5], clearance=1.5)
    assert [state for state in states(log) if state >= State.ALARM] == alarms
