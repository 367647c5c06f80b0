"""Joins the lines into which a text was wrapped, and keeps apart those that the writer ended."""

import re
from itertools import pairwise

from inspections.tabular.formats.document import Paragraph, Span
from inspections.tabular.formats.pdf.lines import CHINESE, LIST_MARK, Line, is_chinese

_LABEL = re.compile(r"[^\d\s：:，,。；;][^：:，,。；;]{1,15}[：:](?!\d\d\b)")
_UNBREAKABLE = re.compile(f"[（“《(]*(?:[{CHINESE}]|[^\\s{CHINESE}-]+-?|.)[，。、；：）》”！？,.;:)]*")
_DECIMAL = re.compile(r"\d+\.\d+\D*")
_CODE = re.compile(r"[A-Za-z]+[\d-]+")
_SPACE = 0.3  # as fractions of the font size
_SLACK = 0.2
_WIDEST_PITCH = 2.6
_SHORTEST_WORD = 4


def paragraphs_of(lines: list[Line], room: float) -> list[Paragraph]:
    """`room` is how long a line may be."""
    paragraphs = [Paragraph(line.spans()) for line in lines[:1]]
    is_stacked = all(len(line.text) == 1 and is_chinese(line.text) for line in lines) and not _are_answers(lines)
    keeps_spaces = any(line.ends_in_space for line in lines[:-1])
    for above, below in pairwise(lines):
        between = "" if is_stacked else joint(above, below, room, keeps_spaces)
        if between is None:
            paragraphs.append(Paragraph(below.spans()))
        else:
            paragraphs[-1].spans += [Span(between, below.glyphs[0].struck), *below.spans()]
    return paragraphs


def joint(above: Line, below: Line, room: float, keeps_spaces: bool = False) -> str | None:
    """The text ("" or " ") that joins two lines of one paragraph. None if `below` starts a new one.

    `keeps_spaces` says that the program writes the space at which it wraps.
    """
    first, second = above.text, below.text
    if not is_full(above, below, room) or below.base - above.base > _WIDEST_PITCH * above.size:
        return None
    if LIST_MARK.match(second) or (_LABEL.match(first) and _LABEL.match(second)):
        return None
    if is_chinese(first[-1]) or is_chinese(second[0]):
        return " " if above.ends_in_space else ""
    before, after = first.split()[-1], second.split()[0]
    if after.istitle() and after.isalpha() and before.islower():  # "Hook latch missing", "Emergency stop…"
        return None
    if _are_alike(first, second):
        return None
    if above.ends_in_space:
        return " "
    if first[-1] in "-/" and len(before) > 1:
        return ""
    # A word or code is broken only if it alone fills the line.
    next_width = below.glyphs[0].right - below.glyphs[0].left
    is_broken = before == first and room - (above.right - above.left) < next_width + _SLACK * above.size
    is_word = after.isalpha() and (after.istitle() or (len(after) >= _SHORTEST_WORD and not keeps_spaces))
    return "" if is_broken and not is_word and first[-1] not in ",;:" else " "


def is_full(above: Line, below: Line, room: float) -> bool:
    """Whether the start of `below` would not have fitted on `above`."""
    start = _UNBREAKABLE.match(below.text)
    last = below.glyphs[min(len(start[0]) if start else 1, len(below.glyphs)) - 1]
    space = 0 if is_chinese(above.text[-1]) and is_chinese(below.text) else _SPACE
    return above.right - above.left + last.right - below.left + (space + _SLACK) * above.size > room


def _are_alike(first: str, second: str) -> bool:
    """Whether the lines are two similar readings or codes, which must not be joined into one."""
    if _DECIMAL.fullmatch(first) and _DECIMAL.fullmatch(second):
        return True
    return (
        bool(_CODE.fullmatch(first) and _CODE.fullmatch(second)) and first[0] == second[0] and len(first) == len(second)
    )


def _are_answers(lines: list[Line]) -> bool:
    return {line.text for line in lines} <= set("是否有无好差")
