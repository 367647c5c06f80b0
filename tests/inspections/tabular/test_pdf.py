import io
import random
import zlib
from collections import Counter

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from inspections.tabular import limits
from inspections.tabular.formats.pdf import file, read_pdf
from inspections.tabular.grid import Comment, Merge
from tests.inspections.tabular.documents import most_cells_lost, refusal_of, rows_of, struck_of
from tests.inspections.tabular.pdfs import (
    HEIGHT,
    LEFT,
    SONG,
    TOP,
    WIDTH,
    X,
    Y,
    drawn,
    framed,
    lines,
    picture,
    raw,
    ruled,
    write,
)

HEADER = ["No", "Report", "Defects", "Result"]
FINDINGS = {
    SONG: ["起升机构制动器的制动轮表面有裂纹", "钢丝绳断丝数超过报废标准并且已经变形", "吊钩防脱装置缺失"],
    "Helvetica": ["Hook latch missing", "Hoist brake slips under load and the lining is worn", "Rail clamps loose"],
}


def read(*pages, **options):
    return read_pdf("report", drawn(*pages, **options))


def ledger(seed, font, rules, repeats):
    """Its rows, and a PDF of several pages."""
    chance = random.Random(seed)
    rows = [HEADER]
    for number in range(1, 61):
        found = chance.sample(FINDINGS[font], chance.randrange(4))
        listed = "\n".join(f"{at}. {text}" for at, text in enumerate(found, 1))
        rows.append([str(number), f"QZ-{chance.randrange(10**6):06}", listed, "Fail" if found else "Pass"])
    style = ParagraphStyle("cell", fontName=font, wordWrap="CJK" if font == SONG else None)
    cells = [[Paragraph(text.replace("\n", "<br/>"), style) for text in row] for row in rows]
    looks = [(rule, (0, 0), (-1, -1), 0.5, "black") for rule in rules] + [("VALIGN", (0, 0), (-1, -1), "TOP")]
    widths = [40, 80, chance.randrange(110, 170), 60]
    output = io.BytesIO()
    SimpleDocTemplate(output).build([Table(cells, widths, style=looks, repeatRows=int(repeats))])
    return rows, output.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize("repeats", [False, True])
@pytest.mark.parametrize("font", FINDINGS)
@pytest.mark.parametrize("rules", [["GRID"], ["LINEBELOW"], ["BOX", "LINEBELOW"], []], ids=str)
def test_a_table_over_pages_is_read_cell_for_cell(rules, font, repeats):
    rows, data = ledger(len(rules) + repeats, font, rules, repeats)
    found = rows_of(read_pdf("report", data))
    assert found[0] == HEADER
    assert [row for row in found if row != HEADER] == rows[1:]


@pytest.mark.parametrize("seed", range(12))
def test_no_character_is_lost_wherever_it_stands(seed):
    chance = random.Random(seed)
    written = []

    def page(canvas):
        for top in (chance.randrange(500, 700, 20), chance.randrange(200, 400, 20)):
            xs, ys = sorted(chance.sample(range(40, 560, 20), 5)), range(top, top - 101, -20)
            for y in ys:
                canvas.line(chance.choice(xs[:2]), y, chance.choice(xs[2:]), y)
            for x in xs:
                canvas.line(x, chance.choice(ys[:2]), x, chance.choice(ys[2:]))
        for y in range(26, 820, 20):
            for x in chance.sample(range(20, 520, 65), chance.randrange(5)):
                written.append("".join(chance.choices("吊钩合格不√×：1.aB ", k=chance.randrange(1, 6))))
                write(canvas, x + chance.randrange(10), y, written[-1], SONG)

    found = "".join(text for row in rows_of(read(page, page, page)) for text in row)
    assert Counter("".join(found.split())) == Counter("".join(written).replace(" ", ""))


def strokes(canvas, x, *segments):
    for x0, y0, x1, y1 in segments:
        canvas.line(x + x0, Y + y0, x + x1, Y + y1)


def boxes(*segments):
    def draw(canvas):
        for x, word in ((X, "Pass"), (X + 36, "Fail")):
            canvas.rect(x, Y - 1, 9, 9)
            write(canvas, x + 10, Y, word)
        strokes(canvas, X + 36, *segments)

    return draw


def corrected(canvas):
    write(canvas, X, Y, "Pass")
    canvas.setFillGray(1)
    canvas.rect(X - 2, Y - 4, 40, 15, stroke=0, fill=1)
    canvas.setFillGray(0)
    write(canvas, X, Y, "Fail")


