"""Stops and cycles, against the values that were simulated."""

import numpy as np
import pytest
from django.urls import reverse

from inspections.brakelogs.limits import DEFAULT_LIMITS, Bounds, Setup
from mining.brakes.diagnosis.fault_evidence import Trouble
from mining.brakes.diagnosis.judging import judge
from mining.brakes.diagnosis.raw_logs.cycles import reduce_cycles
from mining.brakes.diagnosis.rulebook import LABORATORY, Condition, Rule, Rulebook
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.diagnosis.states import State
from mining.brakes.diagnosis.stop_measures import measure_stops
from mining.brakes.simulation import Incident, Logger, Machine, simulate_hoist
from mining.brakes.simulation.hoists import FULL, USUAL
from mining.brakes.timeline.stops import StopList
from tests.mining.brakes.logs import described, healthy_but, judged, log_of, times_of
from tests.mining.brakes.timelines import as_file, records, state_of
from tests.mining.brakes.trials import shown

FALLS_AT = 20.013  # seconds


def safety_stop(step, deceleration=3.0, decay=0.4, idle=0.2, staged=False):
    """From 9 m/s. The pressure passes 1.5 MPa after `decay` seconds, and the shoe is 0.1 mm off after `idle`."""
    since = np.arange(0, 50, step) - FALLS_AT
    pressure = np.clip(5.5 - 4 * since / decay, 0.3, 5.5)
    speed = np.clip(9 - deceleration * (since - idle), 0, 9)
    return log_of(
        times=times_of(len(since), step),
        brake_pressure=np.maximum(pressure, 2.5 * (speed > 0)) if staged else pressure,
        speed=speed,
        clearance=np.clip(1.5 - 1.4 * since / idle, 0, 1.5),
    )


def simulated(*incidents, channels=USUAL, **logger):
    return PhasedLog(simulate_hoist(5, incidents, 0, Machine(channels), Logger(**logger)), Setup())


@pytest.mark.parametrize("step", [0.01, 0.05, 0.1, 0.2])
def test_a_stop_is_timed_as_well_as_the_loggers_rate_allows(step):
    found = measure_stops(safety_stop(step).stops)
    begins = 0.0275  # times run from when the pressure is 5% down
    for key, true in {"deceleration": 3, "decay_time": 0.4 - begins, "idle_time": 0.2 - begins}.items():
        assert found[key].value == pytest.approx([true], abs=step)
        assert found[key].low <= true <= found[key].high


def test_a_slow_logger_times_only_what_takes_longer_than_its_step():
    quick, slow = (measure_stops(safety_stop(1, idle=idle).stops)["idle_time"].value for idle in (0.2, 4))
    assert np.isnan(quick).all()
    assert slow == pytest.approx([4], abs=1)


@pytest.mark.parametrize(
    ("change", "key", "side"),
    [
        ({"deceleration": 1.2}, "deceleration", "below"),
        ({"deceleration": 5.5}, "deceleration", "above"),
        ({"decay": 1.3}, "decay_time", "above"),
        ({"idle": 0.4}, "idle_time", "above"),
    ],
)
def test_a_safety_stop_is_checked_against_each_limit(change, key, side):
    log = safety_stop(0.02, **change)
    assert [(check.channel, check.side) for check in judged(log).checks] == [(key, side)]
    assert judge(log, LABORATORY, DEFAULT_LIMITS | {key: Bounds(0, 9)}).checks == []


def test_a_figure_that_a_slow_logger_cannot_prove_is_neither_an_alarm_nor_checked():
    log = safety_stop(0.2, idle=0.4)
    (last,) = log.stops.lasts
    assert log.readings.channels["idle_time"][last] > 0.3
    assert judged(log).checks == []
    assert "idle_time" in described(log)[last]["not_checked"]
    assert np.isnan(log.latest(len(log), DEFAULT_LIMITS)["idle_time"].value)


def test_an_even_logger_proves_a_time_that_is_over_by_more_than_its_step():
    assert [check.channel for check in judged(safety_stop(0.2, idle=0.6)).checks] == ["idle_time"]


