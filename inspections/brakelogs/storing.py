"""Store readings as a hoist's logs. Every function here runs inside its caller's transaction, with the hoist locked."""

from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from django.utils import timezone

from inspections.brakelogs.loading import load_blocks, load_since, record_type
from inspections.brakelogs.models import Batch, Block, Hoist, SensorLog, StoredColumn, digest, moment_of
from inspections.brakelogs.overlaps import contradicts
from inspections.brakelogs.reader.summary import ParsedLog
from inspections.brakelogs.readings import REPORTED, Labels, Readings
from qizhongjixie.accounts.models import User
from qizhongjixie.files.arrays import save_arrays
from qizhongjixie.messages import Message, Refusal

LONGEST_FEED = 20_000  # readings: a growing feed is judged whenever its page is opened
LONGEST_UNDATED_FEED = 2_000  # readings: a feed without times is judged again at each batch
FEEDS_TRIED = 8
MISSED_BATCHES, SHORTEST_SILENCE, LONGEST_SILENCE = 3, timedelta(minutes=10), timedelta(days=3)
SMALLEST_BLOCK, LARGEST_BLOCK = 32, 1024


class Placed(NamedTuple):
    log: SensorLog
    first: int
    is_new: bool


def new_log(hoist: Hoist, name: str, found: ParsedLog, user: User | None) -> SensorLog:
    """Builds the `SensorLog`, without saving it."""
    readings, notes = found.settled(), [note.to_json() for note in found.notes]
    log = SensorLog(hoist=hoist, name=name[:255], summaries=found.summaries, label=found.label, notes=notes, user=user)
    log.size, log.label_names = len(readings), {heading: found.names for heading, found in readings.labels.items()}
    log.column_names = list(readings.to_arrays())
    log.fingerprint = digest(readings.fingerprint(), log.summaries, log.label)
    if readings.times is not None:
        log.dated, log.started, log.ended = True, moment_of(readings.times.min()), moment_of(readings.times.max())
    log.moment = log.ended or timezone.now()
    return log


def save_file_log(log: SensorLog, readings: Readings) -> None:
    set_era(log, readings)
    log.save()
    StoredColumn.objects.bulk_create(
        StoredColumn(log=log, name=name, file=save_arrays("brake-logs", {"values": values}))
        for name, values in readings.to_arrays().items()
    )


def set_era(log: SensorLog, readings: Readings) -> None:
    """Sets the log's era. One that contradicts stored readings starts a new era: the clock was set back."""
    hoist = log.hoist
    log.era = hoist.era
    if log.dated:
        rivals = hoist.logs.current().filter(dated=True, moment__gt=log.started, started__lt=log.ended)
        start = int(readings.ticks.min()) - 1
        log.era += any(contradicts(readings, _of_era(rival, start, hoist.era)) for rival in rivals.exclude(pk=log.pk))
    era = log.era + (0 if readings.laps is None else int(readings.laps.max()))
    if era != hoist.era:
        hoist.era = era
        hoist.save(update_fields=["era"])


def _of_era(log: SensorLog, start: int, era: int) -> Readings:
    readings = load_since(log, start)
    return readings.take(
        np.broadcast_to(log.era + (0 if readings.laps is None else readings.laps), len(readings)) == era
    )


def add_batch(log: SensorLog, readings: Readings, batch_id: str) -> Placed:
    """Stores a batch, appending it to a feed if possible. A repeat, by `batch_id` or content, adds nothing."""
    fingerprint = log.fingerprint
    key = digest(log.hoist.pk, batch_id or fingerprint)
    if sent := Batch.objects.filter(key=key).first():
        if sent.fingerprint != fingerprint:
            raise Refusal(Message("Batch “%(batch)s” was sent before, with other readings.", batch=batch_id))
        return Placed(sent.log, sent.first, is_new=False)
    set_era(log, readings)
    feeds = list(log.hoist.logs.current().filter(name="", dated=log.dated)[: FEEDS_TRIED if log.dated else 1])
    if readings.reported and (before := next((feed for feed in feeds if _is_history_of(feed, log)), None)):
        readings = _with_unchanged(readings, load_blocks(before, before.blocks.filter(stop=before.size)))
        log.column_names = list(readings.to_arrays())
    feed = next((feed for feed in feeds if _continues(feed, log)), None)
    first = feed.size if feed else 0
    if log.started and log.ended:
        pace = log.ended - min(log.started, feeds[0].moment if feeds else log.started)
        log.silent_after = timezone.now() + min(max(MISSED_BATCHES * pace, SHORTEST_SILENCE), LONGEST_SILENCE)
    if feed:
        readings = _extend(feed, log, readings)
        log = feed
    log.save()
    _append(log, replace(readings, rows=first + 1 + readings.rows.argsort(kind="stable").argsort()), first)
    Batch.objects.create(key=key, fingerprint=fingerprint, log=log, first=first)
    return Placed(log, first, is_new=True)


def is_full(feed: SensorLog, batch_size: int) -> bool:
    return feed.size + batch_size > (LONGEST_FEED if feed.dated else LONGEST_UNDATED_FEED)


def _is_history_of(feed: SensorLog, batch: SensorLog) -> bool:
    return any(name.startswith(REPORTED) for name in feed.column_names) and _is_earlier(feed, batch)


def _is_earlier(feed: SensorLog, batch: SensorLog) -> bool:
    return feed.ended is None or batch.started is None or feed.ended <= batch.started


def _with_unchanged(batch: Readings, before: Readings) -> Readings:
    """A historian's batch has only the tags that changed. The others keep the values that they had."""
    channels, reported = dict(batch.channels), dict(batch.reported)
    for key, values in before.channels.items():
        stated = reported.setdefault(key, np.zeros(len(batch), bool))
        channels[key] = np.where(stated.cumsum() > 0, channels.get(key, np.nan), values[-1])
    return replace(batch, channels=channels, reported=reported)


def _continues(feed: SensorLog, batch: SensorLog) -> bool:
    return (
        not is_full(feed, batch.size)
        and (feed.summaries, feed.label, feed.era) == (batch.summaries, batch.label, batch.era)
        and set(feed.column_names) == set(batch.column_names)
        and _is_earlier(feed, batch)
    )


def _extend(feed: SensorLog, batch: SensorLog, readings: Readings) -> Readings:
    """Updates the feed's fields for the batch, and returns the batch with its labels recoded to the feed's."""
    feed.size, feed.ended, feed.moment = feed.size + batch.size, batch.ended, batch.moment
    feed.fingerprint, feed.silent_after = digest(feed.fingerprint, batch.fingerprint), batch.silent_after
    labels = {}
    for heading, own in readings.labels.items():
        names = feed.label_names[heading] = list(dict.fromkeys([*feed.label_names[heading], *own.names]))
        labels[heading] = Labels(own.recoded(names), names)
    return replace(readings, labels=labels)


def _append(feed: SensorLog, readings: Readings, first: int) -> None:
    records = np.empty(len(readings), record_type(feed.column_names))
    for name, values in readings.to_arrays().items():
        records[name] = values
    # A short last block is topped up, so that batches of one reading do not cost a row each to read back.
    short = feed.blocks.filter(stop=first, first__gt=first - SMALLEST_BLOCK).first() if first else None
    for start in range(0, len(records), LARGEST_BLOCK):
        stop = min(start + LARGEST_BLOCK, len(records))
        block = short if short and not start else Block(log=feed, first=first + start, records=b"")
        block.records = bytes(block.records) + records[start:stop].tobytes()
        block.stop, block.ended = first + stop, int(readings.ticks[:stop].max()) if feed.dated else None
        block.save()
