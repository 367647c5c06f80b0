import numpy as np
import pandas as pd
import pytest

from inspections.language.catalogue import shipped_catalogue
from mining.demo import layouts
from mining.demo.fleet import simulate_fleet
from mining.fleet.models import FleetState
from mining.fleet.rates.scope import Scope, period_days
from mining.fleet.rates.table import current_table
from mining.fleet.refresh.freshness import current_fleet
from qizhongjixie.files.storage import site_storage
from tests.mining.fleet.fleet import ROPE, visit, written
from tests.support import import_rows

pytestmark = pytest.mark.django_db


def table_of(*uploads):
    for number, rows in enumerate(uploads):
        import_rows(rows, name=f"{number}.csv")
    current_fleet()
    return current_table()


def test_every_count_agrees_with_counting_the_simulated_fleet():
    fleet, items = simulate_fleet(60, seed=5), shipped_catalogue().items
    table, rows = table_of(layouts.checklist(fleet).to_csv(index=False).encode()), fleet.inspections
    owner = rows["owner"][0]
    inside = (rows["owner"] == owner) & (rows["date"].dt.year == 2023)
    chosen = table.in_scope(Scope(*period_days("2023"), {"owner": owner}))
    assert chosen.sum() == inside.sum() > 0

    counts = table.item_counts(chosen)
    for key in fleet.defects.columns[fleet.defects.any()]:
        by_hand = fleet.defects[key][inside].sum(), fleet.tested[key][inside].sum()
        assert table.outcome(key).among(chosen).counts == tuple(counts.iloc[table.positions[key]]) == by_hand
    electrical = [key for key in fleet.defects if items[key].attribute == "electrical"]
    assert table.outcome("electrical").counts[0] == fleet.defects[electrical].any(axis=1).sum()

    found, defective = table.outcome().found, fleet.defects.any(axis=1)
    assert table.by_group("maker", found=found)["found"].to_dict() == defective.groupby(rows["maker"]).sum().to_dict()
    quarters = table.by_period("quarter", np.ones(len(table), bool), found=found)
    by_hand = defective.groupby(rows["date"].dt.to_period("Q").dt.strftime("%Y-Q%q")).agg(["size", "sum"])
    assert quarters.to_numpy().tolist() == by_hand.reindex(quarters.index, fill_value=0).to_numpy().tolist()
    assert quarters["inspections"].sum() == len(rows)


def test_a_ledger_of_attributes_is_in_no_items_rate_and_a_reinspection_in_none():
    ledger = [visit("A", "2024-01-05", "components"), visit("A", "2024-02-05", kind="复检")]
    table = table_of(ledger, [written("B", "2024-03-01", ROPE), written("C", "")])
    assert table.outcome("wire_rope").counts == (1, 2)
    assert table.outcome("components").counts == table.outcome().counts == (2, 3)
    assert table.in_scope(Scope(*period_days("2024"))).sum() == 2
    assert table.months == ["2024-01", "2024-03"]


@pytest.mark.parametrize(("words", "tested"), [("", 3), ("主要零部件：小耳朵损坏", 4)])
def test_an_item_is_unknown_beside_a_bare_cross_but_not_beside_words_about_another_part(words, tested):
    findings = [("track", "轨道松动"), ("components", ROPE), ("components", words)]
    rows = [visit(f"C{number}", "2024-03-01", failed, finding=text) for number, (failed, text) in enumerate(findings)]
    table = table_of([*rows, visit("D", "2024-03-02", finding="")])
    counts = table.item_counts(table.in_group({}))
    assert table.outcome("wire_rope").counts == tuple(counts.iloc[table.positions["wire_rope"]]) == (1, tested)
    assert (table.outcome("rails").counts, table.outcome("components").counts) == ((1, 4), (2, 4))


def test_an_inspection_counts_for_each_inspector_who_signed_it():
    names = ["张三、李四", "李四", "王五"]
    table = table_of([written(f"C{number}", "2024-03-01", 检验员=name) for number, name in enumerate(names)])
    sizes = table.by_group("inspector", size=np.ones(3, bool))["size"]
    assert sizes.to_dict() == {"张三": 1, "李四": 2, "王五": 1}
    assert table.in_group({"inspector": "李四"}).sum() == 2


def test_the_register_gives_the_group_that_an_inspection_does_not_state():
    register = [{"设备代码": code, "设备名称": f"{code}号行车", "使用状态": "在用", "区县": "东区"} for code in "AB"]
    table = table_of(register, [written("A", "2024-03-01", 区县="西区"), written("B", "2024-03-02", 区县="")])
    assert table.groups["区县"].tolist() == ["西区", "东区"]


def test_a_site_without_records_has_an_empty_table():
    table = current_table()
    assert (len(table), table.groupings, table.months, table.outcome("cab").counts) == (0, [], [], (0, 0))
    assert table.item_counts(table.in_group({"owner": "x"})).equals(
        pd.DataFrame({"found": [], "tested": []}, dtype=int)
    )


def test_a_refresh_deletes_the_table_that_it_replaces(django_capture_on_commit_callbacks):
    table_of([written("A", "2024-03-01")])
    first = FleetState.now().table.name
    import_rows([written("B", "2024-03-01")])
    with django_capture_on_commit_callbacks(execute=True):
        current_fleet()
    assert len(current_table()) == 2
    assert not site_storage().exists(first)
