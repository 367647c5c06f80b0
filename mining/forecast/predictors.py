"""The inspection forecast's model, and the two simple rules that it must beat."""

from functools import partial

import numpy as np
import pandas as pd

from mining.forecast.backtest import Methods
from mining.forecast.history import INPUTS, OWN_PRIOR, PEERS, shrunk_rate
from mining.forecast.regression import Regression

PRIOR_WEIGHTS = (0.5, 1, 2, 4, 8, 16, 32)
FEWEST_TO_CHOOSE_A_WEIGHT = 30


class LastTime:
    """The "same as last time" rule: the rate after a positive outcome, and the rate after a negative one."""

    def __init__(self, cases: pd.DataFrame) -> None:
        last, outcome = cases["last_outcome"].to_numpy(), cases["outcome"].to_numpy()
        self.rates = [(each.sum() + 1) / (len(each) + 2) for each in (outcome[last == 0], outcome[last == 1], outcome)]

    def predict(self, cases: pd.DataFrame) -> np.ndarray:
        # Where last time is unknown, the rate of all cases.
        return np.array(self.rates)[cases["last_outcome"].fillna(2).to_numpy(dtype=int)]


class OwnRate:
    """The crane's own past rate, shrunk towards the fleet's by the amount that predicted best in the past."""

    def __init__(self, cases: pd.DataFrame) -> None:
        def error(weight: float) -> float:
            return float(np.mean((self._rate(cases, weight) - cases["outcome"].to_numpy()) ** 2))

        self.weight = min(PRIOR_WEIGHTS, key=error) if len(cases) >= FEWEST_TO_CHOOSE_A_WEIGHT else OWN_PRIOR

    def predict(self, cases: pd.DataFrame) -> np.ndarray:
        return self._rate(cases, self.weight)

    @staticmethod
    def _rate(cases: pd.DataFrame, weight: float) -> np.ndarray:
        return shrunk_rate(cases["found"], cases["seen"], cases["fleet_rate"], weight).to_numpy()


METHODS: Methods = {
    "model": partial(Regression, inputs=INPUTS, raising=[column for peers in PEERS for column in INPUTS[peers]]),
    "own_rate": OwnRate,
    "last_time": LastTime,
}
