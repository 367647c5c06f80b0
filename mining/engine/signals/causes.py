"""Reports each cause once: as an any-defect signal if it moves every item, and otherwise under its own item."""

import math
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from mining.engine.signals import p_values
from mining.engine.signals.judging import LEAST_RATIO, REMAINING_Z, SURE_RATIO, SURE_Z, Trial
from mining.engine.signals.model import Model
from mining.engine.signals.search_space import Term, steps_of

# An item leads a group's defects if it has moved so many standard errors further than the other items.
LEADING_Z = 3.0


class Shifts(NamedTuple):
    """For each item, how far a term moves its log odds, and how much further than the other items', with variances."""

    own: np.ndarray
    own_variance: np.ndarray
    beyond: np.ndarray
    beyond_variance: np.ndarray


def shifts(trial: Trial, models: Sequence[Model], *, net: bool = False) -> Shifts:
    """Each item's shift under an any-defect term, signed in its direction. All the models must include the term.

    With `net`, a change is taken together with the group's other changes, which may have undone it.
    """
    term, net = trial.term, net and trial.term.since is not None
    terms = {model: steps_of(term.key, model.layout.names) if net else [term] for model in models}
    own = trial.sign * np.array([sum(map(model.coefficient, terms[model])) for model in models])
    variance = np.array([model.variance(dict.fromkeys(terms[model], 1)) for model in models])
    precision = np.maximum((1 / variance).sum() - 1 / variance, p_values.TINY)
    others = ((own / variance).sum() - own / variance) / precision
    return Shifts(own, variance, own - others, variance + 1 / precision)


def leading_items(trial: Trial, models: Sequence[Model]) -> list[Model]:
    """The items that account for an any-defect term. None do if it remains among the inspections without them."""
    if not models:
        return []
    moved = shifts(trial, models)
    is_leading = moved.beyond > LEADING_Z * np.sqrt(moved.beyond_variance * trial.spreads[0])
    if is_leading.sum() * 2 > len(models):
        return []
    is_leading[np.argmax(moved.own / np.sqrt(moved.own_variance))] = True
    leaders = [model for model, leads in zip(models, is_leading, strict=True) if leads]
    rows = np.any([model.outcome.found for model in leaders], axis=0)
    return [] if trial.remains_without(rows) else leaders


def outstanding_items(trial: Trial, models: Sequence[Model]) -> Iterator[Trial]:
    """Items that have moved far beyond the rest of a group in which everything has moved: a second cause."""
    moved, now = shifts(trial, models), shifts(trial, models, net=True)
    stands = now.beyond > math.log(SURE_RATIO) + SURE_Z * np.sqrt(now.beyond_variance)
    needed = trial.space.needed(models[0].outcome.item, trial.term)
    for model, beyond, variance in compress(zip(models, moved.beyond, moved.beyond_variance, strict=True), stands):
        if beyond > math.log(LEAST_RATIO) + LEADING_Z * math.sqrt(variance) and beyond**2 > needed * variance:
            own = Trial(trial.space, model, trial.term)
            if own.is_significant and own.is_large and beyond**2 > needed * variance * max(own.spreads):
                yield own


def without_echoes(trials: Sequence[Trial]) -> list[Trial]:
    """Drops an item's signal where it vanishes among the inspections that lack another signal's item."""
    echoes = [
        (trial.z_without(other.outcome.found), number, source)
        for number, trial in enumerate(trials)
        for source, other in enumerate(trials)
        if other.outcome is not trial.outcome and _go_together(trial, other)
    ]
    dropped = set()
    for z, number, source in sorted(echoes):
        if z <= REMAINING_Z and source not in dropped:
            dropped.add(number)
    return [trial for number, trial in enumerate(trials) if number not in dropped]


def overlap(trial: Trial, term: Term) -> int:
    return int(np.count_nonzero(trial.space.mask(term)[trial.rows]))


def _go_together(trial: Trial, other: Trial) -> bool:
    """Whether enough of the two items' defects coincide for one to account for the other, or crowd it out."""
    if 4 * overlap(trial, other.term) < min(len(trial.rows), len(other.rows)):
        return False
    if trial.sign != other.sign:
        return trial.space.fleet.has_only_findings
    found, with_other = trial.outcome.found, other.outcome.found
    if trial.sign > 0:
        found, with_other = found[trial.rows], with_other[trial.rows]
    return bool(5 * np.count_nonzero(found & with_other) >= np.count_nonzero(found) and _are_linked(trial, other))


def _are_linked(trial: Trial, other: Trial) -> bool:
    found, tested, with_other = trial.outcome.found, trial.outcome.tested, other.outcome.found
    both, given = np.count_nonzero(found & with_other), np.count_nonzero(tested & with_other)
    return bool(both * np.count_nonzero(tested) > LEAST_RATIO * given * np.count_nonzero(found))
