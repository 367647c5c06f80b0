"""Merge the readings that show one trouble into episodes, a section of readings at a time."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mining.brakes.diagnosis.fault_evidence import Evidence, Trouble

MOST_EPISODES = 1000  # from one section


class Pause(NamedTuple):
    """A gap too short to end an episode: up to `readings` sound readings, or any number within `ticks`."""

    readings: int = 0
    ticks: int = 0


FLICKER = Pause(10, 60_000)  # in a raw log, where a noisy value hovers around its threshold


class Run(NamedTuple):
    """An episode so far. It is "standing" until a sound reading follows it."""

    trouble: Trouble
    first: int  # ticks
    last: int
    first_row: int
    last_row: int
    readings: int
    peak: float | None  # its worst value
    direction: int  # 1 where higher is worse, else -1
    limit: float | None
    sound_since: int  # sound readings since its last, counted up to one more than its pause
    pause: Pause
    era: int

    @property
    def stands(self) -> bool:
        return not self.sound_since


class Witness(NamedTuple):
    """One logger's evidence. Only the readings in `own` count: the others are their context."""

    evidence: Iterable[Evidence]
    ticks: np.ndarray
    rows: np.ndarray
    own: slice
    pause: Pause
    era: int = 0


class _Hits(NamedTuple):
    """The readings that show a trouble, in time order. An episode that was still open comes first, as one hit."""

    ticks: np.ndarray
    rows: np.ndarray
    counts: np.ndarray  # of the readings that each stands for
    values: np.ndarray
    eras: np.ndarray


class _TroubleHistory(NamedTuple):
    begun: Run | None
    latest: tuple[Evidence, Witness]
    hits: _Hits
    sound_after: np.ndarray  # sound readings between each hit and the next
    may_end: np.ndarray  # whether it is long enough from each hit to the next

    def ends(self, readings: int = 0) -> np.ndarray:
        return self.may_end & (self.sound_after[:-1] > max(readings, self.latest[1].pause.readings))


def follow(begun: list[Run], witnesses: list[Witness], end: int) -> tuple[list[Run], list[Run]]:
    """Extend the `begun` episodes. Returns those that are over by tick `end`, and those that may continue."""
    earlier, seen = {run.trouble: run for run in begun}, defaultdict(list)
    for witness in witnesses:
        for evidence in witness.evidence:
            seen[evidence.trouble].append((evidence, witness))
    histories = [
        history for trouble in seen if (history := _trouble_history(earlier.pop(trouble, None), seen[trouble]))
    ]
    pause = _pause_for_few_enough(histories)
    over: list[Run] = []
    going: list[Run] = []
    for *before, last in [*([run] for run in earlier.values()), *(_runs(history, pause) for history in histories)]:
        over += before
        is_over = last.sound_since > last.pause.readings and end - last.last > last.pause.ticks
        (over if is_over else going).append(last)
    return over, sorted(going, key=lambda run: run.trouble)


def _trouble_history(begun: Run | None, seen: list[tuple[Evidence, Witness]]) -> _TroubleHistory | None:
    showing = [(evidence, witness) for evidence, witness in seen if evidence.shown[witness.own].any()]
    if not showing and not begun:
        return None
    hits, latest = _hits(begun, showing), (showing or seen)[0]
    sound_after = np.zeros(len(hits.ticks), int)
    sound_after[0] = begun.sound_since if begun else 0
    for evidence, witness in seen:
        sound = witness.ticks[witness.own][evidence.sound[witness.own]]
        hit = hits.ticks.searchsorted(sound, "right") - 1
        # A reading from before the clock was set back is no later, whatever its time says.
        is_later = (hit >= 0) & (sound > hits.ticks[hit]) & (witness.era >= hits.eras[hit])
        sound_after += np.bincount(hit[is_later], minlength=len(sound_after))
    return _TroubleHistory(begun, latest, hits, sound_after, np.diff(hits.ticks) > latest[1].pause.ticks)


def _hits(begun: Run | None, showing: list[tuple[Evidence, Witness]]) -> _Hits:
    parts: list[_Hits] = []
    if begun:
        peak = np.nan if begun.peak is None else begun.peak
        parts.append(
            _Hits(*(np.array([each]) for each in (begun.last, begun.last_row, begun.readings, peak, begun.era)))
        )
    for evidence, witness in showing:
        at = np.flatnonzero(evidence.shown[witness.own]) + witness.own.start
        is_new = np.ones(len(at), int)
        for other in parts:  # two loggers that saw one moment count once
            is_new[np.isin(witness.ticks[at], other.ticks)] = 0
        values = np.full(len(at), np.nan) if evidence.values is None else evidence.values[at]
        parts.append(_Hits(witness.ticks[at], witness.rows[at], is_new, values, np.full(len(at), witness.era)))
    joined = _Hits(*map(np.concatenate, zip(*parts, strict=True)))
    order = np.argsort(joined.ticks, kind="stable")
    return _Hits(*(column[order] for column in joined))


def _pause_for_few_enough(histories: list[_TroubleHistory]) -> int:
    """The shortest pause, in sound readings, that keeps the number of episodes within `MOST_EPISODES`."""
    pauses = np.concatenate([np.zeros(0, int), *(history.sound_after[:-1][history.ends()] for history in histories)])
    room = max(MOST_EPISODES - len(histories), 0)
    return int(np.partition(pauses, -room - 1)[-room - 1]) if len(pauses) > room else 0


def _runs(history: _TroubleHistory, pause: int) -> list[Run]:
    (evidence, witness), hits = history.latest, history.hits
    firsts = np.append(0, np.flatnonzero(history.ends(pause)) + 1)
    lasts = np.append(firsts[1:], len(hits.ticks)) - 1
    peaks = np.fmax.reduceat(hits.values * evidence.direction, firsts) * evidence.direction
    columns = (
        *(column[ends].tolist() for column in (hits.ticks, hits.rows) for ends in (firsts, lasts)),
        np.add.reduceat(hits.counts, firsts).tolist(),
        [None if np.isnan(peak) else peak for peak in peaks.tolist()],
        np.minimum(history.sound_after[lasts], witness.pause.readings + 1).tolist(),
        hits.eras[lasts].tolist(),
    )
    runs = [
        Run._make((evidence.trouble, *figures, evidence.direction, evidence.limit, sound, witness.pause, era))
        for *figures, sound, era in zip(*columns, strict=True)
    ]
    if history.begun:
        runs[0] = runs[0]._replace(first=history.begun.first, first_row=history.begun.first_row)
    return runs
