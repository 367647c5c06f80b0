"""From the stored table to the engine and back: every count is the table's own."""

import pytest

from mining.engine.signals import Cause, Position
from mining.fleet.rates.scope import Scope, period_days
from mining.fleet.rates.table import current_table
from mining.fleet.refresh.freshness import current_fleet
from mining.signals import searching
from tests.mining.signals.fleets import HIGH, LENIENT, RISING, days_ago, visit
from tests.support import import_rows

pytestmark = pytest.mark.django_db


def table():
    current_fleet()
    return current_table()


def test_signals_funnels_and_comparisons_count_as_the_table_does(planted):
    stored = table()
    signals = searching.search_table(stored).signals
    assert sorted(((each.item, each.group) for each in signals), key=str) == sorted([RISING, HIGH, LENIENT], key=str)
    for each in signals:
        rows = stored.in_scope(Scope(each.since and period_days(each.since)[0], group=each.group))
        assert stored.outcome(each.item).among(rows).counts == (each.observed, each.inspections)

    scope = Scope(days_ago(900))
    points = searching.inspector_funnel(stored, scope=scope).points
    assert [point.name for point in points if point.position != Position.WITHIN] == [LENIENT[1]["inspector"]]
    assert sum(point.observed for point in points) == stored.outcome().among(stored.in_scope(scope)).counts[0]

    causes = [Cause(each.item, each.group, each.since) for each in signals]
    comparison = searching.campaign_comparison(stored, "wire_rope", HIGH[1], days_ago(600), signals=causes)
    after = stored.outcome("wire_rope").among(stored.in_scope(Scope(days_ago(600), group=HIGH[1])))
    assert (comparison.observed, comparison.inspections) == after.counts


def test_a_table_that_is_not_huge_has_every_item_searched(planted, monkeypatch):
    monkeypatch.setattr(searching, "LEAST_ITEMS", 1)
    coverage = searching.search_table(table()).coverage
    assert (coverage.items, coverage.rare_items) == (4, 0)


def test_a_huge_table_has_its_major_hazards_searched_before_commoner_items(monkeypatch):
    findings = ["铭牌缺失"] * 40 + ["油漆脱落"] * 30 + ["起重量限制器失效"] * 10 + [""] * 20
    import_rows([visit(number, 10, finding) for number, finding in enumerate(findings)])
    monkeypatch.setattr(searching, "LEAST_ITEMS", 2)
    monkeypatch.setattr(searching, "MOST_RESULTS", 0)
    assert set(searching._searched_items(table())) == {"nameplate", "load_limiter"}
    search = searching.search_table(table())
    assert (search.coverage.items, search.coverage.rare_items, search.is_cut_short) == (2, 1, False)


@pytest.mark.parametrize("inspections", [0, 1])
def test_next_to_no_records_are_too_few_to_search(inspections):
    if inspections:
        import_rows([visit(1, 10, "钢丝绳断丝")])
    coverage = searching.search_table(table()).coverage
    assert (coverage.inspections, coverage.comparisons, coverage.rare_items) == (inspections, 0, inspections)
    assert searching.inspector_funnel(table()).points == ()
    assert searching.campaign_comparison(table(), "wire_rope", {}, days_ago(30)).change == "too_early"
