import pytest

from inspections.language.vocabulary import vocabulary_of
from inspections.reader.answers import SheetAnswers
from inspections.reader.audit.checks import audit
from inspections.reader.context import Context
from inspections.reader.executor.applying import apply
from inspections.reader.region import Aside
from inspections.tabular.questions import Obstacles
from tests.inspections.reader.making import as_csv, column, findings, questions, read, records, rows_of, states

LIST = """报告编号|设备代码|使用单位|检验日期|存在问题|检验结论|{}
R1|C1|甲厂|2024-03-14|无|合格|{}
R2|C2|乙厂|2024-03-15|压板松动|不合格|{}"""
FORM = "报告编号：R1\n检验日期：2024-03-14\n检验项目|检验结果|备注\n吊钩|合格|{}\n制动器|不合格|{}\n检验结论|不合格\n{}"


def ledger(total="", cells="√√×√×√"):
    rows = [f"{n + 1}|R{n}|C{n}|2024-03-1{n}|{cell}|√" for n, cell in enumerate(cells)]
    return "\n".join(["序号|报告编号|设备代码|检验日期|轨道|司机室", *rows, total])


def audited_after(change, sheet):
    """The obstacles once a fault has been put into a sound plan."""
    outcome = read(sheet).outcome
    context = Context(outcome.claims.book, SheetAnswers(), vocabulary_of(), lambda signature: None)
    change(outcome.candidate)
    return audit(apply(outcome.candidate, context), context, Obstacles(SheetAnswers))


def test_a_cell_that_a_plan_overlooks_is_a_question():
    obstacles = audited_after(lambda candidate: candidate.plans[0].roles.pop(), ledger())
    assert [question.key for question in obstacles.questions] == [f"cells:f{row}" for row in range(2, 8)]


def test_a_cell_that_a_plan_reads_twice_is_a_problem():
    def read_twice(candidate):
        roles = candidate.plans[0].roles
        roles[2].column = roles[1].column

    assert "would be read in two ways" in str(audited_after(read_twice, ledger()).problems[0].text)


def test_an_inspection_that_a_plan_takes_for_a_remark_is_a_question():
    def set_aside(candidate):
        plan = candidate.plans[0]
        first = plan.region.lines == plan.region.lines[0]
        candidate.asides.append(Aside(plan.region.lines[first], "remark"))
        plan.keep(~first)
        plan.groups = plan.groups[1:] - 1
        plan.identity.texts = {name: cells.take(~first) for name, cells in plan.identity.texts.items()}
        plan.identity.dates = {name: days[~first] for name, days in plan.identity.dates.items()}

    sheet = "报告编号|轨道|司机室|液压\nR1|√|√|√\nR2|√|×|√"
    assert [question.key for question in audited_after(set_aside, sheet).questions] == ["results:2"]


@pytest.mark.parametrize("heading", ["备注", "Work required", "纪要", "检验员", "整改措施", ""])
@pytest.mark.parametrize("defect", ["制动器刹不住", "Hoist brake slips under load", "起升制动器欠可靠"])
def test_a_defect_in_a_column_that_is_not_read_is_a_question(heading, defect):
    sheet, key = LIST.format(heading, defect, "张三"), heading or "[G]"
    assert questions(sheet) == [f"columns:{key.lower().replace(' ', '')}"]
    assert findings(sheet, "text", columns={key: "defects"}) == [(defect,), ("压板松动",)]
    assert findings(sheet, "text", columns={key: "ignore"}) == [("压板松动",)]


@pytest.mark.parametrize(
    ("heading", "clean", "failed"),
    [
        ("备注", "已电话通知", "报告已领取"),
        ("备注", "钢丝绳无断丝", "压板松动"),
        ("整改措施", "", "紧固压板，更换螺栓"),
        ("上次检验问题", "吊钩磨损", "漏油"),
        ("维保单位", "某液压机械有限公司", "Broken Hill Crane Services"),
    ],
)
def test_harmless_text_and_a_defect_that_is_recorded_are_no_question(heading, clean, failed):
    assert findings(LIST.format(heading, clean, failed), "text") == [("压板松动",)]


