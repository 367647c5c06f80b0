"""Did a group improve after a campaign began, beyond what would have happened anyway?

The group was chosen for looking bad, so some of that was luck which will not recur. Its true level is therefore
estimated from its own records and from how much its peers truly differ. Levels are log odds ratios on a grid.
"""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from mining.engine.signals import overdispersion
from mining.engine.signals.baseline import PERIOD
from mining.engine.signals.fleet import AGE, TYPE, Fleet, Members, signers
from mining.engine.signals.groups import LEAST_CRANES, compact, memberships
from mining.engine.signals.model import COEFFICIENT_DEVIATION, Model
from mining.engine.signals.periods import NO_MONTH, month_number
from mining.engine.signals.results import Cause, Change, Comparison, Group
from mining.engine.signals.search_space import Space, Term

BEFORE, AFTER, FLEET_BEFORE, FLEET_AFTER = "before", "after", "fleet before", "fleet after"
# It is too early to judge while both the expected and the found defects are under LEAST_EXPECTED, or while an interval
# that includes 1 has its high end over WIDEST times its low one.
LEAST_EXPECTED, WIDEST = 8.0, 3.0
# How much peers may truly differ, as standard deviations, and the prior's scale for that.
PEER_DEVIATIONS, PEER_SCALE = np.linspace(0, 1.5, 31), 0.2
# The prior chance that a group is no peer of the others but has a cause of its own, and how large those are.
OWN_CAUSE_CHANCE, OWN_CAUSE_DEVIATION = 0.002, 1.2
# The levels that are tried, in standard errors from the fitted one.
GRID = np.linspace(-8, 8, 321)


class Estimate(NamedTuple):
    """The count to be expected with no effect, and the 95% interval of observed / expected."""

    expected: float
    low: float
    high: float

    def is_enough(self, observed: int) -> bool:
        return max(self.expected, observed) >= LEAST_EXPECTED

    def direction(self, observed: int) -> int:
        """1 or -1 if clearly more or fewer were found, else 0."""
        return (self.low > 1) - (self.high < 1) if self.is_enough(observed) else 0


def before_and_after(
    inspections: pd.DataFrame,
    results: pd.DataFrame,
    groups: pd.DataFrame,
    item: str | None,
    group: Group,
    start: date,
    since: str | None = None,
    signals: Iterable[Cause] = (),
    members: Members = signers,
    among: np.ndarray | None = None,
) -> Comparison:
    """The group's inspections from the day `start` on, against those before it (and from the month `since`).

    The frames are those of `find_signals`. Other groups' `signals` are allowed for. Only the mask `among` is used.
    """
    fleet = Fleet(inspections, results, groups)
    space, outcome = Space(fleet, members), fleet.outcome(item)
    if among is not None:
        outcome = outcome.without(~np.asarray(among, bool)[fleet.order])
    term = space.term(group, since)
    is_after = fleet.day >= np.datetime64(start, "D")
    is_before = ~is_after & (fleet.month > NO_MONTH if term.since is None else fleet.month >= term.since)
    inside = space.groups.mask(term.key) & outcome.tested
    before, after, rest = inside & is_before, inside & is_after, outcome.tested & ~inside
    sides = {"{}_before": before, "{}": after, "rest_{}_before": rest & is_before, "rest_{}": rest & is_after}
    counts = {name.format("inspections"): int(rows.sum()) for name, rows in sides.items()}
    counts |= {name.format("observed"): int((rows & outcome.found).sum()) for name, rows in sides.items()}
    naive = counts["observed_before"] / max(counts["inspections_before"], 1) * counts["inspections"]
    cranes = fleet.cranes_among(np.flatnonzero(after))
    undecided = Comparison(Change.TOO_EARLY, cranes=cranes, expected=naive, naive_expected=naive, **counts)
    if not before.any() or not after.any():
        return undecided

    others = [each for each in space.terms(item, signals) if each.key != term.key]
    later = [each for each in others if each.since is not None and each.since >= month_number(f"{start:%Y-%m}")]
    # A later change in a part of the group may be the campaign's own effect.
    others = [each for each in others if each not in later or not set(term.key) <= set(each.key)]
    layout = space.layout(item, others).adding({BEFORE: before, AFTER: after})
    if undecided.rest_inspections:
        # The periods' prior would take up only part of a change that the rest of the fleet made at the same time.
        layout = layout.adding({FLEET_BEFORE: is_before, FLEET_AFTER: is_after})
    model, shows_trend = Model(layout, outcome), _rest_shows_a_trend(undecided)
    drift = _drift(model, [FLEET_BEFORE, FLEET_AFTER, *later])
    own, with_rest = _estimates(space, model, term, is_before & outcome.tested, drift, shows_trend=shows_trend)
    counted = replace(undecided, expected=own.expected, expected_with_rest=with_rest.expected if shows_trend else None)
    return _decided(counted, own, with_rest)


