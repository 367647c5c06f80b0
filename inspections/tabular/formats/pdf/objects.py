"""Reads a PDF's objects with pdfminer, but fails on damage that pdfminer would ignore."""

import io
import logging
import zlib
from typing import Any

from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import LITERALS_FLATE_DECODE, PDFStream, resolve1
from pdfminer.psparser import PSKeyword, PSLiteral
from pdfminer.utils import decode_text

from inspections.tabular import limits
from inspections.tabular.formats.pdf.page import TooIntricate

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns of harmless flaws in most files


class _CheckedStream(PDFStream):
    """Limits a stream's size and rejects a broken one. pdfminer does neither."""

    def decode(self) -> None:
        data = self.rawdata or b""
        if self.decipher:
            data = self.decipher(self.objid or 0, self.genno or 0, data, self.attrs)
        for kind, options in self.get_filters():
            if kind in LITERALS_FLATE_DECODE and data:
                inflater = zlib.decompressobj()
                if len(inflater.decompress(data, limits.LARGEST_DOCUMENT)) == limits.LARGEST_DOCUMENT:
                    raise TooIntricate
                if not inflater.eof:
                    raise ValueError("a stream is cut short")
            data = PDFStream({"Filter": kind, "DecodeParms": options}, data).get_data()
        self.data, self.rawdata = data, None


class _Parser(PDFParser):
    def do_keyword(self, pos: int, token: PSKeyword) -> None:
        super().do_keyword(pos, token)
        if token is self.KEYWORD_STREAM:
            at, stream = self.curstack[-1]
            if isinstance(stream, PDFStream):
                self.curstack[-1] = at, _CheckedStream(stream.attrs, stream.rawdata or b"", stream.decipher)


def open_document(data: bytes) -> PDFDocument:
    return PDFDocument(_Parser(io.BytesIO(data[max(data.find(b"%PDF-"), 0) :])))


def entry(holder: Any, *path: str) -> Any:
    """Follows a path of keys through PDF dictionaries. None if any step is missing."""
    for key in path:
        holder = resolve1(holder)
        holder = holder.get(key) if isinstance(holder, dict | PDFStream) else None
    return resolve1(holder)


def items(value: Any) -> list[Any]:
    value = resolve1(value)
    return [resolve1(item) for item in value] if isinstance(value, list) else []


def text(value: Any) -> str:
    """The text of a PDF name or string, and "" for anything else."""
    value = resolve1(value)
    if isinstance(value, PSLiteral):
        return value.name if isinstance(value.name, str) else value.name.decode("gb18030", errors="replace")
    if isinstance(value, PDFStream):
        value = value.get_data()
    if not isinstance(value, bytes):
        return ""
    decoded = value.decode("utf-8-sig", errors="replace") if value.startswith(b"\xef\xbb\xbf") else decode_text(value)
    return decoded.replace("\r\n", "\n").replace("\r", "\n")
