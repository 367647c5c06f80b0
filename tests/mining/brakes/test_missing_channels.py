"""Logs that lack a channel which the model needs."""

from itertools import product

import numpy as np
import pytest

from inspections.brakelogs.limits import DEFAULT_LIMITS, Bounds, Setup
from mining.brakes.diagnosis.judging import fire, judge
from mining.brakes.diagnosis.raw_logs.phases import APPLIED, RELEASED
from mining.brakes.diagnosis.rulebook import LABORATORY
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.diagnosis.states import State
from mining.brakes.diagnosis.verdicts import Verdicts
from mining.brakes.simulation import Incident, Machine, simulate_hoist, simulate_summaries
from tests.mining.brakes.logs import described, healthy_but, judged, log_of, states

# One value from each side of every threshold of Table 8.
ANY = {"clearance": [1, 1.5, 2], "residual_pressure": [0.2, 0.4, 0.6], "contact_area": [50, 80], "runout": [0.2, 0.6]}


def possible_labels(row):
    choices = [ANY[feature] if np.isnan(value) else [value] for feature, value in row.items()]
    columns = dict(zip(row, np.array(list(product(*choices))).T, strict=True))
    return {LABORATORY.rules[number].label for number in fire(LABORATORY.rules, columns, len(columns["runout"]))}


def test_a_reading_is_a_fault_just_where_every_value_for_its_gaps_makes_it_one():
    columns, random = simulate_summaries(400, seed=0).channels, np.random.default_rng(0)
    for values in columns.values():
        values[random.random(400) < 0.4] = np.nan
    for position, found in enumerate(described(log_of(**columns))):
        possible = possible_labels({feature: values[position] for feature, values in columns.items()})
        assert (found["status"] == "fault") == ("F7" not in possible)
        assert found["status"] != "fault" or set(found["fault"].split("/")) <= possible
        assert found["status"] != "normal" or possible == {"F7"}


def test_a_wide_clearance_without_a_contact_area_is_one_of_two_faults():
    found = described(log_of(clearance=1.98))[0]
    assert (found["status"], found["fault"], found["confidence"]) == ("fault", "F2/F3", None)


def test_within_limits_names_what_was_and_was_not_checked():
    found = described(log_of(clearance=1.5, shoe_temperature=60))[0]
    assert found["status"] == "within_limits"
    assert found["checked"] == ["clearance", "shoe_temperature"]
    assert found["not_checked"] == ["residual_pressure", "contact_area", "runout"]


def test_what_one_shoe_lacks_was_not_checked():
    found = described(log_of(clearance_1=1.5, clearance_2=1.5, contact_area_1=80))[0]
    assert found["checked"] == ["clearance"]


def test_a_blank_cell_is_not_within_limits():
    assert states(log_of(clearance=[np.nan, 1.5], runout=[0.2, np.nan])) == [State.MISSING] * 2


def test_nothing_is_within_limits_where_no_limit_was_checked():
    assert states(log_of(force=40_000)) == [State.MISSING]
    assert judge(log_of(clearance=1.5), LABORATORY, {"clearance": Bounds()}).overall.tolist() == [State.MISSING]


def test_a_parked_hoist_is_not_within_limits_while_its_last_runout_is_over_one():
    log = log_of(speed=[6] * 5 + [0] * 5, runout=[0.52] * 5 + [0] * 5)
    assert states(log) == [State.ALARM] * 5 + [State.CARRIED] * 5


@pytest.mark.parametrize("residual", [0.02, 0.2, 0.4])
def test_the_usual_raw_log_is_within_limits_however_well_its_line_vents(residual):
    log = PhasedLog(simulate_hoist(3, machine=Machine(residual=residual)), Setup())
    assert set(judged(log).overall[np.isin(log.phases, [APPLIED, RELEASED])]) == {State.WITHIN_LIMITS}
    assert described(log)[0]["checked"] == ["clearance", "residual_pressure", "shut_clearance"]
    assert log.latest(len(log), DEFAULT_LIMITS)["residual_pressure"].value == pytest.approx(residual, abs=0.02)


def test_a_gauge_of_its_own_gives_the_residual_pressure():
    log = healthy_but(speed=0, brake_pressure=[0.9] * 3, residual_pressure=0.4)
    assert (log.derived, judged(log).checks) == (set(), [])


def test_verdicts_survive_storage():
    readings = simulate_hoist(3, [Incident("F3", 1, 1)])
    readings.channels["clearance_2"][50] = -9999
    verdicts = judged(PhasedLog(readings, Setup()))
    np.testing.assert_equal(tuple(Verdicts.from_arrays(verdicts.to_arrays())), tuple(verdicts))
