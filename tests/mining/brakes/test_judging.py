import numpy as np
import pytest

from inspections.brakelogs.limits import LimitCheck, Setup
from mining.brakes.diagnosis.judging import fire
from mining.brakes.diagnosis.raw_logs.phases import APPLIED, CHANGING, RELEASED
from mining.brakes.diagnosis.rulebook import LABORATORY, Rulebook
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.diagnosis.states import State
from mining.brakes.simulation import Incident, simulate_summaries
from tests.mining.brakes.logs import HEALTHY, TABLE_6, cycles, healthy_but, judged, log_of, states

nan = np.nan


def labels(fired):
    return [LABORATORY.rules[number].label if number >= 0 else None for number in fired]


def test_table_8_gives_table_6s_labels():
    *columns, expected = zip(*TABLE_6, strict=True)
    assert labels(judged(log_of(**dict(zip(HEALTHY, columns, strict=True)))).rules[0]) == list(expected)


def test_rules_fire_as_a_plain_loop_says():
    columns = simulate_summaries(301, seed=0).channels
    columns["runout"][::3] = nan

    def meets(row, feature, above, up_to):
        return (above or -np.inf) < columns[feature][row] <= (up_to or np.inf)

    expected = [
        next((n for n, rule in enumerate(LABORATORY.rules) if all(meets(row, *c) for c in rule.conditions)), -1)
        for row in range(301)
    ]
    assert fire(LABORATORY.rules, columns, 301).tolist() == expected


def test_a_value_on_a_threshold_goes_the_way_the_rule_says():
    assert labels(judged(healthy_but(clearance=[1.07, 1.96, 1.961])).rules[0]) == ["F1", "F7", "F3"]


def test_a_reading_over_a_limit_is_never_normal():
    verdicts = judged(healthy_but(contact_area=[30, 60]))
    assert labels(verdicts.rules[0]) == ["F7", "F7"]
    assert verdicts.overall.tolist() == [State.ALARM, State.NORMAL]


def test_a_fault_hides_no_alarm():
    verdicts = judged(healthy_but(clearance=0.9, residual_pressure=0.9, runout=0.6))
    assert verdicts.checks == [LimitCheck("residual_pressure", "above", 0.5), LimitCheck("runout", "above", 0.5)]


def test_only_a_channel_on_the_path_is_needed():
    assert states(healthy_but(runout=[nan, nan], clearance=[1.5, 0.8])) == [State.MISSING, State.FAULT]
    assert states(healthy_but(residual_pressure=nan)) == [State.MISSING]


def test_an_impossible_reading_is_not_normal():
    assert states(healthy_but(contact_area=[105, 850])) == [State.STRANGE, State.DEAD_SENSOR]


def test_each_shoe_is_judged_with_its_own_disc():
    log = healthy_but(
        clearance=None, runout=None, clearance_1=1.5, clearance_2=0.8, clearance_5=1.5, runout_1=0.2, runout_2=0.9
    )
    assert dict(zip(log.parts, labels(judged(log).rules[:, 0]), strict=True)) == {
        "shoe_1": "F7",
        "shoe_2": "F1",
        "shoe_5": "F6",
    }


def test_a_disc_without_shoes_in_the_log_still_raises_its_alarm():
    assert states(healthy_but(clearance=None, clearance_1=1.5, runout_2=0.9)) == [State.ALARM]


def test_a_row_about_one_shoe_says_nothing_of_the_others():
    log = log_of(shoes=[1, 2], **HEALTHY | {"clearance": None, "clearance_1": [1.5, nan], "clearance_2": [nan, 0.8]})
    assert states(log) == [State.NORMAL, State.FAULT]


def test_a_healthy_hoist_has_no_fault_or_alarm_in_any_phase():
    log = PhasedLog(cycles(20), Setup())
    assert set(log.phases) == {APPLIED, CHANGING, RELEASED}
    assert set(states(log)) == {State.NORMAL, State.CHANGING}


def test_a_hoist_that_never_moves_is_neither_faulty_nor_normal():
    assert states(healthy_but(clearance=0, speed=0, oil_pressure=[0.4, 0.4])) == [State.MISSING] * 2


