import itertools

import pytest
from django.core.files.base import ContentFile

from inspections.catalogue import editing
from inspections.frames.loading import load_records
from inspections.language.attributes import ATTRIBUTES
from inspections.models import Finding, Inspection, RecordsState
from inspections.reader.answers import SheetAnswers
from inspections.uploads.importing import import_files
from inspections.uploads.storing.versions import restore, withdraw
from mining.demo import layouts
from mining.demo.fleet import simulate_fleet
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.messages import Refusal
from tests.pages import stamped_form
from tests.support import csv_bytes, import_rows, ledger_row, run_jobs

pytestmark = pytest.mark.django_db

CLEAN = dict.fromkeys(ATTRIBUTES, "P") | {"report_no": "R1", "equipment_code": "C1", "date": "2024-03-15"}


def correct(client, inspection, **changes):
    address = f"/uploads/correct/{inspection.pk}/"
    return client.post(address, stamped_form(client.get(address)) | changes)


def in_use(field):
    values = sorted(map(str, Inspection.objects.current().values_list(field, flat=True)))
    assert RecordsState.now().inspections == len(values)
    return values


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
        ({"date": "0024-03-15"}, "from 1930 to 2100"),
        ({"deadline": "2924-03-15"}, "from 1930 to 2100"),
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


def test_the_form_says_where_to_undo_a_correction_as_the_records_own_button_withdraws_every_version(as_admin):
    import_rows([ledger_row(1, "track")])
    original = Inspection.objects.get()
    assert "open the correction under Uploads" in as_admin.get(f"/uploads/correct/{original.pk}/").text
    correct(as_admin, original, owner="Another")
    corrected = Inspection.objects.current().get()

    as_admin.post(f"/inspections/{corrected.pk}/withdraw/")
    assert in_use("pk") == []
    as_admin.post(f"/inspections/{corrected.pk}/restore/")
    as_admin.post(f"/uploads/{corrected.upload_id}/withdraw/")
    run_jobs()
    assert in_use("pk") == [str(original.pk)]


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


def test_a_ledger_that_still_has_the_wrong_date_does_not_double_a_corrected_inspection(as_admin):
    first = import_rows([ledger_row(1, "track")])
    correct(as_admin, Inspection.objects.get(), date="2024-03-16")
    correction = Inspection.objects.current().get().upload
    longer = import_rows([ledger_row(1, "track"), ledger_row(2, date="2024-04-01")])
    assert (longer.new, longer.same, in_use("date")) == (1, 1, ["2024-03-16", "2024-04-01"])
    withdraw(first, None)
    assert in_use("date") == ["2024-03-16", "2024-04-01"]
    withdraw(correction, None)
    assert in_use("date") == ["2024-03-15", "2024-04-01"]
    restore(correction, None)
    assert in_use("date") == ["2024-03-16", "2024-04-01"]


def test_a_row_with_the_wrong_date_and_other_changes_is_refused_until_the_file_is_corrected_too(as_admin):
    import_rows([ledger_row(1, "track")])
    correct(as_admin, Inspection.objects.get(), date="2024-03-16")
    with pytest.raises(Refusal, match=r"row 3.*corrected on this site, to “R1 · C1 · 2024-03-16”"):
        import_rows([ledger_row(2), ledger_row(1, "track", "cab")])
    assert in_use("date") == ["2024-03-16"]
    import_rows([ledger_row(1, "track", "cab", date="2024-03-16")])
    assert in_use("results") == ["PPFPFPPPPP"]


def test_a_withdrawn_correction_is_not_in_use_together_with_a_later_change_of_the_old_row(as_admin):
    import_rows([ledger_row(1, "track")])
    correct(as_admin, Inspection.objects.get(), date="2024-03-16")
    withdraw(correction := Inspection.objects.current().get().upload, None)
    later = import_rows([ledger_row(1, "track", "cab")])
    with pytest.raises(Refusal, match="R1 would count twice"):
        restore(correction, None)
    withdraw(later, None)
    restore(correction, None)
    with pytest.raises(Refusal, match="R1 would count twice"):
        restore(later, None)
    assert in_use("date") == ["2024-03-16"]


def test_the_crane_of_a_withdrawn_correction_does_not_pass_for_the_corrected_one(as_admin):
    import_rows([ledger_row(1, "track", report_no="")])
    original = Inspection.objects.get()
    correct(as_admin, original, equipment_code="C2")
    withdraw(Inspection.objects.current().get().upload, None)
    correct(as_admin, original, equipment_code="C3")
    with pytest.raises(Refusal, match="C3"):
        import_rows([ledger_row(2, report_no=""), ledger_row(1, "cab", report_no="")])


