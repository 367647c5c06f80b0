from datetime import date

import pytest

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.models import Inspection, Upload, changing_records
from inspections.reader.reading import read_records
from inspections.uploads.storing.keyed import Keyed
from inspections.uploads.storing.rows import import_records
from mining.fleet import decisions
from mining.fleet.inspect_next.forecasting import FleetForecast
from mining.fleet.lists.counts import tally
from mining.fleet.models import CraneState, FleetState, OpenDefect
from mining.fleet.refresh import full
from mining.fleet.refresh.freshness import current_fleet
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.messages import Refusal
from tests.mining.fleet.fleet import ROPE, STOP, crane, days_ahead, open_defects, open_items, written
from tests.support import csv_bytes, import_rows

pytestmark = pytest.mark.django_db


def close(defect, user=None, **details):
    details = {"closed_on": date(2024, 6, 1), "person": "Wang"} | details
    return decisions.close_defect(defect.inspection, defect.phrase, user, **details)


def assert_counts_are_right():
    assert FleetState.now().counts == tally(CraneState.objects.all(), OpenDefect.objects.all())


def actions():
    events = AuditEvent.objects.exclude(action__startswith="upload").order_by("pk")
    return list(events.values_list("action", flat=True))


def test_closing_and_reopening_show_at_once_without_a_refresh(manager, grow):
    import_rows([written("A", "2024-05-01", f"{STOP}；{ROPE}", deadline="2024-05-20")])
    hazard, risk = open_defects()[0], CraneState.objects.get().risk
    grow()
    close(hazard, manager)
    fleet, state = current_fleet(), CraneState.objects.get()
    assert (fleet.job, fleet.counts["major"], fleet.counts["overdue"]) == (None, 0, 1)
    assert (state.open_hazards, state.open_defects, state.risk) == (0, 1, risk)

    decisions.reopen_defect(hazard.inspection, hazard.phrase, manager)
    assert open_items() == [("A", "emergency_stop"), ("A", "wire_rope")]
    assert actions() == ["defect.close", "defect.reopen"]
    assert_counts_are_right()


def test_a_hazard_without_a_crane_can_be_closed_and_reopened():
    import_rows([written("", "2024-05-01", STOP)])
    [hazard] = open_defects()
    close(hazard)
    assert (open_items(), current_fleet().counts["major"]) == ([], 0)
    decisions.reopen_defect(hazard.inspection, hazard.phrase, None)
    assert open_items() == [("", "emergency_stop")]


def test_a_closure_survives_a_corrected_upload_that_rewords_the_finding():
    import_rows([written("A", "2024-05-01", STOP)])
    close(open_defects()[0])
    assert import_rows([written("A", "2024-05-01", f"急停按钮损坏；{ROPE}")]).changed == 1
    assert open_items() == [("A", "wire_rope")]


def test_a_closure_survives_a_correction_of_the_report_number():
    import_rows([written("A", "2024-05-01", STOP)])
    close(open_defects()[0])
    corrected = csv_bytes([written("A", "2024-05-01", STOP, report_no="right")])
    records = read_records("typed.csv", corrected).require_records()
    import_records(
        Upload.objects.create(name="typed"),
        Keyed.of(records, current_catalogue()),
        None,
        corrects=Inspection.objects.get(),
    )
    assert Inspection.objects.current().get().report_no == "right"
    assert open_items() == []


def test_a_closure_survives_the_finding_being_placed_in_the_catalogue():
    import_rows([written("A", "2024-05-01", "frobnicator wobbles")])
    close(open_defects()[0])
    with changing_records():
        Phrase.objects.update(attribute="components", item="wire_rope")
    assert open_items() == []


def test_a_closed_defect_that_is_found_again_is_open_again_as_a_repeat():
    import_rows([written("A", "2024-05-01", STOP)])
    close(open_defects()[0])
    import_rows([written("A", "2025-05-01", STOP)])
    [defect] = open_defects()
    assert (defect.since, defect.times) == (date(2024, 5, 1), 2)


@pytest.mark.parametrize("details", [{"closed_on": date(2024, 4, 30)}, {"closed_on": days_ahead(2)}, {"person": " "}])
def test_a_closure_needs_a_possible_date_and_a_person(details):
    import_rows([written("A", "2024-05-01", STOP)])
    with pytest.raises(Refusal):
        close(open_defects()[0], **details)
    assert len(open_items()) == 1


