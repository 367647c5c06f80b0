"""Copies a user's answers about single rows and cells to a corrected copy of the file, for unchanged rows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from inspections.catalogue.store import current_catalogue, current_matcher
from inspections.models import Upload
from inspections.reader.answers import SheetAnswers
from inspections.reader.book import Book, Cell
from inspections.reader.reading import Reading, read_records
from inspections.uploads import memory
from inspections.uploads.storing.keyed import Keyed
from qizhongjixie.files.storage import read_file
from qizhongjixie.messages import Refusal

ROW_ANSWERS = ("header_rows", "skip_rows", "read_rows")
# Each file that is tried must be read again.
MOST_TRIED = 2


def carried_answers(upload: Upload) -> SheetAnswers:
    """The answers from the sender's earlier file that holds some of the same inspections."""
    for earlier in _candidates(upload):
        try:
            if answers := _from(earlier, upload):
                return answers
        except Refusal:  # the preview itself says why a file cannot be opened
            continue
    return SheetAnswers()


def _candidates(upload: Upload) -> list[Upload]:
    own = Upload.objects.filter(
        user=upload.user_id or 0, pk__lt=upload.pk, answers__has_any_keys=["cells", *ROW_ANSWERS]
    )
    alike = own.filter(size__range=(upload.size // 2, upload.size * 2)).exclude(checksum="")
    latest = sorted(alike.values_list("pk", "name"), key=lambda each: (each[1] == upload.name, each[0]), reverse=True)
    return [Upload.objects.get(pk=pk) for pk, _name in latest[:MOST_TRIED]]


def _from(earlier: Upload, upload: Upload) -> SheetAnswers:
    given = SheetAnswers.from_json(earlier.answers)
    general = replace(given, cells={}, header_rows=[], skip_rows=[], read_rows=[])
    before = _read(earlier, given)
    moved = _moved(given, before.outcome.claims.book, _read(upload, general).outcome.claims.book)
    # Reuse the answers only if the files share a record: another crane's form has the same rows too.
    if moved and np.isin(_identities(_read(upload, general | moved)), _identities(before)).any():
        return moved
    return SheetAnswers()


def _read(upload: Upload, answers: SheetAnswers) -> Reading:
    content, remembered = read_file(upload.file.name), partial(memory.recall, upload)
    return read_records(upload.name, content, answers, matcher=current_matcher(), remembered=remembered)


def _identities(reading: Reading) -> np.ndarray:
    records = reading.outcome.records
    return (
        Keyed.of(records, current_catalogue()).keys.identity
        if len(records.inspections)
        else np.zeros(0, dtype=np.int64)
    )


def _moved(given: SheetAnswers, old: Book, new: Book) -> SheetAnswers:
    def now_at(line: int) -> Iterator[int]:
        """Where the old file's row is in the new file. It must occur exactly once in each."""
        index, texts = old.sheet_of(line), old.row(line)
        sheets = new.sheets_named(old.sheet_name(index).removeprefix(old.name))
        found = [each for sheet in sheets for each in _lines_with(new, sheet, texts)]
        if len(found) == len(_lines_with(old, index, texts)) == 1:
            yield found[0]

    moved: dict[str, list[str] | dict[str, str]] = {
        name: [new.row_name(line) for was in old.lines_named(getattr(given, name)).tolist() for line in now_at(was)]
        for name in ROW_ANSWERS
    }
    moved["cells"] = {
        new.cell_name(Cell(line, cell.column)): meaning
        for cell, meaning in old.cells_named(given.cells).items()
        for line in now_at(cell.line)
    }
    return SheetAnswers.from_json(moved)


def _lines_with(book: Book, sheet: int, texts: list[str]) -> list[int]:
    columns = book.grids[sheet].columns
    if len(columns) != len(texts):
        return []
    is_alike = [(column.texts == text)[column.codes] for column, text in zip(columns, texts, strict=True)]
    return (np.flatnonzero(np.all(is_alike, axis=0)) + book.starts[sheet]).tolist()
