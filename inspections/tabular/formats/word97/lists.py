"""A document's lists, as a numbering part."""

import re

from inspections.tabular.formats.word.markup import Element
from inspections.tabular.formats.word97.binary import Binary, StreamPart, counted_text, read, word
from inspections.tabular.formats.word97.elements import add, add_run_properties
from inspections.tabular.formats.word97.formatting import Formatting

_KINDS = {
    **{1: "upperRoman", 2: "lowerRoman", 3: "upperLetter", 4: "lowerLetter", 22: "decimalZero", 23: "bullet"},
    **{26: "decimalEnclosedFullstop", 27: "decimalEnclosedParen", 29: "ideographEnclosedCircle"},
    **{30: "ideographTraditional", 255: "none"},
    **dict.fromkeys([18, 28], "decimalEnclosedCircle"),
    **dict.fromkeys([10, 11, 33, 34, 35, 36, 37, 38, 39], "chineseCounting"),
}
_LIST_SIZE, _LEVEL_SIZE, _USE_SIZE = 28, 28, 16  # of an LSTF, an LVLF and an LFO
_ONE_LEVEL = 0x01
_IN_DIGITS, _NO_RESTART = 0x04, 0x08
_NEW_START, _NEW_LEVEL = 0x10, 0x20


def numbering_of(binary: Binary, formatting: Formatting) -> Element:
    part, table = add(None, "numbering"), binary.table
    start, size = binary.place(StreamPart.LISTS)
    count = word(table, start) if size else 0
    at = start + 2 + count * _LIST_SIZE
    for record in range(start + 2, at, _LIST_SIZE):
        scheme = add(part, "abstractNum", abstractNumId=read("i", table, record)[0])
        for depth in range(1 if table[record + 26] & _ONE_LEVEL else 9):
            at = _add_level(scheme, depth, table, at, formatting)
    start, size = binary.place(StreamPart.LIST_USES)
    at = start + 4 + (read("I", table, start)[0] if size else 0) * _USE_SIZE
    for number, record in enumerate(range(start + 4, at, _USE_SIZE), 1):
        use = add(part, "num", numId=number)
        add(use, "abstractNumId", val=read("i", table, record)[0])
        at += 4
        for _ in range(table[record + 12]):
            first, flags = read("iI", table, at)
            override = add(use, "lvlOverride", ilvl=flags & 0xF)
            at += 8
            if flags & _NEW_LEVEL:
                (first,) = read("i", table, at)
                at = _add_level(override, flags & 0xF, table, at, formatting)
            if flags & _NEW_START:
                add(override, "startOverride", val=first)
    return part


def _add_level(parent: Element, depth: int, table: bytes, at: int, formatting: Formatting) -> int:
    """Returns where the LVL ends."""
    first, kind, flags, run_size, paragraph_size, restart = read("iBB18xBBB", table, at)
    at += _LEVEL_SIZE + paragraph_size
    pattern, end = counted_text(table, at + run_size)
    level = add(parent, "lvl", ilvl=depth)
    add(level, "start", val=first)
    add(level, "numFmt", val=_KINDS.get(kind, "decimal"))
    add(level, "lvlText", val=re.sub("[\x00-\x08]", lambda place: f"%{ord(place[0]) + 1}", pattern))
    add(level, "isLgl", val=int(bool(flags & _IN_DIGITS)))
    if flags & _NO_RESTART:
        add(level, "lvlRestart", val=restart)
    add_run_properties(level, formatting.of_run(-1, table[at : at + run_size]), formatting)
    return end
