"""The model and the two simple rules that it must beat. Each learns from cases whose outcome is known."""

from typing import Protocol

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from mining.forecast.history import INPUTS, OWN_PRIOR, PEERS, tempered

COLUMNS = [column for columns in INPUTS.values() for column in columns]
PEER_COLUMNS = [column for peers in PEERS for column in INPUTS[peers]]
# Fixed, so that no back-test tunes it: one standard deviation of an input moves the log odds by about 0.2.
COEFFICIENT_VARIANCE = 0.04
# Ten coefficients are settled long before this, and newer cases say more of the present.
MOST_CASES = 200_000
PRIOR_WEIGHTS = (0.5, 1, 2, 4, 8, 16, 32)
FEWEST_TO_CHOOSE_A_WEIGHT = 30


class Predictor(Protocol):
    def __init__(self, cases: pd.DataFrame) -> None: ...

    def predict(self, cases: pd.DataFrame) -> np.ndarray: ...


class LastTime:
    """Same as last time, as a probability: how often a defect followed a clean inspection, or a defective one."""

    def __init__(self, cases: pd.DataFrame) -> None:
        last = cases["last_defective"].to_numpy(dtype=int)
        self.rates = (np.bincount(last, cases["outcome"], 2) + 1) / (np.bincount(last, minlength=2) + 2)

    def predict(self, cases: pd.DataFrame) -> np.ndarray:
        return self.rates[cases["last_defective"].to_numpy(dtype=int)]


class OwnRate:
    """The crane's own past rate, drawn towards the fleet's by as much as served best in the past."""

    def __init__(self, cases: pd.DataFrame) -> None:
        def error(weight: float) -> float:
            return float(np.mean((self._rate(cases, weight) - cases["outcome"].to_numpy()) ** 2))

        self.weight = min(PRIOR_WEIGHTS, key=error) if len(cases) >= FEWEST_TO_CHOOSE_A_WEIGHT else OWN_PRIOR

    def predict(self, cases: pd.DataFrame) -> np.ndarray:
        return self._rate(cases, self.weight)

    @staticmethod
    def _rate(cases: pd.DataFrame, weight: float) -> np.ndarray:
        return tempered(cases["found"], cases["seen"], cases["fleet_rate"], weight).to_numpy()


class Model:
    """Ridge logistic regression. `cases` are in order of day."""

    def __init__(self, cases: pd.DataFrame) -> None:
        cases = cases.tail(MOST_CASES)
        self.centre = cases[COLUMNS].mean()
        # An input that hardly varied while learning must not be magnified when it later does.
        self.spread = cases[COLUMNS].std().clip(lower=0.1)
        self.regression = LogisticRegression(C=COEFFICIENT_VARIANCE, solver="newton-cholesky")
        self._fit(cases)
        # That worse peers make a crane safer is noise, and no reason to give anyone: such an input is left out.
        backwards = [column for column in PEER_COLUMNS if self.regression.coef_[0, COLUMNS.index(column)] < 0]
        if backwards:
            self.spread[backwards] = np.inf
            self._fit(cases)

    def predict(self, cases: pd.DataFrame) -> np.ndarray:
        return self.regression.predict_proba(self._standardised(cases).to_numpy())[:, 1]

    def effects(self, cases: pd.DataFrame) -> pd.DataFrame:
        """How far each reason moves a crane's log odds from those of an average crane."""
        terms = self._standardised(cases) * self.regression.coef_[0]
        return pd.DataFrame({reason: terms[list(columns)].sum(axis=1) for reason, columns in INPUTS.items()})

    def _fit(self, cases: pd.DataFrame) -> None:
        self.regression.fit(self._standardised(cases).to_numpy(), cases["outcome"].to_numpy())

    def _standardised(self, cases: pd.DataFrame) -> pd.DataFrame:
        return ((cases[COLUMNS] - self.centre) / self.spread).fillna(0)


PREDICTORS: dict[str, type[Predictor]] = {"model": Model, "own_rate": OwnRate, "last_time": LastTime}
