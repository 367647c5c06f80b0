"""Paragraphs and tables as WordprocessingML. Written as text, a long table takes a fraction of python-docx's time."""

import re
from collections.abc import Sequence
from xml.sax.saxutils import escape

from mining.documents import content, look
from mining.documents.content import Text
from mining.documents.docx.styles import style_id

KEEP_WITH_NEXT = "<w:keepNext/>"
_CHINESE = re.compile("[\u2e80-\u9fff]")
_SHADED = f'<w:shd w:val="clear" w:color="auto" w:fill="{look.PALE}"/>'
_SIDES = ("top", "left", "bottom", "right", "insideH", "insideV")


def twips(points: float) -> int:
    return round(points * 20)


def run(text: Text) -> str:
    lines = look.lines_of(text)
    # The hint gives Chinese quotation marks their Chinese width.
    hint = '<w:rPr><w:rFonts w:hint="eastAsia"/></w:rPr>' if any(map(_CHINESE.search, lines)) else ""
    written = "<w:br/>".join(f"<w:t>{escape(line)}</w:t>" for line in lines)
    return f"<w:r>{hint}{written}</w:r>" if any(lines) else ""


def styled(style: str, runs: str = "", options: str = "") -> str:
    """`options` are paragraph properties, in the order that the schema gives them."""
    return f'<w:p><w:pPr><w:pStyle w:val="{style_id(style)}"/>{options}</w:pPr>{runs}</w:p>'


def aligned(side: str) -> str:
    return "" if side == "left" else f'<w:jc w:val="{side}"/>'


def table(block: content.Table, width: float, *, has_note: bool) -> str:
    widths = look.column_widths(block, width)
    aligns = [aligned("right" if column.kind == "number" else "left") for column in block.columns]
    middle = '<w:vAlign w:val="center"/>' if block.form else ""

    def cells(texts: Sequence[Text], style: str, options: str = "", keep: str = "") -> list[str]:
        return [
            _cell(styled(style, run(text), keep + align), each, options + middle)
            for text, align, each in zip(texts, aligns, widths, strict=True)
        ]

    height = f'<w:trHeight w:val="{twips(look.FORM_ROW)}" w:hRule="atLeast"/>' if block.form else ""
    rows = [_row(cells([column.heading for column in block.columns], "column", _SHADED), "<w:tblHeader/>")]
    is_short = look.is_short(block, width)
    for number, row in enumerate(block.rows, 1):
        is_kept = has_note if number == len(block.rows) else is_short
        written = cells(row, "cell", keep=KEEP_WITH_NEXT if is_kept else "")
        rows.append(_row(written, height, whole=not look.may_outgrow_page(row, widths)))
    borders = _borders(_SIDES, 0.5, look.MUTED) if block.form else _borders(("bottom", "insideH"), 0.5, look.LINE)
    return _table(rows, widths, borders, look.PADDING, look.ROW_PADDING)


def figures(block: content.Figures, width: float) -> str:
    each_width = width / len(block.figures)
    cells = [
        _cell(
            styled("alarm" if each.alarming else "figure", run(each.value))
            + styled("cell", run(each.label))
            + (styled("aside", run(each.note)) if each.note else ""),
            each_width,
            _SHADED,
        )
        for each in block.figures
    ]
    return _table([_row(cells)], [each_width] * len(cells), _borders(("insideV",), 4, "FFFFFF"), *look.FIGURE_PADDING)


def signatures(block: content.Signatures, width: float) -> str:
    labels, rows = [*block.labels, *[""] * (len(block.labels) % 2)], []
    line = f'<w:tabs><w:tab w:val="right" w:leader="underscore" w:pos="{twips(width / 2 - 14)}"/></w:tabs>'
    for first in range(0, len(labels), 2):
        options = (KEEP_WITH_NEXT if first + 2 < len(labels) else "") + line
        written = [run(label) + "<w:r><w:tab/></w:r>" if label else "" for label in labels[first : first + 2]]
        cells = [_cell(styled("body", runs, options), width / 2, '<w:vAlign w:val="bottom"/>') for runs in written]
        rows.append(_row(cells, f'<w:trHeight w:val="{twips(look.SIGNATURE_ROW)}" w:hRule="atLeast"/>'))
    return _table(rows, [width / 2] * 2, "", 0, 0)


def _table(rows: list[str], widths: list[float], borders: str, sides: float, above: float) -> str:
    paddings = {"top": above, "left": sides, "bottom": above, "right": sides}
    margins = "".join(f'<w:{side} w:w="{twips(size)}" w:type="dxa"/>' for side, size in paddings.items())
    grid = "".join(f'<w:gridCol w:w="{twips(each)}"/>' for each in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(map(twips, widths))}" w:type="dxa"/>{borders}<w:tblLayout w:type="fixed"/>'
        f"<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def _row(cells: list[str], options: str = "", *, whole: bool = True) -> str:
    return f"<w:tr><w:trPr>{'<w:cantSplit/>' if whole else ''}{options}</w:trPr>{''.join(cells)}</w:tr>"


def _cell(paragraphs: str, width: float, options: str) -> str:
    return f'<w:tc><w:tcPr><w:tcW w:w="{twips(width)}" w:type="dxa"/>{options}</w:tcPr>{paragraphs}</w:tc>'


def _borders(sides: Sequence[str], thickness: float, colour: str) -> str:
    line = f'w:val="single" w:sz="{round(thickness * 8)}" w:space="0" w:color="{colour}"'
    return f"<w:tblBorders>{''.join(f'<w:{side} {line}/>' for side in sides)}</w:tblBorders>"