def test_the_versions_before_and_after_a_corrected_date_lead_to_each_other(as_admin):
    import_rows([ledger_row(1)])
    correct(as_admin, Inspection.objects.get(), date="2024-03-16")
    before, after = Inspection.objects.order_by("pk")
    assert f'href="{after.get_absolute_url()}"' in as_admin.get(before.get_absolute_url()).text
    assert f'href="{before.get_absolute_url()}"' in as_admin.get(after.get_absolute_url()).text


@pytest.mark.parametrize("codes", [["C2"], ["C3", "C2"], ["C3", "C1", "C2"]])
def test_a_corrected_file_may_have_another_inspection_of_the_crane_that_was_named_by_mistake(as_admin, codes):
    import_rows([ledger_row(1, "track", report_no="")])
    for code in codes:
        correct(as_admin, Inspection.objects.current().get(), equipment_code=code)
    with pytest.raises(Refusal, match="C2"):
        import_rows([ledger_row(1, "cab", report_no="")])
    import_rows([ledger_row(2, "track", report_no=""), ledger_row(1, "cab", report_no="")])
    assert in_use("equipment_code") == ["C1", "C2"]


def test_the_crane_that_was_named_by_mistake_can_still_get_its_own_inspection(as_admin):
    as_admin.post("/uploads/enter/", CLEAN)
    correct(as_admin, Inspection.objects.get(), equipment_code="C2")
    assert "R1 is stored already, with other details" in as_admin.post("/uploads/enter/", CLEAN).text
    as_admin.post("/uploads/enter/", CLEAN | {"is_separate": "on"})
    withdraw(import_rows([ledger_row(9)]), None)
    assert in_use("equipment_code") == ["C1", "C2"]


@pytest.mark.parametrize(
    "dates", [("2024-03-16", "2024-03-17"), ("2024-03-16", "2024-03-16"), ("2024-03-16", "2024-03-15")]
)
def test_however_corrections_are_withdrawn_the_latest_in_use_is_the_only_version(as_admin, dates):
    uploads = [import_rows([ledger_row(1, owner="0")])]
    for number, day in enumerate(dates, start=1):
        correct(as_admin, Inspection.objects.current().get(), date=day, owner=str(number))
        uploads.append(Inspection.objects.current().get().upload)
    for wanted in itertools.product([False, True], repeat=3):
        for upload, is_wanted in zip(uploads, wanted, strict=True):
            (restore if is_wanted else withdraw)(upload, None)
        assert in_use("owner") == [str(number) for number in range(3) if wanted[number]][-1:]


def test_a_correction_is_not_restored_beside_another_of_the_same_inspection(as_admin):
    import_rows([ledger_row(1)])
    original = Inspection.objects.get()
    correct(as_admin, original, date="2024-03-16")
    withdraw(first := Inspection.objects.current().get().upload, None)
    correct(as_admin, original, date="2024-03-17")
    with pytest.raises(Refusal, match="another way"):
        restore(first, None)
    assert in_use("date") == ["2024-03-17"]


def test_either_of_two_kept_conflicts_can_be_corrected(as_admin):
    content = csv_bytes([ledger_row(1, "cab"), ledger_row(1, "track")])
    import_files([ContentFile(content, name="a.csv")], SheetAnswers(conflicts="both"))
    for original in list(Inspection.objects.order_by("-pk")):
        correct(as_admin, original, maker=f"Maker {original.row}")
    assert in_use("maker") == ["Maker 2", "Maker 3"]


def test_equal_anonymous_inspections_can_be_corrected_alike(as_admin):
    import_rows([dict.fromkeys(ATTRIBUTES, 0) | {"cab": 1}] * 2)
    for original in list(Inspection.objects.all()):
        correct(as_admin, original, track="F")
    assert in_use("results") == ["PPFPFPPPPP"] * 2


def test_a_correction_of_letter_case_alone_is_stored(as_admin):
    as_admin.post("/uploads/enter/", CLEAN | {"owner": "acme"})
    correct(as_admin, Inspection.objects.get(), owner="ACME")
    assert in_use("owner") == ["ACME"]


def test_a_correction_keeps_the_same_words_under_two_attributes_apart(as_admin):
    typed = {"cab": "F", "cab_findings": "损坏", "track": "F", "track_findings": "损坏"}
    as_admin.post("/uploads/enter/", CLEAN | typed)
    correct(as_admin, Inspection.objects.get(), owner="Acme")
    assert load_records().states.tobytes() == b"PPFPFPPPPP"


def test_an_unplaced_finding_can_be_moved_under_an_attribute(as_admin):
    as_admin.post("/uploads/enter/", CLEAN | {"other_findings": "V7"})
    correct(as_admin, Inspection.objects.get(), other_findings="", cab="F", cab_findings="V7")
    assert load_records().states.tobytes() == b"PPFPPPPPPP"


