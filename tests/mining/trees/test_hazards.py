"""A tree never makes light of a major hazard, or of what it has not learnt."""

import pytest
from django.urls import reverse

from mining.preprocessing.models import CategoricalRow
from mining.trees import cases, service
from mining.trees.models import TreeRun
from mining.trees.prediction import predict
from mining.trees.records import records_of_leaf, unusual_records
from mining.trees.service import train
from tests.api.conftest import Program
from tests.mining.trees.fleets import dataset_of, findings_rows, ledger
from tests.mining.trees.views.test_tabs import downloaded, url, words

pytestmark = pytest.mark.django_db

STOP, BUFFERS, HOOK = "急停开关失效", "缓冲器损坏", "吊钩磨损"
ORDINARY = [(40, "pass", "无"), (30, "P1", BUFFERS), (30, "P2", HOOK)]
FAILED_STOP = {"attribute": {"safety_devices": "emergency_stop"}, "item": {"emergency_stop": "yes"}}


def causes(prediction):
    return [caution.cause for caution in prediction.cautions]


def unusual(run):
    return [(record.inspection.report_no, record.difference) for record in unusual_records(run)]


def test_a_rare_major_hazard_is_neither_pooled_nor_hidden_behind_another_fault():
    rare = [(2, "fail", STOP, "起升制动器失效"), (6, "P1", "扫轨板缺失"), (6, "P1", "大车行程限位失效")]
    dataset = dataset_of(findings_rows(*rare, *ORDINARY), rare_below=10)
    values = list(CategoricalRow.objects.filter(dataset=dataset).values_list("safety_devices", flat=True))
    assert (values.count("emergency_stop"), values.count("(rare)")) == (2, 12)
    run = train(dataset, level="attribute")
    assert predict(run, {"safety_devices": "(rare)"}).verdict == "P1"
    assert predict(run, FAILED_STOP["attribute"]).verdict is None


@pytest.mark.parametrize("level", ["attribute", "item"])
@pytest.mark.parametrize(
    ("seen", "options"),
    [
        ([], {}),
        ([(2, "fail", STOP)], {}),
        ([(15, "P1", STOP)], {}),
        ([(15, "pass", STOP)], {}),
        ([(15, "fail", STOP)], {"ignored_items": ["emergency_stop"]}),
        ([(40, "fail", STOP), (15, "P2", STOP)], {"verdicts": "p1_p2"}),
    ],
)
def test_a_major_hazard_leads_and_gets_no_mild_verdict(level, seen, options):
    run = train(dataset_of(findings_rows(*seen, *ORDINARY), **options), level=level)
    prediction = predict(run, FAILED_STOP[level])
    assert (prediction.verdict, prediction.probabilities) == (None, {})
    assert (causes(prediction)[0], prediction.major_hazards) == ("major_hazard", ["emergency_stop"])


def test_a_hazard_whose_attribute_was_left_out_can_still_be_asked_about(as_inspector):
    run = train(dataset_of(findings_rows(*ORDINARY), attributes_left_out=["safety_devices"]), level="attribute")
    page = words(as_inspector.get(url("predict", run), {"ask": 1, "emergency_stop": "on"}))
    assert "The likely verdict This is a major hazard, whatever the tree says: Emergency stop" in page
    assert "The tree cannot say" in page


def test_the_api_leads_with_the_hazard(manager):
    run = train(dataset_of(findings_rows((15, "P1", STOP), *ORDINARY)), level="attribute")
    answer = Program(manager).post(f"tree-runs/{run.pk}/predictions/", {"findings": FAILED_STOP["attribute"]}).json()
    assert (next(iter(answer)), answer["verdict"]) == ("cautions", None)
    assert [each["cause"] for each in answer["cautions"]] == ["major_hazard", "mild_for_hazard"]
    assert answer["cautions"][0]["findings"] == [{"column": "safety_devices", "value": "emergency_stop"}]


def test_a_hazard_is_a_column_however_many_items_are_commoner(monkeypatch):
    monkeypatch.setattr(cases, "MOST_ITEMS", 2)
    run = train(dataset_of(findings_rows((15, "fail", STOP), *ORDINARY)), level="item")
    assert predict(run, FAILED_STOP["item"]).verdict == "fail"


