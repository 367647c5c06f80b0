"""What can be said of a rule. Needs no numeric library."""

import math
from enum import StrEnum
from typing import NamedTuple

SIGNIFICANCE = 0.05


class Rule(NamedTuple):
    """Items are column numbers, and the antecedents rise."""

    antecedents: tuple[int, ...]
    consequent: int

    @property
    def items(self) -> tuple[int, ...]:
        return (*self.antecedents, self.consequent)


class Tally(NamedTuple):
    """The rows that have both sides, the antecedent and the consequent; and all the rows. An empty rate is None."""

    both: int
    antecedent: int
    consequent: int
    total: int

    @property
    def cells(self) -> tuple[int, int, int, int]:
        """The two-by-two table: both, the antecedent only, the consequent only, neither."""
        only_consequent = self.consequent - self.both
        return self.both, self.antecedent - self.both, only_consequent, self.others - only_consequent

    @property
    def others(self) -> int:
        return self.total - self.antecedent

    @property
    def support(self) -> float | None:
        return _share(self.both, self.total)

    @property
    def confidence(self) -> float | None:
        return _share(self.both, self.antecedent)

    @property
    def base_rate(self) -> float | None:
        return _share(self.consequent, self.total)

    @property
    def rate_without(self) -> float | None:
        """Of the consequent, in the rows that lack the antecedent."""
        return _share(self.consequent - self.both, self.others)

    @property
    def lift(self) -> float | None:
        return _share(self.both * self.total, self.antecedent * self.consequent)

    @property
    def excess(self) -> float:
        """How many more rows have both sides than chance would give."""
        return _share(self.both * self.total - self.antecedent * self.consequent, self.total) or 0.0

    @property
    def correlation(self) -> float:
        """Phi, from -1 to 1."""
        spread = self.antecedent * self.others * self.consequent * (self.total - self.consequent)
        return self.excess * self.total / math.sqrt(spread) if spread else 0.0

    def multiplies_odds_by(self, factor: float) -> bool:
        """Whether the antecedent raises the odds of the consequent at least so many times."""
        both, only_antecedent, only_consequent, neither = self.cells
        return both * neither >= factor * only_antecedent * only_consequent

    @property
    def leverage(self) -> float | None:
        return _share(self.excess, self.total)

    @property
    def conviction(self) -> float | None:
        """None for a rule that always holds, where it is infinite."""
        return _share(self.antecedent * (self.total - self.consequent), self.total * (self.antecedent - self.both))


class Standing(StrEnum):
    TRUSTED = "trusted"
    MIXED = "mixed"  # significant and productive, but only as a product of mixing groups
    REPEATS = "repeats"  # significant only if a crane's inspections counted as independent
    SLIGHT = "slight"  # significant, but only because there are very many rows
    ADDS_NOTHING = "adds_nothing"  # no better than a shorter rule
    CHANCE = "chance"


class Within(StrEnum):
    """What becomes of a rule when each row is compared only with others of its group."""

    HOLDS = "holds"
    UNCLEAR = "unclear"
    VANISHES = "vanishes"


class Change(StrEnum):
    NEW = "new"
    STRONGER = "stronger"
    WEAKER = "weaker"
    GONE = "gone"
    UNCLEAR = "unclear"
    UNTESTED = "untested"  # on one side, no row had all of the rule's items tested


def _share(part: float, whole: int) -> float | None:
    return part / whole if whole else None
