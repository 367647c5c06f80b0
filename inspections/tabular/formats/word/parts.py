"""A Word document's body, notes, headers and footers as one grid."""

from collections.abc import Sequence
from typing import NamedTuple

from inspections.tabular.formats.document import Block, as_grid, refuse_if_scanned, text_of
from inspections.tabular.formats.marks import UNREAD
from inspections.tabular.formats.word.controls import settle_controls
from inspections.tabular.formats.word.markup import Element, W
from inspections.tabular.formats.word.numbering import Numbering
from inspections.tabular.formats.word.revisions import accept_changes
from inspections.tabular.formats.word.styles import WordStyles
from inspections.tabular.formats.word.text_flow import TextFlowReader
from inspections.tabular.grid import Grid


class Parts(NamedTuple):
    """`notes` are footnotes, endnotes and comments. `margins` are headers and footers."""

    body: Element
    styles: Element | None = None
    numbering: Element | None = None
    notes: Sequence[Element] = ()
    margins: Sequence[Element] = ()
    glossary: Element | None = None


def read_parts(name: str, parts: Parts) -> Grid:
    styles = WordStyles(parts.styles)
    numbering = Numbering(parts.numbering, styles)
    notes: dict[tuple[str, str], str] = {}

    def blocks_of(part: Element) -> list[Block]:
        accept_changes(part)
        settle_controls(part, styles, parts.glossary)
        return TextFlowReader(styles, numbering, notes).read(part)

    blocks_by_note = {(note.tag, note.get(W + "id")): blocks_of(note) for note in parts.notes}
    notes.update({key: text_of(blocks) for key, blocks in blocks_by_note.items()})
    numbering.start_again()
    body = blocks_of(parts.body)
    refuse_if_scanned(name, body)
    margins = {text_of([block]): block for part in parts.margins for block in blocks_of(part)}
    return as_grid(name, [*body, *(block for text, block in margins.items() if text.replace(UNREAD, "").strip())])