def _rest_shows_a_trend(counts: Comparison) -> bool:
    sizes = counts.rest_inspections_before, counts.rest_inspections
    found = counts.rest_observed_before, counts.rest_observed
    rate = sum(found) / max(sum(sizes), 1)
    return all(max(rate * size, hits) >= LEAST_EXPECTED for size, hits in zip(sizes, found, strict=True))


def _decided(counts: Comparison, own: Estimate, with_rest: Estimate) -> Comparison:
    """Adds the verdict. It never rests on the rest of the fleet alone, nor contradicts the group's raw rate."""
    direction = own.direction(counts.observed)
    is_vague = not own.is_enough(counts.observed) or (not direction and own.high > WIDEST * own.low)
    if counts.cranes < LEAST_CRANES or is_vague:
        return counts
    if direction * (counts.observed - counts.naive_expected) <= 0:
        change = Change.UNCLEAR
    elif direction == with_rest.direction(counts.observed):
        change = Change.WORSENED if direction > 0 else Change.IMPROVED
    else:
        change = Change.ROSE_ALIKE if direction > 0 else Change.FELL_ALIKE
    ratio = counts.observed / own.expected
    return replace(counts, change=change, low=min(own.low, ratio), high=max(own.high, ratio))


def _drift(model: Model, changes: list[Hashable]) -> np.ndarray:
    """For each cell, how far the periods and these sets move its log odds from what they were for the group before."""
    layout, weights = model.layout, model.tested * model.weights * model.mark(BEFORE)
    periods = model.coefficients[layout.baseline.period_columns][layout.baseline.period[layout.base]]
    moved = periods + model.log_odds - model.log_odds_without([name for name in changes if name in layout.names])
    return moved - np.average(moved, weights=weights)


def _estimates(
    space: Space, model: Model, term: Term, window: np.ndarray, drift: np.ndarray, *, shows_trend: bool
) -> tuple[Estimate, Estimate]:
    """Two estimates: from the group's own past, and also following the rest of the fleet's change.

    `window` is a mask of the fleet's rows before the campaign.
    """
    usual = overdispersion.persistence(space.fleet, model)
    lingering = max(usual.lingering, 1)
    noise, later_noise = (lingering * min(_noise(model, name), 1) for name in (BEFORE, AFTER))
    # A type or an age band sets its own expected values, and so has no peers to regress towards.
    if term.since is None and all(name in (TYPE, AGE) for name, _ in term.key):
        levels, belief = model.coefficient(BEFORE) + GRID * np.sqrt(noise), softmax(-(GRID**2) / 2)
    else:
        levels, belief = _true_level(space, model, term, window, noise, usual)
    later = model.coefficient(AFTER) + GRID * np.sqrt(later_noise)
    later_belief = softmax(_log_likelihood(model, AFTER, later) / lingering)

    cells = np.flatnonzero(model.mark(AFTER))
    base, tested, drift = model.log_odds_without([AFTER])[cells], model.tested[cells], drift[cells]
    totals = (expit(later[:, None] + base) * tested).sum(axis=1)
    other_cranes = _doubt_from_cranes(space.fleet, model, usual)

    def estimate(log_odds: np.ndarray, doubt: float) -> Estimate:
        without = (expit(levels[:, None] + log_odds) * tested).sum(axis=1)
        expected = float(belief @ without)
        # From log odds to the log of a count.
        doubt = (doubt + other_cranes) * (1 - expected / tested.sum()) ** 2
        return Estimate(expected, *_interval(np.log(totals), later_belief, np.log(without), belief, doubt))

    if not shows_trend:
        # The whole fleet may have drifted unseen, as it does from one period to the next.
        return (estimate(base - drift, PERIOD**2),) * 2
    # The rest of the fleet's change is itself only estimated.
    trend_doubt = model.variance({AFTER: 1, BEFORE: -1}) - _noise(model, BEFORE) - _noise(model, AFTER)
    return estimate(base - drift, 0), estimate(base, max(trend_doubt, 0))


def _doubt_from_cranes(fleet: Fleet, model: Model, usual: overdispersion.Persistence) -> float:
    """The variance from other cranes being inspected after than before."""
    before, after = (_row_shares(model, name) for name in (BEFORE, AFTER))
    unseen_repeats = (
        (overdispersion.CRANELESS_SPREAD - 1) * min(_noise(model, AFTER), 1) * after[fleet.is_craneless].sum()
    )
    return float(usual.frailty * np.square(fleet.by_crane(after - before)).sum() + unseen_repeats)


