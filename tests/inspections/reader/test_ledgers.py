import datetime

import pytest

from tests.inspections.reader.making import (
    FORMATS,
    as_csv,
    as_xlsx,
    column,
    fields_of,
    findings,
    questions,
    read,
    records,
    rows_of,
    skipped,
    states,
)

HEADER = "报告编号|设备代码|检验日期|司机室|轨道|检验结论"
FIRST, SECOND = "R1|C1|2020-03-14|√|×|限期整改", "R2|C2|2020-04-15|/|√|合格"
LEDGER = f"{HEADER}\n{FIRST}\n{SECOND}"


@pytest.mark.parametrize("kind", FORMATS)
def test_titles_totals_signatures_and_repeated_headers_are_reported_not_imported(kind):
    lines = f"起重机械检验台账\n填报单位：示例检验院\n{HEADER}\n{FIRST}\n{HEADER}\n{SECOND}\n"
    lines += "合 计|2台\n填表人：某某||审核：某某"
    data = FORMATS[kind](rows_of(lines))
    assert column(data, "results") == ["TTPTFTTTTT", "TTNTPTTTTT"]
    assert column(data, "row") == [4, 6]
    assert skipped(data) == [
        (1, "title"),
        (2, "title"),
        (5, "repeated header"),
        (7, "total"),
        (8, "signature or remark"),
    ]


def test_subtitles_and_rows_with_only_a_number_are_reported():
    sheet = f"序号|{HEADER}\n|一分厂\n1|{FIRST}\n2|{SECOND}\n3"
    assert column(sheet, "report_no") == ["R1", "R2"]
    assert [row for row, _ in skipped(sheet)] == [2, 5]


def test_a_total_is_known_by_its_sums_whatever_it_is_called():
    assert column("Report|Cab|Track\nR1|1|0\nR2|1|0\nR3|0|0\nR4|0|1\nGesamt|2|1", "report_no") == [
        "R1",
        "R2",
        "R3",
        "R4",
    ]


def test_an_owner_whose_name_begins_like_a_total_is_kept():
    assert column("Owner|Cab|Track\nTotal Lifting Ltd|OK|Fail\n合计机械厂|OK|", "owner") == [
        "Total Lifting Ltd",
        "合计机械厂",
    ]


CHECKLIST = """
    报告编号|检验日期|主要零部件||安全保护装置||检验结论
    ||B6.2 吊具|B6.3 钢丝绳|制动器|额定起重量|
    R1|2020-03-14|√|×|√|/|限期整改
    R2|2020-04-15|√|√|△|/|合格
"""


@pytest.mark.parametrize("merges", [None, ["A1:A2", "B1:B2", "C1:D1", "E1:F1", "G1:G2"]])
def test_a_two_row_header_gives_items_their_sections(merges):
    data = as_xlsx(rows_of(CHECKLIST), merges) if merges else as_csv(rows_of(CHECKLIST))
    assert column(data, "results") == ["TTTTTFTTPT", "TTTTTPTTTT"]
    assert findings(data, "inspection", "state", "text", "clause", "attribute")[:3] == [
        (0, "F", "钢丝绳", "B6.3", "components"),
        (0, "N", "额定起重量", "", "safety_devices"),
        (1, "T", "制动器", "", "safety_devices"),
    ]
    assert records(data).checked_items["text"].tolist() == ["吊具", "钢丝绳", "制动器", "额定起重量"]


def test_groups_above_the_headings_and_units_below_are_part_of_the_header():
    sheet = f"基本信息|||检验情况||\n{HEADER}\n||(yyyy-mm-dd)|||\n{FIRST}\n{SECOND}"
    assert states(sheet, "track") == "FP"


def test_a_checklist_of_unknown_items_is_known_by_its_cells():
    sheet = "Crane ID|Date|Hook|Wire rope|Brake|Colour\nC1|2020-03-14|OK|NG|OK|red\nC2|2020-03-15|OK|OK|N/A|blue"
    assert findings(sheet) == [(0, "F", "Wire rope"), (1, "N", "Brake")]
    assert fields_of(sheet)["Colour"] == "ignore"


