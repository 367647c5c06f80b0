"""A change in how files record is no change in the cranes. Every fleet is simulated, and uploaded as files."""

import io
from datetime import date

import pytest
from django.urls import reverse
from openpyxl import Workbook

from mining.documents.report.change import Change
from mining.documents.report.subject import Subject
from mining.fleet.rates.comparable import recording_of
from mining.fleet.rates.ranking import ranked_groups
from mining.fleet.rates.scope import Scope, period_days
from mining.fleet.rates.table import current_table
from mining.fleet.rates.trends import year_on_year
from mining.fleet.refresh.freshness import current_fleet
from mining.signals.campaigns import start_campaign
from mining.signals.coverage import searched_summary
from mining.signals.inspectors import inspectors_for
from mining.signals.listing import signals_for
from mining.signals.records import inspections_of
from mining.signals.searching import campaign_comparison
from tests.mining.engine.signals.fleets import Plant
from tests.mining.fleet import fleet as ledger
from tests.mining.signals.fleets import store_signals, visit
from tests.mining.signals.recordings import (
    FLEET,
    WAYS,
    as_list,
    files_of,
    in_words,
    until_2026,
    upload,
    with_small_faults,
)
from tests.support import import_rows

pytestmark = pytest.mark.django_db

STEADY = FLEET.but(ageing=0)
RISE = Plant("i0", {}, 5, "2026-01")
LAST_YEAR, IN_WORDS = Scope(*period_days("2026")), until_2026(in_words, in_words)


def table():
    current_fleet()
    return current_table()


def report():
    return Subject(current_fleet(), table(), LAST_YEAR, None)


def found():
    return [(each.item_key, each.group, each.direction) for each in signals_for(None)]


@pytest.mark.parametrize("way", WAYS)
def test_no_way_of_recording_is_a_signal_a_change_or_a_campaigns_result(way):
    upload(WAYS[way], 1, STEADY)
    assert found() == []
    summary = searched_summary(None)
    assert summary.searched.startswith("Searched")
    assert any(words in note for note in summary.limits for words in ("Upload the ledger", "recorded alike"))
    assert not any(row.stands_out for row in inspectors_for(None).rows)
    subject, keys = report(), [None, *(item.key for item in table().items)]
    assert not {subject.change(key, among=len(keys)) for key in keys} & {Change.ROSE, Change.FELL}
    for key in (None, "hook_latch"):
        assert campaign_comparison(table(), key, {}, date(2026, 1, 1)).change in ("unlike", "too_early", "unclear")


@pytest.mark.parametrize("way", ["The last year lists only findings", "A short checklist, then free text"])
def test_the_overview_and_the_report_say_why_two_years_are_not_compared(way, as_manager):
    upload(WAYS[way], 1, STEADY)
    any_defect = year_on_year(table(), LAST_YEAR).changes[0]
    assert any_defect.now.share > 1.3 * any_defect.before.share
    assert (any_defect.direction, report().change()) == (0, Change.UNLIKE)
    assert "may be one of recording" in as_manager.get(reverse("fleet:dashboard")).text


@pytest.mark.parametrize(
    "way",
    [
        IN_WORDS,
        WAYS["A district lists only findings"],
        WAYS["A short checklist, then free text"],
        WAYS["The last year names no small faults"],
    ],
)
def test_a_true_rise_is_still_found_and_its_inspections_are_those_counted(way):
    upload(way, 2, STEADY.but(RISE))
    [signal] = signals_for(None)
    assert (signal.item_key, signal.direction, signal.among_findings) == ("load_limiter", "rising", False)
    assert inspections_of(signal, table())[1] == signal.observed
    assert inspections_of(signal, table(), found_only=False)[1] == signal.inspections


def test_more_bare_crosses_beside_an_item_are_no_rise_of_it():
    def year(day, crosses):
        for n in range(200):
            failed = ["components"] if n % 4 == 0 or n % 5 < crosses else []
            yield ledger.visit(f"C{n}", day, *failed, finding="钢丝绳断丝" if n % 4 == 0 else "")

    import_rows([*year("2025-06-01", 0), *year("2026-06-01", 3)])
    assert table().outcome("wire_rope").counts == (100, 310)
    assert recording_of(table()).outcome("wire_rope").counts == (100, 400)
    assert report().change("wire_rope") == Change.UNLIKE


