import json
from collections import Counter

import numpy as np
import pytest

from inspections.language.attributes import ATTRIBUTES
from mining.preprocessing.models import CategoricalRow
from mining.trees import cases
from mining.trees.models import DecisionRule, RecordBlock, TreeNode, TreeRun
from mining.trees.records import records_of_leaf
from mining.trees.service import NoVerdicts, delete_run, rules_as_json, train
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.jobs.progress import Progress
from tests.mining.trees.fleets import dataset_of, findings_rows, ledger, planted_rows
from tests.support import ledger_row

pytestmark = pytest.mark.django_db


def summary(run):
    return {
        (tuple(each["attribute"] for each in rule["conditions"] if each["value"] not in {"ok", "no"})): (
            rule["verdict"],
            rule["correct"],
            rule["count"],
        )
        for rule in rules_as_json(run)
    }


@pytest.mark.parametrize("algorithm", ["tuned", "kc45", "c45"])
@pytest.mark.parametrize("level", ["attribute", "item"])
def test_the_planted_rules_are_found_with_their_counts(dataset, level, algorithm):
    run = train(dataset, level=level, algorithm=algorithm)
    assert summary(run) == {("safety_devices",): ("P2", 28, 30), ("track",): ("P1", 39, 40), (): ("pass", 60, 60)}
    assert DecisionRule._meta.db_table == "gzjcs_data"
    assert run.outcomes == ["pass", "P1", "P2"]


def test_each_rules_counts_and_records_are_what_the_categorical_table_holds_despite_gaps():
    random = np.random.default_rng(3)
    rows = []
    for number in range(400):
        defective = [attribute for attribute in ATTRIBUTES[:4] if random.random() < 0.3]
        verdict = ["pass", "P1", "P2"][min(len(defective), 2) if random.random() < 0.9 else random.integers(3)]
        untested = {attribute: "未检测" for attribute in ATTRIBUTES[:4] if random.random() < 0.1}
        rows.append(ledger_row(number, *defective, verdict=verdict, **untested))
    dataset = dataset_of(rows)
    run = train(dataset, algorithm="c45")

    for rule in run.rules.all():
        conditions = {each["attribute"]: each["category"] for each in rule.conditions}
        meeting = dict(CategoricalRow.objects.filter(**conditions).values_list("inspection", "verdict"))
        assert +Counter(dict(zip(run.outcomes, rule.outcome_counts, strict=True))) == Counter(meeting.values())
        assert {record.inspection.pk: record.verdict for record in records_of_leaf(run, rule.leaf)} == meeting
    assert run.rule_count > 5
    assert sum(rule.cases for rule in run.rules.all()) == run.nodes.get(depth=0).cases < run.cases == 400


def test_a_rule_names_the_commonest_verdict_of_its_own_inspections_and_not_that_of_untested_ones():
    untested = [ledger_row(200 + number, verdict="P2", track="未检测") for number in range(90)]
    run = train(
        dataset_of(ledger((12, "P1", "track"), (8, "pass", "track"), (100, "pass")) + untested), algorithm="c45"
    )
    assert summary(run)[("track",)] == ("P1", 12, 20)


def test_identical_work_is_reused_and_other_work_is_not(dataset, run):
    assert train(dataset, level="attribute") == run
    assert train(dataset, level="attribute", algorithm="c45") != run
    assert AuditEvent.objects.filter(action="tree.train").count() == 2


def test_training_again_gives_the_same_json(dataset, run):
    first = json.dumps(rules_as_json(run))
    delete_run(run, None)
    assert not any(model.objects.exists() for model in (TreeRun, DecisionRule, TreeNode, RecordBlock))
    assert json.dumps(rules_as_json(train(dataset, level="attribute"))) == first


def test_inspections_without_a_verdict_or_outside_the_categorical_table_are_left_out():
    rows = ledger((20, "P1", "track"), (15, "P2", "cab"), (30, "pass"), (5, "", "cab"))
    assert train(dataset_of(rows)).cases == 65
    assert train(dataset_of(rows, verdicts="p1_p2")).outcomes == ["P1", "P2"]


@pytest.mark.parametrize("level", ["attribute", "item"])
@pytest.mark.parametrize(("verdict", "options"), [("", {}), ("pass", {"verdicts": "p1_p2"})])
def test_no_verdicts_is_a_refusal(verdict, options, level):
    with pytest.raises(NoVerdicts, match="has a verdict"):
        train(dataset_of(ledger((5, verdict, "cab")), **options), level=level)


@pytest.mark.parametrize(
    ("rows", "level", "options"),
    [
        (ledger((1, "pass")), "attribute", {}),
        (ledger((12, "pass"), (8, "P1")), "item", {}),
        (ledger((12, "pass"), (8, "P1", "cab")), "attribute", {"attributes_left_out": list(ATTRIBUTES)}),
    ],
)
def test_with_nothing_to_ask_the_tree_is_one_leaf(rows, level, options):
    (rule,) = rules_as_json(train(dataset_of(rows, **options), level=level))
    assert (rule["conditions"], rule["verdict"], rule["count"]) == ([], "pass", len(rows))


def test_by_item_the_commonest_are_used_under_their_own_names(monkeypatch):
    monkeypatch.setattr(cases, "MOST_ITEMS", 2)
    run = train(dataset_of(findings_rows((30, "Closed", "Zork"), (20, "Open", "Quux"), (5, "Closed", "Blick"))))
    assert (run.level, len(run.inputs["columns"]), run.inputs["items_found"]) == ("item", 2, 3)
    assert summary(run) == {("Quux",): ("Open", 20, 20), (): ("Closed", 35, 35)}


def test_a_crane_is_never_both_learnt_from_and_tested_on():
    # Each crane has a fault and a verdict of its own, so only knowing the crane could predict anything.
    rows = [
        row | {"report_no": f"R{crane}-{year}", "equipment_code": f"C{crane}", "date": f"{year}-03-15"}
        for crane in range(30)
        for year in range(2012, 2024)
        for row in findings_rows((1, ["P1", "P2"][crane % 2], f"Zork{chr(97 + crane % 26)}{chr(97 + crane // 26)}"))
    ]
    run = train(dataset_of(rows), level="item", algorithm="c45")
    assert {rule["confidence"] for rule in rules_as_json(run)} == {1}
    assert run.comparison["models"]["c45"]["accuracy"] <= 0.5


def test_a_cancelled_training_stores_nothing():
    def refuse():
        raise KeyboardInterrupt

    dataset = dataset_of(planted_rows())
    with pytest.raises(KeyboardInterrupt):
        train(dataset, progress=Progress(before_commit=refuse))
    assert not TreeRun.objects.exists()
