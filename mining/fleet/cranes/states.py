"""Each crane's state and open defects, as columns for `CraneState` and `OpenDefect`."""

import numpy as np
import pandas as pd

from inspections.frames.columns import read_frame
from inspections.frames.record_set import RecordSet
from mining.fleet.cranes.due_dates import due_dates, self_check_dates
from mining.fleet.cranes.group_columns import group_columns, group_keys
from mining.fleet.cranes.register import equipment_among, retirement_days
from mining.fleet.cranes.verdicts import verdict_columns
from mining.fleet.defects.follow_up import FollowUp
from mining.fleet.defects.results import DETAILS, NO_DAY, Results, day_numbers
from mining.fleet.models import MAJOR_RANK, RANK_STEP, Alert, Concern, Fate, Standing


def crane_table(results: Results) -> pd.DataFrame:
    """A row for each crane, by its number in the results."""
    ids = results.crane_ids
    details, latest = results.details.iloc[results.last], results.rows.iloc[results.latest]
    counts = results.is_statutory & ~results.was_in_vain
    is_inspected = counts[results.latest]
    counts &= results.crane >= 0
    last_self_check, self_check_due = self_check_dates(results)
    return pd.DataFrame(
        {
            "id": ids,
            "code": codes_of(results),
            **{name: results.names[name].to_numpy(dtype=object) for name in ("name", "location")},
            "is_registered": results.is_registered,
            **{name: details[name].to_numpy(dtype=object, na_value="") for name in DETAILS},
            "made_on": details["made_on"].to_numpy(),
            **group_columns(results),
            "is_inspected": np.bincount(results.crane[counts], minlength=len(ids)) > 0,
            "inspections": np.bincount(results.crane[counts & ~results.is_reinspection], minlength=len(ids)),
            "last_date": latest["date"].where(is_inspected).to_numpy(),
            "last_verdict": np.where(is_inspected, latest["verdict"].to_numpy(dtype=object), ""),
            "last_self_check": last_self_check,
            "self_check_due": self_check_due,
            **verdict_columns(results),
            **_standing_columns(results),
            "due_on": due_dates(results),
        }
    )


def codes_of(results: Results) -> np.ndarray:
    codes = read_frame(equipment_among(results.crane_ids), ["code"]).set_index("id")["code"]
    return codes.reindex(results.crane_ids).to_numpy(dtype=object)


def standings(results: Results) -> np.ndarray:
    """Each crane's `Standing`."""
    return _standing_columns(results)["standing"]


def _standing_columns(results: Results) -> dict[str, np.ndarray]:
    by_person, by_register = retirement_days(results)
    is_in_service = np.isnat(by_person) & np.isnat(by_register)
    return {
        "standing": np.where(is_in_service, Standing.IN_SERVICE.value, Standing.RETIRED.value),
        "is_retired_by_register": ~is_in_service & np.isnat(by_person),
    }


def crane_rows(follow_up: FollowUp) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of `CraneState`, without the forecast and the signs of wear and breakdowns, and of `OpenDefect`."""
    cranes, defects = _with_defects(follow_up, crane_table(follow_up.results))
    return cranes.assign(concern=_concerns(cranes)), defects


def _concerns(cranes: pd.DataFrame) -> np.ndarray:
    reasons = {
        Concern.HAZARD: cranes["open_hazards"] > 0,
        Concern.FAILED: cranes["alert"] == Alert.FAILED.value,
        Concern.ATTENTION: cranes["alert"] == Alert.ATTENTION.value,
        Concern.NEVER_INSPECTED: ~cranes["is_inspected"],
        Concern.NO_DUE_DATE: cranes["due_on"].isna(),
    }
    concern = np.select(list(reasons.values()), list(map(int, reasons)), int(Concern.NONE)).astype(object)
    is_in_service = cranes["standing"] == Standing.IN_SERVICE.value
    concern[~(is_in_service | (cranes["is_retired_by_register"] & reasons[Concern.HAZARD]))] = None
    return concern


def _with_defects(follow_up: FollowUp, cranes: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    results, found = follow_up.results, follow_up.settled
    found = found[found["fate"] == Fate.OPEN.value]
    items, crane = results.items.iloc[found["item"]], found["crane"].to_numpy()
    is_major, is_graded, has_crane = items["is_major"].to_numpy(), items["is_graded"].to_numpy(), crane >= 0
    cranes = cranes.assign(
        open_defects=np.bincount(crane[has_crane], minlength=len(cranes)),
        open_hazards=np.bincount(crane[has_crane & is_major], minlength=len(cranes)),
        ungraded_defects=np.bincount(crane[has_crane & ~is_graded], minlength=len(cranes)),
    )
    rank = np.where(is_major, MAJOR_RANK, items["severity"])
    defects = pd.DataFrame(
        {
            "crane": np.array([*results.crane_ids.tolist(), None], dtype=object)[crane],
            "inspection": results.rows["id"].to_numpy()[found["inspection"]],
            **{name: found[name].to_numpy() for name in ("phrase", "since", "deadline", "times")},
            "urgency": rank * RANK_STEP + NO_DAY - day_numbers(found["since"]),
            "is_graded": is_graded,
            "item_key": np.array([item.key for item in results.records.items], dtype=object)[found["item"]],
            "attribute": np.array([item.attribute for item in results.records.items], dtype=object)[found["item"]],
            "group_keys": "",
        }
    )
    if (stand_alone := is_major & ~has_crane).any():
        defects.loc[stand_alone, "group_keys"] = group_keys(results.groups.iloc[found["inspection"][stand_alone]])
    # Without a crane no later inspection could close a defect, so only a major hazard is worth listing.
    in_service = np.append(cranes["standing"] == Standing.IN_SERVICE.value, False)[crane]
    # A register's "out of use" is not enough to unlist a major hazard: a person must confirm it.
    keeps_hazards = np.append(cranes["is_retired_by_register"], True)[crane]
    return cranes, defects[in_service | (keeps_hazards & is_major)]


def open_defects(records: RecordSet) -> pd.DataFrame:
    """The rows that `OpenDefect` would have if these were the records."""
    return listed_defects(Results(records))


def listed_defects(results: Results) -> pd.DataFrame:
    return _with_defects(FollowUp(results), pd.DataFrame(_standing_columns(results)))[1]
