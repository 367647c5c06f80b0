"""Judge the sections of a timeline, each with the readings on either side as its context."""

import operator
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from mining.brakes.criteria import Basis
from mining.brakes.diagnosis.episodes import FLICKER, Pause, Run, Witness, follow
from mining.brakes.diagnosis.fault_evidence import evidence
from mining.brakes.diagnosis.judging import judge
from mining.brakes.diagnosis.present_state import Latest
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.timeline.checkpoints import Checkpoint
from mining.brakes.timeline.cuts import END, Cut
from mining.brakes.timeline.figures import Figures
from mining.brakes.timeline.tracks import Track, held_before, merged, with_phases
from qizhongjixie.threads import map_in_threads


class Start(NamedTuple):
    """The previous section's end and checkpoint."""

    cut: Cut
    checkpoint: Checkpoint


class Judged(NamedTuple):
    cut: Cut
    checkpoint: Checkpoint
    over: list[Run]  # the episodes that ended in it
    figures: Figures


class _Seen(NamedTuple):
    """What a section's own readings show, whatever came before them."""

    witnesses: list[Witness]
    latest: list[tuple[str, Latest]]
    figures: Figures


def judge_sections(
    pieces: list[Track], start: Start, cuts: list[Cut], basis: Basis, with_figures: bool
) -> Iterator[Judged]:
    """Judge sections in parallel, then join them in order. `with_figures` applies only to the unfinished last one."""
    held, tasks, helds = start.checkpoint.held, [], []
    for before, cut in pairwise([start.cut, *cuts]):
        tracks = merged([piece.during(before.next_from, cut.seen_until) for piece in pieces], held)
        held = held_before(tracks, held, cut.next_from)
        tasks.append(partial(_look, tracks, (before.end, cut.end), basis, with_figures or cut.end != END))
        helds.append(held)
    checkpoint = start.checkpoint
    for cut, held, seen in zip(cuts, helds, map_in_threads(operator.call, tasks), strict=True):
        latest = dict(checkpoint.latest)
        for key, measured in seen.latest:
            if key not in latest or measured.tick >= latest[key].tick:
                latest[key] = measured
        last = max((int(each.ticks[each.own.stop - 1]) for each in seen.witnesses), default=checkpoint.last)
        over, going = follow(checkpoint.runs, seen.witnesses, last or 0)
        checkpoint = Checkpoint(going, latest, held, last)
        yield Judged(cut, checkpoint, over, seen.figures)


def _look(tracks: list[Track], ends: tuple[int, int], basis: Basis, with_figures: bool) -> _Seen:
    logs, witnesses, latest = [], [], []
    for readings, summaries, era, _ in with_phases(tracks):
        ticks = readings.ticks
        own = slice(*ticks.searchsorted(ends, "right").tolist())
        if own.start == own.stop:
            continue
        log = PhasedLog(readings, basis.setup, summaries)
        found = list(evidence(log, basis.rulebook, basis.limits, judge(log, basis.rulebook, basis.limits)))
        logs.append((log, own))
        witnesses.append(Witness(found, ticks, readings.rows, own, Pause() if log.phases is None else FLICKER, era))
        for key, (position, value, derived) in log.latest(own.stop, basis.limits).items():
            latest.append((key, Latest(int(ticks[position]), float(value), derived)))
    return _Seen(witnesses, latest, Figures.of(logs if with_figures else []))
