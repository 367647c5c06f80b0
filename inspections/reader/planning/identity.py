"""Reads and cleans the columns that identify a row's inspection: codes, names and dates."""

import datetime
import re
from dataclasses import replace

import numpy as np

from inspections.language.legends import yes_and_no
from inspections.language.marks import has_empty_box, ticked
from inspections.reader.answers import SheetAnswers
from inspections.reader.fields import CRANE_FIELDS, NAMING_FIELDS
from inspections.reader.plan import Cause, Identity, Plan, Unread
from inspections.reader.records import DATE_FIELDS, LONGEST_FIELD, TEXT_FIELDS
from inspections.reader.region import RegionColumn
from inspections.tabular.answers import DateOrder
from inspections.tabular.dates import NO_DATE, read_dates
from inspections.tabular.grid import EXACT_DIGITS, Column
from inspections.tabular.text import bare_word
from qizhongjixie.messages import Message

_CELL_ERRORS = frozenset({"#n/a", "#ref!", "#value!", "#div/0!", "#name?"})
# A placeholder must not become a code that many cranes share.
_MISSING = NO_DATE | {"／", "暂无", "未登记", "未注册", "n.a.", "nan", "?"} | _CELL_ERRORS
_UNDECIDED = frozenset({"待定", "tbd"})  # a blank as a code or name, but kept as a verdict
_CHOSEN_FIELDS = ("kind", "verdict", "reinspection_result", "equipment_type")
_VERDICT_WORDS = {False: {"pass": "合格", "fail": "不合格"}, True: {"pass": "Pass", "fail": "Fail"}}  # by `isascii`
_BREAK_IN_CHINESE = re.compile("(?<=[\u3400-\u9fff])\n(?=[\u3400-\u9fff])")
_SEVERAL = re.compile(r"\d[#号]?\s*[、，;；]\s*[A-Za-z-]*\d")
_WRAPPED = re.compile(r"""^(?:="(.*)"|['‘’`](.+)|(\d+)\.0+)$""")
_EXPONENT = re.compile(r"^\d(?:[.,]\d+)?[eE]\+\d\d$|^\d[.,]\d+[eE]\d\d$", re.MULTILINE)
_WHOLE_EXPONENT = re.compile(r"(\d)\.(\d+)[eE]\+?(\d\d)")
_GROUPED = re.compile(r"\d{1,3}(,\d{3})+|\d{1,3}([. ]\d{3}){4,}")
_ROUNDED = re.compile(rf"\d{{{EXACT_DIGITS}}}0{{3,}}")
_NARROW = str.maketrans({code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)})
_WIDE = re.compile("[\uff01-\uff5e]")


def read_identity(plan: Plan, order: DateOrder | None, answers: SheetAnswers) -> Identity:
    length = len(plan.region)
    texts = {field: Column.repeated("", length) for field in TEXT_FIELDS}
    dates = dict.fromkeys(DATE_FIELDS, np.full(length, np.datetime64("NaT", "D")))
    identity = Identity(texts, dates, np.zeros(length, bool), np.zeros(length, bool))
    for field in (*TEXT_FIELDS, *DATE_FIELDS):
        if columns := [each.column for each in plan.of(field)]:
            addresses = tuple(each for column in columns for each in column.addresses)
            cells = Column.first_filled([each.cells for each in columns])
            column = replace(columns[0], cells=cells, addresses=addresses)
            if field in DATE_FIELDS:
                _read_date(plan, identity, field, column, order, answers)
            else:
                texts[field] = _read_text(field, column, answers, identity.unread)
    _doubt_odd_dates(plan, identity, answers.odd_dates)
    return identity


def _doubt_odd_dates(plan: Plan, identity: Identity, answer: str) -> None:
    """Queries dates before manufacture or after tomorrow. 2052 typed for 2025 would stay the latest inspection."""
    days, tomorrow = identity.dates["date"], np.datetime64(datetime.date.today()) + 1
    for cause, odd in ((Cause.FUTURE_DATE, days > tomorrow), (Cause.BEFORE_MADE, days < identity.dates["made_on"])):
        if answer == "keep" or not odd.any() or not (column := plan.one("date")):
            continue
        if answer:
            identity.dates["date"] = np.where(odd, np.datetime64("NaT", "D"), identity.dates["date"])
            identity.to_skip = identity.to_skip | (odd & (answer == "skip"))
        else:
            identity.unread.append(Unread(cause, column, odd))


def overlong(column: RegionColumn, longest: int) -> list[Unread]:
    if max(map(len, column.cells.texts)) <= longest:
        return []
    return [Unread(Cause.TOO_LONG, column, column.cells.each(lambda text: len(text) > longest), str(longest))]


