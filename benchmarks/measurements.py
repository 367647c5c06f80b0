"""Print the figures of docs/methods/measurements.md: python -m benchmarks.measurements [--seed N]

All wear is simulated, in shares of the allowance: a part is new at 0 and at its limit at 1.
"""

import argparse
import time

import numpy as np
import pandas as pd

from benchmarks.timing import environment, markdown_table
from inspections.measurements.replacements import find_jumps
from mining.wear.projecting import project_series

SERIES = 1000
STEPS = 1500
# Days between measurements, and how many there are.
PATTERNS = {
    "Monthly, 3 values": (30, 3),
    "Monthly, 6 values": (30, 6),
    "Monthly, 12 values": (30, 12),
    "Quarterly, 8 values": (91, 8),
    "Yearly, 2 values": (365, 2),
    "Yearly, 4 values": (365, 4),
}
# The scatter of a reading, how far wear strays from its line over a life, and the power of time that it follows.
WEARS = {
    "Even": (0.05, 0, 1),
    "Even, rough readings": (0.1, 0, 1),
    "Uneven": (0.05, 0.15, 1),
    "Quickening": (0.05, 0, 2),
    "Quickening sharply": (0.05, 0, 3),
}
# A rope of 20 mm has an allowance of 1 mm, and is written to 0.05 mm.
RESOLUTION = 0.05


def simulate(
    rng: np.random.Generator, pattern: tuple[int, int], wear: tuple[float, float, float], series: int = SERIES
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Days and readings as [series, value], and the day on which each truly reaches its limit.

    Each is last measured at 40% to 85% of its expected life.
    """
    (gap, count), (scatter, unevenness, power) = pattern, wear
    days = gap * (np.arange(count) + rng.uniform(0, 0.2, (series, count)))
    life = days[:, -1] / rng.uniform(0.4, 0.85, series)
    ages = np.linspace(0, 3, STEPS + 1)
    steps = np.tile(np.diff(ages**power), (series, 1))
    if unevenness:
        steps = rng.gamma(steps / unevenness**2, unevenness**2)
    worn = np.column_stack([np.zeros(series), steps.cumsum(axis=1)])
    true = np.take_along_axis(worn, np.rint(days / life[:, None] / ages[1]).astype(int), axis=1)
    return days.round(), read(rng, true, scatter), ages[(worn < 1).sum(axis=1)] * life


def read(rng: np.random.Generator, true: np.ndarray, scatter: float) -> np.ndarray:
    return np.rint(rng.normal(true, scatter) / RESOLUTION) * RESOLUTION


def follow(days: np.ndarray, shares: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """As the site does: each series' projection since its last replacement, and where it saw replacements."""
    series = np.repeat(np.arange(len(days)), days.shape[1])
    jumps = find_jumps(series, days.ravel(), shares.ravel(), np.ones(days.size))
    replaced = jumps.is_replacement.reshape(days.shape)
    is_of_last_life = replaced.cumsum(axis=1) == replaced.sum(axis=1, keepdims=True)
    points = pd.DataFrame({"series": series, "day": days.ravel(), "share": shares.ravel(), "quantity": 0})
    return project_series(points[is_of_last_life.ravel() & ~jumps.is_stray]).reindex(range(len(days))), replaced


def coverage(days: np.ndarray, shares: np.ndarray, truth: np.ndarray) -> tuple[float, float, float]:
    """Of parts still within the limit, the share with a date; of those, the share held, and the share sooner."""
    within = (shares[:, -1] <= 1) & (truth > days[:, -1])
    lines, truth = follow(days, shares)[0][within], truth[within]
    dated = lines["reached"].notna()
    sooner, later = truth < lines["earliest"], truth > lines["latest"]
    return dated.mean(), (~sooner & ~later)[dated].mean(), sooner[dated].mean()


def intervals(rng: np.random.Generator) -> str:
    def cell(pattern: tuple[int, int], wear: tuple[float, float, float]) -> str:
        return " / ".join(f"{share:.0%}" for share in coverage(*simulate(rng, pattern, wear)))

    rows = [[name, *(cell(pattern, wear) for wear in WEARS.values())] for name, pattern in PATTERNS.items()]
    return markdown_table(["Measured", *WEARS], rows)


def widths(rng: np.random.Generator) -> str:
    rows = []
    for name, pattern in PATTERNS.items():
        days, shares, truth = simulate(rng, pattern, WEARS["Even"])
        lines = follow(days, shares)[0].dropna(subset="reached").fillna({"latest": np.inf})
        today, left = days[lines.index, -1], (truth - days[:, -1])[lines.index]
        rows.append(
            [name, *(f"{np.median((lines[day] - today) / left):.2f}" for day in ("earliest", "reached", "latest"))]
        )
    return markdown_table(["Days given, over the days truly left", "Earliest", "Date", "Latest"], rows)


def mistakes(rng: np.random.Generator) -> str:
    rows = []
    for name, pattern in PATTERNS.items():
        cells = []
        for wear in list(WEARS.values())[:2]:
            days, shares, _ = simulate(rng, pattern, wear)
            still = read(rng, np.zeros_like(shares), wear[0])
            renewed = np.column_stack([days, days[:, -1] + pattern[0]]), np.column_stack([shares, still[:, 0]])
            found = (
                follow(days, shares)[1].any(axis=1),
                follow(*renewed)[1][:, -1],
                follow(days, still)[0]["reached"].notna(),
            )
            cells.append(" / ".join(f"{each.mean():.1%}" for each in found))
        rows.append([name, *cells])
    return markdown_table(["False replacement / replacement found / date without wear", *list(WEARS)[:2]], rows)


def speed(rng: np.random.Generator) -> str:
    days, shares, _ = simulate(rng, PATTERNS["Monthly, 12 values"], WEARS["Even"], 10_000)
    started = time.process_time()
    follow(days, shares)
    return f"{len(days):,} series of {days.shape[1]} values: {time.process_time() - started:.2f} s of CPU"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1001)
    rng = np.random.default_rng(parser.parse_args().seed)
    print(environment("numpy", "pandas"), intervals(rng), widths(rng), mistakes(rng), speed(rng), sep="\n\n")


if __name__ == "__main__":
    main()
