"""One outcome's terms: accept the best explanation, allow for it, look again; then reconsider each given the others."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

import numpy as np
import pandas as pd

from mining.engine.signals.fleet import AGE, INSPECTOR, TYPE
from mining.engine.signals.groups import Key
from mining.engine.signals.judging import Trial, is_large
from mining.engine.signals.model import Model
from mining.engine.signals.screening import Candidate, screen
from mining.engine.signals.search_space import Space, Term, steps_of

MOST_TERMS = 20
# So many candidates are fitted side by side, and after so many have failed the rest are taken to fail too.
MOST_RIVALS, MOST_FAILURES = 5, 15
# A rival is near while it has this share of the best one's merit, or lacks no more than this much.
NEAR_SHARE, NEAR_DEVIANCE = 0.75, 10.0
# In deviance, beyond what the correction asks: a second grouping, or a date, must be clearly better.
NARROWER = 3.0
# How much likelier a return to the earlier level must make the records. Calling off a rise takes more than a fall.
ENDS_A_RISE, ENDS_A_FALL = 100, 10


class Selection:
    """`model` allows for the `given` terms, which are another outcome's, and for its own `terms`."""

    def __init__(self, space: Space, model: Model, given: Sequence[Term] = ()) -> None:
        self.space, self.model, self.given = space, model, tuple(given)
        # Each with the rivals that were near it when it was accepted.
        self.terms: dict[Term, list[Term]] = {}
        # The merit of the best candidate that there was no room for.
        self.left_out = -math.inf
        self._trials: dict[tuple[Term, frozenset[Term]], Trial] = {}

    def run(self, candidates: Sequence[Candidate], least_merit: float = -math.inf) -> None:
        tried = set()
        while choice := self._choose([each for each in candidates if each.merit > least_merit]):
            if choice[0].term in tried:
                break
            if len(self.terms) >= MOST_TERMS:
                self.left_out = next(each.merit for each in candidates if self._is_new(each.term))
                break
            tried.add(choice[0].term)
            self._accept(*choice)
            candidates = screen(self.space, [self.model])[0]
        if len(self.terms) > 1:
            self._prune()
            for term in list(self.terms):
                self._swap(term)
            self._prune()
        for key in dict.fromkeys(term.key for term in self.terms):
            if turn := self._turn_of(steps_of(key, self.terms)):
                self.terms[turn] = []
                self.model = self._model_of(self.terms)

    def trial(self, term: Term, without: Iterable[Term] = ()) -> Trial:
        """The test of a term, given all the other accepted terms except `without`."""
        others = frozenset(self.terms) - {term, *without}
        if (term, others) not in self._trials:
            if len(self._trials) > MOST_TERMS:
                del self._trials[next(iter(self._trials))]
            self._trials[term, others] = Trial(self.space, self._model_of([*self._in_order(others), term]), term)
        return self._trials[term, others]

    def findings(self) -> list[Trial]:
        """The trials worth listing. Slight terms stay in the model unlisted, or their parts would be listed instead."""
        trials = (trial for key in dict.fromkeys(term.key for term in self.terms) for trial in self._of_group(key))
        return [trial for trial in trials if trial.is_significant and trial.is_large and trial.is_plain_to_see]

    def past_spells(self) -> Iterator[np.ndarray]:
        """For each group that has changed and is back at its first level, its rows of the months between."""
        for key in dict.fromkeys(term.key for term in self.terms):
            steps = steps_of(key, self.terms)
            has_turned = len({self.model.coefficient(step) > 0 for step in steps}) > 1
            if has_turned and self._is_back(steps):
                yield self.space.mask(steps[-1]) & ~self.space.mask(steps[0])

    def alike(self, trial: Trial) -> list[Key]:
        """Other groups that would explain the same inspections about as well."""
        term, keys = trial.term, []
        for rival in self.terms.get(term, ()):
            if set(term.key) <= set(rival.key) or rival in self.terms:
                continue
            other = self.trial(rival, [term])
            shared = np.count_nonzero(self.space.mask(term)[other.rows])
            if (
                other.is_as_likely_as(trial)
                and other.sign == trial.sign
                and 2 * shared > min(len(other.rows), len(trial.rows))
            ):
                keys.append(rival.key)
        return list(dict.fromkeys(keys))

    def _choose(self, candidates: Sequence[Candidate]) -> tuple[Trial, list[Term]] | None:
        waiting = [each for each in candidates if self._is_new(each.term)][:MOST_FAILURES]
        while waiting:
            near = self._rivals(waiting)
            trials = self._ranked([self.trial(each.term) for each in near])
            if best := next((trial for trial in trials if trial.is_significant), None):
                best = best if best.term.key else self._seat_of(best, waiting)
                return best, [trial.term for trial in trials if trial is not best]
            waiting = [each for each in waiting if each not in near]
        return None

    def _rivals(self, waiting: Sequence[Candidate]) -> list[Candidate]:
        """The best candidate, and close ones that may be the same cause: they overlap it, or are its complement."""
        first, merit = self.space.mask(waiting[0].term), waiting[0].merit

        def may_be_same(term: Term) -> bool:
            other = self.space.mask(term)
            smaller = min(np.count_nonzero(first), np.count_nonzero(other))
            return bool(10 * smaller > len(first) or 4 * np.count_nonzero(first & other) >= smaller)

        least = min(merit * NEAR_SHARE, merit - NEAR_DEVIANCE)
        return list(islice((each for each in waiting if each.merit >= least and may_be_same(each.term)), MOST_RIVALS))

    def _seat_of(self, whole: Trial, candidates: Sequence[Candidate]) -> Trial:
        """Pins a fleet-wide change on one group, if that fits about as well and the rest of the fleet shows none.

        Where a defect used to be rare, likelihood alone cannot tell them apart.
        """
        terms = [term for _, term in candidates if term.key and term.since is not None][:MOST_RIVALS]
        for trial in self._ranked([self.trial(term) for term in terms]):
            is_seat = trial.is_as_likely_as(whole) and trial.sign == whole.sign and trial.is_significant
            if is_seat and not whole.remains_without(self.space.groups.mask(trial.term.key)):
                return trial
        return whole

    def _ranked(self, trials: list[Trial]) -> list[Trial]:
        """By likelihood, less the cost of the description. One design effect serves all, so that they compare."""
        if len(trials) < 2:
            return trials
        spread = trials[0].spreads[0]
        return sorted(trials, key=lambda trial: trial.fitted.deviance / spread + self._cost(trial))

    def _cost(self, trial: Trial) -> float:
        term = trial.term
        narrowing = (len(term.key) > 1) + (term.since is not None and bool(term.key))
        # Between equals, name the smaller side, the side that is worse, and a place rather than a person.
        tie = 4 * len(trial.rows) / trial.fitted.tested.sum() * bool(term.key) + (trial.sign < 0)
        tie += any(name == INSPECTOR for name, _ in term.key)
        return 2 * self.space.cost(trial.outcome.item, term) + NARROWER * narrowing + tie

    def _is_new(self, term: Term) -> bool:
        """Whether a term could be a new cause. Part of an accepted group is not, unless only that part has changed."""
        if term in self.model.layout.names:
            return False
        wider = (each for each in self.terms if each.key and set(each.key) < set(term.key))
        return all(term.since is not None and each.since is None for each in wider)

    def _accept(self, trial: Trial, rivals: list[Term]) -> None:
        if trial.term.since is not None:
            trial = self._ranked([trial, *(self.trial(term) for term in self._better_start(trial))])[0]
        self.terms[trial.term], self.model = rivals, trial.fitted
        level = Term(trial.term.key)
        # The group's own level entered the model with its change, so screening will never offer it. Test it here.
        is_news = _has_peers(level.key) and level not in (*self.terms, *self.given)
        if is_news and self.trial(level).is_significant:
            self.terms[level] = []

    def _better_start(self, trial: Trial) -> list[Term]:
        """The likeliest month, if it is not the start of the period at which the change was found."""
        months, gains = self._gains(trial.fitted, trial.term)
        term = Term(trial.term.key, int(months[::-1][gains[::-1].cumsum().argmax()]))
        return [term] if term.since != months[0] and term not in trial.fitted.layout.names else []

    def _turn_of(self, steps: list[Term]) -> Term | None:
        """Finds the other end of a temporary change, if it lies too near either end of the records for the search.

        Either the latest months are as before the change, or the first months were as after it.
        """
        if len({self.model.coefficient(step) > 0 for step in steps}) != 1:
            return None
        latest, first = steps[0], steps[-1]
        odds = ENDS_A_RISE if self.model.coefficient(latest) > 0 else ENDS_A_FALL
        needed = math.log(odds) * self.trial(latest).spreads[0]
        months, gains = self._gains(self.model, latest)
        is_over = -gains[::-1].cumsum()[::-1] * (months > latest.since)
        if is_over.max() > needed:
            return Term(latest.key, int(months[is_over.argmax()]))
        months, gains = self._gains(self.model, first)
        had_not_begun = (gains.cumsum() - gains) * (months < first.since)
        if had_not_begun.max() > needed and not self._is_relapse(steps):
            return Term(first.key, int(months[had_not_begun.argmax()]))
        return None

    def _gains(self, model: Model, step: Term) -> tuple[np.ndarray, np.ndarray]:
        """The months in which the group was tested, and the log likelihood that each gains if the step holds in it."""
        fleet = self.space.fleet
        rows = np.flatnonzero(self.space.mask(Term(step.key, int(fleet.period_starts[0]))) & model.outcome.tested)
        move, before = model.coefficient(step), model.log_odds_without([step])
        losses = np.logaddexp(0, before + move) - np.logaddexp(0, before)
        month, months = pd.factorize(fleet.month[rows], sort=True)
        return months, np.bincount(month, model.outcome.found[rows] * move - losses[model.layout.cell[rows]])

    def _prune(self) -> None:
        while failing := [trial for trial in map(self.trial, self.terms) if not trial.is_significant]:
            del self.terms[max(failing, key=lambda trial: trial.log_p).term]
            self.model = self._model_of(self.terms)

    def _swap(self, term: Term) -> None:
        """A rival that lost before the later terms were known may now be the better description."""
        rivals = [rival for rival in self.terms[term] if rival.key and rival not in self.model.layout.names]
        trials = self._ranked([self.trial(each, [term]) for each in (term, *rivals)])
        if trials[0].term != term and trials[0].is_significant:
            del self.terms[term]
            self._accept(trials[0], [trial.term for trial in trials[1:]])

    def _of_group(self, key: Key) -> Iterator[Trial]:
        """The trials to report for a group: its current change, and its lasting difference unless mostly undone."""
        steps = steps_of(key, self.terms)
        moves = [self.model.coefficient(step) for step in steps]
        # A steady climb takes several steps, and is told once, from the first.
        run = list(takewhile(lambda step: self.model.coefficient(step) * moves[0] > 0, steps))
        if run != steps and self._is_back(steps) and self._is_relapse(run) and self.trial(run[-1], run).is_significant:
            yield self.trial(run[-1], run)
            return
        if Term(key) in self.terms:
            level = self.model.coefficient(Term(key))
            # Beside a large lasting difference, a small drift is no second cause.
            if np.abs(moves).sum() < abs(level) / 2:
                yield self.trial(Term(key), steps)
                return
            if sum(moves) / level > -0.5:
                yield self.trial(Term(key))
        elif Term(key) in self.given and -0.5 < sum(moves) / self.model.coefficient(Term(key)) < 0:
            return  # likewise for one item of a lenient inspector who has become a little stricter
        if run != steps:
            run = self._after_a_turn(steps, run)
        if run and not self._is_undone_by_given(steps):
            yield self.trial(run[-1], run)

    def _is_undone_by_given(self, steps: list[Term]) -> bool:
        """Whether the `given` terms' changes cancel these steps, as when each holds one half of a temporary change."""
        given = steps_of(steps[0].key, self.given)
        own, other = (sum(map(self.model.coefficient, each)) for each in (steps, given))
        return other / own < -1 or (other / own < -0.5 and self._is_back([*steps, *given]))

    def _after_a_turn(self, steps: list[Term], latest: list[Term]) -> list[Term]:
        """The steps to report for a group that has changed both ways. None if it is back at its first level."""
        if self._is_back(steps):
            return []
        return latest if sum(map(self.model.coefficient, steps)) * self.model.coefficient(steps[0]) > 0 else steps

    def _is_relapse(self, latest: list[Term]) -> bool:
        """Whether these steps took a group away from its peers. For one that has none, whether they went up."""
        key, move = latest[0].key, sum(map(self.model.coefficient, latest))
        if not _has_peers(key):
            return move > 0
        now = sum(map(self.model.coefficient, [Term(key), *steps_of(key, self.model.layout.names)]))
        return now / move > 0.5

    def _is_back(self, steps: list[Term]) -> bool:
        net = sum(map(self.model.coefficient, steps))
        variance = self.model.variance(dict.fromkeys(steps, 1)) * max(self.trial(steps[0]).spreads)
        return not is_large(self.model.outcome.item, abs(net), net**2 / variance)

    def _in_order(self, terms: frozenset[Term]) -> list[Term]:
        return [term for term in self.terms if term in terms]

    def _model_of(self, terms: Iterable[Term]) -> Model:
        return self.space.refit(self.model, [*self.given, *terms])


def _has_peers(key: Key) -> bool:
    """False for the whole fleet, a type or an age band: these define what is expected, so have no peers."""
    return any(name not in (TYPE, AGE) for name, _ in key)
