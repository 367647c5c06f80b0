"""Breakdowns and inspectors' findings, as the engine and the forecast take them."""

import numpy as np
import pandas as pd

from inspections.items import FoundItem
from mining.fleet.defects.follow_up import FollowUp
from mining.fleet.defects.results import NO_DAY, Results
from mining.fleet.models import MAJOR_RANK, Fate


def with_known_parts(breakdowns: pd.DataFrame, items: list[FoundItem]) -> pd.DataFrame:
    """The breakdowns that have a crane and a day. `item` is -1 unless it names a part."""
    names_part = np.array([item.names_a_part for item in items] + [False])
    placed = breakdowns.loc[breakdowns["is_placed"], ["id", "crane", "day", "item"]]
    return placed.assign(item=placed["item"].where(names_part[placed["item"]], -1))


def findings_and_visits(results: Results) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The findings and visits for `find_precursors`. Like rates, they use only one kind of record."""
    is_visit = results.records.are_of_kind(results.records.leading_kind) & results.tested_something
    is_visit &= (results.crane >= 0) & (results.day != NO_DAY)
    records = pd.DataFrame({"id": results.rows["id"], "crane": results.crane, "day": results.day}, dtype=np.int32)
    found = results.sightings[is_visit[results.sightings["inspection"]]]
    findings = records.iloc[found["inspection"]].assign(item=found["item"].to_numpy(dtype=np.int32))
    return findings, records.loc[is_visit, ["crane", "day"]]


def findings_over_time(follow_up: FollowUp) -> pd.DataFrame:
    """For `forecast_breakdowns`: each defect is open from its `day` until it was closed or found again."""
    results, closures, found = follow_up.results, follow_up.closures, follow_up.settled
    day, fate = results.day[found["inspection"]], found["fate"].to_numpy()
    by_people = np.array([*(each.closure.closed_on for each in closures), None], dtype="datetime64[D]").astype(np.int64)
    by_records = np.where(found["by"] >= 0, results.day[found["by"]], NO_DAY)
    closed_day = np.select(
        [fate == Fate.RECTIFIED, fate == Fate.CLOSED],
        [day, np.minimum(by_people[found["closure"]], by_records)],
        by_records,
    )
    findings = found[["crane", "item"]].assign(severity=severities_of(results.items)[found["item"]], day=day)
    return findings.assign(closed_day=np.maximum(closed_day, day))[(found["crane"] >= 0) & (day != NO_DAY)].astype(
        np.int32
    )


def severities_of(items: pd.DataFrame) -> np.ndarray:
    """For each of `Results.items`."""
    return np.where(items["is_major"], MAJOR_RANK, items["severity"])
