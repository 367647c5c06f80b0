import io
import json
from datetime import date

import numpy as np
import pytest
from django.core.management import call_command
from django.db import transaction
from django.urls import reverse

from mining.demo import layouts
from mining.demo.fleet import simulate_fleet
from mining.fleet.decisions import retire_crane
from mining.fleet.labels import with_advice
from mining.fleet.models import CraneState
from mining.fleet.refresh.freshness import current_fleet
from tests.mining.fleet.fleet import ROPE, STOP, crane, visit, whole_forecast, written
from tests.support import TORONTO_COLUMNS, import_rows

pytestmark = pytest.mark.django_db


def printed(*arguments):
    output = io.StringIO()
    call_command("forecast", *arguments, stdout=output, stderr=io.StringIO())
    return output.getvalue()


def by_code():
    return {each["equipment_code"]: each for each in whole_forecast()["equipment"]}


def test_an_empty_site_forecasts_nothing():
    assert json.loads(printed("--json"))["equipment"] == []


def test_every_crane_in_service_is_listed_even_with_too_little_history():
    import_rows([written("A", "2024-05-01", ROPE), written("undated", ""), written("retired", "2020-05-01")])
    retire_crane(crane("retired"), date(2021, 1, 1), None)
    report = json.loads(printed("--json"))
    assert [(each["equipment_code"], each["risk"]) for each in report["equipment"]] == [("A", 0.6667), ("undated", 0.4)]
    assert "too little history" in report["backtest"]["notes"][0]
    assert "67%  A  Wire rope" in printed()


def test_with_no_dates_at_all_each_crane_gets_the_rate_of_the_inspections_that_there_are():
    import_rows([visit(f"C{number}", "", *["cab"] * (number > 0)) for number in range(8)])
    first = by_code()["C0"]
    assert first["risk"] == 0.8
    assert first["reasons"][0].endswith("the fleet's rate: 7 of 8.")


def test_reinspections_are_no_outcomes():
    import_rows([visit(code, "2024-05-01", "cab") for code in "AB"] + [visit("A", "2024-06-01", kind="复检")])
    cranes = by_code()
    assert cranes["A"]["risk"] == cranes["B"]["risk"]


def test_an_inspection_that_tested_nothing_is_no_clean_one():
    blank = visit("A", "2025-05-01")
    blank |= {name: "未检测" for name, value in blank.items() if value == 0}
    import_rows([*(visit(code, "2024-05-01", "cab") for code in "AB"), blank])
    cranes = by_code()
    assert cranes["A"]["risk"] == cranes["B"]["risk"]


def test_past_hazards_are_checked_first_then_recent_defects_then_the_types_common_ones():
    rows = [written("A", "2020-05-01", f"{STOP}；缓冲器损坏"), written("A", "2024-05-01", ROPE)]
    import_rows([*rows, written("B", "2024-05-01", "灭火器过期")])
    assert by_code()["A"]["check_first"] == ["emergency_stop", "wire_rope", "buffers", "cab_extinguisher"]


def test_a_defect_that_is_common_on_the_type_outranks_a_rare_one_that_the_crane_had_unless_that_is_still_open():
    others = [visit(f"C{number}", "2024-05-01", *["track"] * (number % 3 == 0)) for number in range(30)]
    import_rows([visit("A", "2023-05-01", "cab"), visit("A", "2024-05-01"), visit("B", "2024-05-01", "cab"), *others])
    assert by_code()["A"]["check_first"] == ["track", "cab"]
    assert by_code()["B"]["check_first"] == ["cab", "track"]


def test_nothing_is_suggested_that_the_crane_does_not_have():
    import_rows([visit("A", "2024-05-01", "hydraulic", "cab"), visit("B", "2024-05-01", hydraulic="/")])
    assert by_code()["B"]["check_first"] == ["cab"]


