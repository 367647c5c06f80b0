import pytest

from mining.analysis.updating import analyse_fleet
from mining.associations.service import mine
from mining.documents.content import Chart, Scatter
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from tests.mining.documents.reporting import blocks_of, figures_in, page_one, report, rows_in, under, words
from tests.mining.fleet.fleet import ROPE, STOP, visit, written
from tests.mining.fleet.stored import entry, store
from tests.mining.reliability.logs import stop
from tests.mining.wear.measuring import measure, value
from tests.support import import_rows

pytestmark = pytest.mark.django_db


def inspected(name, defective, total, day="2024-05-01", finding=ROPE, **fields):
    return [written(f"{name}-{n}", day, finding * (n < defective), **fields) for n in range(total)]


def with_a_lenient_inspector():
    rows = [
        visit(f"C{n}", f"2024-{n % 12 + 1:02}-10", *["cab"] * (n % 5 > 0 and n % 7 < 4), owner=f"Owner {n % 2}")
        | {"Inspector": "Lenient Li" if n % 5 == 0 else f"Strict {n % 5}"}
        for n in range(600)
    ]
    import_rows(rows)


def test_items_and_verdicts_stand_beside_the_year_before():
    rows = [*inspected("A", 30, 50), *inspected("B", 2, 10, finding=STOP), *inspected("A", 4, 40, "2023-05-01")]
    import_rows(rows)
    document = report(period="2024-05")
    (rope,), (hazard,) = (rows_in(under(document, name)) for name in ("Commonest other", "Major hazards found"))
    assert rope[1:] == ["30 / 60", "50.0%", "10.0%", "Clearly higher"]
    assert hazard[1:] == ["2 / 60", "3.3%", "0.0%", "Higher; may be chance"]
    assert rows_in(under(document, "Verdicts and"))[:2] == [
        ["Pass", "28", "46.7%", "36", "90.0%"],
        ["Rectify by a deadline", "32", "53.3%", "4", "10.0%"],
    ]


def test_owners_are_ranked_by_how_bad_they_are_and_not_by_size_or_luck():
    owners = {"Large": (20, 200), "Worst": (24, 40), "Tiny": (1, 1)}
    import_rows([row for name, counts in owners.items() for row in inspected(name, *counts, owner=name)])
    assert rows_in(under(report(), "Groups of cranes")) == [
        ["Worst", "24 / 40", "60.0%", "18.7%"],
        ["Tiny", "1 / 1", "* 100.0%", "18.7%"],
        ["Large", "20 / 200", "10.0%", "18.7%"],
    ]


def test_one_owners_report_names_no_other_owner_or_crane():
    for name in ("Ours", "Theirs"):
        rows = inspected(name, 3, 5, finding=STOP, owner=name, deadline="2024-06-01", equipment_type="桥式起重机")
        import_rows(rows, name=f"{name}.csv")
        import_rows([stop(f"{name}-0", "2024-05-02", hours=7)], name=f"{name} log.csv")
        measure(value("2024-05-03", 15, crane=f"{name}-1"))
    analyse_fleet()
    whole, ours = report(), report(group="owner:Ours")
    for heading in ("Open major hazards", "Overdue rectifications", "Inspect next", "Breakdowns", "Wear of"):
        assert "Theirs-" in words(under(whole, heading))
        assert "Ours-" in words(under(ours, heading))
    assert "Theirs" not in words(ours)
    assert [figures_in(page_one(each))["Open major hazards"][0] for each in (whole, ours)] == ["6", "3"]


def test_a_long_list_is_cut_says_so_and_is_summed_up_by_owner():
    import_rows([row for name, n in (("A", 25), ("B", 45)) for row in inspected(name, n, n, finding=STOP, owner=name)])
    document = report()
    hazards = under(document, "Open major hazards: 70")
    assert len(rows_in(hazards)) == 30
    assert "major hazards put right first (70)" in words(under(document, "next steps"))
    assert "These are the first 30 of 70. The site has them all, under “Open defects”." in words(hazards)
    assert [row[:3] for row in rows_in(under(document, "Owners with"))] == [["B", "45", "45"], ["A", "25", "25"]]


