import json
import subprocess
import sys
import threading
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from mining.engine.mcnemar import clustered_p
from mining.engine.trees import (
    BlockedFolds,
    Contender,
    GroupedFolds,
    Study,
    build,
    combine_folds,
    compare,
    encode,
    tune,
)
from qizhongjixie.messages import Message
from tests.conftest import ROOT
from tests.mining.engine.trees.datasets import brake_readings, inspections


def timeless(report):
    return report | {"models": {name: model | {"build_seconds": 0} for name, model in report["models"].items()}}


@pytest.fixture(scope="module")
def study():
    frame, verdicts, cranes = inspections(400, 0)
    return Study(frame, verdicts, GroupedFolds(cranes), subset=("P1", "P2"))


def held_out_predictions(study, train):
    """From trees that were given their training rows and nothing else."""
    predicted = np.empty(len(study.frame), object)
    for fold in range(5):
        held_out = study.fold_of == fold
        tree = train(encode(study.frame[~held_out], study.labels[~held_out]), study.folds.groups[~held_out])
        predicted[held_out] = tree.predict(study.frame[held_out])
    return predicted


def test_every_figure_is_what_scikit_learn_makes_of_separately_trained_trees(study):
    report, actual = study.run().report, study.labels.to_numpy()
    predicted = {
        "c45": held_out_predictions(study, lambda table, _: build(table, "c45")),
        "kc45": held_out_predictions(study, lambda table, _: build(table, "kc45")),
        "tuned": held_out_predictions(study, lambda table, cranes: tune(table, GroupedFolds(cranes)).tree),
    }
    classes, defective = report["classes"], actual != "pass"
    for name, labels in predicted.items():
        model = report["models"][name]
        assert model["confusion"] == metrics.confusion_matrix(actual, labels, labels=classes).tolist()
        assert model["accuracy"] == pytest.approx(metrics.accuracy_score(actual, labels))
        assert model["kappa"] == pytest.approx(metrics.cohen_kappa_score(actual, labels))
        assert model["recall"] == pytest.approx(metrics.recall_score(actual, labels, labels=classes, average=None))
        assert report["subset"]["accuracy"][name] == pytest.approx((labels == actual)[defective].mean())

    def p_by_crane(first, second):
        leads = pd.Series(first * 1 - second).groupby(study.folds.groups).sum()
        return pytest.approx(clustered_p(Counter(leads)), rel=1e-9, abs=0)

    for name, labels in predicted.items():
        assert report["p_values"]["baseline"][name] == p_by_crane(labels == actual, actual == "P1")
        assert report["p_values"]["subset"][name] == p_by_crane((labels == actual) & defective, actual == "P1")
    for pair, p in zip(report["pairs"], report["p_values"]["pairs"], strict=True):
        first, second = predicted[pair["first"]] == actual, predicted[pair["second"]] == actual
        assert (pair["only_first_right"], pair["only_second_right"]) == (sum(first & ~second), sum(second & ~first))
        assert p == p_by_crane(first, second)
    assert report["baseline"] == {"label": "P1", "accuracy": (actual == "P1").mean()}
    assert report["subset"]["baseline"]["accuracy"] == (actual[defective] == "P1").mean()
    assert [point["rows"] for point in report["curve"]] == [20, 40, 80, 160, 320]
    assert report["curve"][-1]["accuracy"]["kc45"] == report["models"]["kc45"]["accuracy"]


def test_folds_evaluated_apart_and_passed_as_json_give_the_same_report(study):
    outline, *folds = json.loads(
        json.dumps([study.outline(study.fit()), *map(study.evaluate_fold, [3, 0, 4, 1, 2])], allow_nan=False)
    )
    assert timeless(combine_folds(outline, folds)) == timeless(study.run().report)
    with pytest.raises(ValueError, match="every fold"):
        combine_folds(outline, folds[1:])


def test_a_drifting_sensor_flatters_shuffled_folds_but_not_blocks():
    frame, spells = pd.DataFrame({"drift": np.arange(2000.0)}), np.arange(2000) // 50 % 2
    assert compare(frame, spells).report["models"]["c45"]["accuracy"] > 0.9
    assert compare(frame, spells, BlockedFolds()).report["models"]["c45"]["accuracy"] < 0.6


def test_a_contenders_transform_is_learnt_from_training_rows_alone():
    frame, faults = brake_readings(500, 0)
    seen = []

    def halves(training):
        seen.append(len(training))
        return lambda rows: rows > training.median()

    result = compare(frame, faults, BlockedFolds(), contenders=[Contender("halves", halves)])
    models, model = result.report["models"], result.models["halves"]
    assert sorted(seen) == [400] * 5 + [500]
    assert result.report["baseline"]["accuracy"] < models["halves"]["accuracy"] < models["kc45"]["accuracy"]
    assert not model.tree.classify(model.transform(frame)).met_unseen.any()


@pytest.mark.parametrize(
    ("labels", "folds", "cause"),
    [
        (["a"], None, "same label"),
        (["a"] * 30, BlockedFolds(), "same label"),
        (["a", "b"], BlockedFolds(), "too few"),
        (["a", "b"] * 15, GroupedFolds([1, 2, 3] * 10), "too few"),
    ],
)
def test_tiny_data_gives_a_tree_and_no_accuracy(labels, folds, cause):
    frame = pd.DataFrame({"x": labels})
    result = compare(frame, labels, folds, subset=["a", "b"])
    assert result.models["tuned"].tree.predict(frame)[0] == "a"
    assert cause in str(Message.from_json(result.report["obstacle"]))
    assert [model["accuracy"] for model in result.report["models"].values()] == [None] * 3
    assert (result.report["subset"], result.report["pairs"], result.report["curve"]) == (None, [], [])


@pytest.mark.parametrize("n_rows", [100, 6000])
def test_progress_rises_to_one_on_the_callers_thread_and_cancels_by_raising(n_rows):
    frame, verdicts, _ = inspections(n_rows, 0)
    heard = []
    compare(frame, verdicts, progress=lambda fraction: heard.append((fraction, threading.get_ident())))
    assert heard == sorted(heard)
    assert (heard[-1][0], {thread for _, thread in heard}) == (1, {threading.get_ident()})

    def cancel(fraction):
        if fraction > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        compare(frame, verdicts, progress=cancel)


def test_after_warming_up_a_comparison_compiles_nothing_and_imports_no_slow_library():
    script = """
import sys
from numba.core.dispatcher import Dispatcher
from mining.engine.mcnemar import clustered_p
from mining.engine.trees import Tree, compare, kernels, warm_up
from tests.mining.engine.trees.datasets import brake_readings, inspections

def signatures():
    modules = [module for name, module in sys.modules.items() if name.startswith(kernels.__name__)]
    return {each: len(each.signatures) for m in modules for each in vars(m).values() if isinstance(each, Dispatcher)}

warm_up()
before = signatures()
for frame, labels, *_ in inspections(6000, 0), brake_readings(300, 0):
    Tree.from_json(compare(frame, labels).models["tuned"].tree.to_json()).classify(frame)
assert before and signatures() == before
assert not {"sklearn", "scipy.stats", "mlxtend", "django"} & set(sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
