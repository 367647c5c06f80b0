"""Acknowledging episodes. This covers only what the person saw: an episode that gets worse is open again."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from inspections.brakelogs.models import Hoist
from mining.brakes.models import Acknowledgement, Episode, Sighting
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message

CREEP = 0.05  # share by which the peak may grow before it counts as worse, as noise alone raises it


class Seen(NamedTuple):
    """An episode's id and, if it may have grown since it was shown, its peak then."""

    episode: int
    peak: float | None = None


def open_episodes() -> QuerySet[Episode]:
    return Episode.objects.filter(log__withdrawn=False, acknowledgement=None)


def episodes_of(hoist: Hoist, *, only_open: bool) -> QuerySet[Episode]:
    episodes = open_episodes() if only_open else Episode.objects.filter(log__withdrawn=False)
    return episodes.filter(hoist=hoist).select_related("log", "acknowledgement__user")


@transaction.atomic
def acknowledge(hoist: Hoist, seen: list[Seen], note: str, user: User | None) -> list[Episode]:
    """Acknowledge these episodes, and return those that were open. One that has since got worse stays open."""
    hoist.lock()
    peaks = dict(seen)
    waiting = list(episodes_of(hoist, only_open=True).filter(pk__in=peaks))
    for episode in waiting:
        facts = {field.attname: getattr(episode, field.attname) for field in Sighting._meta.fields}
        given = Acknowledgement(**facts, log=episode.log, user=user, note=note)
        if episode.peak is not None and peaks[episode.pk] is not None:
            given.peak = peaks[episode.pk]
        given.save()
    attach_acknowledgements(waiting)
    Episode.objects.bulk_update(waiting, ["acknowledgement"])
    if waiting:
        summary = Message(
            "Acknowledged on hoist %(hoist)s: %(episodes)s", hoist=hoist.name, episodes=[each.title for each in waiting]
        )
        audit.record(user, "episode.acknowledge", summary, after={"note": note})
    return waiting


def attach_acknowledgements(episodes: list[Episode]) -> None:
    """Sets each one's acknowledgement, without saving it."""
    for episode, given in zip(episodes, acknowledgements_within(episodes), strict=True):
        episode.acknowledgement = given[-1] if given and _is_covered(episode, given) else None


def acknowledgements_within(episodes: list[Episode]) -> list[list[Acknowledgement]]:
    """For each episode of one hoist, the acknowledgements of the same trouble that overlap it, oldest first."""
    if not episodes:
        return []
    first, last = min(each.first for each in episodes), max(each.last for each in episodes)
    nearby = Acknowledgement.objects.filter(hoist=episodes[0].hoist_id, first__lte=last, last__gte=first)
    by_subject = defaultdict(list)
    for each in nearby.select_related("user").order_by("at", "pk"):
        by_subject[_subject(each)].append(each)
    return [
        [each for each in by_subject[_subject(episode)] if each.first <= episode.last and each.last >= episode.first]
        for episode in episodes
    ]


def _subject(seen: Episode | Acknowledgement) -> tuple:
    return seen.trouble, "timeline" if seen.dated else seen.log_id


def _is_covered(episode: Episode, given: list[Acknowledgement]) -> bool:
    """Whether the acknowledgements together cover the episode, which may span logs acknowledged separately."""
    latest = max(reversed(given), key=lambda each: each.last)
    goes_on = latest.standing and latest.limit == episode.limit
    all_seen = latest.last >= episode.last and sum(each.readings for each in given) >= episode.readings
    return (
        min(each.first for each in given) <= episode.first
        and (goes_on or all_seen)
        and not _is_worse(episode, (each.peak for each in given))
    )


def _is_worse(episode: Episode, peaks: Iterable[float | None]) -> bool:
    known = [peak * episode.direction for peak in peaks if peak is not None]
    if episode.peak is None or not known:
        return False
    return episode.peak * episode.direction > max(known) + CREEP * abs(max(known))
