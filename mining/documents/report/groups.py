"""The period's rates by type, owner and every other grouping."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from inspections.groups.names import INSPECTOR, grouping_label
from mining.documents.content import Block, Column, Heading, Paragraph, Table
from mining.documents.report.subject import Subject
from mining.documents.report.wording import cell, found_of, joined, left_out, rate
from mining.fleet.rates.ranking import FEW_TESTED, GroupRate, against_like_cranes, group_rates, ranking
from qizhongjixie.pages.numbers import count

MOST_GROUPS = 10


def groups_section(subject: Subject) -> Iterator[Block]:
    # Inspectors have their funnel, which allows for the cranes that each was given.
    groupings = [name for name in subject.table.groupings if name != INSPECTOR and name not in subject.scope.group]
    tables = [block for grouping in groupings for block in _grouping(subject, grouping)]
    if not tables:
        return
    yield subject.of_period()
    yield Paragraph(
        _(
            "The highest rates come first, allowing for small numbers. Old cranes and some types have more defects, so "
            "judge a group against the rate expected of its cranes."
        )
    )
    yield from tables


def _grouping(subject: Subject, grouping: str) -> Iterator[Block]:
    table = subject.table
    ranked = ranking(table, grouping, subject.rows)
    if (ranked["tested"] > 0).sum() < 2 or ranked["tested"].max() < FEW_TESTED:
        return
    groups = group_rates(grouping, ranked[:MOST_GROUPS])
    columns = [Column(grouping_label(grouping), 4), Column(_("Found / tested"), 1.4, "number")]
    columns.append(Column(_("Defect rate"), 1.1, "number"))
    rows = [[cell(group.name), found_of(group.found, group.tested), _rate(group)] for group in groups]
    if (like := against_like_cranes(table, grouping, subject.rows)) is not None:
        columns.append(Column(_("Expected for type and age"), 1.4, "number"))
        expected = like["expected"].dropna()
        rows = [[*row, rate(expected.get(group.value))] for row, group in zip(rows, groups, strict=True)]
    shown = list(groups)
    if subject.before:
        counts = ranking(table, grouping, subject.rows_before).reindex(ranked.index[:MOST_GROUPS], fill_value=0)
        shown += (earlier := group_rates(grouping, counts))
        columns.append(Column(_("A year before"), 1.3, "number"))
        rows = [[*row, _rate(group)] for row, group in zip(rows, earlier, strict=True)]
    yield Heading(cell(grouping_label(grouping)), 2)
    yield Table(columns, rows)
    notes = [note.text for note in left_out(MOST_GROUPS, len(ranked), _("Overview"))]
    if unstated := int(table.groups[grouping][subject.rows].isna().sum()):
        notes.append(_("Inspections that do not state it: %(count)s.") % {"count": count(unstated)})
    if any(group.is_of_few for group in shown):
        notes.append(_("* Of fewer than %(count)s inspections.") % {"count": FEW_TESTED})
    if notes:
        yield Paragraph(joined(*notes), "note")


def _rate(group: GroupRate) -> str:
    return ("* " if group.is_of_few else "") + rate(group.share)
