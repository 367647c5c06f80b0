"""The breakdowns among the records, and the cranes, as columns. Cranes and items have their numbers in `Results`."""

import numpy as np
import pandas as pd

from inspections.columns import read_frame
from inspections.keys import all_folded
from inspections.language.kinds import RecordKind
from inspections.models import Inspection
from inspections.spellings import one_spelling
from mining.reliability.downtime import own_hours
from mining.reliability.periods import NOWHERE
from mining.reports.register import crane_details, retirement_days
from mining.reports.results import NO_DAY, Results

HOUR = np.timedelta64(1, "h")
FIELDS = ("start_time", "downtime_hours", "cost", "location", "mechanism")


def crane_frame(results: Results) -> pd.DataFrame:
    """What `periods_at_risk` and `forecast_breakdowns` ask of each crane, and its `plant`."""
    details, latest = crane_details(results), results.details.iloc[results.last]
    plant, owner = details["location"].to_numpy(dtype=object), latest["owner"].to_numpy(dtype=object, na_value="")
    home = pd.factorize(np.array(all_folded((owner + "\x1f" + plant).tolist()), dtype=object))[0]
    equipment_type = latest["equipment_type"].cat.codes.to_numpy(dtype=np.int64)
    has_home = ((plant != "") | (owner != "") | results.is_registered) & _is_like_the_logged(results, equipment_type)
    by_person, by_register = retirement_days(results)
    columns = {
        "plant": plant,
        "home": np.where(has_home, home, NOWHERE),
        "location": np.where(plant != "", home, NOWHERE),
        "equipment_type": equipment_type,
        "made_day": _days(details["made_on"].to_numpy()),
        # A register does not say since when, so such a crane is at risk only up to its last breakdown.
        "out_day": np.where(np.isnat(by_person) & ~np.isnat(by_register), -np.inf, _days(by_person)),
        # A registered crane would be known even if it had never broken down.
        "known_day": np.where(results.is_registered, -np.inf, np.nan),
    }
    return pd.DataFrame(columns)


def _is_like_the_logged(results: Results, equipment_type: np.ndarray) -> np.ndarray:
    """Whether a crane of its type has a breakdown, among those that the site knows in the same way.

    A log of bridge cranes says nothing of the plant's tower cranes. Nor does one whose codes match none of the
    register's say that the registered cranes never broke down.
    """
    named = results.crane >= 0
    is_known = np.bincount(
        results.crane[named & (results.is_inspection | results.is_register)], None, len(equipment_type)
    )
    sort = equipment_type * 2 + (is_known > 0)
    return np.isin(sort, sort[results.crane[named & results.is_breakdown]])


def _days(dates: np.ndarray) -> np.ndarray:
    return (dates - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")


def breakdown_frame(results: Results, cranes: pd.DataFrame) -> pd.DataFrame:
    """A row for each, in order of date. `item` is its part or -1, and `hours` its downtime as stated."""
    at = np.flatnonzero(results.is_breakdown)
    ids, crane, day = results.rows["id"].to_numpy()[at], results.crane[at], results.day[at]
    # Not only the current ones: an import may have replaced some since the records were read.
    stored = Inspection.objects.filter(record_kind=RecordKind.BREAKDOWN, pk__range=_bounds(ids))
    stated = read_frame(stored, FIELDS).set_index("id").loc[ids].reset_index()
    rows = pd.DataFrame(
        {
            "id": ids,
            "crane": crane,
            "day": day,
            "is_placed": (crane >= 0) & (day != NO_DAY),
            "upload": results.rows["upload"].to_numpy()[at],
            "item": _parts(results)[at],
            "start": np.where(day == NO_DAY, np.nan, day * 24 + stated["start_time"].to_numpy() / HOUR),
            "hours": stated["downtime_hours"],
            "cost": stated["cost"],
            "plant": _plants(stated["location"], np.append(cranes["plant"], "")[crane]),
            "mechanism": one_spelling(stated["mechanism"]),
        }
    )
    return rows.assign(own_hours=own_hours(rows))


def _bounds(ids: np.ndarray) -> tuple[int, int]:
    return (int(ids.min()), int(ids.max())) if len(ids) else (0, 0)


def _parts(results: Results) -> np.ndarray:
    """For each record, the first item of the catalogue that it names, else the first under its own name, else -1."""
    defects = results.records.defects
    rows, items = defects["inspection"].to_numpy(), defects["item"].to_numpy()
    order = np.lexsort([~results.items["is_graded"].to_numpy()[items], rows])
    first = order[np.diff(rows[order], prepend=-1) != 0]
    parts = np.full(len(results.rows), -1)
    parts[rows[first]] = items[first]
    return parts


def _plants(stated: pd.Series, of_crane: np.ndarray) -> pd.Categorical:
    """Where the crane was at the time, if the log says: cranes are moved, and plants renamed."""
    return one_spelling(pd.Series(np.where(stated != "", stated.to_numpy(dtype=object), of_crane), dtype="category"))
