"""A rough, lenient score for every group and period at once. Only the few that pass are tested properly."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mining.engine.signals import overdispersion, p_values
from mining.engine.signals.groups import Family
from mining.engine.signals.model import Model
from mining.engine.signals.search_space import Space, Term, names_of, needed_evidence

# A claim passes with this share of the evidence that it will need.
LENIENCE = 0.8
LEAST_EFFECT = math.log(1.2)
MOST_PER_FAMILY = 8
# Groups times periods times outcomes that are worked on at once.
MOST_CELLS = 2_000_000
MOST_OUTCOMES = 16


class Candidate(NamedTuple):
    """`merit` is the rough gain in deviance, less what it costs to describe."""

    merit: float
    term: Term


class Contrasts(NamedTuple):
    """Counts against what is expected, as `table_deviance` takes them. The last axis is of the outcomes."""

    excess: np.ndarray
    expected: np.ndarray
    variance: np.ndarray
    share: np.ndarray
    spread: np.ndarray


def screen(space: Space, models: Sequence[Model]) -> list[list[Candidate]]:
    """For each model, the terms that might be significant, best first."""
    slots = max(family.matrix.shape[0] for family in space.groups.families)
    step = min(max(MOST_CELLS // max(slots, 1), 1), MOST_OUTCOMES)
    return [each for first in range(0, len(models), step) for each in _screen(space, models[first : first + step])]


def _screen(space: Space, models: Sequence[Model]) -> list[list[Candidate]]:
    values = np.empty((3, len(models), space.fleet.size), np.float32)
    for number, model in enumerate(models):
        chance = overdispersion.row_values(model, model.chance.astype(np.float32))
        values[:, number] = model.outcome.found - chance, chance, chance * (1 - chance)
    totals = values[2].sum(axis=1, dtype=float)
    by_row = np.ascontiguousarray(values.reshape(-1, space.fleet.size).T)
    usual = np.array([overdispersion.persistence(space.fleet, model) for model in models]).T
    found = [list(_whole_fleet(space, model)) for model in models]
    for family in space.groups.families:
        if family.groupings and len(family):
            sums = (family.matrix @ by_row).reshape(-1, 3, len(models))
            for number, candidate in _candidates(space, family, models, sums, totals, usual):
                found[number].append(candidate)
    return [sorted(each, key=lambda candidate: -candidate.merit) for each in found]


def _candidates(
    space: Space, family: Family, models: Sequence[Model], sums: np.ndarray, totals: np.ndarray, usual: np.ndarray
) -> Iterator[tuple[int, Candidate]]:
    """`sums` has the excess, the expected count and its variance, by slot and outcome."""
    periods, changing = len(space.cuts) + 2, family.changing
    by_period = sums[: changing * periods].reshape(changing, periods, *sums.shape[1:])
    excess, expected, variance = np.concatenate([by_period.sum(axis=1), sums[changing * periods :]]).swapaxes(0, 1)
    variance, (frailty, lingering) = np.maximum(variance, p_values.TINY), usual
    mean_weight = totals / [model.tested.sum() for model in models]
    spread = np.maximum(lingering + frailty * mean_weight * family.repeats[:, None], 1)
    of_fleet = np.minimum(variance / totals, 0.95)
    share = np.clip(family.type_share[:, None], of_fleet, 0.95)
    costs = {
        is_change: np.array([space.family_cost(m.outcome.item, names_of(family), is_change=is_change) for m in models])
        for is_change in (False, True)
    }
    if not family.is_baseline:
        lasting = _evidence(Contrasts(excess, expected, variance, share, spread), costs[False])
        for group, number in _best(lasting):
            yield number, Candidate(lasting[group, number] - 2 * costs[False][number], Term(family.key(group)))
    if changing:
        changes = _evidence(_changes(by_period[:, 1:], of_fleet[:changing], np.maximum(lingering, 1)), costs[True])
        # Adding a change also adds the group's own level to the model, so its merit includes that level's.
        level, best = excess**2 / (variance * (1 - of_fleet) * spread), changes.max(axis=0)
        for group, number in _best(best):
            term = Term(family.key(group), int(space.cuts[changes[:, group, number].argmax()]))
            yield number, Candidate(best[group, number] + level[group, number] - 2 * costs[True][number], term)


def _changes(by_period: np.ndarray, share: np.ndarray, spread: np.ndarray) -> Contrasts:
    """By cut, group and outcome: the periods from the cut on, against the group's level over all of them."""
    onwards = by_period.transpose(1, 2, 0, 3).copy()
    # Period by period, which is several times as quick as a cumsum along so short an axis.
    for period in reversed(range(len(onwards) - 1)):
        onwards[period] += onwards[period + 1]
    (excess, expected, variance), (whole_excess, whole_expected, whole_variance) = (
        onwards[1:].swapaxes(0, 1),
        onwards[0],
    )
    whole_variance = np.maximum(whole_variance, p_values.TINY)
    later = variance / whole_variance
    level = np.maximum(1 + whole_excess / np.maximum(whole_expected, p_values.TINY), 0.01)
    chance = 1 - whole_variance / np.maximum(whole_expected, p_values.TINY)
    scale = level * np.clip(1 - chance * level, 0.01, 1) / np.maximum(1 - chance, 0.01)
    # The fleet's own periods have taken up a large group's share of its change.
    share = 1 - (1 - later) * (1 - share)
    return Contrasts(excess - whole_excess * later, expected * level, variance * scale, share, spread)


