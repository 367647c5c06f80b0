"""Tables for the tests and the benchmark: the classic ARFF sets, and simulated brake readings and inspections."""

import csv
import re

import numpy as np
import pandas as pd

BRAKE_RANGES = {"clearance": (0.5, 2.6), "residual": (0.1, 0.8), "contact": (40, 100), "runout": (0.1, 1.0)}
# The paper's Table 8: for each fault, (above, at most) by channel.
TABLE_8 = {
    "F1": {"clearance": (None, 1.07)},
    "F2": {"clearance": (1.96, None), "contact": (None, 62)},
    "F3": {"clearance": (1.96, None), "contact": (62, None)},
    "F4": {"clearance": (1.07, 1.96), "residual": (None, 0.32)},
    "F5": {"clearance": (1.07, 1.96), "residual": (0.51, None)},
    "F6": {"clearance": (1.07, 1.96), "residual": (0.32, 0.51), "runout": (0.53, None)},
    "F7": {"clearance": (1.07, 1.96), "residual": (0.32, 0.51), "runout": (None, 0.53)},
}


def read_arff(path):
    """The attributes and the class, with categories in their declared order."""
    lines = [line.strip() for line in path.read_text().splitlines()]
    lines = [line for line in lines if line and not line.startswith("%")]
    start = [line.lower() for line in lines].index("@data")
    declared = [re.match(r"@attribute\s+('[^']*'|\S+)\s+(.*)", line, re.IGNORECASE) for line in lines[1:start]]
    cells = zip(*map(_fields, lines[start + 1 :]), strict=True)
    columns = {}
    for (name, kind), column in zip((match.groups() for match in declared), cells, strict=True):
        values = [None if cell == "?" else cell for cell in column]
        nominal = kind.startswith("{")
        columns[name.strip("'")] = pd.Categorical(values, _fields(kind[1:-1])) if nominal else np.array(values, float)
    frame = pd.DataFrame(columns)
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def _fields(line):
    return [field.strip() for field in next(csv.reader([line.strip()], quotechar="'", skipinitialspace=True))]


def brake_readings(n_rows, seed, *, wrong=0.03, balanced=True, idle_channels=0, decimals=None):
    """Readings from Table 8's regions: as many of each fault, or uniform over the channels' ranges."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({name: random.uniform(*ends, n_rows) for name, ends in BRAKE_RANGES.items()})
    faults = random.integers(7, size=n_rows)
    for fault, region in enumerate(TABLE_8.values() if balanced else ()):
        for name, (above, at_most) in region.items():
            low, high = BRAKE_RANGES[name]
            frame.loc[faults == fault, name] = random.uniform(above or low, at_most or high, (faults == fault).sum())
    idle = pd.DataFrame(random.normal(size=(n_rows, idle_channels))).add_prefix("idle_")
    frame = pd.concat([frame, idle], axis=1)
    frame = frame if decimals is None else frame.round(decimals)
    for fault, region in enumerate(TABLE_8.values()):
        inside = [frame[name].between(low or -np.inf, high or np.inf, "right") for name, (low, high) in region.items()]
        faults[np.all(inside, axis=0)] = fault
    faults = np.where(random.random(n_rows) < wrong, (faults + random.integers(1, 7, n_rows)) % 7, faults)
    return frame, pd.Series(pd.Categorical.from_codes(faults, list(TABLE_8)))


def inspections(n_rows, seed, *, wrong=0.05):
    """Ten attributes with four fault values each, a verdict that mostly follows from them, and each row's crane."""
    random = np.random.default_rng(seed)
    neglect = random.beta(2, 6, n_rows)
    faults = (random.random((10, n_rows)) < neglect) * random.integers(1, 5, (10, n_rows))
    verdicts = np.where((faults[8] > 2) | (faults[3] == 1) | ((faults > 0).sum(axis=0) > 4), 2, faults.any(axis=0))
    verdicts = np.where(random.random(n_rows) < wrong, random.integers(3, size=n_rows), verdicts)
    values = ["none", "a", "b", "c", "d"]
    frame = pd.DataFrame({f"B{index + 1}": pd.Categorical.from_codes(row, values) for index, row in enumerate(faults)})
    return frame, pd.Series(pd.Categorical.from_codes(verdicts, ["pass", "P1", "P2"])), np.arange(n_rows) // 3
