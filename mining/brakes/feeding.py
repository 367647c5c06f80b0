"""Receives a batch of readings from a monitoring system, at a cost that does not grow with the feed."""

from typing import NamedTuple

import numpy as np
from django.db import transaction

from inspections.brakelogs import storing
from inspections.brakelogs.known_tags import remember_tags
from inspections.brakelogs.loading import load_blocks
from inspections.brakelogs.models import Hoist, SensorLog
from inspections.brakelogs.reader.summary import ParsedLog
from mining.brakes.criteria import Basis
from mining.brakes.diagnosing import examine, forget_diagnosis, store_diagnosis, store_episodes
from mining.brakes.diagnosis.wording import Outcomes
from mining.brakes.models import Diagnosis
from mining.brakes.timeline.cuts import BEFORE
from mining.brakes.timeline.sources import Sources
from mining.brakes.timeline.updating import advance, mark_stale, timeline_of
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message


class Receipt(NamedTuple):
    log: SensorLog
    outcomes: Outcomes
    positions: np.ndarray  # of the batch's readings in `outcomes`, in the order sent
    is_new: bool
    is_stale: bool = False  # the timeline has more to catch up on than a request should wait for


@transaction.atomic
def receive_batch(hoist: Hoist, found: ParsedLog, batch_id: str, user: User | None) -> Receipt:
    hoist.lock()
    readings, basis = found.settled(), Basis.of(hoist)
    log, first, is_new = storing.add_batch(storing.new_log(hoist, "", found, user), readings, batch_id)
    stop = first + len(readings)
    blocks = log.blocks.filter(stop__gt=first - BEFORE.readings if log.dated else 0, first__lt=stop)
    recent = load_blocks(log, blocks)
    examined = examine(recent.take(recent.rows <= stop), basis, log.summaries)
    positions = np.argsort(examined.outcomes.readings.rows)[-len(readings) :]
    if not is_new:
        return Receipt(log, examined.outcomes, positions, is_new)
    remember_tags(hoist, found, is_file=False)
    if not first:  # one event for a feed, which may get a batch every second
        audit.record(user, "brakelog.feed", Message("Began a feed of readings for hoist %(hoist)s", hoist=hoist.name))
    _keep_diagnosis(log, basis, is_full=storing.is_full(log, len(readings)))
    if not log.dated:
        store_episodes(log, examined)
        return Receipt(log, examined.outcomes, positions, is_new)
    timeline = timeline_of(hoist, basis)
    mark_stale(timeline, int(readings.ticks.min()), int(readings.ticks.max()))
    advance(timeline, basis, Sources(hoist), with_figures=False)
    return Receipt(log, examined.outcomes, positions, is_new, timeline.stale_from is not None)


def _keep_diagnosis(log: SensorLog, basis: Basis, is_full: bool) -> None:
    """Each reading's verdict is stored once, when the feed's log is full."""
    if is_full:
        whole = examine(log.readings(), basis, log.summaries)
        store_diagnosis(log, whole, whole.summary())
    elif not Diagnosis.objects.filter(log=log, basis=basis.key, verdicts="").exists():
        forget_diagnosis(log)
        Diagnosis.objects.create(log=log, model=basis.model, basis=basis.key)
