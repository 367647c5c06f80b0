import random
from datetime import date, timedelta

import pytest
from django.core.files.base import ContentFile

from inspections.language.attributes import ATTRIBUTES
from inspections.models import Finding, Inspection
from inspections.reader.answers import SheetAnswers
from mining.analysis.of_files import analyse
from mining.fleet import decisions
from mining.fleet.cranes.history import crane_history
from mining.fleet.models import CraneState, FleetState, FormerCrane
from mining.fleet.rates.counting import rate_of
from mining.fleet.refresh.freshness import current_fleet
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from qizhongjixie.jobs.progress import SILENT
from tests.mining.fleet import histories
from tests.mining.fleet.fleet import (
    ROPE,
    STOP,
    crane,
    days_ahead,
    everything,
    open_defects,
    open_items,
    visit,
    written,
)
from tests.pages import save
from tests.support import import_rows

pytestmark = pytest.mark.django_db

MAIN, AUXILIARY = "主钩钢丝绳断丝", "副钩钢丝绳锈蚀严重"
TOWER = {"equipment_type": "塔式起重机"}


def state():
    current_fleet()
    return CraneState.objects.get()


def close(number, text, day):
    finding = Finding.objects.get(inspection__report_no=number, phrase__text=text)
    decisions.close_defect(finding.inspection, finding.phrase, None, closed_on=day, person="Li")


def store(records):
    """The words go in as a file. The rest is set on the stored rows, as no one file could hold it all unasked."""
    import_rows([written(each.crane, str(each.day), each.text, report_no=each.number, **TOWER) for each in records])
    verdicts = {"合格": "pass", "限期整改": "P1", "不合格": "fail"}
    kinds = {histories.SELF_CHECK: "self-check", histories.BREAKDOWN: "breakdown"}
    for record in records:
        unlisted = histories.SKIPPED if record.was_in_vain and not record.is_inferred else histories.SOUND
        Inspection.objects.filter(report_no=record.number).update(
            record_kind=kinds.get(record.kind, "statutory"),
            is_reinspection=record.kind == histories.AGAIN,
            verdict=verdicts.get(record.verdict, record.verdict),
            results="".join(
                "T" if record.marks.get(name, unlisted) == histories.SKIPPED else "P" for name in ATTRIBUTES
            ),
            passes_inferred=record.is_inferred,
            deadline=record.deadline,
            next_due=record.next_due,
        )


def test_random_histories_in_any_order_agree_with_the_obvious_model():
    chance, closures = random.Random(1), {}
    fleet = {f"C{number}": list(histories.random_history(chance, f"C{number}")) for number in range(120)}
    records = [record for history in fleet.values() for record in history]
    chance.shuffle(records)
    for part in (records[::3], records[1::3], records[2::3]):
        store(part)
        faulty = [record for record in part if record.faults and record.kind != histories.BREAKDOWN]
        for record in {record.crane: record for record in faulty[:8]}.values():
            if not any(number.startswith(f"{record.crane}-") for number, _ in closures):
                day = closures[record.number, record.faults[0]] = record.day + timedelta(chance.choice([0, 20, 600]))
                close(record.number, histories.WORDS[record.faults[0]], day)

    found = [(each.crane.code, each.item.attribute, each.since, each.deadline) for each in open_defects()]
    expected = [(code, *each) for code, history in fleet.items() for each in histories.open_defects(history, closures)]
    assert sorted(found, key=str) == sorted(expected, key=str)
    assert {each.code: (each.has_failed, histories.month_of(each.due_on)) for each in CraneState.objects.all()} == {
        code: (histories.has_failed(history), histories.due_month(history)) for code, history in fleet.items()
    }


def test_two_findings_of_one_item_are_closed_one_by_one():
    import_rows([written("A", "2024-05-01", f"{MAIN}；{AUXILIARY}")])
    close("R-A-2024-05-01", MAIN, date(2024, 5, 2))
    assert [each.phrase.text for each in open_defects()] == [AUXILIARY]


def test_a_fault_of_the_auxiliary_rope_does_not_replace_one_of_the_main_rope():
    import_rows([written("A", "2023-05-01", MAIN), written("A", "2024-05-01", AUXILIARY)])
    assert {each.phrase.text for each in open_defects()} == {MAIN, AUXILIARY}


def test_a_cross_and_its_description_are_one_defect():
    import_rows([visit("A", "2024-05-01", "components", "cab", finding=ROPE)])
    assert open_items() == [("A", "cab"), ("A", "wire_rope")]


