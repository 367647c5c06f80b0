"""Each crane's chance of a defect at its next inspection, and the reasons."""

from collections.abc import Callable, Iterable
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logit

from mining.forecast.backtest import Predictor, backtest, published
from mining.forecast.history import INPUTS, PEERS, Totals, cases_of, visits_of
from mining.forecast.predictors import METHODS
from mining.forecast.reasons import reasons_of
from mining.forecast.regression import Regression

# The shares of the cases, in order of time, at which the back-test's periods begin.
PERIOD_STARTS = (0.4, 0.52, 0.64, 0.76, 0.88)
# A fleet with more cases than this is learnt from and tested on one crane in two, or in three, and so on.
MOST_KNOWN = 1_000_000
LEARNT_FROM = [
    "crane",
    "day",
    "outcome",
    "seen",
    "found",
    "fleet_rate",
    *(name for each in INPUTS.values() for name in each),
]
FIGURES = {
    "history": ("found", "seen", "last_defects"),
    "age": ("age",),
    **{peers: (f"{peers}_found", f"{peers}_seen") for peers in PEERS},
}


class Risks(NamedTuple):
    """`risk` and `reasons` by crane. The reasons are as `reasons_of` gives them."""

    backtest: dict[str, Any]
    risk: np.ndarray
    reasons: list[list[list]]


class Forecaster:
    """Learns from a fleet that is given in parts, with the same result however it is divided.

    `parts` yields the inspections of whole cranes, as `visits_of` takes them, each time that it is called. A crane's
    code must be its own across all parts, and its remainder decides whether it is in a sample.

    It learns only from whole ledgers, as a list of findings would teach that every inspection finds something. A
    listed defect still counts in its own crane's history.
    """

    def __init__(self, parts: Callable[[], Iterable[pd.DataFrame]]) -> None:
        def whole() -> Iterable[pd.DataFrame]:
            return (part[part["is_whole"]] if "is_whole" in part else part for part in parts())

        self._found, self._seen = np.sum([(part["defective"].sum(), len(part)) for part in whole()], axis=0).tolist()
        self._totals = Totals(map(visits_of, whole()))
        one_in = max(ceil(self._totals.known / MOST_KNOWN), 1)
        known = pd.concat(self._known(part[part["crane"] % one_in == 0]) for part in whole())
        known = known.iloc[np.lexsort([known["crane"], known["day"]])]
        self.backtest = backtest_inspections(known)
        if one_in > 1:
            self.backtest["one_crane_in"] = one_in
        self._predictor = METHODS[self.backtest["method"]](known)

    def risks(self, inspections: pd.DataFrame, cranes: np.ndarray) -> Risks:
        """For these cranes, from all their inspections. One with no visit gets the rate of all the fleet's."""
        risk = np.full(len(cranes), (self._found + 1) / (self._seen + 2))
        reasons = [[["no_history", 0, self._found, self._seen]]] * len(cranes)
        coming = cases_of(visits_of(inspections), self._totals, only_coming=True)
        if len(coming):
            places = pd.Index(cranes).get_indexer(pd.Index(coming["crane"]))
            risk[places] = self._predictor.predict(coming)
            told = reasons_of(coming, _effects(self._predictor, coming), FIGURES)
            for place, own in zip(places.tolist(), told, strict=True):
                reasons[place] = own
        return Risks(self.backtest, published(risk), reasons)

    def _known(self, inspections: pd.DataFrame) -> pd.DataFrame:
        cases = cases_of(visits_of(inspections), self._totals)
        return cases.loc[cases["outcome"].notna(), LEARNT_FROM]


def forecast_risks(inspections: pd.DataFrame, cranes: int) -> Risks:
    """For a fleet in one piece, whose cranes are numbered from 0."""
    return Forecaster(lambda: [inspections]).risks(inspections, np.arange(cranes))


def backtest_inspections(known: pd.DataFrame) -> dict[str, Any]:
    """The back-test, with the released names of its counts beside those that both forecasts share."""
    starts = known["day"].quantile(PERIOD_STARTS, interpolation="lower") if len(known) else ()
    report = backtest(known, METHODS, starts)
    if report["enough_history"]:
        for counts in (report, *report["calibration"]):
            counts |= {"inspections": counts["tested"], "defective": counts["happened"]}
    return report


def _effects(predictor: Predictor, cases: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(predictor, Regression):
        return pd.DataFrame({"history": logit(predictor.predict(cases)) - logit(cases["fleet_rate"])})
    effects = predictor.effects(cases)
    return effects.assign(**{peers: effects[peers].where(cases[f"{peers}_seen"] > 0, 0) for peers in PEERS})
