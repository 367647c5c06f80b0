"""Reads one flow of text, such as the body, a header or a text box, into paragraphs and tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from inspections.tabular.formats import marks
from inspections.tabular.formats.document import (
    Block,
    DocumentCell,
    DocumentTable,
    Paragraph,
    Span,
    paragraphs_in,
    text_of,
)
from inspections.tabular.formats.symbols import UNKNOWN
from inspections.tabular.formats.word.drawings import frame_of, is_control
from inspections.tabular.formats.word.fields import Field
from inspections.tabular.formats.word.markup import VAL, Element, W, child, number, value
from inspections.tabular.formats.word.numbering import Numbering
from inspections.tabular.formats.word.styles import RunStyle, WordStyles, symbol_of

_CHARACTERS = {W + "br": "\n", W + "cr": "\n", W + "tab": "\t", W + "ptab": "\t", W + "noBreakHyphen": "-"}
_NOTES = {f"{W}{kind}Reference": W + kind for kind in ("footnote", "endnote", "comment")}
_DRAWINGS = {W + "drawing", W + "pict", W + "object", W + "contentPart"}
_PROPERTIES = {W + name for name in ("pPr", "rPr", "tcPr", "trPr", "tblPr", "tblGrid", "sdtPr", "sectPr")}
_TEXTS = {W + "t", W + "instrText", "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"}
_RUNS = {W + "r", "{http://schemas.openxmlformats.org/officeDocument/2006/math}r"}
_TWIPS = 20  # twips in a point


class CellContext(NamedTuple):
    """The table cell that is being read, if any. `width` is in points, and 0 if unknown."""

    in_cell: bool = False
    table_style: str = ""
    width: float = 0


@dataclass
class Draft:
    """A paragraph being read, the text boxes that follow it, and the marks that float over it."""

    place: CellContext
    style: str = ""
    paragraph: Paragraph = field(default_factory=Paragraph)
    boxes: list[Block] = field(default_factory=list)
    floating: list[Span] = field(default_factory=list)


class TextFlowReader:
    def __init__(self, styles: WordStyles, numbering: Numbering, notes: dict[tuple[str, str], str]) -> None:
        self._styles = styles
        self._numbering = numbering
        self._notes = notes
        self._fields: list[Field] = []  # a field may hold others, and run over paragraphs

    def read(self, part: Element) -> list[Block]:
        blocks = self._blocks(part, CellContext())
        if self._muted:
            raise ValueError("a field's code never ends")
        return blocks

    @property
    def _muted(self) -> bool:
        return any(opened.in_code or opened.replaced for opened in self._fields)

    def _blocks(self, holder: Element, place: CellContext) -> list[Block]:
        blocks: list[Block] = []
        floating: list[Span] = []
        draft = None
        for element in _within(holder, W + "p", W + "tbl"):
            if element.tag == W + "p":
                draft = draft or Draft(place, floating=floating)
                if not self._read_paragraph(element, draft):
                    continue
            if draft:
                blocks += [draft.paragraph, *draft.boxes]
                draft = None
            if element.tag == W + "tbl":
                blocks.append(self._table(element))
        if draft:
            blocks += [draft.paragraph, *draft.boxes]
        for mark in floating:
            _lay_over(blocks, mark)
        return blocks

    def _table(self, element: Element) -> DocumentTable:
        style = value(element, "tblPr", "tblStyle")
        table = DocumentTable()
        above: dict[
            int, tuple[list[DocumentCell], int]
        ] = {}  # by column, the row and place of the cell that may be continued
        for row in _within(element, W + "tr"):
            cells: list[DocumentCell] = []
            below = {}
            column = max(number(row, "trPr", "gridBefore"), 0)
            for source in _within(row, W + "tc"):
                properties = child(source, "tcPr")
                across = max(number(properties, "gridSpan"), 1)
                blocks = self._blocks(source, CellContext(True, style, _width(properties)))
                # Word hides any text in the lower part of a merged cell, but other programs show it, so keep it.
                if _continues(properties, "vMerge") and column in above and _adds_nothing(blocks, *above[column]):
                    home, at = below[column] = above[column]
                    home[at] = home[at]._replace(down=home[at].down + 1)
                    across = max(across, home[at].across)
                elif _continues(properties, "hMerge") and cells and _adds_nothing(blocks, cells, -1):
                    cells[-1] = cells[-1]._replace(across=column + across - cells[-1].column)
                else:
                    below[column] = (cells, len(cells))
                    cells.append(DocumentCell(blocks, column, across))
                column += across
            table.rows.append(cells)
            above = below
        return table

    def _read_paragraph(self, element: Element, draft: Draft) -> bool:
        """Returns False if its paragraph mark is deleted or hidden, so that the next paragraph continues it."""
        properties = child(element, "pPr")
        draft.style = value(properties, "pStyle")
        self._read_runs(element, draft)
        mark = child(properties, "rPr")
        look = self._styles.look(mark, draft.style, draft.place.table_style)
        if look.hidden or child(mark, "del") is not None or child(mark, "moveFrom") is not None:
            return False
        if label := self._numbering.label(properties, draft.style):
            written = [span.struck for span in draft.paragraph.spans if span.text.strip()]
            draft.paragraph.spans.insert(0, Span(label + " ", all(written) if written else look.struck))
        return True

    def _read_runs(self, holder: Element, draft: Draft) -> None:
        for element in holder:
            tag = element.tag
            if tag in _RUNS:
                look = self._styles.look(child(element, "rPr"), draft.style, draft.place.table_style)
                self._read_run(element, look, draft)
            elif tag == W + "fldSimple":
                code = element.get(W + "instr", "")
                look = self._styles.look(child(element, "r", "rPr"), draft.style, draft.place.table_style)
                self._fields.append(Field(code=code, drawn_code=code))
                self._end_code(look, draft)
                self._read_runs(element, draft)
                self._fields.pop()
            elif tag not in _PROPERTIES:
                self._read_runs(element, draft)

    def _read_run(self, run: Element, look: RunStyle, draft: Draft) -> None:
        for element in run:
            tag = element.tag
            if tag in _TEXTS:
                if tag != W + "instrText" or self._muted:
                    self._write(element.text or "", look.shown(element.text or ""), look, draft)
            elif tag in _CHARACTERS:
                self._write(_CHARACTERS[tag], _CHARACTERS[tag], look, draft)
            elif tag == W + "sym":
                self._write(UNKNOWN, symbol_of(element), look, draft)
            elif tag == W + "fldChar":
                self._read_field_mark(element, look, draft)
            elif tag in _NOTES:
                draft.paragraph.comments += (self._notes.get((_NOTES[tag], element.get(W + "id")), ""),)
            elif tag in _DRAWINGS:
                if not look.hidden and not self._muted:
                    self._read_drawing(element, look, draft)
            elif tag not in _PROPERTIES:
                self._read_run(element, look, draft)

    def _write(self, typed: str, shown: str, look: RunStyle, draft: Draft) -> None:
        for opened in reversed(self._fields):
            if opened.in_code:
                opened.code += typed
                opened.drawn_code += shown
            if opened.in_code or opened.replaced:
                return
        if not look.hidden:
            draft.paragraph.spans.append(Span(shown, look.struck))

    def _read_field_mark(self, mark: Element, look: RunStyle, draft: Draft) -> None:
        kind = mark.get(W + "fldCharType")
        if kind == "begin":
            self._fields.append(Field(child(mark, "ffData")))
        elif self._fields:
            if self._fields[-1].in_code:
                self._end_code(look, draft, has_result=kind != "end")
            if kind == "end":
                self._fields.pop()

    def _end_code(self, look: RunStyle, draft: Draft, has_result: bool = True) -> None:
        opened = self._fields[-1]
        opened.in_code = False
        shown = opened.shown()
        if shown is None and opened.needs_result and not has_result:
            shown = marks.UNREAD
        if shown is not None:
            self._write(shown, shown, look, draft)
            opened.replaced = True

    def _read_drawing(self, drawing: Element, look: RunStyle, draft: Draft) -> None:
        frame = frame_of(drawing)
        story = TextFlowReader(self._styles, self._numbering, self._notes)
        blocks = [block for box in _within(drawing, W + "txbxContent") for block in story.read(box)]
        blocks += [art.get("string") for art in drawing.iter("{*}textpath") if art.get("string")]
        text = text_of(blocks)
        if text in marks.MARKS and frame.floating:
            struck = any(span.struck for paragraph in paragraphs_in(blocks) for span in paragraph.spans)
            if draft.place.in_cell and frame.begins_within(draft.place.width):
                draft.floating.append(Span(text, struck))
            else:
                draft.boxes.append(marks.UNREAD)  # it lies over some other cell
        elif text:
            draft.boxes += blocks
        elif is_control(drawing) or frame.may_be_mark or (frame.may_strike_out and draft.place.in_cell):
            draft.paragraph.spans.append(Span(marks.UNREAD, look.struck))
        else:
            draft.paragraph.pictured = True


def _within(holder: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, through content controls and other wrappers."""
    for element in holder:
        if element.tag in tags:
            yield element
        elif element.tag not in _PROPERTIES:
            yield from _within(element, *tags)