@pytest.mark.parametrize(
    "stored",
    [{"date": date(2052, 5, 1)}, {"made_on": date(2025, 1, 1)}, {"next_due": date(2022, 5, 1)}, {"verdict": "未检"}],
)
def test_a_misdated_record_or_a_visit_in_vain_closes_nothing_and_moves_no_date(stored):
    import_rows([written("A", "2023-05-01", STOP, **TOWER), written("A", "2024-05-01")])
    Inspection.objects.filter(date="2024-05-01").update(**stored)
    assert (open_items(), state().due_on) == ([("A", "emergency_stop")], date(2024, 5, 31))


def test_a_findings_own_status_goes_before_its_reports_verdict():
    import_rows([written("A", "2024-05-01", STOP, verdict="整改后合格"), written("B", "2024-05-01", STOP)])
    Finding.objects.filter(inspection__equipment_code="A").update(status="整改中")
    Finding.objects.filter(inspection__equipment_code="B").update(status="关闭", is_closed=True)
    assert open_items() == [("A", "emergency_stop")]


@pytest.mark.parametrize(
    ("verdict", "alert"), [("不合格", "failed"), (histories.UNKNOWN, "attention"), ("整改后合格", "")]
)
def test_the_latest_verdict_can_raise_an_alert(verdict, alert, as_manager):
    import_rows([written("A", "2024-05-01", ROPE)])
    Inspection.objects.update(verdict={"不合格": "fail"}.get(verdict, verdict), rectified=not alert)
    assert state().alert == alert
    assert (f'id="{alert}"' in as_manager.get("/overview/").text) == bool(alert)


def test_a_repair_closes_nothing_but_offers_its_items_defect(as_manager):
    import_rows([written("A", "2024-05-01", f"{ROPE}；{STOP}"), written("A", "2024-06-01", "钢丝绳已更换")])
    Inspection.objects.filter(date="2024-06-01").update(record_kind="breakdown")
    assert len(open_items()) == 2
    assert [defect.item.key for defect, _ in crane_history(crane("A").pk).offers] == ["wire_rope"]
    assert "If that put it right" in as_manager.get(crane("A").get_absolute_url()).text


def test_rates_and_datasets_are_of_one_kind_and_stopped_self_checks_are_listed():
    checks = [visit(code, str(days_ahead(-ago - day))) for code, ago in (("A", 0), ("B", 20)) for day in range(3)]
    import_rows([visit("A", "2024-05-01", "cab")])
    import_rows([row | {"kind": "日管控"} for row in checks])
    assert current_fleet().counts["self_checks_stopped"] == 1
    assert [each.code for each in CraneState.objects.self_checks_stopped()] == ["B"]
    assert (rate_of(*everything()).share, CraneState.objects.get(code="B").risk) == (1, None)
    assert [preprocess(Options(record_kind=kind)).inspections for kind in ("", "self-check")] == [1, 6]


def test_a_cranes_own_interval_goes_before_its_types(as_manager):
    import_rows([visit("A", "2024-05-01", **TOWER)])
    save(as_manager, "/cranes/intervals/", TOWER | {"months": 6})
    assert state().due_on == date(2024, 11, 30)
    save(as_manager, f"/cranes/{crane('A').pk}/interval/", {"months": 3}, page=f"/cranes/{crane('A').pk}/")
    assert state().due_on == date(2024, 8, 31)
    assert "塔式起重机" in as_manager.get("/cranes/intervals/").text


def test_the_upgrade_page_lists_what_was_shown_otherwise(as_manager):
    import_rows([written("A", "2024-05-01", STOP, **TOWER)])
    FormerCrane.objects.create(pk=state().pk, due_on=date(2026, 12, 31))
    FleetState.objects.update(upgraded_after=Inspection.objects.get().pk)
    for show, words in (("reopened", STOP), ("moved", "2026-12"), ("unlisted", "None at present")):
        assert words in as_manager.get("/overview/upgrade/", {"show": show}).text


def test_a_site_of_breakdowns_alone_has_figures_of_0_and_working_pages(as_manager):
    log = "工单号,设备代码,日期,故障现象,处理措施,停机时长\nWO1,A,2024-12-01,接触器粘连,已更换,2\n"
    files = [ContentFile(log.encode(), name="repairs.csv")]
    analysis = analyse(files, SheetAnswers(), "attribute", False, SILENT, min_support=0.05, min_confidence=0.6)
    assert [analysis.to_json()[key] for key in ("inspections", "rules", "other_kinds_left_out")] == [0, [], 1]
    pages = (
        "/overview/",
        "/cranes/",
        "/cranes/?format=csv",
        "/inspect-next/",
        "/inspect-next/checklist/",
        "/report/?file=pdf",
    )
    for page in (*pages, "/inspect-next/backtest/", crane("A").get_absolute_url()):
        assert as_manager.get(page).status_code == 200
