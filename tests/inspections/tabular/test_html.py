import pytest

from inspections.tabular.formats.html import read_html
from inspections.tabular.grid import Comment, Merge
from tests.inspections.tabular.documents import most_cells_lost, refusal_of, rows_of, struck_of

STYLE = """<style><!-- /* {} */
.xl65 {font-family:"Wingdings 2", serif; mso-font-charset:2} span.gone, #gone {display: none} .kept {display:inline}
tr.void > td {text-decoration: line-through} .ok::before {content: "\\2713"} .never {display: none !important}
@media print {.screen {display: none}} a:hover {display: none}
--></style>"""
CELLS = {
    "paragraphs": ("<p>Hook worn</p>\n<p>Rope\n  worn</p>", "Hook worn\nRope worn"),
    "divs and breaks": ("a<div>b</div>c<br>d<br/><br>", "a\nb\nc\nd"),
    "inline": ("不<b>合</b><!-- x -->格", "不合格"),
    "no-break spaces": ("a：1&nbsp;&nbsp;b：2", "a：1  b：2"),
    "raised": ("10<sup>2</sup>", "10²"),
    "kept lines": ("<pre>a\nb</pre>", "a\nb"),
    "lists": ("<ol start=3><li>a<li><p>b</p></ol><ul><li>c</li></ul><ol type=a><li>d</ol>", "3. a\n4. b\nc\na. d"),
    "Word's list": ("<p><![if !supportLists]><span>1.</span><![endif]> a</p>", "1. a"),
    "boxes": ("<input type=checkbox>合格 <label><input type=RADIO checked>不合格</label>", "☐合格 ☑不合格"),
    "inputs": ("<input value=R1><input type=hidden value=9><input type=submit value=Save>", "R1"),
    "select": ("<select><option>Pass<option selected>Fail</select>", "Fail"),
    "untouched select": ("<select><option>Pass</option><option>Fail</option></select>", "Pass"),
    "select's prompt": ("<select><option value=''>Choose<option>Fail</select>", ""),
    "textarea": ("<textarea>a\nb</textarea>", "a\nb"),
    "struck": ("<s>a</s><strike>b</strike><del>c</del><i style='text-decoration: line-through'>d</i>Fail", "Fail"),
    "struck item": ("<ol><li><s>a</s><li>b</ol>", "2. b"),
    "font": ("<font face=Wingdings>û</font><span style=\"font: 9pt 'Wingdings 2'\">R</span>", "✗☑"),
    "font by class": ("<div class=xl65>R合格<span style='font-family:Arial'>R</span></div>", "☑合格R"),
    "unseen": ("<script>a</script><span class=gone>b</span><b id=gone>c</b><p hidden>d</p>Fail", "Fail"),
    "invisible": ("<i style='visibility:hidden'>Pass</i><b class=never style='display:block'>Pass</b>Fail", "Fail"),
    "shown after all": ("<span class=gone style='display:inline'>a</span><b class='gone screen'>b</b><a>c</a>", "abc"),
    "generated": ("<span class=ok></span>", "✓"),
    "described picture": ("<img src=x.png alt=不合格>", "不合格"),
    "picture alone": ("<img src=x.png alt=x.png>", "\ufffc"),
    "photograph beside text": ("Rope worn<img src=x.jpg width=300>", "Rope worn"),
    "small picture beside text": ("<img src=x.gif width=13 height=13>合格", "\ufffc合格"),
    "spacer": ("<img src=x.gif width=1 height=1>", ""),
    "icon": ("<i class='fa fa-times'></i>", "\ufffc"),
    "table of one cell": ("<table><tr><td>a</td></tr></table>", "a"),
}


def read(body):
    return read_html("report", f"<html><head><title>Title</title>{STYLE}</head><body>{body}</body></html>".encode())


@pytest.mark.parametrize(("content", "seen"), CELLS.values(), ids=CELLS)
def test_a_cell_reads_as_it_looks(content, seen):
    assert rows_of(read(f"<table><tr><td>item<td>{content}</td><td>end</table>")) == [["item", seen, "end"]]


