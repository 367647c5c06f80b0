"""Every sheet of a file as a grid. The content says what a file is, whatever its name.

Each format's reader is imported when it is needed: its library takes longer to load than a small file to read.
"""

import io
import re
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from inspections.tabular import limits
from inspections.tabular.formats import archives
from inspections.tabular.grid import Grid
from qizhongjixie.messages import Message, Refusal

TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".htm", ".html", ".xml"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".et", ".ods"),
    *(".docx", ".docm", ".doc", ".wps", ".pdf"),
)

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MARKUP = re.compile(
    rb"(\xef\xbb\xbf)?\s*<(!doctype|!--|html|table|meta|head|body|style|div|\?xml|\?mso|(\w+:)?workbook)", re.IGNORECASE
)
_XML_WORKBOOK = re.compile(rb"<(\w+:)?Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet")
_NO_TABLE = (b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b", b"{\\rtf")
_PDF = re.compile(rb"\s*%PDF")
# PNG, JPEG, GIF, TIFF, BMP, WebP, and the HEIC and AVIF that phones write.
_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\0|MM\0[*+]|BM.{4}\0{4}|RIFF.{4}WEBP|.{4}ftyp(hei|mif|avi)", re.DOTALL
)
# What Office and macOS leave beside a file.
_LEFTOVER = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$|\.~lock\.|~\$)")
_BROKEN_ZIP = (BadZipFile, zlib.error, EOFError, NotImplementedError)
# What parsing raises on a file that breaks its format's rules. lxml's error is a SyntaxError.
_MALFORMED = (ValueError, LookupError, ArithmeticError, SyntaxError, ExpatError, struct.error, OSError)


def open_file(
    name: str, data: bytes, on_grid: Callable[[int], None] = lambda count: None, **options: Any
) -> tuple[list[Grid], list[str]]:
    """The grids of `read_grids`, within the limit on rows, and the names of any non-table files in a zip."""
    grids, rows = [], 0
    passed_over: list[str] = []
    for grid in read_grids(name, data, passed_over=passed_over.append, **options):
        grids.append(grid)
        limits.check_table_size(name, rows := rows + len(grid), 1)
        on_grid(len(grids))
    return grids, passed_over


def read_grids(
    name: str,
    data: bytes,
    *,
    encoding: str = "",
    numeric: bool = False,
    passed_over: Callable[[str], None] = lambda name: None,
    skipped: Callable[[str], bool] = lambda name: False,
    opened: Callable[[str, bytes], None] = lambda name, content: None,
) -> Iterator[Grid]:
    """The grids of a file, or of all the files in a zip, empty ones too. Raises `Refusal`.

    `encoding` is that of text files, if the user has chosen one.
    `numeric` reads a long CSV's columns of numbers straight into floats (see `Column.parsed`), and a workbook's numbers
    as they are stored, whatever their format.
    `passed_over` is told of each file in a zip that is of no table format.
    `skipped` is asked of each other file in a zip. One that the user has left out is not opened, and gives one empty
    grid. A refusal names its file in `message.values["file"]`.
    `opened` is given each file that has been read, after its grids.
    """
    largest = limits.LARGEST_LOG if numeric else limits.LARGEST_FILE
    limits.check_file_size(name, len(data), largest)
    archive = _as_archive(name, data)
    if archive is None or not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist()):
        yield from _grids_of_one(name, data, archive, encoding, numeric)
        with _damaged_on(_BROKEN_ZIP, name):
            opened(name, data)
        return
    unpacked = 0
    paths = ((archives.path_of(entry), entry) for entry in archive.infolist())
    for path, entry in sorted(paths, key=lambda pair: pair[0]):
        member, suffix = f"{name}/{path}", path.suffix.lower()
        if entry.filename.endswith("/") or _LEFTOVER.search(str(path)):
            continue
        if suffix not in TABLE_SUFFIXES or not entry.file_size:
            passed_over(member)
            continue
        if skipped(member):
            yield Grid.of(member, "", [])
            continue
        limits.check_file_size(member, entry.file_size, largest)
        with _damaged_on(_BROKEN_ZIP, member):
            content = archives.unpack(member, archive, entry)
        inner = _as_archive(member, content)
        unpacked += archives.unpacked_size(inner) if inner else entry.file_size
        archives.check_unpacked(name, unpacked, limits.LARGEST_UNPACKED)
        if suffix == ".xml" and not _is_xml_workbook(content):
            passed_over(member)
        else:
            yield from _grids_of_one(member, content, inner, encoding, numeric)
            with _damaged_on(_BROKEN_ZIP, member):
                opened(member, content)