def test_a_defect_is_closed_only_once():
    import_rows([written("A", "2024-05-01", STOP)])
    [defect] = open_defects()
    close(defect)
    with pytest.raises(Refusal, match="closed already"):
        close(defect)


def test_retiring_takes_a_crane_off_the_lists_at_once_and_can_be_undone(manager, grow):
    import_rows([written("A", "2024-05-01", STOP), written("B", "2024-05-01", ROPE)])
    current_fleet()
    grow()
    with pytest.raises(Refusal, match="inspected on 2024-05-01"):
        decisions.retire_crane(crane("A"), date(2024, 4, 1), manager)
    decisions.retire_crane(crane("A"), date(2024, 7, 1), manager)
    fleet = current_fleet()
    assert (fleet.job, fleet.counts["in_service"], fleet.counts["retired"]) == (None, 1, 1)
    assert open_items() == [("B", "wire_rope")]

    decisions.reinstate_crane(crane("A"), manager)
    assert len(open_items()) == 2
    assert actions() == ["crane.retire", "crane.reinstate"]
    assert_counts_are_right()


def test_retiring_a_crane_changes_no_dataset_and_puts_none_out_of_date():
    import_rows([written("A", "2024-05-01", STOP), written("B", "2024-05-01", ROPE)])
    dataset = preprocess(Options())
    decisions.retire_crane(crane("A"), date(2024, 7, 1), None)
    assert not dataset.is_out_of_date
    assert preprocess(Options()) == dataset


@pytest.mark.parametrize("kind", ["定期检验", "复检"])
def test_a_retired_crane_that_is_inspected_again_is_in_service(kind):
    import_rows([written("A", "2024-05-01")])
    decisions.retire_crane(crane("A"), date(2024, 7, 1), None)
    import_rows([written("A", "2025-05-01", STOP, kind=kind)])
    assert open_items() == [("A", "emergency_stop")]


def test_merging_joins_two_histories_at_once_and_can_be_undone(manager, grow):
    import_rows([written("old", "2023-05-01", STOP), written("new", "2024-05-01")])
    current_fleet()
    grow()
    decisions.merge_cranes(crane("old"), crane("new"), manager)
    assert list(CraneState.objects.values_list("code", "inspections", "risk")) == [("new", 2, None)]
    assert open_items() == []

    decisions.unmerge_crane(crane("old"), manager)
    assert open_items() == [("old", "emergency_stop")]
    assert actions() == ["crane.merge", "crane.unmerge"]
    assert_counts_are_right()


def test_undoing_a_merge_of_merges_gives_each_crane_its_own_codes_back():
    import_rows([written(code, "2024-05-01") for code in "ABC"])
    decisions.merge_cranes(crane("A"), crane("B"), None)
    decisions.merge_cranes(crane("B"), crane("C"), None)
    assert crane("A").merged_into == crane("C")
    for alias, into in ("CA", "CC", "AC"):
        with pytest.raises(Refusal):
            decisions.merge_cranes(crane(alias), crane(into), None)
    decisions.unmerge_crane(crane("B"), None)
    assert (crane("A").merged_into, crane("B").merged_into) == (crane("B"), None)


def test_a_crane_in_service_cannot_vanish_into_a_retired_one():
    import_rows([written("A", "2024-05-01", STOP), written("B", "2024-05-01")])
    decisions.retire_crane(crane("B"), date(2024, 7, 1), None)
    with pytest.raises(Refusal, match="retired"):
        decisions.merge_cranes(crane("A"), crane("B"), None)


@pytest.mark.slow
@pytest.mark.parametrize("merges", [False, True])
def test_decisions_made_while_a_refresh_runs_are_not_lost(monkeypatch, grow, merges):
    import_rows([written(code, "2024-05-01", STOP) for code in "ABC"])
    hazard = next(defect for defect in open_defects() if defect.crane.code == "A")
    import_rows([written("D", "2025-05-01")])
    grow()
    forecast = FleetForecast.learn

    def decide_meanwhile(self):
        close(hazard)
        decisions.retire_crane(crane("B"), date(2024, 7, 1), None)
        if merges:
            decisions.merge_cranes(crane("C"), crane("D"), None)
        return forecast(self)

    monkeypatch.setattr(FleetForecast, "learn", decide_meanwhile)
    full.refresh_fleet()
    assert [defect.crane.code for defect in OpenDefect.objects.all()] == ([] if merges else ["C"])
    assert {each.code for each in CraneState.objects.in_service()} == set("AD" if merges else "ACD")
    assert_counts_are_right()
