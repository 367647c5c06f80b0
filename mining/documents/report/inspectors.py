"""Each inspector's defects found against those expected. Only for users who may oversee."""

from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from inspections.groups.names import INSPECTOR
from mining.documents.content import Block, Column, Dots, Paragraph, Scatter, Table
from mining.documents.report.subject import Subject
from mining.documents.report.wording import cell, joined, left_out
from mining.signals.inspectors import INTRODUCTION, LIMITS, InspectorRow, Inspectors, inspectors_for
from mining.signals.wording import about
from qizhongjixie.pages.numbers import count

MOST_INSPECTORS = 12


def inspectors_section(subject: Subject) -> Iterator[Block]:
    """In one inspector's report, the others are dots without names."""
    if not subject.may_name_inspectors or INSPECTOR not in subject.table.groupings:
        return
    group = subject.scope.group
    among = replace(subject.scope, group={name: value for name, value in group.items() if name != INSPECTOR})
    funnel = inspectors_for(subject.user, scope=among)
    if len(funnel.rows) < 2:
        return
    yield replace(subject, scope=among).of_period()
    yield Paragraph(joined(INTRODUCTION, funnel.summary))
    yield from _chart(funnel)
    points = [row for row in funnel.rows if row.name == group.get(INSPECTOR, row.name)]
    numbers = (pgettext("how many", "Inspections"), _("Found a defect"), _("Expected"), _("Found against expected"))
    columns = [
        Column(_("Inspector"), 1.6),
        *(Column(name, 1, "number") for name in numbers),
        Column(_("What it suggests"), 2.3, "number"),
    ]
    yield Table(columns, list(map(_cells, points[:MOST_INSPECTORS])))
    yield from left_out(MOST_INSPECTORS, len(points), _("What stands out"))
    yield Paragraph(
        joined(LIMITS, *funnel.notes, _("This part is for safety managers and administrators only.")), "note"
    )


def _chart(funnel: Inspectors) -> Iterator[Scatter]:
    def dots(*, outside: bool) -> list[tuple[float, float]]:
        return [(row.expected, row.ratio) for row in funnel.rows if row.ratio is not None and row.stands_out == outside]

    if not (ratios := [row.ratio for row in funnel.rows if row.ratio is not None]):
        return
    # The limits open without end towards the left, and would squash the dots.
    top = max(2, *ratios)
    series = [
        Dots(_("Inspector"), dots(outside=False)),
        Dots(_("A reason to look"), dots(outside=True), "marked"),
        Dots(_("Limits for standing out"), [(each.expected, each.low) for each in funnel.limits], "guide"),
        Dots("", [(each.expected, each.high) for each in funnel.limits if each.high <= top], "guide"),
    ]
    across = _("Inspections expected to find a defect")
    yield Scatter(_("Found against expected"), across, [each for each in series if each.points], height_mm=62)


def _cells(row: InspectorRow) -> list[str]:
    ratio = "—" if row.ratio is None else f"{count(100 * row.ratio)}%"
    return [cell(row.name), count(row.inspections), count(row.observed), about(row.expected), ratio, row.reading]
