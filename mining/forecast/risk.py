"""Each crane's chance of a defect at its next inspection, and the reasons."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logit

from mining.forecast.backtest import PLACES, backtest
from mining.forecast.history import PEERS, cases_of, visits_of
from mining.forecast.lists import lists_by
from mining.forecast.predictors import PREDICTORS, Model, Predictor

# In log odds: about two points of probability.
SMALLEST_EFFECT = 0.08
# No record makes a defect impossible or certain.
LEAST_RISK = 0.001


class Risks(NamedTuple):
    """`risk` and `reasons` by crane. A reason is [kind, 1 if it raises the risk or -1 or 0, *its figures]."""

    backtest: dict[str, Any]
    risk: np.ndarray
    reasons: list[list[list]]


def forecast_risks(inspections: pd.DataFrame, cranes: int) -> Risks:
    """For cranes numbered from 0. One with no visit gets the rate of all `inspections`, as `visits_of` takes them."""
    visits = visits_of(inspections)
    found, seen = int(inspections["defective"].sum()), len(inspections)
    risk = np.full(cranes, (found + 1) / (seen + 2))
    reasons = [[["no_history", 0, found, seen]]] * cranes
    if visits.empty:
        return Risks(backtest(visits.assign(outcome=np.nan)), risk, reasons)

    cases = cases_of(visits)
    known = cases[cases["outcome"].notna()].sort_values("day", kind="stable")
    coming = cases[cases["outcome"].isna()]
    report = backtest(known)
    predictor = PREDICTORS[report["method"]](known)
    risk[coming["crane"]] = predictor.predict(coming)
    for crane, own in zip(coming["crane"].tolist(), _reasons(coming, _effects(predictor, coming)), strict=True):
        reasons[crane] = own
    return Risks(report, risk.clip(LEAST_RISK, 1 - LEAST_RISK).round(PLACES), reasons)


def _effects(predictor: Predictor, cases: pd.DataFrame) -> pd.DataFrame:
    if isinstance(predictor, Model):
        return predictor.effects(cases)
    return pd.DataFrame({"history": logit(predictor.predict(cases)) - logit(cases["fleet_rate"])})


def _reasons(cases: pd.DataFrame, effects: pd.DataFrame) -> list[list[list]]:
    """The crane's own record first, then whatever else moves its risk, the strongest first."""
    figures = {"history": ["found", "seen", "last_defects"], "age": ["age"]}
    figures |= {peers: [f"{peers}_found", f"{peers}_seen"] for peers in PEERS}
    reasons = []
    for kind, effect in effects.items():
        direction = np.where(effect.abs() >= SMALLEST_EFFECT, np.sign(effect), 0)
        shown = (direction != 0) & (cases[f"{kind}_seen"] > 0 if kind in PEERS else True) | (kind == "history")
        values = np.column_stack([direction, cases[figures[str(kind)]]])[shown].astype(np.int64)
        strength = np.inf if kind == "history" else effect.abs().to_numpy()[shown]
        told = pd.Series([[kind, *row] for row in values.tolist()], dtype=object)
        reasons.append(pd.DataFrame({"case": np.flatnonzero(shown), "strength": strength, "told": told}))
    ranked = pd.concat(reasons).sort_values(["case", "strength"], ascending=[True, False])
    return lists_by(ranked["case"].to_numpy(), ranked["told"].tolist(), len(cases))
