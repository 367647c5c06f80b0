"""A rule's standing: significant after correction, better than every shorter rule, and no product of mixing."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mining.engine.statistics import search_space_size
from mining.engine.trust.bitsets import Columns, pack
from mining.engine.trust.contrast import Contrast, Grouping, independent_log_p
from mining.engine.trust.outcomes import SIGNIFICANCE, Rule, Standing, Tally, Within

# With enough rows any trifle is significant. 67% against 50% is this ratio, and so is 18% against 10%.
LEAST_ODDS_RATIO = 2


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
    # The lowest correlation that was found, overall or given a shorter antecedent.
    strength: float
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
        correction = log_correction(self.space, len(rule.antecedents))
        limit = math.log(SIGNIFICANCE) - correction
        tallies: dict[tuple[int, ...], Tally] = {}
        weakest = -math.inf

        def judged(standing: Standing, shorter: tuple[int, ...] = ()) -> Judgement:
            strength = min(counts.correlation for counts in tallies.values())
            return Judgement(standing, tallies[()], math.exp(min(weakest + correction, 0)), strength, shorter)

        for shorter in _parts(rule.antecedents):
            tallies[shorter] = self.columns.tally(rule, shorter)
            weakest = max(weakest, independent_log_p(tallies[shorter]))
            if weakest > limit:
                return judged(Standing.ADDS_NOTHING if shorter else Standing.CHANCE, shorter)
        for shorter, counts in tallies.items():
            if not counts.multiplies_odds_by(LEAST_ODDS_RATIO):
                return judged(Standing.SLIGHT, shorter)

        nearest = [shorter for shorter in tallies if len(shorter) in (0, len(rule.antecedents) - 1)]
        contrasts = [self.contrast(rule, shorter) for shorter in nearest]
        for shorter, contrast in zip(nearest, contrasts, strict=True):
            weakest = max(weakest, contrast.log_p())
            if weakest > limit:
                return judged(Standing.ADDS_NOTHING if shorter else Standing.REPEATS, shorter)

        within = {
            name: max((contrast.within(grouping) for contrast in contrasts), key=list(Within).index)
            for name, grouping in self.groupings.items()
        }
        return judged(Standing.MIXED if Within.VANISHES in within.values() else Standing.TRUSTED)._replace(
            within=within
        )


def warm_up() -> None:
    """Compile the kernels, or load them from disk."""
    rows, codes = pack(np.ones(4, bool)), np.zeros(4, np.int32)
    found = pack(np.arange(4) < 2)
    contrast = Contrast(rows, found, found, np.arange(4, dtype=np.int32))
    contrast.log_p()
    contrast.within(Grouping(codes, 1, rows))


def _parts(items: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Every smaller set of the items, from the empty one up."""
    for length in range(len(items)):
        yield from combinations(items, length)
