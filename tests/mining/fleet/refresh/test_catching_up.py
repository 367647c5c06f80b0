import os
from collections import Counter

import pytest
from django.urls import reverse

from inspections.catalogue.models import Phrase
from inspections.catalogue.review import decisions
from inspections.changes import changes_between
from inspections.models import Inspection, changing_records
from inspections.uploads.storing.versions import withdraw
from inspections.uploads.storing.withdrawing import withdraw_inspection
from mining.fleet.models import CraneState, FleetState
from mining.fleet.rates.table import current_table
from mining.fleet.refresh import catching_up, freshness, full
from mining.fleet.refresh.freshness import current_fleet
from mining.fleet.refresh.full import refresh_fleet
from mining.wear.models import WearLine
from qizhongjixie.jobs.models import Job
from tests.api.conftest import Program
from tests.mining.fleet.changing import Changer, after_a_full_refresh, figures, lists, typed
from tests.mining.fleet.fleet import ROPE, STOP, crane, open_items, visit, written
from tests.mining.wear.measuring import measure, monthly, value
from tests.support import import_rows

pytestmark = pytest.mark.django_db
THREE = ("X1", "X2", "X3")
# Set QZJX_TEST_CHANGE_SEEDS for a longer search.
SEEDS = range(int(os.environ.get("QZJX_TEST_CHANGE_SEEDS", "2")))


@pytest.fixture(autouse=True)
def _large_site(monkeypatch):
    monkeypatch.setattr(freshness, "SMALL_FLEET", 0)


def refreshed(*uploads):
    stored = [import_rows(rows, name=f"{number}.csv") for number, rows in enumerate(uploads)]
    refresh_fleet()
    return stored


def two_cranes():
    return refreshed([written("A", "2023-05-01", ROPE, owner="Acme"), written("B", "2023-06-01", owner="Acme")])


def form(code, *items):
    head = {"报告编号": f"R-{code}-01", "设备代码": f"QZ-{code}-01", "检验日期": "2024-01-01"}
    return [head | {"检验项目": item, "检验结果": "合格"} for item in items]


def assert_caught_up():
    assert not current_fleet().is_out_of_date
    assert [lists(), figures()] == after_a_full_refresh(lists, figures)


@pytest.mark.parametrize("seed", SEEDS)
def test_catching_up_equals_a_full_refresh_after_every_kind_of_change(seed, admin):
    changer, ways = Changer(seed, admin), Counter()
    changer.start()
    refresh_fleet()
    for step in changer.steps():
        if changer.random.random() < 0.3:
            continue
        fleet = current_fleet()
        if fleet.is_out_of_date:
            shown, said_what = lists(), changes_between(fleet.state.version, fleet.state.caught_up_to).are_all
            refresh_fleet()
            assert not said_what or shown == lists(), step
        else:
            assert [lists(), figures()] == after_a_full_refresh(lists, figures), step
        ways[fleet.is_out_of_date] += 1
    assert ways[False] >= ways[True], ways


def test_a_new_hazard_shows_at_once_and_pages_and_api_say_what_is_older(admin, as_admin):
    two_cranes()
    assert typed(admin, equipment_code="B", date="2024-06-01", other_findings=STOP)
    page = as_admin.get(reverse("forecast:next"))
    assert next((each.code, each.priority) for each in page.context["page"]) == ("B", "major_hazard")
    assert "have the latest records" in page.text
    assert "No forecast takes in its latest records" in as_admin.get(crane("B").get_absolute_url()).text
    assert [each.risk is None for each in CraneState.objects.order_by("code")] == [False, True]

    defects, refreshes = Program(admin).read("defects/"), Job.objects.filter(task=freshness.tasks.refresh.name)
    assert len(defects["results"]) == 2
    assert (defects["figures"]["is_out_of_date"], defects["figures"]["models_are_out_of_date"]) == (False, True)
    assert not refreshes.exists()
    for path in ("forecast/backtest/", "forecast/"):
        assert Program(admin).read(path)["figures"]["is_out_of_date"]
        assert refreshes.count() == 1

    refresh_fleet()
    assert not CraneState.objects.filter(risk=None).exists()
    assert "have the latest records" not in as_admin.get(reverse("forecast:next")).text


def test_a_measurement_leaves_the_forecast_and_takes_the_whole_fleets_scatter():
    measure(*(each for code in "ABCDEFGH" for each in monthly(20, 19.8, 19.9, 19.6, 19.7, crane=code)))
    two_cranes()
    before = WearLine.objects.get(code="A")
    measure(value("2024-07-01", 19.3, crane="A"))
    assert not current_fleet().is_out_of_date
    line = WearLine.objects.get(code="A")
    assert (line.value, line.scatter) == (19.3, before.scatter)
    assert CraneState.objects.get(code="A").risk is not None


def test_a_name_is_spelt_as_the_rest_of_the_fleet_spells_it():
    two_cranes()
    import_rows([written("C", "2024-01-01", owner="ＡＣＭＥ")])
    assert_caught_up()
    assert CraneState.objects.get(code="C").owner == "Acme"


