import pytest

from inspections.language.group_values import group_named, team_named
from inspections.language.headings.groupings import usual_grouping
from inspections.reader.records import GROUP_PREFIX, kept_columns
from tests.inspections.reader.making import (
    FORMATS,
    as_docx,
    as_xlsx,
    fields_of,
    findings,
    questions,
    read,
    records,
    rows_of,
)

HEADER = "报告编号|设备代码|检验日期|发现问题|检验结论"
ROWS = ["R1|C1|2024-03-15|吊钩裂纹|不合格", "R2|C2|2024-03-16|无|合格"]
ITEMS = ["检验项目|检验结果", "吊钩|合格", "制动器|不合格", "钢丝绳|合格"]


def table(lines):
    return rows_of("\n".join(lines))


def kept(content, **answers):
    content = content if isinstance(content, bytes) else as_xlsx(table(content))
    rows = records(content, **answers).inspections
    return {name.removeprefix(GROUP_PREFIX): rows[name].tolist() for name in kept_columns(rows)}


def ledger(headings, *cells):
    return [f"{HEADER}|{headings}", *(f"{row}|{more}" for row, more in zip(ROWS, cells, strict=True))]


def form(number, *, top=(), bottom=()):
    return [*top, f"报告编号|R{number}|设备代码|C{number}", "检验日期：2024-03-15", "检验结论：不合格", *ITEMS, *bottom]


@pytest.mark.parametrize(
    ("cell", "team"),
    [
        *((f"李四{gap}张三", "张三; 李四") for gap in ("、", ",", "，", "/", "；", " ", "\u3000", "\n", " & ")),
        ("张 三", "张三"),
        ("张 三  李 四", "张三; 李四"),
        ("王 小 明", "王小明"),
        ("欧阳修 张 三", "张三; 欧阳修"),
        ("张三、张三", "张三"),
        ("张三(13800138000)", "张三"),
        ("张三 电话：0571-88886666 李四 139 0013 9000", "张三; 李四"),
        ("张三（主检）、李四（辅检）", "张三; 李四"),
        ("主检：张三 辅检：李四 审核：王五", "张三; 李四"),
        ("张三、王五（审核）", "张三"),
        ("张三 2024年3月15日", "张三"),
        ("Smith, John", "Smith, John"),
        ("Smith, John; Lee, Ann", "Lee, Ann; Smith, John"),
        ("Smith, J., Lee, A.", "Lee, A.; Smith, J."),
        ("van der Berg, Jan", "van der Berg, Jan"),
        ("John Smith, Ann Lee", "Ann Lee; John Smith"),
        ("John Smith, Jr.", "John Smith, Jr."),
        ("Smith, Jones, Lee", "Jones; Lee; Smith"),
        ("JS, AL", "AL; JS"),
        ("John Smith and Ann Lee", "Ann Lee; John Smith"),
        ("John Smith j.smith@example.com, tel. +44 20 7946 0000", "John Smith"),
        *((blank, "") for blank in ("/", "无", "N/A", "n/a", "——", "13800138000", "（签字）")),
    ],
)
def test_the_people_in_a_cell(cell, team):
    assert team_named(cell) == team
    assert team_named(team) == team


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("东方维保公司 13800138000", "东方维保公司"),
        ("东方维保公司（王工 13800138000）", "东方维保公司"),
        ("东方维保公司，联系人：王工", "东方维保公司"),
        ("东方维保公司（杭州）", "东方维保公司（杭州）"),
        ("Acme  Ltd\nservice@example.com", "Acme Ltd"),
        ("3号车间", "3号车间"),
        ("Ｎ／Ａ", ""),
    ],
)
def test_a_group_is_named_without_contact_details(cell, name):
    assert group_named(cell, without_contacts=True) == name


@pytest.mark.parametrize(
    "heading",
    [
        *("审核人", "批准人", "校核", "复检人员", "Approved by", "Reviewer", "Inspector's wording", "检验员原文"),
        *("联系人", "联系电话", "检验员电话", "检验员证号", "使用地址", "身份证号"),
        *("Inspector ID", "Inspector (phone)", "Street address", "E-mail"),
    ],
)
def test_reviewers_and_contact_details_are_not_usual(heading):
    assert not usual_grouping(heading)


@pytest.mark.parametrize("saved", FORMATS.values(), ids=FORMATS)
def test_a_ledger_keeps_its_usual_columns_unasked(saved):
    lines = ledger(
        "主检|辅检|审核|所在区县|工 作 级 别|Maintainer|联系人",
        "张三|李四|王五|东区|A5|Acme Crane Repair Ltd|赵六",
        "李四|/|王五|无|A3||赵六",
    )
    assert kept(saved(table(lines))) == {
        "inspector": ["张三; 李四", "李四"],
        "所在区县": ["东区", ""],
        "工作级别": ["A5", "A3"],
        "Maintainer": ["Acme Crane Repair Ltd", ""],
    }


