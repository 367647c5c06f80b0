"""Print the figures of docs/methods/wear-and-drift.md: python -m benchmarks.wear_and_drift [PART ...] [--seed N]

The parts are wear, drift, rig and speed. All but the rig are simulated.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from benchmarks.timing import environment, interleaved, markdown_table, milliseconds
from mining.brakes.diagnosis.drift import assess_drift
from mining.brakes.diagnosis.wear import Wear, assess_wear, trend_points

RIG = Path(__file__).resolve().parents[2] / "shared/data/sensors/hydraulic_cycles.csv"
START = 20_000.0
# Days from one log to the next, the hours that each lasts, and how many there are.
PATTERNS = {
    "Unbroken, 7 days": (1, 24, 7),
    "Unbroken, 30 days": (1, 24, 30),
    "Unbroken, 180 days": (1, 24, 180),
    "10 minutes a day, 60 days": (1, 1 / 6, 60),
    "8 hours a week, 12 logs": (7, 8, 12),
    "1 hour in 60 days, 4 logs": (60, 1, 4),
    "1 day in 60 days, 6 logs": (60, 24, 6),
    "3 days in 60 days, 4 logs": (60, 72, 4),
}
NOISES = {"white": (), "AR": ("AR",), "daily": ("daily",), "per log": ("log",), "all": ("AR", "daily", "log")}
# How many channels, their level, a unit of noise, a season's swing each way, and a fault's change.
FEATURES = {
    "clearance": (8, 1.4, 0.02, 0.02, 0.6),
    "force": (8, 40_000, 600, 400, -10_000),
    "shoe_temperature": (8, 45, 2, 10, 40),
    "contact_area": (4, 80, 1, 0, -20),
    "runout": (2, 0.3, 0.01, 0, 0.2),
    "idle_time": (2, 0.2, 0.005, 0.005, 0.1),
    "residual_pressure": (1, 0.35, 0.01, 0.01, 0.15),
    "oil_temperature": (1, 40, 1.5, 6, 30),
}
# Days from one log to the next, hours of each, healthy days, and the days in which a fault grows to its full size.
WATCHES = {
    "Unbroken, 14 healthy days": (1, 24, 14, 60),
    "10 minutes a day, 30 healthy days": (1, 1 / 6, 30, 60),
    "10 minutes a day, 5 healthy days": (1, 1 / 6, 5, 60),
    "8 hours a week, 8 healthy logs": (7, 8, 56, 60),
    "1 day in 60 days, 5 healthy logs": (60, 24, 300, 360),
}


def sampled(random: np.random.Generator, every: float, hours: float, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The day of each point, and the log that it belongs to. Short logs begin at any hour of a shift."""
    within = np.arange(0, hours, max(hours / 24, 1 / 6)) / 24
    begins = START + every * np.arange(count) + (hours < 24) * random.uniform(0.3, 0.6, count)
    return (begins[:, None] + within).ravel(), np.repeat(np.arange(count), len(within))


def noise(random: np.random.Generator, days: np.ndarray, logs: np.ndarray, kinds: tuple[str, ...]) -> np.ndarray:
    """White noise of 0.5, plus any of: AR of 1 with a memory of two days, a daily wave of 1.5, an offset of 1 a log."""
    total = random.normal(0, 0.5, len(days))
    if "AR" in kinds:
        ticks, kept = ((days - days[0]) * 8).astype(int) + 80, np.exp(-1 / 16)
        total += lfilter([(1 - kept**2) ** 0.5], [1, -kept], random.normal(size=ticks[-1] + 1))[ticks]
    if "daily" in kinds:
        total += 1.5 * np.sin(2 * np.pi * (days + random.random()))
    if "log" in kinds:
        total += random.normal(size=logs[-1] + 1)[logs]
    return total


def worn(random: np.random.Generator, pattern: str, kinds: tuple[str, ...], wear: float) -> tuple[np.ndarray, float]:
    """Points that rise from 1 mm by `wear` in all, and the rate."""
    days, logs = sampled(random, *PATTERNS[pattern])
    rate = wear / (days[-1] - START)
    return np.column_stack([days, 1 + rate * (days - START) + 0.02 * noise(random, days, logs, kinds)]), rate