def test_a_rule_may_strike_a_row_or_set_a_cell_in_a_symbol_font():
    grid = read("<table><tr class=void><td>a<td>b<tr><td>c<td class=xl65>O</table>")
    assert rows_of(grid) == [["a", "b"], ["c", "✗"]]
    assert struck_of(grid) == [(1, 0), (1, 1)]


def test_text_outside_tables_and_captions_are_rows():
    grid = read("<h1>Report</h1>No: R1<br>Date<table><caption>Items</caption><tr><td>a<td>b</table></body></html>End")
    assert rows_of(grid) == [["Report"], ["No: R1"], ["Date"], ["Items"], ["a", "b"], ["End"]]


def test_spans_push_cells_aside_and_end_with_their_group():
    body = "<tbody><tr><td rowspan=9>a<td colspan=2>b<tr><td>c<td>d</tbody><tbody><tr><td>e</tbody>"
    grid = read(f"<table><tfoot><tr><td>Total</tfoot>{body}</table>")
    assert rows_of(grid) == [["a", "b"], ["", "c", "d"], ["e"], ["Total"]]
    assert sorted(grid.merges) == [Merge(1, 0, 2, 0), Merge(1, 1, 1, 2)]


def test_a_nested_table_is_read_once_after_its_row():
    grid = read("<table><tr><td>a<td>b<table><tr><td>c<td>d</table></td><tr><td>e</table>")
    assert rows_of(grid) == [["a", "b"], ["c", "d"], ["e"]]


@pytest.mark.parametrize(
    "body",
    [
        "<table><form><tr><td>a<td>b</tr><tr><td>c<td>d</tr></form></table>",
        "<table><tr><form><td>a</td><td>b</td></form></tr><tr><td>c<td>d</table>",
        "<table><tr><font><td>a</td></font><td>b</td></tr><tr><td>c<td>d</table>",
        "<table><td>a<td>b</td><tr><td><font>c<td><b>d</table>",
        "<tr><td>a<td>b</tr><tr><td>c<td>d</tr>",
    ],
)
def test_careless_markup_loses_no_cell(body):
    assert rows_of(read(body)) == [["a", "b"], ["c", "d"]]


def test_a_hidden_row_is_left_out_of_a_page_but_counted_in_a_workbook():
    table = "<table><tr><td>a<tr style='display:none'><td>b<tr><td>c</table>"
    assert rows_of(read(table)) == [["a"], ["c"]]
    grid = read_html("report", f'<html xmlns:x="urn:schemas-microsoft-com:office:excel">{table}'.encode())
    assert (rows_of(grid), grid.hidden_rows.tolist()) == ([["a"], ["b"], ["c"]], [2])


def test_a_tip_that_says_more_than_its_cell_is_a_comment():
    grid = read("<table><tr><td title=R1>R1<td title='Rope worn, brake slips'>Rope w…</table>")
    assert grid.comments == [Comment(1, 1, "Rope worn, brake slips")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<table><tr><td>R1</td><td>Not pa", "cut short"),
        (b"<table><tr><td>" + b"<div>" * 3_000 + b"Fail</table>", "damaged"),
        (b"<table><tr><td colspan=9999999>a</table>", "2,000 columns"),
        (b"<table><tr><td><img src=page1.jpg></table>", "only pictures"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused(data, cause):
    assert cause in refusal_of(read_html, data)


def test_a_damaged_page_is_refused_or_loses_little():
    rows = "".join(f"<tr><td rowspan=2>{content}</td></tr>" for content, _ in CELLS.values())
    assert most_cells_lost(f"{STYLE}<table>{rows}</table>".encode(), 100) <= 2


def test_a_cell_ends_at_the_next_whatever_was_left_open_in_it():
    page = b"<table><tr><td><div>hook<td>Fail<tr><td><ul><li>rope<td><table><tr><td>Pass</table><tr><td>end</table>"
    assert rows_of(read_html("report", page)) == [["hook", "Fail"], ["rope", "Pass"], ["end"]]
