"""The reply sheet: its words, its columns, and the workbook.

Its own words stand here in both languages, and not in the translations: a sheet that is out with an owner must still
be read when it comes back, so they may be added to but never changed.
"""

import io
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from inspections.items import in_language
from mining.letters.models import Batch, Letter, Line


class Words(NamedTuple):
    """As a column, it has a `width` in characters, and a relative `printed_width` unless it is left off the page."""

    name_en: str
    name_zh: str
    width: int = 0
    printed_width: float = 0
    is_code: bool = False

    @property
    def text(self) -> str:
        return in_language(self)

    @property
    def names(self) -> tuple[str, str]:
        return self.name_en, self.name_zh


LETTER_TITLE = Words("Rectification notice", "整改通知书")
LIST_TITLE = Words("Defects with no owner on record", "未登记使用单位的缺陷")
SHEET_TITLE = Words("Rectification reply sheet", "整改回复表")
SIGNATURES = (Words("Signed for the owner", "使用单位（签字盖章）"), Words("Date of signing", "填表日期"))
MAJOR = Words("[MAJOR HAZARD]", "【重大隐患】")
CHOICES = (Words("Yes", "已整改"), Words("Partly", "部分整改"), Words("In progress", "整改中"), Words("No", "未整改"))

REFERENCE = Words("Defect reference", "整改编号", 16, 1.2, is_code=True)
CRANE = Words("Equipment code", "设备代码", 23, 1.6, is_code=True)
NAME = Words("Name or place", "名称或位置", 16, 1.1)
REPORT = Words("Report number", "报告编号", 17)
WORDING = Words("Defect found", "发现的问题", 40, 3)
DEADLINE = Words("Deadline", "整改期限", 12)
STATUS = Words("Put right?", "是否已整改", 13, 1.1)
DATE = Words("Date put right", "整改完成日期", 15, 1.3)
WORK = Words("What was done", "整改措施", 34, 2.8)
PERSON = Words("Confirmed by", "确认人", 14, 1.2)
TO_FILL_IN = (STATUS, DATE, WORK, PERSON)
FIELDS = (REFERENCE, CRANE, NAME, REPORT, WORDING, DEADLINE, *TO_FILL_IN)

HEADING_ROW = 3
LINE_POINTS = 15


def marked_wording(line: Line) -> str:
    return f"{MAJOR.text} {line.wording}" if line.is_major else line.wording


def cells_of(line: Line) -> dict[Words, str]:
    return {
        REFERENCE: line.reference,
        CRANE: line.crane_code,
        NAME: line.crane_name,
        REPORT: line.report_no,
        WORDING: marked_wording(line),
        DEADLINE: str(line.deadline or _("Not given")),
    }


def subtitle(batch: Batch, letter: Letter) -> str:
    parts = [str(letter), _("No. %(number)s") % {"number": letter.number}]
    if batch.reply_by:
        parts.append(_("Reply by %(date)s") % {"date": batch.reply_by})
    return " · ".join(parts)


def instructions() -> str:
    return _(
        "Fill in the last four columns, and leave the others as they are. Under “Put right?” write Yes, Partly, In "
        "progress or No. Yes means that the work is finished, and needs its date (year-month-day) and a name."
    )


def workbook(batch: Batch, letter: Letter, lines: Sequence[Line]) -> bytes:
    """Every cell is written as text, so that none becomes a formula or loses a digit."""
    import xlsxwriter

    content, last, bottom = io.BytesIO(), len(FIELDS) - 1, HEADING_ROW + len(lines)
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        page = book.add_worksheet(SHEET_TITLE.text)
        ruled: dict[str, Any] = {"border": 1, "text_wrap": True, "valign": "vcenter", "num_format": "@"}
        plain, grave = book.add_format(ruled), book.add_format(ruled | {"bold": True, "font_color": "#B00020"})
        blank = ruled | {"bg_color": "#FFF9E5"}
        to_fill_in = dict.fromkeys(TO_FILL_IN, book.add_format(blank))
        to_fill_in[DATE] = book.add_format(blank | {"num_format": "yyyy-mm-dd", "align": "left"})

        top = ((SHEET_TITLE.text, 16, 28), (subtitle(batch, letter), 11, 20), (instructions(), 10, 32))
        for row, (text, size, height) in enumerate(top):
            style = book.add_format({"font_size": size, "bold": not row, "text_wrap": True, "valign": "vcenter"})
            page.merge_range(row, 0, row, last, "", style)
            page.write_string(row, 0, text, style)
            page.set_row(row, height)
        heading = book.add_format(ruled | {"bold": True, "bg_color": "#E8ECF1"})
        for column, field in enumerate(FIELDS):
            page.set_column(column, column, field.width)
            page.write_string(HEADING_ROW, column, field.text, heading)
        for row, line in enumerate(lines, HEADING_ROW + 1):
            cells = cells_of(line)
            page.set_row(row, _height(cells))
            for column, field in enumerate(FIELDS):
                if text := cells.get(field, ""):
                    page.write_string(row, column, text, grave if line.is_major and field == WORDING else plain)
                else:
                    page.write_blank(row, column, None, to_fill_in.get(field, plain))
        _guide(page, bottom)
    return content.getvalue()


def _guide(page: Any, bottom: int) -> None:
    """The drop-down and the check of dates, and settings for scrolling, sorting and printing."""
    last = len(FIELDS) - 1
    checks: dict[Words, dict[str, Any]] = {
        STATUS: {"validate": "list", "source": [choice.text for choice in CHOICES]},
        DATE: {"validate": "date", "criteria": ">", "value": date(1990, 1, 1)},
    }
    for field, check in checks.items():
        column = FIELDS.index(field)
        page.data_validation(HEADING_ROW + 1, column, bottom, column, check | {"error_type": "warning"})
    page.autofilter(HEADING_ROW, 0, bottom, last)
    page.ignore_errors({"number_stored_as_text": f"A1:J{bottom + 1}"})
    page.freeze_panes(HEADING_ROW + 1, 0)
    page.repeat_rows(HEADING_ROW)
    page.set_landscape()
    page.set_paper(9)  # A4
    page.fit_to_pages(1, 0)


def _height(cells: dict[Words, str]) -> float:
    """A Chinese character is as wide as two others, and takes two bytes in this encoding."""
    lines = max(len(text.encode("gb18030", "replace")) // (field.width - 2) + 1 for field, text in cells.items())
    return min(max(lines, 2) * LINE_POINTS, 400)
