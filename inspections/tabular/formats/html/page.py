"""Reads a page's elements into paragraphs and tables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from inspections.tabular import limits
from inspections.tabular.formats.document import (
    MOST_CELLS,
    Block,
    DocumentCell,
    DocumentTable,
    Paragraph,
    Span,
    as_grid,
    refuse_if_scanned,
    text_of,
)
from inspections.tabular.formats.html.controls import CONTROLS, control_text, is_icon, picture_text
from inspections.tabular.formats.html.css import Element, Style, StyleSheet
from inspections.tabular.formats.marks import UNREAD
from inspections.tabular.formats.numerals import numeral, raised
from inspections.tabular.formats.symbols import in_font, is_symbol_font
from inspections.tabular.grid import Grid

_UNSEEN = {"script", "style", "title", "template", "noscript", "xml", "datalist", "rt", "rp", "col", "colgroup"}
_BLOCKS = {
    *("p", "div", "br", "hr", "li", "ul", "ol", "dl", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "center"),
    *("blockquote", "section", "article", "header", "footer", "address", "fieldset", "legend", "caption", "figcaption"),
}
_TABLE_PARTS = ("tr", "td", "th", "thead", "tbody", "tfoot")
_LIST_KINDS = {
    **{"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"},
    **{"lower-alpha": "lowerLetter", "upper-alpha": "upperLetter", "lower-roman": "lowerRoman"},
    **{"upper-roman": "upperRoman", "cjk-ideographic": "chineseCounting"},
}
_SPACES = re.compile(r"[ \t\r\n\f]+")
# The parser would stop at </body> or </html>, though a browser reads on. Word wraps list numbers in <![if]>.
_IGNORED_TAGS = re.compile(rb"</(?:body|html)\s*>|<!\[(?:if [^\]<>]*|endif)\]>|\x00", re.IGNORECASE)
_CUT_IN_A_ROW = re.compile(rb"<t[dh][\s>](?:[^<]++|<(?!/(?:tr|table|body|html)|t[dh][\s>]))*+\Z", re.IGNORECASE)
_NEXT_CELL = re.compile(rb"(?=<t[dhr][\s>])", re.IGNORECASE)
_EXCEL = b"urn:schemas-microsoft-com:office:excel"
_HEAD, _TAIL = 4_096, 65_536


class TextStyle(NamedTuple):
    """The style that an element's text inherits. `font` is "" unless it is a symbol font."""

    struck: bool = False
    invisible: bool = False
    keeps_spaces: bool = False
    is_raised: bool = False
    font: str = ""


def read_html(name: str, data: bytes) -> Grid:
    """`data` is UTF-8."""
    limits.check_file_size(name, len(data), limits.LARGEST_DOCUMENT)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = etree.fromstring(_with_cells_closed(_IGNORED_TAGS.sub(b"", data)), parser)
        # Past a fatal error, such as too deep a nesting, the parser leaves the rest out.
        if root is None or parser.error_log.filter_from_fatals() or _CUT_IN_A_ROW.search(data[-_TAIL:]):
            raise limits.damaged(name)
        flow = Flow()
        PageReader(name, root, is_workbook=_EXCEL in data[:_HEAD]).read(root, TextStyle(), flow)
        blocks = flow.finished()
        refuse_if_scanned(name, blocks)
        return as_grid(name, blocks)
    except (etree.LxmlError, RecursionError, UnicodeError) as error:
        raise limits.damaged(name) from error


def _with_cells_closed(data: bytes) -> bytes:
    """In `<td><div>a<td>b`, a browser ends the first cell at the second. The parser would put one in the other."""
    lower = data.lower()
    return _NEXT_CELL.sub(b"</td>", data) if lower.count(b"<td") > lower.count(b"</td") else data


