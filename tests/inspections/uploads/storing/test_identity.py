"""One inspection counts once, however its number, crane, date or kind comes again."""

import random

import pytest
from django.core.files.base import ContentFile

from inspections.frames.loading import load_records
from inspections.models import Equipment, Inspection
from inspections.uploads.importing import import_files
from inspections.uploads.storing.versions import restore, withdraw
from inspections.uploads.storing.withdrawing import restore_inspection, withdraw_inspection
from mining.fleet.decisions import merge_cranes, unmerge_crane
from qizhongjixie.messages import Refusal
from tests.inspections.uploads.pages import answer, clicked, form_of, page_of, press, send, words_of
from tests.inspections.uploads.test_entering import correct, in_use
from tests.support import csv_bytes, import_rows, ledger_row

pytestmark = pytest.mark.django_db


def unit(number, owner, **fields):
    return ledger_row(number, equipment_code="", internal_no="1#", owner=owner) | fields


def void(number, **fields):
    return ledger_row(number, **fields) | {"verdict": "作废"}


@pytest.mark.parametrize(
    "change",
    [
        {"owner": "Acme Ltd"},
        {"internal_no": "2#"},
        {"equipment_code": "C9"},
        {"date": "2024-04-15"},
        {"date": "2023-03-15"},
    ],
)
def test_a_stored_report_number_with_other_details_is_offered_as_a_correction(change):
    import_rows([unit(1, "Acme")])
    stored, again = Inspection.objects.get(), [unit(1, "Acme") | change]
    with pytest.raises(Refusal, match=r'Report R1 is stored already.*--report "R1=same"'):
        import_rows(again)
    upload = import_rows(again, reports={"r1": "same"})
    corrected = Inspection.objects.current().get()
    assert (upload.changed, corrected.replaces, corrected.identity) == (1, stored, stored.identity)
    assert import_rows([*again, ledger_row(2)]).same == 1


def test_a_withdrawn_correction_is_offered_again():
    import_rows([ledger_row(1)])
    withdraw(import_rows([ledger_row(1, date="2024-03-16")], all_reports="same"), None)
    assert in_use("date") == ["2024-03-15"]
    with pytest.raises(Refusal, match="R1"):
        import_rows([ledger_row(1, date="2024-03-16")])


def test_a_correcting_file_is_not_restored_beside_one_that_added_its_row():
    import_rows([ledger_row(1)])
    withdraw(correction := import_rows([ledger_row(1, date="2024-03-16")], all_reports="same"), None)
    import_rows([ledger_row(1, date="2024-03-16"), ledger_row(2)], all_reports="separate")
    with pytest.raises(Refusal, match="count twice"):
        restore(correction, None)
    assert len(in_use("date")) == 3


def test_a_row_that_was_said_to_be_another_inspection_is_not_asked_about_again():
    import_rows([ledger_row(1)])
    import_rows([ledger_row(1, equipment_code="C9")], reports={"R1": "separate"})
    import_rows([ledger_row(1, equipment_code="C9"), ledger_row(2)])
    assert in_use("equipment_code") == ["C1", "C2", "C9"]


@pytest.mark.parametrize(
    "rows",
    [
        [ledger_row(1, kind="复检", date="2024-04-01")],
        [ledger_row(1, date="2025-04-01")],
        [ledger_row(1, equipment_code="C9", date="2024-05-01", owner="Other")],
        [ledger_row(1), ledger_row(1, equipment_code="C9")],
    ],
    ids=["re-inspection", "next year", "another institute", "one report on two cranes"],
)
def test_a_number_that_may_well_repeat_is_no_question(rows):
    import_rows([ledger_row(1)])
    assert import_rows(rows).new == 1


def test_one_report_on_several_cranes_is_corrected_crane_by_crane():
    import_rows([unit(1, "Acme", internal_no=f"{n}#", maker=f"M{n}") for n in (1, 2)])
    import_rows([unit(1, "Acme Ltd", internal_no=f"{n}#", maker=f"M{n}") for n in (2, 1)], reports={"R1": "same"})
    assert sorted(Inspection.objects.current().values_list("maker", "replaces__maker")) == [("M1", "M1"), ("M2", "M2")]


