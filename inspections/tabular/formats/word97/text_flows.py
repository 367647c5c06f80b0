"""Rewrites a stretch of a document's text as paragraphs, runs and tables."""

import re
from dataclasses import dataclass, field

from lxml import etree

from inspections.tabular.formats.word.markup import Element
from inspections.tabular.formats.word97.binary import Binary, Unreadable, read
from inspections.tabular.formats.word97.elements import add, add_run_properties, printable
from inspections.tabular.formats.word97.form_fields import add_form_data
from inspections.tabular.formats.word97.formatting import Formatting, Properties, Sprm, changes_in
from inspections.tabular.formats.word97.shapes import TWIPS, Floating
from inspections.tabular.formats.word97.tables import RowShape, lay_out, shape_of

_PICTURE, _CELL_END, _ANCHOR, _PAGE_BREAK = "\x01", "\x07", "\x08", "\x0c"
_FIELD_MARKS = {"\x13": "begin", "\x14": "separate", "\x15": "end"}
_ELEMENTS = {"\t": "tab", "\x0b": "br", _PAGE_BREAK: "br", "\x0e": "br", "\x1e": "noBreakHyphen"}
_PARAGRAPH_END = re.compile(f"[\r{_CELL_END}{_PAGE_BREAK}]")
_TOKEN = re.compile("[\x00-\x1f]|[^\x00-\x1f]+")
_FORM_FIELD = re.compile(r"\s*FORM(CHECKBOX|DROPDOWN)", re.IGNORECASE)
_OBJECT_FIELD = re.compile(r"\s*(CONTROL|HTMLCONTROL|EMBED|LINK)\b", re.IGNORECASE)
_DEEPEST_TABLE = 20
_PICTURE_SIZE = 28  # its offset in a PICF


@dataclass
class OpenTable:
    element: Element
    row: Element = None
    cell: Element = None
    rows: list[tuple[Element, RowShape]] = field(default_factory=list)

    def holder(self) -> Element:
        if self.row is None:
            self.row = add(self.element, "tr")
            add(self.row, "trPr")
        if self.cell is None:
            self.cell = add(self.row, "tc")
            add(self.cell, "tcPr")
        return self.cell

    def close(self) -> None:
        if self.row is not None:  # a row without an end
            raise Unreadable
        lay_out(self.rows)


