"""Whole tables of signals, of a campaign's cranes and of inspectors, as headings and rows."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from inspections.groups.models import kept_groupings
from inspections.groups.names import INSPECTOR
from mining.fleet.lists.downloads import DownloadRows, table_of
from mining.fleet.lists.queries import ordered
from mining.fleet.models import CraneState
from mining.fleet.rates.scope import group_name
from mining.signals.inspectors import Inspectors
from mining.signals.models import Campaign, Signal
from mining.signals.wording import item_name
from qizhongjixie.database.bulk import MOST_PARAMETERS

if TYPE_CHECKING:
    from mining.signals.worklist import Worklist


def signals_table(signals: Iterable[Signal]) -> DownloadRows:
    def hazard(signal: Signal) -> str:
        return _("Yes") if signal.is_major_hazard else _("No") if signal.item and signal.item.is_graded else ""

    columns = {
        _("Item"): lambda signal: item_name(signal.item),
        _("Group"): lambda signal: group_name(signal.group),
        _("How it stands out"): lambda signal: signal.get_direction_display(),
        _("Since"): lambda signal: signal.since,
        _("Major hazard"): hazard,
        _("Inspections"): lambda signal: signal.inspections,
        _("Found"): lambda signal: signal.observed,
        _("Expected"): lambda signal: round(signal.expected, 1),
        _("Cranes"): lambda signal: signal.cranes,
        _("Corrected p"): lambda signal: signal.p_value,
        _("In words"): lambda signal: f"{signal.sentence} {signal.caution}".strip(),
        _("Note"): lambda signal: _("From before the latest records") if signal.is_out_of_date else "",
    }
    return table_of(columns, iter(signals))


def cranes_table(campaign: Campaign, worklist: "Worklist", order: str) -> DownloadRows:
    not_known, never = _("Not known"), _("Never inspected")
    columns = {
        _("Equipment code"): lambda crane: crane.code,
        _("Owner"): lambda crane: crane.owner,
        _("Everyday name"): lambda crane: crane.name,
        _("Plant or workshop"): lambda crane: crane.location,
        _("Crane type"): lambda crane: crane.equipment_type,
        _("Latest inspection"): lambda crane: crane.last_date or (not_known if crane.is_inspected else never),
        _("Next due"): lambda crane: crane.due_on or not_known,
    }
    for grouping in kept_groupings():
        if grouping != INSPECTOR:
            columns.setdefault(grouping, partial(_group_of, grouping))
    if campaign.item:
        name = campaign.item.name
        columns |= {
            _("Item to test"): lambda crane: name,
            _("Item last tested"): lambda crane: crane.tested_on or not_known,
        }
    return table_of(columns, ordered(worklist.cranes, order).iterator(MOST_PARAMETERS), worklist.dated)


def _group_of(grouping: str, crane: CraneState) -> str:
    return crane.groups.get(grouping, "")


def inspectors_table(inspectors: Inspectors) -> DownloadRows:
    name = inspectors.item_name
    columns = {
        _("Inspector"): lambda row: row.name,
        _("Item"): lambda row: name,
        _("Inspections"): lambda row: row.inspections,
        _("Cranes"): lambda row: row.cranes,
        _("Found"): lambda row: row.observed,
        _("Expected"): lambda row: round(row.expected, 1),
        _("Found ÷ expected"): lambda row: row.ratio and round(row.ratio, 2),
        _("Stands out below"): lambda row: round(row.low_limit, 2),
        _("Stands out above"): lambda row: round(row.high_limit, 2),
        _("What it suggests"): lambda row: row.reading,
    }
    return table_of(columns, iter(inspectors.rows))