def _width(properties: Element | None) -> float:
    width = child(properties, "tcW")
    if width is None or width.get(W + "type", "dxa") != "dxa" or not width.get(W + "w", "").isdecimal():
        return 0
    return int(width.get(W + "w")) / _TWIPS


def _continues(properties: Element | None, merge: str) -> bool:
    found = child(properties, merge)
    return found is not None and found.get(VAL) != "restart"


def _adds_nothing(blocks: list[Block], row: list[DocumentCell], at: int) -> bool:
    if any(paragraph.comments or paragraph.pictured for paragraph in paragraphs_in(blocks)):
        return False
    text = text_of(blocks)
    return not text or text == text_of(row[at].blocks)


def _lay_over(blocks: list[Block], mark: Span) -> None:
    """Puts a floating tick into an empty cell or the cell's only box. Over other text it becomes `UNREAD`."""
    text = text_of(blocks)
    if not text:
        blocks.append(Paragraph([mark]))
        return
    boxes = [character for character in text if character in marks.BOXES - {"口"}]
    if len(boxes) != 1 or mark.struck or {marks.CHECKED, marks.CROSSED} & set(text):
        blocks.append(marks.UNREAD)
        return
    filled = marks.overlaid(boxes[0], mark.text) or UNKNOWN
    for paragraph in paragraphs_in(blocks):
        paragraph.spans = [span._replace(text=span.text.replace(boxes[0], filled)) for span in paragraph.spans]
