"""Each inspector's found against expected, with limits that are the search's own standard."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd
from scipy.special import expit

from mining.engine.signals import overdispersion, p_values
from mining.engine.signals.fleet import INSPECTOR, Fleet, Members, signers
from mining.engine.signals.groups import LEAST_CRANES, Entries, compact
from mining.engine.signals.judging import is_large
from mining.engine.signals.model import Model
from mining.engine.signals.results import Cause, Funnel, FunnelLimit, FunnelPoint, Position
from mining.engine.signals.search_space import Space, Term, needed_evidence

CURVE_POINTS = 40
HALVINGS = 30


def funnel(
    inspections: pd.DataFrame,
    results: pd.DataFrame,
    groups: pd.DataFrame,
    signals: Iterable[Cause],
    item: str | None = None,
    among: np.ndarray | None = None,
    grouping: str = INSPECTOR,
    members: Members = signers,
) -> Funnel:
    """The frames are those of `find_signals`, and `signals` what it found. All but an inspector's own are allowed for.

    Expected values come from all of the inspections. Only those in the mask `among` are counted.
    """
    fleet = Fleet(inspections, results, groups)
    counted = fleet.outcome(item).tested & (True if among is None else np.asarray(among, bool)[fleet.order])
    if grouping not in groups or not counted.any():
        return Funnel((), (), int(counted.sum()))
    space, signals = Space(fleet, members), list(signals)
    model = space.model(fleet.outcome(item), space.terms(item, signals))
    people = space.groups.groupings[grouping]
    entries = Entries(*(each[counted[people.entries.rows]] for each in people.entries))
    unsigned = int(counted.sum()) - len(np.unique(entries.rows))
    if not len(entries.rows):
        return Funnel((), (), unsigned)

    codes, present = compact(entries.codes, len(people.values))
    entries, names = Entries(entries.rows, codes), [people.values[code] for code in present]
    chance = _chances(model, entries, grouping, names)
    tested, observed, expected, variance = (
        np.bincount(codes, each) for each in (None, model.outcome.found[entries.rows], chance, chance * (1 - chance))
    )
    cranes, spread = _cranes_and_spread(fleet, model, entries, chance)
    cost = space.family_cost(item, (grouping,), is_change=False)
    needed = needed_evidence(math.log(len(names)) if math.isinf(cost) else cost)
    standard = _standard(item, needed)
    low, high = _limits(standard, tested, expected, variance, spread)

    named = {each.group.get(grouping) for each in signals if item is None or each.item in (item, None)}
    lasting = {
        each.group.get(grouping) for each in signals if (each.item, len(each.group), each.since) == (item, 1, None)
    }
    points = []
    for at, name in enumerate(names):
        ratio, is_outside = observed[at] / expected[at], among is None and name in lasting
        if cranes[at] >= LEAST_CRANES and (is_outside or not low[at] <= ratio <= high[at]):
            position = Position.ABOVE if ratio > 1 else Position.BELOW
        else:
            position = Position.WITHIN if cranes[at] >= LEAST_CRANES and low[at] > 0 else Position.TOO_FEW
        counts = int(observed[at]), float(expected[at]), int(tested[at]), int(cranes[at])
        points.append(FunnelPoint(name, *counts, float(low[at]), float(high[at]), position, name in named))
    return Funnel(tuple(points), _curves(standard, tested, expected, variance, spread), unsigned)


def _chances(model: Model, entries: Entries, grouping: str, names: Sequence[str]) -> np.ndarray:
    """Each entry's chance, without the terms that name its inspector. Those that name a co-signer stay."""
    cell = model.layout.cell[entries.rows]
    log_odds = model.log_odds[cell]
    for term in model.layout.names:
        if isinstance(term, Term) and (name := dict(term.key).get(grouping)) in names:
            its = entries.codes == names.index(name)
            log_odds[its] -= model.coefficient(term) * model.mark(term)[cell[its]]
    return expit(log_odds)


def _cranes_and_spread(fleet: Fleet, model: Model, entries: Entries, chance: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each inspector's cranes, and the larger of his two design effects."""
    (rows, codes), cranes, weights = entries, len(fleet.crane_starts), chance * (1 - chance)
    pair, pairs = compact(codes * cranes + fleet.crane[rows], (int(codes.max()) + 1) * cranes)
    variance, usual = np.bincount(codes, weights), overdispersion.persistence(fleet, model)

    def clumped(values: np.ndarray) -> np.ndarray:
        return np.bincount(pairs // cranes, np.bincount(pair, values) ** 2)

    craneless = np.bincount(codes, weights * fleet.is_craneless[rows])
    found = model.outcome.found[rows]
    residuals = found - chance * (np.bincount(codes, found) / np.bincount(codes, chance))[codes]
    own = clumped(residuals) / np.maximum(np.bincount(codes, residuals**2), p_values.TINY)
    return np.bincount(pairs // cranes), np.maximum(usual.spread(variance, clumped(weights), craneless), own)


# Whether evidence of so much, for a log ratio of such a size, is outside the limits.
Standard = Callable[[np.ndarray, np.ndarray], np.ndarray]


def _standard(item: str | None, needed: float) -> Standard:
    return lambda evidence, size: (evidence > needed) & is_large(item, size, evidence)


def _limits(
    standard: Standard, tested: np.ndarray, expected: np.ndarray, variance: np.ndarray, spread: np.ndarray
) -> np.ndarray:
    """The lowest and the highest ratio that are within the standard, by bisection."""
    inner, outer = np.array([expected, expected]), np.array([0 * tested, tested])
    for _ in range(HALVINGS):
        count = (inner + outer) / 2
        evidence = p_values.table_deviance(p_values.nearer_by_half(count - expected), expected, variance, 0, spread)
        is_outside = standard(evidence, np.abs(p_values.hazard(count, tested) - p_values.hazard(expected, tested)))
        inner, outer = np.where(is_outside, inner, count), np.where(is_outside, count, outer)
    return outer / expected


def _curves(
    standard: Standard, tested: np.ndarray, expected: np.ndarray, variance: np.ndarray, spread: np.ndarray
) -> tuple[FunnelLimit, ...]:
    sizes = np.geomspace(max(expected.min() * 0.8, expected.max() / 1000), expected.max() * 1.1, CURVE_POINTS)
    typical = (sizes * tested.sum() / expected.sum(), sizes, sizes * variance.sum() / expected.sum(), np.median(spread))
    usual = _limits(lambda evidence, _size: evidence > p_values.evidence_for(math.log(0.05)), *typical)
    return tuple(FunnelLimit(*row) for row in np.vstack([sizes, usual, _limits(standard, *typical)]).T.tolist())
