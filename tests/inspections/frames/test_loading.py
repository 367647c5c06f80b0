import pytest

from inspections.frames.loading import load_records
from inspections.models import Inspection
from inspections.records import describing
from mining.demo import layouts
from mining.demo.fleet import simulate_fleet
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db


def states_by_report(records):
    reports = dict(Inspection.objects.values_list("pk", "report_no"))
    return {
        reports[pk]: row.tobytes().decode() for pk, row in zip(records.inspections["id"], records.states, strict=True)
    }


def import_layout(table):
    return import_rows(table.to_csv(index=False).encode())


@pytest.mark.parametrize("chinese", [False, True])
def test_every_layout_of_one_fleet_gives_the_same_defects(chinese):
    fleet = simulate_fleet(30, seed=3, chinese=chinese)
    ledger, checklist, *lists = (
        states_by_report(load_records([import_layout(layout(fleet)).pk]))
        for layout in (layouts.ledger, layouts.checklist, layouts.free_text, layouts.finding_list)
    )
    assert set("".join(ledger.values())) == set("PFNT")
    assert checklist == ledger
    for states in lists:
        assert states == {report: letters.replace("N", "P").replace("T", "P") for report, letters in ledger.items()}


def test_an_inspections_page_agrees_with_the_columns():
    import_layout(layouts.checklist(simulate_fleet(12, seed=4)))
    states = states_by_report(load_records())
    for inspection in Inspection.objects.all():
        parts = (describing.findings_of(inspection), describing.checklist_of(inspection))
        assert (
            "".join(section.state for section in describing.sections_of(inspection, *parts))
            == states[inspection.report_no]
        )


def test_a_reinspection_is_linked_to_its_cranes_latest_inspection():
    days = [("2022-01-10", "定期检验"), ("2024-01-10", "定期检验"), ("2024-01-10", "复检"), ("2026-01-10", "定期检验")]
    import_rows([ledger_row(n, equipment_code="C", date=day, kind=kind) for n, (day, kind) in enumerate(days)])
    again, original = (Inspection.objects.get(report_no=name) for name in ("R2", "R1"))
    assert again.original() == original


def test_spellings_of_one_owner_count_as_one():
    import_rows([ledger_row(n, owner=owner) for n, owner in enumerate(["North Works", "north works", "North Works"])])
    assert load_records().inspections["owner"].tolist() == ["North Works"] * 3


def test_a_site_without_records_loads_as_nothing():
    records = load_records()
    assert (records.states.shape, len(records.defects), records.items) == ((0, 10), 0, [])


def test_a_single_inspection_keeps_all_its_findings():
    import_rows([{"report_no": "R1", "date": "2024-03-15", "finding": f"V{number}"} for number in range(28)])
    assert len(load_records().defects) == 28


def test_a_crane_that_does_not_exist_has_no_inspections(as_admin):
    import_rows([ledger_row(1)])
    assert load_records(crane_id=10**9).inspections.empty
    assert as_admin.get("/inspections/", {"crane": 10**9}).context["page"].total == 0
