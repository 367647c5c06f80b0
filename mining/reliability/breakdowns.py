"""The breakdowns among the records, and the cranes, as columns. Cranes and items go by their numbers."""

import numpy as np
import pandas as pd

from inspections.frames.columns import read_frame
from inspections.frames.names import one_spelling
from inspections.language.record_kinds import RecordKind
from inspections.models import Inspection
from inspections.tabular.text import all_spaceless
from mining.fleet.cranes.register import crane_details, retirement_days
from mining.fleet.defects.results import NO_DAY, Results
from mining.reliability.downtime import own_hours
from mining.reliability.periods import NOWHERE

HOUR = np.timedelta64(1, "h")
FIELDS = ("start_time", "downtime_hours", "cost", "location", "mechanism")


def crane_facts(results: Results) -> pd.DataFrame:
    """What `crane_frame` needs of each crane's own records."""
    details, latest = crane_details(results), results.details.iloc[results.last]
    by_person, by_register = retirement_days(results)

    def has(is_of_kind: np.ndarray) -> np.ndarray:
        return np.bincount(results.crane[is_of_kind & (results.crane >= 0)], minlength=len(latest)) > 0

    columns = {
        "plant": details["location"].to_numpy(dtype=object),
        "owner": latest["owner"].cat.codes.to_numpy(),
        "equipment_type": latest["equipment_type"].cat.codes.to_numpy(dtype=np.int64),
        "is_registered": results.is_registered,
        "is_known": has(results.is_inspection | results.is_register),
        "has_broken_down": has(results.is_breakdown),
        "made_day": _days(details["made_on"].to_numpy()),
        # A register gives no date of retirement, so such a crane is at risk only up to its last breakdown.
        "out_day": np.where(np.isnat(by_person) & ~np.isnat(by_register), -np.inf, _days(by_person)),
    }
    return pd.DataFrame(columns)


def crane_frame(facts: pd.DataFrame) -> pd.DataFrame:
    """What `periods_at_risk` and `forecast_breakdowns` ask of each crane, and its `plant`."""
    plant, plants = pd.factorize(facts["plant"])
    same_plant = pd.factorize(np.array(all_spaceless(plants.tolist()), dtype=object))[0][plant]
    home = pd.factorize(facts["owner"].to_numpy(dtype=np.int64) * len(plants) + same_plant)[0]
    has_plant = facts["plant"] != ""
    has_home = (has_plant | (facts["owner"] >= 0) | facts["is_registered"]) & _is_like_the_logged(facts)
    return facts[["plant", "equipment_type", "made_day", "out_day"]].assign(
        home=np.where(has_home, home, NOWHERE),
        location=np.where(has_plant, home, NOWHERE),
        # A registered crane would be known even if it had never broken down.
        known_day=np.where(facts["is_registered"], -np.inf, np.nan),
    )


def _is_like_the_logged(facts: pd.DataFrame) -> pd.Series:
    """Whether any crane of the same type, and with the same `is_known`, has a logged breakdown.

    A log of bridge cranes says nothing of the plant's tower cranes. Nor does one whose codes match none of the
    register's say that the registered cranes never broke down.
    """
    sort = facts["equipment_type"] * 2 + facts["is_known"]
    return sort.isin(sort[facts["has_broken_down"]].unique())


def _days(dates: np.ndarray) -> np.ndarray:
    return (dates - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")


def breakdown_rows(results: Results) -> pd.DataFrame:
    """A row for each, with its place among the records. `item` is its part or -1."""
    rows = results.rows[["id", "upload"]].join(results.places.rename(columns={"day": "stated_day"}))
    return rows.assign(crane=results.crane, day=results.day, item=results.records.first_items())[results.is_breakdown]


def breakdown_frame(rows: pd.DataFrame, cranes: pd.DataFrame) -> pd.DataFrame:
    """All `breakdown_rows` in order of date, with what their logs state. `hours` is the downtime as stated."""
    ids, crane, day = (rows[name].to_numpy() for name in ("id", "crane", "day"))
    stored = Inspection.objects.filter(record_kind=RecordKind.BREAKDOWN, pk__range=_bounds(ids))
    stated = read_frame(stored, FIELDS).set_index("id").loc[ids].reset_index()
    rows = rows.assign(
        is_placed=(crane >= 0) & (day != NO_DAY),
        start=np.where(day == NO_DAY, np.nan, day * 24 + stated["start_time"].to_numpy() / HOUR),
        hours=stated["downtime_hours"],
        cost=stated["cost"],
        plant=_plants(stated["location"], np.append(cranes["plant"], "")[crane]),
        mechanism=one_spelling(stated["mechanism"]),
    )
    return rows.assign(own_hours=own_hours(rows))


def _bounds(ids: np.ndarray) -> tuple[int, int]:
    return (int(ids.min()), int(ids.max())) if len(ids) else (0, 0)


def _plants(stated: pd.Series, of_crane: np.ndarray) -> pd.Categorical:
    """Where the crane was at the time, if the log says: cranes are moved, and plants renamed."""
    return one_spelling(pd.Series(np.where(stated != "", stated.to_numpy(dtype=object), of_crane), dtype="category"))
