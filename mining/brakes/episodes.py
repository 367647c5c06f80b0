"""Store episodes. One that is still there keeps its row, and so its id."""

from collections.abc import Iterable

from inspections.brakelogs.models import SensorLog, moment_of
from mining.brakes.acknowledging import attach_acknowledgements
from mining.brakes.diagnosis.episodes import Run
from mining.brakes.models import Episode
from mining.brakes.timeline.tracks import log_and_row
from qizhongjixie.database.bulk import in_parts

_FIGURES = ["log_id", "last", "first_row", "last_row", "readings", "limit", "peak", "direction", "standing"]


def of_timeline(hoist: int, run: Run) -> Episode:
    (log, first_row), (_, last_row) = log_and_row(run.first_row), log_and_row(run.last_row)
    episode = _episode(hoist, log, run._replace(first_row=first_row, last_row=last_row))
    episode.dated, episode.started = True, moment_of(run.first)
    episode.ended = episode.moment = moment_of(run.last)
    return episode


def of_undated_log(log: SensorLog, run: Run) -> Episode:
    episode = _episode(log.hoist_id, log.pk, run)
    episode.moment = log.moment
    if log.started:  # an old log that counts as undated because its times were in the future
        episode.started, episode.ended = moment_of(run.first), moment_of(run.last)
    return episode


def _episode(hoist: int, log: int, run: Run) -> Episode:
    figures = {name: getattr(run, name) for name in ("first", *_FIGURES[1:-1])}
    return Episode(hoist_id=hoist, log_id=log, standing=run.stands, **run.trouble._asdict(), **figures)


def replace_episodes(stored: Iterable[Episode], found: list[Episode], spared: Iterable[Run] = ()) -> None:
    """Replace the `stored` episodes with `found`. The rows of `spared`, which are unfinished, are left alone."""
    earlier = {episode.identity: episode for episode in stored}
    for run in spared:
        earlier.pop((run.trouble, run.first), None)
    changed = []
    for episode in sorted(found, key=lambda episode: (episode.first, not episode.label)):
        known = earlier.pop(episode.identity, None)
        if known is None or any(getattr(episode, name) != getattr(known, name) for name in _FIGURES):
            episode.pk = known.pk if known else None
            changed.append(episode)
    attach_acknowledgements(changed)
    for gone in in_parts([episode.pk for episode in earlier.values()]):
        Episode.objects.filter(pk__in=gone).delete()
    for episode in changed:
        if episode.pk:
            episode.save(force_update=True)
    Episode.objects.bulk_create([episode for episode in changed if not episode.pk], batch_size=500)
