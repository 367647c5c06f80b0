"""Which of a model's faults in a raw log to believe, since rules also fire on held values and on noise."""

from collections import defaultdict

import numpy as np

from mining.brakes.diagnosis.inputs import Inputs
from mining.brakes.diagnosis.raw_logs.lasting_faults import Measurements
from mining.brakes.diagnosis.rulebook import Rule, Rulebook, Signs
from mining.brakes.diagnosis.states import State


def weigh_faults(inputs: Inputs, rulebook: Rulebook, part: str, fired: np.ndarray, state: np.ndarray) -> np.ndarray:
    """Downgrade faults in `state` from held values (CARRIED) or noise (BRIEF). Returns where a fault has lasted."""
    faulty = state == State.FAULT
    if inputs.log.phases is None or not faulty.any():
        return faulty  # a summary stands for a whole cycle
    clear, lasted = np.zeros((2, len(state)), bool)
    # Rules with the same signs are one fault to wait for, even where noise moves a reading between them.
    hits: dict[Signs, np.ndarray] = defaultdict(lambda: np.zeros(len(state), bool))
    rows, numbers = np.flatnonzero(faulty), fired[faulty]
    for number in np.flatnonzero(np.bincount(numbers)):
        rule, own = rulebook.all_rules[number], rows[numbers == number]
        measured, clear[own] = _measured_and_clear(inputs, inputs.keys[part], rulebook, rule, own)
        state[own[~measured]] = State.CARRIED
        hits[rulebook.signs(rule)][own[measured]] = True
    for signs, found in hits.items():
        keys = [inputs.keys[part][sign.feature] for sign in signs if sign.feature in inputs.keys[part]]
        if any(key in inputs.of_stops for key in keys):
            lasted |= found  # a stop is timed only once
        else:
            at = np.flatnonzero(np.any([found, *map(inputs.live, keys)], axis=0) & (state != State.ABSENT))
            measurements = Measurements(at, inputs.log.sampling, [inputs.log.source(key) for key in keys])
            lasted[at] |= measurements.lasting(found[at], (found & clear)[at])
    state[rows[(state[rows] == State.FAULT) & ~lasted[rows] & ~clear[rows]]] = State.BRIEF
    return lasted


def _measured_and_clear(
    inputs: Inputs, keys: dict[str, str], rulebook: Rulebook, rule: Rule, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Where a rule's readings differ from every healthy rule: by a fresh measurement, and by more than the noise."""
    measured, clear = np.ones((2, len(rows)), bool)
    for signs in rulebook.objections(rule):
        any_live, any_clear = np.zeros((2, len(rows)), bool)
        for sign in signs:
            if key := keys.get(sign.feature):
                live = inputs.live(key)[rows]
                any_live |= live
                any_clear |= live & sign.holds(inputs.held(key)[rows], inputs.margin(key, sign))
        measured &= any_live
        clear &= any_clear
    return measured, clear