@dataclass
class Writer:
    """`notes` gives the kind and id of the note at a position. `section_ends` are those after each section break."""

    binary: Binary
    formatting: Formatting
    shapes: dict[int, Floating]
    notes: dict[int, tuple[str, int]]
    section_ends: frozenset[int]
    _fields: list[tuple[Element, int]] = field(default_factory=list)  # each open field: element, start of code

    def write(self, root: Element, story: range) -> Element:
        tables: list[OpenTable] = []
        start = story.start
        for mark in _PARAGRAPH_END.finditer(self.binary.text, story.start, story.stop):
            if mark[0] != _PAGE_BREAK or mark.end() in self.section_ends:
                self._write_paragraph(root, tables, start, mark.start())
                start = mark.end()
        for table in tables:
            table.close()
        if start < story.stop:
            self._write_runs(add(root, "p"), 0, start, story.stop)
        return root

    def _write_paragraph(self, root: Element, tables: list[OpenTable], start: int, mark: int) -> None:
        style, changes = self.binary.paragraph(mark)
        properties = self.formatting.of_paragraph(style, changes)
        look = self.formatting.of_run(style, self.binary.mark(mark))
        ends_cell = self.binary.text[mark] == _CELL_END
        depth = properties.get(Sprm.DEPTH) or properties.get(Sprm.IN_TABLE) or int(ends_cell)
        if depth > _DEEPEST_TABLE:
            raise ValueError("tables nest too deep")
        while len(tables) > depth:
            tables.pop().close()
        while len(tables) < depth:
            tables.append(OpenTable(add(tables[-1].holder() if tables else root, "tbl")))
        if depth and properties.get(Sprm.ROW_END if depth == 1 else Sprm.INNER_ROW_END):
            table = tables[-1]  # a deleted row needs no flag: all its text is deleted too
            if table.row is not None:
                table.rows.append((table.row, shape_of(list(changes_in(changes, self.binary.data)))))
            table.row = table.cell = None
            return
        paragraph = add(tables[-1].holder() if tables else root, "p")
        head = add(paragraph, "pPr")
        if properties.get(Sprm.LIST):
            numbering = add(head, "numPr")
            add(numbering, "ilvl", val=properties.get(Sprm.LIST_LEVEL, 0))
            add(
                numbering, "numId", val=min(properties[Sprm.LIST], 0x10000 - properties[Sprm.LIST])
            )  # it may be negated
        add_run_properties(head, look, self.formatting)
        self._write_runs(paragraph, style, start, mark)
        if ends_cell or (depth > 1 and properties.get(Sprm.INNER_CELL_END)):
            tables[-1].cell = None

    def _write_runs(self, paragraph: Element, style: int, start: int, end: int) -> None:
        for first, stop, changes in self.binary.runs(start, end):
            properties = self.formatting.of_run(style, changes)
            if properties.get(Sprm.DELETED):
                continue
            run = add(paragraph, "r")
            add_run_properties(run, properties, self.formatting)
            for token in _TOKEN.finditer(self.binary.text, first, stop):
                self._write_token(run, token[0], token.start(), properties)
            for position in range(first, stop) if self.notes else ():
                if note := self.notes.get(position):
                    add(run, f"{note[0]}Reference", id=note[1])

    def _write_token(self, run: Element, text: str, position: int, properties: Properties) -> None:
        if text in _FIELD_MARKS:
            mark = add(run, "fldChar", fldCharType=_FIELD_MARKS[text])
            if _FIELD_MARKS[text] == "begin":
                self._fields.append((mark, position + 1))
            elif _FIELD_MARKS[text] == "end":
                del self._fields[-1:]
        elif text in _ELEMENTS:
            add(run, _ELEMENTS[text])
        elif text == _PICTURE:
            self._write_picture(run, properties)
        elif text == _ANCHOR:
            self._write_shape(run, self.shapes.pop(position, None))
        elif Sprm.SYMBOL in properties and text >= " " and (properties.get(Sprm.SPECIAL) or not text.strip("(")):
            code, font = divmod(properties[Sprm.SYMBOL], 0x10000)
            for _ in text:
                add(run, "sym", font=self.formatting.font(font), char=f"{code:X}")
        else:
            add(run, "t").text = printable(text)

    def _write_picture(self, run: Element, properties: Properties) -> None:
        """Character 0x01 may be a picture, a control or a form field's data, depending on its field."""
        start, code = self._fields[-1] if self._fields else (None, len(self.binary.text))
        offset = properties.get(Sprm.DATA_OFFSET, 0)
        if _FORM_FIELD.match(self.binary.text, code):
            add_form_data(start, self.binary.data, offset)
        elif _OBJECT_FIELD.match(self.binary.text, code):
            add(run, "object")
        elif not properties.get(Sprm.FIELD_DATA):
            sizes = self.binary.data[offset + _PICTURE_SIZE : offset + _PICTURE_SIZE + 8].ljust(8, b"\0")
            width, height, across, down = (size / 1000 for size in read("4H", sizes))
            style = f"width:{width * across * 1000 / TWIPS:.1f}pt;height:{height * down * 1000 / TWIPS:.1f}pt"
            etree.SubElement(add(run, "pict"), "shape", style=style)

    def _write_shape(self, run: Element, floating: Floating | None) -> None:
        if floating is None:
            add(run, "object")
            return
        shape = etree.SubElement(add(run, "pict"), "shape", style=floating.style)
        for words in floating.words:
            etree.SubElement(shape, "textpath", string=printable(words))
        for box in floating.boxes:
            self.write(add(shape, "txbxContent"), box)
