"""form.doc is `source()` as LibreOffice saves it: soffice --headless --convert-to doc form.docx"""

from pathlib import Path

import pytest

from inspections.tabular.formats.word import read_docx
from inspections.tabular.formats.word97 import file, read_doc
from inspections.tabular.formats.word97.formatting import Sprm, changes_in
from inspections.tabular.formats.word97.tables import shape_of
from inspections.tabular.grid import Comment, Merge
from tests.inspections.tabular import documents as w
from tests.inspections.tabular.documents import refusal_of, rows_of, struck_of

FORM = Path(__file__).with_name("samples") / "form.doc"
SEEN = [
    ["报告编号：R1"],
    ["Beside the title"],
    ["项目", "", "结果"],
    ["安全装置", "boxes", "☐合格 ☑不合格"],
    ["", "drop-down", "Fail"],
    ["一、", "symbols", "☑✗"],
    ["二、", "struck", "Pass"],
    ["三、", "changed", "Fail"],
    ["", "after a deletion", "𠮷 Fail"],
    ["", "list", "1. 吊钩磨损\n1.a) 已更换\n2. 急停失效"],
    ["", "floating", "√"],
    ["", "notes", "Pass"],
    ["", "nested"],
    ["a", "b"],
    ["End"],
    ["Header"],
]


def source():
    notes = {
        kind: w.note(kind, f"A {kind}", 0 if kind == "comment" else 2) for kind in ("footnote", "endnote", "comment")
    }
    changed = w.deleted("Pass") + w.run("OK", "<w:vanish/>") + w.run("Sat", '<w:rStyle w:val="Void"/>') + w.run("Fail")
    rows = [
        [w.cell("项目", '<w:gridSpan w:val="2"/>'), "结果"],
        [
            w.cell("安全装置", '<w:vMerge w:val="restart"/>'),
            "boxes",
            w.check_box(0) + w.run("合格 ") + w.check_box(0, 1) + w.run("不合格"),
        ],
        [w.cell("", "<w:vMerge/>"), "drop-down", w.drop_down(1, "Pass", "Fail")],
        [w.numbered("", 2), "symbols", w.symbol("Wingdings 2", "F052") + w.run("û", w.font("Wingdings"))],
        [w.numbered("", 2), "struck", w.run("Pass", "<w:strike/>")],
        [w.numbered("", 2), "changed", changed],
        w.row(*[w.deleted("gone")] * 3, properties=f"<w:del {w.CHANGE}/>"),
        ["", "after a deletion", w.run("𠮷 ") + w.field('HYPERLINK "#a"', "Fail")],
        ["", "list", w.numbered("吊钩磨损") + w.numbered("已更换", level=1) + w.numbered("急停失效")],
        ["", "floating", w.old_text_box("√")],
        ["", "notes", w.run("Pass") + "".join(mark for mark, _ in notes.values())],
        ["", "nested", w.table(["a", "b"]).replace("3000", "1000") + w.paragraph()],
    ]
    grid = "<w:tbl><w:tblGrid>" + '<w:gridCol w:w="3000"/>' * 3 + "</w:tblGrid>"
    return w.as_word(
        w.paragraph(w.run("报告编号：R1") + w.text_box("Beside the title", left=200, width=150))
        + w.table(*rows).replace("<w:tbl>", grid, 1)
        + w.paragraph("End")
        + '<w:sectPr><w:headerReference w:type="default" r:id="header1"/></w:sectPr>',
        styles=w.style("Void", "character", "<w:strike/>"),
        numbering=w.lists(
            w.level(0, "decimal", "%1.") + w.level(1, "lowerLetter", "%1.%2)"),
            w.level(0, "chineseCountingThousand", "%1、"),
        ),
        header1=w.paragraph("Header"),
        **{f"{kind}s": note for kind, (_, note) in notes.items()},
    )


@pytest.mark.parametrize("kind", ["doc", "docx"])
def test_a_form_reads_the_same_in_both_formats(kind):
    grid = read_doc("report", FORM.read_bytes()) if kind == "doc" else read_docx("report", source())
    assert rows_of(grid) == SEEN
    top = grid.rows[2]
    assert sorted(grid.merges) == [Merge(top, 0, top, 1), Merge(top + 1, 0, top + 2, 0)]
    assert struck_of(grid) == [(top + 4, 2)]
    row = grid.rows[SEEN.index(["", "notes", "Pass"])]
    assert sorted(grid.comments) == [Comment(row, 2, f"A {kind}") for kind in ("comment", "endnote", "footnote")]


def with_header(offset, value):
    data = bytearray(FORM.read_bytes())
    data[data.index(b"\xec\xa5") + offset] = value
    return bytes(data)


def test_an_encrypted_document_is_refused():
    assert "password" in refusal_of(read_doc, with_header(11, 0x13))


def test_word_95_is_refused_with_the_way_out():
    data = with_header(3, 0)
    assert "Save it as docx" in refusal_of(read_doc, data)


def test_too_long_a_document_is_refused(monkeypatch):
    monkeypatch.setattr(file, "MOST_PARAGRAPHS", 20)
    assert "more than 20 paragraphs" in refusal_of(read_doc, FORM.read_bytes())


def test_a_row_may_be_defined_in_the_data_stream_cell_by_cell():
    changes = bytes.fromhex("2176 0003e803" + "2376 0102d007" + "2bd6 020001")
    pointer = Sprm.MORE_OF_TABLE.to_bytes(2, "little") + (3).to_bytes(4, "little")
    shape = shape_of(list(changes_in(pointer, bytes(3) + len(changes).to_bytes(2, "little") + changes)))
    assert (shape.edges, shape.down) == ([0, 1000, 3000, 4000], [1, 0, 0])


def test_a_damaged_document_is_refused_or_loses_little():
    data = FORM.read_bytes()
    assert "damaged" in refusal_of(read_doc, data[: len(data) // 2])
    assert w.most_cells_lost(data, 80) <= 3
