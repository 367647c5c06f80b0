"""What became of each defect, going by the crane's later inspections."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd

from inspections.frames import FAIL, NOT_TESTED
from mining.reports.models import Fate
from mining.reports.results import NO_DAY, Results

NOWHERE = -1


class FollowUp:
    """`sightings` are the results' own, with a `fate` and the inspection that it was settled `by`."""

    def __init__(self, results: Results) -> None:
        self.results = results
        sightings = results.sightings
        self._pairs = self._pair(sightings["inspection"].to_numpy(), sightings["item"].to_numpy())
        rectified = sightings["rectified"].to_numpy() | results.rows["rectified"].to_numpy()[sightings["inspection"]]
        fate, by = self._fates(rectified)
        self.sightings = sightings.assign(fate=fate, by=by)

    def with_closures(self, closed: Collection[tuple[int, str]]) -> pd.DataFrame:
        """`sightings` by crane and item, with these pairs of an inspection's identity and an item's key closed.

        A defect that was found again and again is one spell: it is open `since` the first day, and has the last
        `deadline` that was set. `times` counts all the crane's inspections so far that found the item.
        """
        results = self.results
        rows, items = self.sightings["inspection"].to_numpy(), self.sightings["item"].to_numpy()
        order = np.lexsort([results.is_reinspection[rows], results.day[rows], items, results.crane[rows]])
        found, rows, items = self.sightings.iloc[order].reset_index(drop=True), rows[order], items[order]
        found["crane"] = results.crane[rows]
        found.loc[self._are_among(rows, items, closed), "fate"] = Fate.CLOSED.value

        spell = (found["fate"].shift(fill_value=Fate.OPEN.value) != Fate.FOUND_AGAIN.value).cumsum().to_numpy()
        dates = results.rows[["date", "deadline"]].iloc[rows].reset_index(drop=True).groupby(spell)
        is_first = (np.diff(found["crane"], prepend=-1) != 0) | (np.diff(items, prepend=-1) != 0) | (found["crane"] < 0)
        is_another = is_first | (np.diff(results.turn[rows], prepend=-1) != 0)
        return found.assign(
            since=dates["date"].transform("first"),
            deadline=dates["deadline"].ffill(),
            times=is_another.groupby(is_first.cumsum()).cumsum(),
        )

    def _are_among(self, rows: np.ndarray, items: np.ndarray, pairs: Collection[tuple[int, str]]) -> np.ndarray:
        identities, names = self.results.rows["identity"].to_numpy()[rows], self.results.records.items
        among = np.isin(identities, np.array([identity for identity, _ in pairs], dtype=np.int64))
        candidates = zip(identities[among].tolist(), items[among].tolist(), strict=True)
        among[among.copy()] = [(identity, names[item].key) in pairs for identity, item in candidates]
        return among

    def _fates(self, rectified: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Walk all open defects forward together, one inspection at a time, until each is settled or runs out."""
        results = self.results
        rows, items = results.sightings["inspection"].to_numpy(), results.sightings["item"].to_numpy()
        fate, by = np.where(rectified, Fate.RECTIFIED.value, Fate.OPEN.value), np.full(len(rows), NOWHERE)
        pending = np.flatnonzero(~rectified)
        later = self._successor[rows[pending]]
        while len(pending := pending[later != NOWHERE]):
            later = later[later != NOWHERE]
            again = self._was_found(later, items[pending])
            cleared = ~again & self._clears(later, rows[pending], items[pending])
            fate[pending[again]], fate[pending[cleared]] = Fate.FOUND_AGAIN.value, Fate.CLEARED.value
            settled = again | cleared
            by[pending[settled]] = later[settled]
            pending, later = pending[~settled], self._successor[later[~settled]]
        return fate, by

    def _pair(self, rows: np.ndarray, items: np.ndarray) -> np.ndarray:
        return rows * len(self.results.items) + items

    def _was_found(self, rows: np.ndarray, items: np.ndarray) -> np.ndarray:
        pairs = self._pair(rows, items)
        return self._pairs.take(np.searchsorted(self._pairs, pairs), mode="clip") == pairs

    @cached_property
    def _successor(self) -> np.ndarray:
        """The crane's next inspection. An undated one is neither before nor after any other."""
        results = self.results
        dated = results.in_turn[results.day[results.in_turn] != NO_DAY]
        successor = np.full(len(results.rows), NOWHERE)
        successor[dated[:-1]] = np.where(np.diff(results.crane[dated]) == 0, dated[1:], NOWHERE)
        return successor

    def _clears(self, later: np.ndarray, rows: np.ndarray, items: np.ndarray) -> np.ndarray:
        results = self.results
        is_after = (results.day[later] > results.day[rows]) | (
            results.is_reinspection[later] & ~results.is_reinspection[rows]
        )
        signs_off = self._is_bare_pass[later] & (results.turn[later] == results.turn[rows])
        return is_after & (signs_off | (self._passes(later, items) & ~self._hides_its_defects[later]))

    def _passes(self, rows: np.ndarray, items: np.ndarray) -> np.ndarray:
        """Whether inspections that do not name these items show them to be sound."""
        results = self.results
        attribute, column, is_whole = (
            results.items[name].to_numpy()[items] for name in ("attribute", "column", "is_whole_attribute")
        )
        # An item that a form does not list was not looked at. One of no known attribute may lie in any skipped one.
        by_attribute = (attribute >= 0) | ~(results.records.states[rows] == NOT_TESTED).any(axis=1)
        is_covered = np.where(results.has_checklist[rows], (column >= 0) | is_whole, by_attribute)
        # Where either side names only the attribute, a defect in it may be this very one.
        is_in_doubt = (attribute >= 0) & np.where(
            is_whole, results.records.states[rows, attribute] == FAIL, self._fails_unnamed[rows, attribute]
        )
        return results.tested(rows, items) & is_covered & ~is_in_doubt

    @cached_property
    def _fails_unnamed(self) -> np.ndarray:
        """For each inspection and attribute, whether it has a defect of which no more is said."""
        results = self.results
        whole = results.sightings[results.items["is_whole_attribute"].to_numpy()[results.sightings["item"]]]
        fails = np.zeros_like(results.attribute_tested)
        fails[whole["inspection"], results.items["attribute"].to_numpy()[whole["item"]]] = True
        return fails

    @cached_property
    def _has_passed(self) -> np.ndarray:
        return ((self.results.rows["verdict"] == "pass") | self.results.rows["rectified"]).to_numpy()

    @cached_property
    def _is_bare_pass(self) -> np.ndarray:
        """A re-inspection that gives no results, only the word that the crane has now passed."""
        return self.results.is_reinspection & self._has_passed & ~self.results.tested_something

    @cached_property
    def _hides_its_defects(self) -> np.ndarray:
        return self.results.is_unexplained & ~self._has_passed
