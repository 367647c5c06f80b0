"""A rule's standing: significant after correction, better than every shorter rule, and no product of mixing."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mining.engine.statistics import search_space_size
from mining.engine.trust.columns import Columns, pack
from mining.engine.trust.contrast import Contrast, Grouping, independent_log_p
from mining.engine.trust.outcomes import SIGNIFICANCE, Rule, Standing, Tally, Within


class SearchSpace(NamedTuple):
    """How many items may stand on either side of a rule, and on one side only."""

    either_side: int
    antecedent_only: int = 0
    consequent_only: int = 0


class Judgement(NamedTuple):
    """`p_value` is that of the deciding test, corrected. `shorter` is the antecedent that it did not beat."""

    standing: Standing
    tally: Tally
    p_value: float
    shorter: tuple[int, ...] = ()
    within: Mapping[str, Within] = {}


@cache
def log_correction(space: SearchSpace, antecedents: int) -> float:
    """The log of what p is multiplied by. Pairs share half of the error rate, triples a quarter, and so on."""
    up_to, shorter = (
        search_space_size(
            space.either_side, 1, length, antecedent_only=space.antecedent_only, consequent_only=space.consequent_only
        )
        for length in (antecedents + 1, antecedents)
    )
    return math.log(max(up_to - shorter, 1) << antecedents)


@dataclass(frozen=True)
class Judge:
    """The rows are in order of crane. A rule is also tested within each of `groupings`."""

    columns: Columns
    cranes: np.ndarray
    space: SearchSpace
    groupings: Mapping[str, Grouping] = field(default_factory=dict)

    def among(self, rows: np.ndarray) -> "Judge":
        return replace(self, columns=self.columns.among(rows))

    def contrast(self, rule: Rule, given: tuple[int, ...] = ()) -> Contrast:
        return Contrast(*self.columns.sides(rule, given), self.cranes)

    def __call__(self, rule: Rule) -> Judgement:
        counts, correction = self.columns.tally(rule), log_correction(self.space, len(rule.antecedents))
        limit = math.log(SIGNIFICANCE) - correction

        def corrected(log_p: float) -> float:
            return math.exp(min(log_p + correction, 0))

        if (weakest := independent_log_p(counts)) > limit:
            return Judgement(Standing.CHANCE, counts, corrected(weakest))
        for shorter in _parts(rule.antecedents):
            weakest = max(weakest, independent_log_p(self.columns.tally(rule, shorter)))
            if weakest > limit:
                return Judgement(Standing.ADDS_NOTHING, counts, corrected(weakest), shorter)

        nearest = dict.fromkeys([(), *combinations(rule.antecedents, len(rule.antecedents) - 1)])
        contrasts = {shorter: self.contrast(rule, shorter) for shorter in nearest}
        for shorter, contrast in contrasts.items():
            weakest = max(weakest, contrast.log_p())
            if weakest > limit:
                standing = Standing.ADDS_NOTHING if shorter else Standing.REPEATS
                return Judgement(standing, counts, corrected(weakest), shorter)

        within = {
            name: max((contrast.within(grouping) for contrast in contrasts.values()), key=list(Within).index)
            for name, grouping in self.groupings.items()
        }
        standing = Standing.MIXED if Within.VANISHES in within.values() else Standing.TRUSTED
        return Judgement(standing, counts, corrected(weakest), within=within)


def warm_up() -> None:
    """Compile the kernels, or load them from disk."""
    rows, codes = pack(np.ones(4, bool)), np.zeros(4, np.int32)
    found = pack(np.arange(4) < 2)
    contrast = Contrast(rows, found, found, np.arange(4, dtype=np.int32))
    contrast.log_p()
    contrast.within(Grouping(codes, 1, rows))


def _parts(items: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Every smaller set of the items but the empty one, the shortest first."""
    for length in range(1, len(items)):
        yield from combinations(items, length)
