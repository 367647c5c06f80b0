"""The fast parts against slow, obvious ones."""

import math
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from scipy.special import expit

from mining.engine.signals import groups as grouping
from mining.engine.signals import overdispersion, p_values
from mining.engine.signals.fleet import Fleet, signers
from mining.engine.signals.judging import Trial
from mining.engine.signals.screening import screen
from mining.engine.signals.search_space import Space, Term
from tests.mining.engine.signals import fleets

SMALL = fleets.HARD.but(*fleets.THREE, cranes=500, owners=8)


def space_of(frames):
    return Space(Fleet(*frames), signers)


def test_the_families_hold_every_group_that_is_large_enough_and_sum_its_rows():
    inspections, _results, groups = frames = fleets.simulate(SMALL, 0)
    space = space_of(frames)
    cranes = inspections["crane"].fillna(pd.Series(-1 - np.arange(len(groups)))).to_numpy()
    masks = {
        (name, value): fleets.planted_rows(fleets.Plant(None, {name: value}, 1), groups, None)
        for name in groups
        for value in {member for each in groups[name].dropna() for member in signers(name, each)}
    }
    wanted = {}
    for key in [*combinations(masks, 1), *combinations(masks, 2)]:
        names, rows = [name for name, _ in key], np.all([masks[part] for part in key], axis=0)
        least = (grouping.LEAST_ROWS, grouping.LEAST_PAIR_ROWS)[len(key) - 1]
        least = grouping.LEAST_CHANGE_ROWS if set(names) <= {"equipment_type", "age"} else least
        is_new = len(key) == 1 or (names[0] != names[1] and all(rows.sum() < masks[part].sum() for part in key))
        if is_new and rows.sum() >= least and len(set(cranes[rows])) >= grouping.LEAST_CRANES:
            wanted[key] = np.flatnonzero(rows).sum()

    periods, sums = len(space.fleet.period_starts) + 1, {}
    for family in space.groups.families[1:]:
        slots = family.matrix @ space.fleet.order.astype(float)
        changing = family.changing * periods
        totals = [*slots[:changing].reshape(-1, periods).sum(axis=1), *slots[changing:]]
        sums |= {family.key(group): total for group, total in enumerate(totals)}
    assert sums == wanted


@pytest.mark.parametrize("item", ["i1", None])
def test_the_model_is_the_optimum_of_a_plain_regression_on_the_rows(item):
    space = space_of(fleets.simulate(SMALL, 1))
    outcome = space.fleet.outcome(item)
    model = space.model(outcome, [space.term({"district": "D2"}), space.term({"inspector": "P3"}, "2025-01")])
    layout, baseline = model.layout, model.layout.baseline
    sets = [space.mask(name) for name in layout.names]
    design = np.column_stack([baseline.matrix.toarray()[baseline.cell], *sets])[outcome.tested]
    offset, found, penalty = (
        baseline.offset[baseline.cell][outcome.tested],
        outcome.found[outcome.tested],
        layout.penalty(),
    )

    def deviance(coefficients):
        log_odds = design @ coefficients + offset
        return 2 * (np.logaddexp(0, log_odds) - found * log_odds).sum() + coefficients @ penalty @ coefficients

    def slope(coefficients):
        return 2 * (design.T @ (expit(design @ coefficients + offset) - found) + penalty @ coefficients)

    def curvature(coefficients):
        chance = expit(design @ coefficients + offset)
        return 2 * (design.T * (chance * (1 - chance)) @ design + penalty)

    best = optimize.minimize(deviance, np.zeros(len(penalty)), jac=slope, hess=curvature, method="trust-exact")
    assert model.deviance == pytest.approx(best.fun, abs=0.01)
    assert model.coefficients[-3:] == pytest.approx(best.x[-3:], abs=0.01)
    assert model.variance({layout.names[-1]: 1}) == pytest.approx(
        2 * np.linalg.inv(curvature(best.x))[-1, -1], rel=0.01
    )


@pytest.mark.parametrize("item", ["i0", None])
def test_screening_passes_every_group_that_testing_them_all_would_accept(item):
    inspections, results, groups = fleets.simulate(
        fleets.Fleet(cranes=1200, districts=4, inspectors=5).but(*fleets.THREE), 2
    )
    space = space_of((inspections, results, groups[["equipment_type", "district", "inspector"]]))
    outcome, accepted = space.fleet.outcome(item), set()
    for family in space.groups.families[1:4]:
        for group, since in product(range(len(family)), [None, *space.cuts.tolist()]):
            term = Term(family.key(group), since)
            if (trial := Trial(space, space.model(outcome, [term]), term)).is_significant and trial.is_large:
                accepted.add((term.key, since is None))
    assert accepted
    assert accepted <= {(term.key, term.since is None) for _, term in screen(space, [space.model(outcome)])[0]}


def test_the_shares_of_all_claims_add_up_to_the_error_rate():
    space = space_of(fleets.simulate(SMALL, 3))
    total = sum(
        count * math.exp(-space.family_cost(item, names, is_change=is_change))
        for item in (None, *(outcome.item for outcome in space.items))
        for (names, is_change), count in space.claims.items()
    )
    assert total == pytest.approx(1)


@pytest.mark.parametrize(("found", "size"), [(6, 20), (12, 100), (0, 400), (3, 600), (60, 1000)])
def test_tails_of_small_counts_are_near_fishers(found, size):
    others, rest = 300, 10_000
    chance = (found + others) / (size + rest)
    expected = size * chance
    excess = p_values.nearer_by_half(found - expected)
    evidence = p_values.table_deviance(excess, expected, expected * (1 - chance), size / (size + rest))
    table = [[found, size - found], [others, rest - others]]
    exact = stats.fisher_exact(table, alternative="greater" if found > expected else "less").pvalue
    assert 0.6 < math.exp(p_values.log_p(evidence)) / 2 / exact < 2


@pytest.mark.parametrize(("expected", "spread", "found"), [(2, 1.5, 16), (10, 3, 50), (40, 8, 160)])
def test_an_excess_among_uneven_cranes_has_the_negative_binomials_tail(expected, spread, found):
    exact = stats.nbinom.sf(found - 1, expected / (spread - 1), 1 / spread)
    assert 0.8 < math.exp(p_values.log_p(p_values.count_deviance(found - 0.5, expected, spread))) / 2 / exact < 2


def test_the_design_effect_is_how_much_more_a_count_varies_from_fleet_to_fleet():
    fleet = fleets.Fleet(cranes=300, visits=12, days_apart=30, items=2, frailty=0.9, lingering=0.4)
    scores, spreads = [], []
    for seed in range(120):
        space = space_of(fleets.simulate(fleet, seed))
        term = space.term({"maker": "M0"})
        trial = Trial(space, space.model(space.fleet.outcome("i1"), [term]), term)
        scores.append(trial.deviance)
        spreads.append(trial.spreads)
    assert np.mean(scores) > 3
    assert np.mean(spreads, axis=0) == pytest.approx([np.mean(scores)] * 2, rel=0.3)


def test_inspections_that_name_no_crane_count_for_less():
    inspections, *rest = fleets.simulate(fleets.Fleet(cranes=500, visits=1), 4)
    space = space_of((inspections.drop(columns="crane"), *rest))
    term = space.term({"maker": "M0"})
    usual, _own = Trial(space, space.model(space.fleet.any_defect, [term]), term).spreads
    assert usual == pytest.approx(overdispersion.CRANELESS_SPREAD, rel=0.1)
