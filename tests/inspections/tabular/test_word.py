from contextlib import suppress

import pytest

from inspections.tabular.formats.word import read_docx
from inspections.tabular.grid import Comment, Merge
from qizhongjixie.messages import Refusal
from tests.inspections.tabular import documents as w
from tests.inspections.tabular.documents import refusal_of, rows_of, struck_of

STRIKE = "<w:strike/>"
STYLES = (
    w.style("Void", "character", STRIKE)
    + w.style("VoidToo", "character", based_on="Void")
    + w.style("VoidLine", "paragraph", STRIKE)
    + w.style("Ticks", "paragraph", w.font("Wingdings"))
    + w.style("Unseen", "character", "<w:vanish/>")
    + w.style("Findings", "paragraph", more='<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>')
)
LISTS = w.lists(
    w.level(0, "decimal", "%1.") + w.level(1, "lowerLetter", "%1.%2)"),
    w.level(0, "chineseCountingThousand", "%1、"),
    w.level(0, "bullet", "\uf0fe", w.font("Wingdings")),
)


def read(body, **parts):
    return read_docx("report", w.as_word(body, **{"styles": STYLES, "numbering": LISTS, **parts}))


def box_control(checked, content):
    return w.control(f'<w14:checkbox><w14:checked w14:val="{checked}"/></w14:checkbox>', content)


CELLS = {
    "form boxes": (w.check_box(0) + w.run("合格 ") + w.check_box(0, 1) + w.run("不合格"), "☐合格 ☑不合格"),
    "form boxes by default": (w.check_box(1) + w.check_box(1, 0), "☑☐"),
    "form box without its data": (w.field("FORMCHECKBOX"), "\ufffc"),
    "drop-down": (w.drop_down(1, "Pass", "Fail"), "Fail"),
    "untouched drop-down": (w.drop_down(None, "Pass", "Fail"), "Pass"),
    "drop-down past its choices": (w.drop_down(5, "Pass", "Fail"), "\ufffd"),
    "text field": (w.field("FORMTEXT", "R1", "<w:textInput/>"), "R1"),
    "checked control": (box_control(1, w.run("☒")) + box_control(0, w.run("☐")), "☑☐"),
    "checked control in a symbol font": (box_control(1, w.symbol("Wingdings 2", "0054")), "☑"),
    "control drawn against its state": (box_control(1, w.run("☐")), "\ufffd"),
    "control drawn as a bare cross": (box_control(1, w.run("✗")), "✗"),
    "typed crossed box": ("☒", "☒"),
    "drop-down control": (w.control("<w:dropDownList/>", w.run("Fail")), "Fail"),
    "placeholder": (w.control("<w:showingPlcHdr/><w:dropDownList/>", w.run("Pass or fail?")), ""),
    "overlaid tick": (w.run("□合格 ") + w.field(r"eq \o\ac(□,√)") + w.run("不合格"), "□合格 ☑不合格"),
    "overlaid cross": (w.field(r" EQ \o\ac(\s\up 1(×),□) \* MERGEFORMAT"), "☒"),
    "overlaid number": (w.field(r"eq \o\ac(○,3)"), "③"),
    "overlaid symbol": (w.field(w.code(r"eq \o\ac(□,") + w.code("P", w.font("Wingdings 2")) + w.code(")")), "☑"),
    "unknown overlay": (w.field(r"eq \o\ac(○,合格)"), "○\ufffd合格"),
    "symbol field": (w.field(r'SYMBOL 251 \f "Wingdings" \s 10'), "✗"),
    "button field": (w.field(w.code("MACROBUTTON Toggle ") + w.symbol("Wingdings", "F0FE")), "☑"),
    "field result": (w.field(w.code("IF ") + w.field("REF a", "1") + w.code('= 1 "Fail" "Pass"'), "Fail"), "Fail"),
    "simple field": (f'<w:fldSimple w:instr="DATE">{w.run("2024-03-14")}</w:fldSimple>', "2024-03-14"),
    "symbols": (w.symbol("Wingdings", "F0FD") + w.symbol("Unheard of", "F0FD"), "☒\ufffd"),
    "symbol font": (w.run("R合格 £不合格", w.font("Wingdings 2")), "☑合格 ☐不合格"),
    "symbol font by style": (w.paragraph("û", '<w:pStyle w:val="Ticks"/>'), "✗"),
    "symbol font overruled": (w.paragraph(w.run("OK", w.font("Arial")), '<w:pStyle w:val="Ticks"/>'), "OK"),
    "partly struck": (w.run("Pass", STRIKE) + w.run(" Fail"), "Fail"),
    "struck by style": (w.run("Pass", '<w:rStyle w:val="VoidToo"/>') + w.run("Fail"), "Fail"),
    "strike switched off": (w.run("Fail", '<w:rStyle w:val="Void"/><w:strike w:val="0"/>') + w.run("ed"), "Failed"),
    "two styles' strikes cancel": (
        w.paragraph(w.run("Pass") + w.run("Fail", '<w:rStyle w:val="Void"/>'), '<w:pStyle w:val="VoidLine"/>'),
        "Fail",
    ),
    "once struck": (w.run("Fail", f"<w:rPrChange><w:rPr>{STRIKE}</w:rPr></w:rPrChange>") + w.run("ed"), "Failed"),
    "tracked": (w.deleted("Pass") + f"<w:ins {w.CHANGE}>{w.run('Fail')}</w:ins>", "Fail"),
    "moved": (w.deleted("Pass", "moveFrom") + w.deleted("Fail", "moveTo"), "Fail"),
    "deleted box": (f"<w:del {w.CHANGE}>{w.check_box(1)}</w:del>", ""),
    "deleted paragraph mark": (
        w.paragraph("不", f"<w:rPr><w:del {w.CHANGE}/></w:rPr>") + w.paragraph("合格"),
        "不合格",
    ),
    "hidden": (w.run("Pass", "<w:vanish/>") + w.run("OK", '<w:rStyle w:val="Unseen"/>') + w.run("Fail"), "Fail"),
    "raised": (w.run("10") + w.run("2", '<w:vertAlign w:val="superscript"/>'), "10²"),
    "link": (f"<w:hyperlink>{w.run('R1')}</w:hyperlink>", "R1"),
    "tab stops": (w.paragraph("a", '<w:tabs><w:tab w:val="left" w:pos="9"/></w:tabs>'), "a"),
    "text box": (w.run("See") + w.text_box("Rope worn", width=200), "See\nRope worn"),
    "floating tick": (w.text_box("√"), "√"),
    "floating tick on the only box": (w.run("□不合格") + w.text_box("√"), "☑不合格"),
    "floating tick on one of two boxes": (w.run("□合格 □不合格") + w.text_box("√"), "□合格 □不合格\n\ufffc"),
    "floating tick over the next cell": (w.text_box("√", left=170), "\ufffc"),
    "floating tick over the next row": (w.text_box("√", top=20), "\ufffc"),
    "old floating tick over the next cell": (w.old_text_box("√", left=170), "\ufffc"),
    "picture alone": (w.picture(90, 60), "\ufffc"),
    "photograph beside text": (w.run("Rope worn") + w.picture(90, 60), "Rope worn"),
    "small picture beside text": (w.picture(10, 10) + w.run("合格"), "\ufffc合格"),
    "ActiveX": ("<w:r><w:object><w:control/></w:object></w:r>" + w.run("Pass"), "\ufffcPass"),
    "list": (
        w.numbered("a") + w.numbered("b", level=1) + w.numbered("c") + w.numbered("d", level=1),
        "1. a\n1.a) b\n2. c\n2.a) d",
    ),
    "list by style": (w.paragraph("a", '<w:pStyle w:val="Findings"/>') * 2, "1. a\n2. a"),
    "list with a struck item": (w.numbered(w.run("a", STRIKE)) + w.numbered("b"), "2. b"),
    "list with a deleted item": (
        w.numbered(w.deleted("a"), properties="<w:rPr><w:del/></w:rPr>") + w.numbered("b"),
        "1. b",
    ),
    "bullet that is a box": (w.numbered("合格", 3), "☑ 合格"),
    "table of one column": (w.table(["a"], ["b"]) + w.paragraph(), "a\nb"),
}


