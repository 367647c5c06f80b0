"""Each figure is held against what importing then does."""

import random
from collections import Counter

import pytest

from inspections.frames.loading import load_records
from inspections.models import Inspection, RecordsState, Upload
from mining.demo import layouts
from mining.demo.fleet import simulate_fleet
from mining.fleet.decisions import close_defect, merge_cranes, retire_crane
from mining.fleet.refresh.freshness import current_fleet
from tests.inspections.uploads.pages import clicked, page_of, press, send, words_of
from tests.inspections.uploads.test_entering import correct
from tests.mining.fleet.fleet import ROPE, STOP, crane, days_ahead, open_items, visit, written
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db


def stored():
    current_fleet()
    return RecordsState.now().inspections, len(load_records().defects), Counter(open_items())


def foretold_and_done(client, content):
    """The preview's figures, once importing has borne them out."""
    inspections, defects, were_open = stored()
    upload = send(client, content)
    effects = upload.understanding.effects
    assert stored() == (inspections, defects, were_open)
    press(client, upload, {"import": ""})
    inspections_after, defects_after, are_open = stored()
    closed = Counter({(code, item): times for (code, item), times in (were_open - are_open).items() if code})
    assert effects["inspections_added"] - effects["inspections_withdrawn"] == inspections_after - inspections
    assert effects["defects_added"] - effects["defects_removed"] == defects_after - defects
    assert effects["defects_closed"] + effects["defects_withdrawn"] == closed.total()
    assert {(each["code"], each["item"]["key"]) for each in effects["closed"] + effects["withdrawn_defects"]} <= set(
        closed
    )
    return effects


def said(client, upload):
    return words_of(page_of(client, upload).find_class("effects")[0])


def test_a_first_file_adds_its_inspections_and_each_finding_that_is_a_defect(as_inspector):
    rows = [
        written("A", "2024-01-15", f"{STOP}；{ROPE}；{ROPE}严重"),
        written("B", "2024-01-15", "未见异常", verdict="pass"),
    ]
    effects = foretold_and_done(as_inspector, rows)
    assert (effects["inspections_added"], effects["defects_added"], effects["defects_closed"]) == (2, 3, 0)


def test_a_later_pass_closes_a_defect_and_the_page_names_it(as_inspector):
    import_rows([written("A", "2024-01-15", STOP), written("B", "2024-01-15", ROPE)])
    later = [visit("A", "2024-06-15"), visit("C", "2024-06-15", "cab")]
    text = said(as_inspector, send(as_inspector, later))
    assert "Add 2 inspections. Add 1 defect." in text
    assert "Close 1 open defect. A · Emergency" in text
    assert foretold_and_done(as_inspector, later)["defects_closed"] == 1


@pytest.mark.parametrize(
    "row", [visit("A", "2023-06-15"), written("A", "2024-06-15", STOP), visit("A", "2024-06-15", safety_devices="N/A")]
)
def test_an_earlier_pass_a_repeat_or_a_part_left_out_closes_only_what_importing_does(as_inspector, row):
    import_rows([written("A", "2024-01-15", STOP)])
    foretold_and_done(as_inspector, [row])


def test_a_defect_that_a_person_closed_or_a_retired_crane_has_is_not_closed_again(as_inspector):
    import_rows([written("A", "2024-01-15", STOP), written("B", "2024-01-15", ROPE)])
    inspection = Inspection.objects.get(equipment_code="A")
    close_defect(inspection, inspection.findings.get().phrase, None, closed_on=days_ahead(0), person="Li")
    retire_crane(crane("B"), days_ahead(0), None)
    assert foretold_and_done(as_inspector, [visit(code, "2024-06-15") for code in "AB"])["defects_closed"] == 0


def test_a_pass_under_a_merged_code_closes_the_cranes_defect(as_inspector):
    import_rows([written("A", "2024-01-15", STOP), written("A2", "2023-01-15")])
    merge_cranes(crane("A2"), crane("A"), None)
    assert foretold_and_done(as_inspector, [visit("A2", "2024-06-15")])["defects_closed"] == 1


