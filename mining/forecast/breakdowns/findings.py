"""Inspectors' open defects, as signs of breakdowns to come."""

import numpy as np
import pandas as pd

from mining.forecast.history import shrunk_rate

# A prior for an item's effect on breakdowns: this many imagined ones, at exactly the expected rate.
ITEM_PRIOR = 10


def is_open(findings: pd.DataFrame, day: int) -> np.ndarray:
    """Whether each defect was open just before that day."""
    return (findings["day"].to_numpy() < day) & (findings["closed_day"].to_numpy() >= day)


class OpenFindings:
    """Gives a month's inputs, and then learns from it which items' defects come before breakdowns."""

    def __init__(self, findings: pd.DataFrame, cranes: int) -> None:
        self.findings, self.cranes = findings, cranes
        self.crane, self.severity = findings["crane"].to_numpy(), findings["severity"].to_numpy()
        self.item, items = pd.factorize(findings["item"])
        self.happened, self.expected = np.zeros(len(items)), np.zeros(len(items))

    def inputs(self, day: int) -> dict[str, np.ndarray]:
        chosen = is_open(self.findings, day)
        crane, gravest, worst = self.crane[chosen], np.zeros(self.cranes), np.zeros(self.cranes)
        np.maximum.at(gravest, crane, self.severity[chosen].astype(float))
        np.maximum.at(worst, crane, np.log(shrunk_rate(self.happened, self.expected, 1, ITEM_PRIOR))[self.item[chosen]])
        count = np.bincount(crane, minlength=self.cranes)
        return {
            "open_defects": np.where(count, count, np.nan),
            "open_log": np.log1p(count),
            "open_severity": gravest,
            "open_item": worst,
        }

    def learn(self, day: int, outcomes: np.ndarray, chances: np.ndarray) -> None:
        """From the month that began on `day`. Both arrays are by crane, and an unknown outcome is NaN."""
        chosen = is_open(self.findings, day) & ~np.isnan(outcomes)[self.crane]
        crane, item = self.crane[chosen], self.item[chosen]
        self.happened += np.bincount(item, outcomes[crane], len(self.happened))
        self.expected += np.bincount(item, chances[crane], len(self.expected))