def test_typed_words_and_a_files_words_are_read_by_the_same_edited_catalogue(as_inspector, admin):
    item = {"name_en": "Zorbler", "name_zh": "甲乙丙", "attribute": "cab", "severity": 2, "major_hazard": False}
    key = editing.save_item(None, item | {"synonyms": ["zorbler"], "clauses": {}}, admin)
    run_jobs()
    as_inspector.post("/uploads/enter/", CLEAN | {"other_findings": "Zorbler cracked"})
    import_rows([{"report_no": "R2", "date": "2024-03-15", "findings": "zorbler loose"}])
    assert list(Finding.objects.values_list("phrase__item", flat=True)) == [key, key]


@pytest.mark.parametrize(
    ("dates", "reason"), [({"date": "2092-03-15"}, "has not come yet"), ({"made_on": "2024-06-01"}, "before the crane")]
)
def test_a_date_that_cannot_be_right_is_a_question_and_is_asked_once(as_admin, dates, reason):
    assert reason in as_admin.post("/uploads/enter/", CLEAN | dates).text
    assert not Inspection.objects.exists()
    as_admin.post("/uploads/enter/", CLEAN | dates | {"date_is_right": "on"})
    correct(as_admin, Inspection.objects.get(), owner="Acme")
    assert in_use("owner") == ["Acme"]


def test_a_typed_record_has_its_kind_and_next_date_and_a_correction_can_change_the_kind(as_admin):
    as_admin.post("/uploads/enter/", CLEAN | {"record_kind": "self-check", "next_due": "2024-04-15"})
    assert (in_use("record_kind"), in_use("next_due")) == (["self-check"], ["2024-04-15"])
    correct(as_admin, Inspection.objects.get(), record_kind="statutory")
    assert in_use("record_kind") == ["statutory"]


def test_a_daily_check_is_not_typed_in_as_a_statutory_inspection(as_admin):
    sent = CLEAN | {"kind": "Daily check", "record_kind": "statutory"}
    assert "names another kind of record" in as_admin.post("/uploads/enter/", sent).text


def test_an_unknown_kind_is_statutory_only_if_the_typist_says_so(as_admin):
    sent = CLEAN | {"kind": "专项检查", "record_kind": "statutory"}
    assert "a statutory inspection?" in as_admin.post("/uploads/enter/", sent).text
    as_admin.post("/uploads/enter/", sent | {"is_statutory": "on"})
    assert in_use("record_kind") == ["statutory"]
    assert "a statutory inspection?" in correct(as_admin, Inspection.objects.get(), kind="Routine").text
    correct(as_admin, Inspection.objects.get(), owner="Acme")
    assert in_use("owner") == ["Acme"]


def test_a_typed_line_is_split_as_a_files_cell_is(as_admin):
    text = "吊钩防脱钩装置缺失；钢丝绳断丝"
    as_admin.post("/uploads/enter/", CLEAN | {"components": "F", "components_findings": text})
    import_rows([{"report_no": "R2", "date": "2024-03-15", "findings": text}])
    typed, uploaded = (
        list(each.findings.values_list("phrase__text", "phrase__item")) for each in Inspection.objects.all()
    )
    assert (typed, len(typed)) == (uploaded, 2)


def test_good_news_alone_beside_a_defect_is_still_a_defect(as_admin):
    as_admin.post("/uploads/enter/", CLEAN | {"components": "F", "components_findings": "钢丝绳正常"})
    assert Finding.objects.get().phrase.is_defect


def test_a_correction_keeps_the_status_of_each_finding(as_admin):
    found = {"钢丝绳断丝": "已整改", "吊钩裂纹": "未整改"}
    import_rows([{"report_no": "R1", "date": "2024-03-15", "findings": k, "整改状态": v} for k, v in found.items()])
    correct(as_admin, Inspection.objects.get(), owner="Acme")
    findings = Finding.objects.filter(inspection__is_current=True, inspection__owner="Acme").order_by("pk")
    assert list(findings.values_list("status", "is_closed")) == [("已整改", True), ("未整改", False)]


def test_next_months_ledger_leaves_a_hand_correction_as_it_is_whoever_made_it(as_admin, inspector):
    first = import_rows([ledger_row(1)], inspector)
    correct(as_admin, Inspection.objects.get(), owner="North")
    correction = Inspection.objects.current().get().upload
    longer = import_rows([ledger_row(1), ledger_row(2, owner="South")], inspector)
    withdraw(first, None)
    assert (longer.same, in_use("owner")) == (1, ["North", "South"])
    withdraw(correction, None)
    assert in_use("owner") == ["", "South"]


