"""Builds the readings from a wide file (a column for each sensor) or a tall one (a row for each tag and time)."""

import numpy as np

from inspections.brakelogs.channels import channel
from inspections.brakelogs.reader.cells import CellReader
from inspections.brakelogs.reader.columns import LogColumn
from inspections.brakelogs.reader.headings import LABEL, OTHER_LABEL, SHOE
from inspections.brakelogs.reader.pivot import Reports, pivot
from inspections.brakelogs.reader.tags import Tag
from inspections.brakelogs.reader.times.combining import WallTimes
from inspections.brakelogs.reader.times.timing import Timer
from inspections.brakelogs.readings import Labels, Readings
from inspections.tabular.limits import check_table_size
from qizhongjixie.messages import Message


def wide_readings(
    columns: list[LogColumn], wall: WallTimes | None, reader: CellReader, timer: Timer
) -> Readings | None:
    """The readings of a file with a column for each sensor, or None if there are questions."""
    labels = _labels(columns, reader)
    channels = {column.key: reader.numbers(column) for column in columns if column.key}
    shoes = next((reader.shoes(column) for column in columns if column.meaning == SHOE), None)
    timing = timer.timing(wall, shoes, list(channels.values()), [each.codes for each in labels.values()])
    if reader.doubts.obstacles:
        return None
    readings = Readings(reader.doubts.rows, channels, None, shoes, labels, laps=timing.laps, zone=timer.zone)
    if timing.dated and timing.ticks is not None:
        readings.times = timing.ticks.view("M8[ms]")
    if not np.array_equal(timing.order, np.arange(len(readings))):
        readings = readings.take(timing.order)
    readings.channels = _spread_over_shoes(reader.doubts.table.file, readings)
    return readings


def tall_readings(
    columns: list[LogColumn], tags: list[Tag], wall: WallTimes | None, reader: CellReader, timer: Timer
) -> Readings | None:
    """The readings of a file of tags, or None if there are questions. `columns` are the file's own."""
    doubts, row_labels = reader.doubts, _labels(columns, reader)
    reports = Reports(doubts.rows, np.full(len(doubts.rows), -1, np.int16), np.full(len(doubts.rows), np.nan))
    channels, label_tags = {}, {}
    for number, (column, positions, _) in enumerate(tags):
        if column.key:
            channels[column.key], reports.values[positions] = number, reader.numbers(column)
        elif labels := _labels([column], reader).get(column.name):
            label_tags[column.name], reports.values[positions] = (number, labels.names), labels.codes
        else:
            continue
        reports.tags[positions] = number
    timing = timer.timing(wall, reports.tags, [reports.values], [])
    if doubts.obstacles:
        return None
    timing = timing._replace(order=timing.order[reports.tags[timing.order] >= 0])
    if not len(timing.order):
        doubts.obstacles.object(doubts.table, Message("No row is left to read."))
    elif timing.ticks is None and len({len(tags[number].positions) for number in channels.values()}) > 1:
        doubts.obstacles.object(doubts.table, Message("Without times, the values of these tags cannot be matched."))
    else:
        readings = pivot(doubts.table.file, reports, timing, channels, label_tags, row_labels)
        readings.zone = timer.zone
        return readings
    return None


def _labels(columns: list[LogColumn], reader: CellReader) -> dict[str, Labels]:
    named = [column for meaning in (LABEL, OTHER_LABEL) for column in columns if column.meaning == meaning]
    return {column.name: labels for column in named if (labels := reader.labels(column))}


def _spread_over_shoes(name: str, readings: Readings) -> dict[str, np.ndarray]:
    """If each row is about one shoe, splits `clearance` into `clearance_1`, `clearance_2`..., with gaps."""
    if readings.shoes is None:
        return readings.channels
    shoes = np.unique(readings.shoes)
    own = [key for key in readings.channels if (quantity := channel(key).quantity) and quantity.part == "shoe"]
    own = [key for key in own if not channel(key).number]
    if not own:
        readings.shoes = None
        return readings.channels
    check_table_size(name, len(readings), len(readings.channels) + len(own) * len(shoes))
    return {key: values for key, values in readings.channels.items() if key not in own} | {
        f"{key}_{shoe}": np.where(readings.shoes == shoe, readings.channels[key], np.nan)
        for key in own
        for shoe in shoes
    }