def test_a_remark_about_another_defect_than_the_recorded_one_is_a_question():
    assert questions(LIST.format("备注", "", "钢丝绳断丝")) == ["columns:备注"]
    assert questions(FORM.format("", "钢丝绳断丝", "")) == ["columns:备注"]
    assert questions(FORM.format("", "摩擦片磨损", "")) == []


@pytest.mark.parametrize(("old", "cell"), [("甲厂", "C2"), ("R1", "A2"), ("合格", "F2")])
def test_a_defect_typed_into_a_name_or_verdict_is_a_question(old, cell):
    sheet = LIST.format("", "", "").replace(old, f"{old} 钢丝绳断丝", 1)
    assert questions(sheet) == [f"cells:{cell.lower()}"]
    assert findings(sheet, "inspection", cells={cell: "finding"}) == [(0,), (1,)]


def test_a_footnote_of_a_form_can_become_its_finding_and_one_of_a_ledger_that_of_a_row():
    form = FORM.format("", "", "注：主梁腹板开裂")
    assert ("注：主梁腹板开裂",) in findings(form, "text", cells={"A7": "finding"})
    (question,) = read(ledger("注：主梁腹板开裂")).preview.questions
    assert question.choices[-1].answers.cells == {"A8": "ignore"}
    assert (0, "注：主梁腹板开裂") in findings(
        ledger("注：主梁腹板开裂"), "inspection", "text", findings=question.choices[0].answers.findings
    )


def test_a_remark_says_what_a_cross_stands_for():
    sheet = "报告编号|安全装置|轨道|备注\nR1|×|√|起重量限制器失效；缓冲器缺失\nR2|√|√|已缴费"
    assert findings(sheet, "state", "text", "note") == [("W", "缓冲器缺失", ""), ("F", "", "起重量限制器失效")]


def test_an_item_may_name_the_harm_that_it_looks_for():
    sheet = "报告编号：R1\n检验内容|结果\n液压回路漏油|合格\n钢丝绳有无断丝|合格\n吊钩|合格\n滑轮|合格\n卷筒|合格"
    assert findings(sheet) == []
    assert questions(sheet.replace("吊钩|", "吊钩；制动器已失效|")) == ["cells:a5"]


def test_an_adverse_verdict_without_a_finding_makes_any_unread_text_a_question():
    sheet = "报告编号|存在问题|检验结论|纪要\nR1|无|{}|详询值班人员\nR2|压板松动|不合格|"
    assert (questions(sheet.format("合格")), questions(sheet.format("不合格"))) == ([], ["columns:纪要"])


@pytest.mark.parametrize("total", ["合计||||2|0", "合计||||4|6", "Total||||6|6", "合计：6台", "合格率||||67%|100%"])
def test_totals_that_agree_are_no_question(total):
    assert states(ledger(total), "track") == "PPFPFP"


@pytest.mark.parametrize("total", ["合计||||3|0", "合计||||2|6", "合计：7台", "Total: 5 inspections"])
def test_totals_that_disagree_are_a_question(total):
    assert questions(ledger(total)) == ["totals"]
    assert states(ledger(total), totals="ignore", attribute="track") == "PPFPFP"


def test_each_subtotal_sums_up_its_own_rows():
    sheet = "报告编号|检验日期|轨道|液压\nR1|2024-03-14|×|√\n小计||1|0\nR2|2024-03-15|×|×\n小计||{}|1\n合计||2|1"
    assert (questions(sheet.format(1)), questions(sheet.format(3))) == ([], ["totals"])


def test_a_gap_in_the_serial_numbers_is_a_question_unless_that_row_is_there():
    whole = ledger(cells="√" * 8)
    assert questions(whole.replace("4|R3|C3|2024-03-13|√|√\n", "")) == ["totals"]
    assert questions(whole.replace("C3|2024-03-13|√|√", "作废")) == []


