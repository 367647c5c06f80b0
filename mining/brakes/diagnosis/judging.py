"""Diagnose every shoe at every reading: the rules, and beside them the limits. The readings are never cleaned first."""

from functools import cache

import numpy as np

from inspections.brakelogs.channels import PHASE_CHANNELS, channel
from inspections.brakelogs.limits import Bounds, LimitCheck, checks_for
from mining.brakes.diagnosis.coverage import LimitsAlone
from mining.brakes.diagnosis.inputs import Inputs
from mining.brakes.diagnosis.raw_logs.believed_faults import weigh_faults
from mining.brakes.diagnosis.raw_logs.phases import CHANGING
from mining.brakes.diagnosis.rule_matching import Allowed, fire, fire_partly
from mining.brakes.diagnosis.rulebook import Rulebook
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.diagnosis.states import NO_RULE, State
from mining.brakes.diagnosis.verdicts import Verdicts

__all__ = ["Verdicts", "fire", "judge"]


def judge(log: PhasedLog, rulebook: Rulebook, limits: dict[str, Bounds]) -> Verdicts:
    alarms, inputs = _alarms(log, limits), Inputs(log, rulebook)
    limits_alone = LimitsAlone(inputs, rulebook, limits)
    needed = {*limits_alone.limited, *rulebook.features, *PHASE_CHANNELS}

    @cache  # the station's channels are shared by all shoes
    def strange(key: str) -> np.ndarray:
        low, high = rulebook.ranges[channel(key).feature]
        return (inputs.held(key) < low) | (inputs.held(key) > high)

    rules = np.empty((len(log.parts), len(log)), np.int32 if len(rulebook.all_rules) >= 2**15 else np.int16)
    states, lasting = np.empty(rules.shape, np.uint8), np.zeros(rules.shape, bool)
    for part, fired, state, lasted in zip(log.parts, rules, states, lasting, strict=True):
        elsewhere, places = ~log.rows_about(part), log.places_of(part)
        fired[:], state[:] = _by_rule(inputs, rulebook, part, limits_alone)
        fired[elsewhere], state[elsewhere] = NO_RULE, State.ABSENT
        lasted[:] = weigh_faults(inputs, rulebook, part, fired, state)
        for feature, key in inputs.keys[part].items():
            if feature in rulebook.ranges:
                _raise_to(state, State.STRANGE, strange(key))
            if feature in needed and key in log.dead:
                _raise_to(state, State.DEAD_SENSOR, log.dead[key])
        for check, exceeded in alarms.items():
            if channel(check.channel).place in places:
                _raise_to(state, State.ALARM, exceeded)
        state[elsewhere] = State.ABSENT
    overall, alarmed = states.max(axis=0), _stacked(list(alarms.values()), len(log))
    _raise_to(overall, State.ALARM, np.logical_or.reduce(alarmed))  # a disc may have no shoe in this log
    features, sources, unchecked = limits_alone.coverage(bool((states == State.WITHIN_LIMITS).any()))
    return Verdicts(
        rules=rules,
        states=states,
        overall=overall,
        lasting=lasting,
        checks=list(alarms),
        alarms=alarmed,
        values=[log.readings.channels[check.channel][exceeded] for check, exceeded in alarms.items()],
        dead_keys=list(log.dead),
        dead=_stacked(list(log.dead.values()), len(log)),
        features=features,
        sources=sources,
        unchecked=unchecked,
    )


def _alarms(log: PhasedLog, limits: dict[str, Bounds]) -> dict[LimitCheck, np.ndarray]:
    """Where each limit is exceeded. One reading is enough, whereas a model's fault must last."""
    found = {}
    for check in checks_for(list(log.readings.channels), limits):
        exceeded = check.exceeded(log.readings.channels[check.channel])
        if exceeded.any() and (exceeded := exceeded & log.checked(check)).any():
            found[check] = exceeded
    return found


def _by_rule(inputs: Inputs, rulebook: Rulebook, part: str, limits_alone: LimitsAlone) -> tuple[np.ndarray, np.ndarray]:
    """The rule that each reading meets, and the state that follows from it."""
    log, keys = inputs.log, inputs.keys[part]
    columns = {feature: inputs.held(keys[feature]) for feature in rulebook.features if feature in keys}
    fired, allowed = fire(rulebook.rules, columns, len(log)), Allowed(columns, len(log))
    is_undecided = NO_RULE in fired
    if is_undecided and len(rows := np.flatnonzero((fired == NO_RULE) & ~allowed.any_of(rulebook.healthy))):
        # Whatever the missing values are, these readings are faults.
        fired[rows] = fire_partly(rulebook, {name: values[rows] for name, values in columns.items()}, len(rows))
    healthy = State.NORMAL if rulebook.normal_labels else State.UNRATED
    of_rules = [State.FAULT if rulebook.is_fault(rule) else healthy for rule in rulebook.rules]
    of_partial_rules = [State.FAULT] * len(rulebook.partial_rules)
    state = np.array([*of_rules, *of_partial_rules, State.MISSING], np.uint8)[fired]  # NO_RULE indexes the last
    if is_undecided:
        limits_alone.judge(part, allowed, state)
    if log.phases is not None:
        _raise_to(state, State.CHANGING, log.phases == CHANGING)
    return fired, state


def _stacked(masks: list[np.ndarray], length: int) -> np.ndarray:
    return np.array(masks, bool).reshape(len(masks), length)


def _raise_to(states: np.ndarray, state: State, where: np.ndarray) -> None:
    if where.any():
        np.maximum(states, where * np.uint8(state), out=states)
