"""When each row was measured: in UTC, never in the future, and in order even if the clock was set back."""

import datetime
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inspections.brakelogs.reader.answers import OMIT, SET_BACK, SWAP, UNDATED, UNSORTED, LogAnswers
from inspections.brakelogs.reader.questions import Doubts, cell_note
from inspections.brakelogs.reader.times.clock_resets import (
    Course,
    course_of,
    find_laps,
    proven_set_backs,
    steps_back,
    unexplained_step_back,
)
from inspections.brakelogs.reader.times.combining import WallTimes
from inspections.brakelogs.reader.times.zones import in_utc
from inspections.tabular.clocks import DAY
from qizhongjixie.messages import Message, Refusal

CLOCK_SLACK = datetime.timedelta(minutes=10)  # a logger's clock may be this far ahead of the server's


class Timing(NamedTuple):
    order: np.ndarray  # the positions of the rows that are kept, in the order of measuring
    ticks: np.ndarray | None = None  # for each row; milliseconds in UTC if `dated`
    laps: np.ndarray | None = None
    dated: bool = False


@dataclass
class Timer:
    zone: str
    now: datetime.datetime
    answers: LogAnswers
    is_file: bool  # if not, future times are refused and rows out of order are sorted, without asking
    doubts: Doubts
    notes: list[Message]

    def timing(
        self, wall: WallTimes | None, series: np.ndarray | None, values: list[np.ndarray], labels: list[np.ndarray]
    ) -> Timing:
        """`values` and `labels` help to tell a clock set back from rows that are repeated or sorted another way."""
        everything = np.arange(len(self.doubts.rows))
        if wall is None or np.isnan(wall.ticks).any():
            return Timing(everything)
        if not wall.dated:
            return Timing(everything, wall.ticks.astype(np.int64))
        ticks = self._in_utc(wall, series)
        if (ahead := ticks > self._latest).any():
            ticks = self._settle_future(wall, series, ticks)
            if self.answers.future == UNDATED or (ahead := ticks > self._latest).all():
                return Timing(everything, ticks)
        course = course_of(ticks, series, ~ahead)
        self._check_midnights(wall, ticks, course)
        laps = find_laps(ticks, course, self._set_backs(wall, ticks, course, values, labels))
        keys = [ticks[course.whole]] if laps is None else [ticks[course.whole], laps[course.whole]]
        order = course.whole[np.lexsort(keys)]
        if laps is not None:
            starts = np.isin(everything, order[np.flatnonzero(np.diff(laps[order])) + 1])
            why = Message("follows a later time: the clock was set back, so the file's order is kept")
            self.notes.append(cell_note(self.doubts.rows, wall.column, starts, why))
        return Timing(order, ticks, laps, dated=True)

    def _set_backs(
        self, wall: WallTimes, ticks: np.ndarray, course: Course, values: list[np.ndarray], labels: list[np.ndarray]
    ) -> list[list[int]]:
        answer, found, doubted = self.answers.backward, [], np.zeros(len(ticks), bool)
        for group in course.series:
            falls = [] if answer == UNSORTED else steps_back(ticks, group, labels)
            found.append(falls if answer == SET_BACK else proven_set_backs(ticks, group, falls, values))
            if falls and self.is_file and (row := unexplained_step_back(ticks, group, falls, found[-1])) is not None:
                doubted[row] = True
        self.doubts.ask_of_file("backward", wall.column, doubted, Message("is earlier than the time before it"))
        return found

    def _check_midnights(self, wall: WallTimes, ticks: np.ndarray, course: Course) -> None:
        """Asks about a bare date that follows a later time of that day: it has lost its time, and is not midnight."""
        if wall.bare is None or wall.bare.all() or not wall.bare.any():
            return
        lost = np.zeros(len(ticks), bool)
        for group in course.series:
            steps = np.diff(ticks[group])
            lost[group[1:]] = (steps < 0) & (steps > -DAY)
        self.doubts.ask_to_ignore(wall.column, lost & wall.bare, Message("has no time of day"))

    @property
    def _latest(self) -> int:
        return round((self.now + CLOCK_SLACK).timestamp() * 1000)

    def _in_utc(self, wall: WallTimes, series: np.ndarray | None) -> np.ndarray:
        ticks = wall.ticks.astype(np.int64)
        offsets = np.full(len(ticks), np.nan) if wall.offsets is None else wall.offsets
        if not (local := np.isnan(offsets)).any():
            return ticks - offsets.astype(np.int64)
        moved = in_utc(ticks, self.zone, course_of(ticks, series, local).sequences, self._latest)
        return np.where(local, moved, ticks - np.nan_to_num(offsets).astype(np.int64))

    def _settle_future(self, wall: WallTimes, series: np.ndarray | None, ticks: np.ndarray) -> np.ndarray:
        ahead, why = ticks > self._latest, Message("is in the future")
        if not self.is_file:
            place = cell_note(self.doubts.rows, wall.column, ahead, why)
            raise Refusal(Message("%(problem)s Check the sender's clock and time zone.", problem=place))
        swapped = self._in_utc(wall._replace(ticks=_day_and_month_swapped(wall.ticks)), series)
        mends = swapped.max() <= self._latest and _disorder(swapped) <= _disorder(ticks)
        outcomes = {SWAP: Message("is in the future, so day and month are swapped throughout")} if mends else {}
        if not ahead.all():
            outcomes[OMIT] = Message("is in the future, and its row is left out")
        outcomes[UNDATED] = Message("is in the future, so the log is undated")
        if self.answers.future not in outcomes:
            self.doubts.ask_of_file("future", wall.column, ahead, why, outcomes)
            return ticks
        self.notes.append(cell_note(self.doubts.rows, wall.column, ahead, outcomes[self.answers.future]))
        return swapped if self.answers.future == SWAP else ticks


def _day_and_month_swapped(ticks: np.ndarray) -> np.ndarray:
    """Swaps day and month in dates up to the 12th, the only ones that a spreadsheet can have misread."""
    times = ticks.astype(np.int64).view("M8[ms]")
    years, months, days = (times.astype(f"M8[{unit}]") for unit in "YMD")
    month, day = (months - years).astype(int), (days - months).astype(int)
    swapped = (years.astype("M8[M]") + day).astype("M8[D]") + month + (times - days)
    return np.where(day < 12, swapped, times).view(np.int64)


def _disorder(ticks: np.ndarray) -> int:
    steps = np.diff(ticks)
    return int(min(np.count_nonzero(steps < 0), np.count_nonzero(steps > 0)))