def test_a_surge_of_one_small_fault_is_no_change_of_recording():
    upload(
        until_2026(with_small_faults, with_small_faults),
        2,
        STEADY.but(Plant("i5", {}, 0.01, until="2026-01"), Plant("i2", {}, 0.1), Plant("i3", {}, 0.1)),
    )
    assert found() == [("cab_extinguisher", {}, "rising")]


@pytest.mark.parametrize(
    ("crosses", "is_cut_down"),
    [(["100", "010", "001", "110"], True), (["110", "011", "101", "111", "100"], False), (["100"], False)],
    ids=["mostly single faults", "cranes with many faults", "one fault everywhere"],
)
def test_ticks_without_a_pass_are_a_list_only_where_passes_were_to_be_expected(crosses, is_cut_down):
    lines = [f"C{n},2025-03-01," + ",".join("√×"[int(mark)] for mark in marks) for n, marks in enumerate(crosses * 40)]
    content = "\n".join(["设备编号,检验日期,司机室,轨道,电气", *lines])
    assert import_rows(content.encode(), name="ticks.csv").lists_only_defects == is_cut_down


def test_a_campaign_followed_only_by_lists_says_that_they_cannot_show_a_change(as_manager):
    import_rows([visit(number, 400, "钢丝绳断丝" * (number % 2)) for number in range(40)])
    [signal] = store_signals((None, {"owner": "Acme"}, "high", None))
    campaign = start_campaign(signal, None)[0]
    import_rows([visit(number, 0, "钢丝绳断丝") for number in range(30)])
    page = as_manager.get(campaign.get_absolute_url()).text
    assert "These records cannot show a change" in page
    assert "only those without: 30." in page


def test_files_that_record_alike_are_compared_whole():
    upload(IN_WORDS, 2, STEADY.but(RISE))
    assert report().change("load_limiter") == report().change() == Change.ROSE
    assert year_on_year(table(), LAST_YEAR).changes[0].direction == 1
    assert not any(recording_of(table()).uneven(item.key).any() for item in table().items)


def test_among_lists_alone_a_rise_is_a_share_of_the_inspections_with_findings(as_manager):
    upload(WAYS["Every file lists only findings"], 2, STEADY.but(RISE._replace(factor=10), cranes=1000))
    assert found() == [("load_limiter", {}, "rising")]
    [signal] = signals_for(None)
    assert f"of the {signal.inspections} inspections that found any defect" in signal.sentence
    assert "also moves when other defects do" in signal.caution
    assert "These records cannot compare inspectors" in as_manager.get(reverse("signals:inspectors")).text


def test_a_district_that_sends_lists_is_not_the_worst_and_is_counted():
    upload(WAYS["A district lists only findings"], 1, STEADY.but(Plant(None, {"district": "D2"}, 2)))
    groups = ranked_groups(table(), "District", table().in_scope(Scope()))
    assert groups[0].value == "D2"
    assert found() == [(None, {"District": "D2"}, "high")]
    [listed] = [group.tested for group in groups if group.value == "D1"]
    assert any(f"only those without: {listed}." in note for note in searched_summary(None).limits)


@pytest.mark.parametrize("order", [("list", "ledger"), ("ledger", "list"), ("ledger", "corrected list")])
def test_an_inspection_that_a_whole_ledger_has_is_not_left_out(order):
    small = STEADY.but(cranes=100)
    ledger, listed = (files_of(until_2026(in_words, way), 1, small)[2026] for way in (in_words, as_list))
    corrected = [row | {"finding": row["finding"] + "；主梁开裂"} for row in listed]
    for name in order:
        import_rows({"ledger": ledger, "list": listed, "corrected list": corrected}[name], name=f"{name}.csv")
    assert recording_of(table()).outcome().counts == (len(listed), len(ledger))


def test_a_short_sheet_of_findings_does_not_cost_a_workbook_its_other_sheets():
    book, content = Workbook(), io.BytesIO()
    sheets = [[visit(n, 90, "钢丝绳断丝" * (n % 2)) for n in range(20)], [visit(n, 5, "钢丝绳断丝") for n in (30, 31)]]
    for sheet, rows in zip((book.active, book.create_sheet()), sheets, strict=True):
        for line in (rows[0], *(row.values() for row in rows)):
            sheet.append(list(line))
    book.save(content)
    assert import_rows(content.getvalue(), name="months.xlsx").lists_only_defects
    assert (recording_of(table()).outcome().counts, recording_of(table()).left_out()) == ((10, 20), 2)
