"""Opens a PDF, reads its pages in turn, and refuses what cannot be read."""

from collections import Counter
from itertools import islice

from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import resolve1
from pdfminer.utils import mult_matrix

from inspections.tabular import limits
from inspections.tabular.formats.document import as_grid
from inspections.tabular.formats.pdf.annotations import add_annotations
from inspections.tabular.formats.pdf.content import FileResources, GraphicsState, Painter
from inspections.tabular.formats.pdf.flow import blocks_of
from inspections.tabular.formats.pdf.layout import layout_of
from inspections.tabular.formats.pdf.objects import entry, open_document
from inspections.tabular.formats.pdf.page import (
    SLANTED,
    Matrix,
    Overprinted,
    Page,
    Scanned,
    TooIntricate,
    Unmapped,
    placed,
)
from inspections.tabular.formats.pdf.visibility import keep_what_is_seen, watermark_texts
from inspections.tabular.grid import Grid
from qizhongjixie.messages import Message, Refusal

MOST_PAGES = 500

_TAIL = 4_096
_UPSIDE_DOWN = (1, 0, 0, -1, 0, 0)  # a PDF measures from the bottom
_CLOCKWISE = (0, 1, -1, 0, 0, 0)


def read_pdf(name: str, data: bytes) -> Grid:
    if b"%%EOF" not in data.rstrip(b"\0")[-_TAIL:]:
        raise limits.damaged(name)
    layouts = []
    comments: list[str] = []
    try:
        document = open_document(data)
        sources = _pages(name, document)
        shared = FileResources(document.catalog)
        for source in sources:
            page = _upright_page(source, shared)
            layouts.append(layout := layout_of(page))
            comments += watermark_texts(page) + [note.text for note in layout.notes if not layout.items]
        return as_grid(name, blocks_of(layouts), filter(None, dict.fromkeys(comments)))
    except (Scanned, Unmapped, Overprinted, TooIntricate) as error:
        raise Refusal(_reason(error, name, len(layouts) + 1)) from error
    except PDFEncryptionError as error:
        raise limits.encrypted(name) from error
    except Refusal:
        raise
    except Exception as error:  # on a damaged file pdfminer may raise anything
        raise limits.damaged(name) from error


def _reason(error: Exception, name: str, page: int) -> Message:
    if isinstance(error, Scanned):
        return Message(
            "Page %(page)s of %(file)s is a scan or a picture, which cannot be read. "
            "Use the file that it was printed from, or a PDF without that page.",
            file=name,
            page=page,
        )
    if isinstance(error, Overprinted):
        return Message(
            "The text on page %(page)s of %(file)s spills over the rows of its table. "
            "Use the file that it was printed from.",
            file=name,
            page=page,
        )
    if isinstance(error, Unmapped):
        return Message(
            "The text on page %(page)s of %(file)s cannot be read, because its font does not name its characters. "
            "Use the file that it was printed from.",
            file=name,
            page=page,
        )
    return Message(
        "%(file)s holds more text or drawing than can be read, by page %(page)s. Split it, or leave that page out.",
        file=name,
        page=page,
    )


def _pages(name: str, document: PDFDocument) -> list[PDFPage]:
    if not document.is_extractable:
        raise limits.encrypted(name)
    if entry(document.catalog, "NeedsRendering"):
        raise Refusal(Message("%(file)s is a form that only Adobe Reader draws. Print it to a new PDF.", file=name))
    stated = entry(document.catalog, "Pages", "Count")
    pages = [] if stated > MOST_PAGES else list(islice(PDFPage.create_pages(document), MOST_PAGES + 1))
    size = 0
    for stream in (stream for page in pages for stream in page.contents):
        size += len(resolve1(stream).get_data())
        limits.check_file_size(name, size, limits.LARGEST_DOCUMENT)
    if max(stated, len(pages)) > MOST_PAGES:
        text = Message(
            "%(file)s has more than %(limit)s pages. Split it into smaller files.", file=name, limit=MOST_PAGES
        )
        raise Refusal(text)
    if len(pages) < stated or not pages or any(map(_has_lost_its_text, pages)):
        raise limits.damaged(name)
    return pages


def _has_lost_its_text(page: PDFPage) -> bool:
    """pdfminer gives a blank page for contents that it cannot find, or that state no length."""
    if "Contents" not in page.attrs:  # a page that is truly blank has nothing to draw with
        return any(entry(page.resources, kind) for kind in ("Font", "XObject"))
    if resolve1(page.attrs["Contents"]) is None:
        return True
    return any("Length" not in resolve1(stream).attrs for stream in page.contents)


def _upright_page(source: PDFPage, shared: FileResources) -> Page:
    """A wide table may be printed sideways on its page, whatever rotation the page states."""
    matrix = _turned(_UPSIDE_DOWN, source.rotate // 90)
    allowance = shared.bytes_left, shared.glyphs_left
    page = _drawn(source, shared, matrix)
    turns = Counter(glyph.turn for glyph in page.glyphs if glyph.turn != SLANTED)
    if turn := max(turns, key=turns.__getitem__, default=0):
        shared.bytes_left, shared.glyphs_left = allowance
        matrix = _turned(matrix, turn)
        page = _drawn(source, shared, matrix)
    keep_what_is_seen(page)
    add_annotations(page, source.annots, matrix)
    return page


def _turned(matrix: Matrix, quarters: int) -> Matrix:
    for _ in range(quarters):
        matrix = mult_matrix(matrix, _CLOCKWISE)
    return matrix


def _drawn(source: PDFPage, shared: FileResources, matrix: Matrix) -> Page:
    page = Page(placed(matrix, source.cropbox).within(placed(matrix, source.mediabox)))
    content = b"\n".join(resolve1(stream).get_data() for stream in source.contents)
    Painter(page, shared, source.resources, GraphicsState(matrix, page.box)).draw(content)
    return page