def highlighted(canvas):
    write(canvas, X, Y, "Fail")
    canvas.setFillColor("yellow", alpha=0.4)
    canvas.rect(X - 2, Y - 4, 40, 15, stroke=0, fill=1)


def clipped(canvas):
    path = canvas.beginPath()
    path.rect(LEFT + WIDTH, TOP - HEIGHT, WIDTH, HEIGHT)
    canvas.clipPath(path, stroke=0)
    write(canvas, X, Y, "Hoist brake slips under load and is worn")


def sideways(canvas):
    canvas.translate(X + 20, TOP - HEIGHT + 5)
    canvas.rotate(90)
    write(canvas, 0, 0, "Cab")


TICK, CROSS = [(1, 4, 4, 0), (4, 0, 8, 7)], [(0, -1, 9, 8), (0, 8, 9, -1)]
CELLS = {
    "wrapped Chinese": (lines("起重量限制器试验不", "合格"), "起重量限制器试验不合格"),
    "wrapped English": (lines("Hoist brake slips", "under load"), "Hoist brake slips under load"),
    "wrapped code": (lines("4170592942018000", "0123"), "41705929420180000123"),
    "wrapped at a hyphen": (lines("Report QZ-2024-", "0001"), "Report QZ-2024-0001"),
    "short lines": (lines("吊钩磨损", "急停失效"), "吊钩磨损\n急停失效"),
    "numbered lines": (lines("1.起重量限制器失效", "2.急停失效"), "1.起重量限制器失效\n2.急停失效"),
    "sentences": (lines("Hook latch missing", "Emergency stop"), "Hook latch missing\nEmergency stop"),
    "two readings": (lines("1234567890123.45", "13.0"), "1234567890123.45\n13.0"),
    "a stacked word": (lines("结", "论"), "结论"),
    "a spread-out word": (lambda c: [write(c, X + 25 * at, Y, one) for at, one in enumerate("使用单位")], "使用单位"),
    "raised": (lambda c: [write(c, X, Y, "10"), write(c, X + 11, Y + 3, "12", size=7)], "10¹²"),
    "sideways": (sideways, "Cab"),
    "faked bold": (lambda c: [write(c, X + shift, Y, "Hill 1100") for shift in (0, 0.3, 0.5)], "Hill 1100"),
    "dingbats": (lambda c: write(c, X, Y, "✔✘", "ZapfDingbats"), "✓✗"),
    "Symbol": (lambda c: write(c, X, Y, "√×Ω", "Symbol"), "√×Ω"),
    "a tick over a box": (lambda c: [write(c, X, Y, "□合格 □不合格"), write(c, X + 33, Y + 1, "√")], "□合格 ☑不合格"),
    "drawn boxes": (boxes(), "☐Pass ☐Fail"),
    "a drawn ticked box": (boxes(*TICK), "☐Pass ☑Fail"),
    "a drawn crossed box": (boxes(*CROSS), "☐Pass ☒Fail"),
    "a scribble in a box": (boxes((1, 1, 8, 7)), "☐Pass \ufffcFail"),
    "a drawn tick": (lambda c: strokes(c, X, *TICK), "✓"),
    "a drawn cross": (lambda c: strokes(c, X, *CROSS), "✗"),
    "a picture": (lambda c: picture(c, X, Y - 20, 60, 30), "\ufffc"),
    "partly struck": (lambda c: [write(c, X, Y, "Pass Fail"), strokes(c, X, (0, 3, 22, 3))], "Fail"),
    "underlined": (
        lambda c: [lines("Hoist brake slips bad", "under load")(c), strokes(c, X, (0, 3, 92, 3))],
        "Hoist brake slips bad under load",
    ),
    "painted over": (corrected, "Fail"),
    "highlighted": (highlighted, "Fail"),
    "clipped": (clipped, "Hoist brake slips under load and is worn"),
    "check boxes": (lambda c: [c.acroForm.checkbox(checked=at, x=X + 11 * at, y=Y, size=10) for at in (0, 1)], "☐☑"),
    "radio buttons": (
        lambda c: [
            c.acroForm.radio(name="r", value=f"v{at}", selected=at, x=X + 11 * at, y=Y, size=10) for at in (0, 1)
        ],
        "☐☑",
    ),
    "a text field": (lambda c: c.acroForm.textfield(value="Rope worn", x=X, y=Y, width=80, height=12), "Rope worn"),
    "a choice": (
        lambda c: c.acroForm.choice(value="2", options=[("Pass", "1"), ("Fail", "2")], x=X, y=Y, width=80, height=12),
        "Fail",
    ),
}


