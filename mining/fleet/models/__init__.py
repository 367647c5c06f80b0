"""People's decisions about cranes and defects, and the fleet's figures, which can always be derived again."""

from mining.fleet.cranes.ages import AGE_BANDS
from mining.fleet.models.cranes import (
    DUE_SOON_DAYS,
    Alert,
    Concern,
    CraneQuerySet,
    CraneState,
    Standing,
    due_soon_period,
    is_past,
)
from mining.fleet.models.decisions import Closure, CraneInterval, Distinction, Merge, TypeInterval
from mining.fleet.models.defects import MAJOR_RANK, RANK_STEP, DefectQuerySet, Fate, OpenDefect
from mining.fleet.models.fleet import FleetState, FormerCrane, FormerDefect, changing_fleet, fleet_stamp
from mining.fleet.models.look_alikes import Likeness, LookAlike, Offer

__all__ = [
    "AGE_BANDS",
    "DUE_SOON_DAYS",
    "MAJOR_RANK",
    "RANK_STEP",
    "Alert",
    "Closure",
    "Concern",
    "CraneInterval",
    "CraneQuerySet",
    "CraneState",
    "DefectQuerySet",
    "Distinction",
    "Fate",
    "FleetState",
    "FormerCrane",
    "FormerDefect",
    "Likeness",
    "LookAlike",
    "Merge",
    "Offer",
    "OpenDefect",
    "Standing",
    "TypeInterval",
    "changing_fleet",
    "due_soon_period",
    "fleet_stamp",
    "is_past",
]
