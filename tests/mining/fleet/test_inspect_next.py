from datetime import time

import pytest
from django.urls import reverse

from inspections.catalogue.models import Phrase
from inspections.models import Inspection
from mining.fleet.cranes.history import crane_history
from mining.fleet.inspect_next.order import all_in_turn, next_page, note_signs
from mining.fleet.models import CraneState
from mining.fleet.refresh.freshness import current_fleet
from mining.reliability.models import CraneReliability, Precursor, Watch
from tests.mining.fleet.fleet import ROPE, STOP, crane, days_ahead, downloaded, written
from tests.mining.fleet.stored import breakdown, entry, store
from tests.support import import_rows

pytestmark = pytest.mark.django_db
IN_TURN = {
    "hazard": "major_hazard",
    "failed": "failed",
    "over": "over_limit",
    "near": "near_limit",
    "watched": "precursor",
    "due-bad": "due",
    "late-good": "due",
    "unsure": "attention",
    "never": "never_inspected",
    "undated": "no_due_date",
    "later-bad": "later",
    "later-good": "later",
}


def inspected(code, finding="", due=400, **fields):
    return written(code, days_ahead(-100), finding, next_due=days_ahead(due) if due else "", **fields)


def rope(code, day, millimetres):
    cells = {"Equipment code": code, "Date": days_ahead(day), "Quantity": "Rope diameter", "Nominal": 20}
    return cells | {"Measured value": f"{millimetres} mm"}


def watch(code, until):
    phrase, record = Phrase.objects.first(), Inspection.objects.first()
    counts = dict.fromkeys(("rank", "within_days", "occasions", "cranes", "observed", "expected"), 9)
    kinds = {"first_is_breakdown": False, "then_is_breakdown": True}
    rule, _ = Precursor.objects.get_or_create(id=1, first=phrase, then=phrase, **kinds, **counts)
    Watch.objects.create(precursor=rule, crane_id=crane(code).pk, first=record, since=days_ahead(-9), until=until)


@pytest.fixture
def fleet():
    rows = [inspected(code) for code in ("later-good", "watched", "near", "over")]
    rows += [inspected("later-bad", ROPE), inspected("undated", due=0), inspected("unsure", verdict="see report")]
    rows += [inspected("late-good", due=-5), inspected("due-bad", ROPE, due=60), inspected("failed", verdict="fail")]
    import_rows([*rows, inspected("hazard", "主钩急停按钮按下无反应", deadline="2031-02-03")])
    wear = [rope("near", -30 * n, round(19.1 + 0.1 * n, 1)) for n in range(5)]
    import_rows([*wear, rope("over", -1, 17), rope("failed", -1, 17)], name="measurements.csv")
    store("register", ["never", entry("hazard", "炼钢 3#")])
    store("breakdown", [breakdown("watched", "2024-05-01")])
    current_fleet()
    watch("watched", days_ahead(0))
    watch("later-good", days_ahead(-1))
    note_signs(CraneState.objects.all())


def test_the_page_download_checklist_and_api_have_one_order(as_manager, fleet):
    for name in ("forecast:next", "forecast:checklist"):
        page = as_manager.get(reverse(name)).context["page"]
        assert ([each.code for each in page], page.total) == (list(IN_TURN), len(IN_TURN))
    rows = downloaded(as_manager.get(reverse("forecast:next"), {"format": "csv"}))
    assert [row["Equipment code"] for row in rows] == list(IN_TURN)
    assert "Over its limit" in rows[1]["Why it is here"]
    answered, address = [], "/api/v1/inspect-next/?page_size=5"
    while address:
        body = as_manager.get(address).json()
        answered, address = answered + body["results"], body["next"]
    assert [(row["equipment_code"], row["priority"]) for row in answered] == list(IN_TURN.items())
    known = CraneReliability.objects.get(pk=crane("watched").pk).risk
    assert (answered[4]["breakdown_risk"], answered[0]["equipment_name"]) == (known, "炼钢 3#")