@pytest.mark.parametrize(("draw", "seen"), CELLS.values(), ids=CELLS)
def test_a_cell_reads_as_it_looks(draw, seen):
    grid = read(framed(draw))
    assert rows_of(grid) == [["item", seen, "end"]]
    assert not grid.struck


def test_a_line_through_a_row_strikes_it():
    grid = read(framed(lambda c: [write(c, X, Y, "Fail"), c.line(LEFT - 8, Y + 3, LEFT + 3 * WIDTH + 8, Y + 3)]))
    assert (rows_of(grid), struck_of(grid)) == ([["item", "Fail", "end"]], [(1, 0), (1, 1), (1, 2)])


def test_annotations_and_watermarks_are_comments():
    def draw(canvas):
        write(canvas, X, Y, "Pass")
        canvas.textAnnotation("Brake slips", Rect=(X + 30, Y, X + 40, Y + 10))
        canvas.translate(X, Y - 20)
        canvas.rotate(30)
        write(canvas, 0, 0, "作废", size=20)

    grid = read(framed(draw), framed(draw))
    assert rows_of(grid) == [["item", "Pass", "end"]] * 2
    assert grid.comments == [Comment(1, 1, "Brake slips"), Comment(2, 1, "Brake slips"), Comment(0, 0, "作废")]


