"""Puts a document's parts into sections of one file, with their footers and charts."""

import io
import re
from collections.abc import Iterator
from itertools import count
from xml.sax.saxutils import escape, quoteattr

import docx
from django.utils import timezone
from django.utils.translation import gettext as _
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part as FilePart
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, nsmap
from docx.shared import Mm, Pt

from mining.documents import content
from mining.documents.content import Block, Document, Part, is_note
from mining.documents.docx import blocks, charts
from mining.documents.docx.blocks import KEEP_WITH_NEXT, aligned, run, styled, twips
from mining.documents.docx.styles import new_numbering, set_styles
from mining.documents.look import MARGIN, MM, STYLES, one_line, paper_of, shortened

LONGEST_TITLE = 255
# A paragraph that introduces one of these is kept on the same page as it.
SHOWN = content.Table | content.Chart | content.Scatter | content.Signatures


def draw_docx(document: Document) -> bytes:
    return _Writer(document).written()


class _Writer:
    def __init__(self, document: Document) -> None:
        self.document, self.file, self.numbers = document, docx.Document(), count(1)

    def written(self) -> bytes:
        set_styles(self.file)
        body = self.file.element.body
        body.clear()
        for number, part in enumerate(self.document.parts, 1):
            written = "".join(self._blocks(part)) + self._section(part)
            *elements, section = parse_xml(f"<w:body {nsdecls('w', 'r', 'wp', 'a', 'c')}>{written}</w:body>")
            body.extend(elements)
            # Every block ends in a paragraph. One more, to end the section, could spill onto a page of its own.
            (body if number == len(self.document.parts) else elements[-1].get_or_add_pPr()).append(section)
        self._describe()
        saved = io.BytesIO()
        self.file.save(saved)
        return saved.getvalue()

    def _describe(self) -> None:
        about = self.file.core_properties
        about.title, about.author, about.comments = one_line(self.document.title)[:LONGEST_TITLE], "", ""
        about.created = about.modified = timezone.now()
        # The template's picture of its first page would stand for ours in a folder.
        related = self.file.part.package.rels
        for key in [key for key, each in related.items() if each.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
            del related[key]

    def _blocks(self, part: Part) -> Iterator[str]:
        width = paper_of(part)[0] - 2 * MARGIN
        for before, block, following in zip([None, *part.blocks], part.blocks, [*part.blocks[1:], None], strict=False):
            leads_in = isinstance(block, content.Paragraph) and isinstance(following, SHOWN)
            leads_in |= isinstance(before, content.Heading) and is_note(block)
            leads_in |= isinstance(block, content.Table) and is_note(following)
            yield from self._block(block, width, KEEP_WITH_NEXT if leads_in else "")

    def _block(self, block: Block, width: float, keep: str) -> Iterator[str]:
        match block:
            case content.Title(text, subtitle, centred):
                yield styled("title", run(text), aligned("center" if centred else "left"))
                yield styled("subtitle", run(subtitle), aligned("center" if centred else "left"))
            case content.Heading(text, level):
                yield styled(f"heading{level}", run(text))
            case content.Paragraph(text, tone, align, indented):
                indent = f'<w:ind w:firstLine="{twips(2 * STYLES[tone].size)}"/>' if indented else ""
                yield styled(tone, run(text), keep + indent + aligned(align))
            case content.Points(texts, numbered=True):
                counter = f'<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{new_numbering(self.file)}"/></w:numPr>'
                yield from (styled("numbered", run(text), counter) for text in texts)
            case content.Points(texts):
                yield from (styled("point", run(text)) for text in texts)
            case content.Figures():
                yield blocks.figures(block, width) + styled("gap")
            case content.Table():
                yield blocks.table(block, width, has_note=bool(keep)) + styled("gap", options=keep)
            case content.Signatures():
                yield blocks.signatures(block, width) + styled("gap")
            case content.Chart() | content.Scatter():
                yield styled("caption", run(block.title)) + self._chart(block, width)
            case content.PageBreak():
                yield styled("gap", options=KEEP_WITH_NEXT + "<w:pageBreakBefore/>")

    def _chart(self, chart: content.Chart | content.Scatter, width: float) -> str:
        number, package = next(self.numbers), self.file.part.package
        name = PackURI(f"/word/embeddings/chart{number}.xlsx")
        data = FilePart(name, CONTENT_TYPE.SML_SHEET, charts.workbook(chart), package)
        xml = charts.chart_xml(chart, width, "rId1")
        drawing = FilePart(PackURI(f"/word/charts/chart{number}.xml"), CONTENT_TYPE.DML_CHART, xml, package)
        drawing.load_rel(RELATIONSHIP_TYPE.PACKAGE, data, "rId1")
        self.file.part.load_rel(RELATIONSHIP_TYPE.CHART, drawing, f"chart{number}")
        return (
            f'<w:p><w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">'
            f'<wp:extent cx="{Pt(width):d}" cy="{Mm(chart.height_mm):d}"/>'
            f'<wp:docPr id="{number}" name="Chart {number}" descr={quoteattr(one_line(chart.title))}/>'
            f'<a:graphic><a:graphicData uri="{nsmap["c"]}"><c:chart r:id="chart{number}"/></a:graphicData></a:graphic>'
            "</wp:inline></w:drawing></w:r></w:p>"
        )

    def _section(self, part: Part) -> str:
        (width, height), number = paper_of(part), next(self.numbers)
        name, xml = PackURI(f"/word/footer{number}.xml"), self._footer(part, width - 2 * MARGIN)
        footer = FilePart(name, CONTENT_TYPE.WML_FOOTER, xml.encode(), self.file.part.package)
        self.file.part.load_rel(RELATIONSHIP_TYPE.FOOTER, footer, f"footer{number}")
        turned = "landscape" if part.landscape else "portrait"
        margins = " ".join(f'w:{side}="{twips(MARGIN)}"' for side in ("top", "right", "bottom", "left"))
        return (
            f'<w:sectPr><w:footerReference w:type="default" r:id="footer{number}"/><w:type w:val="nextPage"/>'
            f'<w:pgSz w:w="{twips(width)}" w:h="{twips(height)}" w:orient="{turned}"/>'
            f'<w:pgMar {margins} w:header="{twips(9 * MM)}" w:footer="{twips(9 * MM)}" w:gutter="0"/>'
            '<w:pgNumType w:start="1"/></w:sectPr>'
        )

    def _footer(self, part: Part, width: float) -> str:
        # Only Word can count the pages of one section.
        place = _("Page %(page)s of %(pages)s") if len(self.document.parts) == 1 else _("Page %(page)s")
        fields = {"%(page)s": "PAGE", "%(pages)s": "NUMPAGES"}
        numbers = "".join(
            _field(fields[piece]) if piece in fields else f'<w:r><w:t xml:space="preserve">{escape(piece)}</w:t></w:r>'
            for piece in re.split(r"(%\(\w+\)s)", place)
        )
        name = run(shortened(part.footer or self.document.title, width / STYLES["aside"].size - 14))
        tab = f'<w:tabs><w:tab w:val="right" w:pos="{twips(width)}"/></w:tabs>'
        return f"<w:ftr {nsdecls('w')}>{styled('footer', f'{name}<w:r><w:tab/></w:r>{numbers}', tab)}</w:ftr>"


def _field(instruction: str) -> str:
    return f'<w:fldSimple w:instr="{instruction}"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
