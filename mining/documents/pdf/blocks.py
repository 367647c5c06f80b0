"""Each kind of block as ReportLab's flowables."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from reportlab import platypus
from reportlab.lib.colors import white
from reportlab.platypus import CondPageBreak, Flowable, KeepTogether

from mining.documents import content, look
from mining.documents.content import Block
from mining.documents.look import STYLES
from mining.documents.pdf.charts import Plot
from mining.documents.pdf.text import FONT, Lines, colour, width_of

ALL = ((0, 0), (-1, -1))
# Of a long table or paragraph, this much must fit under its heading.
FIRST_LINES = 34 * look.MM


def flowables(blocks: Sequence[Block], width: float) -> Iterator[Flowable]:
    drawn = [list(_block(block, width)) for block in blocks]
    for place, (block, following) in enumerate(pairwise(blocks)):
        if isinstance(block, content.Table) and content.is_note(following) and look.is_short(block, width):
            drawn[place : place + 2] = drawn[place] + drawn[place + 1], []
    for place, block in enumerate(blocks):
        if isinstance(block, content.Heading):
            yield CondPageBreak(_room_for(blocks[place : place + 4], drawn[place : place + 4], width))
        if _is_kept_whole(block, width):
            yield KeepTogether(drawn[place])
        else:
            yield from drawn[place]


def _is_kept_whole(block: Block, width: float) -> bool:
    if isinstance(block, content.Table):
        return look.is_short(block, width)
    return isinstance(block, content.Chart | content.Scatter)


def _room_for(blocks: Sequence[Block], drawn: Sequence[list[Flowable]], width: float) -> float:
    """The height of a heading, of the words that lead in, and of the chart or the first rows after them."""
    room = 0.0
    for block, parts in zip(blocks, drawn, strict=True):
        if isinstance(block, content.PageBreak):
            break
        height = sum(
            each.wrap(width, look.PAPER[1])[1] + each.getSpaceBefore() + each.getSpaceAfter() for each in parts
        )
        room += height if _is_kept_whole(block, width) else min(height, FIRST_LINES)
        if not isinstance(block, content.Heading | content.Paragraph):
            break
    return room


def _block(block: Block, width: float) -> Iterator[Flowable]:
    match block:
        case content.Title(text, subtitle, centred):
            yield Lines(text, STYLES["title"], "centre" if centred else "left")
            yield Lines(subtitle, STYLES["subtitle"], "centre" if centred else "left")
        case content.Heading(text, level):
            yield Lines(text, STYLES[f"heading{level}"])
        case content.Paragraph(text, tone, align, indented):
            yield Lines(text, STYLES[tone], align, indent=2 * STYLES[tone].size if indented else 0)
        case content.Points(texts, numbered):
            for number, text in enumerate(texts, 1):
                yield Lines(text, STYLES["point"], mark=f"{number}." if numbered else "•")
        case content.Figures(figures):
            yield _figures(figures, width)
        case content.Table():
            yield _table(block, width)
        case content.Chart() | content.Scatter():
            yield Lines(block.title, STYLES["caption"])
            yield Plot(block, width)
        case content.Signatures(labels):
            yield _signatures(labels, width)
        case content.PageBreak():
            yield platypus.PageBreak()


def _table(table: content.Table, width: float) -> Flowable:
    widths = look.column_widths(table, width)
    aligns = ["right" if column.kind == "number" else "left" for column in table.columns]
    rows = [([column.heading for column in table.columns], "column"), *((row, "cell") for row in table.rows)]
    cells = [
        [
            [Lines(text, STYLES[style], align).within(room - 2 * look.PADDING)]
            for text, align, room in zip(row, aligns, widths, strict=True)
        ]
        for row, style in rows
    ]
    rules = [
        ("VALIGN", *ALL, "MIDDLE" if table.form else "TOP"),
        ("BACKGROUND", (0, 0), (-1, 0), colour(look.PALE)),
        ("GRID", *ALL, 0.5, colour(look.MUTED)) if table.form else ("LINEBELOW", *ALL, 0.5, colour(look.LINE)),
    ]
    return platypus.Table(
        cells,
        widths,
        style=[*_padded(look.PADDING, look.ROW_PADDING), *rules],
        repeatRows=1,
        splitInRow=int(any(look.may_outgrow_page(row, widths) for row in table.rows)),
        minRowHeights=[0] + [look.FORM_ROW if table.form else 0] * len(table.rows),
        spaceAfter=look.AFTER_TABLE,
    )


def _figures(figures: Sequence[content.Figure], width: float) -> Flowable:
    cells = [
        [
            Lines(each.value, STYLES["alarm" if each.alarming else "figure"]),
            Lines(each.label, STYLES["cell"]),
            *([Lines(each.note, STYLES["aside"])] if each.note else []),
        ]
        for each in figures
    ]
    rules = [("VALIGN", *ALL, "TOP"), ("BACKGROUND", *ALL, colour(look.PALE)), ("INNERGRID", *ALL, 4, white)]
    return platypus.Table(
        [cells], width / len(figures), style=[*_padded(*look.FIGURE_PADDING), *rules], spaceAfter=look.AFTER_TABLE
    )


def _signatures(labels: Sequence[content.Text], width: float) -> Flowable:
    rows = [[_Signature(label) for label in labels[first : first + 2]] for first in range(0, len(labels), 2)]
    table = platypus.Table([row + [""] * (2 - len(row)) for row in rows], width / 2, style=_padded(0, 0))
    return KeepTogether([table])


def _padded(sides: float, above: float) -> list[tuple]:
    paddings = {"LEFTPADDING": sides, "RIGHTPADDING": sides, "TOPPADDING": above, "BOTTOMPADDING": above}
    return [("FONT", *ALL, FONT), *((name, *ALL, size) for name, size in paddings.items())]


class _Signature(Lines):
    def __init__(self, label: content.Text) -> None:
        super().__init__(label, STYLES["body"])

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        return width, max(super().wrap(width, height)[1], look.SIGNATURE_ROW)

    def draw(self) -> None:
        super().draw()
        self.canv.setStrokeColor(colour(look.INK))
        self.canv.setLineWidth(0.5)
        start, end = width_of(self.lines[-1], self.style) + 4, self.width - 14
        self.canv.line(min(start, end), 2, end, 2)
