"""Pivots a tall file, which has a row for each tag and time, into one reading for each time."""

from typing import NamedTuple

import numpy as np

from inspections.brakelogs.reader.times.timing import Timing
from inspections.brakelogs.readings import UNLABELLED, Labels, Readings
from inspections.tabular.grid import last_marked
from inspections.tabular.limits import check_table_size


class Reports(NamedTuple):
    """The rows of a tall file. Each *reports* one tag's value."""

    rows: np.ndarray
    tags: np.ndarray  # its tag's number
    values: np.ndarray  # NaN for a gap; for a tag that is a label, its code


def pivot(
    name: str,
    reports: Reports,
    timing: Timing,
    channels: dict[str, int],
    label_tags: dict[str, tuple[int, list[str]]],
    row_labels: dict[str, Labels],
) -> Readings:
    """`channels` gives each key's tag, and `label_tags` each heading's tag with the names of its codes."""
    order, readings = _number_readings(reports, timing)
    size = int(readings.max()) + 1
    check_table_size(name, size, len(channels) + len(label_tags))
    firsts = np.full(size, len(reports.rows))
    np.minimum.at(firsts, readings, order)
    tags = reports.tags[order]

    def held(tag: int) -> tuple[np.ndarray, np.ndarray]:
        own = slice(*tags.searchsorted([tag, tag + 1]))
        values, reported = np.full(size, np.nan), np.zeros(size, bool)
        values[readings[own]], reported[readings[own]] = reports.values[order[own]], True
        return values[last_marked(reported)], reported

    found = Readings(reports.rows[firsts], {})
    for key, tag in channels.items():
        found.channels[key], found.reported[key] = held(tag)
    for heading, (tag, names) in label_tags.items():
        found.labels[heading] = Labels(np.nan_to_num(held(tag)[0], nan=UNLABELLED).astype(np.int16), names)
    for heading, labels in row_labels.items():
        codes, labelled = np.full(size, UNLABELLED, np.int16), labels.codes[order] != UNLABELLED
        codes[readings[labelled]] = labels.codes[order[labelled]]
        found.labels[heading] = Labels(codes, labels.names)
    if timing.dated and timing.ticks is not None:
        found.times = timing.ticks[firsts].view("M8[ms]")
        found.laps = None if timing.laps is None else timing.laps[firsts]
    return found


def _number_readings(reports: Reports, timing: Timing) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the reports that count, by tag, and the reading that each belongs to.

    A tag that states two values at one time gets two readings, since either could be over a limit.
    """
    order = timing.order
    moments = np.zeros(len(order), np.int64)
    if timing.ticks is not None:
        order = order if timing.dated else order[timing.ticks[order].argsort(kind="stable")]
        changes = np.diff(timing.ticks[order]) != 0
        moments[1:] = (changes if timing.laps is None else changes | (np.diff(timing.laps[order]) != 0)).cumsum()
    by_tag = reports.tags[order].argsort(kind="stable")
    order, moments = order[by_tag], moments[by_tag]
    again = np.r_[False, (np.diff(reports.tags[order]) == 0) & (np.diff(moments) == 0)]
    if timing.ticks is not None:
        values = np.nan_to_num(reports.values[order], nan=np.inf)
        new = ~(again & (values == np.roll(values, 1)))
        order, moments, again = order[new], moments[new], again[new]
    ranks = np.arange(len(order)) - last_marked(~again)
    counts = np.zeros(moments.max() + 1, np.int64)
    np.maximum.at(counts, moments, ranks + 1)
    return order, (counts.cumsum() - counts)[moments] + ranks