class Flow:
    """Gathers text into lines, with white space collapsed as a browser does."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.line = Paragraph()
        self.label = ""  # a list item's number, waiting for its first text

    def write(self, text: str | None, look: TextStyle) -> None:
        if not text or look.invisible:
            return
        if not look.keeps_spaces:
            text = _SPACES.sub(" ", text)
            if not self.line.spans or self.line.spans[-1].text.endswith(" "):
                text = text.lstrip(" ")
        if text:
            text = raised(text) if look.is_raised else text
            self.line.spans.append(Span(self.label + in_font(text, look.font), look.struck))
            self.label = ""

    def end_line(self) -> None:
        if self.line.spans or self.line.pictured:
            if self.line.spans:
                self.line.spans[-1] = self.line.spans[-1]._replace(text=self.line.spans[-1].text.rstrip(" "))
            self.blocks.append(self.line)
            self.line = Paragraph()

    def finished(self) -> list[Block]:
        self.end_line()
        return self.blocks


class PageReader:
    def __init__(self, name: str, root: Element, is_workbook: bool) -> None:
        self._name = name
        self._is_workbook = is_workbook
        sheets = (sheet for sheet in root.iter("style") if sheet.get("media", "").strip().lower() != "print")
        self._sheet = StyleSheet("\n".join(sheet.text or "" for sheet in sheets))
        self._counts: dict[Element, int] = {}

    def read(self, element: Element, look: TextStyle, flow: Flow) -> None:
        style = self._sheet.style_of(element)
        if _is_hidden(element, style):
            return
        tag, look = element.tag, _look_of(element, style, look)
        display = style.get("display", "block" if tag in _BLOCKS else "inline")
        own_line = tag == "br" or not display.startswith(("inline", "table-cell", "contents"))
        if own_line or tag == "table":
            flow.end_line()
        if tag == "table":
            self._read_table(element, list(element), look, flow, element.text)
        elif tag in CONTROLS:
            flow.write(control_text(element), look._replace(font="", keeps_spaces=True))
        elif tag == "img":
            text = picture_text(element)
            flow.write(text, look._replace(font=""))
            flow.line.pictured |= text is None
        else:
            if tag == "li":
                flow.label = self._label(element, style)
            self._read_content(element, style, look, flow)
            if tag == "li":
                flow.label = ""
        if own_line:
            flow.end_line()
        elif display == "table-cell" or tag in _BLOCKS:
            flow.write("\t", look._replace(keeps_spaces=True))

    def _read_content(self, element: Element, style: Style, look: TextStyle, flow: Flow) -> None:
        if "before" not in style and "after" not in style and is_icon(element):
            flow.write(UNREAD, look)
        flow.line.pictured |= "url(" in style.get("background-image", "")
        flow.write(style.get("before"), look)
        flow.write(element.text, look)
        stray: list[Element] = []  # rows that have lost their table
        for inner in element:
            if inner.tag in _TABLE_PARTS:
                stray.append(inner)
                if (after := inner.getnext()) is None or after.tag not in _TABLE_PARTS:
                    self._read_table(element, stray, look, flow)
                    stray = []
            else:
                self.read(inner, look, flow)
                flow.write(inner.tail, look)
        flow.write(style.get("after"), look)

    def _label(self, item: Element, style: Style) -> str:
        holder = item.getparent()
        kind = style.get("list-style-type") or self._sheet.style_of(holder).get("list-style-type", "")
        if holder.tag != "ol" or "none" in kind:
            return ""
        count = self._counts.get(holder, _whole(holder.get("start"), 1) - 1) + 1
        count = self._counts[holder] = _whole(item.get("value"), count)
        return numeral(count, _LIST_KINDS.get(kind or holder.get("type"), "decimal")) + ". "

    def _read_table(
        self, table: Element, parts: list[Element], look: TextStyle, flow: Flow, text: str | None = None
    ) -> None:
        """As in a browser, a caption and any stray text between the cells go before the table."""
        flow.write(text, look)
        order = {"thead": 0, "tfoot": 2}
        rows: list[list[DocumentCell]] = []
        hidden = set()
        taken: dict[int, int] = {}  # by column, the first row that no cell above covers
        group, first = table, 0
        for holder, cells, is_hidden in self._rows(sorted(parts, key=lambda part: order.get(part.tag, 1)), look, flow):
            if holder is not group:  # a rowspan ends with its thead, tbody or tfoot
                _end_group(rows, first)
                group, first, taken = holder, len(rows), {}
            if is_hidden and self._is_workbook:  # as in any workbook, a hidden row is read and counted
                hidden.add(len(rows))
            rows.append(self._row(cells if self._is_workbook or not is_hidden else [], len(rows), taken))
        flow.end_line()
        flow.blocks.append(DocumentTable(rows, frozenset(hidden)))

    def _rows(
        self, parts: list[Element], look: TextStyle, flow: Flow, group: Element = None
    ) -> Iterator[tuple[Element, list[tuple[Element, TextStyle]], bool]]:
        """Each row's group, its cells, and whether it is hidden."""
        loose: list[tuple[Element, TextStyle]] = []
        for part in parts:
            style = self._sheet.style_of(part)
            if part.tag in ("td", "th"):
                loose.append((part, look))
            elif part.tag == "table" or (part.tag != "tr" and next(part.iter("tr", "td", "th"), None) is None):
                self.read(part, look, flow)
            elif part.tag == "tr" or not _is_hidden(part, style):
                if loose:
                    yield group, loose, False
                    loose = []
                inner = _look_of(part, style, look)
                flow.write(part.text, inner)
                if part.tag != "tr":
                    yield from self._rows(list(part), inner, flow, part if part.tag in _TABLE_PARTS else group)
                else:
                    is_hidden = _is_hidden(part, style)
                    for _, cells, also in list(self._rows(list(part), inner, flow)) or [(group, [], False)]:
                        yield group, cells, is_hidden or also
            flow.write(part.tail, look)
        if loose:
            yield group, loose, False

    def _row(self, sources: list[tuple[Element, TextStyle]], index: int, taken: dict[int, int]) -> list[DocumentCell]:
        cells = []
        column = 0
        for source, look in sources:
            style = self._sheet.style_of(source)
            if _is_hidden(source, style) and not self._is_workbook:
                continue
            while taken.get(column, 0) > index:
                column += 1
            across = _whole(source.get("colspan"), 1) or 1
            down = _whole(source.get("rowspan"), 1) or limits.MOST_ROWS  # 0 is to the end
            if across * down > 1:
                limits.check_table_size(self._name, index + 1, column + across, MOST_CELLS)
                taken.update(dict.fromkeys(range(column, column + across), index + down))
            cells.append(DocumentCell(self._cell(source, style, _look_of(source, style, look)), column, across, down))
            column += across
        return cells

    def _cell(self, source: Element, style: Style, look: TextStyle) -> tuple[Block, ...]:
        tip = source.get("title", "").strip()
        if not (len(source) or tip or any(look) or style.keys() & {"before", "after", "background-image"}):
            return (in_font(_SPACES.sub(" ", source.text or ""), ""),)
        flow = Flow()
        self._read_content(source, style, look, flow)
        blocks = flow.finished()
        if tip and tip not in text_of(blocks):  # a tooltip often has the full text of a shortened cell
            blocks.append(Paragraph(comments=(tip,)))
        return tuple(blocks)