def _evidence(contrasts: Contrasts, costs: np.ndarray) -> np.ndarray:
    """Each contrast's rough deviance, or 0 if it is too weak. A plain z first rules most out, to save logarithms."""
    excess, expected, variance, share, spread = contrasts
    needed = LENIENCE * np.array([needed_evidence(cost) for cost in costs], np.float32)
    # A deviance is at most twice z squared.
    is_possible = (2 * excess**2 > needed * variance * (1 - share) * spread) & (np.abs(excess) > 2)
    evidence = np.zeros(is_possible.shape)
    if not is_possible.any():
        return evidence
    at = np.unravel_index(np.flatnonzero(is_possible), is_possible.shape)
    excess, expected, variance, share, spread = (np.broadcast_to(each, is_possible.shape)[at] for each in contrasts)
    scores = p_values.table_deviance(p_values.nearer_by_half(excess), expected.astype(float), variance, share, spread)
    is_sizeable = np.abs(excess) > LEAST_EFFECT * variance * (1 - share)
    evidence[at] = np.where((scores > needed[at[-1]]) & is_sizeable, scores, 0)
    return evidence


def _best(evidence: np.ndarray) -> Iterator[tuple[int, int]]:
    """The (group, outcome) pairs with the most evidence: up to `MOST_PER_FAMILY` for each outcome."""
    for number in np.flatnonzero(evidence.any(axis=0)):
        groups = np.flatnonzero(evidence[:, number])
        for group in groups[np.argsort(-evidence[groups, number], kind="stable")[:MOST_PER_FAMILY]]:
            yield int(group), int(number)


def _whole_fleet(space: Space, model: Model) -> Iterator[Candidate]:
    """The best candidate change of the whole fleet. A score test, as the model's periods absorb most of one."""
    cost = space.family_cost(model.outcome.item, (), is_change=True)
    if math.isinf(cost):
        return
    periods, weights = model.layout.baseline.period[model.layout.base], model.tested * model.weights
    residuals = model.found - model.tested * model.chance
    columns = model.layout.baseline.period_columns
    excess, variance = (np.bincount(periods, each, len(columns))[:1:-1].cumsum() for each in (residuals, weights))
    overlaps = model.layout.information(weights)[columns][:1:-1].cumsum(axis=0).T
    remaining = np.maximum(variance - (overlaps * model.solve(overlaps)).sum(axis=0), 0) + 0.1
    evidence = excess**2 / remaining
    if evidence.max() > LENIENCE * needed_evidence(cost):
        yield Candidate(evidence.max() - 2 * cost, Term((), int(space.cuts[::-1][evidence.argmax()])))
