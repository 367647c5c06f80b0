import pytest
from django.core.files.base import ContentFile

from inspections.catalogue.models import ItemEdit
from inspections.catalogue.store import current_catalogue
from inspections.language.attributes import ATTRIBUTES
from inspections.models import Equipment, Finding, Inspection, RecordsState, Upload
from inspections.reader.answers import SheetAnswers
from inspections.reader.reading import read_records
from inspections.uploads.importing import import_files
from inspections.uploads.storing.findings import read_ahead
from inspections.uploads.storing.keyed import Keyed
from inspections.uploads.storing.plan import plan_import
from inspections.uploads.storing.rows import import_records
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Refusal
from tests.support import csv_bytes, import_rows, ledger_row

pytestmark = pytest.mark.django_db


def counts(upload):
    return (upload.new, upload.same, upload.changed, upload.duplicates)


def without(row, *names):
    return {name: value for name, value in row.items() if name not in names}


def test_an_inspection_is_traceable_to_its_file_and_row():
    upload = import_rows([ledger_row(1), ledger_row(2, "track")], name="march.csv")
    second = Inspection.objects.get(report_no="R2")
    assert (second.upload, upload.name, second.row, second.results) == (upload, "march.csv", 3, "PPPPFPPPPP")
    assert [finding.phrase.attribute for finding in second.findings.all()] == ["track"]
    assert upload.file.read() == csv_bytes([ledger_row(1), ledger_row(2, "track")])


def test_the_same_file_twice_adds_nothing():
    first = import_rows([ledger_row(1, "cab")])
    version = RecordsState.now().version
    assert import_rows([ledger_row(1, "cab")], name="copy.csv") == first
    assert (Upload.objects.count(), Inspection.objects.count(), RecordsState.now().version) == (1, 1, version)


def test_an_overlapping_file_is_told_into_new_same_and_changed_and_keeps_the_earlier_version():
    import_rows([ledger_row(1), ledger_row(2, "cab")])
    upload = import_rows([ledger_row(2, "track"), ledger_row(1), ledger_row(3), ledger_row(3)])
    assert counts(upload) == (1, 1, 1, 1)
    corrected = Inspection.objects.current().get(report_no="R2")
    assert (corrected.results, corrected.replaces.results) == ("PPPPFPPPPP", "PPFPPPPPPP")
    assert RecordsState.now().inspections == Inspection.objects.current().count() == 3


def test_a_reused_report_number_replaces_no_other_cranes_record():
    import_rows([ledger_row(1)])
    assert counts(import_rows([ledger_row(1, "cab", equipment_code="another", date="2024-05-01")])) == (1, 0, 0, 0)


def test_case_width_and_spaces_do_not_make_another_crane_or_inspection():
    import_rows([ledger_row(1, equipment_code="qz 01")])
    assert counts(import_rows([ledger_row(1, equipment_code="ＱＺ01")])) == (0, 1, 0, 0)
    assert Equipment.objects.count() == 1


def test_codes_that_only_mysql_would_call_equal_are_different_cranes():
    import_rows([ledger_row(1, equipment_code="Kran-A"), ledger_row(2, equipment_code="Kran-Ä")])
    assert Equipment.objects.count() == 2


def test_two_owners_internal_numbers_are_different_cranes():
    rows = [without(ledger_row(n, owner=owner, internal_no="1#"), "equipment_code") for n, owner in enumerate("ABA")]
    import_rows(rows)
    assert sorted(Equipment.objects.values_list("code", flat=True)) == ["A 1#", "B 1#"]


def test_equal_rows_with_nothing_to_identify_them_are_all_kept():
    row = without(ledger_row(1, "cab"), "report_no", "equipment_code", "date")
    assert counts(import_rows([row] * 3)) == (3, 0, 0, 0)
    assert counts(import_rows([row] * 4)) == (1, 3, 0, 0)


def test_the_order_of_findings_is_no_change():
    rows = [{"report_no": "R1", "date": "2024-03-15", "finding": text} for text in ("Hook latch missing", "V7")]
    import_rows(rows)
    assert counts(import_rows(rows[::-1])) == (0, 1, 0, 0)


def test_a_cell_of_free_text_becomes_a_finding_for_each_part():
    import_rows([{"report_no": "R1", "date": "2024-03-15", "findings": "1. Hook latch missing; 2. Rail clips loose"}])
    assert sorted(Finding.objects.values_list("phrase__attribute", flat=True)) == ["components", "track"]


def test_one_bad_file_among_several_stores_none():
    files = [csv_bytes([ledger_row(1)]), csv_bytes([ledger_row(2, cab="perhaps")])]
    with pytest.raises(Refusal, match="perhaps"):
        import_files([ContentFile(content, name="a.csv") for content in files])
    assert not Upload.objects.exists()


