"""Read a brake log, from a file or from records. Whatever is in doubt becomes a question, never a guess."""

import datetime
from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from inspections.brakelogs.channels import PHASE_CHANNELS, channel
from inspections.brakelogs.reader.answers import LogAnswers
from inspections.brakelogs.reader.assembling import tall_readings, wide_readings
from inspections.brakelogs.reader.cells import CellReader
from inspections.brakelogs.reader.columns import (
    MOST_COLUMNS,
    check_answered,
    give_meaning,
    keep_one_label,
    named_columns,
    understand_columns,
)
from inspections.brakelogs.reader.decimal_mark import check_decimal
from inspections.brakelogs.reader.headings import IGNORE, OTHER_LABEL, TAG, TIME, TIMES, VALUE, read_heading
from inspections.brakelogs.reader.linked_columns import arrange
from inspections.brakelogs.reader.memory import NO_MEMORY, Memory, Recall, remembered_sheet
from inspections.brakelogs.reader.quality import QualityReader
from inspections.brakelogs.reader.questions import Doubts
from inspections.brakelogs.reader.struck_cells import without_struck_or_uncomputed
from inspections.brakelogs.reader.summary import ParsedLog
from inspections.brakelogs.reader.tables import looks_like_a_log, tables_in, title_of
from inspections.brakelogs.reader.tags import Tag, by_values, split_tags, without_wincc_rows
from inspections.brakelogs.reader.times.combining import read_times
from inspections.brakelogs.reader.times.timing import Timer
from inspections.tabular.clocks import are_times
from inspections.tabular.grid import Column, Grid
from inspections.tabular.limits import Undecodable
from inspections.tabular.questions import Choice, Obstacles, Place
from inspections.tabular.tables import GridTable, Heading
from inspections.tabular.text import column_letter, shortened, spaceless, tidied
from qizhongjixie.messages import Message, Refusal

MOST_NOTES = 20


class LogContext(NamedTuple):
    zone: str
    known: Collection[str]
    tags: Memory
    now: datetime.datetime
    is_file: bool  # only a file's cells may decide what a column is: a feed's batches must all be read alike


def read_log(
    name: str,
    data: bytes,
    answers: LogAnswers,
    zone: str,
    known: Collection[str] = (),
    recall: Recall = lambda columns: NO_MEMORY,
    *,
    tags: Memory = NO_MEMORY,
    now: datetime.datetime | None = None,
) -> ParsedLog:
    """`zone` is the site's time zone, `known` the hoist's channels so far, and `tags` its `remembered_tags`."""
    try:
        tables = tables_in(name, data, answers.encoding)
    except Undecodable as refusal:
        return _asking_for_encoding(answers, refusal.message)
    if not tables:
        text = Message("%(file)s has no row of headings with readings under it.", file=name)
        if answers.encoding:
            return _asking_for_encoding(answers, text)
        raise Refusal(text)

    names = {sheet: list(named_columns(table)) for sheet, table in tables.items()}
    logs = [sheet for sheet, table in tables.items() if looks_like_a_log(table)] or list(tables)
    chosen = answers.sheet or remembered_sheet(names, recall)
    sheet = chosen if chosen in tables else logs[0]
    table = tables[sheet]
    doubts = Doubts(Place(table.body.file, table.body.sheet), table.body.rows)
    is_open = sheet and sheet != chosen and (chosen or len(logs) > 1)
    if is_open:
        text = Message("Which sheet is the log? The file has: %(sheets)s.", sheets=list(tables))
        choices = [Choice(Message("%(name)s", name=each), LogAnswers(sheet=each)) for each in tables]
        doubts.obstacles.ask("sheet", text, choices, [Place(name)])

    setting = LogContext(zone, known, tags, now or datetime.datetime.now(datetime.UTC), is_file=True)
    found = _understand(table, doubts, answers, recall(names[sheet]), setting)
    found.sheets, found.sheet, found.encoding = list(tables), sheet, table.body.encoding
    if not answers.sheet:
        found.remembered = replace(found.remembered, sheet=chosen)
    if not is_open and (others := [other for other in tables if other != sheet]):
        found.notes.append(Message("These sheets are left out: %(sheets)s.", sheets=others))
    if found.remembered and not found.named(TAG):
        found.notes.append(Message("It is read as the last file with these headings was. Check that this holds."))
    elif found.remembered:
        found.notes.append(Message("It is read as this hoist's earlier files of tags were. Check that this holds."))
    return found


def read_records(
    records: list[dict[str, Any]],
    answers: LogAnswers,
    zone: str,
    known: Collection[str] = (),
    *,
    tags: Memory = NO_MEMORY,
    now: datetime.datetime | None = None,
) -> ParsedLog:
    """Reads an API batch: records whose keys are headings. A future time raises `Refusal`, whatever the answers."""
    names = list(dict.fromkeys(name for record in records for name in record))
    _check_width(len(names))
    cells = (["" if record.get(name) is None else str(record[name]) for record in records] for name in names)
    body = Grid("", "", [Column.of(tidied(texts)) for texts in cells], np.arange(1, len(records) + 1, dtype=np.int32))
    headings = [Heading(column_letter(index), name) for index, name in enumerate(tidied(names))]
    table = GridTable(body.take(slice(0)), 0, headings, body, [])
    setting = LogContext(zone, known, tags, now or datetime.datetime.now(datetime.UTC), is_file=False)
    found = _understand(table, Doubts(Place(""), body.rows), answers, NO_MEMORY, setting)
    if not found.named(*TIMES):
        # Refuse future times even if the answers give the time column another meaning.
        aside, timed = Doubts(Place(""), body.rows), [each for each in found.columns if each.rows is None]
        timed = [each for each in timed if read_heading(each.name).key == TIME and len(each.cells) == len(body)]
        timer = Timer(zone, setting.now, answers, is_file=False, doubts=aside, notes=[])
        timer.timing(read_times(timed, [], answers, aside, []), None, [], [])
    if not found.named(TAG):  # a batch need not report every tag
        check_answered(answers, found.columns)
    return found