def test_attributes_under_unusual_names_are_known_among_the_others():
    headings = "Report|Document pack|Site conditions|Cab|Structure|Track|Lifting parts|Controls and wiring|Hydraulics"
    assert column(f"{headings}|Safety|Load test\nR1|0|1|0|0|0|1|0|0|0|1", "results") == ["PFPPPFPPPF"]


def test_a_heading_may_state_the_order_of_its_dates():
    assert column("Report|Date (dd/mm/yyyy)|Track\nR1|04/11/2020|OK", "date") == ["2020-11-04"]


def test_a_numbered_total_is_a_total():
    assert skipped(f"序号|{HEADER}\n1|{FIRST}\n2|合计|1台") == [(3, "total")]


def test_a_section_is_not_carried_over_to_an_item_of_another_chapter():
    sheet = "报告编号|液压系统||安全装置\n|B8 漏油|B9.10 缓冲器|B9.1 制动器\nR1|√|×|√"
    assert states(sheet, "hydraulic") == "P"


def test_a_code_that_was_only_reformatted_is_whole():
    codes = ["41,705,929,420,180,000,123", "4.1705929420180000123E+19", "'41705929420180000123"]
    sheet = "设备代码|轨道\n" + "\n".join(f"{code}|√" for code in codes)
    assert column(sheet, "equipment_code") == ["41705929420180000123"] * 3


def test_each_section_may_have_a_result_and_a_description():
    sheet = "报告编号|轨道||司机室|\n|结果|问题描述|结果|问题描述\nR1|不合格|压板松动|合格|"
    assert findings(sheet, "state", "text", "attribute") == [("F", "", "track"), ("W", "压板松动", "track")]


@pytest.mark.parametrize("header", ["报告编号|年|月|日|轨道", "报告编号|检验日期|||轨道\n|年|月|日|"])
def test_a_date_may_be_in_three_columns(header):
    assert column(f"{header}\nR1|2024|1|2|√", "date") == ["2024-01-02"]


def test_a_first_row_of_data_is_not_taken_for_a_header():
    preview = read(f"{FIRST}\n{SECOND}").preview
    assert (preview.tables, len(preview.problems)) == ([], 1)


def test_the_sections_b1_to_b10_are_the_attributes():
    sheet = "报告编号|" + "|".join(f"B{n}" for n in range(1, 11)) + "\nR1|√|√|/|√|×|√|√|√|√|×"
    assert column(sheet, "results") == ["PPNPFPPPPF"]


@pytest.mark.parametrize(
    ("cells", "field"),
    [(("×", "√"), "hydraulic"), (("2021-01-02", "2021-01-03"), "deadline"), (("吊钩磨损", ""), "finding")],
)
def test_an_unknown_column_that_may_matter_is_a_question(cells, field):
    sheet = f"{HEADER}|油路\n{FIRST}|{cells[0]}\n{SECOND}|{cells[1]}"
    (question,) = read(sheet).preview.questions
    assert {"油路": field} in [choice.answers.columns for choice in question.choices]
    assert read(sheet, columns={"油路": field}).records
    assert fields_of(sheet, columns={"油路": "ignore"})["油路"] == "ignore"


def test_other_columns_that_ledgers_have_raise_no_question():
    sheet = f"{HEADER}|下次检验日期|检验员|是否整改|不合格项数|备注\n"
    sheet += f"{FIRST}|2022-03|张|是|1|已电话通知\n{SECOND}|2022-04-15|李|否|0|"
    assert set(list(fields_of(sheet).values())[6:]) == {"ignore", "inspector", "next_due", "status", "note"}


def test_of_two_date_columns_the_surer_is_taken_and_a_tie_is_asked_about():
    assert column("报告日期|检验日期|轨道\n2020-04-01|2020-03-14|√", "date") == ["2020-03-14"]
    assert questions("检查日期|检验日期|轨道\n2020-04-01|2020-03-14|√") == ["columns:检验日期"]