def test_cranes_go_by_their_names_in_the_order_of_inspect_next():
    import_rows([written("C1", "2024-05-01", STOP), written("C2", "2024-05-01", verdict="fail")])
    store("register", [entry("C0", "Scrap bay"), entry("C1", "Ladle"), entry("C2", "Slab yard")])
    listed = under(report(), "Inspect next")
    assert [row[0] for row in rows_in(listed)] == ["Ladle\nC1", "Slab yard\nC2", "Scrap bay\nC0"]
    assert "too little history" in words(listed)


def test_breakdowns_are_of_the_period_with_overlaps_counted_once():
    stops = [stop("A", "2024-05-02", hours=4), stop("A", "2024-05-02", "Wheel", 4, "10:00"), stop("B", "2024-05-31")]
    import_rows([*stops, stop("A", "2023-05-01", hours=2), stop("B", "2024-06-01", hours=50)])
    part = under(report(period="2024-05"), "Breakdowns")
    assert figures_in(part) == {
        "Breakdowns": ("3", "A year before: 1"),
        "Cranes that broke down": ("2", "A year before: 1"),
        "Downtime (hours)": ("7.0", "A year before: 2.0"),
        "Hours to repair": ("3.0", "A year before: 2.0"),
    }
    assert rows_in(part) == [["A", "", "2", "6.0"], ["B", "", "1", "1.0"]]
    assert "their breakdowns are not known" in words(under(report(period="2021"), "Breakdowns"))


def test_only_those_who_oversee_read_of_inspectors(manager, inspector):
    with_a_lenient_inspector()
    document = report(manager)
    assert "Lenient Li" in words(page_one(document))
    assert any(isinstance(block, Chart) for block in under(document, "What stands out"))
    funnel = under(document, "Inspectors")
    assert rows_in(funnel)[0][:3] == ["Lenient Li", "120", "0"]
    assert "a reason to look" in rows_in(funnel)[0][-1]
    dots = next(block for block in funnel if isinstance(block, Scatter)).series
    assert [len(each.points) for each in dots if each.look != "guide"] == [4, 1]
    assert "The limits for standing out are wider than chance alone" in words(document)
    for other in (report(inspector), report(manager, group="owner:Owner 1")):
        assert not any(name in words(other) for name in ("Lenient", "Strict"))
        assert not any(isinstance(block, Scatter) for block in blocks_of(other))
    assert "Strict" not in words(report(manager, group="inspector:Lenient Li"))


def test_rules_are_the_fleets_own_and_are_counted_again_in_the_scope():
    defects = [["track", "operation_test"]] * 24 + [["track"]] + [[]] * 55
    import_rows([visit(f"C{n}", "2024-05-01", *each, owner="AB"[n < 20]) for n, each in enumerate(defects)])
    analyse_fleet()
    mine(preprocess(Options(owners=("B",))), level="attribute", min_support=0.05, min_confidence=0.6)
    assert "Of 25 inspections with a track defect, 24 (96%)" in words(under(report(), "go together"))
    counted = {row[0][:25]: row[1] for row in rows_in(under(report(group="owner:A"), "go together"))}
    assert counted["Of 25 inspections with a "] == "4 / 5 (80%)"


@pytest.mark.parametrize("has_signal", [False, True])
def test_a_report_says_that_it_lists_only_signals_that_still_stand(has_signal):
    with_a_lenient_inspector() if has_signal else import_rows(inspected("A", 30, 50))
    document = report(period="2024")
    for part in (page_one(document), under(document, "What stands out")):
        assert ("Lenient Li" in words(part)) == has_signal
        assert words(part).count("Only signals that still stand today") == 1


def test_stale_signals_and_rules_are_left_out_and_stale_figures_are_marked(grow):
    with_a_lenient_inspector()
    analyse_fleet()
    assert "Lenient Li" in words(report())
    grow()
    import_rows([visit("late", "2024-05-02")], name="late.csv")
    document = report()
    assert "Lenient Li" not in words(document)
    assert "changed since these figures were worked out" in words(page_one(document))
    assert "not been searched for signals yet" in words(page_one(document))
    assert "not been mined for rules yet" in words(under(document, "go together"))