def test_a_corrected_file_says_which_defects_it_removes(as_inspector, inspector):
    import_rows([ledger_row(1, "cab", "track")], inspector)
    effects = foretold_and_done(as_inspector, [ledger_row(1, "track", "structure")])
    counts = [
        effects[name] for name in ("inspections_changed", "defects_added", "defects_removed", "defects_withdrawn")
    ]
    assert (counts, effects["defects_closed"]) == ([1, 1, 1, 1], 0)


def test_the_defects_of_a_cancelled_report_are_withdrawn_and_not_closed(as_inspector, inspector):
    first = [written("A", "2024-01-15", STOP), written("B", "2024-01-15", ROPE)]
    import_rows(first, inspector)
    rows = [first[0] | {"verdict": "作废"}, first[1], written("B", "2024-06-15")]
    text = said(as_inspector, send(as_inspector, rows))
    assert "It does not count as put right. A · Emergency" in text
    assert "Close 1 open defect. B · Wire rope" in text
    effects = foretold_and_done(as_inspector, rows)
    assert [[each["code"] for each in effects[name]] for name in ("withdrawn_defects", "closed")] == [["A"], ["B"]]


def test_a_file_of_only_cancelled_rows_withdraws_them_or_says_that_none_is_stored(as_inspector, inspector):
    first = [written("A", "2024-01-15", STOP), written("B", "2024-01-15", ROPE)]
    assert "only cancelled rows" not in said(as_inspector, send(as_inspector, first))
    import_rows(first, inspector)
    stray = send(as_inspector, [written("C", "2024-01-15") | {"verdict": "作废"}])
    assert "only cancelled rows, and no record in use matches" in said(as_inspector, stray)
    rows = [first[0] | {"verdict": "作废"}]
    draft = send(as_inspector, rows)
    assert "only cancelled rows" not in said(as_inspector, draft)
    assert as_inspector.get(f"/api/v1/uploads/{draft.pk}/").json()["effects"]["inspections_withdrawn"] == 1
    foretold_and_done(as_inspector, rows)
    assert open_items() == [("B", "wire_rope")]
    for upload in Upload.objects.all():
        for address in (upload.get_absolute_url(), f"/api/v1/uploads/{upload.pk}/", "/uploads/"):
            assert as_inspector.get(address).status_code == 200


def test_a_defect_that_is_reworded_and_later_passed_is_closed(as_inspector, inspector):
    import_rows([written("A", "2024-01-15", ROPE)], inspector)
    effects = foretold_and_done(as_inspector, [written("A", "2024-01-15", f"{ROPE}严重"), written("A", "2024-06-15")])
    assert (effects["defects_closed"], effects["defects_withdrawn"]) == (1, 0)


@pytest.mark.parametrize(
    ("correction", "reopened"),
    [
        ({"finding": "主钩钢丝绳断丝超标"}, []),
        ({"clause": "C3.8.3"}, []),
        ({"finding": "副钩钢丝绳断丝"}, [("A", "wire_rope")]),
    ],
)
def test_a_file_may_correct_a_finding_that_a_person_closed(as_inspector, inspector, correction, reopened):
    first = written("A", "2024-01-15", "主钩钢丝绳断丝", clause="C3.8.2")
    other = written("B", "2024-01-15", STOP, clause="C3.11")
    import_rows([first, other], inspector)
    inspection = Inspection.objects.get(equipment_code="A")
    close_defect(inspection, inspection.findings.get().phrase, None, closed_on=days_ahead(0), person="Li")
    foretold_and_done(as_inspector, [first | correction, other | {"finding": f"{STOP}严重"}])
    assert open_items() == [*reopened, ("B", "emergency_stop")]


def test_a_file_that_undoes_a_hand_correction_says_so(as_inspector, inspector):
    import_rows([ledger_row(1), ledger_row(2)], inspector)
    correct(as_inspector, Inspection.objects.get(report_no="R2"), owner="North")
    rows = [ledger_row(1, "cab"), ledger_row(2, "cab")]
    assert "Undo 1 correction or entry that was made by hand. R2 (row 3)" in said(
        as_inspector, send(as_inspector, rows)
    )
    assert foretold_and_done(as_inspector, rows)["hand_corrections_undone"] == 1
    assert not Inspection.objects.current().filter(owner="North").exists()


