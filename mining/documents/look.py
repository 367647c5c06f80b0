"""What both formats share: paper, type, colours, column widths and chart scales. Lengths are in points."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mining.documents import content
from mining.documents.content import Block, Part, Table, Text

MM = 72 / 25.4
PAPER = (210 * MM, 297 * MM)
MARGIN = 19 * MM
PADDING, ROW_PADDING = 4, 2.5
SHORT_TABLE = 73 * MM
# A column's heading of up to so many Chinese characters stays on one line.
SHORT_HEADING = 7
FIGURE_PADDING = (8, 5)
FORM_ROW, SIGNATURE_ROW = 11 * MM, 13 * MM

INK, MUTED, LINE, PALE, BLUE, RED = "14243A", "566273", "CFD6DF", "EEF2F7", "1D5AA8", "A82219"
SERIES_COLOURS = {"main": BLUE, "pale": "A9BFDF", "guide": MUTED, "marked": RED}


class Style(NamedTuple):
    size: float
    leading: float
    colour: str = INK
    bold: bool = False
    before: float = 0
    after: float = 0


STYLES = {
    "title": Style(20, 27, bold=True, after=3),
    "subtitle": Style(9.5, 14, MUTED, after=6),
    "heading1": Style(13.5, 19, BLUE, bold=True, before=13, after=4),
    "heading2": Style(11, 16, bold=True, before=9, after=3),
    "body": Style(10, 15.5, after=5),
    "strong": Style(10, 15.5, bold=True, after=5),
    "warning": Style(10, 15.5, RED, after=5),
    "note": Style(8.5, 12.5, MUTED, after=4),
    "point": Style(10, 15, after=3),
    "caption": Style(9, 13, bold=True, before=4, after=2),
    "cell": Style(8.5, 12),
    "column": Style(8.5, 12, bold=True),
    "figure": Style(18, 24, bold=True),
    "alarm": Style(18, 24, RED, bold=True),
    "aside": Style(8, 11.5, MUTED),
}
POINT_INDENT = 16
AFTER_TABLE = 6

# Controls, and marks that turn the direction of writing: unseen, they could hide text or break the file.
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_NO_CHARACTER = re.compile("[\ud800-\udfff\ufffe\uffff]")
_WORD = re.compile(r"[!-~]+")


def lines_of(text: Text) -> list[str]:
    """The text's own lines, without what cannot be printed."""
    shown = _NO_CHARACTER.sub("\ufffd", _UNSEEN.sub("", "" if text is None else str(text)))
    return [" ".join(line.split()) for line in shown.strip().splitlines()] or [""]


def one_line(text: Text) -> str:
    return " ".join(lines_of(text))


def ems(text: str) -> float:
    """A little over the text's width, in either format's fonts, as a multiple of their size."""
    return sum(map(_ems, text))


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WFA" or character in "MWmw@%":
        return 1
    if character in " .,:;()-/ijlft":
        return 0.36
    return 0.76 if character.isupper() else 0.58


def shortened(text: Text, most_ems: float) -> str:
    line, used = one_line(text), 0.0
    for place, character in enumerate(line):
        if (used := used + _ems(character)) > most_ems:
            return line[: place - 1].rstrip() + "…"
    return line


def paper_of(part: Part) -> tuple[float, float]:
    return (PAPER[1], PAPER[0]) if part.landscape else PAPER


def column_widths(table: Table, width: float) -> list[float]:
    """As the table asks, but a column that is too narrow for its codes or numbers takes room from the others."""
    least = [min(_least_width(table, place), width / 3) for place in range(len(table.columns))]
    if sum(least) >= width:
        return [each * width / sum(least) for each in least]
    fixed: dict[int, float] = {}
    while True:
        free = {place: column.width for place, column in enumerate(table.columns) if place not in fixed}
        unit = (width - sum(fixed.values())) / sum(free.values())
        short = {place: least[place] for place, weight in free.items() if weight * unit < least[place]}
        if not short:
            return [fixed.get(place, column.width * unit) for place, column in enumerate(table.columns)]
        fixed |= short