def test_a_new_form_takes_its_item_out_of_the_rates_of_forms_that_lack_it():
    refreshed(form("A", "钢丝绳", "吊钩", "制动器"), [written("B", "2023-06-01", STOP)])
    import_rows(form("C", "钢丝绳", "吊钩", "急停开关"))
    assert_caught_up()


def test_a_new_item_is_unknown_where_an_earlier_bare_cross_may_be_it():
    refreshed([visit("A", "2023-01-01", "components", finding=""), visit("B", "2023-01-01", finding=STOP)])
    import_rows([written("C", "2024-01-01", ROPE)])
    assert not current_fleet().is_out_of_date
    assert current_table().outcome("wire_rope").counts == (1, 2)
    assert_caught_up()


FLEET_WIDE = {
    "the first self-check": lambda: import_rows([written("A", "2024-01-01", kind="月度自检")]),
    "a new kept column": lambda: import_rows([written("A", "2024-01-01") | {"区县": "东区"}]),
    "a file's only named defect": lambda: withdraw_inspection(Inspection.objects.get(equipment_code="M1"), None),
    "the last form of its kind": lambda: withdraw_inspection(Inspection.objects.get(equipment_code="QZ-F-01"), None),
    "a list of defects": lambda: import_rows([written(code, "2024-01-01", ROPE) for code in THREE]),
    "an answer about a form's item": lambda: decisions.settle(Phrase.objects.get(text="吊钩"), "wire_rope", None),
}


@pytest.mark.parametrize("change", FLEET_WIDE)
def test_what_moves_other_cranes_figures_asks_for_a_full_refresh(change):
    mixed = [visit("M1", "2023-01-01", finding=ROPE), visit("N1", "2023-01-01", "track", finding="")]
    refreshed(mixed, form("F", "钢丝绳", "吊钩", "制动器"), form("G", "钢丝绳", "急停开关", "制动器"))
    FLEET_WIDE[change]()
    assert current_fleet().job


def test_beside_a_list_of_defects_entries_are_caught_up_but_not_what_may_change_a_files_kind(admin):
    ledger, _ = refreshed(
        [written("X1", "2024-01-01", ROPE), written("P7", "2024-01-01")],
        [written(code, "2024-01-01", ROPE) for code in THREE],
    )
    entry = typed(admin, equipment_code="X2", date="2024-06-01")
    assert not current_fleet().is_out_of_date
    assert typed(admin, entry, other_findings=STOP)
    assert_caught_up()
    assert current_table().rows["is_selected"].sum() == 2
    withdraw(ledger, None)
    assert current_fleet().job
    refresh_fleet()
    assert typed(admin, Inspection.objects.get(equipment_code="X3"), other_findings="")
    assert current_fleet().is_out_of_date


@pytest.mark.parametrize("large", ["unsaid", "many records", "long histories"])
def test_a_hazard_does_not_wait_behind_a_large_change(large, monkeypatch):
    two_cranes()
    with monkeypatch.context() as patch:
        patch.setattr("inspections.models.changes.MOST_TOUCHED", 1 if large == "many records" else 100)
        if large == "unsaid":
            with changing_records():
                pass
        else:
            import_rows([written(code, "2024-01-01") for code in THREE])
    monkeypatch.setattr(catching_up, "MOST_RECORDS", 2)
    import_rows([written("B", "2024-06-01", STOP)])
    assert ("B", "emergency_stop") in open_items()
    assert current_fleet().job
    assert not CraneState.objects.filter(code="X1").exists()


def while_refreshing(monkeypatch, meanwhile):
    """Run a full refresh, with `meanwhile` between its reading and its storing."""
    finish = full._Refresh.finish

    def interrupted(*arguments):
        finish(*arguments)
        monkeypatch.setattr(full._Refresh, "finish", finish)
        meanwhile()

    monkeypatch.setattr(full._Refresh, "finish", interrupted)
    refresh_fleet()


@pytest.mark.parametrize("is_viewed", [True, False])
def test_a_full_refresh_does_not_undo_what_came_while_it_ran(monkeypatch, is_viewed):
    two_cranes()
    import_rows([written("C", "2024-01-01")])

    def meanwhile():
        import_rows([written("B", "2024-06-01", STOP), written("A", "2024-06-01")])
        assert not is_viewed or open_items() == [("B", "emergency_stop")]

    while_refreshing(monkeypatch, meanwhile)
    state = FleetState.now()
    assert (state.modelled_version, state.version) == (2, 3)
    assert CraneState.objects.get(code="B").open_hazards == 1
    assert_caught_up()


def test_a_full_refresh_that_a_newer_one_overtook_stores_nothing(monkeypatch):
    two_cranes()
    import_rows([written("C", "2024-01-01")])

    def meanwhile():
        with monkeypatch.context() as patch:
            patch.setattr("inspections.models.changes.MOST_TOUCHED", 0)
            import_rows([written("B", "2024-06-01", STOP)])
        refresh_fleet()
        FleetState.objects.update(version=0)

    while_refreshing(monkeypatch, meanwhile)
    assert (FleetState.now().modelled_version, CraneState.objects.get(code="B").open_hazards) == (3, 1)
