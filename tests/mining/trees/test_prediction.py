import pytest

from mining.trees.cautions import Step
from mining.trees.prediction import predict
from mining.trees.service import train
from qizhongjixie.messages import Refusal
from tests.mining.trees.fleets import dataset_of, findings_rows, ledger

pytestmark = pytest.mark.django_db


def test_findings_get_the_verdict_counts_and_path_of_their_leaf(run):
    prediction = predict(run, {"safety_devices": "safety_devices"})
    assert prediction.verdict == "P2"
    assert prediction.probabilities == {"pass": 2 / 30, "P1": 0, "P2": 28 / 30}
    assert prediction.path[-1] == Step("safety_devices", "safety_devices")
    assert [step.column for step in prediction.path] == [each["attribute"] for each in prediction.rule.conditions]


def test_a_defect_that_the_tree_does_not_ask_about_is_pointed_out(run):
    prediction = predict(run, {"cab": "cab"})
    assert (prediction.verdict, prediction.unasked) == ("pass", [Step("cab", "cab")])


@pytest.mark.parametrize("value", ["(other)", "n/a"])
def test_a_value_that_the_tree_has_never_seen_gets_no_verdict_rather_than_a_pass(run, value):
    prediction = predict(run, {"safety_devices": value})
    assert (prediction.verdict, prediction.rule, prediction.probabilities) == (None, None, {})
    assert prediction.path[-1] == Step("safety_devices", value)


def test_a_tiny_leaf_gives_no_verdict():
    run = train(dataset_of(ledger((4, "P2", "cab"), (40, "pass"))), algorithm="c45")
    prediction = predict(run, {"cab": "cab"})
    assert (prediction.verdict, prediction.rule.cases) == (None, 4)


def test_what_was_not_tested_blends_the_branches(run):
    prediction = predict(run, {"track": None, "safety_devices": None})
    assert prediction.is_blend
    assert prediction.probabilities == pytest.approx({"pass": 62 / 130, "P1": 39 / 130, "P2": 29 / 130})
    assert prediction.rule is None
    assert [step.value for step in prediction.path] == [None]


def test_items_go_by_the_names_in_the_rules_and_a_major_hazard_is_always_named():
    rows = findings_rows((30, "P1", "Zork"), (20, "P2", "Quux"), (1, "P1", "Zork", "急停开关失效"))
    run = train(dataset_of(rows), level="item")
    assert predict(run, {"Quux": "yes"}).verdict == "P2"
    hazard = run.dataset.items.get(major_hazard=True).key
    assert predict(run, {"Zork": "yes", hazard: "yes"}).major_hazards == [hazard]


@pytest.mark.parametrize(("cases", "verdict"), [(1, None), (15, "fail")])
def test_a_major_hazard_gets_a_verdict_only_from_inspections_that_had_it(cases, verdict):
    rows = findings_rows((30, "P1", "Zork"), (40, "pass", "无"), (cases, "fail", "急停开关失效"))
    run = train(dataset_of(rows), level="item")
    prediction = predict(run, {run.dataset.items.get(major_hazard=True).key: "yes"})
    assert (prediction.verdict, prediction.rule and prediction.rule.outcome) == (verdict, verdict)


@pytest.mark.parametrize("findings", [{"wings": "ok"}, {"cab": "track"}, {"cab": ["ok"]}, {"cab": ""}])
def test_an_unknown_column_or_value_is_refused(run, findings):
    with pytest.raises(Refusal, match="This tree"):
        predict(run, findings)