def test_merged_cells_and_the_text_around_a_table():
    spans = [("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)), ("GRID", (0, 0), (-1, -1), 0.5, "black")]
    table = Table([["Cab", "Result", ""], ["", "Pass", "Fail"], ["Door", "", "X"]], [60] * 3, style=spans)
    prose = "The hoist brake slips under load and must be relined before the crane is used again, " * 2
    output = io.BytesIO()
    SimpleDocTemplate(output).build([Paragraph("Report"), table, Paragraph(prose), Paragraph("Signed")])
    grid = read_pdf("report", output.getvalue())
    assert rows_of(grid) == [
        ["Report"],
        ["Cab", "Result"],
        ["", "Pass", "Fail"],
        ["Door", "", "X"],
        [prose.strip()],
        ["Signed"],
    ]
    assert sorted(grid.merges) == [Merge(2, 0, 3, 0), Merge(2, 1, 2, 2)]


def test_labels_on_a_line_stay_apart():
    grid = read(lambda c: [write(c, 50, 700, "报告编号：R1"), write(c, 300, 700, "检验日期：2024-03-14")])
    assert rows_of(grid) == [["报告编号：R1  检验日期：2024-03-14"]]


def test_a_value_that_wraps_beside_its_label_is_whole():
    def page(canvas):
        texts = [["报告编号：", "R1", "设备代码：", "4170256012018"], ["", "", "", "0000044"], ["序号", "项目", "结果"]]
        for y, row in zip((700, 688, 676), texts, strict=True):
            for x, text in zip(range(50, 500, 100), row, strict=False):
                write(canvas, x, y, text)

    assert rows_of(read(page)) == [["报告编号：  R1  设备代码：  41702560120180000044"], ["序号", "项目", "结果"]]


FIRST_PAGE = [HEADER, ["1", "R1", "", "Pass"], ["2", "R2", "1.吊钩磨损\n2.起重量限制器试验时不", "Fail"]]


@pytest.mark.parametrize("header", [[], [HEADER]])
def test_a_row_that_a_page_break_splits_is_one_row(header):
    def first(canvas):
        ruled(FIRST_PAGE)(canvas)
        write(canvas, 280, 30, "Page 1 of 2")

    found = rows_of(read(first, ruled([*header, ["", "", "动作", ""], ["3", "R3", "", "Pass"]], left=70)))
    assert found[2] == ["2", "R2", "1.吊钩磨损\n2.起重量限制器试验时不动作", "Fail"]
    assert found[3:] == [["Page 1 of 2"], *header, ["3", "R3", "", "Pass"]]


@pytest.mark.parametrize("row", [["3", "R3", "急停失效"], ["", "", "急停失效", "Fail"], ["Sum", "", "2"]], ids=str)
def test_a_row_with_blanks_at_the_top_of_a_page_stays_a_row(row):
    before = [
        HEADER,
        ["1", "R1", "吊钩磨损", "Fail"],
        ["", "", "钢丝绳断丝", "Fail"],
        ["2", "R2", "制动器失效", "Fail"],
    ]
    assert rows_of(read(ruled(before), ruled([row])))[-2:] == [before[-1], row]


def test_a_row_whose_merged_cells_have_text_of_their_own_is_not_the_rest_of_the_row_before():
    def merged(number, findings):
        def page(canvas):
            ruled([[text] for text in findings], widths=(60,), top=100, left=250)(canvas)
            canvas.grid([50, 150, 250], [100, 64])
            write(canvas, 54, 80, f"R{number}")
            write(canvas, 154, 80, f"C{number}")

        return page

    grid = read(merged(1, ["车轮剥落", "管路漏油"]), merged(2, ["玻璃破裂", "螺栓缺失"]))
    assert [row[-1] for row in rows_of(grid)] == ["车轮剥落", "管路漏油", "玻璃破裂", "螺栓缺失"]


def test_columns_line_up_on_a_page_that_lacks_an_edge():
    grid = read(ruled([HEADER]), ruled([["Cab", "Door loose", "Fail"]], widths=(100, 110, 50)))
    assert rows_of(grid) == [HEADER, ["Cab", "", "Door loose", "Fail"]]


@pytest.mark.parametrize("upright_rules", [False, True])
def test_marks_stay_under_their_headings_without_rules_between_rows(upright_rules):
    rows = [["Item", "Pass", "Fail"], ["Hook", "√"], ["Rope", "", "√"], ["Cab", "√"], ["Brake", "", "√"]]

    def page(canvas):
        if upright_rules:
            canvas.grid([45, 145, 245, 345], [712, 696, 630])
        for y, row in zip(range(700, 0, -16), rows, strict=False):
            for x, text in zip((50, 150, 250), row, strict=False):
                write(canvas, x + 5 * (text == "√"), y, text)

    assert rows_of(read(page)) == rows


def test_a_lone_row_of_long_texts_is_not_taken_for_several():
    rows = [["a\nb\nc", "d\ne\nf", "Fail"]]
    assert rows_of(read(ruled(rows, widths=(80, 80, 80)))) == rows


@pytest.mark.parametrize("stated", [0, 90, 180, 270])
@pytest.mark.parametrize("turned", [0, 90, 180, 270])
def test_a_page_is_read_whichever_way_up_it_is(stated, turned):
    def page(canvas):
        canvas.setPageRotation(stated)
        canvas.translate(400, 400)
        canvas.rotate(turned)
        ruled(FIRST_PAGE[:2], top=0, left=-100)(canvas)

    assert rows_of(read(page, pagesize=(800, 800))) == FIRST_PAGE[:2]


@pytest.mark.parametrize(("font", "seen"), [(b"ABCDEF+Wingdings2", "☑✗"), (b"Helvetica", "RO")])
def test_a_symbol_font_is_known_by_its_name(font, seen):
    data = raw(b"BT /F 10 Tf 50 700 Td (R\\117) Tj ET", b"/Subtype /TrueType /BaseFont /" + font)
    assert rows_of(read_pdf("report", data)) == [[seen]]


def test_a_hidden_layer_is_not_read():
    content = b"BT /F 10 Tf 50 700 Td /OC /L BDC (Pass) Tj EMC 12 TL (Fail \\(a (b)) ' ET"
    data = raw(content, catalogue=b"/OCProperties << /D << /OFF [6 0 R] >> >>", resources=b"/Properties << /L 6 0 R >>")
    assert rows_of(read_pdf("report", data)) == [["Fail (a (b)"]]


def scan(canvas):
    picture(canvas, 0, 0, 595, 842)


def recognised(canvas):
    scan(canvas)
    text = canvas.beginText(100, 400)
    text.setTextRenderMode(3)
    text.textLine("Hook Pass " * 5)
    canvas.drawText(text)


@pytest.mark.parametrize(
    "page",
    [
        scan,
        recognised,
        lambda c: [write(c, 100, 400, "Hook Pass " * 5), scan(c)],
        lambda c: [scan(c), write(c, 400, 20, "Scanned with an example scanner")],
    ],
    ids=["bare", "with invisible text", "over its text", "with a footer"],
)
def test_a_scanned_page_is_refused_by_its_number(page):
    assert "Page 2 of report is a scan" in refusal_of(read_pdf, drawn(ruled([HEADER]), page))


def test_a_background_and_a_blank_page_are_no_scans():
    rows = [HEADER, *FIRST_PAGE[1:2] * 3]
    assert rows_of(read(lambda c: [scan(c), ruled(rows, left=100)(c)], lambda c: None)) == rows


@pytest.mark.parametrize(
    "font",
    [
        b"/Subtype /Type0 /Encoding /Identity-H /DescendantFonts [<< /Subtype /CIDFontType2 /BaseFont /SimSun >>]",
        b"/Subtype /Type0 /Encoding /Unheard /DescendantFonts [<< /Subtype /CIDFontType2 /BaseFont /SimSun >>]",
        b"/Subtype /Type1 /BaseFont /Subset /Encoding << /Differences [65 /G21 /G22] >>",
    ],
    ids=["glyph numbers", "an unknown encoding", "private glyph names"],
)
def test_text_that_names_no_characters_is_refused(font):
    assert "text on page 1 of report" in refusal_of(read_pdf, raw(b"BT /F 10 Tf 50 700 Td (AB) Tj ET", font))


def test_text_that_spills_over_rows_is_refused():
    def page(canvas):
        ruled(FIRST_PAGE)(canvas)
        write(canvas, 154, TOP - 21, "Hoist brake slips badly")

    assert "spills over the rows" in refusal_of(read_pdf, drawn(page))


def test_a_password_or_a_ban_on_copying_is_refused():
    for encryption in ("secret", StandardEncryption("", "owner", canCopy=0)):
        assert "password" in refusal_of(read_pdf, drawn(ruled([HEADER]), encrypt=encryption))
    assert rows_of(read(ruled([HEADER]), encrypt=StandardEncryption("", "owner", canModify=0))) == [HEADER]


def test_limits_are_refused(monkeypatch):
    monkeypatch.setattr(file, "MOST_PAGES", 2)
    assert "more than 2 pages" in refusal_of(read_pdf, drawn(scan, scan, scan))
    monkeypatch.setattr(limits, "LARGEST_DOCUMENT", limits.MEGABYTE)
    bomb = raw(zlib.compress(b" " * 2 * limits.MEGABYTE), stream=b"/Filter /FlateDecode")
    assert "more text or drawing" in refusal_of(read_pdf, bomb)


def test_a_damaged_file_is_refused_or_loses_little():
    content = zlib.compress(b"BT /F 10 Tf 50 700 Td (Hook: Pass) Tj 0 -20 Td (Brake: Fail) Tj ET")
    assert "damaged" in refusal_of(read_pdf, raw(content[:-12], stream=b"/Filter /FlateDecode"))
    data = drawn(ruled(FIRST_PAGE), framed(boxes(*TICK)), pageCompression=0)
    assert "cut short" in refusal_of(read_pdf, data[:-200])
    for page in (ruled(FIRST_PAGE), framed(boxes(*TICK))):
        assert most_cells_lost(drawn(page, pageCompression=0), 40) <= 5  # one operator can move a line off the page


@pytest.mark.parametrize(
    ("whole", "broken"), [(b" 0 obj\n<<\n/Length", b" 0 obj\n\x1c<\n/Length"), (b"/Length", b"/Le0gth")]
)
def test_a_page_whose_text_cannot_be_found_is_not_taken_for_a_blank_one(whole, broken):
    data = drawn(ruled(FIRST_PAGE), ruled(FIRST_PAGE), pageCompression=0)
    assert "damaged" in refusal_of(read_pdf, broken.join(data.rsplit(whole, 1)))


@pytest.mark.parametrize("key", [b"/Cont0nts", b"%Contents"])
def test_nor_is_a_page_whose_key_for_its_text_is_damaged(key):
    data = drawn(ruled(FIRST_PAGE), ruled(FIRST_PAGE), pageCompression=0)
    assert "damaged" in refusal_of(read_pdf, key.join(data.rsplit(b"/Contents", 1)))


def test_a_page_with_no_text_and_no_fonts_is_blank():
    data = drawn(ruled(FIRST_PAGE), ruled(FIRST_PAGE), pageCompression=0)
    for key in (b"/Contents", b"/Resources"):
        data = key.lower().join(data.rsplit(key, 1))
    assert rows_of(read_pdf("file", data)) == rows_of(read_pdf("file", drawn(ruled(FIRST_PAGE))))
