"""Sets of rows as bits, 64 rows to a word with the first row lowest. Counting a million takes microseconds."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from mining.engine.trust.outcomes import Rule, Tally


def pack(chosen: np.ndarray) -> np.ndarray:
    """A boolean vector as words."""
    words = np.zeros(-(-len(chosen) // 64), np.uint64)
    packed = np.packbits(chosen, bitorder="little")
    words.view(np.uint8)[: len(packed)] = packed
    return words


def row_numbers(rows: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.unpackbits(rows.view(np.uint8), bitorder="little").view(bool))


def size(rows: np.ndarray) -> int:
    return int(np.bitwise_count(rows).sum())


def tally(rows: np.ndarray, left: np.ndarray, right: np.ndarray) -> Tally:
    with_left = rows & left
    return Tally(size(with_left & right), size(with_left), size(rows & right), size(rows))


@dataclass(frozen=True)
class Columns:
    """For each item, the rows in which it was found, and those in which it applied and was tested."""

    found: dict[int, np.ndarray]
    tested: dict[int, np.ndarray]

    def with_all(self, items: Iterable[int]) -> np.ndarray:
        return reduce(np.bitwise_and, (self.found[item] for item in items))

    def sides(self, rule: Rule, given: tuple[int, ...] = ()) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Three bitsets: the rows that tested the rule's items and have `given`; its antecedent; its consequent."""
        rows = reduce(np.bitwise_and, (self.tested[item] for item in rule.items))
        return (
            rows & self.with_all(given) if given else rows,
            self.with_all(rule.antecedents),
            self.found[rule.consequent],
        )

    def tally(self, rule: Rule, given: tuple[int, ...] = ()) -> Tally:
        return tally(*self.sides(rule, given))

    def among(self, rows: np.ndarray) -> "Columns":
        return Columns(self.found, {item: tested & rows for item, tested in self.tested.items()})
