"""The items to check first on each crane."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from mining.forecast.history import FADING

MOST_ITEMS = 5
# More than are listed, as some will not apply to a given crane.
COMMON_ITEMS = 8
# How many imagined inspections at its type's rate stand beside a crane's own findings. One finding of a rare item says
# little: with much less than this, real records are forecast worse than by listing the fleet's commonest defects.
TYPE_PRIOR = 16


def typical_rates(parts: Iterable[tuple[pd.DataFrame, pd.DataFrame]]) -> pd.DataFrame:
    """The `rate` of each `equipment_type` and `item`, from the `found` and `cranes` of every part of the fleet."""
    times, inspections = [], []
    for found, cranes in parts:
        types = cranes["equipment_type"].to_numpy()[found["crane"]]
        times.append(found.assign(equipment_type=types).groupby(["equipment_type", "item"]).size())
        inspections.append(cranes.groupby("equipment_type")["inspections"].sum())
    typical = pd.concat(times).groupby(level=[0, 1]).sum().reset_index(name="rate")
    return typical.assign(
        rate=typical["rate"] / typical["equipment_type"].map(pd.concat(inspections).groupby(level=0).sum())
    )


def check_first(
    found: pd.DataFrame, cranes: pd.DataFrame, items: pd.DataFrame, lacks: np.ndarray, typical: pd.DataFrame
) -> pd.DataFrame:
    """`crane`, `item` and the `times` it was found there, each crane's most pressing first.

    Major hazards that the crane has had come first, all of them. Then come its own defects, the recent above the old,
    blended with those common on its type.

    - `found` has `crane`, `item` and `back`: how many of the crane's inspections have come since.
    - `cranes` has each crane's `equipment_type` as a code and its number of `inspections`.
    - `items` has each item's `attribute` (-1 for none), `severity` and whether it `is_major`.
    - `lacks` says for each crane and attribute that it does not apply.
    - `typical` is as `typical_rates` gives it.
    """
    types = cranes["equipment_type"].to_numpy()
    found = found.assign(equipment_type=types[found["crane"]], weight=FADING ** found["back"])
    own = found.groupby(["crane", "equipment_type", "item"])["weight"].agg(times="size", weight="sum").reset_index()
    own = own.merge(typical, on=["equipment_type", "item"])
    listed = pd.concat([own, _common(typical, types, items, lacks)]).drop_duplicates(["crane", "item"])
    listed = listed.assign(
        is_hazard=items["is_major"].to_numpy()[listed["item"]] & (listed["times"] > 0),
        score=(listed["weight"] + TYPE_PRIOR * listed["rate"]).round(9),
        severity=items["severity"].to_numpy()[listed["item"]],
    )
    order = np.lexsort([listed["item"], -listed["severity"], -listed["score"], ~listed["is_hazard"], listed["crane"]])
    listed = listed.iloc[order].reset_index(drop=True)
    kept = (listed.groupby("crane").cumcount() < MOST_ITEMS) | listed["is_hazard"]
    return listed.loc[kept, ["crane", "item", "times"]]


def _common(typical: pd.DataFrame, types: np.ndarray, items: pd.DataFrame, lacks: np.ndarray) -> pd.DataFrame:
    commonest = typical.sort_values("rate", ascending=False, kind="stable").groupby("equipment_type").head(COMMON_ITEMS)
    common = pd.DataFrame({"crane": np.arange(len(types)), "equipment_type": types}).merge(commonest)
    attribute = items["attribute"].to_numpy()[common["item"]]
    return common[(attribute < 0) | ~lacks[common["crane"], attribute]].assign(times=0, weight=0.0)