def test_the_order_of_rows_changes_nothing_and_the_pages_show_the_same_risks_and_items():
    table, outputs = layouts.free_text(simulate_fleet(80, seed=2)), []
    for rows in (table, table.sample(frac=1, random_state=1)):
        with transaction.atomic():
            import_rows(rows.to_csv(index=False).encode())
            outputs.append(json.dumps(whole_forecast()))
            current_fleet()
            stored = dict(CraneState.objects.values_list("code", "risk"))
            shown = {
                each.code: [check.item.plain_key for check in each.checks]
                for each in with_advice(CraneState.objects.all())
            }
            transaction.set_rollback(True)
    assert outputs[0] == outputs[1]
    assert stored == {each["equipment_code"]: each["risk"] for each in json.loads(outputs[0])["equipment"]}
    assert shown == {each["equipment_code"]: each["check_first"] for each in json.loads(outputs[0])["equipment"]}


def test_a_list_of_findings_raises_only_the_chances_of_its_own_cranes():
    """Every chance is truly 30%. Of the last three years, there is only a list of half of the cranes' defects."""
    found = np.random.default_rng(0).random((300, 7)) < 0.3
    rows = [
        (year, n, written(f"C{n}", f"{2017 + year}-05-{1 + n % 28:02}", ROPE * int(is_found), owner=f"Works {n % 3}"))
        for (n, year), is_found in np.ndenumerate(found)
    ]
    import_rows([row for year, _, row in rows if year < 4])
    before = whole_forecast()
    listed = [row | {"verdict": ""} for year, n, row in rows if year >= 4 and n % 2 and row["finding"]]
    assert import_rows(listed, name="findings.csv").lists_only_defects
    after, codes = whole_forecast(), {row["equipment_code"] for row in listed}

    def others(report):
        return [each for each in report["equipment"] if each["equipment_code"] not in codes]

    assert others(after) == others(before)
    assert np.mean([each["risk"] for each in others(after)]) == pytest.approx(0.3, abs=0.03)
    assert after["backtest"]["tested"] == before["backtest"]["tested"]
    own = [each for each in after["equipment"] if each["equipment_code"] in codes]
    assert np.mean([each["risk"] for each in own]) == pytest.approx(0.3, abs=0.06)
    assert all("the latest found 1" in each["reasons"][0] for each in own)
    current_fleet()
    assert dict(CraneState.objects.values_list("code", "risk")) == {
        each["equipment_code"]: each["risk"] for each in after["equipment"]
    }


def test_lists_of_findings_alone_give_no_chances_and_the_pages_say_why(as_manager):
    rows = [written(f"C{n}", f"{year}-05-01", ROPE) | {"verdict": ""} for n in range(20) for year in (2021, 2022)]
    assert import_rows(rows, name="findings.csv").lists_only_defects

    cranes = whole_forecast()["equipment"]

    assert [(each["risk"], each["reasons"], each["check_first"]) for each in cranes] == [(None, [], ["wire_rope"])] * 20
    current_fleet()
    assert set(CraneState.objects.values_list("risk", flat=True)) == {None}
    for address in (
        reverse("forecast:next"),
        reverse("forecast:backtest"),
        CraneState.objects.first().get_absolute_url(),
    ):
        assert "No chances are given" in as_manager.get(address).text
    call_command("forecast", stdout=(printed := io.StringIO()), stderr=io.StringIO())
    assert "No chances are given" in printed.getvalue()
    assert "%" not in printed.getvalue()


def test_the_model_beats_both_rules_on_torontos_inspections(shared):
    import_rows((shared / "data/inspections/toronto_2011.csv").read_bytes(), columns=TORONTO_COLUMNS)
    report = whole_forecast()
    backtest = report["backtest"]
    assert (backtest["method"], len(report["equipment"])) == ("model", 4667)
    for rule in ("own_rate", "last_time"):
        assert backtest["model"]["auc"] > backtest[rule]["auc"]
        assert backtest["model"]["brier"] < backtest[rule]["brier"]
