"""How often one of two equally good trees is called better: `python -m benchmarks.trees_chance`.

Each simulated crane keeps its verdict, and has two signs of it that are equally reliable and that mostly last from one
inspection to the next. One tree sees only the first sign, and the other only the second.
"""

import argparse

import numpy as np
import pandas as pd

from mining.engine.trees import Contender, GroupedFolds, compare, mcnemar_p

SIGNS = ("first", "second")
# Cranes, and the most inspections that one has.
FLEETS = ((300, 1), (300, 5), (100, 12), (30, 40))
LEVEL = 0.05


def seeing_only(sign: str) -> Contender:
    return Contender(sign, lambda training: lambda rows: rows[[sign]])


def p_values(cranes: int, most_inspections: int, seed: int) -> tuple[float, float]:
    """By row, and by crane."""
    random = np.random.default_rng([cranes, most_inspections, seed])
    crane = np.repeat(np.arange(cranes), random.integers(1, most_inspections + 1, cranes))
    verdicts = (random.random(cranes) < 0.5)[crane]
    misleads = {sign: random.random(len(crane)) < random.beta(0.2, 0.8, cranes)[crane] for sign in SIGNS}
    frame = pd.DataFrame({sign: verdicts ^ wrong for sign, wrong in misleads.items()})
    report = compare(frame, verdicts, GroupedFolds(crane), contenders=list(map(seeing_only, SIGNS))).report
    pair = report["pairs"][-1]
    return mcnemar_p(pair["only_first_right"], pair["only_second_right"]), report["p_values"]["pairs"][-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    runs = parser.parse_args().runs
    print("| Cranes | Inspections of each | By row | By crane |\n|---|---|---|---|")
    for cranes, most in FLEETS:
        by_row, by_crane = (np.array([p_values(cranes, most, seed) for seed in range(runs)]) < LEVEL).mean(axis=0)
        print(f"| {cranes} | 1 to {most} | {by_row:.1%} | {by_crane:.1%} |", flush=True)


if __name__ == "__main__":
    main()
