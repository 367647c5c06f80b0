"""When each crane's next statutory inspection is due, and by when its next self-check should have come."""

import numpy as np
import pandas as pd

from mining.fleet.cranes.intervals import LONGEST_INTERVAL_MONTHS, Intervals
from mining.fleet.defects import rules
from mining.fleet.defects.results import NO_DAY, Results, day_numbers

LAST_DAY = np.datetime64("9999-12-31").astype(np.int64)
# How many of a crane's latest gaps between self-checks show its rhythm.
RECENT_GAPS = 10
# An inspection up to half an interval before the register's due date satisfies it. These days bound that margin.
EARLY_DAYS = (90, 180)


def due_dates(results: Results) -> np.ndarray:
    """Each crane's due date: the one in its latest report, or else the last day of the month that it is due in.

    A register's date goes before both, until an inspection overtakes it. NaT where nothing gives a date.
    """
    interval, visits = crane_intervals(results), _visits(results)
    due = np.full(len(interval), NO_DAY)
    all_cranes, days, all_stated = (visits[name].to_numpy() for name in ("crane", "day", "stated"))
    for _, members in sorted(visits.groupby("turn").indices.items()):
        cranes, stated = all_cranes[members], all_stated[members]
        month = rules.next_due_month(_months(due[cranes]), _months(days[members]), np.maximum(interval[cranes], 1))
        month_end = (month + 1).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64) - 1
        due[cranes] = np.where(stated != NO_DAY, stated, np.where(interval[cranes] > 0, month_end, NO_DAY))
    inspected = np.full(len(interval), -NO_DAY)
    np.maximum.at(inspected, all_cranes[days != NO_DAY], days[days != NO_DAY])
    return _dates(_with_register(results, due, inspected, interval))


def _with_register(results: Results, due: np.ndarray, inspected: np.ndarray, interval: np.ndarray) -> np.ndarray:
    """Apply the register's due dates. `due` comes from inspections alone; `inspected` is the latest one's day."""
    stated, said_on, dated = (day_numbers(results.register[name]) for name in ("next_due", "said_on", "date"))
    is_sound = (stated != NO_DAY) & (_months(stated) - _months(said_on) <= LONGEST_INTERVAL_MONTHS)
    # A register is often older than its upload, so an inspection may have met its date without being dated after it.
    was_met = (inspected >= stated - np.clip(interval * 15, *EARLY_DAYS)) & (inspected != dated)
    is_overtaken = was_met | ((inspected > said_on) & (due != NO_DAY))
    return np.where(is_sound & ~is_overtaken, stated, due)


def crane_intervals(results: Results) -> np.ndarray:
    """For each crane, the months between its inspections, or 0."""
    types, intervals = results.details["equipment_type"].cat, Intervals()
    by_type = np.array([*(intervals.of_type(name) or 0 for name in types.categories), 0])
    own = pd.Series(intervals.by_crane, dtype=np.int64).reindex(results.crane_ids, fill_value=0).to_numpy()
    return np.where(own > 0, own, by_type[types.codes.to_numpy()[results.last]])


def self_check_dates(results: Results) -> tuple[np.ndarray, np.ndarray]:
    """For each crane, its latest self-check, and the day after which they count as stopped. NaT if it has none."""
    order = _dated(results, results.is_self_check)
    checks = pd.DataFrame({"crane": results.crane[order], "day": results.day[order]}).drop_duplicates()
    recent = checks.assign(gap=checks.groupby("crane")["day"].diff()).groupby("crane").tail(RECENT_GAPS)
    rhythm = recent.groupby("crane").agg(last=("day", "last"), gap=("gap", "median"))
    last, due = np.full((2, len(results.crane_ids)), NO_DAY)
    last[rhythm.index] = rhythm["last"]
    due[rhythm.index] = rhythm["last"] + rules.days_until_checks_have_stopped(rhythm["gap"].to_numpy())
    return _dates(last), _dates(due)


def _visits(results: Results) -> pd.DataFrame:
    """A row for each crane and turn. A re-inspection can only supply the next date that its inspection left out."""
    order = _dated(results, results.is_statutory)
    day, stated = results.day[order], day_numbers(results.rows["next_due"])[order]
    stated[(stated <= day) | (_months(stated) - _months(day) > LONGEST_INTERVAL_MONTHS)] = NO_DAY
    is_again = results.is_reinspection[order]
    reports = pd.DataFrame(
        {
            "crane": results.crane[order],
            "turn": results.turn[order],
            "day": np.where(is_again, NO_DAY, day),
            "own": np.where(is_again, NO_DAY, stated),
            "stated": stated,
        }
    )
    visits = reports.groupby(["crane", "turn"], as_index=False, sort=False).min()
    visits["stated"] = np.where(visits["own"] != NO_DAY, visits["own"], visits["stated"])
    return visits[(visits["day"] != NO_DAY) | (visits["stated"] != NO_DAY)]


def _dated(results: Results, is_of_kind: np.ndarray) -> np.ndarray:
    """The records of a kind that can move a date, `in_turn`."""
    return results.in_turn[(is_of_kind & (results.day != NO_DAY) & ~results.was_in_vain)[results.in_turn]]


def _months(days: np.ndarray) -> np.ndarray:
    return days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)


def _dates(days: np.ndarray) -> np.ndarray:
    return np.where(days <= LAST_DAY, days.astype("datetime64[D]"), np.datetime64("NaT"))
