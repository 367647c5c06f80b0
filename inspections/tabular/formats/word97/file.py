"""Opens a doc file and finds its body, notes, headers and footers."""

import io
import struct
from itertools import pairwise

import olefile

from inspections.tabular import limits
from inspections.tabular.formats.word.parts import Parts, read_parts
from inspections.tabular.formats.word97.binary import Binary, StreamPart, Unreadable, plex, read, word
from inspections.tabular.formats.word97.elements import add
from inspections.tabular.formats.word97.formatting import Formatting, Sprm, changes_in
from inspections.tabular.formats.word97.lists import numbering_of
from inspections.tabular.formats.word97.shapes import floating_shapes
from inspections.tabular.formats.word97.text_flows import Writer
from inspections.tabular.grid import Grid
from qizhongjixie.messages import Message, Refusal

MOST_PARAGRAPHS = 200_000  # a cell is at least one; about as many as the largest docx holds

_WORD_97 = 0xC0  # its version number; Word 6 and 95 have lower ones
_ENCRYPTED, _SECOND_TABLE = 0x0100, 0x0200
_NOTES = {
    "footnote": (StreamPart.FOOTNOTE_MARKS, 2, StreamPart.FOOTNOTE_TEXTS),
    "endnote": (StreamPart.ENDNOTE_MARKS, 2, StreamPart.ENDNOTE_TEXTS),
    "comment": (StreamPart.COMMENT_MARKS, 30, StreamPart.COMMENT_TEXTS),
}
_SECTION_SIZE = 12
_SEPARATORS = 6  # note separators, stored before the headers and footers
_MARGIN_PAGES = ("even", "odd", "even", "odd", "first", "first")  # of each section's six
_DAMAGE = (OSError, ValueError, LookupError, ArithmeticError, TypeError, RuntimeError, struct.error)


def read_doc(name: str, data: bytes) -> Grid:
    try:
        return read_parts(name, _parts(_open(name, data)))
    except Refusal:
        raise
    except Unreadable as error:
        text = Message(
            "%(file)s is an old Word document that cannot be read with certainty. Save it as docx.", file=name
        )
        raise Refusal(text) from error
    except _DAMAGE as error:
        raise limits.damaged(name) from error


def _open(name: str, data: bytes) -> Binary:
    with olefile.OleFileIO(io.BytesIO(data)) as container:

        def stream(path: str) -> bytes:
            if not container.exists(path):
                return b""
            size = container.get_size(path)
            if size > len(data) or len(content := container.openstream(path).read()) < size:
                raise limits.damaged(name)
            return content

        main = stream("WordDocument")
        version, flags = word(main, 2), word(main, 10)
        if flags & _ENCRYPTED:
            raise limits.encrypted(name)
        if version < _WORD_97:
            raise Unreadable
        binary = Binary(main, stream("1Table" if flags & _SECOND_TABLE else "0Table"), stream("Data"))
    if binary.text.count("\r") + binary.text.count("\x07") > MOST_PARAGRAPHS:
        raise Refusal(
            Message(
                "%(file)s has more than %(limit)s paragraphs and cells. Split it into smaller files.",
                file=name,
                limit=f"{MOST_PARAGRAPHS:,}",
            )
        )
    return binary


def _parts(binary: Binary) -> Parts:
    formatting = Formatting(binary)
    shapes, unanchored = floating_shapes(binary)
    section_ends, sections = plex(binary.part(StreamPart.SECTIONS), _SECTION_SIZE)
    writer = Writer(binary, formatting, shapes, {}, frozenset(section_ends))
    notes = []
    for kind, (marks, size, texts) in _NOTES.items():
        positions = plex(binary.part(marks), size)[0][:-1]
        stories = _stories(binary, kind, texts)
        for number, position in enumerate(positions):
            writer.notes[position] = (kind, number)
            notes.append(writer.write(add(None, kind, id=number), stories[number]))
    body = writer.write(add(None, "body"), binary.stories["body"])
    margins = [writer.write(add(None, "hdr"), story) for story in _shown_margins(binary, sections)]
    margins += [writer.write(add(None, "hdr"), box) for box in unanchored]
    return Parts(body, numbering=numbering_of(binary, formatting), notes=notes, margins=margins)


def _stories(binary: Binary, kind: str, part: StreamPart) -> list[range]:
    return [binary.stories[kind][start:end] for start, end in pairwise(plex(binary.part(part), 0)[0])]


def _shown_margins(binary: Binary, sections: list[bytes]) -> list[range]:
    """The headers and footers in use. An empty one inherits from the section before."""
    stories = _stories(binary, "margins", StreamPart.MARGINS)[_SEPARATORS:]
    even_pages_differ = bool(binary.part(StreamPart.SETTINGS)[:1] and binary.part(StreamPart.SETTINGS)[0] & 1)
    inherited: dict[int, range] = {}
    shown: dict[range, None] = {}
    for number, section in enumerate(sections):
        (offset,) = read("i", section, 2)
        changes = binary.main[offset + 2 : offset + 2 + word(binary.main, offset)] if offset >= 0 else b""
        used = {
            "odd": True,
            "even": even_pages_differ,
            "first": any(dict(changes_in(changes)).get(Sprm.TITLE_PAGE, b"")),
        }
        own = stories[number * len(_MARGIN_PAGES) : (number + 1) * len(_MARGIN_PAGES)]
        inherited |= {kind: story for kind, story in enumerate(own) if story}
        shown |= {story: None for kind, story in inherited.items() if used[_MARGIN_PAGES[kind]]}
    return list(shown)