@pytest.mark.parametrize(("content", "seen"), CELLS.values(), ids=CELLS)
def test_a_cell_reads_as_it_looks(content, seen):
    grid = read(w.table(["item", content, "end"]))
    assert rows_of(grid) == [["item", seen, "end"]]
    assert not grid.struck


def test_a_cell_that_is_all_struck_keeps_its_text_and_says_so():
    grid = read(w.paragraph(w.run("Void", "<w:dstrike/>")) + w.table(["a", w.run("Pass", STRIKE) + w.run(" ")]))
    assert rows_of(grid) == [["Void"], ["a", "Pass"]]
    assert struck_of(grid) == [(1, 0), (2, 1)]


def test_text_that_a_program_left_flagged_as_a_placeholder_is_read():
    flag = '<w:placeholder><w:docPart w:val="P"/></w:placeholder><w:showingPlcHdr/>'
    prompt = f'<w:docPart><w:docPartPr><w:name w:val="P"/></w:docPartPr>{w.paragraph("Type here")}</w:docPart>'
    body = w.table([w.control(flag, w.run(text)) for text in ("Type here", "Rope worn")])
    assert rows_of(read(body, glossaryDocument=prompt)) == [["", "Rope worn"]]


def test_a_control_may_wrap_a_whole_cell():
    assert rows_of(read(f"<w:tbl><w:tr>{w.cell('a')}{box_control(1, w.cell('☒'))}</w:tr></w:tbl>")) == [["a", "☑"]]


def test_serial_numbers_count_past_a_deleted_row():
    gone = w.row(w.numbered(""), "gone", properties=f"<w:del {w.CHANGE}/>")
    grid = read(w.table([w.numbered("", 2), "a"], gone, *[[w.numbered("", 2), "b"]] * 11))
    assert [row[0] for row in rows_of(grid)][::5] == ["一、", "六、", "十一、"]
    assert "gone" not in grid.columns[1].used()


