"""For a log that lacks channels that the model needs: judge by limits alone, and record which were checked."""

import numpy as np

from inspections.brakelogs.channels import channel
from inspections.brakelogs.limits import Bounds, checks_for
from mining.brakes.diagnosis.inputs import Inputs
from mining.brakes.diagnosis.raw_logs.phases import RESIDUAL
from mining.brakes.diagnosis.rule_matching import Allowed
from mining.brakes.diagnosis.rulebook import VENTED_UP_TO, Rulebook
from mining.brakes.diagnosis.states import State
from mining.brakes.diagnosis.stops import STOP_FEATURES


class LimitsAlone:
    def __init__(self, inputs: Inputs, rulebook: Rulebook, limits: dict[str, Bounds]) -> None:
        self.inputs, self.log, self.rulebook, self.limits = inputs, inputs.log, rulebook, limits
        self.limited = {feature for feature, bounds in limits.items() if bounds != Bounds()}

    def judge(self, part: str, allowed: Allowed, state: np.ndarray) -> None:
        """Replace MISSING in `state` where a healthy rule fails only because the log never has some channel."""
        rows = (state == State.MISSING) & self._might_be_healthy(part, allowed)
        if not rows.any():
            return
        log, (checked, exceeded) = self.log, np.zeros((2, len(state)), bool)
        for feature, key in log.keys_of(part).items():
            if feature in self.limited:
                values = self._compared(key)
                checked |= ~np.isnan(values)
                for check in checks_for([key], self.limits):
                    exceeded |= check.exceeded(values)
            if (feature in self.limited or feature in self.rulebook.features) and feature not in STOP_FEATURES:
                # A blank cell in a channel that the log does have may hide anything.
                rows &= ~np.isnan(log.readings.channels[log.source(key)])
                if log.meaningful(key).any():
                    rows &= ~np.isnan(log.held(key))
        state[rows & checked] = State.WITHIN_LIMITS
        state[rows & exceeded] = State.CARRIED  # or ALARM, later, where that value is this reading's own

    def coverage(self, is_needed: bool) -> tuple[list[str], np.ndarray, np.ndarray]:
        """The `features`, `sources` and `unchecked` of `Verdicts`."""
        log = self.log
        named = {*self.rulebook.features, *({channel(key).feature for key in log.readings.channels} & self.limited)}
        features = sorted(named, key=lambda name: (channel(name).order, name)) if is_needed else []
        sources, rows = np.full((len(log.parts), len(features)), -1, np.int16), dict[str, int]()
        for part, own in zip(log.parts, sources, strict=True):
            for column, feature in enumerate(features):
                if feature in self.limited and (key := log.key_for(feature, part)):
                    own[column] = rows.setdefault(key, len(rows))
        unchecked = np.array([np.isnan(self._compared(key)) for key in rows], bool)
        return features, sources, unchecked.reshape(len(rows), len(log))

    def _might_be_healthy(self, part: str, allowed: Allowed) -> np.ndarray:
        healthy, keys = self.rulebook.healthy, self.inputs.keys[part]
        found = allowed.any_of([rule for rule in healthy if any(each.feature not in keys for each in rule.conditions)])
        if self.inputs.may_be_vented:  # the model was not given this pressure
            found |= (self.log.held(RESIDUAL) <= VENTED_UP_TO) & allowed.any_of(healthy)
        return found

    def _compared(self, key: str) -> np.ndarray:
        """The values to compare with a limit. A safety stop's figure is not carried over to later readings."""
        return self.log.stop_figure(key, self.limits) if key in self.log.stop_figures else self.log.held(key)
