"""The breakdowns' figures by part, plant and mechanism, as rows for `Group` and `GroupDetail`."""

import json
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from inspections.tabular.text import all_spaceless
from mining.fleet.defects.results import NO_DAY
from mining.fleet.rates.group_ids import segment_id
from mining.forecast.lists import lists_by
from mining.reliability.exposure import Exposure
from mining.reliability.gathering import Numbering
from mining.reliability.measures import figures_by
from mining.reliability.models import Dimension

LISTED = 10


class Grouping(NamedTuple):
    """`group` has a number for each breakdown. The others go by group; a `phrase` of 0 is none."""

    dimension: str
    group: np.ndarray
    keys: list[str]
    days_at_risk: np.ndarray
    phrase: np.ndarray | int = 0


def group_tables(
    rows: pd.DataFrame, cranes: pd.DataFrame, exposure: Exposure, numbering: Numbering
) -> tuple[pd.DataFrame, pd.DataFrame]:
    groups, details = [], []
    for each in _groupings(rows, cranes, exposure, numbering):
        ids = [segment_id(each.dimension, key) for key in each.keys]
        table = figures_by(rows, each.group, each.days_at_risk, exposure)
        name = "" if each.dimension == Dimension.PART else each.keys
        groups.append(table.assign(id=ids, dimension=each.dimension, name=name, phrase=each.phrase))
        details.append(_details(rows.assign(group=each.group), len(ids), numbering.crane_ids).assign(group=ids))
    return pd.concat(groups), pd.concat(details)


def _groupings(rows: pd.DataFrame, cranes: pd.DataFrame, exposure: Exposure, numbering: Numbering) -> list[Grouping]:
    """The groupings to compute. Plant and mechanism are left out if no breakdown states one."""
    # The records do not say which cranes have a part, so all their time counts for each.
    whole = exposure.days.sum()
    part, items = pd.factorize(rows["item"])
    keys = [numbering.items[item].key if item >= 0 else "" for item in items]
    phrases = np.append(numbering.phrases, 0)[items]
    groupings = [
        Grouping(Dimension.FLEET.value, np.zeros(len(rows), dtype=np.int64), [""], np.array([whole])),
        Grouping(Dimension.PART.value, part, keys, np.full(len(keys), whole), phrases),
    ]
    if (rows["mechanism"] != "").any():
        mechanism, names = pd.factorize(rows["mechanism"])
        groupings.append(Grouping(Dimension.MECHANISM.value, mechanism, list(names), np.full(len(names), whole)))
    if (rows["plant"] != "").any():
        plant, names = pd.factorize(rows["plant"])
        days = _days_by_plant(rows.assign(plant=plant), list(names), cranes, exposure)
        groupings.append(Grouping(Dimension.PLANT.value, plant, list(names), days))
    return groupings


def _days_by_plant(rows: pd.DataFrame, names: list[str], cranes: pd.DataFrame, exposure: Exposure) -> np.ndarray:
    """Days at risk by plant. A crane logged under several splits its days in proportion to its breakdowns."""
    crane, plant = (rows.loc[rows["is_placed"], name].to_numpy() for name in ("crane", "plant"))
    breakdowns = np.bincount(crane, minlength=len(cranes))
    days = np.bincount(plant, exposure.days[crane] / breakdowns[crane], len(names))
    own = pd.Index(all_spaceless(names), dtype=object).get_indexer(pd.Index(all_spaceless(cranes["plant"].tolist())))
    is_quiet = (breakdowns == 0) & (own >= 0)
    return days + np.bincount(own[is_quiet], exposure.days[is_quiet], len(names))


def _details(rows: pd.DataFrame, groups: int, crane_ids: np.ndarray) -> pd.DataFrame:
    def totals(rows: pd.DataFrame, by: np.ndarray) -> pd.DataFrame:
        hours = rows["own_hours"].groupby([rows["group"], pd.Series(by, rows.index, name="by")])
        return pd.DataFrame({"breakdowns": hours.size(), "hours": hours.sum(min_count=1).round(2)}).reset_index()

    def listed(table: pd.DataFrame, entries: Any) -> list[str]:
        values = entries.astype(object).where(entries.notna(), None).to_numpy().tolist()
        return list(map(json.dumps, lists_by(table["group"].to_numpy(), values, groups)))

    dated, named = rows[rows["day"] != NO_DAY], rows[rows["crane"] >= 0]
    months = totals(dated, dated["day"].to_numpy().astype("datetime64[D]").astype("datetime64[M]").astype(np.int64))
    months["by"] = np.datetime_as_string(months["by"].to_numpy().astype("datetime64[M]"))
    cranes = _largest(totals(named, crane_ids[named["crane"]]), ["hours", "breakdowns"])
    longest = _largest(rows[["group", "id", "hours", "day"]], ["hours", "day"])
    return pd.DataFrame(
        {
            "months": listed(months, months.drop(columns="group")),
            "cranes": listed(cranes, cranes.drop(columns="group")),
            "longest": listed(longest, longest["id"]),
        }
    )


def _largest(table: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    return table.sort_values(["group", *by], ascending=[True, False, False]).groupby("group").head(LISTED)
