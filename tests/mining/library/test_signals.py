import numpy as np
import pandas as pd
import pytest

from mining.library import find_signals


@pytest.fixture(scope="module")
def fleet():
    """Simulated: owner 7's hooks fail five times as often. The index is text, and so are the dates."""
    random, crane = np.random.default_rng(0), np.arange(1500) // 3
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(700, size=1500), unit="D")
    rows = pd.DataFrame({"crane": crane, "date": days.strftime("%d/%m/%Y"), "owner": crane % 10}).rename("r{}".format)
    hook = random.random(1500) < np.where(rows["owner"] == 7, 0.4, 0.08)
    results = pd.DataFrame({"hook": hook, "rope": random.random(1500) < 0.1}, rows.index)
    return rows, results.astype(object).mask(random.random((1500, 2)) < 0.2, None)


def test_a_planted_signal_is_found_and_counts_only_what_was_tested(fleet):
    rows, results = fleet
    [signal] = find_signals(rows, results).itertuples()
    hooks = results.loc[rows["owner"] == 7, "hook"].dropna()
    assert (signal.item, signal.group, signal.direction) == ("hook", "owner = 7", "high")
    assert (signal.observed, signal.inspections) == (hooks.sum(), len(hooks))


def test_a_crane_is_one_crane_however_its_code_is_typed(fleet):
    rows, results = fleet
    codes = [f"{prefix}{crane}" for prefix, crane in zip(["QZ-", "qz -", "ＱＺ-"] * 500, rows["crane"], strict=True)]
    assert find_signals(rows.assign(crane=codes), results).attrs["coverage"]["cranes"] == 500


def test_results_are_paired_with_inspections_by_their_index(fleet):
    rows, results = fleet
    expected = find_signals(rows, results)
    pd.testing.assert_frame_equal(find_signals(rows, results.sample(frac=1, random_state=0), "owner"), expected)
    pd.testing.assert_frame_equal(find_signals(*(each.set_axis([0] * 1500) for each in fleet)), expected)
    with pytest.raises(ValueError, match="index"):
        find_signals(rows, results.reset_index(drop=True))


@pytest.mark.parametrize(
    ("columns", "groups", "words"),
    [
        ({"date": "04/11/2020"}, None, "day-first or month-first"),
        ({"date": "soon"}, None, "'soon' is no date"),
        ({"date": 20240315}, None, "holds numbers"),
        ({"age": "old"}, None, r"inspections\['age'\] must hold numbers, not 'old'"),
        ({"age": 2.5}, ["age"], "pd.cut"),
        ({"any_defect": -1}, None, "holds -1"),
        ({}, ["district"], r"lacks the columns \['district'\]"),
    ],
)
def test_a_doubtful_column_is_refused_by_name(fleet, columns, groups, words):
    with pytest.raises(ValueError, match=words):
        find_signals(fleet[0].assign(**columns), fleet[1], groups)


def test_cranes_must_be_named_as_repeats_would_pass_for_evidence(fleet):
    with pytest.raises(ValueError, match=r"lacks the columns \['crane'\]. It has \['Crane'"):
        find_signals(fleet[0].rename(columns={"crane": "Crane"}), fleet[1])


@pytest.mark.parametrize("size", [0, 6])
def test_too_little_to_search_is_not_taken_for_nothing_wrong(fleet, size):
    with pytest.warns(UserWarning, match="too few"):
        assert find_signals(fleet[0][:size].assign(date="2024-03-15"), fleet[1][:size]).empty