def test_a_high_residual_pressure_between_far_apart_readings_is_no_ramp():
    line = [0.4, 0.9, 5.5]
    verdicts = judged(healthy_but(clearance=[0, 0, 1.5], speed=[0, 0, 6], oil_pressure=line, residual_pressure=line))
    assert verdicts.alarms.tolist() == [[False, True, False]]


def test_a_clearance_fault_belongs_to_the_released_readings_and_is_never_called_normal_between_them():
    log = PhasedLog(cycles(4, Incident("F1", 0, 4, shoe=3)), Setup())
    verdicts = judged(log)
    released = log.phases == RELEASED
    opened = released & np.roll(released, 1)  # at the first reading of a release, a shoe may be on its way
    assert ((verdicts.overall == State.FAULT) == opened).all()
    assert State.NORMAL not in verdicts.overall
    assert (verdicts.states == State.FAULT).any(axis=1).tolist() == [shoe == 3 for shoe in range(1, 9)]


@pytest.mark.parametrize(
    "telling",
    [
        {"speed": [0, 5, 0]},
        {"oil_pressure": [0.4, 5, 0.4]},
        {"speed": [0, -5, 0], "oil_pressure": 6},
        {"speed": [0, 5, 0], "brake_pressure": [0.4, nan, 0.4]},
    ],
)
def test_speed_or_pressure_tells_that_a_hoist_is_parked(telling):
    log = healthy_but(clearance=[0, 1.5, 0], residual_pressure=[0.4, 5, 0.4], contact_area=[80, 0, 80], **telling)
    assert states(log) == [State.NORMAL] * 3


def test_pressure_on_its_way_down_is_not_residual_pressure():
    line = [5, 5, 2.5, 1.2, 0.7, 0.4, 0.4, 0.9, 2.5, 5]
    log = healthy_but(brake_pressure=line, residual_pressure=line)
    assert np.flatnonzero(log.phases == APPLIED).tolist() == [5, 6]
    assert not judged(log).checks


def test_summaries_that_include_a_speed_still_have_their_residual_pressure_judged():
    assert states(healthy_but(speed=6, oil_pressure=5.5, residual_pressure=[0.4, 0.9])) == [State.NORMAL, State.FAULT]


def test_a_spike_at_the_end_of_a_run_is_reported_but_not_held():
    log = healthy_but(speed=[0, 5, 5, 5, 0, 0], clearance=[0, 1.5, 1.5, 2.5, 0, 0])
    assert states(log)[3:] == [State.FAULT, State.NORMAL, State.NORMAL]


def test_a_rulebook_survives_storage():
    assert Rulebook.from_json(LABORATORY.to_json()) == LABORATORY


def test_one_stop_among_summaries_hides_no_residual_pressure_or_contact():
    log = healthy_but(speed=[0, 6, 6, 6], residual_pressure=[0.4, 0.4, 0.9, 0.4], contact_area=[80, 80, 80, 3])
    assert states(log) == [State.NORMAL, State.NORMAL, State.FAULT, State.ALARM]


def test_a_return_line_that_drains_while_running_is_no_fault_but_keeps_its_limit():
    log = healthy_but(speed=[0, 6, 6, 6], residual_pressure=[0.4, 0.1, 0.1, 0.9])
    assert states(log) == [*[State.NORMAL] * 3, State.ALARM]


def test_a_stop_in_which_the_pressure_sticks_halfway_is_a_residual_pressure_fault():
    line = [0.4, 2, 2, 5.5, 5.5, 2, 2]  # the first pause is the driver's, before setting off
    log = healthy_but(speed=[0, 0, 0, 6, 6, 0, 0], brake_pressure=line, residual_pressure=line)
    assert states(log) == [State.NORMAL, *[State.CHANGING] * 2, *[State.NORMAL] * 2, *[State.FAULT] * 2]


def test_a_gauge_that_rises_as_the_brake_is_applied_does_not_tell_the_phase():
    log = healthy_but(speed=[0, 6], clearance=[0, 1.5], brake_pressure=[5, 0.4], release_pressure=[0.4, 5])
    assert states(log) == [State.NORMAL] * 2
