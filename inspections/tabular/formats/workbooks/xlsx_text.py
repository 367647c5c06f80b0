"""Streams a large xlsx part in pieces of whole rows, in Excel's own XML style, for fast byte searches."""

import re
from collections.abc import Iterator
from typing import IO
from xml.parsers import expat
from xml.sax.saxutils import escape

from inspections.tabular.formats.workbooks.markup import place
from inspections.tabular.limits import LARGEST_DOCUMENT, MEGABYTE
from inspections.tabular.text import column_letter

BLOCK = MEGABYTE // 2

_PREFIX = re.compile(rb"<([\w.-]+:)(?:worksheet|sst)\b")


def pieces(stream: IO[bytes], tag: bytes) -> Iterator[bytes]:
    """Each piece ends after a closing `tag`, such as b"row>", or at the end. Namespace prefixes are removed."""
    rest, prefix = b"", None
    while block := stream.read(BLOCK):
        if prefix is None:
            prefix = found[1] if (found := _PREFIX.search(block[:2_000])) else b""
        rest += block
        if len(rest) > LARGEST_DOCUMENT:
            raise ValueError("no row or string is so long")
        closing = b"</" + prefix + tag
        if len(block) == BLOCK and (cut := rest.rfind(closing)) >= 0:
            yield _without(prefix, rest[: cut + len(closing)])
            rest = rest[cut + len(closing) :]
    yield _without(prefix or b"", rest)


def _without(prefix: bytes, xml: bytes) -> bytes:
    return xml.replace(b"<" + prefix, b"<").replace(b"</" + prefix, b"</") if prefix else xml


def rewritten_pieces(stream: IO[bytes]) -> Iterator[bytes]:
    """Like `pieces`, but parses and rewrites XML that is not in Excel's style. Much slower."""
    writer = _Writer()
    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = writer.open, writer.close
    parser.CharacterDataHandler = writer.write
    while block := stream.read(BLOCK):
        parser.Parse(block)
        yield writer.whole_rows()
    parser.Parse(b"", True)
    yield "".join(writer.parts).encode()


class _Writer:
    """Gives each row and cell its reference, as its first attribute. One that has none follows the one before."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self._row = self._column = self._rows_end = 0
        self._past_rows = False

    def open(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "row":
            self._row, self._column = int(attributes.pop("r", self._row + 1)), -1
            attributes = {"r": str(self._row), **attributes}
        elif tag == "c":
            row, self._column = place(attributes.pop("r")) if "r" in attributes else (self._row, self._column + 1)
            attributes = {"r": f"{column_letter(self._column)}{row}", **attributes}
        kept = ((name, value) for name, value in attributes.items() if ":" not in name and name != "xmlns")
        written = "".join(f' {name}="{escape(value, {chr(34): "&quot;"})}"' for name, value in kept)
        self.parts.append(f"<{tag}{written}>")

    def write(self, text: str) -> None:
        self.parts.append(escape(text))

    def close(self, tag: str) -> None:
        self.parts.append(f"</{tag.rpartition(':')[2]}>")
        self._past_rows |= self.parts[-1] == "</sheetData>"  # the anchor of a control has a `row` too
        if self.parts[-1] == "</row>" and not self._past_rows:
            self._rows_end = len(self.parts)

    def whole_rows(self) -> bytes:
        rows, self.parts, self._rows_end = self.parts[: self._rows_end], self.parts[self._rows_end :], 0
        return "".join(rows).encode()
