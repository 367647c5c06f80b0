"""Verdicts in words, for pages, downloads, the API and the command."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from inspections.brakelogs.channels import OTHER, channel, place_name
from inspections.brakelogs.limits import LimitCheck
from inspections.brakelogs.readings import Readings
from mining.brakes.diagnosis.faults import fault_for, label_name
from mining.brakes.diagnosis.rulebook import Rule, Rulebook
from mining.brakes.diagnosis.states import NO_RULE, STATUSES, State
from mining.brakes.diagnosis.verdicts import Verdicts
from qizhongjixie.messages import Message

_CHECK_THE_LIMIT = Message("Check what is over its limit. If that is confirmed, put it right before hoisting.")
_CHECK_THE_RULE = Message("Check the channels that the rule names.")


class Alarm(NamedTuple):
    check: LimitCheck
    value: float

    @property
    def message(self) -> Message:
        return self.check.describe(self.value)

    def to_json(self) -> dict[str, Any]:
        return {"channel": self.check.channel, "value": self.value, "side": self.check.side, "limit": self.check.limit}


class Finding(NamedTuple):
    """The diagnosis of one part. A whole reading takes that of its worst part."""

    part: str
    state: State
    number: int | None  # of the rule, from 1; None for a partial rule, which is none of the tree's
    rule: Rule | None

    @property
    def status_name(self) -> Message:
        return STATUSES[self.state.status]

    @property
    def fault_name(self) -> Message | None:
        return label_name(self.rule.label) if self.rule else None

    @property
    def place_name(self) -> Message:
        return place_name(self.part)

    @property
    def advice(self) -> Message | None:
        if self.rule and self.state in {State.FAULT, State.CARRIED}:
            return fault.check if (fault := fault_for(self.rule.label)) else _CHECK_THE_RULE
        return _CHECK_THE_LIMIT if self.state == State.ALARM else None

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.state.status,
            "fault": self.rule.label if self.rule else None,
            "confidence": round(self.rule.confidence, 4) if self.rule and self.number else None,
            "rule": self.number,
        } | ({"reason": self.state.name.lower()} if self.state.reason else {})


class Coverage(NamedTuple):
    """The features whose limits were checked, and those that the rules or the limits would have needed too."""

    checked: list[str]
    unchecked: list[str]

    def describe(self) -> list[Message]:
        checked, unchecked = ([channel(feature).name for feature in features] for features in self)
        said = [Message("Checked: %(channels)s.", channels=checked)]
        return said + ([Message("Not checked: %(channels)s.", channels=unchecked)] if unchecked else [])

    def to_json(self) -> dict[str, list[str]]:
        checked, unchecked = ([feature.removeprefix(OTHER) for feature in features] for features in self)
        return {"checked": checked, "not_checked": unchecked}


class Described(NamedTuple):
    position: int
    row: int
    time: str
    worst: Finding
    faults: list[Finding]  # of each part that has one, where the log has several parts
    alarms: list[Alarm]
    dead: list[str]  # the keys of the dead sensors
    coverage: Coverage | None  # of a reading that is within limits

    def details(self) -> list[Message]:
        places = defaultdict(list)
        for each in self.faults:
            places[each.fault_name].append(each.place_name)
        named = [Message("%(place)s: %(fault)s", place=where, fault=fault) for fault, where in places.items()]
        if not named and self.worst.fault_name and self.worst.state in {State.FAULT, State.CARRIED, State.UNRATED}:
            named = [self.worst.fault_name]
        named += filter(None, [self.worst.state.reason])
        if self.dead:
            named.append(Message("Dead sensor: %(channels)s.", channels=[channel(key).name for key in self.dead]))
        return [*named, *(self.coverage.describe() if self.coverage else []), *(alarm.message for alarm in self.alarms)]

    def to_json(self) -> dict[str, Any]:
        faults = {"faults": [{"part": each.part} | each.to_json() for each in self.faults]} if self.faults else {}
        dead = {"dead_sensors": self.dead} if self.dead else {}
        coverage = self.coverage.to_json() if self.coverage else {}
        return self.worst.to_json() | faults | dead | coverage | {"alarms": [alarm.to_json() for alarm in self.alarms]}


@dataclass(frozen=True)
class Outcomes:
    """A diagnosed log. Of `readings` it needs only the rows and times."""

    readings: Readings
    parts: list[str]
    rulebook: Rulebook
    verdicts: Verdicts

    def finding(self, part: int, position: int, state: int | None = None) -> Finding:
        index = int(self.verdicts.rules[part, position])
        rule = None if index == NO_RULE else self.rulebook.all_rules[index]
        number = index + 1 if 0 <= index < len(self.rulebook.rules) else None
        return Finding(self.parts[part], State(state or self.verdicts.states[part, position]), number, rule)

    def coverage(self, position: int, part: int | None = None) -> Coverage:
        """What was and was not checked for a part. For a whole reading, what one shoe lacks was not checked."""
        verdicts = self.verdicts
        parts = np.flatnonzero(verdicts.states[:, position] != State.ABSENT) if part is None else [part]
        sources = verdicts.sources[parts]
        missed = np.append(verdicts.unchecked[:, position], True)[sources]
        return Coverage(
            [feature for feature, lacks in zip(verdicts.features, missed.T, strict=True) if not lacks.any()],
            [feature for feature, lacks in zip(verdicts.features, missed.T, strict=True) if lacks.any()],
        )

    def alarms(self, position: int) -> list[Alarm]:
        verdicts = self.verdicts
        return [
            Alarm(verdicts.checks[index], float(verdicts.values[index][self._alarmed[index].searchsorted(position)]))
            for index in np.flatnonzero(verdicts.alarms[:, position])
        ]

    @cached_property
    def _alarmed(self) -> list[np.ndarray]:
        return [np.flatnonzero(exceeded) for exceeded in self.verdicts.alarms]

    def describe(self, positions: Iterable[int]) -> Iterator[Described]:
        readings, verdicts = self.readings, self.verdicts
        for position in positions:
            states = verdicts.states[:, position].tolist()
            faulty = [part for part, state in enumerate(states) if state == State.FAULT and len(states) > 1]
            yield Described(
                int(position),
                int(readings.rows[position]),
                readings.time_text(position),
                self.finding(states.index(max(states)), position, verdicts.overall[position]),
                [self.finding(part, position) for part in faulty],
                self.alarms(position),
                [verdicts.dead_keys[index] for index in np.flatnonzero(verdicts.dead[:, position])],
                self.coverage(position) if verdicts.overall[position] == State.WITHIN_LIMITS else None,
            )

    def having(self, status: str) -> np.ndarray:
        """Which readings have a status. A fault that is also over a limit counts as both."""
        if status == "alarm":
            return np.logical_or.reduce(self.verdicts.alarms)
        return np.array([status not in STATUSES or status == state.status for state in State])[self.verdicts.overall]

    def positions(self, status: str, window: range) -> np.ndarray:
        return np.flatnonzero(self.having(status)[window.start : window.stop]) + window.start

    def counts(self) -> dict[str, int]:
        return {status: int(np.count_nonzero(self.having(status))) for status in STATUSES}
