"""A cell's entries, as its numbering and punctuation set them apart, whatever their words."""

import re

from inspections.tabular.text import simplified

EDGES = " \t\u3000\xa0,，、"

_ORDINALS = ("一二三四五六七八九十", "abcdefghij")
_LIST_NUMBER = re.compile(
    r"(?<![a-z\d])(?<!\d\.)\(?(\d{1,2}|[a-j]|[一二三四五六七八九十]) ?(?:[)、:]|\.(?!\d|[a-z]\.))",
)
_HEADING = re.compile(r".{0,30}[:：]\s*", re.DOTALL)
_BREAK = re.compile(r"[\n\r;；。|•●①-⒛]+")
_BULLET = re.compile(r"^(?:[-－*·–—]\s+|[(（]?\d{1,2}(?:[)）、]|[.．](?!\d)))")


def numbered_entries(text: str) -> list[str]:
    """A list counts only if it starts the cell, or follows a heading, and its numbers run 1, 2, 3."""
    marks: list[re.Match[str]] = []
    for mark in _LIST_NUMBER.finditer(simplified(text)):
        number = int(mark[1]) if mark[1].isdigit() else max(series.find(mark[1]) for series in _ORDINALS) + 1
        if number != len(marks) + 1 or (marks and mark[1].isdigit() != marks[0][1].isdigit()):
            continue
        if not marks and text[: mark.start()].strip() and not _HEADING.fullmatch(text, 0, mark.start()):
            break
        marks.append(mark)
    if not marks:
        return [text]
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    entries = [text[mark.end() : end] for mark, end in zip(marks, ends, strict=True)]
    return [text[: marks[0].start()], *entries]


def line_spans(entry: str) -> list[tuple[int, int]]:
    """Where each line, or stretch between semicolons and the like, starts and ends."""
    edges = [0, *(edge for mark in _BREAK.finditer(entry) for edge in mark.span()), len(entry)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if entry[start:end].strip(EDGES)]


def without_bullet(line: str) -> str:
    return _BULLET.sub("", line.strip(EDGES)).strip(EDGES)
