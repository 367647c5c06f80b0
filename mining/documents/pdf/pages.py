"""Lays a document's parts out on pages, and numbers them."""

import io
import threading
from collections import Counter
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, NextPageTemplate, PageBreak, PageTemplate

from mining.documents.content import Document
from mining.documents.look import MARGIN, MM, STYLES, one_line, paper_of, shortened
from mining.documents.pdf.blocks import flowables
from mining.documents.pdf.text import FONT, Lines, load_font, printable, write

FOOTER = STYLES["aside"]
# A font reads its one file while it is being embedded, so two threads must not build at once.
_building = threading.Lock()


def draw_pdf(document: Document) -> bytes:
    with _building:
        load_font()
        story: list[Flowable] = []
        for number, part in enumerate(document.parts):
            story += [NextPageTemplate(number), PageBreak()] if number else []
            story += flowables(part.blocks, paper_of(part)[0] - 2 * MARGIN)
        file = io.BytesIO()
        _Pages(document, file).build(story)
        return file.getvalue()


class _Pages(BaseDocTemplate):
    """Each page refers to a footer that is drawn last, when the number of its part's pages is known."""

    def __init__(self, document: Document, file: io.BytesIO) -> None:
        templates = []
        for number, part in enumerate(document.parts):
            width, height = paper_of(part)
            frame = Frame(MARGIN, MARGIN, width - 2 * MARGIN, height - 2 * MARGIN, 0, 0, 0, 0)
            templates.append(PageTemplate(number, [frame], pagesize=(width, height)))
        options = {"title": one_line(document.title), "author": "", "lang": get_language(), "initialFontName": FONT}
        super().__init__(file, pagesize=paper_of(document.parts[0]), pageTemplates=templates, **options)
        self.document, self.lengths, self._doSave = document, Counter[int](), False

    def afterPage(self) -> None:
        part = self.pageTemplate.id
        self.lengths[part] += 1
        self.canv.doForm(f"footer{part}p{self.lengths[part]}")

    def afterFlowable(self, flowable: Flowable) -> None:
        if isinstance(flowable, Lines) and flowable.style == STYLES["heading1"]:
            key = f"heading{id(flowable)}p{self.page}"
            self.canv.bookmarkHorizontalAbsolute(key, self.frame._y + flowable.height + 12)
            self.canv.addOutlineEntry(" ".join(flowable.source), key)

    def build(self, flowables: list[Flowable], **options: Any) -> None:
        super().build(flowables, **options)
        for number, pages in self.lengths.items():
            part = self.document.parts[number]
            width, height = paper_of(part)
            name = printable(shortened(part.footer or self.document.title, (width - 2 * MARGIN) / FOOTER.size - 14))
            for page in range(1, pages + 1):
                self.canv.beginForm(f"footer{number}p{page}", upperx=width, uppery=height)
                write(self.canv, MARGIN, 10 * MM, name, FOOTER)
                place = _("Page %(page)s of %(pages)s") % {"page": page, "pages": pages}
                write(self.canv, width - MARGIN, 10 * MM, place, FOOTER, "right")
                self.canv.endForm()
        self.canv.save()
