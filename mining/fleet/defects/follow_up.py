"""What became of each defect: `rules` applied to the crane's later records, and to people's closures."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from inspections.frames.record_set import NOT_TESTED
from mining.fleet.defects import rules
from mining.fleet.defects.closures import ClosureInForce, closed_sightings, closures_in_force
from mining.fleet.defects.over_limit import next_measured
from mining.fleet.defects.part_results import Statements
from mining.fleet.defects.results import NO_DAY, Results
from mining.fleet.defects.same_defect import NOWHERE, DefectMatcher, is_among
from mining.fleet.models import Fate


class FollowUp:
    """`sightings` are the records' defects, with a `fate`, the inspection that it was settled `by`, and `again`: the
    later sighting of the same defect."""

    def __init__(self, results: Results) -> None:
        self.results = results
        defects = results.records.defects
        self._rows, self._items = defects["inspection"].to_numpy(), defects["item"].to_numpy()
        self._is_put_right = rules.is_put_right(
            by_words=defects["rectified"].to_numpy(),
            by_verdict=results.rows["rectified"].to_numpy()[self._rows],
            has_status=defects["has_status"].to_numpy(),
            is_closed=defects["is_closed"].to_numpy(),
        )
        self._sameness, self._statements = DefectMatcher(results.records), Statements(results.records)
        # A breakdown's fault is no inspector's finding.
        self._is_followed = ~results.is_breakdown[self._rows]
        self._is_measured = defects["series"].to_numpy() >= 0
        fate, by, again = self._fates()
        if (measured := np.flatnonzero(self._is_measured)).size:
            by[measured], again[measured] = next_measured(results, measured)
            cases = [again[measured] != NOWHERE, by[measured] != NOWHERE]
            fate[measured] = np.select(cases, [Fate.FOUND_AGAIN.value, Fate.CLEARED.value], Fate.OPEN.value)
        self.sightings = defects[["inspection", "item", "phrase"]].assign(fate=fate, by=by, again=again)

    @cached_property
    def closures(self) -> list[ClosureInForce]:
        return closures_in_force(self.results.rows["identity"].tolist())

    @cached_property
    def settled(self) -> pd.DataFrame:
        """The sightings with the stored closures applied. See `with_closures`."""
        return self.with_closures(self.closures)

    def with_closures(self, closures: Sequence[ClosureInForce]) -> pd.DataFrame:
        """`sightings` by crane and item, each with the position of its `closure` among these, or NOWHERE.

        A defect that was found again and again is one spell: it is open `since` the first day, and has the last
        `deadline` that was set. `times` counts the crane's records of that kind so far that found the item.
        """
        results, rows, items = self.results, self._rows, self._items
        closure = self._closures(closures)
        found = self.sightings.assign(crane=results.crane[rows], closure=closure, spell=self._spells)
        found.loc[closure != NOWHERE, "fate"] = Fate.CLOSED.value
        order = np.lexsort([results.rank[rows], items, results.crane[rows]])
        order = order[self._is_followed[order]]
        found, rows, items = found.iloc[order].reset_index(drop=True), rows[order], items[order]

        dates = results.rows[["date", "deadline"]].iloc[rows].reset_index(drop=True).groupby(found["spell"])
        is_first = (np.diff(found["crane"], prepend=-1) != 0) | (np.diff(items, prepend=-1) != 0) | (found["crane"] < 0)
        series = is_first.cumsum() * 3 + results.is_statutory[rows] + results.is_inspection[rows]
        occasion = np.where(results.is_inspection[rows], results.turn[rows], results.day[rows])
        is_another = pd.Series(occasion).groupby(series).diff() != 0
        return found.assign(
            since=dates["date"].transform("first"),
            deadline=dates["deadline"].ffill(),
            times=is_another.groupby(series).cumsum(),
        )

    def _closures(self, closures: Sequence[ClosureInForce]) -> np.ndarray:
        results, again = self.results, self.sightings["again"].to_numpy()
        closure = closed_sightings(results.records, closures)
        closed_on = np.array([each.closure.closed_on for each in closures], dtype="datetime64[D]").astype(np.int64)
        closed = np.flatnonzero(closure != NOWHERE)
        while len(closed := closed[again[closed] != NOWHERE]):
            row, later = self._rows[closed], self._rows[again[closed]]
            reaches = rules.closure_reaches(closed_on[closure[closed]], results.day[later], ~self._is_after(later, row))
            closed = closed[reaches]
            # If a defect has two closures, carry the later one forward, because it covers more reports.
            closed = closed[np.argsort(closed_on[closure[closed]], kind="stable")]
            own = closure[again[closed]]
            closed = closed[(own == NOWHERE) | (closed_on[own] < closed_on[closure[closed]])]
            closure[again[closed]] = closure[closed]
            closed = np.unique(again[closed])
        return closure

    @cached_property
    def _spells(self) -> np.ndarray:
        """For each sighting, the last one of the same defect."""
        again = self.sightings["again"].to_numpy()
        last = np.where(again == NOWHERE, np.arange(len(again)), again)
        while not np.array_equal(further := last[last], last):
            last = further
        return last

    def _fates(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Walk all written defects forward together, one record at a time, until each is settled or runs out."""
        results, rows, put_right = self.results, self._rows, self._is_put_right
        fate = np.where(put_right, Fate.RECTIFIED.value, Fate.OPEN.value)
        by, again = np.full(len(rows), NOWHERE), np.full(len(rows), NOWHERE)
        pending = np.flatnonzero(self._is_followed & ~self._is_measured)
        later = rows[pending]
        while len(pending):
            later = self._successors[results.is_statutory[rows[pending]].astype(np.intp), later]
            # Only its own re-inspection can contradict a report which says that a defect was put right.
            goes_on = (later != NOWHERE) & (~put_right[pending] | self._is_follow_up(later, rows[pending]))
            pending, later = pending[goes_on], later[goes_on]
            same = self._same_defect(pending, later)
            is_open = ~put_right[pending]
            is_found = same != NOWHERE
            is_cleared = is_open & ~is_found & rules.closes(self._evidence(later, pending))
            fate[pending[is_found & is_open]], fate[pending[is_cleared]] = Fate.FOUND_AGAIN.value, Fate.CLEARED.value
            settled = is_found | is_cleared
            by[pending[settled]], again[pending] = later[settled], same
            pending, later = pending[~settled], later[~settled]
        return fate, by, again

    def _same_defect(self, sightings: np.ndarray, later: np.ndarray) -> np.ndarray:
        same, in_same_words = self._sameness.find(sightings, later)
        # "Put right" said of another fault of the item does not close this one, except at a re-inspection.
        is_another = ~(in_same_words | self.results.is_reinspection[later]) | self._is_put_right[sightings]
        return np.where(self._is_put_right[same] & is_another, NOWHERE, same)

    @cached_property
    def _successors(self) -> np.ndarray:
        """Each record's next record that can close its defects: row 1 for a statutory defect, row 0 for any other.

        An undated record is neither before nor after any other.
        """
        results = self.results
        order = results.in_turn[results.day[results.in_turn] != NO_DAY]
        successors = np.full((2, len(results.rows)), NOWHERE)
        for successor, is_fit in zip(successors, (results.is_inspection, results.is_statutory), strict=True):
            following = np.append(order[is_fit[order]], NOWHERE)[is_fit[order].cumsum()]
            successor[order] = np.where(results.crane[following] == results.crane[order], following, NOWHERE)
        return successors

    def _is_after(self, later: np.ndarray, rows: np.ndarray) -> np.ndarray:
        results = self.results
        is_reinspection = results.is_reinspection[later] & ~results.is_reinspection[rows]
        return (results.day[later] > results.day[rows]) | (is_reinspection & self._is_follow_up(later, rows))

    def _is_follow_up(self, later: np.ndarray, rows: np.ndarray) -> np.ndarray:
        results = self.results
        is_same_kind = (results.is_statutory[later] == results.is_statutory[rows]) & results.is_inspection[rows]
        return results.is_reinspection[later] & is_same_kind & (results.turn[later] == results.turn[rows])

    def _evidence(self, later: np.ndarray, sightings: np.ndarray) -> rules.Evidence:
        results, rows, items = self.results, self._rows[sightings], self._items[sightings]
        attribute, is_whole = (results.items[name].to_numpy()[items] for name in ("attribute", "is_whole_attribute"))
        says_sound, is_skipped = self._statements.about(later, results.records.defects["phrase"].to_numpy()[sightings])
        is_skipped |= results.was_in_vain[later]
        # A defect of no known attribute may lie in any skipped one.
        was_tested = np.where(attribute >= 0, results.attribute_tested[later, attribute], self._tested_all[later])
        return rules.Evidence(
            is_after=self._is_after(later, rows),
            is_statutory=results.is_statutory[later],
            has_passed=results.has_passed[later],
            passes_inferred=results.rows["passes_inferred"].to_numpy()[later],
            did_not_skip=was_tested & ~is_skipped,
            says_sound=says_sound,
            goes_by_attribute=~results.has_checklist[later] | (is_whole & results.is_statutory[later]),
            casts_doubt=self._casts_doubt(later, items, attribute, is_whole, says_sound & results.has_checklist[later]),
            only_signs_off=self._is_follow_up(later, rows) & ~results.tested_something[later] & ~is_skipped,
        )

    def _casts_doubt(
        self, later: np.ndarray, items: np.ndarray, attribute: np.ndarray, is_whole: np.ndarray, is_ticked: np.ndarray
    ) -> np.ndarray:
        results, (found, vague) = self.results, self._outstanding_by_attribute
        # Where either side does not name its item, a defect in the attribute, or in none, may be this very one.
        may_be_it = (
            np.where(is_whole | (attribute < 0), found[later, attribute], vague[later, attribute]) | vague[later, -1]
        )
        is_unexplained = results.is_unexplained[later] & ~results.has_passed[later]
        has_the_item = is_among(later * len(results.items) + items, self._outstanding_items)
        return has_the_item | is_unexplained | (may_be_it & ~is_ticked)

    @cached_property
    def _tested_all(self) -> np.ndarray:
        return self.results.tested_something & ~(self.results.records.states == NOT_TESTED).any(axis=1)

    @cached_property
    def _outstanding_items(self) -> np.ndarray:
        return np.sort((self._rows * len(self.results.items) + self._items)[~self._is_put_right])

    @cached_property
    def _outstanding_by_attribute(self) -> tuple[np.ndarray, np.ndarray]:
        """Whether each record leaves a defect open in each attribute, and whether one that names no catalogue item.

        The last column is for defects with no attribute, and for words about all the earlier ones.
        """
        results = self.results
        rows, items = self._rows[~self._is_put_right], self._items[~self._is_put_right]
        attribute, is_vague = (
            results.items["attribute"].to_numpy()[items],
            ~results.items["is_graded"].to_numpy()[items],
        )
        found, vague = np.zeros((2, len(results.rows), results.attribute_tested.shape[1] + 1), dtype=bool)
        found[rows, attribute] = True
        vague[rows[is_vague], attribute[is_vague]] = True
        vague[self._rows[results.records.defects["is_about_all"].to_numpy() & ~self._is_put_right], -1] = True
        return found, vague
