"""The trusted rules, and the records behind each."""

import numpy as np
import pandas as pd

from mining.engine.precursors.coverage import time_between
from mining.engine.precursors.evidence import Trials, tail
from mining.engine.precursors.judging import DIGITS, Rule
from mining.engine.precursors.log import Events
from mining.engine.precursors.records import BREAKDOWN, ROLES, Records, Search

COLUMNS = {
    "first": int,
    "first_is_breakdown": bool,
    "then": int,
    "then_is_breakdown": bool,
    "within_days": int,
    "occasions": int,
    "cranes": int,
    "observed": int,
    "expected": float,
    "p": float,
}


class Precursors:
    """`rules` has a row for each trusted rule, the strongest first. Its p is corrected for all that were `searched`.

    `observed` of the `occasions`, which lie on `cranes` cranes, were followed within the window.
    """

    def __init__(self, records: Records, rules: list[Rule], searched: int) -> None:
        self._records = records
        self._rules = sorted(rules, key=lambda rule: (-round(rule.evidence.z, DIGITS), rule.pair.window))
        self.searched = searched
        self.rules = pd.DataFrame([self._row(rule) for rule in self._rules], columns=list(COLUMNS)).astype(COLUMNS)

    def cases(self, rule_position: int) -> pd.DataFrame:
        """A row for each occasion: the positions in `events` of its `first`, and of the `then` that followed or -1.

        `is_cut_short` says that part of the window lies outside the records, whether or not something followed.
        """
        rule = self._rules[rule_position]
        search, trials = rule.search, rule.stated
        then = np.full(len(trials.day), -1)
        thens = search.events(rule.pair.then)
        nearest = np.searchsorted(thens.keys(), trials.events.where(trials.is_hit).keys(), "right")
        then[trials.is_hit] = self._records.positions(search, rule.pair.then, thens)[nearest]
        first = self._records.positions(search, rule.pair.first, trials.events)
        cut_short = _is_cut_short(search, trials, rule.pair.window)
        return pd.DataFrame({"first": first, "then": then, "is_cut_short": cut_short})

    def inside_window(self, rule_position: int, day: int, events: pd.DataFrame | None = None) -> np.ndarray:
        """For each crane whose window includes this day, the position in `events` of its latest `first`.

        It may be one that is no occasion. The window stays open though a `then` has come, as another may.
        Other `events` may be given than those that were searched.
        """
        rule, records = self._rules[rule_position], self._records if events is None else Records(events)
        rows = records.rows_of(rule.pair.first // ROLES, rule.pair.first % ROLES == BREAKDOWN)
        rows = rows[(records.day[rows] <= day) & (records.day[rows] >= day - rule.pair.window)]
        rows = rows[np.unique(Events(records.crane[rows], records.day[rows]).keys(), return_index=True)[1]]
        if rule.search.at_visits:
            lighter = rule.search.severities[int(rule.stated.crane.max()) // rule.search.cranes]
            rows = rows[records.severity[rows] <= lighter]
        return rows[np.diff(records.crane[rows], append=-1) != 0]

    def _row(self, rule: Rule) -> tuple[object, ...]:
        pair, trials = rule.pair, rule.stated
        return (
            pair.first // ROLES,
            pair.first % ROLES == BREAKDOWN,
            pair.then // ROLES,
            pair.then % ROLES == BREAKDOWN,
            pair.window,
            len(trials.day),
            np.count_nonzero(np.bincount(trials.crane % rule.search.cranes)),
            trials.is_hit.sum(),
            trials.chance.sum(),
            min(tail(rule.evidence.z) * self.searched, 1.0),
        )


def _is_cut_short(search: Search, trials: Trials, window: int) -> np.ndarray:
    if search.at_visits:
        return trials.day + window >= search.coverage.days
    return time_between(search.coverage, search.calendar, trials.crane, trials.day, trials.day + window) < window
