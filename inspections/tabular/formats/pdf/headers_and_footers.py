"""Finds page numbers, headers and footers, so that they do not end a table that runs over pages."""

import re
from collections import Counter

from inspections.tabular.formats.pdf.layout import PageLayout, top_of
from inspections.tabular.formats.pdf.lines import Line

_ONLY_A_NUMBER = re.compile(r"(?:page|of|p\.|[第页共/\s\d—–-])+", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"(?:page|第|共|of)\s*\d+|\b\d+\s*/\s*\d+$", re.IGNORECASE)
_MARGIN, _EDGE = 0.14, 0.06  # of a page's height
_CLEAR_GAP = 1.8  # times the size


def headers_and_footers(pages: list[PageLayout]) -> set[Line]:
    ends = [(page, _outermost(page, from_top)) for page in pages for from_top in (True, False)]
    seen = Counter(_place(line) for _, lines in ends for line in lines)
    found: set[Line] = set()
    for page, lines in ends:
        for line in lines:
            is_plain = len(line.parts()) == 1
            repeats = seen[_place(line)] >= max(2, len(pages) / 3)
            if is_plain and (repeats or _ONLY_A_NUMBER.fullmatch(line.text)):
                found.add(line)
            elif repeats and len(line.parts()) <= 3 and (_PAGE_NUMBER.search(line.text) or _depth(page, line) < _EDGE):
                found.add(line)  # any other line of several parts may be a table's header
            else:
                break
    return found


def _place(line: Line) -> tuple[str, int]:
    return _PAGE_NUMBER.sub("", line.text), round(top_of(line))


def _depth(page: PageLayout, line: Line) -> float:
    return min(top_of(line) - page.box.top, page.box.bottom - top_of(line)) / page.box.height


def _outermost(page: PageLayout, from_top: bool) -> list[Line]:
    """The lines in the top or bottom margin that a gap or table separates from the body, outermost first."""
    items = page.items if from_top else page.items[::-1]
    lines: list[Line] = []
    clear = 0
    for line, inner in zip(items, [*items[1:], None], strict=False):
        if not isinstance(line, Line) or _depth(page, line) > _MARGIN:
            break
        lines.append(line)
        if not isinstance(inner, Line) or abs(inner.base - line.base) > _CLEAR_GAP * line.size:
            clear = len(lines)
    return lines[:clear]
