"""Our figures for the hoist paper, against figures worked by hand or by plain loops."""

from collections import Counter

import pytest
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import KFold, cross_val_predict

from mining.brakes.diagnosis.rulebook import LABORATORY, Condition, Rule, Rulebook
from mining.engine import C45Classifier, KC45Classifier
from mining.papers import hoist, published


def figures_of(section):
    return section.to_json()["figures"]


def differing(section):
    return {key for key, figure in figures_of(section).items() if figure["differs"]}


def test_the_worked_example_is_the_papers():
    section = hoist.worked_example()
    ours = {key: figure["ours"] for key, figure in figures_of(section).items()}
    rank_sums = [sum(ours[f"row_{number}"][:4]) for number in range(1, 11)]
    assert rank_sums == [15.5, 37, 16, 22.5, 28, 22, 19.5, 19, 17, 23.5]
    w = (sum(each**2 for each in rank_sums) - 220**2 / 10) / (4**2 * (10**3 - 10) / 12 - 4 * (9 + 12.5 + 30 + 12.5))
    assert ours["W"] == pytest.approx(w)
    # G of each attribute's branches by class, and of their sizes.
    by_hand = [(4 / 3 + 0 + 2, 6.6), (1 + 2.4 + 4 / 3, 6.2), (4 / 3 + 20 / 7, 4.2), (2.4 + 4 / 3 + 1, 6.2)]
    assert ours["scores"] == pytest.approx([(4.8 - w * within) / sizes for within, sizes in by_hand])
    assert (ours["root"], ours["c45_root"], differing(section)) == ("C", "A", set())


def test_our_side_of_the_example_is_computed_and_not_copied(monkeypatch):
    monkeypatch.setitem(published.TABLE_3, "C", "2122122222")
    section = hoist.worked_example()
    assert {"row_9", "tie_terms", "W", "scores"} <= differing(section)
    assert "No reason is known" in figures_of(section)["W"]["reason"]


def test_table_8_names_the_faults_of_table_6_and_a_changed_reading_is_marked(monkeypatch):
    ours = [figure.ours for figure in hoist.table_6().figures]
    assert (ours, differing(hoist.table_6())) == (["F1", "F2", "F1", "F5", "F3", "F6", "F4", "F2"], set())
    monkeypatch.setattr(published, "TABLE_6", [*published.TABLE_6, (1.5, 0.4, 80, 0.3, "F1")])
    assert differing(hoist.table_6()) == {"row_9"}


def test_table_9_counts_a_hundred_new_readings_of_each_fault():
    readings, faults = hoist.fresh_readings()
    assert Counter(faults) == {f"F{number}": 100 for number in range(1, 8)}
    rules = Rule((Condition("clearance", up_to=0.9),), "F1", 1, 1), Rule((Condition("clearance", 0.9),), "F7", 1, 1)
    section = hoist.table_9(Rulebook(rules, ("F7",), LABORATORY.ranges, 3))
    small = sum(clearance <= 0.9 for clearance in readings["clearance"])
    assert 0 < small < 100
    assert [figure.ours for figure in section.figures] == [small, 0, 0, 0, 0, 0, 100, pytest.approx((small + 100) / 7)]
    assert [figure.paper for figure in section.figures] == [97, 98, 92, 96, 94, 99, 100, 95.85]
    assert "F7" not in differing(section)
    assert "96.57%" in figures_of(section)["accuracy"]["reason"]


def test_table_10_gives_each_models_own_figures():
    def model(nodes, accuracy):
        return {"nodes": nodes, "rules": 7, "build_seconds": 1, "accuracy": accuracy, "kappa": 0.9571}

    models = {"c45": model(17, 0.9), "kc45": model(13, 0.9585), "kmeans": model(11, 0.8), "tuned": model(9, 0.99)}
    section = hoist.table_10({"folds": 10, "models": models})
    assert differing(section) == {"c45_rules", "c45_accuracy", "c45_kappa", "kc45_nodes", "kmeans_accuracy", "lead"}
    lead = figures_of(section)["lead"]
    assert (lead["paper"], lead["ours"]) == pytest.approx((10.45, 5.85))


@pytest.mark.parametrize(("key", "classifier"), [("c45", C45Classifier), ("kc45", KC45Classifier)])
def test_table_10_agrees_with_scikit_learns_cross_validation(key, classifier):
    readings, faults = hoist.labelled_readings(1000, hoist.SEED, 0.03)
    predicted = cross_val_predict(classifier(), readings, faults, cv=KFold(10))
    figures = figures_of(hoist.sections()[-1])
    assert figures[f"{key}_accuracy"]["ours"] == pytest.approx(100 * (predicted == faults).mean())
    assert figures[f"{key}_kappa"]["ours"] == pytest.approx(cohen_kappa_score(faults, predicted))