def test_an_import_stopped_at_its_last_moment_stores_nothing():
    def stop():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_files(
            [ContentFile(csv_bytes([ledger_row(1, "cab")]), name="a.csv")], progress=Progress(before_commit=stop)
        )
    assert (Inspection.objects.count(), Finding.objects.count(), Upload.objects.count()) == (0, 0, 0)


def test_a_file_read_again_with_other_answers_takes_its_earlier_place():
    content = csv_bytes([ledger_row(1, date="03/04/2024")])
    for order in ("day-first", "month-first"):
        import_files([ContentFile(content, name="a.csv")], SheetAnswers.from_options({"dates": order}))
    assert [str(inspection.date) for inspection in Inspection.objects.current()] == ["2024-03-04"]
    assert RecordsState.now().inspections == 1


def test_rows_without_number_crane_or_date_can_be_read_again_in_another_way():
    content = csv_bytes([dict.fromkeys(ATTRIBUTES, 0) | {"cab": 1, "owner": "Acme"}])
    for meaning in ("owner", "maker"):
        import_files([ContentFile(content, name="a.csv")], SheetAnswers(columns={"owner": meaning}))
    assert list(Inspection.objects.current().values_list("owner", "maker")) == [("", "Acme")]


def test_an_edit_of_the_catalogue_after_findings_were_read_ahead_still_places_them():
    content = csv_bytes([{"report_no": "R1", "date": "2024-03-15", "findings": "Zorbler cracked"}])
    keyed = Keyed.of(read_records("a.csv", content).require_records(), current_catalogue())
    wordings = read_ahead(plan_import(keyed, Upload(name="a.csv")), SILENT)
    ItemEdit.objects.create(key="hook", changes={"synonyms": ["zorbler"]})
    import_records(Upload.objects.create(name="a.csv"), keyed, None, wordings=wordings)
    assert Finding.objects.get().phrase.item == "hook"


@pytest.mark.parametrize(("result", "rectified"), [("合格", True), ("复检合格", True), ("不合格", False), ("", False)])
def test_a_passed_reinspection_marks_the_defects_rectified(result, rectified):
    import_rows([ledger_row(1, "cab", reinspection_result=result)])
    assert Inspection.objects.get().rectified is rectified


@pytest.mark.parametrize(
    "again",
    [
        {"maker": "Acme"},
        {"deadline": "2024-04-15"},
        {"report_no": "r 1", "cab": 1},
        {"equipment_code": "ｃ1", "cab": 1},
    ],
)
def test_an_inspection_entered_twice_in_any_two_ways_is_never_doubled_unasked(again):
    rows = [ledger_row(1), ledger_row(1) | again]
    with pytest.raises(Refusal, match="--conflicts"):
        import_rows(rows)
    import_files([ContentFile(csv_bytes(rows), name="a.csv")], SheetAnswers(conflicts="last"))
    assert Inspection.objects.count() == 1


def test_a_file_name_that_is_no_unicode_is_still_stored():
    assert import_rows([ledger_row(1)], name="\udcbc\udcec 2024.csv").name == "?? 2024.csv"


def test_stored_keys_never_change():
    """Another key for the same row would double every inspection that a site uploads again after an upgrade."""
    ledger = ledger_row(1, "track", owner="港务 公司", made_on="2010-05-01")
    import_rows([ledger, ledger_row(1, kind="复检", date="2024-04-01")])
    import_rows([{"owner": "Acme", "internal_no": "1#", "date": "2024-03-15", "findings": "Hook latch missing"}])
    checklist = csv_bytes([{"report_no": "R3", "date": "2024-03-15", "吊钩": "×", "钢丝绳": "√", "制动器": "/"}])
    items = SheetAnswers(columns=dict.fromkeys(["吊钩", "钢丝绳", "制动器"], "item"))
    import_files([ContentFile(checklist, name="checklist.csv")], items)
    import_rows([dict.fromkeys(ATTRIBUTES, 0) | {"cab": 1}] * 2)
    assert list(Inspection.objects.order_by("pk").values_list("identity", "content", "equipment__key")) == [
        (8931275740562833189, -8187310374303330250, -717670849855719485),
        (440226795588447308, 8396517497385658947, -717670849855719485),
        (-481654905757144494, 3869432518895218679, 2498391201326977224),
        (70378836108112489, -3245477883009909538, None),
        (-3794595291327717448, -3794595291327717448, None),
        (7401550929390897291, -3794595291327717448, None),
    ]


@pytest.mark.parametrize("placeholder", ["n/A", "NaN", "NaT", "UnKnown", "#Div/0!"])
def test_a_placeholder_in_any_letter_case_is_no_crane(placeholder):
    import_rows([ledger_row(1), ledger_row(2, equipment_code=placeholder)])
    assert Inspection.objects.get(report_no="R2").equipment is None
