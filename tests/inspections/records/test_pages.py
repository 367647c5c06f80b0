import csv

import pytest

from inspections.models import Inspection
from inspections.records import choices
from inspections.records.downloads import inspections
from inspections.uploads.storing.versions import withdraw
from qizhongjixie.database import bulk
from tests.support import import_rows, ledger_row


@pytest.fixture
def upload(db):
    return import_rows(
        [
            ledger_row(1, "track", date="2023-05-01", owner="North"),
            ledger_row(2, date="2024-05-01", owner="<b>South</b>"),
            ledger_row(3, "cab", date="2025-05-01", owner="=North()"),
        ]
    )


@pytest.mark.parametrize(
    ("query", "reports"),
    [
        ({}, "R3 R2 R1"),
        ({"order": "date"}, "R1 R2 R3"),
        ({"search": "north"}, "R3 R1"),
        ({"owner": "North"}, "R1"),
        ({"owner": "Nort"}, ""),
        ({"search": "%"}, ""),
        ({"defect": "track"}, "R1"),
        ({"verdict": "pass"}, "R2"),
        ({"date_from": "2024-05-01", "date_to": "2024-05-01"}, "R2"),
        ({"date_from": "no date"}, ""),
        ({"upload": "9" * 30}, ""),
    ],
)
def test_the_list_is_filtered_and_counted(as_manager, upload, query, reports):
    page = as_manager.get("/inspections/", query).context["page"]
    assert ([row.report_no for row in page], page.total) == (reports.split(), len(reports.split()))


def test_an_uploads_list_has_what_it_only_repeated(as_manager, upload):
    later = import_rows([ledger_row(1, "track", date="2023-05-01", owner="North"), ledger_row(4)])
    page = as_manager.get("/inspections/", {"upload": later.pk}).context["page"]
    assert [row.report_no for row in page] == ["R4", "R1"]


def test_an_inspection_shows_its_source_and_keeps_markup_as_text(as_manager, upload):
    page = as_manager.get(Inspection.objects.get(report_no="R2").get_absolute_url()).text
    assert "inspections.csv</a> › row 3" in page
    assert "&lt;b&gt;South" in page


def test_the_download_names_each_item_once_in_every_batch(as_manager, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH_ROWS", 1)
    findings = ["Hook latch missing; Wire rope kinked; Hook latch bent", "No defects found", "Zorbler cracked"] * 4
    import_rows([{"report_no": n, "date": "2024-03-15", "findings": text} for n, text in enumerate(findings, 1)])
    text = b"".join(as_manager.get("/inspections/download/").streaming_content).decode()
    defects = [row["Defects"] for row in csv.DictReader(text.splitlines())]
    assert defects == ["Hook latch; Wire rope", "", "Zorbler cracked"] * 4


def test_the_download_names_the_attributes_that_did_not_apply_or_were_not_tested(as_manager):
    import_rows([ledger_row(1, "structure", cab="N/A", hydraulic="N/A", track="not tested"), ledger_row(2)])
    text = b"".join(as_manager.get("/inspections/download/").streaming_content).decode()
    skipped = [(row["Not applicable"], row["Not tested"]) for row in csv.DictReader(text.splitlines())]
    assert skipped == [("Cab; Hydraulic system", "Track"), ("", "")]


def test_the_download_has_the_filtered_rows(as_manager, upload):
    response = as_manager.get("/inspections/download/", {"defect": "cab", "format": "csv"})
    _heading, row = b"".join(response.streaming_content).decode().splitlines()
    assert row.startswith("R3,2025-05-01,")
    assert ",'=North()," in row
    assert row.endswith(",Cab,,inspections.csv,,4")


def test_a_verdict_can_be_chosen_however_many_wordings_came_before_it(as_manager, upload, monkeypatch):
    monkeypatch.setattr(choices, "MOST_CHOICES", 2)
    import_rows([ledger_row(4, "cab", verdict="P2")])
    assert [row.report_no for row in as_manager.get("/inspections/", {"verdict": "P2"}).context["page"]] == ["R4"]


def test_an_inspection_that_is_withdrawn_during_a_download_keeps_its_defects(upload, monkeypatch):
    def read_and_withdraw(*arguments):
        for batch in bulk.read_batches(*arguments):
            withdraw(upload, None)
            yield batch

    monkeypatch.setattr(inspections, "read_batches", read_and_withdraw)
    assert [row[-5] for row in inspections.table_of(Inspection.objects.current())[1]] == ["Track", "", "Cab"]


def test_inspections_that_lie_far_apart_are_downloaded_with_their_own_defects(db):
    import_rows([ledger_row(number, {0: "cab", 9: "track"}.get(number, "electrical")) for number in range(10)])
    assert [row[-5] for row in inspections.table_of(Inspection.objects.filter(report_no__in=["R0", "R9"]))[1]] == [
        "Cab",
        "Track",
    ]


def downloaded(client, query=""):
    text = b"".join(client.get(f"/inspections/download/{query}").streaming_content).decode()
    return list(csv.DictReader(text.splitlines()))


def test_the_download_has_the_inspectors_wording_with_each_status(as_manager):
    crane = {"report_no": "R1", "owner": "North", "internal_no": "1#", "date": "2024-03-15"}
    import_rows([crane | {"findings": "主钩钢丝绳断丝", "整改状态": "已整改"}, crane | {"findings": "副钩钢丝绳断丝"}])
    [row] = downloaded(as_manager)
    assert (row["Defects"], row["Inspector's wording"]) == ("Wire rope", "主钩钢丝绳断丝 [已整改]; 副钩钢丝绳断丝")
    assert (row["Owner"], row["Internal number"], row["Row"]) == ("North", "1#", "2")


def test_the_list_and_its_download_show_and_filter_by_kind_of_record(as_manager, upload):
    import_rows([ledger_row(4)], kind="self-check")
    assert ">Self-check</span>" in as_manager.get("/inspections/").text
    [row] = downloaded(as_manager, "?record_kind=self-check")
    assert (row["Kind of record"], row["Kind of inspection"]) == ("Self-check", "Self-check")


def test_a_cross_and_its_description_are_shown_as_one_defect(as_manager):
    import_rows([ledger_row(1, "track", findings="轨道压板松动")])
    sections = as_manager.get(Inspection.objects.get().get_absolute_url()).context["sections"]
    assert [finding.phrase.text for section in sections for finding in section.defects] == ["轨道压板松动"]
    assert len(next(iter(as_manager.get("/inspections/").context["page"])).items) == 1


@pytest.mark.parametrize(("status", "looks_open"), [("已整改", False), ("未整改", True)])
def test_a_defect_that_was_put_right_does_not_look_outstanding(as_manager, status, looks_open):
    import_rows([{"report_no": "R1", "date": "2024-03-15", "findings": "起重量限制器失效", "整改状态": status}])
    for address in ("/inspections/", Inspection.objects.get().get_absolute_url()):
        assert ("tag-bad" in as_manager.get(address).text) is looks_open
