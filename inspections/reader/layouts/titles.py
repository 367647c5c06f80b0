"""What the lines around a table say about it: a legend of its marks, the year of its dates, its kind of record."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from inspections.language.headings.meanings import heading_meaning
from inspections.language.legends import legend_in
from inspections.language.vocabulary import Vocabulary
from inspections.tabular.grid import Grid
from inspections.tabular.tables import row_text
from inspections.tabular.text import caseless

LEGEND_ROWS = 15
TITLE_ROWS = 4

_LABEL = re.compile(r"(?!附件)(.{1,16}?)[:：]")
_FORM_NUMBER = re.compile(r"[A-Z]+[-/][A-Z\d/.-]*\d")
_KEY = re.compile("[=＝]|表示")  # △表示需维修
# Not the year of a standard (TSG 51-2023), of a code, or of a whole date such as the day of printing.
_PERIOD = re.compile(
    r"(?<![\w/.-])(?<!tsg )(?<!iso )(?<!bs )((?:19|20)\d\d)"
    r"(?![\d/.-]?\d|[a-z]| ?年 ?\d\d? ?月 ?\d)(?: ?年 ?(\d\d?) ?月)?",
    re.ASCII,
)
_WHOLE_DATE = re.compile(r"\d\d?(st|nd|rd|th)? [a-z]{3,9},? \d{4}|[a-z]{3,9} \d\d?, \d{4}")
_YEAR_RANGE = re.compile(r"(19|20)\d\d ?年? ?[-–—~至到/] ?(19|20)?\d\d(?![\d月/.-])")


def legend_of(grid: Grid, vocabulary: Vocabulary) -> tuple[dict[str, str], list[int]]:
    """The legend and its row numbers. It is looked for near the top and bottom, in short rows or rows with "="."""
    ends = {*range(min(len(grid), LEGEND_ROWS)), *range(max(len(grid) - LEGEND_ROWS, 0), len(grid))}
    legend: dict[str, str] = {}
    rows = []
    for at in sorted(ends):
        line = row_text(grid, at)
        if (grid.filled_counts[at] <= 2 or "=" in line) and (found := legend_in([line], vocabulary)):
            legend |= {mark: reading for mark, reading in found.items() if reading or mark not in legend}
            rows.append(int(grid.rows[at]))
    return legend, rows


def all_titles(grid: Grid, end: int) -> tuple[str, ...]:
    """The titles above position `end`, then the names of the sheet and the file."""
    return (*titles_in(grid, end), grid.sheet, PurePosixPath(grid.file).stem)


def titles_in(grid: Grid, end: int) -> Iterator[str]:
    """The titles above position `end`. Labels are skipped, but the first row may be like 附件1：月度检查表."""
    for at in range(min(end, TITLE_ROWS)):
        row = list(filter(None, grid.row(at)))
        texts = [text for text in row if not _is_label(text, is_first=not at) and not _FORM_NUMBER.fullmatch(text)]
        if len(texts) == 1 and not _KEY.search(texts[0]) and (len(row) == 1 or not heading_meaning(texts[0]).name):
            yield texts[0]


def _is_label(text: str, is_first: bool) -> bool:
    label = _LABEL.match(text)
    return bool(label and (not is_first or heading_meaning(label[1]).name))


def period_of(title: Grid) -> tuple[int, ...]:
    """The one year, with its month if there is one, in the rows above a table, or else in the sheet's name."""
    lines = "\n".join(row_text(title, at) for at in range(len(title)))
    for text in map(caseless, (lines, title.sheet)):
        found = set(_PERIOD.findall(_WHOLE_DATE.sub("", text)))
        if len(years := {year for year, _ in found}) > 1 or _YEAR_RANGE.search(text):
            return ()
        if years:
            return tuple(map(int, filter(None, found.pop() if len(found) == 1 else years)))
    return ()