def test_a_title_gives_the_owner_that_the_table_lacks():
    sheet = f"使用单位：一分厂\n{HEADER}\n{FIRST}\n使用单位：二分厂\n{HEADER}\n{SECOND}"
    assert column(sheet, "owner") == ["一分厂", "二分厂"]


def test_a_second_table_may_have_its_columns_in_another_order():
    assert states(f"{HEADER}\n{FIRST}\n\n轨道|司机室|报告编号|检验日期\n√|×|R2|2021-01-20", "cab") == "PF"


def test_a_short_crane_number_is_the_owners_own():
    assert fields_of("使用单位|设备编号|轨道\n一分厂|1#|√")["设备编号"] == "internal_no"
    assert fields_of("Crane no|Track\nK-17|OK")["Crane no"] == "equipment_code"


def test_placeholders_wrappers_and_ditto_marks_are_not_codes():
    sheet = '设备代码|使用单位|轨道\n="0417"|一分厂|√\n/|同上|√\n４１７.0|N/A|√'
    assert column(sheet, "equipment_code") == ["0417", "", "417"]
    assert column(sheet, "owner") == ["一分厂", "一分厂", ""]


@pytest.mark.parametrize(
    "codes",
    [
        (41705929420180000123.0, 41705929420180000456.0),
        ("4.17059E+19", "C2"),
        ("41705929420180000000", "41705929420190100000"),
    ],
)
def test_codes_that_excel_has_damaged_are_a_question(codes):
    data = as_xlsx([["报告编号", "设备代码", "轨道"], ["R1", codes[0], "√"], ["R2", codes[1], "×"]])
    assert questions(data) == ["damaged_codes"]
    assert column(data, "equipment_code", damaged_codes="drop")[0] == ""
    assert column(data, "equipment_code", damaged_codes="keep")[0].startswith("4")


def test_a_clause_heading_that_lost_its_zero_is_a_question():
    data = as_xlsx([["报告编号", "检验日期", 5.1, 5.9, 5.10], ["R1", datetime.date(2020, 3, 14), "√", "√", "×"]])
    assert questions(data) == ["clauses:5.1"]
    assert records(data, clauses={"5.1": "5.10"}).checked_items["clause"].tolist() == ["5.1", "5.9", "5.10"]


def test_dates_that_could_be_either_way_are_a_question():
    sheet = "Report|Date|Track\nR1|04/11/2020|OK\nR2|05/06/2020|Fail"
    assert questions(sheet) == ["dates"]
    assert column(sheet, "date", dates="month-first") == ["2020-04-11", "2020-05-06"]


def test_another_sheet_of_the_workbook_can_show_the_order_of_dates():
    data = as_xlsx(rows_of("Report|Date|Track\nR1|04/11/2020|OK"), Later=rows_of("Report|Date|Track\nR2|25/11/2021|OK"))
    assert column(data, "date") == ["2020-11-04", "2021-11-25"]


def test_a_cell_that_is_no_date_is_a_question():
    sheet = LEDGER.replace("2020-04-15", "2020-04-31")
    assert questions(sheet) == ["bad_dates"]
    assert column(sheet, "date", bad_dates="blank") == ["2020-03-14", ""]
    assert column(sheet, "report_no", bad_dates="skip") == ["R1"]
    assert skipped(sheet, bad_dates="skip") == [(3, "its date cannot be read")]


def test_a_row_shifted_by_a_stray_separator_is_a_problem():
    sheet = f"{LEDGER}\nR3|C3|2020-05-16|√|√|限期|整改"
    (problem,) = read(sheet).preview.problems
    assert (problem.place.row, problem.remedy.skip_rows) == (4, ["4"])
    assert column(sheet, "report_no", skip_rows=["4"]) == ["R1", "R2"]


def test_a_file_that_stops_in_a_row_is_a_problem():
    data = as_csv(rows_of(f"{LEDGER}\nR3|C3|2020-05-16|√"))[:-2]
    assert [str(problem.text) for problem in read(data).preview.problems] == [
        "The file stops in the middle of this row."
    ]


