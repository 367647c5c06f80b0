import numpy as np
import pandas as pd
import pytest

from mining.library import find_precursors

START = pd.Timestamp("2023-01-01")


def events(item, cranes, days, **columns):
    dates = (START + pd.to_timedelta(days, unit="D")).strftime("%Y年%m月%d日")
    return pd.DataFrame({"crane": cranes, "date": dates, "item": item, **columns}, index=["x"] * len(days))


@pytest.fixture(scope="module")
def fleet():
    """Simulated: 80 cranes have loose clips once, and on the first 60 a wheel fails 20 days later."""
    days, cranes = np.random.default_rng(0).integers(700, size=80), np.arange(80)
    ends = events(None, [0.0, 1.0], [0, 730])  # a gap makes floats of the codes
    return events("clips", cranes, days), pd.concat([events("wheel", cranes[:60], days[:60] + 20), ends])


def sentences(rules):
    return rules[["first", "then", "within_days", "observed", "occasions"]].to_numpy().tolist()


def test_a_log_covers_its_own_cranes_and_the_owners_others_of_their_type(fleet):
    findings, breakdowns = fleet
    assert sentences(find_precursors(findings, breakdowns)) == [["clips", "wheel", 30, 60, 60]]
    findings = findings.assign(owner="Acme", equipment_type=["bridge"] * 70 + ["tower"] * 10)
    assert sentences(find_precursors(findings, breakdowns)) == [["clips", "wheel", 30, 60, 70]]


def test_stated_periods_say_which_cranes_were_watched(fleet):
    periods = pd.DataFrame({"crane": range(500), "start": START.date(), "end": "2025-06-30"})
    assert sentences(find_precursors(*fleet, periods=periods)) == [["clips", "wheel", 30, 60, 80]]


def test_a_graver_finding_follows_only_one_whose_severity_is_known():
    random = np.random.default_rng(0)
    visits = events(None, np.arange(4000) // 20, np.tile(np.arange(20) * 60, 200))
    first = np.arange(200) * 20 + random.integers(18, size=200)
    findings = pd.concat([visits.iloc[first].assign(item="rust"), visits.iloc[first + 1].assign(item="crack")])
    graded = findings.assign(severity=[1] * 200 + [3] * 200)
    assert sentences(find_precursors(graded, None, visits)) == [["rust", "crack", 90, 200, 200]]
    assert find_precursors(graded.replace({"severity": {1: np.nan}}), None, visits).empty


def test_rows_without_a_crane_are_left_out_aloud(fleet):
    with pytest.warns(UserWarning, match="Rows of findings with no crane or no date, left out: 1"):
        rules = find_precursors(fleet[0].assign(crane=[" ", *range(1, 80)]), fleet[1])
    assert rules["observed"].tolist() == [59]


def test_codes_are_compared_whatever_their_case_spaces_and_width(fleet):
    findings, breakdowns = (
        each.assign(crane=[f"{prefix}{crane:.0f}" for crane in each["crane"]])
        for each, prefix in zip(fleet, ["QZ-", "ｑz - "], strict=True)
    )
    periods = pd.DataFrame({"crane": [f"Qz-{crane}" for crane in range(80)], "start": START, "end": "2025-06-30"})
    assert sentences(find_precursors(findings, breakdowns, periods=periods)) == [["clips", "wheel", 30, 60, 80]]


@pytest.mark.filterwarnings("ignore:There are too few")
@pytest.mark.parametrize(
    ("table", "shared"), [("breakdowns", 0), ("breakdowns", 5), ("inspections", 0), ("periods", 0)]
)
def test_tables_that_share_few_cranes_are_not_taken_for_nothing_wrong(fleet, table, shared):
    other = fleet[0].assign(crane=np.arange(80) + 80 - shared, start=START, end=START)
    with pytest.warns(UserWarning, match=f"{table} share: {shared}, of"):
        find_precursors(fleet[0], **{"breakdowns": fleet[1], table: other})


def test_a_missing_column_is_named(fleet):
    with pytest.raises(ValueError, match=r"breakdowns lacks the columns \['item'\]"):
        find_precursors(fleet[0], fleet[1].rename(columns={"item": "part"}))


def test_too_little_to_search_is_not_taken_for_nothing_wrong(fleet):
    with pytest.warns(UserWarning, match="too few"):
        assert find_precursors(fleet[0]).empty
