import lxml.html
import pytest

from inspections.catalogue.store import current_catalogue
from inspections.models import Inspection
from inspections.reader.reading import read_records
from inspections.uploads.storing.keyed import Keyed
from tests.api.conftest import Program
from tests.inspections.uploads.test_entering import correct
from tests.mining.fleet.fleet import ROPE, written
from tests.support import csv_bytes, import_rows, ledger_row

pytestmark = pytest.mark.django_db

LISTED = [written("A", "2024-01-15"), written("B", "2024-01-15", ROPE)]


def in_use(code):
    return Inspection.objects.current().get(equipment_code=code)


def shown(client, inspection):
    """The results that its page gives, and the page's text."""
    page = lxml.html.fromstring(client.get(inspection.get_absolute_url()).text)
    return set(page.xpath("//td[2]/span/text()")), " ".join(page.text_content().split())


def test_a_list_of_findings_shows_no_defect_listed_with_its_evidence(as_manager):
    import_rows(LISTED, name="list.csv")
    results, text = shown(as_manager, in_use("B"))
    assert results == {"Defect", "No defect listed"}
    assert "does not say what else was inspected.Source: list.csv › row 3" in text


def test_a_ledger_states_its_passes(as_manager):
    import_rows([ledger_row(1, "cab")])
    assert shown(as_manager, in_use("C1"))[0] == {"Defect", "No defect"}


def test_the_api_says_which_passes_are_inferred(manager):
    import_rows(LISTED[:1])
    import_rows([ledger_row(1)])
    assert [row["passes_inferred"] for row in Program(manager).rows("inspections/")] == [True, False]


def test_hand_corrections_keep_the_passes_inferred_and_the_file_as_evidence(as_admin):
    import_rows(LISTED, name="list.csv")
    correct(as_admin, in_use("B"), owner="North")
    correct(as_admin, in_use("B"), date="2024-01-16", cab="F")
    results, text = shown(as_admin, in_use("B"))
    assert (results, "Source: list.csv › row 3" in text) == ({"Defect", "No defect listed"}, True)


def test_a_person_can_say_that_the_report_states_its_passes(as_admin):
    import_rows(LISTED)
    correct(as_admin, in_use("A"), passes_inferred="")
    assert shown(as_admin, in_use("A"))[0] == {"No defect"}


def test_whether_passes_are_inferred_makes_no_row_a_changed_one():
    records = read_records("list.csv", csv_bytes(LISTED)).require_records()
    inferred = Keyed.of(records, current_catalogue()).reading_key
    records.inspections["passes_inferred"] = False
    assert Keyed.of(records, current_catalogue()).reading_key == inferred