def test_one_answer_on_the_page_settles_every_such_row(as_inspector, inspector):
    import_rows([unit(n, "Acme", internal_no=f"{n}#") for n in range(30)], inspector)
    upload = send(as_inspector, [unit(n, "Acme Ltd", internal_no=f"{n}#") for n in range(30)])
    field = form_of(as_inspector, upload).questions[0][1]
    press(as_inspector, upload, answer(field, "All 30 such rows are the stored inspections"))
    press(as_inspector, upload, {"import": ""})
    assert in_use("owner") == ["Acme Ltd"] * 30


def test_a_number_that_is_stored_after_the_preview_is_still_asked_about(as_admin):
    upload = send(as_admin, [ledger_row(1, date="2024-03-16")])
    import_rows([ledger_row(1)])
    assert press(as_admin, upload, {"import": ""}, may_fail=True).error
    assert (len(form_of(as_admin, upload).questions), in_use("date")) == (1, ["2024-03-15"])


def test_files_given_together_are_held_against_each_other():
    files = [ContentFile(csv_bytes([ledger_row(1, date=day)]), name="a.csv") for day in ("2024-03-15", "2024-03-16")]
    with pytest.raises(Refusal, match="--report"):
        import_files(files)


def test_records_of_different_kinds_on_one_day_are_different_records():
    row = ledger_row(1, report_no="")
    import_rows([row])
    import_rows([row, ledger_row(2, report_no="")], kind="self-check")
    assert in_use("record_kind") == ["self-check", "self-check", "statutory"]


def test_the_preview_names_the_kind_of_record_and_takes_another(as_inspector):
    upload = send(as_inspector, [ledger_row(1)])
    press(as_inspector, upload, answer(form_of(as_inspector, upload).kind, "Self-check"))
    assert "This file holds: Self-check" in words_of(page_of(as_inspector, upload))
    press(as_inspector, upload, clicked(odd_dates="keep"))
    press(as_inspector, upload, {"import": ""})
    assert in_use("record_kind") == ["self-check"]


def test_a_new_status_is_a_change_of_its_inspection():
    row = {"report_no": "R1", "date": "2024-03-15", "findings": "钢丝绳断丝"}
    import_rows([row | {"整改状态": "未整改"}])
    assert import_rows([row | {"整改状态": "已整改"}]).changed == 1
    assert Inspection.objects.current().get().findings.get().is_closed


def test_two_owners_first_units_are_two_cranes_though_their_reports_share_a_number():
    import_rows([unit(1, "North")])
    import_rows([unit(1, "South")], all_reports="separate")
    assert load_records().inspections["crane"].nunique() == 2


def test_a_row_now_marked_as_cancelled_withdraws_its_inspection_and_the_preview_says_so(as_inspector, inspector):
    import_rows([ledger_row(1, "cab"), ledger_row(2)], inspector)
    upload = send(as_inspector, [void(1), ledger_row(2)])
    said = words_of(page_of(as_inspector, upload))
    assert "Withdraw 1 stored inspection that the file marks as cancelled. R1 (row 2)" in said
    assert "Remove 1 defect" in said
    press(as_inspector, upload, {"import": ""})
    assert in_use("report_no") == ["R2"]
    assert "marks it as cancelled" in as_inspector.get(Inspection.objects.get(report_no="R1").get_absolute_url()).text
    withdraw(upload, None)
    assert in_use("report_no") == ["R1", "R2"]


def test_a_cancelled_row_that_gives_only_its_number_is_a_question():
    import_rows([ledger_row(1), ledger_row(2)])
    rows = [void(1, equipment_code="", date=""), ledger_row(2)]
    with pytest.raises(Refusal, match=r"R1 .* is marked as cancelled"):
        import_rows(rows)
    import_rows(rows, all_reports="same")
    import_rows([*rows, ledger_row(3)])
    assert in_use("report_no") == ["R2", "R3"]


