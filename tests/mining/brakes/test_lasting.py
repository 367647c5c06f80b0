from itertools import groupby

import numpy as np
import pytest

from mining.brakes.diagnosis.fault_evidence import Trouble
from mining.brakes.diagnosis.raw_logs import lasting_faults
from mining.brakes.diagnosis.raw_logs.lasting_faults import Measurements, noise_of
from mining.brakes.diagnosis.states import State
from tests.mining.brakes.logs import healthy_but, log_of, states, times_of
from tests.mining.brakes.trials import evidence_of, shown

F1 = Trouble("", "F1")


def running(clearance, step=1.0):
    return log_of(times=times_of(len(clearance), step), clearance=clearance, speed=6, brake_pressure=5.5)


def noisy(level, count, seed=0):
    return np.random.default_rng(seed).normal(level, 0.03, count)


def slowly_lasting(hits, clear, step):
    def is_long(count, readings, seconds):
        return count >= readings and count * step >= seconds

    found, start = [], 0
    for hit, run in groupby(hits):
        stop = start + len(list(run))
        longest = max((len(list(each)) for is_clear, each in groupby(clear[start:stop]) if is_clear), default=0)
        for end in range(start + 1, stop + 1):
            many = next(
                (n for n in range(end + 1) if is_long(n, lasting_faults.MANY_READINGS, lasting_faults.MANY_SECONDS)), 0
            )
            prevails = many and hits[end - many : end].mean() >= lasting_faults.MOSTLY
            found.append(
                bool(hit and (prevails or is_long(longest, lasting_faults.FEW_READINGS, lasting_faults.FEW_SECONDS)))
            )
        start = stop
    return found


@pytest.mark.parametrize("step", [0.5, 1, 10])
@pytest.mark.parametrize("seed", range(3))
def test_faults_last_as_a_plain_loop_says(step, seed):
    random = np.random.default_rng(seed)
    hits = random.random(600) < np.repeat([0.3, 0.9, 0.8], 200)
    clear = hits & (random.random(600) < 0.5)
    measurements = Measurements(np.arange(600), running(np.ones(601), step).sampling, ["clearance"])
    assert measurements.lasting(hits, clear).tolist() == slowly_lasting(hits, clear, step)


@pytest.mark.parametrize(("count", "step", "lasts"), [(2, 5, False), (3, 1, True), (15, 0.1, False), (20, 0.1, True)])
def test_a_clear_fault_must_last_a_few_readings_and_seconds(count, step, lasts):
    clearance = np.full(400, 1.5)
    clearance[100 : 100 + count] = 0.8
    log = running(clearance, step)
    assert states(log)[100] == State.FAULT
    assert shown(log.readings) == ({F1} if lasts else set())


def test_one_reading_over_a_limit_is_an_alarm():
    assert shown(running([1.5] * 50 + [2.01] + [1.5] * 50).readings) == {Trouble("", "", "clearance", "above")}


def test_one_summary_is_a_whole_cycle_and_so_has_lasted():
    assert shown(healthy_but(clearance=[1.5, 1.06, 1.5]).readings) == {F1}


def test_noise_beside_a_threshold_is_no_fault_but_is_not_called_sound_either():
    clearance = noisy(1.10, 5000)
    log = running(clearance)
    assert shown(log.readings) == set()
    assert set(np.array(states(log))[clearance <= 1.07]) <= {State.BRIEF, State.FAULT}


def test_a_fault_within_the_noise_is_found_once_it_prevails_and_noise_does_not_clear_it():
    found = next(each for each in evidence_of(running(noisy(1.03, 1000)).readings) if each.trouble == F1)
    first = found.shown.argmax()
    assert 0 < first < 2 * lasting_faults.MANY_SECONDS
    assert not found.sound[first:].any()


def test_the_flicker_of_a_coarse_sensor_is_noise():
    clearance = np.where(np.arange(2000) % 100 < 4, 1.0, 1.1)
    assert shown(running(clearance).readings) == set()


def test_neither_wear_nor_a_step_counts_as_noise():
    values = noisy(1.5, 3000) + np.linspace(0, 0.4, 3000) - 0.7 * (np.arange(3000) > 1500)
    noise = noise_of(values, np.ones(3000, bool), running(values).sampling, "clearance")
    assert noise == pytest.approx(0.03, rel=0.1)


def test_a_clock_that_jumps_an_hour_makes_no_reading_last():
    clearance = noisy(1.10, 400)
    clearance[200] = 1.06
    readings = running(clearance).readings
    readings.reported = {"clearance": np.arange(400) % 7 > 0}
    readings.times[201:] += np.timedelta64(1, "h")
    assert shown(readings) == set()
