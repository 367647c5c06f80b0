"""Read an uploaded log, and keep what was understood for its preview."""

from functools import partial
from typing import Any

import numpy as np
from django.conf import settings

from inspections.brakelogs.channels import PHASE_CHANNELS, channel
from inspections.brakelogs.dead_sensors import live
from inspections.brakelogs.known_tags import remembered_tags
from inspections.brakelogs.limits import Bounds
from inspections.brakelogs.models import Hoist, LogUpload, digest, moment_of
from inspections.brakelogs.reader.answers import LogAnswers
from inspections.brakelogs.reader.columns import LogColumn
from inspections.brakelogs.reader.memory import Memory, level
from inspections.brakelogs.reader.reading import read_log
from inspections.brakelogs.reader.summary import ParsedLog
from inspections.brakelogs.readings import Readings
from inspections.tabular.text import shortened
from qizhongjixie.files.storage import read_file

# These show what the hoist is doing, so the preview does not warn that they have no limit.
UNLIMITED = {*PHASE_CHANNELS, "acceleration"}


def read_upload(upload: LogUpload) -> ParsedLog:
    """Reads the upload and sets its preview, without saving it."""
    data, answers, hoist = read_file(str(upload.file)), LogAnswers.from_json(upload.answers), upload.hoist
    recall, tags = partial(_recall, hoist), remembered_tags(hoist)
    found = read_log(upload.name, data, answers, settings.TIME_ZONE, hoist.channels(), recall, tags=tags)
    upload.headings = digest([column.name for column in found.columns if column.rows is None])
    upload.preview = _preview(found, hoist.limits)
    if found.readings and (times := found.readings.times) is not None:
        ends = int(times.argmin()), int(times.argmax())
        upload.preview["period"] = [found.readings.time_text(position)[:19] for position in ends]
        started, ended = (moment_of(times[position]) for position in ends)
        overlapping = upload.hoist.logs.current().filter(started__lte=ended, ended__gte=started)
        upload.preview["overlaps"] = [log.title.to_json() for log in overlapping[:5]]
    return found


def is_as_previewed(found: ParsedLog, preview: dict[str, Any] | None) -> bool:
    """Whether the file still reads as previewed: the same sheet and encoding, and no new remembered answers."""
    if preview is None or found.sheet != preview["sheet"] or preview["encoding"] not in {"", found.encoding}:
        return False
    shown = LogAnswers.from_json(preview["remembered"])
    return bool(preview["columns"]) and shown | found.remembered == shown


def _recall(hoist: Hoist, columns: list[str]) -> Memory:
    alike = hoist.uploads.filter(headings=digest(columns), log__withdrawn=False)
    # The key alone is sorted: MySQL cannot sort rows that carry a large preview.
    earlier = LogUpload.objects.filter(pk=alike.order_by("-pk").values_list("pk", flat=True).first() or 0).first()
    if earlier is None or earlier.preview is None:
        return Memory()
    levels = {column["name"]: column["level"] for column in earlier.preview["columns"] if "level" in column}
    return Memory(LogAnswers.from_json(earlier.answers), earlier.preview["sheets"], levels)


def _preview(found: ParsedLog, limits: dict[str, Bounds]) -> dict[str, Any]:
    features = {column: channel(column.key).feature for column in found.columns if column.key}
    limited = UNLIMITED | {feature for feature, bounds in limits.items() if bounds != Bounds()}
    return {
        "without_limit": [column.name for column, feature in features.items() if feature not in limited],
        "size": found.size,
        "columns": [_column(column, found.readings) for column in found.columns],
        "channels": sum(bool(column.key) for column in found.columns),
        "has_phases": any(column.key in PHASE_CHANNELS for column in found.columns),
        "has_laps": bool(found.readings and found.readings.laps is not None),
        "label": found.label,
        "obstacles": found.obstacles.to_json(),
        "remembered": found.remembered.to_json(),
        "encoding": found.encoding,
        "notes": [note.to_json() for note in found.notes],
        "sheets": found.sheets,
        "sheet": found.sheet,
    }


def _column(column: LogColumn, readings: Readings | None) -> dict[str, Any]:
    shown: dict[str, Any] = {
        "letter": column.letter,
        "name": column.name,
        "is_tag": column.rows is not None,
        "description": shortened(column.description),
        "sample": column.sample(),
        "meaning": column.meaning,
        "stored_unit": channel(column.key).unit,
        "unit": column.unit.symbol if column.unit and not column.unit_in_doubt else "",
    }
    if readings and column.key and column.unit and column.unit_answered:
        shown["level"] = level(column, column.unit)
    if readings and column.key in readings.channels:
        values = live(readings.channels[column.key])
        if not np.isnan(values).all():
            shown["span"] = [float(np.nanmin(values)), float(np.nanmax(values))]
    if readings and column.name in readings.labels:
        shown["labels"] = readings.labels[column.name].names
    return shown
