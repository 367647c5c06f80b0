"""Collects the possible layouts of every sheet in a file."""

from collections.abc import Iterator

from inspections.language.record_kinds import kinds_in_title
from inspections.reader.context import Context
from inspections.reader.fields import Layout
from inspections.reader.layouts.column_per_crane import TRANSPOSED, forms_across, has_column_per_inspection
from inspections.reader.layouts.cover_sheets import sheets_of_one_report, stacked
from inspections.reader.layouts.edited_sheet import LEFT_OUT, visible_sheet
from inspections.reader.layouts.tables import propose_tables
from inspections.reader.region import Aside, Flaw, Proposal, Region


def propose(context: Context) -> list[list[Proposal]]:
    """For each sheet in turn its rival proposals, the likeliest first. Forms of one design make one proposal."""
    together: dict[object, list[Proposal]] = {}
    for rivals in _by_sheet(context):
        proposal = rivals[0]
        if len(rivals) > 1 or not _is_form(proposal):
            together[len(together)] = rivals
        elif alike := together.get(design := _design(proposal)):
            alike[0].extend(proposal)
            alike[0].sheets += proposal.sheets
        else:
            together[design] = rivals
    return [list(map(_with_forms_joined, rivals)) for rivals in together.values()]


def _by_sheet(context: Context) -> Iterator[list[Proposal]]:
    book = context.book
    proposals = [_rivals(index, context) for index, grid in enumerate(book.grids) if len(grid)]
    for run in sheets_of_one_report(proposals, context):
        if len(run) == 1:
            yield run[0]
            continue
        indexes = [rivals[0].sheets[0] for rivals in run]
        sheets, asides = zip(*(visible_sheet(index, context) for index in indexes), strict=True)
        report = Proposal(indexes, asides=[aside for each in asides for aside in each])
        report.extend(propose_tables(stacked(sheets), context))
        yield [report]


def _rivals(index: int, context: Context) -> list[Proposal]:
    if context.sheets.get(index) == "skip":
        return [Proposal([index], asides=[Aside(context.book.sheet(index).lines, "skipped", LEFT_OUT)])]
    sheet, asides = visible_sheet(index, context)
    layouts = [[sheet]] if len(sheet.grid) else [[]]
    if context.answers.layout in ("", Layout.FORM):
        is_sure = has_column_per_inspection(sheet.grid)
        if forms := forms_across(sheet, context.vocabulary):
            layouts = [forms] if context.answers.layout or is_sure else [forms, *layouts]
        elif is_sure:  # read as one form, all results would go to the first crane
            return [Proposal([index], flaws=[Flaw(int(sheet.lines[0]), TRANSPOSED, is_row=False)])]
    rivals = [Proposal([index], asides=list(asides)) for _ in layouts]
    for proposal, parts in zip(rivals, layouts, strict=True):
        for part in parts:
            proposal.extend(propose_tables(part, context))
    return rivals


def _is_form(proposal: Proposal) -> bool:
    return bool(proposal.regions) and all(region.is_form for region in proposal.regions)


def _design(proposal: Proposal) -> tuple:
    first = proposal.regions[0]
    signatures = frozenset(region.signature for region in proposal.regions)
    return signatures, first.hidden, first.period, kinds_in_title(first.title), *first.legend.items()


def _with_forms_joined(proposal: Proposal) -> Proposal:
    forms = [region for region in proposal.regions if region.is_form]
    regions = [region for region in proposal.regions if not region.is_form] + ([Region.joined(forms)] if forms else [])
    proposal.regions = sorted((region.with_keys() for region in regions), key=lambda region: region.first_line)
    return proposal
