"""A report on several sheets: a cover that names the inspection, then its item tables, then perhaps its verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from inspections.language.attributes import ATTRIBUTES
from inspections.reader.book import Sheet
from inspections.reader.context import Context
from inspections.reader.fields import NAMING_FIELDS
from inspections.reader.region import Proposal, RegionColumn
from inspections.tabular.grid import Column, Merge
from inspections.tabular.text import spaceless

_NAMES = frozenset({*NAMING_FIELDS, "crane", "id", "certificate"})
_SAYS_HOW_IT_WENT = frozenset({"outcome", "result", "verdict", "finding", *ATTRIBUTES})


def sheets_of_one_report(sheets: list[list[Proposal]], context: Context) -> Iterator[list[list[Proposal]]]:
    """Groups consecutive sheets that make up one report. Each sheet is a list of proposals; most stand alone."""
    run: list[list[Proposal]] = []
    for rivals in sheets:
        if run and not (len(rivals) == len(run[0]) == 1 and _continues_report(run[0][0], rivals[0], context)):
            yield run
            run = []
        run.append(rivals)
    if run:
        yield run


def stacked(sheets: Sequence[Sheet]) -> Sheet:
    """These sheets as one, each below the last, with an empty row between them."""
    grids = [sheet.grid for sheet in sheets]
    offsets = np.cumsum([0, *(grid.rows[-1] + 1 for grid in grids[:-1])]).tolist()
    columns = [
        Column.joined(
            [grid.columns[at] if at < len(grid.columns) else Column.repeated("", len(grid)) for grid in grids]
        )
        for at in range(max(len(grid.columns) for grid in grids))
    ]
    merges = [
        Merge(top + offset, left, bottom + offset, right)
        for grid, offset in zip(grids, offsets, strict=True)
        for top, left, bottom, right in grid.merges
    ]
    rows = np.concatenate([grid.rows + offset for grid, offset in zip(grids, offsets, strict=True)])
    whole = replace(grids[0], columns=columns, rows=rows, merges=merges)
    return Sheet(whole, np.concatenate([sheet.lines for sheet in sheets]))


def _continues_report(first: Proposal, later: Proposal, context: Context) -> bool:
    cover, grid = (context.book.grids[proposal.sheets[0]] for proposal in (first, later))
    if cover.file != grid.file or cover.hidden or grid.hidden or not later.regions or not _is_one_form(first):
        return False
    names, own = _names(first, context), _names(later, context)
    shared = names.keys() & own.keys()
    if not names or any(own[name] != names[name] for name in shared) or (own and not shared):
        return False
    if not any(_holds_results(column, context) for region in later.regions for column in region.columns):
        return False
    # After a form that has its own table, a table with other headings and no report or crane may be unrelated.
    return bool(shared) or not _headings(first) or _headings(later) in (set(), _headings(first))


def _is_one_form(proposal: Proposal) -> bool:
    forms = {form for region in proposal.regions for form in np.unique(region.form_of).tolist()}
    return len(forms) == 1 and all(region.is_form for region in proposal.regions)


def _names(proposal: Proposal, context: Context) -> dict[str, set[str]]:
    """By meaning, the report numbers and cranes that a sheet has."""
    columns = [column for region in proposal.regions for column in region.columns]
    named = ((context.meaning_of(column.heading.text).name, column.cells) for column in columns if column.addresses)
    return {name: set(cells.used(2)) for name, cells in named if name in _NAMES and cells.filled.any()}


def _holds_results(column: RegionColumn, context: Context) -> bool:
    texts = column.cells.used(20)
    is_headed = context.meaning_of(column.heading.text).name in _SAYS_HOW_IT_WENT
    return bool(texts) and (is_headed or any(map(context.vocabulary.is_result, texts)))


def _headings(proposal: Proposal) -> set[str]:
    columns = (column for region in proposal.regions for column in region.columns)
    return {spaceless(column.heading.text) for column in columns if not column.is_label and column.cells.filled.any()}
