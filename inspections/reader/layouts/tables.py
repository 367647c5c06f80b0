"""Proposes a region for each header on a sheet: a ledger, a list, or the table under a form's labels."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from inspections.language.attributes import ATTRIBUTES
from inspections.language.headings.patterns import CRANE_LABEL, CRANE_NUMBER, FIRM, OWNER_LABEL
from inspections.language.record_kinds import kinds_in_titles
from inspections.reader.book import NO_LINE, Sheet
from inspections.reader.context import Context
from inspections.reader.fields import NAMING_FIELDS, Layout
from inspections.reader.layouts.forms import Forms, columns_without_header, names_two_inspections
from inspections.reader.layouts.kind_headers import header_of_kind, with_headings_of_kinds
from inspections.reader.layouts.labels import MeaningOf
from inspections.reader.layouts.outline import Outline, Outliner
from inspections.reader.layouts.reshaping import reshaped
from inspections.reader.layouts.side_labels import side_labels
from inspections.reader.layouts.summaries import SUMMARY, without_summaries
from inspections.reader.layouts.titles import all_titles, legend_of, period_of, titles_in
from inspections.reader.region import Aside, Flaw, Proposal, Region, RegionColumn
from inspections.tabular.grid import Column, Grid, positions_of
from inspections.tabular.tables import (
    HEADER_SEARCH_ROWS,
    MOST_HEADER_ROWS,
    REMARK,
    REPEATED_HEADER,
    TITLE,
    TOTAL,
    GridTable,
    Heading,
    Known,
    table_at,
)
from inspections.tabular.text import alphanumeric, caseless, column_index
from qizhongjixie.messages import Message

_NAMES_CRANE = frozenset({*NAMING_FIELDS, "crane", "crane_name"})
_NAMES_ROWS = _NAMES_CRANE | {"owner", "date"}
_DESCRIBES_CRANE = frozenset({*NAMING_FIELDS, "crane", "owner", "maker", "equipment_type", "capacity", "span", "date"})
_CLAIMS = {TITLE: "title", TOTAL: "total", REMARK: "remark", REPEATED_HEADER: "heading", SUMMARY: "summary"}


def propose_tables(sheet: Sheet, context: Context) -> Proposal:
    grid, proposal = sheet.grid, Proposal([])
    meaning_of: MeaningOf = context.meaning_of
    outliner = Outliner(grid, meaning_of, context.vocabulary)
    outline = outliner.outline(given := next(reversed(sheet.numbers_of(context.header_lines)), None))
    if not given and (own := header_of_kind(grid, min(outline.headers, default=len(grid)) + 1, context.answers.kind)):
        meaning_of = with_headings_of_kinds(meaning_of)
        outliner = Outliner(grid, meaning_of, context.vocabulary)
        outline = outliner.outline(own)
    if not outline.headers and not outline.labels:
        return proposal
    if abreast := next(filter(names_two_inspections, outline.labels.values()), None):
        line = int(sheet.lines_of([abreast[0].row])[0])
        text = Message("Forms seem to stand side by side (row %(row)s). Put one below the other.", row=abreast[0].row)
        return Proposal([], flaws=[Flaw(line, text, is_row=False)])
    forms = Forms(sheet, outline)
    in_tables = np.ones(len(grid), bool)
    in_tables[[*outline.labels, *_rest_of_label_blocks(outliner, outline, forms)]] = False
    if forms.label_count:
        in_blocks = {*np.flatnonzero(~in_tables).tolist(), *range(_first_of_table(outliner, outline))}
        for position in sorted(in_blocks):
            if outline.labels.get(position, True):  # else it goes on from the row above
                forms.add_others(outliner.reader.other_labels(grid.row(position), int(grid.rows[position])))
    legend, legend_rows = legend_of(grid, context.vocabulary)
    spare: list[tuple[list[int], str, Message | None, int]] = []
    regions: list[Region] = []
    if outline.headers:
        for table in _tables(sheet, outline, outliner, in_tables, context):
            spare += [(list(table.header_rows), "heading", None, 0), *_skipped(table)]
            proposal.flaws += _shifted_rows(table, sheet)
            columns, rows = reshaped(table, sheet, context.vocabulary)
            region = _region(columns, rows, forms, meaning_of, context.answers.layout)
            title = grid.take(slice(int(np.searchsorted(grid.rows, table.header_row))))
            period = period_of(table.title) or (() if regions else period_of(title))
            header_line = int(sheet.lines_of([table.header_row])[0])
            own_titles = tuple(titles_in(table.title, len(table.title))) if regions else ()
            regions.append(replace(region, header_line=header_line, period=period, titles=own_titles))
    else:
        columns, rows = columns_without_header(sheet, in_tables, context.vocabulary)
        regions.append(_region(columns, rows, forms, meaning_of, context.answers.layout))
        spare.append((np.setdiff1d(grid.rows[in_tables], rows).tolist(), "title", TITLE, 0))
        spare.append((rows.tolist(), "ignore", None, 0))
    regions = [region for region in regions if len(region)] or [_labels_alone(regions[0], forms)]
    is_form = any(region.is_form for region in regions)
    spare.append((grid.rows[~in_tables].tolist(), "label", None if is_form else TITLE, 0))
    for numbers, claim, reason, first_column in spare:
        for part, its_claim in _with_legend_apart(numbers, claim, legend_rows):
            of_forms = forms.keys_at(np.array(part)) if is_form else None
            proposal.asides.append(Aside(sheet.lines_of(part), its_claim, reason, of_forms, first_column))
    titles = all_titles(grid, outline.headers[0] if outline.headers else len(grid))
    beside = side_labels(sheet, regions, forms, outliner.reader)
    proposal.regions = [
        replace(
            region,
            has_merges=bool(grid.merges),
            hidden=grid.hidden,
            delimited=grid.delimited,
            legend=legend,
            title=kinds_in_titles(region.titles)[0] or kinds_in_titles(titles)[0],
            titles=(*region.titles, *titles),
            side_labels=beside,
        )
        for region in regions
    ]
    return proposal


def _first_of_table(outliner: Outliner, outline: Outline) -> int:
    """The position of the header or, without one, of the first row that has a result."""
    grid, is_state = outliner.grid, outliner.vocabulary.is_state
    rows = range(min(len(grid), HEADER_SEARCH_ROWS))
    results = (at for at in rows if at not in outline.labels and any(map(is_state, grid.row(at))))
    return outline.headers[0] if outline.headers else next(results, len(rows))


def _with_legend_apart(numbers: list[int], claim: str, legend_rows: list[int]) -> Iterator[tuple[list[int], str]]:
    of_legend = set(legend_rows) if claim in ("title", "remark") else set()
    for part, its_claim in (
        ([n for n in numbers if n not in of_legend], claim),
        (sorted(of_legend & {*numbers}), "legend"),
    ):
        if part:
            yield part, its_claim


def _skipped(table: GridTable) -> Iterator[tuple[list[int], str, Message, int]]:
    alike: dict[tuple[Message, str], list[int]] = {}
    for row, reason, _, letter in table.skipped:
        alike.setdefault((reason, letter), []).append(row)
    for (reason, letter), rows in alike.items():
        yield rows, _CLAIMS[reason], reason, column_index(letter) if letter else 0


def _tables(
    sheet: Sheet, outline: Outline, outliner: Outliner, kept: np.ndarray, context: Context
) -> Iterator[GridTable]:
    grid, vocabulary, data_rows = sheet.grid, context.vocabulary, set(sheet.numbers_of(context.read_lines))
    known = Known(outliner.recognises, vocabulary.is_result, vocabulary.are_choices)
    headers = _distinct_headers(grid, outline.headers)
    starts = [0, *(_title_start(grid, before, header) for before, header in pairwise(headers)), len(grid)]
    for header, (start, end) in zip(headers, pairwise(starts), strict=True):
        part = grid.take(slice(start, end)).take(positions_of(kept[start:end]))
        table = table_at(part, int(kept[start:header].sum()), known, data_rows)
        yield table if data_rows & set(table.body.rows[-100:].tolist()) else without_summaries(table, vocabulary)


def _title_start(grid: Grid, header_before: int, header: int) -> int:
    """Where a later table starts: at its title (one cell between an empty row and the header), or its header."""
    above = header - 1
    is_title = above > header_before and grid.filled_counts[above] == 1 and grid.rows[above] > grid.rows[above - 1] + 1
    return above if is_title else header


def _rest_of_label_blocks(outliner: Outliner, outline: Outline, forms: Forms) -> Iterator[int]:
    """The rows with unknown labels between a later form's first label and its header."""
    grid = outliner.grid
    for start in np.searchsorted(grid.rows, forms.starts[1:]).tolist():
        following = int(np.searchsorted(outline.headers, start))
        for position in range(start, outline.headers[following] if following < len(outline.headers) else start):
            if position in outline.labels:
                continue
            if position > start + 20 or any(map(outliner.vocabulary.is_result, grid.row(position))):
                break
            yield position


