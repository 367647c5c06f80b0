"""Shoes lag behind the pressure, so readings near either end of a phase, when they may be moving, are not judged."""

from typing import NamedTuple

import numpy as np

from mining.brakes.diagnosis.raw_logs.phases import MOVING, STANDSTILL
from mining.brakes.diagnosis.raw_logs.sampling import Sampling
from mining.brakes.diagnosis.spans import Spans, split
from mining.brakes.diagnosis.stops import LONGEST_BRAKING
from mining.engine.series import runs

LAG = 2.0  # seconds from a steady pressure to the slowest shoe's arrival
WAIT = 10.0  # seconds for which a hoist may stand with its brake off, where no pressure shows it
GENTLEST = 0.5  # m/s²: with a speed alone, the brake may be on throughout any harder stop
COARSE = 30  # seconds between readings, beyond which few would catch a shoe on its way


class Doubt(NamedTuple):
    """Why a shoe may not be where the phase says."""

    opening: bool  # whether the phase is the release
    shoe_is_late: float  # seconds by which a historian may state the shoe's movement late
    phase_is_late: float  # seconds by which it may state the phase's end late
    on_change: bool  # whether the shoe's channel is logged on change


class Travel(NamedTuple):
    """Where a log begins, ends or has a gap, nobody saw whether the phase had just begun or was about to end.

    The readings there are `doubtful`, and count only if the shoe is as far along as it is further inside the phase.
    """

    settled: np.ndarray  # the phase, without the ends that were seen
    doubtful: np.ndarray  # positions
    references: np.ndarray  # for each, the position to compare it with

    def arrived(self, values: np.ndarray) -> np.ndarray:
        """For a channel that rises as the shoe arrives: a clearance when released, a force when applied."""
        on_the_way = self.doubtful[~(values[self.doubtful] >= values[self.references])]
        if not len(on_the_way):
            return self.settled
        found = self.settled.copy()
        found[on_the_way] = False
        return found


def find_travel(phase: np.ndarray, by_speed: np.ndarray, sampling: Sampling, doubt: Doubt) -> Travel:
    """`by_speed` is where there is no pressure, so that the speed alone tells the phase."""
    if not sampling.is_timed or sampling.step >= COARSE:
        return _without_a_clock(phase, by_speed, sampling, doubt)
    seconds, (begins, ends) = sampling.seconds, runs(phase)
    starts, stops = split(begins, ends, sampling.breaks)
    # A hoist that moves has its brake off, but one that stands need not have it on.
    blind = LAG if doubt.opening else WAIT
    lead = np.where(by_speed[starts], blind, LAG) + doubt.shoe_is_late
    tail = np.where(by_speed[stops - 1], blind, 0) + doubt.phase_is_late
    last_moments = seconds[stops - 1]
    if doubt.opening and by_speed[stops - 1].any():
        last_moments = np.where(by_speed[stops - 1], _braking_begins(sampling, starts, stops), last_moments)
    heads = Spans(starts, np.minimum(seconds.searchsorted(seconds[starts] + lead), stops))
    tails = Spans(np.clip(seconds.searchsorted(last_moments - tail, "right"), starts, stops), stops)

    # A stretch with no middle has nothing to compare with, unless it is the whole of a slow log.
    all_ends = (heads.stops >= tails.starts) & ((stops - starts < len(phase)) | (sampling.step < LAG / 4))
    seen_to_begin, seen_to_end = np.isin(starts, begins) & (starts > 0), np.isin(stops, ends) & (stops < len(phase))
    settled = phase.copy()
    settled[heads.positions[heads.each(seen_to_begin | all_ends)]] = False
    settled[tails.positions[tails.each(seen_to_end | all_ends)]] = False
    doubtful, references = _doubtful(heads, tails)
    if doubt.on_change:
        # No row is written while nothing changes, so the last row of the travel may stand for all that follows.
        is_long = sampling.durations[heads.positions] > heads.each(lead + tail + LAG)
        rows, their_lead = heads.positions[is_long], heads.each(lead)[is_long]
        phase_ends = ends[ends.searchsorted(rows, "right")]
        later = np.minimum(seconds.searchsorted(seconds[rows + 1] + their_lead), phase_ends - 1)
        settled[rows] = True
        doubtful, references = np.append(doubtful, rows), np.append(references, later)
    return Travel(settled, doubtful[settled[doubtful]], references[settled[doubtful]])


def _without_a_clock(phase: np.ndarray, by_speed: np.ndarray, sampling: Sampling, doubt: Doubt) -> Travel:
    """Each stretch's outer quarters are doubtful or, where readings are far apart, its first and last."""
    starts, stops = runs(phase)
    outer = np.minimum(stops - starts - 1, 1) if sampling.is_timed else (stops - starts) // 4
    ends_unseen = by_speed[stops - 1] | (doubt.phase_is_late > 0)
    return Travel(phase, *_doubtful(Spans(starts, starts + outer), Spans(stops - outer * ends_unseen, stops)))


def _doubtful(heads: Spans, tails: Spans) -> tuple[np.ndarray, np.ndarray]:
    """The positions in each stretch's head and tail, and for each the nearest one further inside."""
    after_head, before_tail = np.minimum(heads.stops, tails.stops - 1), np.maximum(tails.starts - 1, heads.starts)
    return np.append(heads.positions, tails.positions), np.append(heads.each(after_head), tails.each(before_tail))


def _braking_begins(sampling: Sampling, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The time at which each run's last loss of speed begins, if that is fast enough to be the brake's work."""
    seconds, speed, lasts = sampling.seconds, sampling.readings.channels["speed"], stops - 1
    spans = Spans(np.maximum(starts, seconds.searchsorted(seconds[lasts] - LONGEST_BRAKING)), stops)
    pace, seconds_left = np.abs(speed[spans.positions]), spans.each(seconds[lasts]) - seconds[spans.positions]
    lost = pace - spans.each(np.abs(speed[lasts]))
    hard = (lost > GENTLEST * seconds_left) & (lost > MOVING)
    braked_from = spans.reduce(np.maximum, np.where(hard, pace, 0))
    return seconds[np.clip(spans.last(pace >= spans.each(braked_from) - 2 * STANDSTILL), starts, lasts)]
