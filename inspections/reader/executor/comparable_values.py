"""Rewrites values so that they can be judged against one limit: splits ranges, and turns a loss into a size."""

import numpy as np
import pandas as pd

from inspections.language.measurements.quantities import DOWN, UP, known_quantities, quantity_named

# The word added to the position for each end of a range, in Chinese and in English.
_ENDS = {UP: ("上限", "max"), DOWN: ("下限", "min")}


def against_each_end(values: pd.DataFrame, name: str) -> pd.DataFrame:
    """Copies each value that has a range into two series, one for each end, as a series has only one limit."""
    is_between = (values["low"].notna() & values["high"].notna()).to_numpy()
    between, frames = values[is_between], [values[~is_between]]
    for way, words in _ENDS.items() if len(between) else ():
        position = (between["position"] + f" {words[name.isascii()]}").str.strip()
        frames.append(between.assign(limit=between["high" if way == UP else "low"], direction=way, position=position))
    return pd.concat([each for each in frames if len(each)], ignore_index=True).drop(columns=["low", "high"])


def as_size_left(values: pd.DataFrame, name: str, unit: str) -> pd.DataFrame:
    """Turns a loss into the size that is left: a 30 mm flange that has lost 18 mm is 12 mm thick."""
    loss = quantity_named(f"{name}(%)") if unit in ("", "mm") else None
    if not loss or not loss.quantity or not loss.quantity.loss_of:
        return values
    size = known_quantities()[loss.quantity.loss_of]
    left, limit = ((values["nominal"] + size.direction * values[each]).round(9) for each in ("value", "limit"))
    rows = (left > 0) & (values["value"] >= 0) & (values["bound"] == 0)
    sized = values.assign(quantity=size.key, unit=size.unit, value=left, limit=limit, direction=0)
    sized["name"] = size.name_en if name.isascii() else size.name_zh
    sized["position"] = (values["position"] + f" {loss.position}").str.strip()
    # Where the value stays a loss, the size when new is not its nominal value.
    return pd.concat([sized[rows], values[~rows].assign(nominal=np.nan)], ignore_index=True)
