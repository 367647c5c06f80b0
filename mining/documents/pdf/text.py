"""Sets text in the embedded font.

ReportLab's own paragraphs read markup, and in Chinese they break a line inside a code or a date. These do neither.
"""

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Self

from django.conf import settings
from reportlab.lib.colors import Color, HexColor
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from mining.documents.content import Text
from mining.documents.look import POINT_INDENT, Style, lines_of

FONT = "WenQuanYiMicroHei"
FONT_FILE = "static/vendor/wqy-microhei/wqy-microhei.ttc"

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_OPENING, _CLOSING = "（《【「“‘", "，。、；：！？）》】」”’…％"
# A word or one Chinese character, with the punctuation that may not be parted from it.
_UNBROKEN = re.compile(f"[{_OPENING}]*(?:[{_WIDE}]|[^ {_WIDE}{_OPENING}]+|.)[{_CLOSING},.;:)]* *")
_CHINESE = re.compile(f"[{_WIDE}]")
# The font's curly quotation marks and its ellipsis are as wide as a Chinese character.
_NARROW = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "…": "..."})


@cache
def load_font() -> frozenset[int]:
    """Loads the font, and returns the characters that it has."""
    font = TTFont(FONT, settings.ASSETS_DIR / FONT_FILE)
    pdfmetrics.registerFont(font)
    return frozenset(font.face.charToGlyph)


def colour(digits: str) -> Color:
    return HexColor(f"#{digits}")


def printable(line: str) -> str:
    """A character that the font lacks shows as its code, rather than as nothing."""
    glyphs = load_font()
    line = line if _CHINESE.search(line) else line.translate(_NARROW)
    return "".join(each if ord(each) in glyphs else f"[U+{ord(each):04X}]" for each in line)


def width_of(line: str, style: Style) -> float:
    return pdfmetrics.stringWidth(line, FONT, style.size)


def write(canvas: Canvas, x: float, y: float, line: str, style: Style, align: str = "left") -> None:
    """`line` is already printable. The font has one weight, so bold is drawn with an outline."""
    x -= width_of(line, style) * {"left": 0, "centre": 0.5, "right": 1}[align]
    canvas.saveState()
    canvas.setFillColor(colour(style.colour))
    canvas.setFont(FONT, style.size)
    if style.bold:
        canvas.setStrokeColor(colour(style.colour))
        canvas.setLineWidth(style.size / 36)
    canvas.drawString(x, y, line, mode=2 if style.bold else None)
    canvas.restoreState()


def broken(line: str, style: Style, width: float, indent: float = 0) -> Iterator[str]:
    """Wraps a text into lines. A word is split only if it is wider than a whole line."""
    filled, used = "", indent
    for word in _UNBROKEN.findall(line):
        for piece in [word] if width_of(word.rstrip(), style) <= width else word:
            if filled and used + width_of(piece.rstrip(), style) > width:
                yield filled.rstrip()
                filled, used = "", 0
            filled, used = filled + piece, used + width_of(piece, style)
    yield filled.rstrip()


class Lines(Flowable):
    """A paragraph. `mark` is a bullet or a number that hangs before it."""

    def __init__(
        self, text: Text, style: Style, align: str = "left", indent: float = 0, mark: str | None = None
    ) -> None:
        super().__init__()
        self.source = [printable(line) for line in lines_of(text)]
        self.style, self.align, self.indent, self.mark = style, align, indent, mark
        self.left = 0 if mark is None else POINT_INDENT
        self.spaceBefore, self.spaceAfter = style.before, style.after
        self.lines: list[str] = []
        self.width, self.most_width = 0.0, math.inf

    def within(self, width: float) -> Self:
        """When ReportLab cuts a row, it offers a cell's whole width, padding and all."""
        self.most_width = width
        return self

    def wrap(self, width: float, _height: float) -> tuple[float, float]:
        width = min(width, self.most_width)
        if not self.lines or width != self.width:
            indents = [self.indent] + [0] * (len(self.source) - 1)
            self.lines = [
                line
                for source, indent in zip(self.source, indents, strict=True)
                for line in broken(source, self.style, width - self.left, indent)
            ]
        self.width, self.height = width, len(self.lines) * self.style.leading
        return self.width, self.height

    def split(self, width: float, height: float) -> list[Flowable]:
        self.wrap(width, height)
        fitting = min(int(height / self.style.leading), len(self.lines) - 2)
        if fitting < 2:
            return []
        first = Lines("\n".join(self.lines[:fitting]), self.style, self.align, self.indent, self.mark)
        rest = Lines("\n".join(self.lines[fitting:]), self.style, self.align, mark=self.mark and "")
        for each in (first, rest):
            each.within(self.width).wrap(width, height)
        return [first, rest]

    def draw(self) -> None:
        style = self.style
        x = {"left": self.left, "centre": self.width / 2, "right": self.width}[self.align]
        y = self.height - style.leading / 2 - style.size * 0.35
        if self.mark:
            write(self.canv, 1, y, self.mark, style)
        for number, line in enumerate(self.lines):
            write(self.canv, x + (0 if number else self.indent), y - number * style.leading, line, style, self.align)
