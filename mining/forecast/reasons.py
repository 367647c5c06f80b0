"""The reasons for each crane's risk, as lists that can be stored."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from mining.forecast.lists import lists_by

# In log odds: about two points of probability.
SMALLEST_EFFECT = 0.08


def reasons_of(cases: pd.DataFrame, effects: pd.DataFrame, figures: Mapping[str, Sequence[str]]) -> list[list[list]]:
    """For each case, its own `history` and then whatever else moves its risk, the strongest first.

    A reason is [kind, 1 if it raises the risk or -1 or 0, *its figures]. `effects` has the log odds of each kind, and
    `figures` names its columns of `cases`. A reason with an unknown figure is not given.
    """
    reasons = []
    for kind, effect in effects.items():
        direction = np.where(effect.abs() >= SMALLEST_EFFECT, np.sign(effect), 0)
        values = np.column_stack([direction, cases[list(figures[str(kind)])]])
        shown = ((direction != 0) | (kind == "history")) & ~np.isnan(values).any(axis=1)
        strength = np.inf if kind == "history" else effect.abs().to_numpy()[shown]
        told = pd.Series([[kind, *row] for row in values[shown].astype(np.int64).tolist()], dtype=object)
        reasons.append(pd.DataFrame({"case": np.flatnonzero(shown), "strength": strength, "told": told}))
    ranked = pd.concat(reasons).sort_values(["case", "strength"], ascending=[True, False])
    return lists_by(ranked["case"].to_numpy(), ranked["told"].tolist(), len(cases))
