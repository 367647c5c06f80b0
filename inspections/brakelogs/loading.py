"""Read stored readings back: a file's from its columns, and a feed's from its blocks."""

from collections.abc import Iterable

import numpy as np
from django.conf import settings
from django.db.models import QuerySet

from inspections.brakelogs.models import Block, SensorLog
from inspections.brakelogs.readings import LABELS, LAPS, REPORTED, ROWS, SHOES, TIMES, Readings
from qizhongjixie.files.arrays import load_arrays

_TYPES = {ROWS: "<i4", TIMES: "<M8[ms]", SHOES: "<i2", LAPS: "<i2", LABELS: "<i2", REPORTED: "?"}


def record_type(names: list[str]) -> np.dtype:
    """The NumPy record type of one reading in a feed's block."""
    return np.dtype([(name, next((_TYPES[kind] for kind in _TYPES if name.startswith(kind)), "<f8")) for name in names])


def load_log(log: SensorLog, channels: Iterable[str] | None = None) -> Readings:
    if log.is_feed:
        return load_blocks(log, log.blocks.all())
    keys = log.channels() if channels is None else list(channels)
    wanted = {ROWS, TIMES, SHOES, LAPS, *keys, *(REPORTED + key for key in keys)}
    arrays = {
        name: load_arrays(file)["values"]
        for name, file in log.columns.order_by("pk").values_list("name", "file")
        if channels is None or name in wanted
    }
    return Readings.from_arrays(arrays, log.label_names, settings.TIME_ZONE)


def load_blocks(log: SensorLog, blocks: QuerySet[Block]) -> Readings:
    content = b"".join(blocks.order_by("stop").values_list("records", flat=True))
    records = np.frombuffer(content, record_type(log.column_names))
    records = records[records[ROWS] <= log.size]  # a batch may have come since `log` was read
    arrays = {name: records[name].copy() for name in log.column_names}
    return Readings.from_arrays(arrays, log.label_names, settings.TIME_ZONE)


def load_since(log: SensorLog, tick: int) -> Readings:
    """The log's readings from `tick` on, and perhaps earlier ones too."""
    return load_blocks(log, log.blocks.filter(ended__gte=tick)) if log.is_feed else load_log(log)
