import pytest

from mining.trees import records
from mining.trees.records import records_of_leaf, unusual_records
from mining.trees.service import train
from tests.mining.trees.fleets import dataset_of, ledger
from tests.support import ledger_row

pytestmark = pytest.mark.django_db


def reports(found):
    return [record.inspection.report_no for record in found]


def test_unusual_verdicts_are_listed_with_the_milder_first(run):
    found = [(record.inspection.report_no, record.difference) for record in unusual_records(run)]
    assert sorted(found[:2]) == [("R28", "milder"), ("R29", "milder")]
    assert found[2:] == [("R69", "stricter")]
    assert reports(unusual_records(run, "stricter")) == ["R69"]


@pytest.mark.parametrize(("agreeing", "differing", "listed"), [(8, 1, 0), (9, 1, 1), (15, 5, 5), (14, 6, 0)])
def test_a_verdict_is_unusual_only_among_enough_cases_that_agree(agreeing, differing, listed):
    run = train(dataset_of(ledger((agreeing, "P2", "cab"), (differing, "P1", "cab"), (40, "pass"))), algorithm="c45")
    assert run.rule_count == 2
    assert len(unusual_records(run)) == listed


def test_a_tree_that_asks_nothing_has_no_like_cases():
    assert not len(unusual_records(train(dataset_of(ledger((40, "pass"), (2, "P1"))))))


def test_any_slice_reads_across_blocks_and_runs_from_the_newest(monkeypatch):
    monkeypatch.setattr(records, "BLOCK_SIZE", 4)
    rows = [ledger_row(day, date=f"2024-03-{day:02}", verdict="pass" if day > 2 else "P1") for day in range(1, 21)]
    found = records_of_leaf(train(dataset_of(rows)), leaf=0)
    expected = ["R2", "R1", *(f"R{day}" for day in range(20, 2, -1))]
    assert reports(found) == expected
    for start, stop in [(0, 1), (1, 7), (6, 10), (9, 50), (20, 25)]:
        assert reports(found[start:stop]) == expected[start:stop]
