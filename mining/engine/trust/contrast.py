"""Do two things occur together? Tests for rows that come in cranes, whose inspections resemble each other.

Each test first treats the rows as independent, and is then weakened by the design effect: how much more the evidence
varies from crane to crane than it would if the rows were dealt out at random.
"""

import math
from typing import NamedTuple

import numpy as np

from mining.engine.itemsets.bits import ONE, WORD, lowest_bit
from mining.engine.kernels import inlined, kernel
from mining.engine.statistics import log_upper_tail
from mining.engine.trust import bitsets
from mining.engine.trust.outcomes import Tally, Within

CLEAR_Z = 2.326  # one-sided p of 0.01
# A link has vanished when less than this share of it is left within groups.
VANISHED_SHARE = 0.5
# Whether a row of each of a table's four cells has the left side, and the right.
LEFT, RIGHT = np.array([1, 1, 0, 0]), np.array([1, 0, 1, 0])


class Grouping(NamedTuple):
    """A code below `groups` for each row, and as bits the rows whose group is known."""

    codes: np.ndarray
    groups: int
    known: np.ndarray


class Contrast(NamedTuple):
    """Among `rows`, those with `left` against the others, by whether they have `right`. All three are bits.

    `cranes` has a number for each row, and a crane's rows stand together in order of time.
    """

    rows: np.ndarray
    left: np.ndarray
    right: np.ndarray
    cranes: np.ndarray

    def among(self, rows: np.ndarray) -> "Contrast":
        return self._replace(rows=self.rows & rows)

    def tally(self) -> Tally:
        return bitsets.tally(self.rows, self.left, self.right)

    def log_p(self) -> float:
        """One-sided, by Fisher's exact test. Dividing log p by the design effect is like dividing the counts by it."""
        counts = self.tally()
        if counts.excess <= 0:
            return 0.0
        return independent_log_p(counts) / self.design_effect()

    def design_effect(self) -> float:
        return self._design_effect(np.array([self.tally().cells]), np.empty(0, np.int32))

    def within(self, grouping: Grouping) -> Within:
        """Whether the link holds within groups of two cranes or more, by the Cochran-Mantel-Haenszel test."""
        known = self.among(grouping.known)
        tables, cranes = np.zeros((grouping.groups, 4)), np.zeros(grouping.groups, np.int64)
        _fill_tables(known, grouping.codes, tables, cranes)
        usable = cranes > 1
        if not usable.any():
            return Within.UNCLEAR
        tables[~usable] = 0
        effect = known._design_effect(tables, grouping.codes)
        excess, variance = _excess_and_variance(tables[usable])
        if excess.sum() - effect / 2 > CLEAR_Z * math.sqrt(variance.sum() * effect):
            return Within.HOLDS

        # A group's own rates absorb one crane's worth of its excess.
        restored = cranes[usable] / (cranes[usable] - 1)
        remaining, error = excess @ restored, math.sqrt(variance @ restored**2 * effect)
        pooled, pooled_variance = _excess_and_variance(tables.sum(axis=0))
        lost = pooled - remaining
        clearly_lost = lost > CLEAR_Z * error and pooled > CLEAR_Z * math.sqrt(pooled_variance)
        return Within.VANISHES if clearly_lost and remaining < pooled * VANISHED_SHARE else Within.UNCLEAR

    def _design_effect(self, tables: np.ndarray, groups: np.ndarray) -> float:
        """From 1, for unrelated rows, up to the rows of a crane. `groups` is empty where there is one table.

        It is the larger of two estimates. The spread of the cranes' scores sees one crane that carries the evidence,
        but needs many cranes. How each side persists from row to row is plain even in a few.
        """
        total = tables.sum()
        shares = tables / np.maximum(tables.sum(axis=1, keepdims=True), 1)
        left, right = LEFT - (shares @ LEFT)[:, None], RIGHT - (shares @ RIGHT)[:, None]
        scores = np.where(tables > 0, left * right - (left * right * tables).sum() / total, 0)
        steps = np.zeros((4, 4))
        spread, pairs, most_rows = _walk_cranes(self, groups, scores, total, steps)
        unrelated_spread = (scores**2 * tables).sum()
        # With one crane, or rows that all score alike, nothing shows how much of the evidence is repeated.
        if most_rows in (1, total) or unrelated_spread < 1e-9:
            return most_rows
        persistence = _persistence(steps, LEFT, (left**2 * tables).sum() / total)
        persistence *= _persistence(steps, RIGHT, (right**2 * tables).sum() / total)
        return min(max(spread / unrelated_spread, 1 + persistence * pairs / total), most_rows)


def independent_log_p(counts: Tally) -> float:
    """Never above `Contrast.log_p`, and far quicker: what fails this need not be tested further."""
    return log_upper_tail(*counts)


def _excess_and_variance(tables: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of the count of rows with both sides, if the sides were unrelated."""
    total, left, right = tables.sum(axis=-1), tables @ LEFT, tables @ RIGHT
    variance = left * (total - left) * right * (total - right) / (total**2 * (total - 1))
    return tables[..., 0] - left * right / total, variance


def _persistence(steps: np.ndarray, side: np.ndarray, variance: float) -> float:
    """The correlation of a side between one row of a crane and the next, from how seldom it changes."""
    changes = steps[side[:, None] != side].sum() / steps.sum()
    return max(1 - changes / (2 * variance), 0)


@inlined
def _cell(contrast: Contrast, word: int, bit: int) -> int:
    left, right = (contrast.left[word] >> np.uint64(bit)) & ONE, (contrast.right[word] >> np.uint64(bit)) & ONE
    return 3 - int(left + left + right)


@kernel
def _fill_tables(contrast: Contrast, groups: np.ndarray, tables: np.ndarray, cranes: np.ndarray) -> None:
    """Count each group's rows in the four cells, and its cranes."""
    last_crane = np.full(len(cranes), -1)
    for word, rows in enumerate(contrast.rows):
        while rows:
            bit = lowest_bit(rows)
            rows &= rows - ONE
            group, crane = groups[word * WORD + bit], contrast.cranes[word * WORD + bit]
            tables[group, _cell(contrast, word, bit)] += 1
            cranes[group] += crane != last_crane[group]
            last_crane[group] = crane


@kernel
def _walk_cranes(
    contrast: Contrast, groups: np.ndarray, scores: np.ndarray, total: float, steps: np.ndarray
) -> tuple[float, int, int]:
    """The sum of the cranes' squared scores, the ordered pairs of rows that share a crane, and the most rows of one.

    `steps` counts how often a crane's row in one cell is followed by one in another.
    """
    spread = score = 0.0
    last_crane, last_cell, size, pairs, most = -1, 0, 0, 0, 0
    for word, rows in enumerate(contrast.rows):
        while rows:
            bit = lowest_bit(rows)
            rows &= rows - ONE
            row, cell = word * WORD + bit, _cell(contrast, word, bit)
            if contrast.cranes[row] == last_crane:
                steps[last_cell, cell] += 1
            else:
                spread += _left_out(score, size, total)
                last_crane, score, size = contrast.cranes[row], 0.0, 0
            score += scores[groups[row] if len(groups) else 0, cell]
            last_cell, pairs, size = cell, pairs + 2 * size, size + 1
            most = max(most, size)
    return spread + _left_out(score, size, total), pairs, most


@inlined
def _left_out(score: float, size: int, total: float) -> float:
    """A crane's squared score, scaled up as by the jackknife, since the crane pulls the mean towards itself."""
    return (score * total / max(total - size, 1)) ** 2
