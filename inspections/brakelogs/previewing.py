"""Read an uploaded log, and keep what was understood for its preview."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
from django.conf import settings

from inspections.brakelogs.answers import Answers
from inspections.brakelogs.channels import PHASE_CHANNELS, channel
from inspections.brakelogs.columns import LogColumn
from inspections.brakelogs.models import LogUpload, digest, moment_of
from inspections.brakelogs.reader import Understanding, read_log
from inspections.brakelogs.readings import Readings
from qizhongjixie.messages import Message
from qizhongjixie.storage import read_file


def read_upload(upload: LogUpload) -> Understanding:
    """Also sets the upload's preview, without saving it. A new file gets the answers of the last one like it."""
    data, known = read_file(str(upload.file)), upload.hoist.channels()
    found = read_log(upload.name, data, Answers(**upload.answers), settings.TIME_ZONE, known)
    upload.headings = digest([column.name for column in found.columns])
    alike = upload.hoist.uploads.filter(headings=upload.headings, log__withdrawn=False)
    if not upload.answers and (earlier := alike.order_by("-pk").values_list("answers", flat=True).first()):
        # Leave to treat text as gaps was given for that file's cells, not for these.
        answers = replace(Answers(**earlier), unreadable_as_gaps=False)
        if answers != Answers():
            upload.answers = asdict(answers)
            found = read_log(upload.name, data, answers, settings.TIME_ZONE, known)
            found.notes.append(Message("It is read as the last file with these headings was. Check that this holds."))
    upload.preview = _preview(found)
    if found.readings and found.readings.times is not None:
        started, ended = map(moment_of, found.readings.times[[0, -1]])
        upload.preview["period"] = [f"{moment:%Y-%m-%d %H:%M:%S}" for moment in (started, ended)]
        overlapping = upload.hoist.logs.current().filter(started__lte=ended, ended__gte=started)
        upload.preview["overlaps"] = [log.title.to_json() for log in overlapping[:5]]
    return found


def _preview(found: Understanding) -> dict[str, Any]:
    return {
        "size": found.size,
        "columns": [_column(column, found.readings) for column in found.columns],
        "channels": sum(bool(column.key) for column in found.columns),
        "has_phases": any(column.key in PHASE_CHANNELS for column in found.columns),
        "label": found.label,
        "problems": [problem._asdict() | {"message": problem.message.to_json()} for problem in found.problems],
        "notes": [note.to_json() for note in found.notes],
        "sheets": found.sheets,
        "sheet": found.sheet,
    }


def _column(column: LogColumn, readings: Readings | None) -> dict[str, Any]:
    shown: dict[str, Any] = {
        "letter": column.letter,
        "name": column.name,
        "sample": column.sample(),
        "meaning": column.meaning,
        "stored_unit": channel(column.key).unit,
        "unit": column.unit.symbol if column.unit else "",
    }
    if readings and column.key in readings.channels:
        values = readings.channels[column.key]
        if not np.isnan(values).all():
            shown["span"] = [float(np.nanmin(values)), float(np.nanmax(values))]
    if readings and column.name in readings.labels:
        shown["labels"] = readings.labels[column.name].names
    return shown
