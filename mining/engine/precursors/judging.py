"""Which candidates to trust: beyond chance, pointing forwards in time, and no echo of a stronger rule."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from mining.engine.precursors.coverage import Clock
from mining.engine.precursors.evidence import Evidence, Trials, tilted, weigh
from mining.engine.precursors.exposure import BOTH, NEITHER, NO_SPANS, ONLY_MAIN, ONLY_OTHER, Spans, exposure_trials
from mining.engine.precursors.log import BURST_DAYS, Events
from mining.engine.precursors.occasions import occasion_trials, repeat_trials
from mining.engine.precursors.records import ROLES, VISIT_AFTER_GRAVER, Search
from mining.engine.precursors.screening import FEWEST_CRANES, FEWEST_FOLLOWED, Candidate

LEAST_ODDS_RATIO = 1.3
INCIDENT_DAYS = 1  # a stop may pass midnight, so the next day's rows may be the same incident
LEAD_SHARE = 0.55  # the excess of "after" over "before" needed, as a share of a true rule's; a shared cause has none
ECHO_Z = 2.58  # one-sided p of 0.005, for what is left of a rule without a stronger one's share
DIGITS = 6  # z is compared to this many, as the order of a sum moves its last ones


@dataclass
class Outcome:
    """The events of one `then`. Tests count the `onsets` of its bursts, and users see `every` one."""

    search: Search
    every: Events

    @cached_property
    def onsets(self) -> Events:
        return self.every.onsets(self.search.burst_days)

    @cached_property
    def clock(self) -> Clock:
        return self.search.clock(*self.onsets)

    def trials(self, main: Spans, other: Spans, hit: list[int], miss: list[int]) -> Trials:
        return exposure_trials(self.search.coverage, self.clock, self.onsets, main, other, hit, miss)


class Rule:
    """A candidate, with the trials that are `tested` and the occasions that are `stated` to users."""

    def __init__(self, pair: Candidate, firsts: Events, outcome: Outcome) -> None:
        self.pair, self.firsts, self.outcome, self.search = pair, firsts, outcome, outcome.search
        self.is_repeat = pair.first == pair.then
        self.windows = Spans(firsts, 0, pair.window)
        if self.is_repeat:
            self.tested = repeat_trials(self.search, outcome.clock, firsts, firsts.crane, BURST_DAYS, pair.window)
        else:
            self.tested = outcome.trials(self.windows, self._unfair_days(), hit=[ONLY_MAIN, BOTH], miss=[NEITHER])
        self.evidence = self.weigh(self.tested)
        # Rivals are ranked by likelihood, as one busy crane can make the dispersion of either unsteady.
        self.strength = round(self.evidence.z * math.sqrt(self.evidence.dispersion), DIGITS)

    def _unfair_days(self) -> Spans:
        """The visits to leave out of the comparison.

        One is the first's own visit, as findings of one visit go together. For a rule within one item, another is any
        visit after the defect was already grave, since it can then no longer become so.
        """
        if not self.search.at_visits:
            return NO_SPANS
        item, keys = self.pair.first // ROLES, self.firsts.keys()
        if item == self.pair.then // ROLES:
            keys = np.union1d(keys, self.search.events(ROLES * item + VISIT_AFTER_GRAVER).keys())
        return Spans(Events.from_keys(keys), -1, 0)

    def weigh(self, trials: Trials) -> Evidence:
        return weigh(trials, self.search.cranes, self.pair.background)

    @cached_property
    def stated(self) -> Trials:
        search, firsts, thens = self.search, self.firsts, self.outcome.every
        clock = search.clock(*thens)
        if self.is_repeat:
            return repeat_trials(search, clock, thens, thens.crane, 0, self.pair.window)
        if search.at_visits:  # Count only cranes on which the `then` item was ever found graver.
            firsts = firsts.where(np.isin(firsts.crane // search.cranes, thens.crane // search.cranes))
        return occasion_trials(search, clock, firsts, thens, self.pair.window)


def trusted_rules(search: Search, candidates: list[Candidate], needed_z: float) -> list[Rule]:
    rules = []
    for then, of_then in groupby(sorted(candidates, key=lambda pair: (pair.then, pair)), lambda pair: pair.then):
        outcome = Outcome(search, search.events(then))
        for first, pairs in groupby(of_then, lambda pair: pair.first):
            firsts = search.events(first)
            tried = (Rule(pair, firsts, outcome) for pair in pairs)
            passed = [rule for rule in tried if _is_beyond_chance(rule.evidence, needed_z)]
            best = max(passed, key=lambda rule: (rule.strength, -rule.pair.window), default=None)
            if best and (best.is_repeat or _points_forwards(best, needed_z)) and _can_be_stated(best):
                rules.append(best)
    # An echo may itself have an echo, so every stronger rule can explain one, whether or not it is kept.
    causes = [rule for rule in rules if not rule.is_repeat]
    return [
        rule for rule in rules if not any(_is_echo(rule, cause) for cause in causes if cause.strength > rule.strength)
    ]


def _is_beyond_chance(evidence: Evidence, needed_z: float) -> bool:
    return evidence.z >= needed_z and evidence.odds_ratio >= LEAST_ODDS_RATIO


def _can_be_stated(rule: Rule) -> bool:
    """The sentence that users read must show an excess too, and rest on several cranes."""
    cranes = rule.stated.crane[rule.stated.is_hit] % rule.search.cranes
    is_enough = len(cranes) >= FEWEST_FOLLOWED and np.count_nonzero(np.bincount(cranes)) >= FEWEST_CRANES
    return bool(is_enough and len(cranes) > rule.stated.chance.sum())


def _points_forwards(rule: Rule, needed_z: float) -> bool:
    """Whether `then` comes after `first` more than before it. A shared cause, such as age, favours neither order."""
    window = rule.pair.window
    if rule.search.at_visits:
        after, before = rule.windows, Spans(rule.firsts, -window - 1, -1)
    else:
        incident = INCIDENT_DAYS if window > INCIDENT_DAYS else 0
        after, before = Spans(rule.firsts, incident, window), Spans(rule.firsts, -window, 0)
    trials = rule.outcome.trials(after, before, hit=[ONLY_MAIN], miss=[ONLY_OTHER])
    # If the records cover no time before the firsts, every trial is a sure hit, and no excess is required.
    promised = np.sum(tilted(trials.chance, rule.evidence.odds_ratio) - trials.chance)
    needed = min(LEAD_SHARE * promised, needed_z * math.sqrt(trials.variance * rule.evidence.dispersion))
    excess = trials.is_hit.sum() - trials.chance.sum()
    return bool(trials.is_hit.any() and round(excess - needed, DIGITS) >= 0)


def _is_echo(rule: Rule, cause: Rule) -> bool:
    """Whether a rule fades once the events that a stronger rule explains are left out."""
    window = cause.pair.window
    if rule.pair.then == cause.pair.then and rule.is_repeat:
        rest = _away_from(rule.tested, cause.firsts, window, rule.pair.window)
    elif rule.pair.then == cause.pair.then:
        rest = rule.outcome.trials(rule.windows, cause.windows, hit=[ONLY_MAIN], miss=[NEITHER])
    elif rule.pair.first == cause.pair.first and not rule.is_repeat:
        incident = 0 if rule.search.at_visits else INCIDENT_DAYS
        rest = _away_from(rule.tested, cause.outcome.every, incident, incident)
    else:
        return False
    return not _is_beyond_chance(rule.weigh(rest), ECHO_Z)


def _away_from(trials: Trials, events: Events, before: int, after: int) -> Trials:
    keys, near = trials.events.keys(), events.keys()
    return trials.where(np.searchsorted(near, keys - before) == np.searchsorted(near, keys + after, "right"))
