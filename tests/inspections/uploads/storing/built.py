"""`Records` built by hand, so that storing is tested apart from any layout."""

from itertools import count

import numpy as np
import pandas as pd

from inspections.catalogue.store import current_catalogue
from inspections.models import Inspection, Upload
from inspections.reader.records import (
    BREAKDOWN_NUMBERS,
    BREAKDOWN_TEXTS,
    CRANE_DETAILS,
    DATE_FIELDS,
    MEASUREMENT_COLUMNS,
    TEXT_FIELDS,
    WRITTEN,
    Records,
)
from inspections.uploads.storing.keyed import Keyed
from inspections.uploads.storing.rows import import_records

_files = count()


def record(record_kind, **fields):
    return {"record_kind": record_kind, "equipment_code": "C1", "date": "2024-03-15"} | fields


def stop(**fields):
    return record("breakdown", start_time="08:00:00", part="Brake", downtime_hours=2.0) | fields


def listed(code, **fields):
    return record("register", equipment_code=code, date=None, crane_name=f"Ladle {code}") | fields


def measured(*values, **fields):
    """Each value is (name, number) or (name, number, position)."""
    return record("measurement", values=values) | fields


def records_of(rows):
    frame = pd.DataFrame(rows)
    for name in (*TEXT_FIELDS, *frame.columns.intersection([*BREAKDOWN_TEXTS, *CRANE_DETAILS])):
        frame[name] = frame[name].fillna("") if name in frame else ""
    for name in DATE_FIELDS:
        frame[name] = pd.to_datetime(frame[name] if name in frame else [None] * len(frame)).astype("datetime64[s]")
    if "start_time" in frame:
        frame["start_time"] = pd.to_timedelta(frame["start_time"])
    frame = frame.astype(dict.fromkeys(frame.columns.intersection(BREAKDOWN_NUMBERS), float))
    frame = frame.assign(file="", sheet="", row=frame.index + 2, results="T" * 10, checklist=-1, passes_inferred=False)

    findings = [
        (at, at + 2, "F" if row.get("part") else WRITTEN, text)
        for at, row in enumerate(rows)
        if (text := row.get("part") or row.get("description") or row.get("finding"))
    ]
    findings = pd.DataFrame(findings, columns=["inspection", "row", "state", "text"]).astype({"inspection": int})
    cells = [
        (at, at + 2, "", name, "".join(position), str(value), value, "mm", np.nan, np.nan, False)
        for at, row in enumerate(rows)
        for name, value, *position in row.get("values", ())
    ]
    return Records(
        frame.drop(columns=["values", "finding"], errors="ignore"),
        findings.assign(note="", clause="", attribute="", status="", is_closed=False),
        pd.DataFrame(columns=["checklist", "text", "clause", "attribute"]),
        measurements=pd.DataFrame(cells, columns=MEASUREMENT_COLUMNS) if cells else None,
    )


def store(*rows, name=None, user=None, reader=None, **answers):
    number = next(_files)
    upload = Upload.objects.create(name=name or f"{number}.csv", checksum=str(number), user=user, answers=answers)
    import_records(upload, Keyed.of(records_of(rows), current_catalogue()), user)
    if reader:
        Upload.objects.filter(pk=upload.pk).update(reader=reader)
    return upload


def current(*fields):
    return list(Inspection.objects.current().order_by("pk").values_list(*fields, flat=len(fields) == 1))
