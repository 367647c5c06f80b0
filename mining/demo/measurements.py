"""Simulated measurements of parts that wear, a few of them near or over their limits. No Django."""

from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from inspections.language.measurements.quantities import known_quantities
from mining.demo.fleet import Fleet
from mining.demo.wording import Words, headed


class Planted(NamedTuple):
    """By its last measurement, the part has `used` this share of the way from its nominal value to its limit."""

    crane: int
    quantity: str
    used: float


# The sizes in millimetres that parts come in.
NOMINALS = {"rope_diameter": (20, 24, 28, 32), "hook_opening": (90, 120, 150), "brake_lining": (10, 12, 16)}
OVER = Planted(0, "rope_diameter", 1.06)
NEAR = [Planted(1, "rope_diameter", 0.96), Planted(2, "rope_diameter", 0.93), Planted(3, "brake_lining", 0.95)]
REPLACED = Planted(4, "rope_diameter", 0.2)
VISITS, DAYS_APART = 12, 60
# Counted from the first visit, 0.
REPLACED_AT = 8
NOISE = 0.01

HEADINGS = {
    "equipment_code": Words("Equipment code", "设备代码"),
    "date": Words("Date", "测量日期"),
    "name": Words("Parameter", "测量项目"),
    "nominal": Words("Nominal", "公称值"),
    "value": Words("Measured value", "实测值"),
    "unit": Words("Unit", "单位"),
    "verdict": Words("Result", "结论"),
    "remark": Words("Remarks", "备注"),
}
PASS, NEW_ROPE = Words("Pass", "合格"), Words("Replaced", "已更换")
_STREAM = 3


def measurement_sheet(fleet: Fleet, codes: pd.Series, seed: int, until: date) -> pd.DataFrame:
    """A row for each value. Each says pass, even the one over its limit. `Planted.crane` is a position in `codes`."""
    random = np.random.default_rng([seed, _STREAM])
    days_ago = random.integers(1, DAYS_APART // 2, (len(codes), 1)) + DAYS_APART * np.arange(VISITS)[::-1]
    visits = pd.DataFrame(
        {"equipment_code": np.repeat(codes.to_numpy(), VISITS), "date": np.datetime64(until, "D") - days_ago.ravel()}
    )
    sheet = pd.concat([visits.assign(**_series(random, fleet, key, len(codes))) for key in NOMINALS])
    sheet = sheet.sort_values(["date", "equipment_code"], kind="stable").assign(verdict=PASS.of(fleet))
    return headed(sheet, HEADINGS, fleet)


def _series(random: np.random.Generator, fleet: Fleet, key: str, cranes: int) -> dict[str, Any]:
    """The columns of one quantity, crane after crane."""
    quantity = known_quantities()[key]
    used_at_last = random.uniform(0.15, 0.7, cranes)
    for planted in (OVER, *NEAR):
        if planted.quantity == key:
            used_at_last[planted.crane] = planted.used
    used = used_at_last[:, None] * np.linspace(0.1, 1, VISITS)
    is_new = np.zeros(used.shape, dtype=bool)
    if REPLACED.quantity == key:
        old, new = np.linspace(0.1, 0.9, REPLACED_AT), np.linspace(0, REPLACED.used, VISITS - REPLACED_AT)
        used[REPLACED.crane], is_new[REPLACED.crane, REPLACED_AT] = np.concatenate([old, new]), True
    used += random.normal(0, NOISE, used.shape)
    nominal = np.repeat(random.choice(NOMINALS[key], cranes), VISITS)
    return {
        "name": Words(quantity.name_en, quantity.name_zh).of(fleet),
        "nominal": nominal,
        "value": (nominal * (1 + quantity.direction * quantity.limit / 100 * used.ravel())).round(2),
        "unit": quantity.unit,
        "remark": np.where(is_new.ravel(), NEW_ROPE.of(fleet), ""),
    }
