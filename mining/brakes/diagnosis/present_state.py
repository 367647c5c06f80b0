"""A brake's present state: the faults and alarms not yet cleared, and each channel's last measurement."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from inspections.brakelogs.channels import channel
from inspections.brakelogs.limits import Bounds, LimitCheck, Setup, amount
from mining.brakes.diagnosis.episodes import Run
from mining.brakes.diagnosis.fault_evidence import DEAD
from mining.brakes.diagnosis.faults import fault_for, label_name
from mining.brakes.diagnosis.judging import judge
from mining.brakes.diagnosis.rulebook import Rulebook
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.diagnosis.states import STATUSES, State
from mining.brakes.diagnosis.stops import STOP_FEATURES
from mining.brakes.diagnosis.wording import Alarm, Coverage, Finding, Outcomes
from qizhongjixie.messages import Message


class Latest(NamedTuple):
    """A channel's last measurement. NaN where it has gone blank or dead, or a stop's figure may be over a limit."""

    tick: int
    value: float
    derived: bool


class Part(NamedTuple):
    finding: Finding
    faults: list[str]  # the labels that stand
    doubt: Message | None
    values: list[tuple[Message, str]]
    coverage: Coverage
    measured: int | None  # when its own channels last were

    @property
    def status(self) -> str:
        return self.finding.state.status

    @property
    def fault_names(self) -> list[Message]:
        return [label_name(label) for label in self.faults]

    @property
    def advice(self) -> list[Message]:
        known = [fault.check for label in self.faults if (fault := fault_for(label))]
        return known or list(filter(None, [self.finding.advice]))

    def to_json(self) -> dict[str, Any]:
        verdict = self.finding.to_json()
        faults = {"fault": verdict["fault"] or next(iter(self.faults), None), "faults": self.faults}
        return {"part": self.finding.part} | verdict | faults | self.coverage.to_json()


class Present(NamedTuple):
    status: str
    parts: list[Part]
    alarms: list[Alarm]
    dead: list[str]  # the keys of channels

    @property
    def alarm_messages(self) -> list[Message]:
        return [alarm.message for alarm in self.alarms]


def present_state(
    latest: dict[str, Latest], standing: list[Run] | None, rulebook: Rulebook, limits: dict[str, Bounds], setup: Setup
) -> Present:
    """`standing` is None for values that were typed, where a fault need not have lasted."""
    if not latest:
        return Present("unknown", [], [], [])
    values, derived = {key: each.value for key, each in latest.items()}, {key for key in latest if latest[key].derived}
    log = PhasedLog.of_latest(values, derived, setup)
    outcomes = Outcomes(log.readings, log.parts, rulebook, judge(log, rulebook, limits))
    alarms = _alarms(outcomes.alarms(0), standing or [])
    parts = [_part(log, outcomes, index, latest, standing, alarms, limits) for index in range(len(log.parts))]
    dead = [*log.dead, *(run.trouble.channel for run in standing or [] if run.trouble.side == DEAD)]
    statuses = {part.status for part in parts} | {_status_of(run) for run in standing or []}
    status = next(each for each in STATUSES if each in statuses or (each == "alarm" and alarms))
    return Present(status, parts, alarms, dead)


def _status_of(run: Run) -> str:
    return "fault" if run.trouble.label else "unknown" if run.limit is None else "alarm"


def _alarms(now: list[Alarm], standing: list[Run]) -> list[Alarm]:
    """With the latest value where that is over the limit, and otherwise with the episode's peak."""
    earlier = [
        Alarm(LimitCheck(run.trouble.channel, run.trouble.side, run.limit), run.peak)
        for run in standing
        if run.limit is not None and run.peak is not None
    ]
    return list({alarm.check: alarm for alarm in [*earlier, *now]}.values())


def _part(
    log: PhasedLog,
    outcomes: Outcomes,
    index: int,
    latest: dict[str, Latest],
    standing: list[Run] | None,
    alarms: list[Alarm],
    limits: dict[str, Bounds],
) -> Part:
    finding, places = outcomes.finding(index, 0), log.places_of(log.parts[index])
    if standing is None:
        faults = [finding.rule.label] if finding.rule and finding.state == State.FAULT else []
    else:
        faults = list(dict.fromkeys(run.trouble.label for run in standing if _is_fault_at(run, places)))
    over = any(channel(alarm.check.channel).place in places for alarm in alarms)
    dead = any(run.trouble.side == DEAD and run.trouble.place in places for run in standing or [])
    keys = log.keys_of(finding.part)
    figures = [latest[keys[feature]] for feature in STOP_FEATURES if feature in keys]
    if any(each.derived and np.isnan(each.value) for each in figures):
        finding = finding._replace(state=max(finding.state, State.UNPROVEN))
    finding = _with_standing(finding, faults, over, dead)
    values = {feature: value for feature, key in keys.items() if not np.isnan(value := log.held(key)[0])}
    limited = [feature for feature, bounds in limits.items() if bounds != Bounds()]
    rulebook = outcomes.rulebook
    shown = [each.feature for each in finding.rule.conditions] if finding.rule else [*rulebook.features, *limited]
    own = [latest[keys[feature]].tick for feature in values if channel(keys[feature]).place == finding.part]
    return Part(
        finding,
        faults,
        None if faults or over else _doubt(finding, rulebook, values),
        [(channel(each).name, amount(values[each], channel(each).unit, 4)) for each in _among(shown, values)[:6]],
        Coverage(
            _among(limited, values),
            [feature for feature in dict.fromkeys([*rulebook.features, *limited]) if feature not in values],
        ),
        max(own, default=None),
    )


def _is_fault_at(run: Run, places: list[str]) -> bool:
    return bool(run.trouble.label) and run.trouble.place in places


def _with_standing(finding: Finding, faults: list[str], over: bool, dead: bool) -> Finding:
    """Apply the uncleared troubles, which override the latest values. A fault only in those values is brief."""
    if faults:
        agrees = finding.rule and finding.rule.label in faults
        return finding._replace(state=State.FAULT) if agrees else Finding(finding.part, State.FAULT, None, None)
    state = State.BRIEF if finding.state == State.FAULT else finding.state
    return finding._replace(state=State.ALARM if over else State.DEAD_SENSOR if dead else state)


def _among(features: Sequence[str], values: dict[str, float]) -> list[str]:
    return [feature for feature in dict.fromkeys(features) if feature in values]


def _doubt(finding: Finding, rulebook: Rulebook, values: dict[str, float]) -> Message | None:
    """What a person should know before believing the finding, with the channels concerned."""
    outside = [
        channel(feature).name
        for feature, (low, high) in rulebook.ranges.items()
        if feature in values and not low <= values[feature] <= high
    ]
    if outside:
        return Message("Far outside what the model was trained on: %(channels)s.", channels=outside)
    if finding.state == State.MISSING and (needed := _needed(rulebook, values)):
        return Message("The rules need a measurement of: %(channels)s.", channels=needed)
    return finding.state.reason


def _needed(rulebook: Rulebook, values: dict[str, float]) -> list[Message]:
    """The missing features of the rules that the known values still allow."""
    possible = [
        rule
        for rule in rulebook.rules
        if not any(
            (above is not None and values[feature] <= above) or (up_to is not None and values[feature] > up_to)
            for feature, above, up_to in rule.conditions
            if feature in values
        )
    ]
    features = dict.fromkeys(condition.feature for rule in possible for condition in rule.conditions)
    return [channel(feature).name for feature in features if feature not in values]