def _grids_of_one(name: str, data: bytes, archive: ZipFile | None, encoding: str, numeric: bool) -> Iterator[Grid]:
    if archive:
        with _damaged_on(_BROKEN_ZIP, name):
            yield from _grids_of_office_file(name, data, archive, numeric)
    elif data.startswith(_OLE):
        yield from _grids_of_compound_file(name, data, numeric)
    elif _PDF.match(data):
        from inspections.tabular.formats.pdf import read_pdf

        yield read_pdf(name, data)
    elif _IMAGE.match(data):
        raise Refusal(
            Message("%(file)s is a scan or a photograph, which cannot be read. Ask for the original file.", file=name)
        )
    elif data.startswith(_NO_TABLE):
        raise limits.no_table(name)
    else:
        from inspections.tabular.formats.decoding import as_utf8

        text, encoding = as_utf8(name, data, encoding, markup=bool(_MARKUP.match(data)))
        yield from (replace(grid, encoding=encoding) for grid in _grids_of_text(name, text, numeric))


def _grids_of_compound_file(name: str, data: bytes, numeric: bool) -> Iterator[Grid]:
    import olefile

    if "EncryptedPackage".encode("utf-16-le") in data:
        raise limits.encrypted(name)
    with _damaged_on(_MALFORMED, name), olefile.OleFileIO(io.BytesIO(data)) as container:
        is_document = container.exists("WordDocument")
        streams = [container.openstream(part).read() for part in ("Workbook", "Book") if container.exists(part)]
        has_summary = container.exists("\x05SummaryInformation")  # programs that calculate write one; libraries do not
    if is_document:
        from inspections.tabular.formats.word97 import read_doc

        yield read_doc(name, data)
    elif streams:
        from inspections.tabular.formats.workbooks.xls import read_xls

        with _damaged_on(_MALFORMED, name):
            yield from read_xls(name, streams[0], has_summary, numeric)
    else:
        raise limits.no_table(name)


def _grids_of_office_file(name: str, data: bytes, archive: ZipFile, numeric: bool) -> Iterator[Grid]:
    for entry in archive.infolist():
        archives.check_readable(name, entry)
    if "word/document.xml" in archive.namelist():
        from inspections.tabular.formats.word import read_docx

        if archive.testzip():  # checks the declared sizes before a part is read whole
            raise limits.damaged(name)
        text_size = sum(part.file_size for part in archive.infolist() if part.filename.endswith((".xml", ".rels")))
        archives.check_unpacked(name, text_size, limits.LARGEST_DOCUMENT)
        yield read_docx(name, data)
    else:
        with _damaged_on(_MALFORMED, name):
            yield from _grids_of_workbook(name, data, archive, numeric)


def _grids_of_workbook(name: str, data: bytes, archive: ZipFile, numeric: bool) -> Iterator[Grid]:
    parts = {entry.filename: entry for entry in archive.infolist()}
    if "xl/workbook.xml" in parts:
        from inspections.tabular.formats.workbooks.xlsx import read_xlsx

        return read_xlsx(name, data, archive, numeric)
    if "xl/workbook.bin" in parts:
        from inspections.tabular.formats.workbooks.xlsb import read_xlsb

        return read_xlsb(name, archive, numeric)
    if "encrypted-package" in parts:  # as newer LibreOffice saves it
        raise limits.encrypted(name)
    if "mimetype" in parts and b"spreadsheet" in archives.unpack(name, archive, parts["mimetype"]):
        from inspections.tabular.formats.workbooks.ods import read_ods

        return read_ods(name, archive, numeric)
    raise limits.no_table(name)


def _grids_of_text(name: str, text: bytes, numeric: bool) -> Iterator[Grid]:
    if not text or text.isspace():
        raise Refusal(Message("%(file)s is empty.", file=name))
    if not _MARKUP.match(text):
        from inspections.tabular.formats.delimited import read_delimited

        yield read_delimited(name, text, numeric=numeric)
        return
    limits.check_file_size(name, len(text), limits.LARGEST_DOCUMENT)
    if _is_xml_workbook(text):
        from inspections.tabular.formats.workbooks.xml2003 import read_xml2003

        with _damaged_on(_MALFORMED, name):
            yield from read_xml2003(name, text, numeric)
    elif re.search(rb"<t[dh]\b", text, re.IGNORECASE):
        from inspections.tabular.formats.html import read_html

        yield read_html(name, text)
    else:
        raise limits.no_table(name)


def _as_archive(name: str, data: bytes) -> ZipFile | None:
    with _damaged_on(_BROKEN_ZIP, name):
        return archives.open_archive(name, data) if data.startswith(_ZIP) else None


def _is_xml_workbook(data: bytes) -> bool:
    return bool(_XML_WORKBOOK.search(data[:8_000].replace(b"\0", b"")))  # in UTF-16 too


@contextmanager
def _damaged_on(errors: tuple[type[Exception], ...], name: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except errors as error:
        raise limits.damaged(name) from error