def test_a_stored_report_number_of_another_year_is_pointed_out(as_inspector):
    import_rows([ledger_row(1), ledger_row(2)])
    effects = foretold_and_done(as_inspector, [ledger_row(1), ledger_row(2, date="2025-04-16"), ledger_row(3)])
    assert [(each["name"], each["row"]) for each in effects["stored_numbers"]] == [("R2", 3)]
    assert (effects["report_numbers_stored"], Inspection.objects.filter(report_no="R2").count()) == (1, 2)


def test_figures_that_the_records_have_overtaken_say_so_until_they_are_worked_out_again(as_inspector):
    upload = send(as_inspector, [ledger_row(1)])
    import_rows([ledger_row(1), ledger_row(2)])
    assert "have changed since" in said(as_inspector, upload)
    press(as_inspector, upload, {})
    assert "What importing will do Add 0 inspections." in said(as_inspector, upload)


def test_a_file_in_use_that_is_read_another_way_says_that_it_takes_that_uploads_place(as_inspector):
    first, second = (send(as_inspector, [ledger_row(1), ledger_row(2)]) for _ in range(2))
    press(as_inspector, first, {"import": ""})
    assert "Nothing: this file is imported already." in said(as_inspector, second)
    press(as_inspector, second, clicked(skip_rows=["3"]))
    assert "Importing withdraws that upload" in said(as_inspector, second)


def test_checklists_close_what_importing_closes(as_inspector):
    table = layouts.checklist(simulate_fleet(12, seed=3)).sort_values("date")
    halves = table.iloc[: len(table) // 2], table.iloc[len(table) // 2 :]
    effects = [foretold_and_done(as_inspector, half.to_csv(index=False).encode()) for half in halves]
    assert effects[1]["defects_closed"] > 0


@pytest.mark.parametrize("seed", range(3))
def test_the_figures_hold_over_histories_that_arrive_in_any_order(as_admin, seed):
    choose = random.Random(seed)
    visits = [(code, f"2024-{month:02}-15") for code in "ABCD" for month in range(1, 6)]

    def ticked(code, day):
        return visit(code, day, *choose.sample(["cab", "track", "components"], choose.randrange(3)))

    def in_words(code, day):
        findings = "；".join(choose.sample([STOP, ROPE, "轨道压板松动"], choose.randrange(3)))
        return written(code, day, findings, report_no=f"R{code}-{day}")

    for layout in (ticked, in_words, in_words, ticked):
        foretold_and_done(as_admin, [layout(*each) for each in choose.sample(visits, 8)])


def test_a_defect_that_moves_with_its_corrected_crane_is_not_said_to_be_closed(as_admin):
    import_rows([ledger_row(1, "cab")])
    upload = send(as_admin, [ledger_row(1, "cab", equipment_code="C9")])
    press(as_admin, upload, clicked(all_reports="same"))
    assert "Change 1 stored inspection. Earlier versions are kept. No open defect is closed." in said(as_admin, upload)


def test_the_defects_that_are_counted_are_those_that_the_fleet_lists(as_inspector):
    rows = [visit("A", "2024-01-15", "components", finding=ROPE)]
    rows += [visit("B", "2024-01-15", "components", finding="主钩钢丝绳断丝；副钩钢丝绳锈蚀；主梁焊缝未检")]
    assert foretold_and_done(as_inspector, rows)["defects_added"] == len(open_items()) == 3


def unnumbered(*cranes, day="2024-01-15"):
    return [written(code, day, ROPE, report_no="") for code in cranes]


@pytest.mark.parametrize(
    ("rows", "left"),
    [
        (unnumbered(*"ABC") + unnumbered("D", day="2024-01-16"), ["D"]),
        (unnumbered(*"ABC"), ["D"]),
        (unnumbered(*"ABCDE"), []),
        (unnumbered(*"AEFG"), []),
        (unnumbered(*"ABCD", day="2024-02-15"), []),
    ],
)
def test_what_a_corrected_file_leaves_behind_is_named(as_inspector, rows, left):
    import_rows(unnumbered(*"ABC"), name="january.csv")
    import_rows(unnumbered(*"ABCD"), name="ledger.csv")
    upload = send(as_inspector, rows[::-1])
    named = [each["name"] for each in upload.understanding.effects["left_behind"]]
    assert named == [f"{code} · 2024-01-15" for code in left]
    assert ("1 inspection from ledger.csv is not in this file" in said(as_inspector, upload)) == bool(left)