@pytest.mark.parametrize(
    ("level", "findings"),
    [
        ("attribute", {"cab": "(other)"}),
        ("attribute", {"cab": "(rare)"}),
        ("attribute", {"track": "track"}),
        ("item", {"track": "yes"}),
        ("item", {"(other)": "yes"}),
    ],
)
def test_a_fault_that_the_tree_has_hardly_seen_gets_no_pass(level, findings):
    run = train(dataset_of(ledger((30, "P2", "structure"), (1, "fail", "track"), (60, "pass"))), level=level)
    prediction = predict(run, findings)
    assert (prediction.verdict, prediction.rule, causes(prediction)) == (None, None, ["no_evidence"])


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (ORDINARY, {"verdicts": "p1_p2"}),
        ([*ORDINARY, (15, "P1", "无")], {"verdicts": "p1_p2"}),
        (ORDINARY[1:], {}),
        ([(60, "P1", "Zork"), (12, "pass", "无"), (30, "P2", HOOK)], {}),
    ],
)
def test_a_faultless_crane_does_not_get_the_verdict_of_faulty_ones(rows, options):
    run = train(dataset_of(findings_rows(*rows), **options), level="attribute")
    prediction = predict(run, {})
    assert (prediction.verdict, prediction.probabilities, prediction.rule) == (None, {}, None)


def test_a_tree_of_two_verdicts_says_so_before_it_answers():
    run = train(dataset_of(findings_rows(*ORDINARY), verdicts="p1_p2"), level="item")
    prediction = predict(run, {"hook": "yes"})
    assert (prediction.verdict, causes(prediction)[0]) == ("P2", "some_verdicts")


def test_a_crane_of_which_nothing_was_tested_does_not_pass(run):
    assert (predict(run, {}).verdict, causes(predict(run, {}))) == ("pass", [])
    assert causes(predict(run, {"cab": None})) == ["not_tested"]
    assert predict(run, dict.fromkeys(dict(run.inputs["columns"]))).verdict is None


@pytest.mark.parametrize("level", ["attribute", "item"])
@pytest.mark.parametrize("options", [{}, {"verdicts": "p1_p2"}, {"ignored_items": ["emergency_stop"]}])
def test_a_pass_with_a_major_hazard_is_listed_first_whatever_its_leaf(level, options):
    rows = findings_rows((1, "P1", STOP), (1, "pass", STOP), (2, "fail", STOP), (1, "P1", HOOK), *ORDINARY)
    run = train(dataset_of(rows, **options), level=level)
    assert unusual(run)[:3] == [("R1", "hazard"), ("R0", "hazard"), ("R4", "milder")]


def test_it_is_listed_once_and_stays_in_its_leaf(as_inspector):
    run = train(dataset_of(findings_rows((1, "pass", STOP), (20, "fail", STOP), *ORDINARY)), level="attribute")
    assert unusual(run) == [("R0", "hazard")]
    assert len(records_of_leaf(run, run.rules.get(outcome="fail").leaf)) == 21
    assert "Check that the hazard has been put right." in words(as_inspector.get(url("unusual", run)))
    (row,) = downloaded(as_inspector.get(url("unusual", run), {"format": "csv", "difference": "hazard"}))
    assert (row["Report number"], row["Verdict"], row["Note"]) == ("R0", "Pass", "Mild verdict with a major hazard")


def test_a_hazard_that_was_put_right_before_the_pass_is_not_listed():
    assert unusual(train(dataset_of(findings_rows((1, "整改后合格", STOP), *ORDINARY)), algorithm="c45")) == []


def test_a_tree_of_an_earlier_version_is_not_reused_and_says_what_it_is(as_manager, monkeypatch):
    dataset = dataset_of(findings_rows(*ORDINARY), verdicts="p1_p2")
    with monkeypatch.context() as earlier:
        earlier.setattr(service, "METHOD", 1)
        old = train(dataset, level="attribute")
    inputs = {name: old.inputs[name] for name in ("columns", "items", "items_found", "tested", "defects")}
    TreeRun.objects.update(inputs=inputs, comparison=old.comparison | {"p_values": None})
    old = TreeRun.objects.get()

    assert [predict(old, findings).verdict for findings in ({}, FAILED_STOP["attribute"])] == [None, None]
    page = words(as_manager.get(reverse("trees:accuracy", args=[old.pk])))
    assert "An earlier version trained this tree." in page
    assert page.count("Train the tree again to test it") == 3
    assert train(dataset, level="attribute") != old