def _row_shares(model: Model, name: str) -> np.ndarray:
    """How much each inspection weighs in a set's level."""
    weights = overdispersion.row_values(model, model.weights * model.mark(name))
    return weights / weights.sum()


def _noise(model: Model, name: str) -> float:
    """The variance of a set's level from its own counts alone."""
    return 1 / (float((model.tested * model.weights * model.mark(name)).sum()) + COEFFICIENT_DEVIATION**-2)


def _log_likelihood(model: Model, name: str, levels: np.ndarray) -> np.ndarray:
    cells = np.flatnonzero(model.mark(name))
    log_odds = levels[:, None] + model.log_odds_without([name])[cells]
    return (log_odds * model.found[cells] - np.logaddexp(0, log_odds) * model.tested[cells]).sum(axis=1)


def _true_level(
    space: Space, model: Model, term: Term, window: np.ndarray, noise: float, usual: overdispersion.Persistence
) -> tuple[np.ndarray, np.ndarray]:
    """A grid of the group's possible true levels, and their posterior. Having weak cranes is part of the level."""
    fleet, level = space.fleet, model.coefficient(BEFORE)
    lasting = usual.frailty * np.square(fleet.by_crane(_row_shares(model, BEFORE))).sum()
    # The rest of the fleet's level is itself only estimated.
    lasting += max(model.variance({BEFORE: 1}) - _noise(model, BEFORE), 0)
    levels = level + GRID * np.sqrt(noise)
    variances = np.append(PEER_DEVIATIONS, OWN_CAUSE_DEVIATION) ** 2 + lasting + noise / 100
    shares = np.append((1 - OWN_CAUSE_CHANCE) * _peer_belief(space, model, term, window, usual), OWN_CAUSE_CHANCE)
    log_priors = np.log(shares + 1e-300) - (levels[:, None] ** 2 / variances + np.log(variances)) / 2
    log_likelihood = _log_likelihood(model, BEFORE, levels) / max(usual.lingering, 1)
    return levels, softmax(log_priors + log_likelihood[:, None]).sum(axis=1)


def _peer_belief(
    space: Space, model: Model, term: Term, window: np.ndarray, usual: overdispersion.Persistence
) -> np.ndarray:
    """The posterior over `PEER_DEVIATIONS`, from the other groups of the same groupings over the same time."""
    fleet, log_prior = space.fleet, -PEER_DEVIATIONS / PEER_SCALE
    groupings = tuple(space.groups.groupings[name] for name, _ in term.key)
    if len(groupings) > 2 or sum(each.is_shared for each in groupings) > 1:
        return softmax(log_prior)
    rows, codes = memberships(fleet, groupings)
    is_peer = window & ~space.groups.mask(term.key)
    rows, codes, cranes = rows[is_peer[rows]], codes[is_peer[rows]].astype(np.int64), len(fleet.crane_starts)
    if not len(rows):
        return softmax(log_prior)
    chance = model.chance[model.layout.cell[rows]]
    weights = chance * (1 - chance)
    pair, pairs = compact(codes * cranes + fleet.crane[rows], (int(codes.max()) + 1) * cranes)
    excess, variance = np.bincount(codes, model.outcome.found[rows] - chance), np.bincount(codes, weights)
    clumped = np.bincount(pairs // cranes, np.bincount(pair, weights) ** 2)
    luck = variance * usual.spread(variance + 1e-12, clumped, 0) + 1e-12
    spreads = luck + np.outer(PEER_DEVIATIONS**2, variance**2)
    return softmax(log_prior - (excess**2 / spreads + np.log(spreads)).sum(axis=1) / 2)


def _interval(
    after: np.ndarray, after_belief: np.ndarray, without: np.ndarray, belief: np.ndarray, doubt: float
) -> tuple[float, float]:
    """The middle 95% of the ratio of two totals, given as logs, widened by a normal of variance `doubt`."""
    ratios, chances = np.subtract.outer(after, without).ravel(), np.outer(after_belief, belief).ravel()
    order = np.argsort(ratios)
    low, middle, high = ratios[order][np.searchsorted(np.cumsum(chances[order]), [0.025, 0.5, 0.975])]
    below, above = np.hypot([middle - low, high - middle], 1.96 * np.sqrt(doubt))
    return float(np.exp(middle - below)), float(np.exp(middle + above))