def test_a_list_may_start_again():
    again = '<w:num w:numId="9"><w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/>'
    body = w.numbered("a") * 2 + w.numbered("b", 9) * 2
    grid = read(body, numbering=f"{LISTS}{again}</w:lvlOverride></w:num>")
    assert rows_of(grid) == [["1. a"], ["2. a"], ["1. b"], ["2. b"]]


def test_merged_cells_and_rows_that_start_late():
    first, below = '<w:vMerge w:val="restart"/>', w.cell("", "<w:vMerge/>")
    late = w.row("e", properties='<w:gridBefore w:val="2"/>')
    grid = read(w.table([w.cell("a", first), w.cell("b", '<w:gridSpan w:val="2"/>')], [below, "c", "d"], late))
    assert rows_of(grid) == [["a", "b"], ["", "c", "d"], ["", "", "e"]]
    assert sorted(grid.merges) == [Merge(1, 0, 2, 0), Merge(1, 1, 1, 2)]


def test_text_in_a_continued_cell_is_not_lost():
    grid = read(w.table([w.cell("Pass", '<w:vMerge w:val="restart"/>')], [w.cell("Fail", "<w:vMerge/>")]))
    assert rows_of(grid.unmerged()) == [["Pass"], ["Fail"]]


def test_a_merged_cell_goes_on_below_a_nested_table():
    section, below = w.cell("Cab", '<w:vMerge w:val="restart"/>'), w.cell("", "<w:vMerge/>")
    grid = read(w.table([section, w.table(["", "x"]) + w.paragraph("a")], [below, "b"], [below, "c"]))
    assert rows_of(grid.unmerged()) == [["Cab", "a"], ["", "x"], ["Cab", "b"], ["Cab", "c"]]


def test_reports_inside_a_frame_keep_their_order():
    inside = "".join(w.paragraph(f"Report {n}") + w.table(["Hook", result]) for n, result in enumerate("√×"))
    assert rows_of(read(w.table([inside]))) == [["Report 0"], ["Hook", "√"], ["Report 1"], ["Hook", "×"]]


def test_a_text_box_follows_its_paragraph_once():
    body = w.paragraph(w.text_box("报告编号：R1", width=200) + w.run("Title")) + w.paragraph("End")
    assert rows_of(read(body)) == [["Title"], ["报告编号：R1"], ["End"]]


@pytest.mark.parametrize("kind", ["footnote", "endnote", "comment"])
def test_a_note_is_a_comment_on_its_cell(kind):
    mark, note = w.note(kind, "Brake slips")
    grid = read(w.paragraph("Title") + w.table(["Brake", w.run("Pass") + mark]), **{f"{kind}s": note})
    assert rows_of(grid)[1] == ["Brake", "Pass"]
    assert grid.comments == [Comment(2, 1, "Brake slips")]


def test_headers_and_footers_that_are_shown_come_last_and_once():
    uses = {"header1": "default", "header2": "first", "footer1": "default"}
    section = "".join(f'<w:{name[:-1]}Reference w:type="{pages}" r:id="{name}"/>' for name, pages in uses.items())
    margins = {"header1": w.paragraph("No: R1"), "header2": w.paragraph("No: R0"), "footer1": w.paragraph("No: R1")}
    assert rows_of(read(w.paragraph("Body") + f"<w:sectPr>{section}</w:sectPr>", **margins)) == [["Body"], ["No: R1"]]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (w.paragraph(w.picture(500, 700)) * 2, "report holds only pictures"),
        (w.paragraph("Title") + "<w:altChunk/>", "another document inside"),
        (w.paragraph('<w:r><w:fldChar w:fldCharType="begin"/></w:r>') + w.paragraph("Fail"), "damaged"),
        (w.table([w.cell("a", '<w:gridSpan w:val="999999999"/>')]), "2,000 columns"),
        ("<w:p>", "damaged"),
    ],
    ids=["scan", "embedded part", "endless field", "huge span", "broken XML"],
)
def test_what_cannot_be_read_is_refused(body, cause):
    assert cause in refusal_of(read_docx, w.as_word(body))


def test_changed_markup_is_refused_or_loses_no_row():
    body = w.table(*(["item", content] for content, _ in CELLS.values()))
    counts = set()
    for text in ("-1", "x", "", "99999999999999999999"):
        for value in ('"0"', '"1"', '"3000"', '"F0FD"', ">0<"):
            with suppress(Refusal):
                numbering = LISTS.replace('"1"', f'"{text}"', 2)
                grid = read(body.replace(value, value[0] + text + value[-1]), numbering=numbering)
                counts.add([row[0] for row in rows_of(grid)].count("item"))
    assert counts == {len(CELLS)}


def test_a_damaged_document_is_refused_or_read_whole():
    assert w.most_cells_lost(w.as_word(w.table(["hook", "Fail"], ["rope", "Pass"])), 150) == 0