def test_a_figure_that_may_be_over_its_limit_is_not_shown_as_within_it(hoist, admin_client):
    logged = safety_stop(0.2, idle=0.4).readings
    logged.channels = {key: logged.channels[key] for key in USUAL}
    as_file(hoist, records(logged))
    (stop,) = StopList(hoist)
    assert (stop.exceeded, stop.doubtful, stop.ranges["idle_time"]) == ([], ["idle_time"], (0.2, 0.6))
    assert (state_of(hoist).status, state_of(hoist).present.parts[0].finding.state) == ("unknown", State.UNPROVEN)
    page = admin_client.get(reverse("brakes:stops", args=[hoist.pk])).text
    assert "May be over a limit" in page
    assert "±0.20" in page


def test_a_safety_stops_figures_were_checked_at_that_stop_alone():
    log = safety_stop(0.05)
    checked = ["deceleration" in each.get("checked", []) for each in described(log)]
    assert np.flatnonzero(checked).tolist() == log.stops.lasts.tolist()


def test_two_stage_braking_is_no_slow_decay():
    log = safety_stop(0.02, staged=True)
    assert measure_stops(log.stops)["decay_time"].value < 0.4
    assert judged(log).checks == []


def test_a_stop_with_a_gap_in_it_is_not_timed():
    readings = safety_stop(0.02).readings
    readings = readings.take((readings.seconds() < FALLS_AT + 0.1) | (readings.seconds() > FALLS_AT + 1.5))
    logged = {key: readings.channels[key] for key in USUAL}
    assert np.isnan(measure_stops(log_of(times=readings.times, **logged).stops)["idle_time"].value).all()


@pytest.mark.parametrize("channels", [USUAL, ("speed", "clearance")])
@pytest.mark.parametrize("style", ["wide", "on_change"])
def test_safety_stops_stand_out_from_ordinary_ones(channels, style):
    log = simulated(Incident("safety_stop", 1, 1), Incident("safety_stop", 3, 1), channels=channels, style=style)
    assert reduce_cycles(log).safety.tolist() == [False, True, False, True, False]


def test_an_ordinary_stop_is_gentle_on_purpose_and_raises_nothing():
    readings = simulate_hoist(3, machine=Machine(venting=1.0), logger=Logger(step=0.05))
    assert (reduce_cycles(PhasedLog(readings, Setup())).columns["idle_time_1"] > 0.3).all()
    assert shown(readings) == set()


def test_one_slow_shoe_is_named():
    readings = simulate_hoist(2, [Incident("slow_shoe", 1, 1, shoe=6)], logger=Logger(step=0.05))
    assert shown(readings) == {Trouble("shoe_6", "", "idle_time_6", "above")}


def test_a_release_without_a_run_is_no_stop():
    log = log_of(times=times_of(90, 1), brake_pressure=np.repeat([0.3, 5.5, 0.3], 30), speed=0)
    assert len(reduce_cycles(log).lasts) == 0


def test_summaries_have_no_cycles():
    assert reduce_cycles(healthy_but(clearance=[1.5, 0.8])).columns == {}


def test_each_cycle_is_reduced_to_the_papers_quantities():
    columns = reduce_cycles(simulated(channels=FULL)).columns
    true = {"clearance_1": 1.3, "clearance_2": 1.45, "residual_pressure": 0.4, "contact_area_1": 80, "runout_1": 0.25}
    for key, value in true.items():
        assert columns[key] == pytest.approx([value] * 5, rel=0.05)


def test_a_fault_shows_in_its_own_cycles_alone():
    columns = reduce_cycles(simulated(Incident("F1", 1, 2, shoe=3), Incident("F5", 3, 1))).columns
    assert (columns["clearance_3"] < 1.07).tolist() == [False, True, True, False, False]
    assert (columns["residual_pressure"] > 0.5).tolist() == [False, False, False, True, False]


def test_a_model_that_learned_from_cycles_judges_each_stop():
    rules = (Rule((Condition("idle_time", up_to=0.5),), "F7", 9, 9), Rule((Condition("idle_time", 0.5),), "F3", 9, 9))
    for idle, state in ((0.2, State.NORMAL), (0.8, State.FAULT)):
        log = safety_stop(0.02, idle=idle)
        verdicts = judge(log, Rulebook(rules, ("F7",), {}, 3), {})
        assert verdicts.overall[log.stops.lasts].tolist() == [state]
        assert verdicts.lasting.any() == (state == State.FAULT)
