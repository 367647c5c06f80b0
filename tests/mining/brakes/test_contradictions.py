"""Channels that contradict each other, or that measure nothing, never make a hoist look sound."""

import numpy as np
import pytest

from mining.brakes.diagnosis.fault_evidence import Trouble
from mining.brakes.simulation import Incident, Logger, Machine, simulate_hoist
from mining.brakes.simulation.hoists import USUAL
from mining.brakes.timeline.stops import StopList
from tests.mining.brakes.logs import log_of, times_of
from tests.mining.brakes.timelines import as_file, episodes_of, faults_of, records, state_of
from tests.mining.brakes.trials import shown

TWO_SHOES = Machine(clearances=(1.3, 1.45), lags=(0.3, 0.1))
F4, F5, RESIDUAL_ALARM = Trouble("", "F4"), Trouble("", "F5"), Trouble("", "", "residual_pressure", "above")


def log_at(hour, *incidents, machine=TWO_SHOES, step=0.5, **constant):
    readings = simulate_hoist(4, incidents, hour, machine, Logger(step=step), f"2025-03-01T{hour:02}:00")
    readings.channels |= {key: np.full(len(readings), float(value)) for key, value in constant.items()}
    return readings


def send(hoist, readings):
    return as_file(hoist, records(readings))


def parked(hour, count=1200, **channels):
    times = times_of(count, 0.5) + np.timedelta64(hour - 8, "h")
    return log_of(times=times, **{"speed": np.zeros(count), "clearance_1": 0, "clearance_2": 0} | channels).readings


def test_a_shoe_that_stays_off_the_disc_is_an_alarm_until_it_closes(hoist):
    send(hoist, log_at(8, clearance_2=1.45))
    state = state_of(hoist)
    assert [part.status for part in state.present.parts] == ["within_limits", "alarm"]
    assert episodes_of(hoist, "channel", "peak", "standing") == [("shut_clearance_2", 1.45, True)]
    send(hoist, log_at(9))
    assert state_of(hoist).status == "within_limits"


def test_clearances_kept_from_the_last_run_are_no_open_shoes():
    assert shown(log_at(8, clearance_1=1.3, clearance_2=1.45)) == set()


def test_with_a_speed_alone_a_long_wait_with_the_brake_off_is_no_open_shoe():
    assert shown(log_at(8, machine=TWO_SHOES._replace(channels=("speed", "clearance"), holding=0, waiting=8))) == set()


@pytest.mark.parametrize("stuck_at", [0, 0.4])
def test_a_gauge_that_stays_low_through_a_run_is_dead_and_hides_no_shoe(hoist, stuck_at):
    send(hoist, log_at(8, Incident("F5", 0, 4)))
    send(hoist, log_at(9, Incident("F1", 0, 4, shoe=2), brake_pressure=stuck_at))
    assert faults_of(hoist) == {"shoe_1": ["F5"], "shoe_2": ["F5", "F1"]}
    assert state_of(hoist).present.dead == ["brake_pressure"]
    assert [alarm.check.channel for alarm in state_of(hoist).present.alarms] == ["residual_pressure"]


def test_a_dead_gauge_is_alive_only_once_it_rises(hoist):
    send(hoist, log_at(8, brake_pressure=0.4))
    send(hoist, parked(9, brake_pressure=0.4))
    assert (state_of(hoist).status, state_of(hoist).present.dead) == ("unknown", ["brake_pressure"])
    send(hoist, log_at(10))
    assert (state_of(hoist).status, state_of(hoist).present.dead) == ("within_limits", [])


def test_shoes_are_judged_in_a_run_on_less_than_the_release_pressure():
    weak = TWO_SHOES._replace(working=2.6)
    assert shown(log_at(8, machine=weak)) == set()
    assert shown(log_at(8, Incident("F1", 1, 2), machine=weak)) == {Trouble("shoe_1", "F1")}


def test_a_pressure_that_rests_above_the_release_threshold_in_each_stop_is_residual():
    readings = log_at(8)
    readings.channels["brake_pressure"] = readings.channels["brake_pressure"].clip(3.2)
    assert shown(readings) == {F5, RESIDUAL_ALARM}


@pytest.mark.parametrize("channels", [USUAL, ("speed", "clearance", "residual_pressure")])
def test_a_small_offset_of_the_speed_switches_no_check_off(hoist, channels):
    readings = log_at(8, Incident("F5", 2, 2), machine=TWO_SHOES._replace(channels=channels))
    readings.channels["speed"] += 0.08
    send(hoist, readings)
    assert faults_of(hoist) == {"shoe_1": ["F5"], "shoe_2": ["F5"]}
    assert len(StopList(hoist)) == 4


def test_a_large_offset_is_a_dead_sensor(hoist):
    readings = log_at(8)
    readings.channels["speed"] += 0.35
    send(hoist, readings)
    assert (state_of(hoist).status, state_of(hoist).present.dead) == ("unknown", ["speed"])
    assert faults_of(hoist) == {}


def test_a_morning_with_the_pump_off_clears_no_residual_pressure(hoist):
    send(hoist, log_at(8, Incident("F5", 0, 4)))
    send(hoist, parked(9, brake_pressure=0))
    assert faults_of(hoist) == {"shoe_1": ["F5"], "shoe_2": ["F5"]}
    assert episodes_of(hoist, "label", "standing") == [("", True), ("F5", True)]


def test_switching_the_pump_off_is_no_emergency_brake_fault():
    readings = log_at(8, machine=TWO_SHOES._replace(channels=(*USUAL, "residual_pressure"), standing=120))
    fading = np.exp(-np.maximum(readings.seconds() - readings.seconds()[-1] + 40, 0) / 2)
    for key in ("brake_pressure", "residual_pressure"):
        readings.channels[key] *= fading
    assert shown(readings) == set()


def test_no_residual_pressure_just_after_each_stop_is_still_one():
    machine = TWO_SHOES._replace(channels=(*USUAL, "residual_pressure"), residual=0.01)
    assert shown(log_at(8, machine=machine)) == {F4}
