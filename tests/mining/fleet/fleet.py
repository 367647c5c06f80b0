"""Small fleets to report on."""

import csv
import io
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from inspections.models import Equipment
from mining.fleet.inspect_next.printing import forecast_report
from mining.fleet.labels import with_items
from mining.fleet.models import OpenDefect
from mining.fleet.rates.table import current_table
from mining.fleet.refresh.freshness import current_fleet
from tests.support import ledger_row

STOP, ROPE = "急停开关失效", "钢丝绳断丝"
NAMES = ["fleet:dashboard", "fleet:cranes", "fleet:defects", "documents:reports", "fleet:look_alikes"]
NAMES += ["forecast:next", "forecast:checklist", "forecast:backtest"]


def pages():
    return [*map(reverse, NAMES), reverse("fleet:segments", args=["owner"])]


def downloaded(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def visit(crane, day, *defective, **fields):
    """A ledger's row."""
    return ledger_row(f"{crane}-{day}", *defective, **{"equipment_code": crane, "date": day} | fields)


def written(crane, day, finding="", **fields):
    """A row with its findings as free text."""
    identity = {"report_no": f"R-{crane}-{day}", "equipment_code": crane, "date": day}
    return identity | {"finding": finding, "verdict": "P1" if finding else "pass"} | fields


def days_ahead(days):
    return timezone.localdate() + timedelta(days=days)


def crane(code):
    return Equipment.objects.get(code=code)


def open_defects():
    current_fleet()
    return with_items(OpenDefect.objects.described().order_by("-urgency", "pk"))


def open_items():
    return sorted((defect.crane.code if defect.crane else "", defect.item.key) for defect in open_defects())


def everything():
    """The table of inspections, and a mask of all its rows."""
    current_fleet()
    table = current_table()
    return table, table.in_group({})


def whole_forecast():
    with forecast_report() as (backtest, cranes):
        return {"backtest": backtest, "equipment": list(cranes)}