def test_a_count_of_defects_that_were_not_read_is_a_question():
    assert (questions(LIST.format("问题数量", 0, 1)), questions(LIST.format("问题数量", 2, 1))) == ([], ["totals"])
    assert (questions(FORM.format("", "", "不合格项：1项")), questions(FORM.format("", "", "不合格项数：3"))) == (
        [],
        ["totals"],
    )


def test_two_layouts_that_both_pass_and_differ_are_a_question():
    sheet = "检验日期|问题\n2020-03-14|吊钩磨损\n2020-03-14|啃轨"
    assert "1 or 2 inspections" in str(read(sheet).preview.questions[0].text)
    assert questions(sheet.replace("14|啃", "15|啃")) == []


@pytest.mark.parametrize(
    ("heading", "values", "field"),
    [
        ("施检日", ("20240314", "20240315"), "date"),
        ("Docket", ("TE/455/2020", "TE/456/2020"), "report_no"),
        ("东家", ("甲机械厂", "乙有限公司"), "owner"),
        ("处置结论", ("修好再用", "照常使用"), "verdict"),
    ],
)
def test_an_unknown_column_or_label_that_could_be_a_missing_field_is_a_question(heading, values, field):
    table = f"设备代码|{heading}|轨道\nC1|{values[0]}|√\nC2|{values[1]}|×"
    form = f"设备代码|C1|跨度|22.5\n{heading}|{values[0]}\n检验项目|检验结果\n吊钩|合格"
    for sheet in (table, form):
        assert questions(sheet) == [f"columns:{heading.lower()}"]
        assert column(sheet, field, columns={heading: field})[0]


@pytest.mark.parametrize(("encoding", "sheet"), [("big5", "報告編號|檢驗日期|軌道\nR1|2024-03-14|不合格")])
def test_text_that_makes_sense_in_another_encoding_is_a_question(encoding, sheet):
    data = as_csv(rows_of(sheet), encoding=encoding)
    (question,) = read(data).preview.questions
    assert question.choices[0].answers.encoding == encoding
    assert states(data, "track", encoding=encoding) == "F"


def test_only_a_list_infers_its_passes():
    assert records(LIST.format("", "", "")).inspections["passes_inferred"].all()
    assert not records(ledger()).inspections["passes_inferred"].any()


@pytest.mark.parametrize(
    ("heading", "good", "bad"),
    [("Sign-off", "Safe to operate", "Remove from service"), ("查验情形", "准用", "停用"), ("Status", "Fit", "Unfit")],
)
def test_verdicts_in_unknown_words_under_a_vague_heading_are_asked_about(heading, good, bad):
    sheet = f"Report No|Crane No|Findings|{heading}\nR1|C1|None|{good}\nR2|C2|Hook latch missing|{bad}"
    assert questions(sheet) == [f"columns:{heading.lower()}"]


def test_a_column_in_the_words_of_the_legend_is_never_ignored():
    sheet = "Report No|Crane No|Cab|Track|Gubbins\nR1|C1|A|A|R\nR2|C2|A|R|A\nKey: A = Pass, R = Fail"
    assert questions(sheet) == ["columns:gubbins"]


def test_a_forms_only_outcome_column_holds_its_results_in_any_words():
    sheet = "Report No: R1|Date: 2024-03-14\nItem|Assessment\nHook|1\nWire rope|2\nKey: 1 = OK, 2 = Defective"
    assert findings(sheet, "text", "state") == [("Wire rope", "F")]


def test_a_row_of_filled_labels_opens_a_second_form_and_is_no_header():
    form = "检验日期：2024-03-1{0}|电话：0555\n检验编号：QZ-069{0}|跨度/m：28\n检验项目|判定\n吊钩|√\n大车轨道|√"
    assert records(f"{form.format(1)}\n\n{form.format(2)}").inspections["report_no"].tolist() == ["QZ-0691", "QZ-0692"]
