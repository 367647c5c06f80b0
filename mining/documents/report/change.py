"""Whether a rate differs between two periods by more than chance."""

from enum import Enum, auto

import numpy as np
from scipy import special

from mining.fleet.rates.table import Outcome

SIGNIFICANCE = 0.05


class Change(Enum):
    ROSE = auto()
    FELL = auto()
    UNCLEAR = auto()
    UNKNOWN = auto()
    UNLIKE = auto()  # the two periods were not recorded alike


def change_between(outcome: Outcome, before: np.ndarray, now: np.ndarray, cranes: np.ndarray, among: int = 1) -> Change:
    """Fisher's exact test, with counts divided by the design effect of inspecting the same cranes repeatedly.

    `cranes` has each row's crane, or 0. The level is shared between `among` such comparisons.
    """
    counts = np.array([outcome.among(rows).counts for rows in (before, now)])
    if not counts[:, 1].all():
        return Change.UNKNOWN
    shares = counts[:, 0] / counts[:, 1]
    if shares[0] == shares[1]:
        return Change.UNCLEAR
    found, tested = np.rint(counts / _design_effect(outcome, before, now, cranes)).astype(int).T
    higher = int(shares[1] > shares[0])
    if 2 * among * _tail(found[higher], tested[higher], found.sum(), tested.sum()) > SIGNIFICANCE:
        return Change.UNCLEAR
    return Change.ROSE if higher else Change.FELL


def _design_effect(outcome: Outcome, before: np.ndarray, now: np.ndarray, cranes: np.ndarray) -> float:
    """The variance of the difference taken crane by crane, over that of independent inspections. At least 1."""
    at = np.flatnonzero(outcome.tested & (before | now))
    found, is_now = outcome.found[at], now[at]
    terms = (found - found.mean()) / np.where(is_now, is_now.sum(), -(~is_now).sum())
    is_named = cranes[at] > 0
    by_crane = np.bincount(np.unique(cranes[at][is_named], return_inverse=True)[1], terms[is_named])
    return max(1.0, float((by_crane**2).sum() + (terms[~is_named] ** 2).sum()) / float((terms**2).sum()))


def _tail(least: int, drawn: int, marked: int, total: int) -> float:
    """The hypergeometric chance of at least so many marked ones among those drawn."""

    def log_choose(of: int, chosen: np.ndarray | int) -> np.ndarray:
        return special.gammaln(of + 1) - special.gammaln(chosen + 1) - special.gammaln(of - chosen + 1)

    each = np.arange(least, min(drawn, marked) + 1)
    return np.exp(log_choose(marked, each) + log_choose(total - marked, drawn - each) - log_choose(total, drawn)).sum()
