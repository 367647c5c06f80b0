"""Association rules, as columns of numbers. Every measure is worked out from integer counts when it is asked for."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from mining.engine.itemsets import Itemsets
from mining.engine.itemsets.entries import count_of
from mining.engine.rules.lattice import Lattice
from mining.engine.rules.shorter import PRODUCTIVE, REDUNDANT, compare_with_shorter
from mining.engine.statistics import bonferroni, log_fisher_p, wilson_interval

if TYPE_CHECKING:
    import pandas as pd


class Counts(NamedTuple):
    """For each rule, the rows that have both sides, the antecedent and the consequent; and all the rows."""

    both: np.ndarray
    antecedent: np.ndarray
    consequent: np.ndarray
    total: int


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """What `derive_rules` found. Each measure is an array with a value for each rule."""

    itemsets: Itemsets
    significance: float
    _nodes: np.ndarray
    _lattice: Lattice
    _measure_search_space: Callable[[], int]

    def __len__(self) -> int:
        return len(self._nodes)

    def __repr__(self) -> str:
        return f"<{len(self):,} rules in {self.itemsets.total:,} rows>"

    def __getitem__(self, which: Any) -> Self:
        """The rules that a mask, a slice or positions pick. Their measures stay as they were."""
        return replace(self, _nodes=self._nodes[which].reshape(-1).copy())

    @property
    def antecedents(self) -> list[tuple[int, ...]]:
        """Column numbers, rising; `itemsets.item_names` names them."""
        return self.itemsets.items_at(self._nodes["antecedent"])

    @property
    def consequents(self) -> list[tuple[int, ...]]:
        return self.itemsets.items_at(self._nodes["consequent"])

    @cached_property
    def counts(self) -> Counts:
        both, antecedent, consequent = (
            count_of(self.itemsets.entries[self._nodes[part]]) for part in Counts._fields[:3]
        )
        return Counts(both, antecedent, consequent, self.itemsets.total)

    @property
    def support(self) -> np.ndarray:
        return self.counts.both / self.counts.total

    @property
    def confidence(self) -> np.ndarray:
        return self.counts.both / self.counts.antecedent

    @property
    def lift(self) -> np.ndarray:
        both, antecedent, consequent, total = self.counts
        return both * total / (antecedent * consequent)

    @property
    def leverage(self) -> np.ndarray:
        return self._excess / self.counts.total**2

    @property
    def conviction(self) -> np.ndarray:
        """Infinite for a rule that always holds."""
        both, antecedent, consequent, total = self.counts
        return _ratio(antecedent * (total - consequent), total * (antecedent - both), otherwise=math.inf)

    def confidence_interval(self, level: float = 0.95) -> tuple[np.ndarray, np.ndarray]:
        return wilson_interval(self.counts.both, self.counts.antecedent, level)

    @property
    def p_value(self) -> np.ndarray:
        """By Fisher's exact test, one-sided."""
        return np.exp(self._log_p)

    @cached_property
    def search_space(self) -> int:
        """How many rules the limits on items and length allow, whatever their support and confidence."""
        return self._measure_search_space()

    @property
    def corrected_p(self) -> np.ndarray:
        return bonferroni(self._log_p, self.search_space)

    @property
    def redundant(self) -> np.ndarray:
        """Whether a rule with only part of the antecedent is at least as confident."""
        return self._standings == REDUNDANT

    @property
    def productive(self) -> np.ndarray:
        """Whether the rule beats every shorter one, and the consequent's own rate, at the corrected significance."""
        return self._standings == PRODUCTIVE

    def to_frame(self, *, statistics: bool = False) -> "pd.DataFrame":
        """The columns of mlxtend's `association_rules`; with `statistics`, the count, interval, tests and marks too."""
        import pandas as pd

        sides = self.itemsets.names_at(np.concatenate([self._nodes["antecedent"], self._nodes["consequent"]]))
        columns = {"antecedents": sides[: len(self)], "consequents": sides[len(self) :], **self._mlxtend_measures()}
        return pd.DataFrame(columns | self._statistics() if statistics else columns, copy=False)

    def _mlxtend_measures(self) -> dict[str, np.ndarray]:
        both, antecedent, consequent, total = self.counts
        zhang_scale = np.maximum(both * (total - antecedent), antecedent * (consequent - both))
        return {
            "antecedent support": antecedent / total,
            "consequent support": consequent / total,
            "support": self.support,
            "confidence": self.confidence,
            "lift": self.lift,
            "representativity": np.ones(len(self)),  # the share of rows without gaps
            "leverage": self.leverage,
            "conviction": self.conviction,
            "zhangs_metric": _ratio(self._excess, zhang_scale, otherwise=0),
            "jaccard": both / (antecedent + consequent - both),
            "certainty": _ratio(self._excess, antecedent * (total - consequent), otherwise=0),
            "kulczynski": (both / antecedent + both / consequent) / 2,
        }

    def _statistics(self) -> dict[str, np.ndarray]:
        low, high = self.confidence_interval()
        return {
            "count": self.counts.both.copy(),
            "confidence_low": low,
            "confidence_high": high,
            "p_value": self.p_value,
            "corrected_p": self.corrected_p,
            "redundant": self.redundant,
            "productive": self.productive,
        }

    @property
    def _excess(self) -> np.ndarray:
        both, antecedent, consequent, total = self.counts
        return both * total - antecedent * consequent

    @cached_property
    def _log_p(self) -> np.ndarray:
        return log_fisher_p(*self.counts)

    @cached_property
    def _standings(self) -> np.ndarray:
        standings = np.empty(len(self), np.int8)
        log_level = math.log(self.significance) - math.log(max(self.search_space, 1))
        compare_with_shorter(self._lattice, self._nodes, log_level, standings)
        return standings


def _ratio(numerator: np.ndarray, denominator: np.ndarray, otherwise: float) -> np.ndarray:
    return np.divide(numerator, denominator, out=np.full(len(numerator), otherwise, float), where=denominator != 0)
