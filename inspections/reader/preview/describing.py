"""Builds the preview: the tables that were found, what was left out, and the notes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from inspections.language.record_kinds import RecordKind
from inspections.reader.answers import SheetAnswers
from inspections.reader.book import Book
from inspections.reader.context import Context
from inspections.reader.executor.applying import Outcome
from inspections.reader.executor.parts import Part
from inspections.reader.fields import CRANE_FIELDS, Layout
from inspections.reader.layouts.edited_sheet import LEFT_OUT
from inspections.reader.plan import Plan, Role
from inspections.reader.planning.kept_columns import column_kept, kept_as, kept_heading, shown_field
from inspections.reader.planning.kinds import is_breakdown
from inspections.reader.planning.sheets import Use
from inspections.reader.preview.summary import (
    MOST_NOTES,
    MOST_SKIPPED,
    MOST_TABLES,
    MOST_WORDS,
    SAMPLES,
    ColumnPreview,
    Preview,
    SkippedRow,
    TablePreview,
    WordPreview,
)
from inspections.reader.records import kept_columns
from inspections.tabular.questions import Obstacles, Place, located
from inspections.tabular.text import shortened
from qizhongjixie.messages import Message

NO_RESULTS = Message("holds no results or findings")


def describe(outcome: Outcome, context: Context, obstacles: Obstacles[SheetAnswers], passed_over: list[str]) -> Preview:
    book = context.book
    preview = Preview(obstacles, encodings=sorted({grid.encoding for grid in book.grids} - {""}))
    tables: list[tuple[Plan, Part | None]] = [(part.plan, part) for part in outcome.parts]
    tables += [(plan, None) for plan, _ in outcome.candidate.unused]
    tables.sort(key=lambda table: table[0].region.first_line)
    # If there are too many tables to show, prefer those whose headings are not shown yet.
    firsts = {plan.region.signature: plan for plan, _ in reversed(tables)}
    chosen = sorted(range(len(tables)), key=lambda at: firsts[tables[at][0].region.signature] is not tables[at][0])
    preview.tables = [_table(*tables[at], book) for at in sorted(chosen[:MOST_TABLES])]
    preview.table_count = len(tables)
    preview.kept_columns = _kept_columns(outcome)
    for name in passed_over:
        preview.skip(SkippedRow(Place(name), Message("is not a table")))
    _list_skipped(outcome, context, preview)
    notes = [note for part in outcome.parts for note in _notes(part, outcome, book, preview)]
    preview.hidden_rows = _hidden_rows(outcome, book)
    if preview.hidden_rows:
        text = Message("Hidden rows, which are imported like the others: %(count)s.", count=preview.hidden_rows)
        notes.insert(0, located(Place(book.name), text))
    preview.notes = notes[:MOST_NOTES]
    return preview


def _table(plan: Plan, part: Part | None, book: Book) -> TablePreview:
    region, index = plan.region, book.sheet_of(plan.region.first_line)
    columns = [
        ColumnPreview(
            each.column.key,
            each.column.heading.letter,
            shortened(each.heading, 200),
            shortened(" / ".join(each.column.heading.sections)),
            shown_field(plan, each),
            [shortened(text, 60) for text in each.column.cells.used(SAMPLES)],
        )
        for each in (*plan.roles, *_side_labels(plan))
    ]
    # Words in question first, then the commonest.
    words = sorted(part.results.words.items() if part else (), key=lambda entry: (bool(entry[0][1]), -entry[1]))
    return TablePreview(
        book.grids[index].file,
        book.grids[index].sheet,
        book.sheet_name(index),
        region.signature,
        int(book.rows[region.header_line]) if region.header_line >= 0 else 0,
        len(region),
        max(len(np.unique(book.sheets_of(region.lines))), 1) if region.is_form else 1,
        (Layout.FORM if region.is_form else plan.layout).value,
        len(part.firsts) if part else 0,
        bool(plan.memory),
        columns,
        [WordPreview(shortened(word, 200), reading, count) for (word, reading), count in words[:MOST_WORDS]],
        str(plan.table_kind or ""),
    )


def _kept_columns(outcome: Outcome) -> list[str]:
    rows = outcome.records.inspections
    stated = {name for name in kept_columns(rows) if rows[name].to_numpy().any()}
    headings = (
        kept_heading(role)
        for part in outcome.parts
        for role in (*part.plan.roles, *part.plan.side_labels)
        if role.contents.filled and column_kept(part.plan, role) in stated
    )
    return [shortened(heading, 200) for heading in dict.fromkeys(headings)][:MOST_WORDS]


def _side_labels(plan: Plan) -> list[Role]:
    """The side labels to show: those that are kept or answered, and are not already columns of the plan."""
    own = {each.column.key for each in plan.roles}
    return [
        each for each in plan.side_labels if each.column.key not in own and (kept_as(plan, each) or not each.is_guess)
    ]


def _list_skipped(outcome: Outcome, context: Context, preview: Preview) -> None:
    """Lists the rows that were left out. A sheet that gives no record is listed once, as a whole."""
    book, candidate = context.book, outcome.candidate
    in_doubt = [plan for plan, use in candidate.unused if use not in (Use.SET_ASIDE, Use.READ)]
    lines = [plan.region.lines for plan in (*candidate.plans, *in_doubt)]
    lines += [aside.lines for aside in candidate.asides if aside.forms is not None and candidate.plans]
    lines += [aside.lines for aside in candidate.asides if aside.claim in ("cancelled", "not-done", "struck")]
    is_read = np.zeros(len(book.grids), bool)
    for each in lines:
        is_read[book.sheets_of(each)] = True
    for index, grid in enumerate(book.grids):
        if context.sheets.get(index) == "skip" or (len(grid) and not is_read[index]):
            reason = LEFT_OUT if context.sheets.get(index) == "skip" else NO_RESULTS
            preview.skip(SkippedRow(book.sheet_place(index), reason))
    reason_at = np.full(len(book), -1, np.int32)
    for number, aside in reversed(list(enumerate(candidate.asides))):
        if aside.reason:
            reason_at[aside.lines[is_read[book.sheets_of(aside.lines)]]] = number
    listed = np.flatnonzero(reason_at >= 0)
    for line in listed[:MOST_SKIPPED].tolist():
        aside = candidate.asides[reason_at[line]]
        text = "  ".join(filter(None, book.row(line)[aside.first_column :]))
        place = book.place(line, aside.first_column + 1 if aside.first_column else None)
        preview.skip(SkippedRow(place, aside.reason or NO_RESULTS, shortened(text, 120)))
    preview.skipped_count += len(listed[MOST_SKIPPED:])


def _notes(part: Part, outcome: Outcome, book: Book, preview: Preview) -> Iterator[Message]:
    plan, results = part.plan, part.results
    lines, rows = plan.region.lines, outcome.records.inspections
    yield from (located(book.place(line), text) for line, text in plan.notes)
    if results.measurement and not part.measured.frames:
        row, word = results.measurement
        text = Message(
            'A measurement such as "%(word)s" says neither pass nor defect, so it counts as not tested.', word=word
        )
        yield located(book.place(lines[row]), text)
    if results.elsewhere is not None and results.elsewhere.any() and not part.is_joined:
        text = Message(
            "Where the findings are kept elsewhere, as here, the attributes count as not tested (%(count)s).",
            count=int(results.elsewhere.sum()),
        )
        yield located(book.place(lines[results.elsewhere.argmax()]), text)
    own = part.inspection_of[part.firsts]
    is_asked = any(question.key in ("dates", "bad_dates") for question in preview.questions)
    undated = np.isnat(rows["date"].to_numpy()[own]) & ~plan.identity.undated[part.firsts] & (not is_asked)
    unjudged = (rows["verdict"].to_numpy()[own] == "") if plan.region.is_form else np.zeros(1, bool)
    nameless = np.bincount(plan.groups, plan.identity.named) == 0
    lacks = _lacks_of_kind(part, undated) if plan.table_kind else _lacks(undated, unjudged, nameless)
    for lacking, text in lacks:
        if lacking.any():
            yield located(book.place(lines[part.firsts[lacking.argmax()]]), text)
    if len(part.firsts) > 1 and not part.is_joined and (part.lists_only_defects or part.lacks_its_passes):
        preview.lists_only_defects = True
        text = Message("This list has no inspection without findings, so rates are shares of those with findings.")
        yield located(replace(book.place(lines[0]), row=0), text)


def _lacks(undated: np.ndarray, unjudged: np.ndarray, nameless: np.ndarray) -> Iterator[tuple[np.ndarray, Message]]:
    yield undated, Message("Inspections without a date: %(count)s.", count=int(undated.sum()))
    yield unjudged, Message("Forms in which no verdict was found: %(count)s.", count=int(unjudged.sum()))
    yield (
        nameless,
        Message("Inspections with neither a report number nor a crane: %(count)s.", count=int(nameless.sum())),
    )


def _lacks_of_kind(part: Part, undated: np.ndarray) -> Iterator[tuple[np.ndarray, Message]]:
    plan = part.plan
    craneless = ~np.any([plan.identity.texts[field].filled for field in CRANE_FIELDS], axis=0)[part.firsts]
    yield craneless, Message("Records that name no crane: %(count)s.", count=int(craneless.sum()))
    if plan.table_kind is not RecordKind.REGISTER:
        yield undated, Message("Records without a date: %(count)s.", count=int(undated.sum()))
    if plan.table_kind is RecordKind.BREAKDOWN and not part.unread:
        planned = ~is_breakdown(plan)
        unknown = ~planned & np.isnan(part.details.values.get("downtime_hours", np.nan))
        yield unknown, Message("Breakdowns whose downtime is not known: %(count)s.", count=int(unknown.sum()))
        text = Message(
            "Rows of planned work, which count as self-checks and not as breakdowns: %(count)s.",
            count=int(planned.sum()),
        )
        yield planned, text


def _hidden_rows(outcome: Outcome, book: Book) -> int:
    hidden = [
        np.flatnonzero(np.isin(grid.rows, grid.hidden_rows)) + start
        for grid, start in zip(book.grids, book.starts, strict=False)
        if len(grid.hidden_rows)
    ]
    read = [part.plan.region.lines for part in outcome.parts]
    return len(np.intersect1d(np.concatenate(hidden), np.concatenate(read))) if hidden and read else 0
