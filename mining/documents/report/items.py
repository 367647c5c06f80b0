"""The period's verdicts, and its rates by attribute and by item, beside the year before."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from mining.documents.content import Block, Chart, Column, Heading, Paragraph, Series, Table
from mining.documents.report.change import Change
from mining.documents.report.subject import Subject
from mining.documents.report.wording import cell, change_name, found_of, left_out, listed, rate
from mining.fleet.rates.counting import Rate, attribute_rates, fault_rates, verdict_masks
from qizhongjixie.pages.numbers import count

MOST_ITEMS, MOST_IN_APPENDIX = 10, 40


def items_section(subject: Subject) -> Iterator[Block]:
    if not subject.rows.any():
        return
    yield subject.of_period()
    yield from _verdicts(subject)
    yield from _attributes(subject)
    faults = fault_rates(subject.table, subject.rows)
    # Major hazards get their own table, as they are too rare to be among the commonest defects.
    if hazards := [fault for fault in faults if fault.is_major]:
        yield Heading(_("Major hazards found"), 2)
        yield _faults_table(subject, hazards, slice(MOST_IN_APPENDIX))
        yield from left_out(MOST_IN_APPENDIX, len(hazards), _("Overview"))
    if others := [fault for fault in faults if not fault.is_major]:
        yield Heading(_("Commonest other faults") if hazards else _("Commonest faults"), 2)
        yield _faults_table(subject, others, slice(MOST_ITEMS))
        if len(others) > MOST_ITEMS:
            yield Paragraph(_("The appendix goes on with this table."), "note")
    if subject.before:
        yield Paragraph(
            _(
                "“Clearly” means by more than chance, allowing for repeat inspections of a crane and for the number "
                "of rows. The two periods may be of different cranes. A signal rests on all the records, and so can "
                "show a change that these two periods alone do not."
            ),
            "note",
        )


def further_items(subject: Subject) -> Iterator[Block]:
    faults = [fault for fault in fault_rates(subject.table, subject.rows) if not fault.is_major]
    if len(faults) > MOST_ITEMS:
        yield Heading(_("Further faults"), 2)
        yield subject.of_period()
        yield _faults_table(subject, faults, slice(MOST_ITEMS, MOST_IN_APPENDIX))
        yield from left_out(MOST_IN_APPENDIX, len(faults), _("Overview"))


def _verdicts(subject: Subject) -> Iterator[Block]:
    table = subject.table
    if not (table.rows["verdict"][subject.rows] != "").any():
        return
    # Together, so that both periods have the same verdicts under "other".
    masks = verdict_masks(table, subject.rows | subject.rows_before)
    periods = [subject.rows, *([subject.rows_before] if subject.before else [])]
    columns = [
        Column(_("Verdict"), 2.4),
        Column(pgettext("how many", "Inspections"), 1, "number"),
        Column(_("Share"), 1, "number"),
    ]
    if subject.before:
        columns += [Column(_("A year before"), 1, "number"), Column(_("Share a year before"), 1.3, "number")]

    def figures(number: int, total: int) -> tuple[str, str]:
        return count(number), rate(number / total)

    yield Heading(_("Verdicts"), 2)
    rows = [
        [cell(name), *(each for rows in periods for each in figures(int((mask & rows).sum()), int(rows.sum())))]
        for name, mask in masks.items()
    ]
    yield Table(columns, rows)


def _attributes(subject: Subject) -> Iterator[Block]:
    now, before = (attribute_rates(subject.table, rows) for rows in (subject.rows, subject.rows_before))
    faults = fault_rates(subject.table, subject.rows)
    # Where most defects have no attribute, ten low rates would only pass for good news.
    unplaced = sum(fault.found for fault in faults if fault.item and not fault.item.attribute)
    if not any(each.found for each in now) or 2 * unplaced > sum(fault.found for fault in faults):
        return
    pairs = sorted(zip(now, before, strict=True), key=lambda pair: -1 if pair[0].share is None else pair[0].share)[::-1]
    changes = [subject.change(each.key, among=len(now)) for each, _earlier in pairs]
    yield Heading(_("Defects by attribute"), 2)
    for change, sentence in (
        (Change.ROSE, _("Clearly higher than a year before: %(names)s.")),
        (Change.FELL, _("Clearly lower than a year before: %(names)s.")),
    ):
        if names := [each.name for (each, _earlier), its in zip(pairs, changes, strict=True) if its == change]:
            yield Paragraph(sentence % {"names": listed(names)})
    tested = [pair for pair in pairs if pair[0].tested]
    series = [Series(subject.period_name, [each.share for each, _earlier in tested])]
    series += [Series(subject.before_name, [each.share for _now, each in tested], "pale")] if subject.before else []
    title, labels = _("Share of inspections that found a defect"), [each.name for each, _earlier in tested]
    yield Chart("bars", title, labels, series, height_mm=16 + 5 * len(tested))
    yield _table(subject, _("Attribute"), [(*pair, change) for pair, change in zip(pairs, changes, strict=True)])


def _faults_table(subject: Subject, faults: list[Rate], shown: slice) -> Table:
    table, rows = subject.table, []
    earlier = table.item_counts(subject.rows_before)
    for fault in faults[shown]:
        before = Rate(*earlier.iloc[table.positions[fault.key or ""]].tolist())
        # The table's `outcome` of an unnamed fault's key is that of its whole attribute.
        is_compared = subject.before and not fault.is_unnamed
        rows.append((fault, before, subject.change(fault.key, among=len(faults)) if is_compared else Change.UNKNOWN))
    return _table(subject, _("Item"), rows)


def _table(subject: Subject, name: str, rates: list[tuple[Rate, Rate, Change]]) -> Table:
    columns = [Column(name, 3.6), Column(_("Found / tested"), 1.4, "number"), Column(_("Defect rate"), 1.1, "number")]
    rows = [[cell(now.name), found_of(now.found, now.tested), rate(now.share)] for now, _before, _change in rates]
    if subject.before:
        columns += [Column(_("A year before"), 1.3, "number"), Column(_("Change"), 2, "number")]
        rows = [
            [*row, rate(each[1].share), change_name(each[2], *each[:2])] for row, each in zip(rows, rates, strict=True)
        ]
    return Table(columns, rows)