def test_an_overlong_cell_is_a_problem():
    (problem,) = read(LEDGER.replace("C2", "C" * 300)).preview.problems
    assert (problem.place.row, problem.place.column) == (3, "设备代码")


def test_exact_repeats_and_reused_report_numbers_pass_through():
    assert column(f"{LEDGER}\n{FIRST}\nR1|C9|2020-03-14|×|√|合格", "report_no") == ["R1", "R2", "R1", "R1"]


@pytest.mark.parametrize(
    ("choice", "cab", "track", "verdicts"),
    [
        ("last", "NF", "PP", ["合格", "合格"]),
        ("both", "PNF", "FPP", ["限期整改", "合格", "合格"]),
        ("combine", "NF", "PF", ["合格", "限期整改"]),
    ],
)
def test_one_inspection_with_two_results_is_a_question(choice, cab, track, verdicts):
    sheet = f"{LEDGER}\nR1|C1|2020/3/14|×|√|合格"
    assert questions(sheet) == ["conflicts"]
    assert (states(sheet, "cab", conflicts=choice), states(sheet, "track", conflicts=choice)) == (cab, track)
    assert column(sheet, "verdict", conflicts=choice) == verdicts
    failed = [(n, name) for n in range(len(cab)) for name, all_ in (("cab", cab), ("track", track)) if all_[n] == "F"]
    assert sorted(findings(sheet, "inspection", "attribute", conflicts=choice)) == failed


@pytest.mark.parametrize("merges", [[], ["A2:A3", "B2:B3"]])
def test_further_rows_of_findings_belong_to_the_ledger_row_above(merges):
    data = as_xlsx(rows_of("报告编号|轨道|存在问题\nR1|×|压板松动\n||接头开裂\nR2|√|无"), merges)
    assert findings(data) == [(0, "F", ""), (0, "W", "压板松动"), (0, "W", "接头开裂")]
    assert states(data, "track") == "FP"


COUNTS = "报告编号|设备代码|检验日期|轨道问题数|液壓系統\nR1|C1|2020-03-14|0|1\n{}\nR2|C2|2020-03-15|2|0"


@pytest.mark.parametrize(
    "row", ["一车间小计|||1|1", "Bay 1 Total|||0|1", "检验台数|||12|12", "|% of cranes||8%|0", "R9|作废"]
)
def test_subtotals_statistics_and_cancelled_rows_are_reported_and_left_out(row):
    sheet = COUNTS.format(row)
    assert (states(sheet, "track"), states(sheet, "hydraulic")) == ("PF", "FP")
    assert [number for number, _ in skipped(sheet)] == [3]


def test_the_row_that_numbers_the_columns_is_no_inspection():
    assert states("报告编号|轨道|液压|电气|司机室\n甲|1|2|3|4\nR1|0|0|1|0", "track") == "P"


def test_a_firm_called_total_is_no_total():
    assert column("Client|Date|Track\nTotal|2020-03-14|OK", "owner") == ["Total"]


def test_each_attribute_may_have_its_own_boxes():
    sheet = "报告编号|轨道||液压|\n|符合|不符合|符合|不符合\nR1|√|||√\nR2||√|√|"
    assert (states(sheet, "track"), states(sheet, "hydraulic")) == ("PF", "FP")


def test_the_result_of_another_inspection_is_ignored():
    assert column("报告编号|上次检验结论|轨道|检验结论\nR1|合格|×|不合格", "verdict") == ["不合格"]


def test_a_certificate_beside_a_crane_is_its_report():
    assert fields_of("Certificate Ref|Unit #|Track\nA1|CR-1|OK") == {
        "Certificate Ref": "report_no",
        "Unit #": "equipment_code",
        "Track": "track",
    }


def test_recurring_codes_under_an_unknown_heading_may_be_cranes():
    assert questions("对象|轨道\nQ-1|√\nQ-2|×\nQ-3|√\nQ-1|√") == ["columns:对象"]


def test_boxes_beside_the_attributes_are_the_verdict():
    assert column("报告编号|轨道|合格|不合格\nR1|√|√|\nR2|×||√", "verdict") == ["合格", "不合格"]