def quickening(random: np.random.Generator, pattern: str, wear: float) -> tuple[np.ndarray, float]:
    """Points with all noises that rise from 1 mm as the square of time, and the day on which they reach 2 mm."""
    points, _ = worn(random, pattern, NOISES["all"], 0)
    span = points[-1, 0] - START
    points[:, 1] += wear * ((points[:, 0] - START) / span) ** 2
    return points, START + span / wear**0.5


def covers(wear: Wear, day: float) -> bool:
    return wear.projection is not None and wear.projection.earliest <= day <= (wear.projection.latest or np.inf)


def share(flags: list[bool]) -> str:
    return f"{np.mean(flags):.0%}" if flags else "–"


def dated_and_held(cases: list[tuple[np.ndarray, float]]) -> str:
    found = [(assess_wear(points, None, 2), day) for points, day in cases]
    dated = [covers(wear, day) for wear, day in found if wear.projection]
    return f"{len(dated) / len(cases):.0%} / {share(dated)}"


def wear_tables(seed: int, runs: int = 200) -> Iterator[str]:
    random, grid, others = np.random.default_rng(seed), [], []
    for pattern in PATTERNS:
        cells = []
        for kinds in NOISES.values():
            cases = [worn(random, pattern, kinds, random.uniform(0.3, 0.8)) for _ in range(runs)]
            cells.append(dated_and_held([(points, START + 1 / rate) for points, rate in cases]))
        cells.append(dated_and_held([quickening(random, pattern, random.uniform(0.3, 0.8)) for _ in range(runs)]))
        grid.append([pattern, *cells])
        seen = defaultdict(list)
        for _ in range(runs):
            points, _ = worn(random, pattern, NOISES["all"], random.uniform(0.3, 0.8))
            wear = assess_wear(points, None, 2)
            seen["steady"].append(wear.outlook == "steady")
            seen["jumped"].append(wear.jumped)
            cut = random.integers(len(points) // 4, len(points) * 3 // 4)
            points[cut:, 1] -= random.uniform(0.3, 0.6)
            seen["restarted"].append(abs(len(points) - int(cut) - len(assess_wear(points, None, 2).points)) <= 1)
            unworn = assess_wear(worn(random, pattern, NOISES["all"], 0)[0], None, 2)
            seen["dated"].append(unworn.outlook == "projected")
            seen["calm"].append(unworn.outlook == "steady")
        others.append([pattern, *map(share, seen.values())])
    yield markdown_table(["Given a date / interval holds", *NOISES, "all, quickening"], grid)
    headings = ["Wear called steady", "False jump", "Adjustment found", "No wear: dated", "No wear: steady"]
    yield markdown_table(["All noises", *headings], others)


def healthy_hoist(random: np.random.Generator, days: np.ndarray, logs: np.ndarray) -> dict[str, np.ndarray]:
    """34 channels. Those of a feature share the season and one noise, and each has an offset and a noise of its own."""
    season, points = np.sin(2 * np.pi * (days / 365 + random.random())), {}
    for feature, (count, level, unit, swing, _) in FEATURES.items():
        shared = level + swing * season + unit * noise(random, days, logs, NOISES["all"])
        for number in range(1, count + 1):
            own = unit * (random.normal(0, 2) + 0.7 * noise(random, days, logs, NOISES["all"]))
            points[f"{feature}_{number}" if count > 1 else feature] = np.column_stack([days, shared + own])
    return points


def flagged(points: dict[str, np.ndarray], healthy: tuple[float, float], today: float) -> list[str]:
    known = {key: each[: each[:, 0].searchsorted(today)] for key, each in points.items()}
    return [drift.key for drift in assess_drift(known, healthy, {}) if drift.verdict == "drifting"]


def drift_tables(seed: int, runs: int = 60) -> Iterator[str]:
    """Each hoist is looked at 12 times, 6 if its logs are rare: as it is, and with a fault growing in one channel."""
    random, rows = np.random.default_rng(seed), []
    for name, (every, hours, healthy_days, growth) in WATCHES.items():
        healthy, steps = (START, START + healthy_days - 1e-6), min(12, growth // every)
        false, delays, accused = [], [], []
        for _ in range(runs):
            days, logs = sampled(random, every, hours, (healthy_days + max(growth, 180)) // every)
            points = healthy_hoist(random, days, logs)
            false.append(
                [bool(flagged(points, healthy, day)) for day in np.linspace(healthy[1], days[-1], steps + 1)[1:]]
            )
            key = str(random.choice(list(points)))
            points[key][:, 1] += FEATURES[key.rstrip("_12345678")][4] * np.maximum(days - healthy[1], 0) / growth
            for delay in growth * np.arange(1, steps) / steps:
                if key in (keys := flagged(points, healthy, healthy[1] + delay)):
                    delays.append(delay)
                    accused.append(len(keys) > 1)
                    break
        rates = [f"{np.mean(false):.1%}", share([any(each) for each in false]), f"{len(delays) / runs:.0%}"]
        rows.append([name, *rates, f"{np.median(delays):.0f} of {growth}", share(accused)])
    headings = ["Looks with a false flag", "Hoists ever", "Found in time", "Median delay, days", "With another flag"]
    yield markdown_table(["Logs", *headings], rows)


def rig_tables(_: int) -> Iterator[str]:
    """Each of the three long runs of one condition gives a healthy period, and is followed to the cooler's change."""
    rig = pd.read_csv(RIG)
    labels = rig[["cooler", "valve", "pump_leak", "accumulator"]]
    channels = {f"other:{name}": rig[name].to_numpy(float) for name in rig.columns[1:69]}
    spells = labels.groupby(labels.diff().any(axis=1).cumsum()).groups.values()
    ends = [int(rows[-1]) for rows in spells if len(rows) >= 10]
    long_ends = [int(rows[-1]) for rows in spells if len(rows) >= 200]
    rows = []
    for clock, cycle in (("As run, a minute", 1 / 1440), ("An hour", 1 / 24), ("A day", 1.0)):
        days = START + cycle * np.arange(len(rig))
        # Sections of 200 cycles keep a point for each cycle, unless cycles are under ten minutes apart.
        cuts = [slice(first, first + 200) for first in range(0, len(rig), 200)]
        parts = [trend_points(days[cut], {key: values[cut] for key, values in channels.items()}) for cut in cuts]
        points = {key: np.concatenate([part[key] for part in parts]) for key in channels}
        seen: dict[str, list[bool]] = defaultdict(list)
        for end in long_ends:
            healthy = (days[end - 149] - cycle / 2, days[end - 50] + cycle / 2)
            later = [last for last in ends if last > end and labels.cooler[last] == labels.cooler[end]]
            for last in [*range(end - 40, end + 1, 10), *later]:
                changed = [str(name) for name in labels if labels[name][last] != labels[name][end]]
                kind = "several" if len(changed) > 1 else changed[0] if changed else "same" if last <= end else "back"
                seen[kind].append(bool(flagged(points, healthy, days[last] + cycle / 2)))
            if end != long_ends[-1]:
                last = long_ends[long_ends.index(end) + 1]
                seen["cooler"].append(bool(flagged(points, healthy, days[last] + cycle / 2)))
        kinds = ["same", "back", "valve", "pump_leak", "accumulator", "several", "cooler"]
        rows.append([clock, *(f"{sum(seen[kind])} of {len(seen[kind])}" for kind in kinds)])
    headings = ["False: same run", "False: hours later", "Valve", "Pump", "Accumulator", "Several", "Cooler"]
    yield markdown_table(["A cycle counts as", *headings], rows)


def speed_tables(seed: int) -> Iterator[str]:
    random = np.random.default_rng(seed)
    days, seconds = START + np.linspace(0, 365, 100_000), START + np.arange(30_000) / 86_400
    points = healthy_hoist(random, days, (days - START).astype(int))
    section = {key: np.where(np.arange(30_000) % 120 < 90, random.normal(size=30_000), np.nan) for key in points}
    work: dict[str, Callable[[], object]] = {
        "Points of 30,000 readings": lambda: trend_points(seconds, section),
        "Wear of 100,000 points": lambda: [assess_wear(each, None, 1e9) for each in points.values()],
        "Drift of 100,000 points": lambda: assess_drift(points, (START, START + 30), {}),
    }
    yield markdown_table(
        ["34 channels", "ms"], [(name, milliseconds(best)) for name, best in interleaved(work).items()]
    )
    yield environment("numpy")


def main() -> None:
    parts: dict[str, Callable[[int], Iterator[str]]] = {
        "wear": wear_tables,
        "drift": drift_tables,
        "rig": rig_tables,
        "speed": speed_tables,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    for part in options.parts:
        for table in parts[part](options.seed):
            print(table, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
