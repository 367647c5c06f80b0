from dataclasses import replace

import numpy as np
import pytest

from inspections.brakelogs.limits import DEFAULT_LIMITS
from mining.brakes.diagnosis.fault_evidence import DEAD, Trouble
from mining.brakes.diagnosis.states import State
from mining.brakes.simulation import Logger, Machine, simulate_hoist
from mining.brakes.simulation.hoists import FULL
from tests.mining.brakes.logs import HEALTHY, described, healthy_but, log_of, states
from tests.mining.brakes.trials import evidence_of


@pytest.mark.parametrize("code", [-9999, -32767, 32767, 65535, 3.4e38])
@pytest.mark.parametrize("key", HEALTHY)
def test_a_dead_sensor_is_neither_a_fault_nor_an_alarm_nor_normal(key, code):
    log = healthy_but(**{key: [HEALTHY[key], code]})
    assert states(log) == [State.NORMAL, State.DEAD_SENSOR]
    assert described(log)[1]["dead_sensors"] == [key]


def test_a_gross_fault_is_no_dead_sensor():
    assert states(healthy_but(clearance=[-0.1, 25])) == [State.FAULT, State.FAULT]


def test_a_dead_sensor_hides_no_fault_or_alarm_of_another():
    log = healthy_but(runout=-9999, clearance=[0.8, 1.5], contact_area=[80, 30])
    assert states(log) == [State.FAULT, State.ALARM]


def test_a_force_may_pass_through_a_dead_sensors_code():
    log = log_of(force=[32_700, 32_767, 32_800, 9000, 32_767, 32_767, 9000])
    assert np.flatnonzero(log.dead["force"]).tolist() == [4, 5]


def test_a_sensor_that_has_died_has_no_latest_value():
    log = log_of(speed=6, brake_pressure=5.5, clearance=[1.5] * 20 + [-9999])
    assert np.isnan(log.latest(len(log), DEFAULT_LIMITS)["clearance"].value)


def test_every_death_in_a_raw_log_is_reported_as_one_and_as_nothing_else():
    readings = simulate_hoist(30, machine=Machine(FULL), logger=Logger(step=1, dead=True))
    killed = {key: np.isin(values, [-9999, 32767, 65535, 3.4e38]) for key, values in readings.channels.items()}
    found = {each.trouble: each.shown for each in evidence_of(readings) if each.shown.any()}
    assert {trouble.side for trouble in found} == {DEAD}
    by_channel = {trouble.channel: mask.tolist() for trouble, mask in found.items()}
    assert by_channel == {key: mask.tolist() for key, mask in killed.items() if mask.any()}


def test_a_dead_sensor_clears_no_alarm():
    readings = replace(log_of(runout=[0, 0, 0]).readings, channels={"runout": np.array([0.9, -9999, 0.3])})
    found = next(each for each in evidence_of(readings) if each.trouble == Trouble("", "", "runout", "above"))
    assert (found.shown.tolist(), found.sound.tolist()) == ([True, False, False], [False, False, True])
