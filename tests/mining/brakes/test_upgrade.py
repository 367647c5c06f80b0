"""Uploads and logs as 1.0.0 stored them."""

from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone

from inspections.brakelogs.models import LogUpload, SensorLog, digest
from inspections.brakelogs.reader.answers import LogAnswers
from mining.brakes.diagnosing import diagnose_again
from qizhongjixie.files.arrays import save_arrays
from qizhongjixie.files.storage import save_file
from qizhongjixie.messages import Message
from tests.mining.brakes.logs import imported, table
from tests.mining.brakes.pages import submit, upload
from tests.mining.brakes.timelines import state_of

NO_ANSWERS = {
    "columns": {},
    "sheet": "",
    "date_order": "",
    "decimal": "",
    "unreadable_as_gaps": False,
    "summaries": False,
}


def migrate():
    migration = import_module("inspections.brakelogs.migrations.0002_shared_questions")
    migration.convert(apps, SimpleNamespace(connection=connection))


def column(letter, name, meaning, stored_unit="", **more):
    return {
        "letter": letter,
        "name": name,
        "sample": [],
        "meaning": meaning,
        "stored_unit": stored_unit,
        "unit": "",
        **more,
    }


def preview(columns, problems=()):
    shown = {"size": 1, "channels": 1, "has_phases": False, "label": "", "notes": [], "sheets": [""], "sheet": ""}
    return shown | {"columns": columns, "problems": list(problems)}


def problem(answer, heading, text, why):
    template = "Row %(row)s, column “%(column)s”: “%(text)s” %(why)s."
    message = Message(template, row=2, column=heading, text=text, why=Message(why))
    return {"message": message.to_json(), "answer": answer, "heading": heading}


@pytest.mark.parametrize("times", [1, 2], ids=["once", "again after an interruption"])
def test_every_stored_answer_keeps_its_meaning(hoist, times):
    kept = {"columns": {"X1": "clearance_3 (μm)"}, "sheet": "March", "decimal": ","}
    answers = kept | {"date_order": "day-first", "unreadable_as_gaps": True, "summaries": True}
    for each in (answers, NO_ANSWERS):
        LogUpload.objects.create(hoist=hoist, answers=each)
    for _ in range(times):
        migrate()
    stored = [LogAnswers.from_json(each.answers) for each in LogUpload.objects.order_by("pk")]
    assert stored == [LogAnswers(**kept, dates="day-first", unreadable="gaps", row_kind="summary"), LogAnswers()]


def test_a_waiting_preview_shows_its_questions_and_takes_their_answers(as_inspector, inspector, hoist):
    content = table([("01/02/2025", "wide", 1, 0.3)], "time,clearance,contact,X4")
    unknown = Message("What does column “%(column)s” hold? Its heading alone does not say.", column="X4")
    problems = [
        {"message": unknown.to_json(), "answer": "columns", "heading": "X4"},
        problem("unreadable_as_gaps", "clearance", "wide", "is not a number in a unit of this column"),
        problem("columns", "contact", "1", "could be a fraction or a percentage"),
        problem("date_order", "time", "01/02/2025", "could have the day or the month first"),
    ]
    columns = [
        column("A", "time", "time"),
        column("B", "clearance", "clearance", "mm"),
        column("C", "contact", "contact_area", "%"),
        column("D", "X4", ""),
    ]
    file = save_file("brake-uploads", ContentFile(content))
    waiting = LogUpload.objects.create(
        hoist=hoist, name="log.csv", file=file, user=inspector, preview=preview(columns, problems)
    )
    migrate()
    page = as_inspector.get(waiting.get_absolute_url())
    assert [each.field.name for each in page.context["form"].doubts()] == ["meaning_D", "unreadable", "unit_C", "dates"]
    assert "row 2, column &quot;clearance&quot;: “wide” is not a number" in page.text
    submit(as_inspector, page, meaning_D="runout", unreadable="on", unit_C="0–1", dates="day-first", **{"import": ""})
    readings = SensorLog.objects.get().readings()
    assert (readings.time_text(0), readings.channels["contact_area"].tolist()) == ("2025-02-01 00:00:00", [100])


def test_answers_that_were_remembered_still_are(as_inspector, hoist):
    imported(hoist, table([(1.5, 0.3)], "clearance,runout"))
    LogUpload.objects.update(
        headings=digest(["X1", "runout"]),
        answers=NO_ANSWERS | {"columns": {"X1": "clearance (μm)"}},
        preview=preview([column("A", "X1", "clearance", "mm", span=[0.9, 1.5]), column("B", "runout", "runout", "mm")]),
    )
    migrate()
    shown = upload(as_inspector, hoist, table([(1400, 0.3)], "X1,runout")).context["preview"]
    assert shown["columns"][0]["span"] == [1.4, 1.4]


def as_first_released(hoist, name, clock, clearances):
    """A file for each column, of a feed too, and times by the site's clock."""
    log = SensorLog.objects.create(hoist=hoist, name=name, size=len(clock), moment=timezone.now())
    columns = {"@rows": np.arange(len(clock)) + 1, "@times": np.array(clock, "M8[ms]"), "clearance": clearances}
    for key, values in columns.items():
        log.columns.create(name=key, file=save_arrays("brake-logs", {"values": np.array(values)}))
    return log


@pytest.mark.parametrize("name", ["log.csv", ""], ids=["file", "feed"])
def test_stored_times_move_to_utc_once_and_still_show_the_sites_clock(hoist, settings, name):
    settings.TIME_ZONE = "Europe/Berlin"
    clock = ["2025-01-15 08:00:00", "2025-07-15 08:00:00"]
    log = as_first_released(hoist, name, clock, [1.5, 0.8])
    as_first_released(hoist, name, ["2236-01-01 08:00:00"], [1.5])
    for _ in range(2):
        import_module("inspections.brakelogs.migrations.0004_utc_and_blocks").convert(apps, None)
    readings = SensorLog.objects.get(pk=log.pk).readings()
    assert ([readings.time_text(0), readings.time_text(1)], readings.channels["clearance"].tolist()) == (
        clock,
        [1.5, 0.8],
    )
    diagnose_again(hoist)
    assert (state_of(hoist).status, state_of(hoist).as_of.isoformat()) == ("fault", "2025-07-15T06:00:00+00:00")
