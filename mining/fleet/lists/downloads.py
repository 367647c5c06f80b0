"""Whole tables of cranes and open defects, as headings and rows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from inspections.groups.names import grouping_label
from inspections.language.attributes import ATTRIBUTE_NAMES
from mining.fleet.inspect_next.reasons import with_reasons
from mining.fleet.labels import with_items
from mining.fleet.models import CraneState, OpenDefect
from qizhongjixie.database.bulk import MOST_PARAMETERS
from qizhongjixie.translations import say

DownloadRows = tuple[list[str], Iterator[list[Any]]]


def cranes_table(cranes: QuerySet, groupings: Sequence[str] = ()) -> DownloadRows:
    columns = _crane_columns() | {
        _("Maker"): lambda crane: crane.maker,
        _("Made on"): lambda crane: crane.made_on,
        _("Service state"): lambda crane: crane.get_standing_display(),
        _("Inspections"): lambda crane: crane.inspections,
        _("Latest verdict"): lambda crane: (
            crane.verdict_name or (_("No verdict") if crane.is_inspected else _("Never inspected"))
        ),
        _("Passed since"): lambda crane: _("Yes") if crane.has_passed_since else "",
        _("Latest self-check"): lambda crane: crane.last_self_check,
        _("In the register"): lambda crane: _("Yes") if crane.is_registered else _("No"),
    }
    return table_of(_with_groups(columns, groupings, lambda crane: crane), cranes.iterator(MOST_PARAMETERS))


def next_table(cranes: Iterator[CraneState], groupings: Sequence[str] = ()) -> DownloadRows:
    columns = _crane_columns() | {
        _("Why it is here"): lambda crane: "; ".join(map(str, crane.causes)),
        _("Chance of a breakdown in 30 days"): lambda crane: _or_not_known(crane.breakdown_risk),
        _("Reasons"): lambda crane: " ".join(reason.sentence for reason in crane.why),
        _("Check first"): lambda crane: "; ".join(check.item.name for check in crane.checks),
    }
    return table_of(_with_groups(columns, groupings, lambda crane: crane), cranes, with_reasons)


def defects_table(defects: QuerySet, groupings: Sequence[str] = ()) -> DownloadRows:
    yes, no, not_known = _("Yes"), _("No"), _("Not known")

    def hazard(defect: OpenDefect) -> str:
        return yes if defect.item.major_hazard else no if defect.is_graded else not_known

    columns: dict[str, Callable[[OpenDefect], Any]] = {
        _("Equipment code"): lambda defect: defect.crane.code if defect.crane else "",
        _("Owner"): lambda defect: (defect.crane or defect.inspection).owner,
        _("Everyday name"): lambda defect: defect.crane.name if defect.crane else "",
        _("Plant or workshop"): lambda defect: (defect.crane or defect.inspection).location,
        _("Attribute"): lambda defect: say(ATTRIBUTE_NAMES.get(defect.item.attribute)),
        _("Item"): lambda defect: defect.item.name,
        _("As written"): lambda defect: defect.phrase.text,
        _("Note"): lambda defect: defect.phrase.note,
        _("Major hazard"): hazard,
        _("Open since"): lambda defect: defect.since,
        _("Last found"): lambda defect: defect.inspection.date,
        _("Report number"): lambda defect: defect.inspection.report_no,
        _("Times found"): lambda defect: defect.times,
        _("Deadline"): lambda defect: defect.deadline,
        _("Overdue"): lambda defect: yes if defect.is_overdue else no if defect.deadline else not_known,
        _("File"): lambda defect: defect.inspection.file or defect.inspection.upload.name,
        _("Sheet"): lambda defect: defect.inspection.sheet,
        _("Row"): lambda defect: defect.row if defect.inspection.upload.file else None,
    }
    rows = defects.described().with_sources()  # type: ignore[attr-defined]
    grouped = _with_groups(columns, groupings, lambda defect: defect.crane)
    return table_of(grouped, rows.iterator(MOST_PARAMETERS), with_items)


def _with_groups(columns: Mapping[str, Callable], groupings: Sequence[str], crane_of: Callable) -> dict[str, Callable]:
    """Add a column for each grouping, without overwriting a column that has the same heading."""

    def value_in(grouping: str) -> Callable:
        return lambda row: crane.groups.get(grouping, "") if (crane := crane_of(row)) else ""

    grouped, group = dict(columns), _("Group")
    for grouping in groupings:
        label = grouping_label(grouping)
        grouped[f"{label} ({group})" if label in grouped else label] = value_in(grouping)
    return grouped


def _crane_columns() -> dict[str, Callable[[CraneState], Any]]:
    return {
        _("Equipment code"): lambda crane: crane.code,
        _("Owner"): lambda crane: crane.owner,
        _("Everyday name"): lambda crane: crane.name,
        _("Plant or workshop"): lambda crane: crane.location,
        _("Crane type"): lambda crane: crane.equipment_type,
        _("Chance of a defect"): lambda crane: None if crane.is_retired else _or_not_known(crane.risk),
        _("Open major hazards"): lambda crane: _or_not_known(crane.known_open_hazards),
        _("Open defects"): lambda crane: _or_not_known(crane.known_open_defects),
        _("Latest inspection"): lambda crane: crane.last_date,
        _("Next due"): lambda crane: None if crane.is_retired else _or_not_known(crane.due_on),
        _("Warning"): lambda crane: "" if crane.is_retired else crane.get_alert_display(),
    }


def _or_not_known(value: Any) -> Any:
    return _("Not known") if value is None else value


def table_of(columns: dict[str, Callable], rows: Iterator, prepare: Callable = list) -> DownloadRows:
    """Headings and rows. `rows` must come from one query, so that a refresh during the download loses none."""

    def cells() -> Iterator[list[Any]]:
        while batch := prepare(islice(rows, MOST_PARAMETERS)):
            yield from ([value(row) for value in columns.values()] for row in batch)

    return list(columns), cells()
