"""The command. These tests may not use the database, so it fails them if it does."""

import io
import json
from itertools import combinations
from unicodedata import east_asian_width

import pytest
from django.core.management import call_command
from django.utils import translation

from inspections.language.attributes import ATTRIBUTES
from inspections.language.catalogue import shipped_catalogue
from mining.demo.fleet import simulate_fleet
from mining.papers import crane
from mining.papers.figures import Figure, Section

FLEET = simulate_fleet(crane.CRANES, crane.SEED)


@pytest.fixture(scope="module")
def site_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="module")
def result(site_folder):
    output = io.StringIO()
    with pytest.MonkeyPatch.context() as patch, translation.override("zh-hans"):
        patch.setenv("QZJX_DATA_DIR", str(site_folder))
        patch.setenv("DATABASE_URL", "a site that reads this refuses to start")
        call_command("papers", "--json", stdout=output, stderr=io.StringIO())
    return json.loads(output.getvalue())


def pair(section, key):
    return section["figures"][key]["paper"], section["figures"][key]["ours"]


def transactions(moved):
    """Each inspection's attributes with a defect, from the simulator's truth. An item moved to None is ignored."""
    attribute = {key: item.attribute for key, item in shipped_catalogue().items.items()} | moved
    return [{attribute[key] for key in FLEET.defects.columns[row]} - {None} for row in FLEET.defects.to_numpy()]


AS_IN_THE_PAPER, BY_DEFAULT = transactions({"use_records": None}), transactions({})


def frequent(rows):
    itemsets = (frozenset(each) for size in range(1, 11) for each in combinations(ATTRIBUTES, size))
    counts = {itemset: sum(itemset <= row for row in rows) for itemset in itemsets}
    return {itemset: count for itemset, count in counts.items() if count >= 0.05 * len(rows)}


@pytest.mark.slow
def test_the_sites_folder_is_left_alone(result, site_folder):
    assert list(site_folder.iterdir()) == []


@pytest.mark.slow
def test_only_the_papers_own_rows_are_not_marked_as_simulated(result):
    assert [key for key, section in result.items() if not section["simulated"]] == ["hoist_example", "hoist_table_6"]


@pytest.mark.slow
def test_each_difference_has_a_known_reason_in_the_readers_language(result):
    figures = [figure for section in result.values() for figure in section["figures"].values()]
    assert all(bool(figure["reason"]) == figure["differs"] for figure in figures)
    reasons = {figure["reason"] for figure in figures if figure["differs"]}
    assert len(reasons) > 5
    assert not [reason for reason in reasons if reason.isascii() or "原因不明" in reason]


@pytest.mark.slow
def test_the_json_has_no_timings(result):
    assert not [key for key in result["hoist_table_10"]["figures"] if "seconds" in key]


@pytest.mark.slow
def test_the_tables_hold_what_was_simulated(result):
    section, verdicts = result["crane_preprocessing"], FLEET.inspections["verdict"]
    assert pair(section, "duplicates") == (20, 20)
    assert pair(section, "ignored") == (FLEET.defects["use_records"].sum(), 0)
    assert pair(section, "merged") == (FLEET.defects[["long_travel_limit", "long_travel_brake"]].any(axis=1).sum(), 0)
    assert pair(section, "boolean_rows") == (len(verdicts), len(verdicts))
    assert pair(section, "categorical_rows") == (verdicts.isin(["P1", "P2"]).sum(), len(verdicts))
    for key in ATTRIBUTES:
        assert pair(section, key) == tuple(sum(key in row for row in rows) for rows in (AS_IN_THE_PAPER, BY_DEFAULT))


@pytest.mark.slow
def test_itemsets_and_rules_are_those_of_counting_every_combination(result):
    paper, ours = frequent(AS_IN_THE_PAPER), frequent(BY_DEFAULT)
    every_rule = [whole for whole in paper for left in paper if left < whole and paper[whole] >= 0.6 * paper[left]]
    one_consequent = [
        whole for whole in ours if len(whole) > 1 for right in whole if ours[whole] >= 0.6 * ours[whole - {right}]
    ]
    assert pair(result["crane_rules"], "itemsets") == (len(paper), len(ours))
    assert pair(result["crane_rules"], "rules") == (len(every_rule), len(one_consequent))


@pytest.mark.slow
def test_the_papers_tree_tells_p1_from_p2(result):
    section, counts = result["crane_tree"], FLEET.inspections["verdict"].value_counts()
    both = counts[["P1", "P2"]]
    assert pair(section, "classes") == (2, 4)
    assert pair(section, "baseline") == pytest.approx(
        (100 * both.max() / both.sum(), 100 * counts.max() / counts.sum())
    )
    rules = section["listings"][0]["rows"]
    assert sum(int(cases.split(" / ")[1].replace(",", "")) for _, cases, _ in rules) == both.sum()


@pytest.mark.slow
def test_text_marks_each_difference_and_aligns_chinese():
    figures = [
        Figure("a", "节点数", 11, 11.2, 0, "unused"),
        Figure("b", "Kappa", 0.93, 0.96, 2, "Other data."),
        Figure("c", "准确率（%）", 85.4, 96.8, 1, "Other data."),
        Figure("d", "Root", None, "A"),
    ]
    lines = Section("key", "Title", "Note", figures).lines()
    assert ["".join("##" if east_asian_width(each) in "WF" else each for each in line) for line in lines] == [
        "Title [SIMULATED]",
        "Note",
        "                  Paper   Ours",
        "    ######        11      11",
        "    Kappa         0.93    0.96   *1",
        "    ########%##   85.4    96.8   *1",
        "    Root          -       A",
        "  *1 Other data.",
    ]
