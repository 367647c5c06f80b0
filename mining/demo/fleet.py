"""Simulated cranes and their inspections, with patterns planted for the mining to find. No Django."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from inspections.language.catalogue import shipped_catalogue


class CraneType(NamedTuple):
    name_en: str
    name_zh: str
    share: float
    years_between: int
    # Attributes and items that such a crane does not have.
    lacks: set[str]


class Pattern(NamedTuple):
    """Where all of `causes` are found, so is `effect`, with this chance."""

    causes: tuple[str, ...]
    effect: str
    chance: float


TYPES = [
    CraneType("Bridge crane", "桥式起重机", 0.35, 2, {"hydraulic", "boom", "moment_limiter", "wind_lock"}),
    CraneType("Gantry crane", "门式起重机", 0.25, 2, {"hydraulic", "boom", "moment_limiter"}),
    CraneType("Tower crane", "塔式起重机", 0.25, 1, {"main_girder", "load_limiter"}),
    CraneType("Mobile crane", "流动式起重机", 0.15, 1, {"track", "rail_gnawing", "main_girder", "wind_lock"}),
]
OWNERS = {"Port": "港务", "Steel": "钢铁", "Shipyard": "船厂", "Builders": "建工", "Logistics": "物流", "Power": "电力"}

# The chance of each defect on an average crane.
RATES = {
    "use_records": 0.17, "inspection_report": 0.04, "capacity_marking": 0.08, "clearances": 0.02,
    "cab_extinguisher": 0.07, "cab_floor": 0.03, "main_girder": 0.015, "boom": 0.02, "structural_bolts": 0.04,
    "rail_fastenings": 0.14, "rail_joints": 0.02, "hook_latch": 0.08, "wire_rope": 0.05, "sheaves": 0.02,
    "wiring": 0.13, "earthing": 0.04, "zero_position_protection": 0.02, "hydraulic_leak": 0.16,
    "hydraulic_hoses": 0.03, "hoist_brake": 0.03, "height_limit": 0.03, "long_travel_limit": 0.04,
    "long_travel_brake": 0.02, "buffers": 0.04, "load_limiter": 0.006, "moment_limiter": 0.006,
    "emergency_stop": 0.005, "wind_lock": 0.005, "rail_gnawing": 0.02, "abnormal_running": 0.03,
}  # fmt: skip
PATTERNS = [
    Pattern(("rail_fastenings",), "rail_gnawing", 0.8),
    Pattern(("wiring",), "height_limit", 0.8),
    Pattern(("hydraulic_leak",), "structural_bolts", 0.75),
]
YEARS = 8
DAYS_TO_RECTIFY = 30
VERDICT_NOISE = 0.04
NOT_TESTED_CHANCE = 0.02


@dataclass(frozen=True)
class Fleet:
    """`defects`, `applies` and `tested` have a row for each of `inspections`, and a column for each of `RATES`."""

    inspections: pd.DataFrame
    defects: pd.DataFrame
    applies: pd.DataFrame
    tested: pd.DataFrame
    chinese: bool


def simulate_fleet(cranes: int, seed: int = 0, *, until: date = date(2025, 12, 31), chinese: bool = False) -> Fleet:
    """About 5.4 inspections for each crane, over the `YEARS` up to `until`."""
    random = np.random.default_rng(seed)
    kind = random.choice(len(TYPES), cranes, p=[crane_type.share for crane_type in TYPES])
    owner = random.integers(len(OWNERS), size=cranes)
    age_at_start = random.integers(1, 20, cranes)

    years_between = np.array([crane_type.years_between for crane_type in TYPES])[kind]
    # A few cranes are late for their next inspection.
    days_since_last = (random.uniform(0, 1.06, cranes) * 365 * years_between).astype(int)
    crane, visits_ago = (axis.ravel() for axis in np.indices((cranes, YEARS)))
    days_ago = days_since_last[crane] + visits_ago * 365 * years_between[crane]
    order = np.argsort(-days_ago, kind="stable")
    order = order[days_ago[order] < YEARS * 365]
    crane, days_ago = crane[order], days_ago[order]

    items = shipped_catalogue().items
    has = np.array([[not {key, items[key].attribute} & each.lacks for key in RATES] for each in TYPES])
    applies = pd.DataFrame(has[kind[crane]], columns=list(RATES))
    tested = applies.copy()
    tested.loc[random.random(len(crane)) < NOT_TESTED_CHANCE, ["rail_gnawing", "abnormal_running"]] = False
    wear = 0.7 + 0.022 * (age_at_start[crane] + YEARS - days_ago / 365)
    defects = simulate_defects(random, crane, wear * np.linspace(0.75, 1.25, len(OWNERS))[owner[crane]], tested)

    verdicts = simulate_verdicts(random, defects)
    day = np.datetime64(until, "D") - days_ago
    owners = [f"示例{zh}" if chinese else f"Example {en}" for en, zh in OWNERS.items()]
    makers = [f"示例制造厂{letter}" if chinese else f"Example Maker {letter}" for letter in "ABCD"]
    types = [each.name_zh if chinese else each.name_en for each in TYPES]
    inspections = pd.DataFrame(
        {
            "report_no": [f"SIM-{number:07}" for number in range(1, len(crane) + 1)],
            "equipment_code": np.array([f"QZ-{number:05}" for number in range(1, cranes + 1)], dtype=object)[crane],
            "owner": np.array(owners, dtype=object)[owner[crane]],
            "maker": np.array(makers, dtype=object)[random.integers(len(makers), size=cranes)[crane]],
            "equipment_type": np.array(types, dtype=object)[kind[crane]],
            "made_on": np.datetime64(until, "D") - (YEARS + age_at_start[crane]) * 365,
            "date": day,
        }
    )
    return Fleet(with_verdicts(inspections, verdicts), defects, applies, tested, chinese)


def with_verdicts(inspections: pd.DataFrame, verdicts: np.ndarray) -> pd.DataFrame:
    deadline = inspections["date"] + np.timedelta64(DAYS_TO_RECTIFY, "D")
    return inspections.assign(verdict=verdicts, deadline=deadline.where(verdicts != "pass"))


def simulate_defects(
    random: np.random.Generator, crane: np.ndarray, strain: np.ndarray, tested: pd.DataFrame
) -> pd.DataFrame:
    found = {}
    for key, rate in RATES.items():
        # Each crane has weak spots of its own, which come back year after year.
        weakness = random.gamma(1.2, 1 / 1.2, crane.max() + 1)[crane]
        found[key] = (random.random(len(crane)) < rate * weakness * strain) & tested[key]
    for causes, effect, chance in PATTERNS:
        caused = np.all([found[cause] for cause in causes], axis=0) & (random.random(len(crane)) < chance)
        found[effect] |= caused & tested[effect]
    return pd.DataFrame(found)


def simulate_verdicts(random: np.random.Generator, defects: pd.DataFrame) -> np.ndarray:
    items = shipped_catalogue().items
    hazard = defects[[key for key in RATES if items[key].major_hazard]].any(axis=1)
    serious = defects[[key for key in RATES if items[key].severity == 3]].any(axis=1)
    serious ^= random.random(len(defects)) < VERDICT_NOISE
    return np.select([~defects.any(axis=1), hazard, serious], ["pass", "fail", "P2"], "P1").astype(object)
