"""What learning from a sample of the cranes costs a large simulated fleet: python -m benchmarks.forecast_sample"""

import argparse
import sys

import numpy as np
import pandas as pd

from benchmarks.timing import markdown_table
from mining.forecast import risk
from mining.forecast.backtest import auc, brier
from tests.mining.forecast.histories import simulated

YEARS = 6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cranes", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    inspections = simulated(options.cranes, YEARS, owner_spread=0.3, seed=options.seed)
    is_last = inspections.index % YEARS == YEARS - 1
    past, truth = inspections[~is_last], inspections.loc[is_last, "defective"].astype(float)
    rows, chances = [], []
    for most in (risk.MOST_KNOWN, sys.maxsize):
        risk.MOST_KNOWN = most
        backtest, chance = risk.forecast_risks(past, options.cranes)[:2]
        chances.append(pd.Series(chance))
        scores = [auc(chances[-1], truth), brier(chances[-1], truth)]
        rows.append([backtest.get("one_crane_in", 1), backtest["method"], *map(str, scores)])
    print(markdown_table(["One crane in", "In use", "AUC", "Brier"], rows))
    apart = np.abs(chances[0] - chances[1])
    print(f"A crane's two chances differ by {apart.mean():.4f} on average, and by at most {apart.max():.4f}.")


if __name__ == "__main__":
    main()
