import datetime

import pytest

from inspections.reader.answers import SheetAnswers
from inspections.reader.reading import read_records
from tests.inspections.reader.making import as_csv, as_xlsx, column, findings, questions, records, rows_of, states


def checks(days, title="", kind=""):
    rows = [f"C1|2024-03-{day:02}|{kind}|√|√|√" for day in days]
    return "\n".join([title, "设备代码|检查日期|检查类别|吊钩|钢丝绳|制动器", *rows])


@pytest.mark.parametrize(
    ("sheet", "kind"),
    [
        (checks([1], kind="日管控"), "self-check"),
        (checks([1], kind="Monthly"), "self-check"),
        (checks([1], kind="定期自行检查"), "self-check"),
        (checks([1], "起重机日常点检表", kind="定期检验"), "statutory"),
        (checks([1], "起重机日常点检表"), "self-check"),
        (checks([1], "Overhead crane pre-use checklist"), "self-check"),
        (checks([1], "2024年3月检验记录"), "statutory"),
        ("工单号|设备代码|日期|故障现象|停机时长\nW1|C1|2024-03-01|接触器粘连|2", "breakdown"),
        ("设备故障记录\n设备代码|日期|问题描述\nC1|2024-03-01|接触器粘连", "breakdown"),
    ],
)
def test_the_kind_of_record_comes_from_a_column_the_title_or_the_layout(sheet, kind):
    assert column(sheet, "record_kind") == [kind]


CELLS = {
    "statutory": "定期（首次）检验|重大修理监督检验|第二次复检|Annual"
    "|6-monthly thorough examination|专项检查 (法定检验)|/",
    "self-check": "维保|一级保养|年检前自查|Maintenance|Periodic maintenance|PM|In-house|Service visit",
    "breakdown": "维修|大修|Repair|Overhaul|故障或维修",
}
TITLES = {
    "statutory": "2026年3月定期检验台账|2026年第一季度检验台账|Quarterly summary of periodic inspections"
    "|检修车间定期检验台账|Issued by Acme Crane Services|In-service inspection report|△表示需维修|维保单位：某某维保站",
    "self-check": "起重机月度安全检查表|每日安全检查表|季度检查表|每3个月检查表|附件1：每周安全检查表"
    "|Crane preventive maintenance record|Crane service report",
    "breakdown": "Crane repair log|起重机大修记录",
}


def listed(texts):
    return [(text, kind) for kind, each in texts.items() for text in each.split("|")]


@pytest.mark.parametrize(("word", "kind"), listed(CELLS))
def test_a_known_word_gives_its_kind(word, kind):
    assert column(checks([1], kind=word), "record_kind") == [kind]


@pytest.mark.parametrize(("title", "kind"), listed(TITLES))
def test_a_known_title_gives_its_kind(title, kind):
    assert column(checks([1], title), "record_kind") == [kind]


@pytest.mark.parametrize("word", ["专项检查", "非定期检验", "年度检查", "大修后检验", "routine", "2"])
def test_a_word_that_is_not_understood_is_asked_about_once_whatever_the_title(word):
    sheet = checks([1, 2, 3], "定期检验台账", word)
    assert questions(sheet) == questions(sheet, kind="statutory") == [f"kinds:{word}"]
    assert column(sheet, "record_kind", kinds={word: "self-check"}) == ["self-check"] * 3


@pytest.mark.parametrize(
    "title", ["年度检查表", "月度检验记录", "定期检验及保养台账", "Crane service", "Monthly periodic inspection"]
)
def test_a_title_that_may_mean_several_kinds_is_a_question(title):
    assert [key[:6] for key in questions(checks([1], title))] == ["kinds:"]
    assert column(checks([1], title), "record_kind", kinds={title: "statutory"}) == ["statutory"]
    assert column(checks([1], title), "record_kind", kind="self-check") == ["self-check"]
    assert questions(checks([1], title, "定期检验")) == []