def _read_text(field: str, column: RegionColumn, answers: SheetAnswers, unread: list[Unread]) -> Column:
    missing = _MISSING if field in ("verdict", "reinspection_result") else _MISSING | _UNDECIDED
    cells = column.cells.without(column.cells.codes_of(missing))
    # Each check is one search through all the distinct texts, of which there may be a million.
    whole = "\n".join(cells.texts.tolist())
    if field in _CHOSEN_FIELDS and has_empty_box(whole):
        cells = cells.mapped(ticked)
    if field == "verdict" and (stated := yes_and_no([column.heading.text])):
        cells = cells.mapped(lambda text: _VERDICT_WORDS[text.isascii()].get(stated.get(bare_word(text), ""), text))
    if "\n" in "".join(cells.texts.tolist()):  # a cell wraps its text
        cells = cells.mapped(on_one_line)
    if field in CRANE_FIELDS and any(sign in whole for sign in "、，;；"):
        unread.append(Unread(Cause.SEVERAL_CRANES, column, cells.each(_SEVERAL.search)))
    if field in NAMING_FIELDS:
        if (not whole.isascii() and _WIDE.search(whole)) or any(sign in whole for sign in "='‘’`., "):
            cells = cells.mapped(_bare_code)
            whole = "\n".join(cells.texts.tolist())
        cells = _without_damage(field, replace(column, cells=cells), whole, answers, unread)
    unread += overlong(replace(column, cells=cells), LONGEST_FIELD)
    return cells


def on_one_line(text: str) -> str:
    return " ".join(_BREAK_IN_CHINESE.sub("", text).split("\n"))


def _bare_code(text: str) -> str:
    """Without what spreadsheets add to a code: ="...", an apostrophe, .0, separators, an exponent that lost nothing."""
    text = _WRAPPED.sub(r"\1\2\3", text if text.isascii() else text.translate(_NARROW))
    if _GROUPED.fullmatch(text):
        return re.sub(r"\D", "", text)
    whole = _WHOLE_EXPONENT.fullmatch(text)
    return whole[1] + whole[2] if whole and len(whole[2]) == int(whole[3]) else text


def _without_damage(
    field: str, column: RegionColumn, whole: str, answers: SheetAnswers, unread: list[Unread]
) -> Column:
    """Drops or queries long codes that Excel has damaged: 4.17E+19, or zeros after the fifteenth digit."""
    cells = column.cells
    damaged = set(_EXPONENT.findall(whole)) if "." in whole or "+" in whole or "," in whole else set()
    ends = (match.end() for match in re.finditer("000$", whole, re.MULTILINE))
    rounded = set(filter(_ROUNDED.fullmatch, (whole[whole.rfind("\n", 0, end) + 1 : end] for end in ends)))
    # Real codes may end in zeros too, so suspect them only if over a third do.
    if len(rounded) > 1 and len(rounded) * 3 > sum(len(text) > EXACT_DIGITS for text in cells.texts):
        damaged |= rounded
    if not damaged or answers.damaged_codes == "keep":
        return cells
    marked = cells.each(damaged.__contains__)
    if not answers.damaged_codes and marked.any():
        unread.append(Unread(Cause.DAMAGED_CODE, column, marked, field))
    return cells.without(np.unique(cells.codes[marked]).tolist())


def _read_date(
    plan: Plan, identity: Identity, field: str, column: RegionColumn, order: DateOrder | None, answers: SheetAnswers
) -> None:
    values, unreadable, ambiguous = read_dates(column.cells, order, partial=field == "made_on")
    identity.dates[field] = values.astype("datetime64[D]")
    if field == "next_due" and unreadable.any():  # an inspection due in June is not late until July
        months = read_dates(column.cells, order, partial=True).values.astype("datetime64[M]")
        is_month = unreadable & ~np.isnat(months) & column.cells.each(lambda text: len(text.strip("年")) > 4)
        identity.dates[field][is_month] = (months[is_month] + 1).astype("datetime64[D]") - 1
        unreadable &= ~is_month
    if ambiguous.any():
        identity.unread.append(Unread(Cause.AMBIGUOUS_DATE, column, ambiguous))
    if not unreadable.any():
        return
    if field == "date":
        identity.undated, identity.to_skip = unreadable, unreadable & (answers.bad_dates == "skip")
    if field == "date" and not answers.bad_dates:
        identity.unread.append(Unread(Cause.NO_DATE, column, unreadable))
    elif field != "date" or answers.bad_dates == "blank":
        first = int(unreadable.argmax())
        text = Message(
            'Cells that are not dates, such as "%(text)s", are left blank (%(count)s).',
            text=column.cells[first][:60],
            count=int(unreadable.sum()),
        )
        plan.notes.append((int(plan.region.lines[first]), text))