def _distinct_headers(grid: Grid, headers: list[int]) -> list[int]:
    """The headers that start a new table: not repeats of the current one, nor its second or third row."""
    distinct: list[int] = []
    band: list[list[str]] = []
    for position in headers:
        row = list(map(alphanumeric, grid.row(position)))
        if distinct and position - distinct[-1] <= len(band) < MOST_HEADER_ROWS:
            band.append(row)
        elif row not in band:
            distinct.append(position)
            band = [row]
    return distinct


def _shifted_rows(table: GridTable, sheet: Sheet) -> Iterator[Flaw]:
    body = table.body
    if not body.delimited or not len(body):
        return
    if body.cut_short and body.rows[-1] == sheet.grid.rows[-1] and body.filled_counts[-1] > 1:
        yield Flaw(int(sheet.lines[-1]), Message("The file stops in the middle of this row."))
    width = max((index for index, heading in enumerate(table.headings, 1) if heading.text), default=0)
    beyond = np.any([column.filled for column in body.columns[width:]], axis=0)
    if body.columns[width:] and np.mean(beyond) < 0.5:
        text = Message("This row has more cells than the header. A separator inside a cell may have shifted them.")
        yield from (Flaw(line, text) for line in sheet.lines_of(body.rows[beyond]).tolist())


