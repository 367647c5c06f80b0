"""Prepares logs for statistics and training: finds phases, adds labels, cleans, and drops duplicates."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from inspections.brakelogs.labels import labels_of
from inspections.brakelogs.models import Hoist, SensorLog
from inspections.brakelogs.overlaps import repeats
from inspections.brakelogs.readings import UNLABELLED, Labels, Readings
from inspections.tabular.limits import MOST_CELLS
from mining.brakes.diagnosis.raw_logs.cycles import Cycles, reduce_cycles
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.training.cleaning import Cleaned, Steps, clean
from mining.brakes.training.options import PretreatOptions
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.messages import Message, Refusal


class Labelled(NamedTuple):
    readings: Readings
    labels: Labels
    places: Labels
    counted: np.ndarray  # false where another log has the same reading


class PreparedLog(NamedTuple):
    """A log's readings, or one for each of its cycles."""

    source: SensorLog
    log: PhasedLog
    labels: Labels
    places: Labels
    counted: np.ndarray
    positions: np.ndarray  # in `source`
    cleaned: dict[str, Cleaned]


def gather(hoist: Hoist, options: PretreatOptions, progress: Progress) -> list[PreparedLog]:
    sources, limits = options.chosen_logs(hoist), hoist.limits
    if not sources:
        raise Refusal(Message("The chosen logs have been withdrawn."))
    if sum(source.size for source in sources) * len({key for each in sources for key in each.channels()}) > MOST_CELLS:
        raise Refusal(Message("These logs hold more than %(limit)s values. Choose fewer.", limit=f"{MOST_CELLS:,}"))
    steps = Steps(options.remove_spikes, options.remove_stuck, options.fill_gaps)
    gathered = []
    for done, (source, own) in enumerate(_without_repeats(sources, options.label).items()):
        log = PhasedLog(own.readings, hoist.setup, source.summaries)
        prepared = PreparedLog(source, log, own.labels, own.places, own.counted, np.arange(len(log)), {})
        if options.by_cycle and log.phases is not None:
            prepared = _by_cycle(prepared)
        if prepared.counted.any():
            log = prepared.log
            every_label = [prepared.labels.codes, *(other.codes for other in log.readings.labels.values())]
            for key, result in clean(log, steps, limits, every_label):
                prepared.cleaned[key] = result
                progress((done + len(prepared.cleaned) / len(log.readings.channels)) / len(sources))
            gathered.append(prepared)
    if not gathered:
        raise Refusal(Message("These logs hold no whole hoisting cycle."))
    return gathered


def _without_repeats(sources: list[SensorLog], heading: str) -> dict[SensorLog, Labelled]:
    """Where two logs share a reading, count the labelled copy, or else the later log's."""
    logs = {}
    for source in sources:
        readings = source.readings()
        logs[source] = Labelled(readings, *labels_of(source, readings, heading), np.ones(len(readings), bool))
    for earlier, later in combinations(sorted(sources, key=lambda source: source.pk), 2):
        if earlier.overlaps(later):
            _give_way(logs[earlier], logs[later])
            _give_way(logs[later], logs[earlier])
    return logs


def _give_way(log: Labelled, other: Labelled) -> None:
    labelled_there = repeats(log.readings, other.readings.take(other.counted & (other.labels.codes != UNLABELLED)))
    needless = repeats(log.readings, other.readings.take(other.counted)) & (log.labels.codes == UNLABELLED)
    log.counted[labelled_there | needless] = False


def _by_cycle(prepared: PreparedLog) -> PreparedLog:
    readings, cycles = prepared.log.readings, reduce_cycles(prepared.log)
    # Drop a cycle's speed (that at which braking began): it is not comparable with a log's ordinary speed readings.
    columns = {key: values for key, values in cycles.columns.items() if key != "speed"}
    summaries = Readings(
        readings.rows[cycles.lasts],
        columns,
        None if readings.times is None else readings.times[cycles.lasts],
        labels={heading: _commonest(labels, cycles) for heading, labels in readings.labels.items()},
        zone=readings.zone,
    )
    return prepared._replace(
        log=PhasedLog(summaries, prepared.log.setup, summaries=True),
        labels=_commonest(prepared.labels, cycles),
        places=_commonest(prepared.places, cycles),
        counted=prepared.counted[cycles.lasts],
        positions=cycles.lasts,
    )


def _commonest(labels: Labels, cycles: Cycles) -> Labels:
    """Among the labelled readings of each cycle."""
    codes, most = np.full(len(cycles.lasts), UNLABELLED, np.int16), np.zeros(len(cycles.lasts), int)
    for code in range(len(labels.names)):
        positions = np.flatnonzero(labels.codes == code)
        counts = positions.searchsorted(cycles.lasts, "right") - positions.searchsorted(cycles.firsts)
        codes[counts > most], most = code, np.maximum(counts, most)
    return Labels(codes, labels.names)