def _asking_for_encoding(answers: LogAnswers, text: Message) -> ParsedLog:
    obstacles = Obstacles(LogAnswers)
    others = [each for each in LogAnswers.options()["encoding"].choices if each != answers.encoding]
    obstacles.ask_one_of("encoding", text, [Place("")], among=others)
    return ParsedLog(answers, obstacles)


def _understand(table: GridTable, doubts: Doubts, given: LogAnswers, memory: Memory, setting: LogContext) -> ParsedLog:
    _check_width(len(table.headings))
    found = ParsedLog(given, doubts.obstacles, memory.for_columns(given, table.body.columns))
    columns = understand_columns(table, found.answers, setting.known, setting.is_file)
    arrange(columns, doubts, setting.is_file)
    is_tall = {TAG, VALUE} <= {column.meaning for column in columns}
    doubts.check_meanings(columns)
    columns, rows = without_struck_or_uncomputed(table, columns, given, doubts, found.notes)
    if is_tall:
        columns, rows = without_wincc_rows(columns, rows)
        if any(are_times([column.name]) for column in columns):
            doubts.obstacles.object(doubts.table, Message("The file has no row of headings. Add one."))
    found.columns, found.size, doubts = columns, len(rows), replace(doubts, rows=rows)
    if not len(rows):
        if not found.obstacles:
            found.obstacles.object(doubts.table, Message("No row is left to read."))
        return found
    quality = QualityReader(doubts, given, found.remembered, found.notes, strict=not setting.is_file)
    found.columns = columns = quality.without_bad_values(columns)
    tags = []
    if is_tall:
        memory = memory.with_tags(setting.tags)
        tags = _understand_tags(found, doubts, memory, setting.known)
    # A historian's batch has only the tags that changed, which may all be unknown ones.
    continues = is_tall and not setting.is_file and any(channel(key).quantity for key in setting.known)
    doubts.check_channels(found.columns, setting.known, bool(found.answers.others) or continues)
    check_decimal(given.decimal, [column for column in found.columns if column.key], doubts)
    found.remembered = memory.check_units(found.remembered, found.columns, doubts, by_level=setting.is_file)
    if not given.dates:
        found.remembered = replace(found.remembered, dates=memory.date_order(found.named(TIME)))

    raw = not found.summaries and any(column.key in PHASE_CHANNELS for column in found.columns)
    reader = CellReader(doubts, found.answers, raw, found.notes)
    timer = Timer(setting.zone, setting.now, given, setting.is_file, doubts, found.notes)
    timed = [column for column in columns if column.meaning in TIMES]
    wall = read_times(timed, title_of(table), found.answers, doubts, found.notes)
    if is_tall:
        found.readings = tall_readings(columns, tags, wall, reader, timer)
    else:
        found.readings = wide_readings(columns, wall, reader, timer)
    found.size = len(found.readings or rows)
    found.notes += _notes(table, found)
    return found


def _understand_tags(found: ParsedLog, doubts: Doubts, memory: Memory, known: Collection[str]) -> list[Tag]:
    """Splits a tall file into tags, and adds them to `found.columns` with their remembered answers."""
    tags = split_tags(found.columns, doubts)
    columns = [tag.column for tag in tags]
    recalled = memory.for_columns(found.given, []).columns
    present = {spaceless(column.name) for column in columns}
    own = {column.answered for column in found.columns}
    kept = {name: field for name, field in found.remembered.columns.items() if spaceless(name) in own}
    kept |= {name: field for name, field in recalled.items() if spaceless(name) in present}
    found.remembered = replace(found.remembered, columns=kept)
    fields = found.answers.fields()
    for column, _, stated in tags:
        give_meaning(column, stated, fields, known, by_values)
    found.columns = [*found.columns, *columns]
    keep_one_label(found.columns)
    doubts.check_meanings(columns)
    return tags


def _check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise Refusal(Message("A log can have at most %(limit)s columns.", limit=MOST_COLUMNS))


def _notes(table: GridTable, found: ParsedLog) -> list[Message]:
    notes = [
        Message("Row %(row)s is left out (%(reason)s): %(text)s", row=row, reason=reason, text=shortened(text))
        for row, reason, text, *_ in table.skipped[:MOST_NOTES]
    ]
    if len(table.skipped) > MOST_NOTES:
        notes.append(Message("%(count)s more such rows are left out.", count=len(table.skipped) - MOST_NOTES))
    if table.body.cut_short:
        notes.append(Message("The file stops in the middle of its last row, which may be incomplete."))
    if others := [column.name for column in found.named(OTHER_LABEL)]:
        notes.append(Message("These columns are labels, and never features: %(columns)s.", columns=others))
    if ignored := [column.name for column in found.named(IGNORE)]:
        notes.append(Message("These columns are ignored: %(columns)s.", columns=ignored))
    return notes