def test_memory_explains_the_same_word_or_next_months_title_and_no_other():
    memory = SheetAnswers(kind="statutory", kinds={"专项检查": "self-check", "3月月度检验记录": "self-check"})

    def kinds(sheet):
        found = read_records("file", as_csv(rows_of(sheet)), remembered=lambda _signature: memory).records
        return found and found.inspections["record_kind"].tolist()

    assert kinds(checks([1], kind="专项检查")) == kinds(checks([1], "4月月度检验记录")) == ["self-check"]
    assert kinds(checks([1], kind="委托检验")) is kinds(checks([1], "Crane service")) is None


def test_a_kind_is_asked_about_together_with_other_questions():
    assert questions("设备代码|检验类别|轨道\nC1|专项检查|凑合")[-1] == "kinds:专项检查"
    assert len(questions("设备代码|检验类别|轨道\nC1|专项检查|凑合")) == 2


def test_a_reinspection_is_of_its_tables_kind():
    assert column(checks([1], "月度自检表", "复检"), "record_kind") == ["self-check"]


def test_a_title_counts_beside_a_forms_number_and_a_vague_one_gives_way_to_the_sheets_name():
    assert column(checks([1], "月度检查表|||编号：QR-07"), "record_kind") == ["self-check"]
    assert column(as_xlsx([], 维保=rows_of(checks([1], "起重机检验台账"))), "record_kind") == ["self-check"]


@pytest.mark.parametrize(
    ("sheet", "kind"),
    [
        (
            "设备代码|故障日期|故障现象|处理措施|维修人|结果\nC1|2024-03-01|制动器失效|更换制动器|张三|已修复",
            "breakdown",
        ),
        ("Repairs\nCrane|Date|Fault description|Downtime\nC1|2024-03-01|Brake failed|2", "breakdown"),
        ("设备代码|保养日期|吊钩|结论\nC1|2024-03-01|√|合格", "self-check"),
        ("设备代码|检验日期|存在问题|维修日期|维修人\nC1|2024-03-01|吊钩磨损|2024-03-09|张三", "statutory"),
        ("Crane|Date|Work type|Hook\nC1|2024-03-01|Repair|OK", "breakdown"),
    ],
)
def test_headings_give_the_kind_and_the_date(sheet, kind):
    assert (column(sheet, "record_kind"), column(sheet, "date")) == ([kind], ["2024-03-01"])


@pytest.mark.parametrize(
    "sheet",
    [
        "设备代码|日期|类别|吊钩\nC1|2024-03-01|{}|√",
        "设备代码|日期|检查周期|吊钩\nC1|2024-03-01|{}|√",
        "起重机检查表\n记录类别：{}\n设备代码|日期|吊钩\nC1|2024-03-01|√",
        "设备代码|C1|日期|2024-03-01\n类型|{}\n项目|结果\n吊钩|√",
    ],
)
def test_a_kind_under_a_vague_heading_or_label_counts(sheet):
    assert column(sheet.format("每月"), "record_kind") == ["self-check"]
    assert questions(sheet.format("专项检查")) == ["kinds:专项检查"]
    assert column(sheet.format("室内"), "record_kind") == ["statutory"]


def test_kinds_under_an_unknown_heading_are_a_question():
    assert questions("设备代码|日期|事由|吊钩\nC1|2024-03-01|定检|√\nC2|2024-03-01|保养|√") == ["columns:事由"]


def test_a_sheets_name_may_give_the_kind_and_the_user_goes_before_it():
    data = as_xlsx([], 周排查=rows_of(checks([1])))
    assert (column(data, "record_kind"), column(data, "record_kind", kind="statutory")) == (
        ["self-check"],
        ["statutory"],
    )


