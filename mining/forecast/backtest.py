"""Scoring a model and its simple rules over rolling periods, and choosing among them. It serves both forecasts."""

from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
import pandas as pd

# With fewer cases than this of either outcome, there is nothing to learn from, and scores are mostly chance.
FEWEST_OF_EACH = 8
FEWEST_PERIODS = 3
BANDS = 5
PLACES = 4
# No record makes an event impossible or certain.
LEAST_RISK = 0.001


class Predictor(Protocol):
    def predict(self, cases: pd.DataFrame) -> np.ndarray: ...


# By name, what learns from cases whose outcome is known: "model", "own_rate" and any other simple rule.
Methods = Mapping[str, Callable[[pd.DataFrame], Predictor]]


def backtest(
    known: pd.DataFrame, methods: Methods, starts: Iterable[int], *, days: int = 1, auc_slack: float = 0
) -> dict[str, Any]:
    """Returns the `method` to use, `why`, and the back-test's results if there is enough history.

    `known` has each case's `outcome`, which took `days` to learn from its `day` on, and is in order of day.
    `starts` are the first days of the periods. The model's AUC may fall `auc_slack` short of a rule's.
    """
    periods = _forecast_periods(known, methods, starts, days)
    if not periods or not _is_enough(tested := pd.concat(periods)):
        return {"method": "own_rate", "why": "too_little_history", "enough_history": False, "cases": len(known)}
    method, why = _choose(periods, _scores(tested, methods), methods, auc_slack)
    return {
        "method": method,
        "why": why,
        "enough_history": True,
        "cases": len(known),
        **_summary(tested, methods, days),
        "calibration": calibration(tested[method], tested["outcome"]),
        "periods": [_summary(period, methods, days) for period in periods],
    }


def published(chances: np.ndarray) -> np.ndarray:
    return chances.clip(LEAST_RISK, 1 - LEAST_RISK).round(PLACES)


def auc(chances: pd.Series, outcomes: pd.Series) -> float | None:
    """How often a case that happened had a higher chance than one that did not. None without one of each."""
    happened = outcomes.to_numpy() > 0
    yes, no = int(happened.sum()), int((~happened).sum())
    if not (yes and no):
        return None
    # Rounded, so that the last digit of a sum breaks no tie.
    ranks = chances.round(12).rank().to_numpy()
    return round(float(ranks[happened].sum() - yes * (yes + 1) / 2) / (yes * no), PLACES)


def brier(chances: pd.Series, outcomes: pd.Series) -> float:
    return round(float(np.mean((chances.to_numpy() - outcomes.to_numpy()) ** 2)), PLACES)


def calibration(chances: pd.Series, outcomes: pd.Series) -> list[dict[str, Any]]:
    """Forecast against what happened, in bands of chance."""
    band = np.minimum(chances.to_numpy() * BANDS, BANDS - 1).astype(int)
    tested, happened, forecast = (np.bincount(band, weights) for weights in (None, outcomes, chances))
    return [
        {
            "from": each / BANDS,
            "to": (each + 1) / BANDS,
            "tested": int(tested[each]),
            "happened": int(happened[each]),
            "forecast": round(float(forecast[each] / tested[each]), PLACES),
        }
        for each in np.flatnonzero(tested).tolist()
    ]


def iso_date(day: int) -> str:
    return str(np.datetime64(int(day), "D"))


def _forecast_periods(known: pd.DataFrame, methods: Methods, starts: Iterable[int], days: int) -> list[pd.DataFrame]:
    """Each period's cases, with the chances of methods that learnt only from what was known when it began."""
    day, periods = known["day"].to_numpy(), []
    for start, end in pairwise([*sorted(set(starts)), np.inf]):
        past, cases = known.iloc[: np.sum(day + days <= start)], known[(day >= start) & (day < end)]
        if len(cases) and _is_enough(past):
            chances = {name: learn(past).predict(cases) for name, learn in methods.items()}
            periods.append(cases[["day", "outcome"]].assign(learnt_from=len(past), **chances))
    return periods


def _choose(
    periods: list[pd.DataFrame], overall: dict[str, Any], methods: Methods, auc_slack: float
) -> tuple[str, str]:
    if len(periods) < FEWEST_PERIODS:
        return "own_rate", "too_little_to_choose"
    if _wins("model", overall, auc_slack):
        return "model", "model_won"
    rules = {name: scores for name, scores in overall.items() if name != "model"}
    rule = next((name for name in rules if _wins(name, rules)), "own_rate")
    won_latest = _wins("model", _scores(periods[-1], methods), auc_slack)
    return rule, "model_lost_earlier" if won_latest else "model_lost_latest"


def _wins(method: str, scores: dict[str, Any], auc_slack: float = 0) -> bool:
    """Whether it has the lowest error and ranks cranes no worse. Ranking matters, as people work down the list."""
    own, others = scores[method], [each for name, each in scores.items() if name != method]
    return all(
        own["brier"] < other["brier"] and (own["auc"] or 0) + auc_slack >= (other["auc"] or 0) for other in others
    )


def _summary(cases: pd.DataFrame, methods: Methods, days: int) -> dict[str, Any]:
    return {
        "learnt_from": int(cases["learnt_from"].min()),
        "first_date": iso_date(cases["day"].min()),
        "last_date": iso_date(cases["day"].max() + days - 1),
        "tested": len(cases),
        "happened": int(cases["outcome"].sum()),
        **_scores(cases, methods),
    }


def _scores(cases: pd.DataFrame, methods: Methods) -> dict[str, Any]:
    outcomes = cases["outcome"]
    return {name: {"auc": auc(cases[name], outcomes), "brier": brier(cases[name], outcomes)} for name in methods}


def _is_enough(cases: pd.DataFrame) -> bool:
    happened = cases["outcome"].sum()
    return min(happened, len(cases) - happened) >= FEWEST_OF_EACH
