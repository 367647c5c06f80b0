"""The blank sheets that users can download, fill in and upload."""

import io
from typing import NamedTuple

import xlsxwriter

from inspections.language.attributes import ATTRIBUTES, ATTRIBUTES_IN_CHINESE
from inspections.reader.blank_sheet_columns import TEMPLATES, choices_of

PREPARED_ROWS = 5_000
_HEADING_STYLE = {"bold": True, "bg_color": "#DDE6F0", "border": 1}


class Wording(NamedTuple):
    """The words of the blank ledger. They are not translated by gettext, as the reader must recognise each."""

    sheet: str
    identity: tuple[str, ...]
    date: str
    attributes: tuple[str, ...]
    findings: str
    verdict: str
    results: tuple[str, ...]
    verdicts: tuple[str, ...]


CHINESE = Wording(
    "检验台账",
    ("报告编号", "设备代码", "使用单位", "单位内编号", "设备品种", "额定起重量", "检验类别"),
    "检验日期",
    ATTRIBUTES_IN_CHINESE,
    "存在问题",
    "检验结论",
    ("合格", "不合格", "无此项", "未检测"),
    ("合格", "限期整改", "整改后复检", "不合格"),
)
ENGLISH = Wording(
    "Inspections",
    ("Report number", "Equipment code", "Owner", "Internal number", "Crane type", "Rated capacity", "Inspection type"),
    "Inspection date",
    tuple(key.replace("_", " ").capitalize() for key in ATTRIBUTES),
    "Findings",
    "Verdict",
    ("Pass", "Fail", "N/A", "Not tested"),
    ("Pass", "Rectify by a deadline", "Rectify then re-inspect", "Fail"),
)


def blank_template(language: str, kind: str = "") -> bytes:
    """An xlsx sheet, in Chinese for a language code such as zh-hans and otherwise in English.

    `kind` is a key of `TEMPLATES`, or "" for a ledger of inspections.
    """
    is_chinese = language.lower().startswith("zh")
    return _template_of_kind(kind, is_chinese) if kind else _ledger(CHINESE if is_chinese else ENGLISH)


def _template_of_kind(kind: str, is_chinese: bool) -> bytes:
    names, columns = TEMPLATES[kind]
    side, output = int(not is_chinese), io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet(names[side])
        for index, column in enumerate(columns):
            sheet.set_column(index, index, 22, workbook.add_format({"num_format": column.number_format}))
            if choices := choices_of(column, is_chinese):
                # Other words are allowed: the list only saves typing.
                rule = {"validate": "list", "source": choices, "show_error": False}
                sheet.data_validation(1, index, PREPARED_ROWS, index, rule)
        sheet.write_row(0, 0, [column.headings[side] for column in columns], workbook.add_format(_HEADING_STYLE))
        sheet.freeze_panes(1, 1)
    return output.getvalue()


def _ledger(words: Wording) -> bytes:
    headings = [*words.identity, words.date, *words.attributes, words.findings, words.verdict]
    date, last = len(words.identity), len(headings) - 1
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet(words.sheet)
        as_text = workbook.add_format({"num_format": "@"})  # or Excel would cut a 20-digit code to 15 digits
        sheet.set_column(0, date - 1, 23, as_text)
        sheet.set_column(date, date, 15, workbook.add_format({"num_format": "yyyy-mm-dd"}))
        sheet.set_column(date + 1, last, 15)
        sheet.set_column(last - 1, last - 1, 45, as_text)
        sheet.write_row(0, 0, headings, workbook.add_format(_HEADING_STYLE))
        sheet.freeze_panes(1, 1)
        sheet.data_validation(1, date + 1, PREPARED_ROWS, last - 2, {"validate": "list", "source": [*words.results]})
        sheet.data_validation(1, last, PREPARED_ROWS, last, {"validate": "list", "source": [*words.verdicts]})
    return output.getvalue()