def _end_group(rows: list[list[DocumentCell]], first: int) -> None:
    for index in range(first, len(rows)):
        left = len(rows) - index
        rows[index] = [cell._replace(down=left) if cell.down > left else cell for cell in rows[index]]


def _is_hidden(element: Element, style: Style) -> bool:
    if element.tag in _UNSEEN or style.get("mso-hide") == "all":
        return True
    return style["display"] == "none" if "display" in style else element.get("hidden") is not None


def _look_of(element: Element, style: Style, look: TextStyle) -> TextStyle:
    tag = element.tag
    if tag in ("s", "strike", "del") or "line-through" in style.get("text-decoration", ""):
        look = look._replace(struck=True)
    if tag == "sup":
        look = look._replace(is_raised=True)
    if "visibility" in style:
        look = look._replace(invisible=style["visibility"] in ("hidden", "collapse"))
    if tag == "pre" or "white-space" in style:
        look = look._replace(keeps_spaces=style.get("white-space", "pre").startswith(("pre", "break-spaces")))
    fonts = style.get("font-family") or (element.get("face") if tag == "font" else None)
    if fonts and fonts != "inherit":
        font = fonts.partition(",")[0]
        font = font if is_symbol_font(font) else ""
        if font != look.font:
            look = look._replace(font=font)
    return look


def _whole(text: str | None, default: int) -> int:
    found = text and re.match(r"\s*(\d{1,7})", text)
    return int(found[1]) if found else default
