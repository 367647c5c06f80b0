"""Trends over a hoist's whole timeline: each shoe's wear, and channels that drift from a healthy period."""

import datetime
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from django.core.cache import cache
from django.db.models import Max
from django.utils import timezone

from inspections.brakelogs.channels import channel, place_name
from inspections.brakelogs.limits import amount
from inspections.brakelogs.models import Hoist, moment_of, ticks_of
from mining.brakes.criteria import Basis
from mining.brakes.diagnosis.drift import Drift, assess_drift
from mining.brakes.diagnosis.wear import Wear, assess_wear
from mining.brakes.models import Timeline
from mining.brakes.timeline.checkpoints import Checkpoint
from mining.brakes.timeline.figures import DAY, Figures
from mining.brakes.timeline.updating import figures_of_the_rest
from mining.engine.series import bucket_starts
from qizhongjixie.files.arrays import load_arrays
from qizhongjixie.messages import Message

POINTS_CHARTED = 150
FEED_STEP = 600_000  # ms of a feed's readings after which the trends are computed again


class Drifting(NamedTuple):
    key: str
    text: Message
    since: datetime.date | None


class HoistTrends(NamedTuple):
    wear: list[dict[str, Any]]
    drifting: list[Drifting]
    steady: list[str]  # the keys of channels
    too_few: list[str]


def hoist_trends(hoist: Hoist, basis: Basis) -> HoistTrends:
    timeline = Timeline.objects.filter(hoist=hoist).first()
    if timeline is None:
        return HoistTrends([], [], [], [])
    adjusted = dict(hoist.adjustments.order_by("at").values_list("place", "at"))
    last, newest = Checkpoint.from_bytes(timeline.checkpoint).last or 0, timeline.sections.aggregate(Max("pk"))
    readings = str(timeline.figures) or (last // FEED_STEP, list(hoist.logs.current().values_list("pk")))
    made_of = (timeline.basis, basis.key, readings, newest, adjusted, hoist.healthy_from, hoist.healthy_to)
    cached = cache.get(f"outlook:{hoist.pk}")
    if cached is None or cached[0] != made_of:
        cached = made_of, _assess(hoist, _points(timeline, basis), adjusted, basis.limits["clearance"].highest)
        cache.set(f"outlook:{hoist.pk}", cached)
    return cached[1]


def _points(timeline: Timeline, basis: Basis) -> dict[str, np.ndarray]:
    files = timeline.sections.order_by("end").values_list("figures", flat=True)
    parts = defaultdict(list)
    for figures in [*(Figures.from_arrays(load_arrays(file)) for file in files), figures_of_the_rest(timeline, basis)]:
        for key, points in figures.points.items():
            parts[key].append(points)
    joined = {key: np.concatenate(parts[key]) for key in sorted(parts, key=lambda key: channel(key).order)}
    return {key: points for key, points in joined.items() if len(points)}


def _assess(
    hoist: Hoist, points: dict[str, np.ndarray], adjusted: dict[str, datetime.datetime], limit: float | None
) -> HoistTrends:
    days, wear = {place: _day(moment) for place, moment in adjusted.items()}, []
    for key, own in points.items():
        if channel(key).feature == "clearance":
            place = channel(key).place
            since = max((days[each] for each in ("", place) if each in days), default=None)
            wear.append(_shown(place, assess_wear(own, since, limit)) | {"adjusted": since is not None})
    drifts = []
    if hoist.healthy_from and hoist.healthy_to:
        drifts = assess_drift(points, (_day(hoist.healthy_from), _day(hoist.healthy_to)), days)
    return HoistTrends(
        wear,
        [Drifting(each.key, _in_words(each), _date(each.since)) for each in drifts if each.verdict == "drifting"],
        *([each.key for each in drifts if each.verdict == kind] for kind in ("steady", "too_few")),
    )


def _in_words(drift: Drift) -> Message:
    found = channel(drift.key)
    healthy, recent = (amount(level or 0, found.unit, 3) for level in (drift.healthy, drift.recent))
    text = Message("%(name)s has gone from %(healthy)s to %(recent)s", name=found.name, healthy=healthy, recent=recent)
    if not drift.from_neighbours:
        return text
    apart = amount(abs(drift.beyond_neighbours or 0), found.unit, 2)
    return Message("%(change)s, which parts it from the other shoes by %(apart)s", change=text, apart=apart)


def _shown(place: str, wear: Wear) -> dict[str, Any]:
    points = wear.points
    shown = {"place": place, "name": place_name(place), "outlook": wear.outlook, "jumped": wear.jumped}
    if len(points):
        charted = np.vstack([points[bucket_starts(len(points), POINTS_CHARTED)], points[-1:]])
        shown |= {"since": _date(points[0, 0]), "clearance": float(points[-1, 1]), "points": charted.tolist()}
    if projection := wear.projection:
        shown |= {
            "monthly": projection.rate * 30,
            "quickened": _date(wear.quickened),
            "line": [[float(points[-1, 0]), projection.level], [projection.reached, None]],
            **{name: _date(getattr(projection, name)) for name in ("reached", "earliest", "latest")},
        }
    return shown


def _day(moment: datetime.datetime) -> float:
    return ticks_of(moment) / DAY


def _date(day: float | None) -> datetime.date | None:
    return None if day is None else timezone.localdate(moment_of(round(day * DAY)))
