"""CSV and TSV as a grid."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import clevercsv
import numpy as np
import pandas as pd

from inspections.tabular.grid import ColumnBuilder, Grid
from inspections.tabular.limits import MOST_CELLS, MOST_ROWS, check_table_size, damaged
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.threads import each_in_threads

DELIMITERS = ",;\t|"
HEAD_BYTES = 200_000
HEAD_ROWS = 200
DIALECT_CHARACTERS = 12_000
CELLS_AT_ONCE = 1_000_000
PIECE_BYTES = 4_000_000

_NUMBER = re.compile(r"[-+]?(?!0\d)\d{1,14}([.,]\d*)?([eE][-+]?\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?(0,\d+|\d+,(\d{1,2}|\d{4,}))")


def read_delimited(name: str, data: bytes, *, numeric: bool) -> Grid:
    """`data` is UTF-8."""
    head = data[:HEAD_BYTES].decode(errors="ignore")
    delimiter = _delimiter(head)
    rows = _split(head, delimiter)[:HEAD_ROWS]
    width = max(map(len, rows), default=0) or 1
    while True:
        check_table_size(name, 1, width)
        try:
            builders = _parse(name, data, width, _parser_options(rows, delimiter, width, numeric))
            break
        except pd.errors.ParserError as error:
            width = _wider(name, error, width)
    columns = [builders.pop(0).build() for _ in range(width)]
    return Grid.of(name, "", columns, delimited=True, cut_short=_is_cut_short(data, delimiter))


def _delimiter(head: str) -> str:
    if declared := re.match(rf'"?sep=([{DELIMITERS}])', head, re.IGNORECASE):
        return declared[1]
    lines = head[:DIALECT_CHARACTERS].splitlines()
    whole_lines = lines[:-1] if len(head) > DIALECT_CHARACTERS and len(lines) > 1 else lines
    dialect = clevercsv.Detector().detect("\n".join(whole_lines), delimiters=list(DELIMITERS))
    return dialect.delimiter if dialect and dialect.delimiter else max(DELIMITERS, key=head.count)


def _split(text: str, delimiter: str) -> list[list[str]]:
    text = text[: csv.field_size_limit()]
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))


def _parser_options(rows: list[list[str]], delimiter: str, width: int, numeric: bool) -> dict[str, Any]:
    """Chooses from the first rows which columns to read as numbers."""
    sample = rows[len(rows) // 2 :]
    dtypes: dict[int, Any] = {}
    commas = False
    for index in range(width):
        cells = [row[index] for row in sample if index < len(row) and row[index]]
        if numeric and len(rows) == HEAD_ROWS and sum(map(bool, map(_NUMBER.fullmatch, cells))) > 0.9 * len(cells):
            commas |= delimiter != "," and any(map(_DECIMAL_COMMA.fullmatch, cells))
        else:
            dtypes[index] = object
    return {"sep": delimiter, "dtype": dtypes, "decimal": "," if commas else ".", "na_filter": len(dtypes) < width}


def _parse(name: str, data: bytes, width: int, options: dict[str, Any]) -> list[ColumnBuilder]:
    builders = [ColumnBuilder() for _ in range(width)]
    height, most_rows = 0, min(len(data) + 1, MOST_ROWS, MOST_CELLS // width)
    for run in _runs_side_by_side(data, width, options):
        height += len(run)
        check_table_size(name, height, width)
        for builder, (_, cells) in zip(builders, run.items(), strict=True):
            if cells.dtype.kind in "fiu":
                builder.add_numbers(cells.to_numpy(), most_rows)
            else:
                builder.add_values(np.asarray(cells, dtype=object))
    return builders


def _runs_side_by_side(data: bytes, width: int, options: dict[str, Any]) -> Iterator[pd.DataFrame]:
    """Parses a long log's pieces in threads, which pays because pandas releases the GIL while parsing numbers."""
    cuts = _cuts(data, width) if options["na_filter"] else []
    if not cuts:
        yield from _runs(data, width, options, HEAD_ROWS)
        return

    def parse(piece: tuple[int, int]) -> list[pd.DataFrame]:
        start, stop = piece
        # Start later pieces with an empty line: pandas would take a long first row to have an index column.
        runs = list(_runs(data[start : stop + 1], width, options, 1 if start else HEAD_ROWS))
        return runs[1:] if start else runs

    for runs in each_in_threads(parse, pairwise([0, *cuts, len(data)])):
        yield from runs


def _cuts(data: bytes, width: int) -> list[int]:
    """Line ends at which to split the file. Empty if one could be inside quotes, or the table may be too large."""
    ends = {data.find(b"\n", start, -1) for start in range(PIECE_BYTES, len(data), PIECE_BYTES)} - {-1}
    if not ends or data.rfind(b'"') > HEAD_BYTES or data.count(b'"', 0, HEAD_BYTES + 1) % 2:
        return []
    return sorted(ends) if (data.count(b"\n") + data.count(b"\r")) * width <= 2 * MOST_CELLS else []


def _runs(data: bytes, width: int, options: dict[str, Any], first: int) -> Iterator[pd.DataFrame]:
    """Yields chunks of rows. The `first` rows, with the headings, come separately so that the rest stay numeric."""
    with pd.read_csv(
        io.BytesIO(data),
        header=None,
        names=range(width),
        chunksize=CELLS_AT_ONCE // width,
        skip_blank_lines=False,
        skipinitialspace=True,
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
        **options,
    ) as reader:
        yield reader.get_chunk(first)
        yield from reader


def _wider(name: str, error: Exception, width: int) -> int:
    """The number of columns to retry with, after a row that is longer than any at the start."""
    if longer := re.search(r"saw (\d+)", str(error)):
        return max(int(longer[1]), width + width // 4)
    if unclosed := re.search(r"inside string starting at row (\d+)", str(error)):
        raise Refusal(
            Message(
                "%(file)s, row %(row)s: a quotation mark is never closed. The file may have been cut short.",
                file=name,
                row=int(unclosed[1]) + 1,
            )
        ) from error
    raise damaged(name) from error


def _is_cut_short(data: bytes, delimiter: str) -> bool:
    if data.endswith((b"\n", b"\r")):
        return False
    lines = data[-HEAD_BYTES:].decode(errors="ignore").splitlines()[-3:]
    widths = [len(row) for line in lines for row in _split(line, delimiter)]
    return len(widths) == 3 and widths[0] == widths[1] > widths[2] and lines[-1].count('"') % 2 == 0
