"""The command and the API."""

import io
import json

import pytest
from django.core.management import call_command

from mining.signals.models import Campaign
from tests.api.conftest import Program, error_of
from tests.mining.signals.fleets import HIGH, LENIENT, RISING, days_ago, store_signals, visit
from tests.support import import_rows

pytestmark = pytest.mark.django_db


def printed(*options):
    output = io.StringIO()
    call_command("signals", *options, stdout=output, stderr=io.StringIO())
    return output.getvalue()


def test_the_command_succeeds_with_none_on_an_empty_site():
    assert json.loads(printed("--json"))["signals"] == []
    assert "There are no inspections to search" in printed()


def test_the_command_searches_and_prints_the_planted_signals(planted):
    signals = json.loads(printed("--json"))["signals"]
    assert [(each["item"], each["group"]) for each in signals] == [RISING, HIGH, LENIENT]
    assert f"{days_ago(500):%Y-%m}" < signals[0]["since"] < f"{days_ago(300):%Y-%m}"
    assert [each["since"] for each in signals[1:]] == [None, None]
    assert [each["observed"] > each["expected"] for each in signals] == [True, True, False]
    assert all(each["sentence"] in printed() and "id" not in each for each in signals)


def test_an_item_that_the_catalogue_lacks_goes_by_its_own_name():
    from mining.fleet.rates.table import current_table
    from mining.fleet.refresh.freshness import current_fleet

    import_rows([visit(1, 5, "qqq zzz")])
    current_fleet()
    store_signals((current_table().items[0].key, {}, "high", None))
    [signal] = json.loads(printed("--json"))["signals"]
    assert (signal["item"], signal["group"]) == ("qqq zzz", {})


def test_a_program_goes_from_a_signal_to_its_campaign(planted, manager):
    program = Program(manager)
    signals = program.rows("signals/", page_size=1)
    assert [(each["item"], each["group"]) for each in signals] == [RISING, HIGH, LENIENT]
    assert [each["group"] for each in program.rows("signals/", group="District:Harbour")] == [HIGH[1]]
    assert len(program.rows(f"signals/{signals[0]['id']}/inspections/")) == signals[0]["observed"]
    assert program.read("signals/search/")["coverage"]["inspections"] == len(planted)
    assert program.read("inspectors/")["inspectors"][0]["position"] == "below"
    assert "item" in error_of(program.get("inspectors/?item=nothing"))["fields"]

    first, again = (program.post("campaigns/", {"signal": signals[0]["id"]}) for _ in range(2))
    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    path, since = f"campaigns/{first.json()['id']}/", first.json()["counts_from"]
    rows = [row for row in planted if row["equipment_type"] == "Single girder"]
    unseen = {row["equipment_code"] for row in rows} - {
        row["equipment_code"] for row in rows if str(row["date"]) >= since
    }
    assert sorted(row["equipment_code"] for row in program.rows(f"{path}equipment/", page_size=7)) == sorted(unseen)
    assert (first.json()["waiting"], first.json()["comparison"]["change"]) == (len(unseen), "too_early")

    assert error_of(program.patch(path, {"counts_from": days_ago(-3), "is_ended": True}))["code"] == "refused"
    changed = program.patch(path, {"counts_from": days_ago(0), "is_ended": True}).json()
    assert (changed["waiting"], changed["ended_on"]) == (len({row["equipment_code"] for row in rows}), str(days_ago(0)))
    assert program.delete(path).status_code == 204
    assert "signal" in error_of(program.post("campaigns/", {"signal": 1}))["fields"]
    assert not Campaign.objects.exists()
