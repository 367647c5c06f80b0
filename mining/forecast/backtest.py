"""Choosing a predictor on one period, and scoring all of them on a later one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from mining.forecast.predictors import PREDICTORS

RULES = ("own_rate", "last_time")
# The shares of the cases, in order of time, at which the choosing period and the back-test begin.
CHOOSING_STARTS, BACKTEST_STARTS = 0.4, 0.75
# With fewer clean or defective inspections than this in a period, its scores are mostly chance.
FEWEST_OF_EACH = 8
BANDS = 5
PLACES = 4


@dataclass(frozen=True)
class Trial:
    """Each predictor's chances for the cases of a period, having learnt only from cases before it."""

    learnt_from: int
    cases: pd.DataFrame
    chances: dict[str, np.ndarray]

    def brier(self, method: str) -> float:
        return round(float(np.mean((self.chances[method] - self.cases["outcome"].to_numpy()) ** 2)), PLACES)

    def auc(self, method: str) -> float:
        return round(float(roc_auc_score(self.cases["outcome"], self.chances[method])), PLACES)

    def model_errs_least(self) -> bool:
        return all(self.brier("model") < self.brier(rule) for rule in RULES)

    def model_ranks_best(self) -> bool:
        return all(self.auc("model") >= self.auc(rule) for rule in RULES)

    def calibration(self, method: str) -> list[dict[str, Any]]:
        """Forecast against found, in bands of chance."""
        cases = self.cases[["outcome"]].assign(chance=self.chances[method])
        return [
            {
                "from": band / BANDS,
                "to": (band + 1) / BANDS,
                "inspections": len(members),
                "defective": int(members["outcome"].sum()),
                "forecast": round(float(members["chance"].mean()), PLACES),
            }
            for band, members in cases.groupby((cases["chance"] * BANDS).astype(int).clip(upper=BANDS - 1))
        ]


def backtest(known: pd.DataFrame) -> dict[str, Any]:
    """The `method` to use, `why`, and the back-test if there is history enough. `known` is in order of day.

    The latest period never picks a winner, which would flatter its score. It can only rule the model out.
    """
    latest = _trial(known, BACKTEST_STARTS, 1)
    if latest is None:
        return {"method": "own_rate", "why": "too_little_history", "enough_history": False, "cases": len(known)}
    method, why = _choose(_trial(known, CHOOSING_STARTS, BACKTEST_STARTS), latest)
    return {
        "method": method,
        "why": why,
        "enough_history": True,
        "cases": len(known),
        "learnt_from": latest.learnt_from,
        "first_date": _iso(latest.cases["day"].min()),
        "last_date": _iso(latest.cases["day"].max()),
        "inspections": len(latest.cases),
        "defective": int(latest.cases["outcome"].sum()),
        **{name: {"auc": latest.auc(name), "brier": latest.brier(name)} for name in PREDICTORS},
        "calibration": latest.calibration(method),
    }


def _choose(earlier: Trial | None, latest: Trial) -> tuple[str, str]:
    if earlier is None:
        return "own_rate", "too_little_to_choose"
    rule = min(RULES, key=earlier.brier)
    if not earlier.model_errs_least():
        return rule, "model_lost_earlier"
    if not (latest.model_errs_least() and latest.model_ranks_best()):
        return rule, "model_lost_latest"
    return "model", "model_won"


def _trial(known: pd.DataFrame, start: float, end: float) -> Trial | None:
    before, through = _cut(known, start), _cut(known, end)
    past, period = known.iloc[:before], known.iloc[before:through]
    if not (_is_enough(past) and _is_enough(period)):
        return None
    return Trial(before, period, {name: learn(past).predict(period) for name, learn in PREDICTORS.items()})


def _cut(known: pd.DataFrame, share: float) -> int:
    """The position near this share of the cases at which a day begins."""
    position = int(len(known) * share)
    days = known["day"].to_numpy()
    return int(np.searchsorted(days, days[position])) if position < len(known) else position


def _is_enough(cases: pd.DataFrame) -> bool:
    defective = cases["outcome"].sum()
    return min(defective, len(cases) - defective) >= FEWEST_OF_EACH


def _iso(day: int) -> str:
    return str(np.datetime64(int(day), "D"))
