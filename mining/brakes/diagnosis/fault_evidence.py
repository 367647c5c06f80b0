"""For each fault, alarm and dead sensor: which readings show it, and which show that it is gone."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from inspections.brakelogs.channels import channel
from inspections.brakelogs.limits import Bounds, checks_for
from mining.brakes.diagnosis.inputs import Inputs
from mining.brakes.diagnosis.raw_logs.lasting_faults import Measurements
from mining.brakes.diagnosis.rulebook import Rule, Rulebook, Signs
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.diagnosis.verdicts import Verdicts

DEAD = "dead"


class Trouble(NamedTuple):
    place: str
    label: str = ""  # of a fault
    channel: str = ""  # of an alarm or a dead sensor
    side: str = ""  # "above", "below" or DEAD


class Evidence(NamedTuple):
    trouble: Trouble
    shown: np.ndarray
    sound: np.ndarray  # never where it is shown
    values: np.ndarray | None
    direction: int  # 1 where higher values are worse, and otherwise -1
    limit: float | None


def evidence(log: PhasedLog, rulebook: Rulebook, limits: dict[str, Bounds], verdicts: Verdicts) -> Iterator[Evidence]:
    """For every trouble that these readings could show or clear. Masks may be shared, so change none."""
    yield from _faults(log, rulebook, verdicts)
    channels, nowhere = log.readings.channels, np.zeros(len(log), bool)
    alarms = dict(zip(verdicts.checks, verdicts.alarms, strict=True))
    for check in checks_for(list(channels), limits):
        key, values = check.channel, channels[check.channel]
        within = values <= check.limit if check.side == "above" else values >= check.limit
        trouble, direction = Trouble(channel(key).place, "", key, check.side), 1 if check.side == "above" else -1
        yield Evidence(
            trouble, alarms.get(check, nowhere), within & log.meaningful(key), values, direction, check.limit
        )
    for key, values in channels.items():
        if key not in log.derived:
            trouble = Trouble(channel(key).place, "", key, DEAD)
            # A gauge that stays low looks the same dead as alive, until the brake is released.
            is_line = key == log.line and "speed" in channels
            alive = values > log.setup.applied_below if is_line else ~np.isnan(values)
            yield Evidence(trouble, log.dead.get(key, nowhere), alive, None, -1, None)


def _faults(log: PhasedLog, rulebook: Rulebook, verdicts: Verdicts) -> Iterator[Evidence]:
    """A fault of the station or of a disc is one trouble, however many shoes show it."""
    inputs, nowhere = Inputs(log, rulebook), np.zeros(len(log), bool)
    shown = _shown(inputs, rulebook, verdicts)
    without = cache(lambda index, signs: _without(inputs, inputs.keys[log.parts[index]], signs))
    for trouble, (index, (main, *rarer)) in _possible(inputs, rulebook).items():
        keys, sound = inputs.keys[log.parts[index]], without(index, main)
        for signs in rarer:
            # A rarer form of the fault may show only in another phase, so use its last measurement.
            gone = [sign.breaches()[0].holds(inputs.held(keys[sign.feature])) for sign in signs if sign.feature in keys]
            sound = sound & np.any(gone, axis=0)
        if len(rulebook.healthy) != 1:
            sound = sound | _healthy(inputs, rulebook, index, main, verdicts)
        # An episode's peak is that of its first sign, unless that is a range with no worse end.
        key = keys.get(main[0].feature) if main and len(main[0].breaches()) == 1 else None
        hits, direction = shown.get(trouble, nowhere), 1 if key and main[0].up_to is None else -1
        yield Evidence(trouble, hits, sound & ~hits, inputs.held(key) if key else None, direction, None)


def _possible(inputs: Inputs, rulebook: Rulebook) -> dict[Trouble, tuple[int, list[Signs]]]:
    """The faults that these channels could show: each with its first part, and its signs, the commonest first."""
    found: dict[Trouble, tuple[int, list[Signs]]] = {}
    for index, part in enumerate(inputs.log.parts):
        for rule in rulebook.partial_rules.values():
            if any(sign.feature in inputs.keys[part] for sign in rule.conditions) or not rule.conditions:
                first, forms = found.setdefault(_trouble(inputs, rule.conditions, rule, part), (index, []))
                if first == index and rule.conditions not in forms:
                    forms.append(rule.conditions)
    return found


def _shown(inputs: Inputs, rulebook: Rulebook, verdicts: Verdicts) -> dict[Trouble, np.ndarray]:
    """The faults that have lasted, and where."""
    found: dict[Trouble, np.ndarray] = defaultdict(lambda: np.zeros(len(inputs.log), bool))
    for part, fired, lasted in zip(inputs.log.parts, verdicts.rules, verdicts.lasting, strict=True):
        rows = np.flatnonzero(lasted)
        for number in np.flatnonzero(np.bincount(fired[rows])):
            rule = rulebook.all_rules[number]
            found[_trouble(inputs, rulebook.signs(rule), rule, part)][rows[fired[rows] == number]] = True
    return found


def _trouble(inputs: Inputs, signs: Signs, rule: Rule, part: str) -> Trouble:
    return Trouble(inputs.place({sign.feature for sign in signs}, part), rule.label)


def _without(inputs: Inputs, keys: dict[str, str], signs: Signs) -> np.ndarray:
    """Where none of the signs is there, and the first is measured."""
    found = np.zeros(len(inputs.log), bool)
    if not signs or any(sign.feature not in keys for sign in signs):
        return found
    key, opposite = keys[signs[0].feature], signs[0].breaches()
    at = np.flatnonzero(inputs.live(key))
    values = inputs.held(key)[at]
    gone = ~signs[0].holds(values)
    for sign in signs[1:]:
        other = inputs.held(keys[sign.feature])[at]
        gone &= ~sign.holds(other) & ~np.isnan(other)
    if inputs.log.phases is not None and key not in inputs.of_stops:
        margin = 0.0 if gone.all() else inputs.margin(key, signs[0])
        clear = gone if not margin else np.any([each.holds(values, margin) for each in opposite], axis=0)
        gone = Measurements(at, inputs.log.sampling, [inputs.log.source(key)]).sound(gone, clear)
    found[at] = gone
    return found


def _healthy(inputs: Inputs, rulebook: Rulebook, part: int, signs: Signs, verdicts: Verdicts) -> np.ndarray:
    """Where the first sign is measured and the model calls the part healthy, by whichever of its rules."""
    found = np.zeros(len(inputs.log), bool)
    if signs and (key := inputs.keys[inputs.log.parts[part]].get(signs[0].feature)):
        healthy = np.zeros(len(rulebook.all_rules) + 1, bool)
        healthy[: len(rulebook.rules)] = [not rulebook.is_fault(rule) for rule in rulebook.rules]
        at = np.flatnonzero(inputs.live(key))
        calm = healthy[verdicts.rules[part, at]]
        if inputs.log.phases is not None and key not in inputs.of_stops:
            calm = Measurements(at, inputs.log.sampling, [inputs.log.source(key)]).sound(calm, np.zeros_like(calm))
        found[at] = calm
    return found
