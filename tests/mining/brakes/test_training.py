import numpy as np
import pandas as pd
import pytest

from inspections.brakelogs.models import LabelSpan
from mining.brakes.criteria import Basis
from mining.brakes.decisions import activate
from mining.brakes.demo import load_demo_hoist
from mining.brakes.diagnosis.rule_matching import fire
from mining.brakes.models import active_model
from mining.brakes.simulation import CODES, CYCLE, LABEL, Incident, as_csv, simulate_summaries
from mining.brakes.timeline.stops import StopList
from mining.brakes.timeline.trends import hoist_trends
from mining.brakes.training import learning
from mining.brakes.training.learning import learn
from mining.brakes.training.options import PretreatOptions, TrainOptions
from mining.brakes.training.pretreating import pretreat
from mining.brakes.training.versions import train
from mining.engine.discretise import kmeans_intervals
from qizhongjixie.messages import Refusal
from tests.mining.brakes.logs import cycles, imported, table
from tests.mining.brakes.timelines import as_file, faults_of, records, summaries


def frame_and_labels(readings):
    return pd.DataFrame(readings.channels), np.array(CODES, object)[readings.labels[LABEL].codes]


def test_drift_that_shuffling_would_reward_is_not_taken_for_skill():
    labels = np.repeat(np.random.default_rng(0).choice(["a", "b", "c"], 30), 40)
    report = learn(pd.DataFrame({"drift": np.arange(1200.0)}), labels, None, []).report
    assert max(model["accuracy"] for model in report["models"].values()) < 0.6
    assert not report["within_labels"]


@pytest.mark.parametrize("wrong", [0, 0.03])
def test_a_file_sorted_by_label_is_blocked_within_each_label(wrong):
    order = simulate_summaries(700, seed=0).labels[LABEL].codes.argsort()
    report = learn(*frame_and_labels(simulate_summaries(700, 0, wrong).take(order)), None, []).report
    assert report["within_labels"]
    assert report["models"]["tuned"]["accuracy"] > 0.93


def test_rules_fire_where_the_engines_tree_goes():
    frame, labels = frame_and_labels(simulate_summaries(500, seed=0, wrong_labels=0.2))
    tree, rulebook, _ = learn(frame, labels, None, [], method="c45")
    fresh = simulate_summaries(500, seed=1).channels
    named = [rulebook.rules[index].label for index in fire(rulebook.rules, fresh, 500)]
    assert named == tree.predict(pd.DataFrame(fresh)).tolist()


def test_a_k_means_tree_cuts_at_the_intervals_in_real_units():
    frame, labels = frame_and_labels(simulate_summaries(500, seed=0))
    rules = learn(frame, labels, None, [], method="kmeans").rulebook.rules
    for feature, above, up_to in (condition for rule in rules for condition in rule.conditions):
        assert {above, up_to} <= {None, *kmeans_intervals(frame[feature]).cuts}
    counts = np.bincount(fire(rules, {name: frame[name].to_numpy() for name in frame}, 500))
    assert counts.tolist() == [rule.covered for rule in rules]


def test_thinning_a_long_log_keeps_its_rare_fault(monkeypatch):
    monkeypatch.setattr(learning, "MOST_CASES", 1000)
    labels = np.where(np.arange(20_000) % 1000 == 7, "F1", "F7")
    report = learn(pd.DataFrame({"clearance": np.where(labels == "F1", 0.8, 1.5)}), labels, None, []).report
    assert (report["class_counts"], report["offered"]) == ([20, 999], 20_000)


def test_pretreatment_reports_each_part_and_is_reused(hoist):
    readings = simulate_summaries(300, seed=0)
    readings.channels |= {"load": readings.channels["clearance"] * 2 + 1, "spare": np.full(300, 0.5)}
    options = PretreatOptions([imported(hoist, as_csv(readings)).pk], factor="runout", k=3)
    done = pretreat(hoist, options, None)
    clearance = done.report["channels"][0]
    assert clearance["summary"]["mean"] == pytest.approx(readings.channels["clearance"].mean())
    assert [found["p"] < 0.001 for found in clearance["variance"]] == [True, False]
    assert [size for _, size in done.report["features"][0]["intervals"]] == kmeans_intervals(
        readings.channels["clearance"], 3
    ).counts.tolist()
    assert [(each["feature"], each.get("twin")) for each in done.report["redundant"]] == [
        ("other:load", "clearance"),
        ("other:spare", None),
    ]
    assert pretreat(hoist, options, None) == done


