"""Keep a timeline up to date. Only the sections that a change can reach are judged again."""

from django.db.models import Q, QuerySet

from inspections.brakelogs.models import Hoist, SensorLog, moment_of, ticks_of
from inspections.brakelogs.readings import Readings
from mining.brakes.criteria import Basis
from mining.brakes.diagnosis.episodes import Run
from mining.brakes.episodes import of_timeline, replace_episodes
from mining.brakes.models import Section, Timeline
from mining.brakes.timeline.checkpoints import Checkpoint
from mining.brakes.timeline.cuts import BEGINNING, END, Cut, find_cuts
from mining.brakes.timeline.figures import Figures
from mining.brakes.timeline.sections import Judged, Start, judge_sections
from mining.brakes.timeline.sources import Sources, Stretch
from qizhongjixie.files.arrays import load_arrays, save_arrays
from qizhongjixie.files.storage import delete_on_commit
from qizhongjixie.jobs.progress import SILENT, Progress

STEP = 250_000  # readings in one transaction, so that a feed never waits long for its hoist
_FIRST, _LAST = Cut(BEGINNING, 0, BEGINNING, BEGINNING), Cut(END, 0, END, END)


def timeline_of(hoist: Hoist, basis: Basis) -> Timeline:
    """The hoist's timeline, reset if its model or limits changed. The hoist must be locked."""
    timeline = Timeline.objects.filter(hoist=hoist).first() or Timeline.objects.create(hoist=hoist)
    if timeline.basis != basis.key:
        _delete(timeline.sections.all())
        timeline.basis, timeline.stale_from, timeline.stale_until = basis.key, BEGINNING, END
    timeline.hoist = hoist
    return timeline


def mark_stale(timeline: Timeline, first: int, last: int) -> None:
    if timeline.stale_from is not None and timeline.stale_until is not None:
        first, last = min(first, timeline.stale_from), max(last, timeline.stale_until)
    timeline.stale_from, timeline.stale_until = first, last


def mark_log(hoist: Hoist, log: SensorLog) -> None:
    """Mark the period of an added or removed log as stale. The hoist must be locked."""
    if log.dated and log.started and log.ended:
        timeline = timeline_of(hoist, Basis.of(hoist))
        mark_stale(timeline, ticks_of(log.started), ticks_of(log.ended))
        timeline.save()


def catch_up(hoist: Hoist, progress: Progress = SILENT, at_hand: dict[int, Readings] | None = None) -> None:
    """Judge the timeline's stale part. `at_hand` has readings already in memory, by log id."""
    sources = Sources(hoist, at_hand)
    while True:
        with progress.publishing():
            hoist.lock()
            basis = Basis.of(hoist)
            timeline = timeline_of(hoist, basis)
            advance(timeline, basis, sources, with_figures=True)
        if timeline.stale_from is None:
            return
        logs = hoist.logs.current()
        progress(logs.filter(moment__lt=moment_of(timeline.stale_from)).count() / max(logs.count(), 1))


def advance(timeline: Timeline, basis: Basis, sources: Sources, *, with_figures: bool) -> None:
    """Judge one step; the hoist must be locked. A feed skips `with_figures`, as its next batch would outdate them."""
    if timeline.stale_from is None:
        return
    first, stretch, cuts = _resume(timeline, timeline.stale_from, sources)
    start, over = first, list[Run]()
    for judged in judge_sections(stretch.pieces, first, cuts, basis, with_figures):
        if judged.cut == _LAST:
            _store_the_rest(timeline, start, judged, with_figures)
        else:
            _store_section(timeline, start, judged)
        start, over = Start(judged.cut, judged.checkpoint), over + judged.over
        if timeline.stale_from is None:
            break
    _store_episodes(timeline.hoist, first, start, over)
    timeline.save()


def figures_of_the_rest(timeline: Timeline, basis: Basis) -> Figures:
    """Of the readings after the last section."""
    if timeline.figures:
        return Figures.from_arrays(load_arrays(str(timeline.figures)))
    start = _start(timeline.sections.all())
    stretch = Sources(timeline.hoist).stretch(start.cut.next_from, STEP)
    return next(judge_sections(stretch.pieces, start, [_LAST], basis, with_figures=True)).figures


def _resume(timeline: Timeline, changed: int, sources: Sources) -> tuple[Start, Stretch, list[Cut]]:
    """The last section that still holds, the readings after it, and where to cut them."""
    level, size = 0, STEP
    while True:
        start = _start(timeline.sections.filter(seen_until__lt=changed, level__gte=level))
        stretch = sources.stretch(start.cut.next_from, size)
        cuts = find_cuts(stretch.ticks, start.cut.end, stretch.is_the_rest)
        if stretch.is_the_rest:
            cuts.append(_LAST)
        if not cuts:
            size *= 2
        elif cuts[0].level > start.cut.level and start.cut != _FIRST:
            level = cuts[0].level  # it takes in the shorter sections before it
        else:
            return start, stretch, cuts


def _start(sections: QuerySet[Section]) -> Start:
    *cut, checkpoint = sections.order_by("end").values_list(*Cut._fields, "checkpoint").last() or (*_FIRST, b"")
    return Start(Cut(*cut), Checkpoint.from_bytes(checkpoint))


def _store_section(timeline: Timeline, start: Start, judged: Judged) -> None:
    cut, checkpoint, figures = judged.cut, judged.checkpoint.to_bytes(), judged.figures
    replaced = timeline.sections.filter(Q(end__lte=cut.end) | Q(seen_until__lte=cut.seen_until), end__gt=start.cut.end)
    before = replaced.filter(**cut._asdict()).values_list("checkpoint", flat=True).first()
    changed_until = END if timeline.stale_until is None else timeline.stale_until
    if before and bytes(before) == checkpoint and cut.next_from > changed_until:
        timeline.stale_from = timeline.stale_until = None  # all that follows is as it was
    else:
        timeline.stale_from, timeline.stale_until = cut.seen_until + 1, max(changed_until, cut.end)
    _delete(replaced)
    timeline.sections.create(
        **cut._asdict(),
        checkpoint=checkpoint,
        figures=_saved(figures),
        stops=len(figures.stops.ticks),
        safety_stops=int(figures.stops.safety.sum()),
    )


def _store_the_rest(timeline: Timeline, start: Start, judged: Judged, with_figures: bool) -> None:
    _delete(timeline.sections.filter(end__gt=start.cut.end))
    delete_on_commit(filter(None, [str(timeline.figures)]))
    timeline.figures = _saved(judged.figures) if with_figures else ""
    timeline.checkpoint, timeline.stale_from, timeline.stale_until = judged.checkpoint.to_bytes(), None, None


def _store_episodes(hoist: Hoist, start: Start, end: Start, over: list[Run]) -> None:
    """An episode that goes on past `end` is stored by a later step, or is there already."""
    going = end.checkpoint.runs
    found, spared = (over + going, []) if end.cut == _LAST else (over, going)
    begun, episodes = {(run.trouble, run.first) for run in start.checkpoint.runs}, hoist.episodes.filter(dated=True)
    stored = [
        *episodes.filter(first__gt=start.cut.end, first__lte=end.cut.end),
        *(each for each in episodes.filter(first__in={first for _, first in begun}) if each.identity in begun),
    ]
    replace_episodes(stored, [of_timeline(hoist.pk, run) for run in found], spared)


def _saved(figures: Figures) -> str:
    return save_arrays("brake-diagnoses", figures.to_arrays())


def _delete(sections: QuerySet[Section]) -> None:
    if files := list(sections.values_list("figures", flat=True)):
        delete_on_commit(files)
        sections.delete()
