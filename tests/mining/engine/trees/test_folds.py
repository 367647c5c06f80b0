import numpy as np
import pandas as pd
import pytest

from mining.engine.trees import BlockedFolds, GroupedFolds


def assign(folds, labels, n_folds):
    return folds.assign(np.array(labels), np.arange(len(labels)), n_folds).tolist()


def test_a_crane_stays_in_one_fold_and_a_rare_class_reaches_every_fold():
    cranes = np.random.default_rng(0).integers(60, size=300)
    labels = (cranes < 5).astype(int)
    rows = pd.DataFrame({"crane": cranes, "label": labels, "fold": assign(GroupedFolds(cranes), labels, 5)})
    assert rows.groupby("crane").fold.nunique().max() == 1
    assert rows[rows.label == 1].fold.nunique() == 5
    assert rows.fold.value_counts().between(50, 70).all()


def test_the_seed_alone_decides_the_folds():
    first, again, other = (assign(GroupedFolds(seed=seed), [0, 1] * 20, 4) for seed in (1, 1, 2))
    assert first == again != other


def test_rows_without_a_crane_are_not_taken_for_one_crane():
    assert len(set(assign(GroupedFolds(["a", None, None, None]), [0] * 4, 4))) == 4


def test_blocks_follow_the_file():
    assert assign(BlockedFolds(), [0, 1, 1, 0, 0, 1], 3) == [0, 0, 1, 1, 2, 2]


def test_blocks_follow_time_and_keep_a_moment_whole():
    times = pd.to_datetime(["2024-03-01", "2024-01-01", None, "2024-02-01", "2024-03-01", "2024-01-01"])
    assert assign(BlockedFolds(times), [0, 1, 0, 1, 0, 1], 3) == [2, 0, 0, 1, 2, 0]


def test_a_file_sorted_by_label_is_blocked_within_each_label():
    assert assign(BlockedFolds(), [1, 1, 1, 1, 0, 0], 2) == [0, 0, 1, 1, 0, 1]


@pytest.mark.parametrize("kind", [GroupedFolds, BlockedFolds])
def test_folds_made_for_other_rows_are_an_error(kind):
    with pytest.raises(ValueError, match="3 rows, not 2"):
        assign(kind([1, 2, 3]), [0, 1], 2)


def test_a_sorted_file_is_still_known_when_some_labels_are_wrong():
    labels = np.repeat([3, 0, 2, 1], 100)
    labels[::33] = (labels[::33] + 1) % 4
    assert BlockedFolds().sorted_by_label(labels)


def test_a_log_of_normal_running_with_a_few_spells_of_a_fault_is_not_sorted():
    assert not BlockedFolds().sorted_by_label(np.tile(np.repeat([0, 1], [490, 10]), 3))