def test_spans_label_a_log_and_a_new_span_makes_a_new_version(hoist):
    log = imported(hoist, table([(0.8 if n // 10 % 2 else 1.5, 0.4 + n % 3 / 100, 80.5, 0.3) for n in range(40)]))
    pretreatment, options = pretreat(hoist, PretreatOptions([log.pk]), None), TrainOptions(["F7"])
    with pytest.raises(Refusal, match="two different labels"):
        train(pretreatment, options, None)
    LabelSpan.objects.create(log=log, first=0, last=29, label="F7")
    LabelSpan.objects.create(log=log, first=10, last=19, label="F1")
    first = train(pretreatment, options, None)
    assert [(rule.label, rule.covered) for rule in first.rulebook.rules] == [("F1", 10), ("F7", 20)]
    assert train(pretreatment, options, None) == first
    LabelSpan.objects.create(log=log, first=30, last=39, label="f1")
    second = train(pretreatment, options, None)
    assert (second.version, second.rulebook.labels, active_model(hoist)) == (2, ["F1", "F7"], None)


def test_other_labels_and_left_out_channels_are_never_features(hoist):
    rows = [(n, n % 2, n % 2 + 0.5, n % 2 + n % 5 / 10, ["F7", "F1"][n % 2]) for n in range(60)]
    log = imported(hoist, table(rows, "sample,valve,leak,noise index,fault"), others="keep")
    model = train(pretreat(hoist, PretreatOptions([log.pk]), None), TrainOptions(["F7"], ["other:leak"]), None)
    assert list(model.rulebook.ranges) == ["other:noise index"]


def test_readings_that_two_logs_share_count_once_with_their_latest_label(hoist):
    rows = summaries(0, *({"clearance": (0.8 if n % 2 else 1.5) + n / 1000} for n in range(60)))
    labelled = [row | {"fault": "F1" if row["clearance"] < 1 else "F7"} for row in rows]
    corrected = [row | {"fault": "F7"} for row in rows[38:40]]
    logs = [as_file(hoist, part).pk for part in (labelled[:40], labelled[20:50], rows[10:], corrected)]
    pretreatment = pretreat(hoist, PretreatOptions(logs), None)
    assert (pretreatment.report["size"], dict(pretreatment.report["labels"])) == (60, {"F7": 26, "F1": 24})
    assert pretreatment.report["channels"][0]["summary"]["mean"] == pytest.approx(1.15 + 0.0295)
    assert sum(rule.covered for rule in train(pretreatment, TrainOptions(["F7"]), None).rulebook.rules) == 50


def test_a_model_learns_from_whole_cycles_and_then_judges_raw_logs(hoist):
    incidents = [Incident("F1", first, 4, shoe=first % 8 + 1) for first in range(3, 60, 11)]
    log = imported(hoist, as_csv(cycles(61, *incidents).take(slice(60 * CYCLE + 12))))
    pretreatment = pretreat(hoist, PretreatOptions([log.pk], by_cycle=True), None)
    assert dict(pretreatment.report["labels"]) == {"F1": 22, "F7": 38}
    model = train(pretreatment, TrainOptions(["F7"]), None)
    assert model.rulebook.features == ["clearance"]
    activate(hoist, model, None)
    later = cycles(4, Incident("F1", 2, 2, shoe=5))
    later.times += np.timedelta64(2, "D")
    as_file(hoist, records(later))
    assert faults_of(hoist) == {"shoe_5": ["F1"]}


def test_a_log_without_a_whole_cycle_cannot_be_reduced_to_cycles(hoist):
    log = imported(hoist, as_csv(cycles(1).take(slice(30))))
    with pytest.raises(Refusal, match="no whole hoisting cycle"):
        pretreat(hoist, PretreatOptions([log.pk], by_cycle=True), None)


def test_the_demo_hoist_has_seven_rules_a_faulty_shoe_wear_and_stops(admin):
    hoist = load_demo_hoist(admin)
    assert sorted(rule.label for rule in active_model(hoist).rulebook.rules) == CODES
    assert faults_of(hoist) == {"shoe_3": ["F1"]}
    fastest = hoist_trends(hoist, Basis.of(hoist)).wear[4]
    assert (fastest["outlook"], fastest["monthly"]) == ("projected", pytest.approx(0.3, abs=0.03))
    assert [stop.exceeded for stop in StopList(hoist, only_safety=True)] == [["deceleration"], []]
