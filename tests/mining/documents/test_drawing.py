import io
import re
import zipfile

import docx
import openpyxl
import pytest
from django.utils import translation
from lxml import etree

from mining.documents.content import (
    Chart,
    Column,
    Document,
    Dots,
    Heading,
    PageBreak,
    Paragraph,
    Part,
    Points,
    Scatter,
    Series,
    Signatures,
    Table,
)
from mining.documents.formats import draw
from mining.documents.look import scale_of
from tests.mining.documents.reading import docx_as_pdf, docx_paragraphs, pdf_pages, pdf_text, poppler

CODE = "41103301002019000123"


def of(*blocks):
    return Document("Title", [Part(blocks)])


@pytest.fixture(params=["pdf", "docx"])
def laid_out(request, tmp_path):
    """Gives a document's pages in each format, as a PDF."""

    def lay_out(document):
        content = draw(document, request.param)
        return content if request.param == "pdf" else docx_as_pdf(content, tmp_path)

    return lay_out


@pytest.mark.slow
def test_codes_stay_whole_headings_repeat_and_each_part_counts_its_own_pages(laid_out):
    table = Table([Column("Crane", 1, "code"), Column("Wording", 30)], [[CODE, "钢丝绳断丝"]] * 70)
    letter = Part([Paragraph("Dear owner"), Signatures(["Signed:"]), PageBreak(), Heading("Reply")], footer="Acme")
    pages = pdf_pages(laid_out(Document("Title", [Part([table]), letter])))
    assert len(pages) == 4
    assert all(page.startswith("Crane Wording") for page in pages[:2])
    assert " ".join(pages).count(CODE) == 70
    assert [re.search(r"(Title|Acme) Page (\d)", page).groups() for page in pages] == [
        (name, number) for name in ("Title", "Acme") for number in "12"
    ]
    assert pages[2].startswith("Dear owner Signed:")
    assert pages[3].startswith("Reply")


@pytest.mark.slow
def test_chinese_lines_never_break_inside_a_number(laid_out):
    with translation.override("zh-hans"):
        pdf = laid_out(of(*(Paragraph("设" * length + CODE + "的起重机") for length in range(36, 49))))
    assert pdf_text(pdf).count(CODE) == 13


@pytest.mark.slow
def test_a_cell_higher_than_a_page_is_printed_whole(laid_out):
    table = Table([Column("A"), Column("B")], [["first", "qz" * 3000 + " END"], ["second", ""]])
    text = pdf_text(laid_out(of(table)))
    assert sum(map(len, re.findall("[qz]+", text))) == 6000
    assert text.index("END") < text.index("second")


def test_text_stays_text():
    typed = "<b>A&amp;</b> </w:t> \x00\x0b\u202e喆\ud800 𠮷"
    chart = Chart("bars", typed, [typed], [Series(typed, [0.5])])
    blocks = [Heading(typed), Points([typed]), Table([Column(typed)], [[typed]]), chart]
    document = Document(typed * 20, [Part(blocks)])
    assert pdf_text(draw(document, "pdf")).count("<b>A&amp;</b> </w:t> 喆") >= 7
    assert "[U+20BB7]" in pdf_text(draw(document, "pdf"))
    assert docx_paragraphs(draw(document, "docx")) == ["<b>A&amp;</b> </w:t>\n喆\ufffd 𠮷"] * 5


def test_the_pdf_embeds_its_one_font():
    pdf = draw(of(Table([Column("喆堃")], [["镕犇"]]), Chart("lines", "图", ["一"], [Series("甲", [0.1])])), "pdf")
    fonts = poppler("pdffonts", pdf).splitlines()[2:]
    assert fonts
    assert all(re.search(r"WenQuanYi.*TrueType.* yes yes yes", font) for font in fonts)


def test_the_docx_has_real_styles_lists_and_chinese_fonts():
    lists = [Points(["a"], numbered=True), Points(["b"], numbered=True)]
    file = docx.Document(io.BytesIO(draw(of(Heading("One"), Heading("Two", 2), Points(["x"]), *lists), "docx")))
    styles = [each.style for each in file.paragraphs]
    assert [style.name for style in styles] == ["Heading 1", "Heading 2", "List Bullet", "List Number", "List Number"]
    assert [style.element.xpath("w:rPr/w:rFonts/@w:eastAsia") for style in styles[1:3]] == [["黑体"], ["宋体"]]
    assert len(set(file.element.xpath("//w:numId/@w:val"))) == 2


def test_a_chart_in_word_shows_what_its_own_workbook_holds():
    columns = Chart("columns", "Rates", ["=1+1", "2026"], [Series("Now", [0.25, None]), Series("Then", [0.5, 1])])
    scatter = Scatter("Funnel", "Expected", [Dots("A", [(3, 0.5)]), Dots("Limit", [(1, 2), (9, 1.2)], "guide")])
    archive, ranges = zipfile.ZipFile(io.BytesIO(draw(of(columns, scatter), "docx"))), []
    for name in sorted(name for name in archive.namelist() if re.fullmatch(r"word/charts/\w+\.xml", name)):
        sheet = openpyxl.load_workbook(archive.open(name.replace("charts", "embeddings")[:-3] + "xlsx")).active
        for formula in etree.fromstring(archive.read(name)).iter("{*}f"):
            cells = [row[0] for row in sheet[formula.text.removeprefix("Sheet1!").replace("$", "")]]
            cached = {int(point.get("idx")): point[0].text for point in formula.getparent().iter("{*}pt")}
            assert cached == {place: str(cell.value) for place, cell in enumerate(cells) if cell.value is not None}
            assert all(cell.data_type != "f" for cell in cells)
            ranges.append(list(cached.values()))
    assert ranges[:3] == [["Now"], ["=1+1", "2026"], ["0.25"]]
    assert ranges[-3:] == [["Limit"], ["1", "9"], ["2", "1.2"]]


@pytest.mark.parametrize(("highest", "top"), [(0, 0.02), (0.031, 0.04), (0.3, 0.3), (0.51, 0.6), (1, 1)])
def test_an_axis_ends_at_the_first_round_step_that_holds_its_values(highest, top):
    assert scale_of([None, highest], least=0.01).ticks[-1] == pytest.approx(top)
