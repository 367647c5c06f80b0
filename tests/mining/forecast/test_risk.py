import numpy as np
import pytest

from mining.forecast import risk
from mining.forecast.risk import Forecaster, forecast_risks
from mining.forecast.wording import explanation, notes
from tests.mining.forecast.histories import simulated


def test_the_model_is_used_where_it_wins_and_its_chances_come_true_a_year_later():
    inspections = simulated(4000, owner_spread=0.6)
    is_last = inspections.index % 6 == 5
    risks = forecast_risks(inspections[~is_last], 4000)
    found = inspections["defective"][is_last].to_numpy()
    assert risks.backtest["method"] == "model"
    for fifth in np.array_split(np.argsort(risks.risk), 5):
        assert risks.risk[fifth].mean() == pytest.approx(found[fifth].mean(), abs=0.05)


@pytest.mark.slow
def test_pure_chance_seldom_passes_for_a_model():
    reports = [forecast_risks(simulated(150, spread=0, seed=seed), 150).backtest for seed in range(20)]
    assert sum(report["method"] == "model" for report in reports) <= 5
    assert np.mean([report["model"]["auc"] for report in reports]) == pytest.approx(0.5, abs=0.03)


def test_the_back_test_has_five_periods_and_keeps_the_released_names_of_its_counts():
    report = forecast_risks(simulated(500), 500).backtest
    assert len(report["periods"]) == 5
    assert report["inspections"] == sum(period["tested"] for period in report["periods"])
    assert report["inspections"] == sum(band["inspections"] for band in report["calibration"])
    assert report["defective"] == sum(band["defective"] for band in report["calibration"])


def test_a_back_test_that_an_earlier_release_stored_can_still_be_explained():
    report = forecast_risks(simulated(500), 500).backtest
    expected = explanation(report)
    del report["periods"]
    for counts in (report, *report["calibration"]):
        del counts["tested"], counts["happened"]
    assert explanation(report) == expected | {"rolling_periods": []}


@pytest.mark.parametrize(
    "inspections",
    [simulated(9, years=0), simulated(9, years=1), simulated(9, years=2), simulated(9, 40).assign(defective=True)],
    ids=["none", "one each", "two each", "never clean"],
)
def test_with_too_little_history_it_says_so_and_every_crane_still_has_a_probability(inspections):
    risks = forecast_risks(inspections, 10)
    assert risks.backtest["why"] == "too_little_history"
    assert ((risks.risk > 0) & (risks.risk < 1)).all()
    assert risks.reasons[9][0][0] == "no_history"


def test_reasons_start_with_the_cranes_own_record_and_point_the_right_way():
    inspections = simulated(1500, owner_spread=1)
    risks = forecast_risks(inspections, 1500)
    for crane, direction in ((risks.risk.argmax(), 1), (risks.risk.argmin(), -1)):
        own = inspections[inspections["crane"] == crane]
        assert risks.reasons[crane][0] == ["history", direction, own["defective"].sum(), 6, own["defects"].iloc[-1]]
        assert risks.reasons[crane][1][:2] == ["owner", direction]


def test_a_large_fleet_learns_from_a_sample_and_says_so_however_it_is_divided(monkeypatch):
    inspections = simulated(3000, owner_spread=0.5)
    whole = forecast_risks(inspections, 3000)
    monkeypatch.setattr(risk, "MOST_KNOWN", 5000)
    sampled = forecast_risks(inspections, 3000)
    assert (sampled.backtest["one_crane_in"], sampled.backtest["cases"]) == (3, 5000)
    assert ["one crane in 3" in str(notes(each.backtest)[-1]) for each in (whole, sampled)] == [False, True]
    assert np.abs(sampled.risk - whole.risk).mean() < 0.02

    parts = [part for _, part in inspections.groupby(inspections["crane"] * 7 % 5)]
    forecaster = Forecaster(lambda: parts)
    cranes = parts[2]["crane"].unique()
    _, chances, reasons = forecaster.risks(parts[2], cranes)
    assert forecaster.backtest == sampled.backtest
    assert (chances.tolist(), reasons) == (sampled.risk[cranes].tolist(), [sampled.reasons[each] for each in cranes])