def test_a_next_date_that_an_earlier_reading_lacked_undoes_no_correction(as_admin):
    import_rows([ledger_row(1)])
    correct(as_admin, Inspection.objects.get(), owner="North")
    import_rows([ledger_row(1, next_due="2026-03-15")])
    assert in_use("owner") == ["North"]


def test_an_administrators_correction_does_not_lock_the_uploader_out(as_admin, as_inspector, inspector):
    import_rows([ledger_row(1), ledger_row(2)], inspector)
    for original in list(Inspection.objects.all()):
        correct(as_admin, original, owner="Admin's")
    correct(as_inspector, Inspection.objects.current().get(report_no="R1"), owner="Typed")
    import_rows([ledger_row(1), ledger_row(2, owner="Filed")], inspector)
    assert in_use("owner") == ["Filed", "Typed"]


def test_a_record_that_has_been_withdrawn_is_not_corrected(as_admin):
    upload = import_rows([ledger_row(1)])
    withdraw(upload, None)
    assert "corrected or withdrawn meanwhile" in correct(as_admin, Inspection.objects.get(), date="2024-03-17").text
    assert in_use("date") == []


def test_a_report_that_only_lists_defects_needs_no_result_chosen(as_inspector):
    typed = {"equipment_code": "C1", "date": "2024-03-15", "components_findings": "Wire rope kinked", "hydraulic": "N"}
    as_inspector.post("/uploads/enter/", typed | {"passes_inferred": "on"})
    assert load_records().states.tobytes() == b"PPPPPFPNPP"
    assert Inspection.objects.get().passes_inferred


def test_a_correction_from_an_older_page_builds_on_those_made_since(as_admin):
    import_rows([ledger_row(1, "track")])
    address = f"/uploads/correct/{Inspection.objects.get().pk}/"
    older = stamped_form(as_admin.get(address))
    for change in ({"date": "2024-03-16"}, {"cab": "F", "cab_findings": "Window cracked\r\nSeat loose"}):
        correct(as_admin, Inspection.objects.current().get(), **change)
    refused = as_admin.post(address, older | {"owner": "North"})
    assert Inspection.objects.count() == 3
    as_admin.post(address, stamped_form(refused))
    now = Inspection.objects.current().get()
    assert (str(now.date), now.owner, now.findings.count()) == ("2024-03-16", "North", 3)


def with_verdict(wording, user, **cells):
    import_rows([ledger_row(1) | {"verdict": wording} | cells], user)
    return Inspection.objects.current().get()


@pytest.mark.parametrize("wording", ["合格", "Seen by the chief"])
def test_a_verdict_left_alone_on_an_older_page_does_not_erase_a_newer_one(as_inspector, inspector, wording):
    original = with_verdict(wording, inspector)
    address = f"/uploads/correct/{original.pk}/"
    older = stamped_form(as_inspector.get(address))
    correct(as_inspector, original, verdict_text="fail", cab="F", cab_findings="Window cracked")
    refused = as_inspector.post(address, older | {"capacity": "10t"})
    assert "changed after you opened the page" in refused.text
    assert list(refused.context["form"].errors) == ["__all__"]
    as_inspector.post(address, stamped_form(refused))
    stored = Inspection.objects.current().get()
    assert (stored.verdict, stored.capacity, stored.results.count("F")) == ("fail", "10t", 1)


def test_a_choice_that_is_not_offered_comes_back_as_the_stored_one(as_inspector, inspector):
    refused = correct(as_inspector, with_verdict("不合格", inspector), verdict_text="gone")
    assert (list(refused.context["form"].errors), stamped_form(refused)["verdict_text"]) == (["verdict_text"], "fail")


def test_each_verdict_is_offered_once_and_one_left_alone_keeps_its_wording(as_inspector, inspector):
    original = with_verdict("合格", inspector)
    field = as_inspector.get(f"/uploads/correct/{original.pk}/").context["form"]["verdict_text"]
    assert (list(dict(field.field.choices)), field.value()) == (["", "pass", "P1", "P2", "fail"], "pass")
    assert dict(field.field.choices)["pass"] == "Pass (合格)"
    correct(as_inspector, original, capacity="10t")
    assert (in_use("verdict_text"), in_use("capacity")) == (["合格"], ["10t"])
    correct(as_inspector, original, verdict_text="P1")
    assert AuditEvent.objects.filter(action="inspection.correct").latest("pk").before == {"verdict_text": "合格"}


def test_a_conflict_with_an_upload_says_whose_it_is(as_admin, inspector):
    address = f"/uploads/correct/{with_verdict('合格', inspector).pk}/"
    older = stamped_form(as_admin.get(address))
    with_verdict("不合格", inspector)
    assert f"uploaded by {inspector.both_names}" in as_admin.post(address, older | {"capacity": "10t"}).text
