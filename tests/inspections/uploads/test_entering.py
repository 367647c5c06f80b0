import pytest

from inspections.catalogue.attributes import ATTRIBUTES
from inspections.frames import load_records
from inspections.importing.versions import withdraw
from inspections.models import Inspection, RecordsState
from mining.demo import layouts
from mining.demo.fleet import simulate_fleet
from qizhongjixie.accounts.models import AuditEvent
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db

CLEAN = dict.fromkeys(ATTRIBUTES, "P") | {"report_no": "R1", "equipment_code": "C1", "date": "2024-03-15"}


def correct(client, inspection, **changes):
    address = f"/uploads/correct/{inspection.pk}/"
    shown = {field.name: field.value() or "" for field in client.get(address).context["form"]}
    return client.post(address, shown | changes)


def test_a_typed_inspection_is_stored_with_its_findings(as_inspector):
    typed = {"components": "F", "components_findings": "Hook latch missing\nWire rope kinked", "cab": "F"}
    as_inspector.post("/uploads/enter/", CLEAN | typed | {"hydraulic": "N", "verdict_text": "P2"})
    records = load_records()
    assert records.states.tobytes() == b"PPFPPFPNPP"
    assert [item.key for item in records.items] == ["cab", "hook_latch", "wire_rope"]
    assert records.inspections["verdict"].tolist() == ["P2"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"cab_findings": "Window cracked"}, "remove the findings"),
        ({"equipment_code": ""}, "codes or numbers"),
        ({"cab": ""}, "required"),
        ({"cab": "F"}, "stored already"),
    ],
)
def test_a_doubtful_entry_is_sent_back(as_inspector, change, reason):
    import_rows([ledger_row(1)])
    assert reason in as_inspector.post("/uploads/enter/", CLEAN | change).text
    assert Inspection.objects.count() == 1


def test_correcting_the_date_replaces_the_inspection_until_the_correction_is_withdrawn(as_inspector, inspector):
    import_rows([ledger_row(1, "track")], inspector)
    original = Inspection.objects.get()
    correct(as_inspector, original, date="2024-03-16")
    corrected = Inspection.objects.current().get()
    assert (str(corrected.date), corrected.replaces, corrected.results) == ("2024-03-16", original, original.results)
    assert RecordsState.now().inspections == 1
    event = AuditEvent.objects.get(action="inspection.correct")
    assert (event.before, event.after) == ({"date": "2024-03-15"}, {"date": "2024-03-16"})

    withdraw(import_rows([ledger_row(2)]), None)
    assert Inspection.objects.current().get() == corrected
    withdraw(corrected.upload, inspector)
    assert Inspection.objects.current().get() == original


def test_a_correction_leaves_the_rest_of_a_checklist_as_it_was(as_admin):
    import_rows(layouts.checklist(simulate_fleet(3, seed=2)).to_csv(index=False).encode())
    for original in list(Inspection.objects.all()):
        correct(as_admin, original, owner="Another owner")
        corrected = Inspection.objects.get(replaces=original)
        assert (corrected.checklist, corrected.item_results) == (original.checklist, original.item_results)
        assert {*corrected.findings.values_list("phrase")} == {*original.findings.values_list("phrase")}


def test_an_inspector_does_not_correct_anothers_inspection(as_inspector, admin):
    import_rows([ledger_row(1)], admin)
    assert as_inspector.post(f"/uploads/correct/{Inspection.objects.get().pk}/", CLEAN).status_code == 403