def _least_width(table: Table, place: int) -> float:
    column = table.columns[place]
    cells = () if column.kind == "text" else (row[place] for row in table.rows)
    words = {word for text in (column.heading, *cells) for word in _WORD.findall(one_line(text))}
    if ems(heading := one_line(column.heading)) <= SHORT_HEADING:
        words.add(heading)
    return max([2, *map(ems, words)]) * STYLES["cell"].size + 2 * PADDING + 1


class Scale(NamedTuple):
    top: float
    step: float

    @property
    def ticks(self) -> list[float]:
        return [number * self.step for number in range(round(self.top / self.step) + 1)]


def scale_of(values: Iterable[float | None], *, least: float) -> Scale:
    """An axis from 0 in at most five round steps, none finer than `least`."""
    highest = max([2 * least, *(value for value in values if value is not None)])
    power = 10.0 ** math.floor(math.log10(highest / 5))
    step = max(least, next(power * each for each in (1, 2, 5, 10) if highest <= 5 * power * each * (1 + 1e-9)))
    return Scale(math.ceil(highest / step - 1e-9) * step, step)


def label_step(labels: list[str], width: float) -> int:
    """The step between the labels shown, so that they fit without rotating or overlapping."""
    widest = max([0, *map(ems, labels)]) * STYLES["aside"].size + 4
    return max(1, math.ceil(widest * len(labels) / width))


def height_of(text: Text, style: Style, width: float) -> float:
    """A little over the height that a paragraph takes in either format."""
    lines = sum(max(1, math.ceil(ems(line) * style.size / width)) for line in lines_of(text))
    return style.before + lines * style.leading + style.after


def may_outgrow_page(row: Sequence[Text], widths: Sequence[float]) -> bool:
    """Whether a row is over a fifth of a page tall. Such a row may be split between pages; others are kept whole."""
    return _row_height(row, widths) > PAPER[0] / 5


def is_short(table: Table, width: float) -> bool:
    """Whether a table is short enough to keep on one page."""
    if len(table.rows) * STYLES["cell"].leading > SHORT_TABLE:
        return False
    widths = column_widths(table, width)
    return sum(max(_row_height(row, widths), table.form * FORM_ROW) for row in table.rows) <= SHORT_TABLE


def _row_height(row: Sequence[Text], widths: Sequence[float]) -> float:
    heights = (height_of(text, STYLES["cell"], width - 2 * PADDING) for text, width in zip(row, widths, strict=True))
    return max(heights) + 2 * ROW_PADDING


def fits_one_page(blocks: Sequence[Block]) -> bool:
    """Whether a summary's blocks fit on one page, in both PDF and Word."""
    width, height = (side - 2 * MARGIN for side in PAPER)
    return sum(_block_height(block, width) for block in blocks) <= height - STYLES["body"].leading


def _block_height(block: Block, width: float) -> float:
    match block:
        case content.Title(text, subtitle):
            return height_of(text, STYLES["title"], width) + height_of(subtitle, STYLES["subtitle"], width)
        case content.Heading(text, level):
            return height_of(text, STYLES[f"heading{level}"], width)
        case content.Paragraph(text, tone):
            return height_of(text, STYLES[tone], width)
        case content.Points(texts):
            return sum(height_of(text, STYLES["point"], width - POINT_INDENT) for text in texts)
        case content.Chart():
            return height_of(block.title, STYLES["caption"], width) + block.height_mm * MM + AFTER_TABLE
        case content.Figures(figures):
            sides, above = FIGURE_PADDING
            inner = width / len(figures) - 2 * sides
            cells = ({"figure": each.value, "cell": each.label, "aside": each.note} for each in figures)
            heights = (sum(height_of(text, STYLES[key], inner) for key, text in each.items() if text) for each in cells)
            return max(heights) + 2 * above + AFTER_TABLE
    raise TypeError(block)
