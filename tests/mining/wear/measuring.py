"""Measurements stored without a reader."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import count

import numpy as np
import pandas as pd

from inspections.catalogue.store import current_catalogue
from inspections.language.measurements.quantities import known_quantities
from inspections.measurements.editing import set_series_limit, set_site_limit, stamp
from inspections.measurements.models import Measurement
from inspections.measurements.terms import BOUND_SIGNS, Setting
from inspections.models import Upload
from inspections.uploads.storing.keyed import Keyed
from inspections.uploads.storing.rows import import_records
from mining.fleet.refresh.freshness import current_fleet
from mining.wear.models import WearLine
from tests.inspections.uploads.storing.built import record, records_of

_files = count()


def value(day, number, quantity="rope_diameter", crane="C1", kind="measurement", of_record=None, **cell):
    """A record with one value. A rope is of 20 mm unless the caller says otherwise."""
    known = known_quantities().get(quantity)
    named = {"quantity": quantity, "name": known.name_en, "unit": known.unit} if known else {"name": quantity}
    blank = {"quantity": "", "unit": "mm", "position": "", "limit": np.nan, "is_replacement": False, "direction": 0}
    nominal = {"nominal": 20 if quantity == "rope_diameter" else np.nan}
    cell = blank | named | nominal | {"value": number, "text": str(number)} | cell
    cell["bound"] = {sign: key for key, sign in BOUND_SIGNS.items()}.get(cell["text"][0], 0)
    return record(kind, equipment_code=crane, date=day and str(day), **(of_record or {})), cell


def monthly(*numbers, start=date(2024, 1, 1), **options):
    return [value(start + timedelta(days=30 * at), number, **options) for at, number in enumerate(numbers)]


def measure(*values):
    records = records_of([row for row, _ in values])
    records.inspections["results"] = "P" * 10
    cells = pd.DataFrame([cell | {"inspection": at, "row": at + 2} for at, (_, cell) in enumerate(values)])
    upload = Upload.objects.create(name="measured.csv", file="measured.csv", checksum=f"measured {next(_files)}")
    import_records(
        upload, Keyed.of(replace(records, measurements=cells.astype({"nominal": float})), current_catalogue()), None
    )
    return upload


def lines():
    current_fleet()
    return list(WearLine.objects.order_by("code", "quantity", "position"))


def limit_for_site(*setting, was=()):
    set_site_limit(Measurement.objects.earliest("pk"), Setting(*setting), None, stamp(Setting(*was)))


def limit_for_series(**setting):
    first = Measurement.objects.earliest("pk")
    set_series_limit(first.inspection.equipment_id, first, Setting(**setting), None, stamp(Setting()))
