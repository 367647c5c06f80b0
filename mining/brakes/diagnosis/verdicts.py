"""The result of judging a log. With the rulebook, it is enough to show the diagnosis without the readings."""

import json
from typing import NamedTuple, Self

import numpy as np

from inspections.brakelogs.limits import LimitCheck

_MASKS = ("lasting", "alarms", "dead", "unchecked")


class Verdicts(NamedTuple):
    rules: np.ndarray  # [part, reading]: an index into the rulebook's `all_rules`, or NO_RULE
    states: np.ndarray  # [part, reading]
    overall: np.ndarray  # [reading]: the worst state
    lasting: np.ndarray  # [part, reading]: a fault that has lasted long enough for an episode
    checks: list[LimitCheck]  # those that fired anywhere
    alarms: np.ndarray  # [check, reading]
    values: list[np.ndarray]  # for each check, the value at each of its alarms
    dead_keys: list[str]
    dead: np.ndarray  # [dead key, reading]
    # Which limits a "within limits" reading was checked against. All three are empty if there is no such reading.
    features: list[str]
    sources: np.ndarray  # [part, feature]: a row of `unchecked`, or -1 if the part never has it checked
    unchecked: np.ndarray  # [row, reading]

    def to_arrays(self) -> dict[str, np.ndarray]:
        names = json.dumps([self.checks, self.dead_keys, self.features])
        return {name: np.packbits(getattr(self, name), axis=1) for name in _MASKS} | {
            "rules": self.rules,
            "states": self.states,
            "overall": self.overall,
            "values": np.concatenate([np.zeros(0), *self.values]),
            "sources": self.sources,
            "names": np.frombuffer(names.encode(), np.uint8),
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        checks, dead_keys, features = json.loads(arrays["names"].tobytes())
        masks = {name: np.unpackbits(arrays[name], axis=1, count=len(arrays["overall"])).view(bool) for name in _MASKS}
        return cls(
            rules=arrays["rules"],
            states=arrays["states"],
            overall=arrays["overall"],
            checks=[LimitCheck(*check) for check in checks],
            values=np.split(arrays["values"], np.count_nonzero(masks["alarms"], axis=1).cumsum())[:-1],
            dead_keys=dead_keys,
            features=features,
            sources=arrays["sources"],
            **masks,
        )