def _region(columns: list[RegionColumn], rows: np.ndarray, forms: Forms, meaning_of: MeaningOf, layout: str) -> Region:
    names = {meaning_of(column.heading.text).name for column in columns}
    labels = forms.columns(rows)
    has_labels = any(meaning_of(label.heading.text).name in _DESCRIBES_CRANE | {"id"} for label in labels)
    is_form = has_labels and names.isdisjoint(_NAMES_ROWS) and len(names.intersection(ATTRIBUTES)) < 3
    is_form = layout == Layout.FORM if layout else is_form
    if not is_form:  # a label above a ledger applies only if its meaning is sure and no column has it
        meanings = [meaning_of(label.heading.text) for label in labels]
        wanted = _DESCRIBES_CRANE | {"kind", "category", "nominal", "limit"}
        wanted |= {"outcome", "verdict"} if names.isdisjoint(_NAMES_CRANE) else set()
        labels = [
            label
            for label, (name, rank) in zip(labels, meanings, strict=True)
            if (name in wanted - names and (not rank or (name == "owner" and _names_firms(label, rank))))
            or (not name and "owner" not in names and _names_firms(label, 2))
        ]
    named = names | {meaning_of(label.heading.text).name for label in labels}
    labels += _named_by_sheet(forms.sheet.grid.sheet, named, len(rows))
    return Region(labels + columns, forms.sheet.lines_of(rows), forms.keys_at(rows), NO_LINE, is_form)


def _names_firms(label: RegionColumn, rank: int) -> bool:
    """Whether the label gives an owner. A bare 单位 may mean a unit of measurement, so its values must be firms."""
    return rank < 2 or all(FIRM.fullmatch(caseless(text)) for text in label.cells.used(20))


def _named_by_sheet(sheet: str, named: set[str], length: int) -> list[RegionColumn]:
    """A column made from the sheet's name, if that is a crane or owner which the sheet does not otherwise name."""
    if CRANE_NUMBER.fullmatch(caseless(sheet)) and named.isdisjoint({*_NAMES_CRANE, "id"}):
        label = CRANE_LABEL
    elif FIRM.fullmatch(caseless(sheet)) and "crane" in named and "owner" not in named:
        label = OWNER_LABEL
    else:
        return []
    return [RegionColumn(Heading("", label), Column.repeated(sheet, length))]


def _labels_alone(empty: Region, forms: Forms) -> Region:
    """Forms with no rows under them, which may still have findings among their labels."""
    has_header = empty.header_line != NO_LINE
    if not forms.label_count or not (empty.is_form or not has_header or forms.label_count > 2):
        return empty
    rows = forms.first_rows
    blank = Column.repeated("", len(rows))
    headed = [RegionColumn(column.heading, blank) for column in empty.columns if has_header and not column.is_label]
    columns = forms.columns(rows) + headed
    return replace(empty, columns=columns, lines=forms.sheet.lines_of(rows), form_of=forms.keys_at(rows), is_form=True)
