"""The order in which a file's rows were measured, and where the logger's clock was set back.

A series is the rows of one tag or one shoe, or else all rows.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

MOST_STEPS_BACK = 50  # with more, or over one in every ten rows, the file is simply unsorted
ROWS_FOR_A_STEP_BACK = 10


class Course(NamedTuple):
    """Positions of rows, oldest first as far as the file's order tells."""

    whole: np.ndarray
    series: list[np.ndarray]
    by_series: bool  # the file has one series after another, so `whole` is in no order of time

    @property
    def sequences(self) -> list[np.ndarray]:
        return self.series if self.by_series else [self.whole]


def course_of(ticks: np.ndarray, series: np.ndarray | None, kept: np.ndarray) -> Course:
    whole = np.flatnonzero(kept)
    groups = [whole]
    if series is not None:
        ordered = whole[series[whole].argsort(kind="stable")]
        groups = np.split(ordered, np.flatnonzero(np.diff(series[ordered])) + 1)
    rising = sum(np.sign(np.diff(ticks[group])).sum() for group in groups) or np.sign(np.diff(ticks[whole])).sum()
    if rising < 0:
        whole, groups = whole[::-1], [group[::-1] for group in groups]
    if series is None:
        return Course(whole, groups, by_series=False)
    changes, falls = np.diff(series[whole]) != 0, np.diff(ticks[whole]) < 0
    in_blocks = np.count_nonzero(changes) == len(groups) - 1 and bool((changes & falls).any())
    return Course(whole, groups, in_blocks or bool((changes & falls).sum() * 2 > changes.sum()))


def find_laps(ticks: np.ndarray, course: Course, found: list[list[int]]) -> np.ndarray | None:
    """Each row's *lap*: how many times the clock had been set back by then. None if it never was."""
    if not any(found):
        return None
    laps = np.zeros(len(ticks), np.int16)
    if course.by_series:
        _lap_each_series(laps, ticks, course.series, found)
        return laps
    place = np.zeros(len(ticks), int)
    place[course.whole] = np.arange(len(course.whole))
    steps, starts = np.diff(ticks[course.whole]), np.zeros(len(course.whole), bool)
    for group, positions in zip(course.series, found, strict=True):
        for position in positions:
            first, last = place[group[position - 1 : position + 1]]
            starts[first + steps[first:last].argmin() + 1] = True
    laps[course.whole] = starts.cumsum()
    return laps


def _lap_each_series(laps: np.ndarray, ticks: np.ndarray, series: list[np.ndarray], found: list[list[int]]) -> None:
    """Sets the laps series by series. A tag that seldom changes may not show the step, so its times decide."""
    clearest, positions = max(zip(series, found, strict=True), key=lambda pair: (len(pair[1]), len(pair[0])))
    reached = np.maximum.accumulate(ticks[clearest[np.array(positions) - 1]])
    for group, own in zip(series, found, strict=True):
        falls = own if len(own) == len(positions) else np.flatnonzero(np.diff(ticks[group]) < 0) + 1
        if len(falls) == len(positions):
            laps[group] = np.searchsorted(falls, np.arange(len(group)), side="right")
        else:
            laps[group] = reached.searchsorted(ticks[group])


def steps_back(ticks: np.ndarray, group: np.ndarray, labels: list[np.ndarray]) -> list[int]:
    """The positions in a series at which time goes back. Empty if the file is simply not sorted by time."""
    falls = (np.flatnonzero(np.diff(ticks[group]) < 0) + 1).tolist()
    if not falls or len(falls) > min(MOST_STEPS_BACK, max(1, len(group) // ROWS_FOR_A_STEP_BACK)):
        return []
    return [] if any(_is_sorted_by(codes[group], falls) for codes in labels) else falls


def unexplained_step_back(ticks: np.ndarray, group: np.ndarray, falls: list[int], set_backs: list[int]) -> int | None:
    """The row of an unexplained step back after which the last row is not the latest, and so could be overlooked."""
    start = set_backs[-1] if set_backs else 0
    latest = start + int(ticks[group[start:]].argmax())
    if ticks[group[-1]] == ticks[group[latest]]:
        return None
    return next((int(group[fall]) for fall in falls if fall > latest), None)


def proven_set_backs(ticks: np.ndarray, group: np.ndarray, falls: list[int], values: list[np.ndarray]) -> list[int]:
    found = [0]
    for fall, end in zip(falls, [*falls[1:], len(group)], strict=False):
        if _overlaps_with_other_values(ticks, group[found[-1] : fall], group[fall:end], values):
            found.append(fall)
    return found[1:]


def _is_sorted_by(codes: np.ndarray, falls: list[int]) -> bool:
    changes = np.flatnonzero(np.diff(codes)) + 1
    return len(changes) + 1 == len(np.unique(codes)) and bool(np.isin(falls, changes).all())


def _overlaps_with_other_values(ticks: np.ndarray, old: np.ndarray, new: np.ndarray, values: list[np.ndarray]) -> bool:
    """Whether the `new` rows run through a period that the `old` ones cover, with other readings."""
    first, last = max(ticks[old].min(), ticks[new[0]]), min(ticks[old].max(), ticks[new[-1]])
    old, new = (rows[(ticks[rows] >= first) & (ticks[rows] <= last)] for rows in (old, new))
    # Rows that all fall between the same two old ones fill a hole.
    if len(np.unique(np.sort(ticks[old]).searchsorted(ticks[new], side="right"))) < 2:
        return False
    shared = [each for each in values if not (np.isnan(each[old]).all() or np.isnan(each[new]).all())]
    if ticks[new[0]] not in ticks[old]:
        new = new[1:]  # an export may open with the value that held at its start
    repeated = int(np.isin(_digests(new, [ticks, *shared]), _digests(old, [ticks, *shared])).sum())
    return bool(shared) and repeated < min(len(old), len(new))


def _digests(rows: np.ndarray, columns: list[np.ndarray]) -> np.ndarray:
    digests = np.zeros(len(rows), np.uint64)
    for column in columns:
        digests = pd.util.hash_array(digests) + pd.util.hash_array(np.nan_to_num(column[rows], nan=np.inf))
    return digests