def test_the_released_forecast_keeps_its_order_of_risk(as_manager, fleet):
    risks = [row["risk"] or 0 for row in as_manager.get("/api/v1/forecast/").json()["results"]]
    assert risks == sorted(risks, reverse=True)


@pytest.mark.parametrize("size", [1, 2, 5])
def test_paging_either_way_gives_every_crane_once(fleet, size):
    store("register", [f"more-{number}" for number in range(4)])
    current_fleet()
    cranes = CraneState.objects.all()
    forwards, token = [], ""
    while token is not None:
        page = next_page(token, cranes, size)
        forwards, token = forwards + page.rows, page.next
    backwards, token = [], "last"
    while token is not None:
        page = next_page(token, cranes, size)
        backwards, token = page.rows + backwards, page.previous
    assert forwards == backwards == list(all_in_turn(cranes))
    assert len(set(forwards)) == len(forwards) == cranes.count()
    for token in ("after:x", "before:999999", "after:" + "9" * 30):
        assert next_page(token, cranes, size).rows == forwards[:size]


def test_among_cranes_never_inspected_the_likeliest_to_break_down_comes_first():
    days = [days_ahead(-10 * number).isoformat() for number in range(1, 30)]
    store("breakdown", [breakdown(code, day) for code, step in (("A", 9), ("B", 1), ("C", 3)) for day in days[::step]])
    current_fleet()
    assert [each.code for each in all_in_turn(CraneState.objects.all())] == ["B", "C", "A"]


def test_the_checklist_gives_the_inspectors_wording_and_the_deadline(as_inspector):
    import_rows([written("A", "2024-05-01", STOP + "，按下无反应", deadline="2024-06-03")])
    page = as_inspector.get(reverse("forecast:checklist")).text
    assert all(words in page for words in ("按下无反应", "2024-06-03", "Overdue"))


def test_a_cranes_timeline_has_every_kind_of_record_in_order_and_its_register_row_apart(as_manager):
    import_rows([written("A", days_ahead(-30))])
    import_rows(
        [rope("A", -20, 19.8) | {"Position": place} for place in ("main", "auxiliary")], name="measurements.csv"
    )
    day, repair = days_ahead(-10).isoformat(), {"part": "接触器", "description": "触点粘连", "action": "更换"}
    evening, morning = (breakdown("A", day, start_time=time(hour), downtime_hours=1.5, **repair) for hour in (20, 8))
    store("breakdown", [evening, morning, breakdown("A", days_ahead(-40).isoformat())])
    store("register", [entry("A", "炼钢 3#", capacity="32/5t")])
    visits = crane_history(crane("A").pk).visits
    assert [(each.inspection.record_kind, each.inspection.start_time, len(each.measurements)) for each in visits] == [
        ("breakdown", time(20), 0),
        ("breakdown", time(8), 0),
        ("measurement", None, 2),
        ("statutory", None, 0),
        ("breakdown", None, 0),
    ]
    page = as_manager.get(crane("A").get_absolute_url()).text
    assert all(words in page for words in (*repair.values(), "20:00", "Down for 1.5 h", "19.8 mm", "32/5t"))
    assert "Downtime not given" in page


def test_the_checklist_has_one_line_for_each_part_that_is_over_or_near_its_limit(as_inspector):
    rope = {"Equipment code": "C1", "Date": "2024-03-15", "Nominal (mm)": 20}
    values = {"Main hoist": 18, "Aux hoist": 19.05}
    import_rows([rope | {"Position": name, "Rope diameter (mm)": value} for name, value in values.items()])
    [(_, defects, parts, _)] = as_inspector.get(reverse("forecast:checklist")).context["sheets"]
    assert ["Main hoist" in defect.wording for defect in defects] == [True]
    assert [cause.part for cause in parts] == ["Rope diameter (Aux hoist)"]
