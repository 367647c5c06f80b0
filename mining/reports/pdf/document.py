"""The report's paper, type and tables. All text goes through `paragraph`, which keeps it text."""

import io
import re
import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any
from xml.sax.saxutils import escape

from django.conf import settings
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from reportlab.lib import colors
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, CondPageBreak, Flowable, Frame, PageTemplate, Paragraph, Table

FONT = "WenQuanYiMicroHei"
FONT_FILE = "static/vendor/wqy-microhei/wqy-microhei.ttc"
MARGIN = 18 * mm
WIDTH = A4[0] - 2 * MARGIN
INK, MUTED, LINE, PALE, BLUE, RED = map(
    colors.HexColor, ("#14243a", "#566273", "#cfd6df", "#eef2f7", "#1d5aa8", "#a82219")
)

BODY = ParagraphStyle("body", fontName=FONT, fontSize=9.5, leading=14.5, textColor=INK, spaceAfter=5)
TITLE = ParagraphStyle("title", BODY, fontSize=22, leading=28, spaceAfter=4)
SECTION = ParagraphStyle("section", BODY, fontSize=14, leading=19, textColor=BLUE, spaceBefore=16)
PART = ParagraphStyle("part", BODY, fontSize=11, leading=15, spaceBefore=10, spaceAfter=4)
NOTE = ParagraphStyle("note", BODY, fontSize=8.5, leading=12.5, textColor=MUTED, spaceBefore=3)
WARNING = ParagraphStyle("warning", BODY, textColor=RED)
POINT = ParagraphStyle("point", BODY, leftIndent=11, bulletFontName=FONT, bulletText="•", spaceAfter=3)
CELL = ParagraphStyle("cell", BODY, fontSize=8.5, leading=11.5, spaceAfter=0)
NUMBER = ParagraphStyle("number", CELL, alignment=TA_RIGHT)
FIGURE = ParagraphStyle("figure", CELL, fontSize=18, leading=23)

_CHINESE = re.compile("[\u2e80-\u9fff]")
# The font's curly quotation marks are as wide as a Chinese character.
_NARROW_QUOTES = str.maketrans("“”‘’", "\"\"''")
# A font reads its one file while it is being embedded, so two threads must not build at once.
_building = threading.Lock()


@cache
def _glyphs() -> frozenset[int]:
    font = TTFont(FONT, settings.ASSETS_DIR / FONT_FILE)
    pdfmetrics.registerFont(font)
    return frozenset(font.face.charToGlyph)


def printable(text: Any) -> str:
    """The text on one line. A character that the font lacks shows as its code, rather than as nothing."""
    glyphs = _glyphs()
    return "".join(each if ord(each) in glyphs else f"[U+{ord(each):04X}]" for each in " ".join(str(text).split()))


def paragraph(text: Any, style: ParagraphStyle = BODY) -> Paragraph:
    text = printable(text)
    if _CHINESE.search(text):
        # Chinese has no spaces to break a line at.
        return Paragraph(escape(text), style.clone(style.name, wordWrap="CJK"))
    return Paragraph(escape(text.translate(_NARROW_QUOTES)), style)


def heading(text: Any, style: ParagraphStyle = PART, room: float = 30 * mm) -> list[Flowable]:
    """A heading that starts a new page unless there is this much room for what follows."""
    return [CondPageBreak(room), paragraph(text, style)]


def points(texts: Sequence[Any]) -> list[Flowable]:
    return [paragraph(text, POINT) for text in texts]


def table(columns: Sequence[tuple[Any, float, ParagraphStyle]], rows: Sequence[Sequence[Any]]) -> Table:
    """A column is its heading, relative width and style. Cells wrap, and even one row may run over pages."""
    headings, weights, styles = zip(*columns, strict=True)
    cells = [
        [
            cell if isinstance(cell, Flowable) else paragraph(cell, style)
            for cell, style in zip(row, styles, strict=True)
        ]
        for row in [headings, *rows]
    ]
    look = [
        ("FONT", (0, 0), (-1, -1), FONT),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("BACKGROUND", (0, 0), (-1, 0), PALE),
        ("LINEBELOW", (0, 0), (-1, -1), 0.4, LINE),
        ("LEFTPADDING", (0, 0), (-1, -1), 4),
        ("RIGHTPADDING", (0, 0), (-1, -1), 4),
    ]
    widths = [WIDTH * weight / sum(weights) for weight in weights]
    return Table(cells, widths, style=look, repeatRows=1, splitInRow=1, spaceAfter=3)


def figure_row(figures: Sequence[tuple[str, Any]]) -> Table:
    """Large numbers, each above its label."""
    cells = [[[paragraph(value, FIGURE), paragraph(label, CELL)] for value, label in figures]]
    look = [
        ("FONT", (0, 0), (-1, -1), FONT),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("BACKGROUND", (0, 0), (-1, -1), PALE),
        ("INNERGRID", (0, 0), (-1, -1), 4, colors.white),
        ("LEFTPADDING", (0, 0), (-1, -1), 9),
        ("TOPPADDING", (0, 0), (-1, -1), 7),
        ("BOTTOMPADDING", (0, 0), (-1, -1), 8),
    ]
    return Table(cells, WIDTH / len(figures), style=look, spaceBefore=4, spaceAfter=8)


def build(title: str, contents: Callable[[], list[Flowable]]) -> bytes:
    """`contents` is called twice, as the first pass only counts the pages."""
    with _building:
        return _lay_out(title, contents(), _lay_out(title, contents(), 0)[1])[0]


def _lay_out(title: str, contents: list[Flowable], pages: int) -> tuple[bytes, int]:
    def footer(canvas: Canvas, document: BaseDocTemplate) -> None:
        canvas.setFont(FONT, 8)
        canvas.setFillColor(MUTED)
        canvas.drawString(MARGIN, 10 * mm, title)
        place = _("Page %(page)s of %(pages)s") % {"page": document.page, "pages": pages}
        canvas.drawRightString(MARGIN + WIDTH, 10 * mm, place)

    file = io.BytesIO()
    frame = Frame(MARGIN, MARGIN, WIDTH, A4[1] - 2 * MARGIN, 0, 0, 0, 0)
    document = BaseDocTemplate(
        file,
        pagesize=A4,
        pageTemplates=[PageTemplate(frames=[frame], onPage=footer)],
        title=title,
        author="",
        lang=get_language(),
        initialFontName=FONT,
    )
    document.build(contents)
    return file.getvalue(), document.page