def test_the_user_may_keep_or_drop_any_column():
    lines = ledger("检验员|经办|联系电话", "张三|李四|13800138000", "张三|王五|13900139000")
    columns = {"检验员": "ignore", "经办": "inspector", "联系电话": "group"}
    assert kept(lines, columns=columns) == {"inspector": ["李四", "王五"], "联系电话": ["13800138000", "13900139000"]}
    assert (
        fields_of("\n".join(lines)).items() >= {"检验员": "inspector", "经办": "ignore", "联系电话": "ignore"}.items()
    )


def test_a_column_of_addresses_is_no_street():
    assert kept(ledger("Street", "12 Mill Lane", "4 Dock Road")) == {}


def test_the_rows_of_one_inspection_speak_together():
    lines = [
        f"{HEADER}|检验员|区县",
        f"{ROWS[0]}|张三|",
        "R1|C1|2024-03-15|钢丝绳断丝|不合格|李四|东区",
        f"{ROWS[1]}|王五|",
    ]
    assert kept(lines) == {"inspector": ["张三; 李四", "王五"], "区县": ["东区", ""]}


def test_a_list_of_findings_is_joined_to_the_groups_of_its_inspections():
    listed = table(
        ["报告编号|设备代码|检验日期|检验结论|区县", "R1|C1|2024-03-15|不合格|东区", "R2|C2|2024-03-16|合格|西区"]
    )
    found = table(["报告编号|发现问题|检验员", "R1|吊钩裂纹|张三"])
    assert kept(as_xlsx(listed, findings=found)) == {"区县": ["东区", "西区"], "inspector": ["张三", ""]}


@pytest.mark.parametrize("answers", [{}, {"columns": {"车间": "group"}}])
def test_the_audit_sees_a_defect_in_a_kept_column(answers):
    lines = ledger("车间", "一车间", "二车间 制动器失效")
    assert questions("\n".join(lines), **answers)
    settled = {"columns": {"车间": "group"}, "cells": {"F3": "finding"}}
    assert any("制动器失效" in text for (text,) in findings("\n".join(lines), "text", **settled))


@pytest.mark.parametrize(
    "signed",
    [
        ["检验员|张三、李四|审核|王五"],
        ["检验员：张三  李四 审核：王五 日期："],
        ["检 验：张三 李四    审 核：王五    批 准：赵六"],
        ["检验员1：张三 检验员2：李四"],
        ["检 验 员：张三|审核：王五", "检验员：李四"],
        ["主检|张三|辅检|李四", "批准：王五"],
    ],
)
def test_a_form_is_signed(signed):
    assert kept(form(1, bottom=signed)) == {"inspector": ["张三; 李四"]}


def test_a_form_that_nobody_signed_has_no_inspector():
    assert kept(form(1, bottom=["检验员||审核|王五", "检验人员：  批准：赵六"])) == {}


def test_each_of_several_forms_has_its_own_labels():
    lines = [
        line
        for number, (district, name) in enumerate([("东区", "张三"), ("西区", ""), ("南区", "李四")], 1)
        for line in form(number, top=[f"所在区县|{district}"], bottom=[f"检验员：{name}"])
    ]
    assert kept(lines) == {"所在区县": ["东区", "西区", "南区"], "inspector": ["张三", "", "李四"]}


def test_any_label_may_be_kept_or_dropped_and_the_preview_offers_it():
    lines = form(1, top=["班次|夜班|型号|QD10-22.5"], bottom=["检验员：张三"])
    assert kept(lines) == {"型号": ["QD10-22.5"], "inspector": ["张三"]}
    assert kept(lines, columns={"班次": "group", "型号": "ignore", "检验员": "ignore"}) == {"班次": ["夜班"]}
    rows = read("\n".join(lines)).drawn(1000)[0]["rows"]
    assert rows[0]["labels"] == {"B": [["班次", "ignore"]], "D": [["型号", "group"]]}
    assert rows[-1]["claims"][0] == "inspector"


def test_a_report_in_word_is_signed_in_a_paragraph():
    report = as_docx("报告编号：R1  设备代码：C1", "检验日期：2024-03-15", table(ITEMS), "Inspected by: Smith, John")
    assert kept(report) == {"inspector": ["Smith, John"]}


@pytest.mark.slow
def test_a_column_for_each_crane_has_its_own_inspector():
    lines = [
        "设备编号|1#|2#",
        "检验日期|2024-03-15|2024-03-16",
        "吊钩|√|×",
        "制动器|√|√",
        "钢丝绳|√|√",
        "检验员|张三|李四",
        "Maintainer|Acme|Bolt",
    ]
    assert kept(lines) == {"inspector": ["张三", "李四"], "Maintainer": ["Acme", "Bolt"]}


def test_a_ledgers_own_column_goes_before_its_signature():
    assert kept([HEADER, *ROWS, "检验员：张三  审核：王五"]) == {"inspector": ["张三", "张三"]}
    assert kept([*ledger("检验人员", "李四", ""), "检验员：张三  审核：王五"]) == {"inspector": ["李四", ""]}
