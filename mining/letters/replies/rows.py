"""The rows of the reply sheets in a grid, wherever their headings stand and in whatever order."""

import html
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from zipfile import ZipFile

from inspections.tabular.text import alphanumeric, simplified
from mining.letters import sheet
from mining.letters.references import reference_in
from qizhongjixie.messages import Message, Refusal

if TYPE_CHECKING:
    from inspections.tabular.grid import Grid

# Rows in which a reply sheet is looked for when a file is uploaded as inspections.
TOP_ROWS = 30
# The folder of pictures in an xlsx, docx or ods file; a PNG or JPEG in an xls or doc file.
_PICTURE = re.compile(rb"(?:(?:xl|word)/media|Pictures)/\w|\x89PNG\r\n|\xff\xd8\xff.{3}(?:JFIF|Exif)", re.DOTALL)
_MARGIN = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(?:Header|Footer)\b[^>]*>([^<]+)")
# The only paragraphs among an ods file's styles are those of its page headers and footers.
_ODS_LINE = re.compile(rb"<text:p\b[^>]*(?<!/)>(.*?)</text:p>", re.DOTALL)
_ODS_FIELD = re.compile(rb"<text:(page-number|page-count|sheet-name|title|file-name|date|time)\b[^>]*>[^<]*</text:\1>")
# Excel's codes for fonts and page numbers, as in &C&"Arial,Bold"Page &P of &N.
_MARGIN_CODE = re.compile(r'&"[^"]*"|&K\w{6}|&\d+|&[A-Z]|Page(?= ?&P)|of(?= ?&[NP])|[第共页]')


def bare(text: str) -> str:
    """Normalises a text, so that it is the same after Excel or Word wraps, quotes or converts it."""
    return simplified(alphanumeric(text))


_FIELDS = {bare(name): each for each in sheet.FIELDS for name in each.names}
_LETTER_TITLES = {bare(name) for each in (sheet.LETTER_TITLE, sheet.LIST_TITLE) for name in each.names}
_TITLES = _LETTER_TITLES | set(map(bare, sheet.SHEET_TITLE.names))


@dataclass(frozen=True)
class Row:
    """`remarks` are in columns that the owner added. A row `is_void` if it is hidden or struck out."""

    number: int
    cells: dict[sheet.Words, str]
    remarks: list[str]
    is_void: bool

    def __getitem__(self, column: sheet.Words) -> str:
        return self.cells.get(column, "")


@dataclass
class Contents:
    """All the text of one file. `outside` has the cells of each other row, and each comment and sheet's name."""

    rows: list[Row] = field(default_factory=list)
    outside: list[list[str]] = field(default_factory=list)
    has_headings: bool = False
    holds_letters: bool = False
    has_pictures: bool = False

    def add_surroundings(self, content: bytes) -> None:
        """What no grid has: pictures, and a workbook's page headers and footers."""
        self.has_pictures = bool(_PICTURE.search(content))
        self.outside += [[_MARGIN_CODE.sub("", text).strip(" /(),")] for text in _margins(content)]

    def add(self, grid: "Grid") -> None:
        if len(grid.sheet.encode()) > 1:  # a one-letter sheet name says nothing
            self.outside.append([grid.sheet])
        # A text box is anchored to one row, but may lie across them all.
        self.outside += [[comment.text] for comment in grid.comments]
        void = {*grid.hidden_rows.tolist(), *(row for rows in grid.struck.values() for row in rows.tolist())}
        columns: dict[int, sheet.Words] = {}
        for number, cells in _numbered(grid.unmerged()):
            filled = list(dict.fromkeys(filter(None, cells)))
            own = {column: cells[at] for at, column in columns.items()}
            if headings := _headings(cells):
                columns, self.has_headings = headings, True
            elif len(filled) == 1 and bare(filled[0]) in _TITLES:
                columns = {}
                self.holds_letters |= bare(filled[0]) in _LETTER_TITLES
            elif own and _is_a_defects(own):
                others = [cell for at, cell in enumerate(cells) if cell and at not in columns]
                self.rows.append(Row(number, own, others, grid.hidden or number in void))
                if reference_in(own[sheet.REFERENCE]):
                    continue
            self.outside.append(filled)


def _margins(content: bytes) -> list[str]:
    """The page headers and footers of an xlsx, ods or xls file."""
    if content.startswith(b"PK\x03\x04"):
        with ZipFile(io.BytesIO(content)) as book:
            sheets = (book.read(name) for name in book.namelist() if name.startswith("xl/worksheets/sheet"))
            texts = [text for xml in sheets for text in _MARGIN.findall(xml)]
            if "styles.xml" in book.namelist():
                lines = _ODS_LINE.findall(book.read("styles.xml"))
                texts += [re.sub(rb"<[^>]*>", b"", _ODS_FIELD.sub(b"&amp;P", line)) for line in lines]
        return [html.unescape(text.decode(errors="replace")) for text in texts]
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        import olefile

        from inspections.tabular.formats.workbooks.xls_records import page_margins

        with olefile.OleFileIO(io.BytesIO(content)) as container:
            if container.exists("Workbook"):
                return page_margins("", container.openstream("Workbook").read())
    return []


def _is_a_defects(own: dict[sheet.Words, str]) -> bool:
    """A row with no reference needs both an answer and a defect: it may be only a signature line."""
    status, about = own[sheet.STATUS], own.get(sheet.WORDING, own[sheet.REFERENCE])
    return bool(reference_in(own[sheet.REFERENCE]) or (status and about and status != about))


def refuse_reply_sheet(grid: "Grid") -> None:
    """Keeps a reply sheet out of the inspection import, which would read each row as a new finding."""
    for _, cells in _numbered(grid.take(slice(0, TOP_ROWS))):
        is_titled = len(filled := list(filter(None, cells))) == 1 and bare(filled[0]) in _TITLES
        if any(map(reference_in, cells)) or (is_titled and _has_references(grid)):
            raise Refusal(
                Message(
                    "%(file)s is a reply to a rectification letter, not a record of inspections. A safety manager "
                    "uploads it on the page “Letters”.",
                    file=grid.file,
                )
            )


def _has_references(grid: "Grid") -> bool:
    """In a letter the reply sheet comes after the list of defects, however long that is."""
    return any(reference_in(cells[0]) for _, cells in _numbered(grid))


def _numbered(grid: "Grid") -> Iterator[tuple[int, list[str]]]:
    return ((number, grid.row(position)) for position, number in enumerate(grid.rows.tolist()))


def _headings(cells: list[str]) -> dict[int, sheet.Words]:
    """Of two columns under one heading, the second counts as a remark."""
    found: dict[sheet.Words, int] = {}
    for at, cell in enumerate(cells):
        if len(cell) < 40 and (column := _FIELDS.get(bare(cell))):
            found.setdefault(column, at)
    return {at: column for column, at in found.items()} if {sheet.REFERENCE, sheet.STATUS} <= set(found) else {}
