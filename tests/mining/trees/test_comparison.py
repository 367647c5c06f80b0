import pytest

from mining.trees.comparison import Comparison
from mining.trees.models import TreeRun
from mining.trees.service import train
from mining.trees.vocabulary import Vocabulary
from tests.mining.trees.fleets import dataset_of, ledger


def comparison_of(confusion, pairs=()):
    classes = ["pass", "P1", "P2"]
    report = {
        "classes": classes,
        "class_counts": list(map(sum, confusion)),
        "obstacle": None,
        "models": {"tuned": {"confusion": confusion}, "c45": {}},
        "pairs": pairs,
        "subset": {"classes": classes[1:]},
    }
    return Comparison(Vocabulary(TreeRun(outcomes=classes, comparison=report)), "tuned")


@pytest.mark.parametrize(
    ("confusion", "standing"),
    [
        ([[60, 0, 0], [30, 0, 0], [10, 0, 0]], "no_better"),
        ([[50, 10, 0], [25, 5, 0], [10, 0, 0]], "no_better"),
        ([[55, 5, 0], [22, 8, 0], [10, 0, 0]], "unsure"),
        ([[60, 0, 0], [25, 5, 0], [10, 0, 0]], "unsure"),
        ([[60, 0, 0], [24, 6, 0], [10, 0, 0]], "better"),
    ],
)
def test_a_tree_beats_guessing_only_by_more_than_chance(confusion, standing):
    assert comparison_of(confusion).score.standing == standing


def test_the_easy_passes_do_not_count_towards_telling_p1_from_p2():
    comparison = comparison_of([[60, 0, 0], [0, 30, 0], [0, 10, 0]])
    assert (comparison.score.right, comparison.score.standing) == (90, "better")
    subset = comparison.subset_score
    assert (subset.right, subset.cases, subset.baseline, subset.standing) == (30, 40, "P1", "no_better")


@pytest.mark.parametrize(
    ("first", "second", "p", "better"),
    [(0, 0, 1, None), (5, 0, 2 / 2**5, None), (0, 6, 2 / 2**6, "Tuned tree"), (9, 1, 2 * 11 / 2**10, "C4.5")],
)
def test_a_method_is_called_better_only_by_mcnemars_exact_test(first, second, p, better):
    stored = {"first": "c45", "second": "tuned", "only_first_right": first, "only_second_right": second}
    (pair,) = comparison_of([], [stored]).pairs
    assert (pair["p"], pair["better"]) == (pytest.approx(p), better)


@pytest.mark.parametrize(("cranes", "standing"), [(30, "better"), (3, "unsure")])
def test_a_lead_that_comes_from_a_few_cranes_could_be_chance(db, cranes, standing):
    rows = ledger((30, "P1", "cab"), (60, "pass"))
    rows[:30] = [row | {"equipment_code": f"K{number % cranes}"} for number, row in enumerate(rows[:30])]
    score = Comparison(Vocabulary(train(dataset_of(rows))), "tuned").score
    assert (score.right, score.standing) == (90, standing)
