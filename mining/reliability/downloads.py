"""Whole tables of figures and cases, as headings and rows."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from mining.fleet.labels import with_cranes
from mining.fleet.lists.downloads import DownloadRows, table_of
from mining.reliability.naming import described, with_parts, with_texts
from qizhongjixie.database.bulk import MOST_PARAMETERS

Columns = dict[str, Callable[[Any], Any]]


def groups_table(groups: QuerySet, heading: str) -> DownloadRows:
    return table_of({heading: str} | _figure_columns(), groups.iterator(MOST_PARAMETERS), with_parts)


def cranes_table(cranes: QuerySet) -> DownloadRows:
    columns = {
        _("Chance of a breakdown in 30 days"): _number("risk", 4),
        _("Reasons"): lambda row: " ".join(reason.sentence for reason in row.why),
        _("Likeliest parts"): lambda row: "; ".join(part.item.name for part in row.likeliest),
        _("Latest breakdown"): lambda row: row.last_breakdown,
    }
    return table_of(_crane_columns() | columns | _figure_columns(), cranes.iterator(MOST_PARAMETERS), described)


def cases_table(cases: QuerySet) -> DownloadRows:
    columns: Columns = {
        _("First: date"): lambda case: case.first.date,
        _("First: as written"): lambda case: case.first_text,
        _("Then: date"): lambda case: case.then and case.then.date,
        _("Then: as written"): lambda case: case.then_text,
        _("Days between"): lambda case: case.days_between,
        _("Window cut short"): lambda case: _("Yes") if case.is_cut_short else "",
    }
    return table_of(_crane_columns() | columns, cases.iterator(MOST_PARAMETERS), with_texts)


def watches_table(watches: QuerySet) -> DownloadRows:
    columns: Columns = {_("Since"): lambda watch: watch.since, _("Until"): lambda watch: watch.until}
    return table_of(_crane_columns() | columns, watches.iterator(MOST_PARAMETERS), with_cranes)


def _crane_columns() -> Columns:
    return {
        _("Equipment code"): attrgetter("crane.code"),
        _("Everyday name"): attrgetter("crane.name"),
        _("Plant or workshop"): attrgetter("crane.location"),
    }


def _figure_columns() -> Columns:
    return {
        _("Breakdowns"): attrgetter("breakdowns"),
        _("With downtime stated"): attrgetter("with_downtime"),
        _("Downtime (hours)"): _number("downtime_hours"),
        _("With cost stated"): attrgetter("with_cost"),
        _("Cost"): _number("cost"),
        _("Repairs that did not hold"): attrgetter("repeats"),
        _("Crane-days at risk"): _number("days_at_risk"),
        **_with_interval(_("Days between breakdowns"), "days_between"),
        _("Breakdowns, first half"): attrgetter("earlier_breakdowns"),
        _("Breakdowns, second half"): attrgetter("later_breakdowns"),
        _("Trend in breakdowns"): lambda row: row.get_frequency_trend_display(),
        **_with_interval(_("Hours to repair"), "repair_hours"),
        _("Hours to repair, first half"): _number("earlier_repair_hours"),
        _("Hours to repair, second half"): _number("later_repair_hours"),
        _("Trend in time to repair"): lambda row: row.get_repair_trend_display(),
    }


def _with_interval(heading: str, field: str) -> Columns:
    return {
        heading: _number(field),
        _("%(figure)s: at least") % {"figure": heading}: _number(f"{field}_low"),
        _("%(figure)s: at most") % {"figure": heading}: _number(f"{field}_high"),
    }


def _number(field: str, places: int = 2) -> Callable[[Any], Any]:
    not_known = _("Not known")
    return lambda row: not_known if (value := getattr(row, field)) is None else round(value, places)
