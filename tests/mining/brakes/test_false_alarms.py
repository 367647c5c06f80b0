"""No false episode on simulated hoists, and no planted fault missed."""

import numpy as np
import pytest

from mining.brakes.diagnosis.fault_evidence import Trouble
from mining.brakes.simulation import Incident, Logger, Machine, cycle_starts, simulate_hoist, varied_hoist
from mining.brakes.simulation.loggers import CLOCKS, STYLES
from tests.mining.brakes.trials import evidence_of, healthy_log, healthy_trials, planted_trials, shown

SEEDS = [seed for seed in range(28) if varied_hoist(seed)[1].step >= 0.1]
SLOW_HISTORIANS = [20084, 20133, 20214, 20220]  # they scan for a change every 2 to 10 seconds
F1 = Trouble("shoe_1", "F1")


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_a_healthy_hoist_has_no_episode_however_its_log_is_cut(seed):
    assert [trial for trial in healthy_trials(seed) if trial.false] == []


@pytest.mark.parametrize("seed", SLOW_HISTORIANS)
def test_a_pressure_that_is_stated_late_raises_no_episode(seed):
    assert shown(healthy_log(seed)) == set()


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS[::2] + SLOW_HISTORIANS)
def test_each_planted_fault_is_found_at_its_place_and_nothing_else_is(seed):
    assert [trial for trial in planted_trials(seed) if trial.false or trial.slow] == []


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("clock", CLOCKS)
def test_late_shoes_noise_and_dead_sensors_neither_raise_a_fault_nor_hide_one(style, clock):
    machine = Machine(clearances=(1.10, 1.10), lags=(0.3, 1.0))
    logger = Logger(step=0.5, noise=1, style=style, slow=5, clock=clock, dead=True, gaps=True)
    assert shown(simulate_hoist(10, [Incident("F1", 3, 5)], 0, machine, logger)) == {F1}


@pytest.mark.parametrize("style", STYLES)
def test_a_fault_is_not_called_gone_until_it_is(style):
    incidents = [Incident("F1", 2, 4)]
    readings = simulate_hoist(9, incidents, logger=Logger(style=style, slow=2))
    begins, ends = cycle_starts(9, incidents, 0, Machine())[[2, 6]]
    found, seconds = next(each for each in evidence_of(readings) if each.trouble == F1), readings.seconds()
    during = (seconds > begins) & (seconds < ends)
    assert not found.sound[during].any()
    assert not found.shown[~during].any()
    assert found.sound[seconds > ends].any()


def test_a_residual_pressure_is_found_where_a_historian_logs_nothing_but_its_changes():
    machine, logger = Machine(("brake_pressure",), standing=60), Logger(step=1, noise=0, style="on_change")
    assert Trouble("", "F5") in shown(simulate_hoist(6, [Incident("F5", 2, 1)], 0, machine, logger))


def test_a_shoe_stuck_shut_is_found_though_a_historian_states_it_only_once():
    readings = simulate_hoist(3, [Incident("stuck_shoe", 0, 3)], logger=Logger(noise=0, style="on_change"))
    assert np.count_nonzero(readings.reported["clearance_1"]) == 1
    assert shown(readings) == {F1}
