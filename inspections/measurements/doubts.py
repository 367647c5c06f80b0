"""Finds reasons to distrust a value that is within its limit, such as one that is too good. No database."""

import numpy as np
import pandas as pd

from inspections.language.attributes import VERDICT_NAMES
from inspections.language.record_kinds import RecordKind
from inspections.measurements.terms import Doubt, NominalSource

# A value is a typo, or in another unit, if it beats the nominal by over this share and by over a whole allowance.
TOO_GOOD = 0.25
# A new part has this share of its allowance left, at least and at most. A count of breaks starts from none.
LEAST_LEFT, LEAST_LEFT_OF_A_COUNT, MOST_LEFT = 0.5, 0.75, 2.5


def doubts(values: pd.DataFrame, records: pd.DataFrame, settings: pd.DataFrame) -> np.ndarray:
    """A `Doubt` or "" for each value. `values` have `is_over` and `may_be_over`, and their limits."""
    is_resistance = settings["is_known"] & values["unit"].astype(str).str.endswith("Ω")
    better = values["direction"] * (values["nominal"] - values["value"])
    most = np.fmax(TOO_GOOD * values["nominal"].abs(), (values["limit"] - values["nominal"]).abs())
    is_open = ~values["is_over"]
    cases = {
        Doubt.FAILED.value: _is_failed(values, records),
        Doubt.TOO_GOOD.value: settings["is_known"] & (better > most),
        Doubt.BOUND.value: is_open & values["may_be_over"],
        Doubt.ZERO.value: is_open & is_resistance & (values["value"] == 0),
    }
    is_credible = is_open & values["limit"].notna() & ~np.any(list(cases.values()), axis=0)
    # Only a known quantity is sure never to improve. A resistance can be put right, and so may a user's own quantity.
    only_wears = is_credible & settings["is_known"] & ~is_resistance
    is_another, is_healed = _against_earlier(values, settings, is_credible)
    cases |= {Doubt.OTHER_PART.value: only_wears & is_another, Doubt.HEALED.value: only_wears & is_healed}
    return np.select(list(cases.values()), list(cases), "")


def _is_failed(values: pd.DataFrame, records: pd.DataFrame) -> pd.Series:
    """A row's verdict stands beside each of its values, so any value over its limit that day explains it."""
    is_adverse = records["verdict"].isin(VERDICT_NAMES) & (records["verdict"] != "pass")
    is_failed = (is_adverse & (records["record_kind"] == RecordKind.MEASUREMENT)).to_numpy()[values["inspection"]]
    return ~values["is_over"].groupby([values["crane"], values["date"]], dropna=False).transform("any") & is_failed


def _against_earlier(
    values: pd.DataFrame, settings: pd.DataFrame, is_credible: pd.Series
) -> tuple[pd.Series, pd.Series]:
    """Without a stated replacement: whether the value suggests another size of part, and whether it was over before."""
    nominal, is_assumed = values["nominal"], values["nominal_source"] == NominalSource.ASSUMED.value
    allowance = (values["limit"] - nominal.where(settings["has_nominal"], 0)).abs()
    # A first value that lay close to the sheet's limit says nothing of a new part's size.
    usual = (nominal.abs() * settings["site_limit"] / 100).where(is_assumed & settings["site_is_share"])
    left = (values["direction"] * (values["limit"] - values["value"]) / np.fmax(allowance, usual)).round(9)
    sizes = pd.DataFrame({"size": nominal.mask(is_assumed & ~values["limit_is_assumed"]), "allowance": allowance})
    sizes = sizes.where(sizes["size"].notna())

    def differs_from(earlier: pd.DataFrame) -> pd.Series:
        return (nominal - earlier["size"]).abs() > earlier["allowance"]

    is_outsize = (left > MOST_LEFT) & _before(values, left.where(left <= MOST_LEFT).to_frame("left"))["left"].notna()
    is_another = is_outsize | differs_from(_before(values, sizes))
    # Several values of one day may be of several ropes, and fewer may then leave out the worn one.
    measured = values["visit"].groupby(values["visit"]).transform("size")
    when_over = _before(values, sizes.assign(measured=measured).where(values["is_over"]))
    is_not_the_worn_one = differs_from(when_over) | (measured < when_over["measured"])
    least = np.where(values["unit"] == "", LEAST_LEFT_OF_A_COUNT, LEAST_LEFT)
    is_as_new = is_credible & (left >= least) & ~is_outsize & ~is_not_the_worn_one

    by_visit = pd.DataFrame({"over": values["is_over"], "new": is_as_new}).groupby(values["visit"])
    turns = np.select([by_visit["over"].transform("any"), by_visit["new"].transform("all")], [1, 0], np.nan)
    was_over = _before(values, pd.DataFrame({"over": turns}))["over"] == 1
    return is_another | (was_over & is_not_the_worn_one), was_over & ~is_as_new


def _before(values: pd.DataFrame, columns: pd.DataFrame) -> pd.DataFrame:
    """For each value, the last that `columns` had at an earlier visit since the last stated replacement."""
    visits, part = columns.groupby(values["visit"]).last(), values["part"].groupby(values["visit"]).first()
    earlier = visits.groupby(part).ffill().groupby(part).shift()
    return earlier.iloc[values["visit"]].reset_index(drop=True)
