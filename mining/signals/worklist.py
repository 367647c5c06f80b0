"""The cranes that a campaign has still to inspect, worked out from the current records."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Count, Exists, OuterRef

from inspections.groups.names import INSPECTOR
from inspections.models import Inspection
from mining.fleet.defects.results import DETAILS
from mining.fleet.models import CraneState
from mining.fleet.rates.table import InspectionTable
from mining.signals.models import Campaign
from mining.signals.partial_inspections import partial_visits
from mining.signals.records import among


@dataclass(frozen=True)
class Worklist:
    """`waiting` has the ids of the cranes to inspect, and `done` counts those taken off since the campaign began.

    A new inspection found the item on `done_and_faulty` of those. `unsigned` of the waiting have had a later inspection
    than the inspector's, which names nobody and so may be the same person's. `partly_seen` wait as their visit tested
    too little. `matching` counts the cranes in service that it is about, and `last_tested` has the item's last days.
    """

    waiting: list[int]
    done: int
    done_and_faulty: int
    matching: int
    last_tested: pd.Series
    unsigned: int
    partly_seen: int

    @property
    def total(self) -> int:
        return len(self.waiting) + self.done

    @property
    def cranes(self) -> Any:
        return among(CraneState.objects.all(), self.waiting)

    def dated(self, cranes: Iterable[Any]) -> list[Any]:
        """The cranes, each given the day that the item was last `tested_on`, or None."""
        cranes = list(cranes)
        for crane, day in zip(cranes, self.last_tested.reindex([crane.pk for crane in cranes]), strict=True):
            crane.tested_on = None if pd.isna(day) else day.date()
        return cranes


def present_group(campaign: Campaign, table: InspectionTable) -> dict[str, str]:
    """As the records now spell it, which a later upload can change."""
    return dict(table.spelling(name, value) or (name, value) for name, value in campaign.group.items())


def worklist_of(campaign: Campaign, table: InspectionTable) -> Worklist:
    group = present_group(campaign, table)
    inspector = group.pop(INSPECTOR, None)
    cranes = np.array(CraneState.objects.in_service().in_group(group).values_list("pk", flat=True), dtype=np.int64)
    rows = table.rows[["id", "crane", "date"]].assign(is_full=~partial_visits(table, campaign.item_key))
    found, tested = table.outcome(campaign.item_key)
    chosen = tested & np.isin(rows["crane"], cranes)
    if campaign.ended_on:
        chosen &= ~(rows["date"] > pd.Timestamp(campaign.ended_on)).to_numpy()
    visits = rows[chosen].assign(is_new=_are_new(rows["id"].to_numpy()[chosen], campaign))
    if inspector:
        visits["is_theirs"] = table.in_group({INSPECTOR: inspector})[chosen]
        visits["is_signed"] = table.groups[INSPECTOR].notna().to_numpy()[chosen] if INSPECTOR in table.groups else False
        cranes = np.unique(visits.loc[visits["is_theirs"], "crane"])

    def waiting_after(known: pd.DataFrame) -> np.ndarray:
        return _last_seen_by_them(known, campaign) if inspector else _not_seen(known, cranes, campaign)

    waiting, at_the_start = waiting_after(visits), waiting_after(visits[~visits["is_new"]])
    done = np.setdiff1d(at_the_start, waiting)
    finds = visits[visits["is_new"] & found[chosen] & ~(visits["date"] < pd.Timestamp(campaign.counts_from or pd.NaT))]
    faulty = len(np.intersect1d(done, finds["crane"]))
    unsigned = len(waiting) - len(waiting_after(visits.assign(is_signed=True))) if inspector else 0
    partly_seen = 0 if visits["is_full"].all() else len(waiting) - len(waiting_after(visits.assign(is_full=True)))
    last_tested = visits.groupby("crane")["date"].max()
    return Worklist(waiting.tolist(), len(done), faulty, len(cranes), last_tested, unsigned, partly_seen)


def cranes_not_stating(grouping: str, group: Mapping[str, str]) -> int:
    """Cranes in service that may belong to the group: they match its other conditions, but lack this value."""
    others = {name: value for name, value in group.items() if name not in (grouping, INSPECTOR)}
    cranes = CraneState.objects.in_service().in_group(others)
    if grouping == "age":
        return cranes.filter(made_on=None).count()
    if grouping in DETAILS:
        return cranes.filter(**{grouping: ""}).count()
    sizes = cranes.values_list("kept_groups").annotate(Count("pk"))
    return sum(size for kept, size in sizes if grouping not in CraneState(kept_groups=kept).groups)


def _not_seen(visits: pd.DataFrame, cranes: np.ndarray, campaign: Campaign) -> np.ndarray:
    """An undated inspection takes no crane off the list."""
    counts = visits["is_full"] & (visits["date"] >= np.datetime64(campaign.counts_from))
    return np.setdiff1d(cranes, visits.loc[counts, "crane"])


def _last_seen_by_them(visits: pd.DataFrame, campaign: Campaign) -> np.ndarray:
    """An undated inspection of theirs may be the latest, until one is made during the campaign."""
    eve = pd.Timestamp(campaign.started_on) - pd.Timedelta(days=1)
    theirs = visits[visits["is_theirs"]]
    if campaign.counts_from:
        theirs = theirs[~(theirs["date"] < pd.Timestamp(campaign.counts_from))]
    their_last = theirs["date"].fillna(eve).groupby(theirs["crane"]).max()
    others = visits[visits["is_full"] & visits["is_signed"] & ~visits["is_theirs"]]
    others_last = others.groupby("crane")["date"].max().reindex(their_last.index)
    return their_last.index[~(others_last > their_last)].to_numpy()


def _are_new(ids: np.ndarray, campaign: Campaign) -> np.ndarray:
    """Stored since the campaign began, whatever their date. A correction of an older inspection is no new one."""
    older = Inspection.objects.filter(identity=OuterRef("identity"), pk__lte=campaign.last_record)
    versions = Inspection.objects.filter(pk__gt=campaign.last_record).exclude(replaces=None)
    corrections = list(versions.filter(Exists(older)).values_list("pk", flat=True))
    return (ids > campaign.last_record) & ~np.isin(ids, corrections)