@pytest.mark.parametrize("days", [(1, 2, 3), (1, 8, 15, 22)])
def test_cranes_that_come_daily_or_weekly_with_no_kind_are_a_question(days):
    assert questions(checks(days)) == ["kind"]
    assert set(column(checks(days), "record_kind", kind="self-check")) == {"self-check"}
    assert questions(checks(days, kind="定期检验")) == []


def test_a_repair_or_a_visit_without_an_inspection_passes_nothing():
    assert states("故障记录\n设备代码|日期|问题描述\nC1|2024-03-01|接触器粘连", "structure") == "T"
    assert states("报告编号|存在问题|检验结论\nR1|吊钩磨损|无法检验\nR2|无|合格", "structure") == "TP"


@pytest.mark.parametrize(
    ("typed", "day"),
    [("2026-06-14", "2026-06-14"), ("2026年06月", "2026-06-30"), ("Feb 2027", "2027-02-28"), ("/", "")],
)
def test_the_next_date_may_be_a_month(typed, day):
    assert column(f"报告编号|检验日期|下次检验日期|轨道\nR1|2024-06-14|{typed}|√", "next_due") == [day]


def test_a_date_in_the_future_or_before_manufacture_is_a_question():
    sheet = "报告编号|制造日期|检验日期|轨道\nR1|2020年5月|{}|√\nR2|2020|2024-03-14|√"
    later = str(datetime.date.today() + datetime.timedelta(days=30))
    assert questions(sheet.format(later)) == questions(sheet.format("2019-03-14")) == ["odd_dates"]
    assert column(sheet.format(later), "date", odd_dates="blank") == ["", "2024-03-14"]
    assert column(sheet.format(later), "report_no", odd_dates="skip") == ["R2"]
    assert column(sheet.format("2019-03-14"), "date", odd_dates="keep")[0] == "2019-03-14"


@pytest.mark.parametrize(
    ("heading", "closed", "still_open"),
    [
        ("隐患状态", "关闭", "未关闭"),
        ("是否整改", "是", "否"),
        ("Status", "Closed", "Open"),
        ("复查结果", "已整改", ""),
    ],
)
def test_each_defect_of_a_hazard_ledger_has_its_own_status(heading, closed, still_open):
    sheet = (
        f"设备编号|排查日期|隐患内容|{heading}\nC1|2024-03-14|吊钩磨损|{closed}\nC1|2024-03-14|压板松动|{still_open}"
    )
    assert findings(sheet, "status", "is_closed") == [(closed, True), (still_open, False)]
    assert column(sheet, "reinspection_result") == [""]


def test_a_failed_recheck_keeps_a_closed_entry_open():
    assert findings("设备编号|隐患内容|复查结果|隐患状态\nC1|吊钩磨损|不合格|关闭", "is_closed") == [(False,)]


def test_cancelled_inspections_are_named_unless_the_file_has_them_again():
    sheet = (
        "报告编号|设备代码|检验日期|轨道|备注\nR1|C1|2024-03-14|×|作废\n"
        "R2|作废\nR3|C3|2024-03-15|×|作废\nR3|C3|2024-03-15|√"
    )
    voided = records(sheet).voided
    assert voided[["report_no", "equipment_code", "row"]].to_numpy().tolist() == [["R1", "C1", 2], ["R2", "", 3]]


def test_columns_that_list_untested_attributes_go_before_a_zero():
    sheet = "report_no|cab|track|hydraulic|not_applicable|not_tested\nR1|0|0|0|cab; hydraulic|track\nR2|0|1|0||"
    assert (states(sheet, "cab"), states(sheet, "track"), states(sheet, "hydraulic")) == ("NP", "TF", "NP")


def test_a_picture_beside_a_result_is_a_question():
    sheet = "报告编号：R1\n项目|结果\n吊钩|合格\n制动器|☐合格 \ufffc不合格"
    assert questions(sheet) == ["cells:b4"]
    assert findings(sheet, "state", "text", cells={"B4": "fail"}) == [("F", "制动器")]