def test_a_report_that_is_cancelled_and_issued_again_in_one_file_stays():
    import_rows([ledger_row(1)])
    import_rows([void(1), ledger_row(1, owner="North")])
    assert in_use("owner") == ["North"]


@pytest.mark.parametrize("change", [{"owner": "North"}, {"date": "2024-03-16"}])
def test_a_cancellation_reaches_a_corrected_inspection_until_the_mark_is_taken_off(as_admin, change):
    import_rows([ledger_row(1)])
    correct(as_admin, Inspection.objects.get(), **change)
    corrected = Inspection.objects.current().get()
    import_rows([void(1), ledger_row(2)])
    assert in_use("report_no") == ["R2"]
    import_rows([ledger_row(1), ledger_row(2)])
    assert Inspection.objects.current().get(report_no="R1") == corrected


def test_nobody_cancels_anothers_inspection(admin, inspector):
    import_rows([ledger_row(1)], admin)
    with pytest.raises(Refusal, match="someone else"):
        import_rows([void(1), ledger_row(2)], inspector)


def test_an_inspection_withdrawn_by_hand_stays_out_until_it_is_restored(as_inspector, inspector):
    import_rows([ledger_row(1, owner="old")], inspector)
    upload = import_rows([ledger_row(1), ledger_row(2)], inspector)
    address = Inspection.objects.current().get(report_no="R1").get_absolute_url()
    as_inspector.post(f"{address}withdraw/")
    import_rows([ledger_row(number) for number in (1, 2, 3)], inspector)
    assert in_use("report_no") == ["R2", "R3"]
    assert len(load_records([upload.pk]).inspections) == 1
    assert "withdrawn by hand" in as_inspector.get(address).text
    assert f'href="{address}"' in as_inspector.get(upload.get_absolute_url()).text
    as_inspector.post(f"{address}restore/")
    assert in_use("report_no") == ["R1", "R2", "R3"]


def test_one_report_under_two_merged_codes_counts_once_until_they_are_separated():
    rows = [ledger_row(1, "cab"), ledger_row(1, "cab", equipment_code="C9"), ledger_row(9)]
    import_rows(rows)
    first, second = (Equipment.objects.get(code=code) for code in ("C1", "C9"))
    merge_cranes(second, first, None)
    assert in_use("report_no") == ["R1", "R9"]
    assert import_rows([*rows, ledger_row(2)]).new == 1
    assert in_use("report_no") == ["R1", "R2", "R9"]
    unmerge_crane(second, None)
    assert in_use("report_no") == ["R1", "R1", "R2", "R9"]


@pytest.mark.parametrize("seed", range(4))
def test_a_running_ledger_with_corrections_cancellations_and_withdrawals_agrees_with_a_plain_model(as_admin, seed):
    chance = random.Random(seed)
    ledger, typed, withdrawn = {}, {}, {}
    for step in range(16):
        number, act = chance.randrange(4), chance.choice(["file", "file", "void", "correct", "withdraw", "restore"])
        current = Inspection.objects.current().filter(report_no=f"R{number}").first()
        if act == "file":
            ledger[number] = ledger_row(number, owner=f"filed {step}", date=f"2024-03-{chance.choice([15, 16])}")
            if number in withdrawn:
                restore_inspection(withdrawn.pop(number), None)
            typed.pop(number, None)
        elif act == "void" and current:
            ledger[number] |= {"verdict": "作废"}
        elif act == "correct" and current:
            typed[number] = f"typed {step}"
            correct(as_admin, current, owner=typed[number])
        elif act == "withdraw" and current:
            withdraw_inspection(withdrawn.setdefault(number, current), None)
        elif act == "restore" and number in withdrawn:
            restore_inspection(withdrawn.pop(number), None)
        ledger[10 + step] = ledger_row(10 + step, owner="")
        import_rows(list(ledger.values()), all_reports="same")
        standing = [n for n, row in ledger.items() if row["verdict"] != "作废" and n not in withdrawn]
        assert in_use("owner") == sorted(typed.get(n, ledger[n]["owner"]) for n in standing)
