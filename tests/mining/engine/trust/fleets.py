"""Simulated fleets whose truth is known, and the engine's verdicts on them."""

import numpy as np

from mining.engine import derive_rules, fp_growth
from mining.engine.trust.bitsets import Columns, pack
from mining.engine.trust.contrast import Grouping
from mining.engine.trust.judging import Judge, SearchSpace
from mining.engine.trust.outcomes import Rule, Standing


def independent(random, cranes, rates):
    return random.random((len(cranes), len(rates))) < rates


def habitual(random, cranes, rates, habit=0.9):
    """Each crane has defects of its own, and shows each again with the chance `habit`."""
    own = (random.random((cranes.max() + 1, len(rates))) < rates)[cranes]
    return np.where(random.random(own.shape) < habit, own, independent(random, cranes, rates))


def lingering(random, cranes, rates, stays=0.8):
    """Each result stays as it was at the crane's last inspection with the chance `stays`."""
    table = independent(random, cranes, rates)
    kept = (random.random(table.shape) < stays) & (np.diff(cranes, prepend=-1) == 0)[:, None]
    last_fresh = np.maximum.accumulate(np.where(kept, 0, np.arange(len(cranes))[:, None]))
    return np.take_along_axis(table, last_fresh, axis=0)


def plant(random, table, causes, effect, chance):
    table[:, effect] |= table[:, causes].all(axis=1) & (random.random(len(table)) < chance)


def judge_of(table, cranes, tested=None, **groups):
    tested = np.ones_like(table) if tested is None else tested
    columns = Columns(dict(enumerate(map(pack, table.T))), dict(enumerate(map(pack, tested.T))))
    known = pack(np.ones(len(table), bool))
    groupings = {name: Grouping(codes.astype(np.int32), int(codes.max()) + 1, known) for name, codes in groups.items()}
    return Judge(columns, cranes.astype(np.int32), SearchSpace(table.shape[1]), groupings)


def rules_of(table, support=0.05, confidence=0.6, max_len=None):
    rules = derive_rules(fp_growth(table, support, max_len=max_len), confidence, max_consequents=1)
    return [Rule(left, right) for left, (right,) in zip(rules.antecedents, rules.consequents, strict=True)]


def shown(table, cranes, tested=None, **limits):
    judge = judge_of(table, cranes, tested)
    return {rule for rule in rules_of(table, **limits) if judge(rule).standing == Standing.TRUSTED}
