"""Whole tables as CSV or xlsx. Nothing is truncated, and no cell becomes a formula."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from django.http import FileResponse, Http404, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

Rows = Iterable[Sequence[Any]]

SHEET_ROWS = 1_048_575  # Excel's last row, less the header
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# Excel keeps 15 digits of a number, drops leading zeros, and reads 5.10 as 5.1.
_DIGITS_THAT_EXCEL_ALTERS = re.compile(r"\d{12,}|0\d+|\d+\.\d*0")


class Dated(NamedTuple):
    """`sentence` says which figures are of an earlier `time`."""

    sentence: str
    time: str


def dated(sentence: str, time: datetime | None) -> Dated:
    minute = f"{timezone.localtime(time):%Y-%m-%d %H:%M}" if time else "—"
    return Dated(sentence % {"time": minute}, minute)


def table_response(
    name: str, kind: str, headings: Sequence[Any], rows: Rows, *, old: Dated | None = None
) -> StreamingHttpResponse:
    """A download of `rows`; `kind` is csv or xlsx.

    A table with `old` figures gains a column, so that a file with no row and a row copied out both tell of it.
    """
    if old:
        headings, rows = [*headings, old.sentence], ([*row, old.time] for row in rows)
    if kind == "xlsx":
        workbook = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
        write_xlsx(workbook, headings, rows)
        workbook.seek(0)
        return FileResponse(workbook, as_attachment=True, filename=f"{name}.xlsx")
    if kind != "csv":
        raise Http404
    disposition = content_disposition_header(as_attachment=True, filename=f"{name}.csv")
    return StreamingHttpResponse(
        chain(["\ufeff"], csv_chunks(headings, rows, keep_digits=True)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


def csv_chunks(headings: Sequence[Any], rows: Rows, *, keep_digits: bool = False) -> Iterator[str]:
    """CSV text. With `keep_digits`, a code that Excel would turn into another number ends in a tab, and stays text."""

    @lru_cache(maxsize=10_000)
    def guarded(value: str) -> str:
        if _FORMULA.match(value):
            return f"'{value}"
        return f"{value}\t" if keep_digits and _DIGITS_THAT_EXCEL_ALTERS.fullmatch(value) else value

    remaining = chain([[str(heading) for heading in headings]], rows)
    while batch := list(islice(remaining, 5000)):
        text = io.StringIO()
        csv.writer(text).writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in batch)
        yield text.getvalue()


def write_xlsx(target: Any, headings: Sequence[Any], rows: Rows) -> None:
    """Rows beyond a sheet's last go on to another sheet."""
    import xlsxwriter

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(target, options | {"default_date_format": "yyyy-mm-dd", "remove_timezone": True}) as book:
        bold = book.add_format({"bold": True})

        def new_sheet() -> Any:
            sheet = book.add_worksheet()
            sheet.add_write_handler(str, _write_text)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(headings) - 1, 20)
            sheet.write_row(0, 0, [str(heading) for heading in headings], bold)
            return sheet

        sheet = new_sheet()
        for number, row in enumerate(rows):
            if number and not number % SHEET_ROWS:
                sheet = new_sheet()
            sheet.write_row(number % SHEET_ROWS + 1, 0, [_writable(value) for value in row])


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
    # XlsxWriter takes "{=...}" for an array formula even with strings_to_formulas off.
    return sheet.write_string(row, column, text, *style) if text else 0


def _writable(value: Any) -> Any:
    if isinstance(value, float) and value - value != 0:
        return None if value != value else str(value)
    return value if value is None or isinstance(value, str | int | float | date) else str(value)
