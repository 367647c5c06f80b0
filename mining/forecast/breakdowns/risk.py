"""Each crane's chance of a breakdown in the next 30 days, the reasons, and the likeliest parts."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mining.forecast.backtest import Methods, Predictor, backtest, published
from mining.forecast.breakdown_wording import MONTH
from mining.forecast.breakdowns.cases import cases_of
from mining.forecast.breakdowns.log import Log
from mining.forecast.breakdowns.parts import likeliest_parts
from mining.forecast.breakdowns.rates import PEERS
from mining.forecast.predictors import LastTime
from mining.forecast.reasons import reasons_of
from mining.forecast.regression import Regression

TESTED_MONTHS = 12
# A smaller lead in AUC is mostly chance. Heeding it gives worse forecasts of simulated fleets.
AUC_SLACK = 0.01
RECENT_DAYS = 90
# The model's inputs, under the reason that a person is given for them.
INPUTS = {
    "history": ("own_excess",),
    "recent": ("run_excess",),
    "latest": ("latest_excess",),
    "open": ("open_log", "open_severity", "open_item"),
    **{peers: (f"{peers}_excess",) for peers in PEERS},
    **{f"{peers}_run": (f"{peers}_run",) for peers in PEERS},
    "age": ("age_excess",),
}
FIGURES = {
    "history": ("breakdowns", "days"),
    "recent": ("recent_breakdowns", "recent_days"),
    "latest": ("last_day",),
    "open": ("open_defects",),
    **{peers: (f"{peers}_breakdowns", f"{peers}_days") for peers in PEERS},
    **{f"{peers}_run": () for peers in PEERS},
    "age": ("age",),
}
RAISING = [
    column for reason, columns in INPUTS.items() if reason.startswith(("latest", "open", *PEERS)) for column in columns
]


class BreakdownForecast(NamedTuple):
    """`risk` and `reasons` go by crane: NaN and none for one that was never logged."""

    risk: np.ndarray
    reasons: list[list[list]]
    parts: pd.DataFrame
    backtest: dict[str, Any]


class OwnRate:
    """The crane's own smoothed rate. It learns nothing from outcomes."""

    def __init__(self, cases: pd.DataFrame) -> None: ...

    def predict(self, cases: pd.DataFrame) -> np.ndarray:
        return cases["own_chance"].to_numpy()


METHODS: Methods = {
    "model": partial(Regression, inputs=INPUTS, raising=RAISING, offset="start"),
    "own_rate": OwnRate,
    "last_time": LastTime,
}


def forecast_breakdowns(
    breakdowns: pd.DataFrame, periods: pd.DataFrame, findings: pd.DataFrame, cranes: pd.DataFrame, as_of: int
) -> BreakdownForecast:
    """The 30 days from `as_of`, from what was known before it. Days count from 1970, and cranes and items from 0.

    - `breakdowns` has `crane`, `day` and `item`, which is -1 for an unknown part.
    - `periods` has `crane`, `start` and `end`: the first and last day on which its breakdowns were being logged.
    - `findings` has inspectors' defects: `crane`, `item`, `severity`, `day` and `closed_day`, very large while open.
    - `cranes` has a row for each: `location` and `equipment_type` as codes (-1 if unknown) and `made_day` (NaN).
      It may have `known_day` (NaN), from which the crane would have had its periods even without a breakdown.
    """
    log = Log(breakdowns, periods, cranes, as_of)
    findings = findings.reindex(columns=["crane", "item", "severity", "day", "closed_day"]).astype(np.int64)
    parts = likeliest_parts(log, findings, as_of)
    if log.periods.empty:
        untested = backtest(pd.DataFrame({"day": [], "outcome": []}), METHODS, ())
        return BreakdownForecast(np.full(log.size, np.nan), [[] for _ in range(log.size)], parts, untested)

    known, coming = cases_of(log, findings, as_of)
    report = backtest(known, METHODS, known["day"].unique()[-TESTED_MONTHS:], days=MONTH, auc_slack=AUC_SLACK)
    predictor = METHODS[report["method"]](known)
    risk = np.where(log.is_logged, published(predictor.predict(coming)), np.nan)
    return BreakdownForecast(risk, _reasons(log, predictor, coming, as_of), parts, report)


def _reasons(log: Log, predictor: Predictor, coming: pd.DataFrame, as_of: int) -> list[list[list]]:
    since = as_of - RECENT_DAYS
    recent = log.breakdowns[log.breakdowns["day"] >= since]
    days = np.bincount(log.periods["crane"], (log.periods["stop"] - log.periods["start"].clip(since)).clip(0), log.size)
    coming = coming.assign(
        recent_breakdowns=np.bincount(recent["crane"], minlength=log.size), recent_days=np.where(days, days, np.nan)
    )
    coming["last_day"] = recent.groupby("crane")["day"].max()
    effects = pd.DataFrame({"history": coming["own_excess"]})
    if isinstance(predictor, Regression):
        effects = predictor.effects(coming)
        effects["history"] += coming["own_excess"]
        effects["recent"] += coming["run_excess"]
        # A recent breakdown is given as a reason; the lack of one is not.
        effects["latest"] = effects["latest"].clip(lower=0)
        for peers in PEERS:
            # The sentence says "more than usual" or "fewer", so it is given only where that is so.
            run = f"{peers}_run"
            effects[run] = effects[run].where(effects[run] * coming[run] > 0, 0)
    reasons = reasons_of(coming, effects, FIGURES)
    for crane in np.flatnonzero(log.is_logged & (log.stop < as_of - MONTH)).tolist():
        reasons[crane].append(["log_ended", 0, int(log.stop[crane]) - 1])
    return [own if is_logged else [] for own, is_logged in zip(reasons, log.is_logged, strict=True)]
