"""Works out what a table's dates leave unsaid: day or month first, and a year that only the title gives."""

import re
from collections import defaultdict

from inspections.reader.context import Context
from inspections.reader.plan import Plan
from inspections.reader.records import DATE_FIELDS
from inspections.tabular.answers import DateOrder
from inspections.tabular.dates import evident_order, lacks_year, with_year
from inspections.tabular.grid import Column
from inspections.tabular.text import alphanumeric, caseless
from qizhongjixie.messages import Message

_STATED_ORDERS = {"ddmm": DateOrder.DAY_FIRST, "mmdd": DateOrder.MONTH_FIRST, "月日": DateOrder.MONTH_FIRST}
_TWO_NUMBERS = re.compile(r"(\d\d?)[-/.](\d\d?)")
_DAY = re.compile(r"(\d\d?) ?[日号]")


def add_years(plan: Plan) -> None:
    """Adds the title's year to inspection dates. Not to deadlines: one in January may be next year's."""
    period = plan.region.period
    for each in plan.of("date") if period else ():
        cells = each.column.cells
        dated = [_with_year(text, period, cells) if len(text) <= 16 else text for text in cells.texts[:400]]
        if len(cells.texts) <= 400 and dated != cells.texts.tolist():
            plan.change(each, Column.of(dated, cells.codes))
            text = Message("Dates without a year are taken to be in %(year)s, as the title says.", year=period[0])
            plan.notes.append((plan.region.header_line, text))


def date_orders(plans: list[Plan], context: Context) -> list[DateOrder | None]:
    """Each plan's date order: as answered, else the table's own, else its file's, else as remembered."""
    if context.answers.dates:
        return [DateOrder(context.answers.dates)] * len(plans)
    own = list(map(_own_order, plans))
    files = [context.book.place(plan.region.first_line).file for plan in plans]
    by_file: dict[str, set[DateOrder | None]] = defaultdict(set)
    for file, order in zip(files, own, strict=True):
        by_file[file] |= {order} - {None}
    agreed = {file: next(iter(orders)) for file, orders in by_file.items() if len(orders) == 1}
    return [
        order or agreed.get(file) or (DateOrder(plan.memory.dates) if plan.memory.dates and not by_file[file] else None)
        for order, file, plan in zip(own, files, plans, strict=True)
    ]


def _own_order(plan: Plan) -> DateOrder | None:
    """The order that this table's own dates prove, or else that a heading states."""
    columns = [each.column for each in plan.of(*DATE_FIELDS, "start_time", "end_time")]
    headings = alphanumeric(" ".join(column.heading.text + column.heading.unit for column in columns))
    stated = next((order for spelling, order in _STATED_ORDERS.items() if spelling in headings), None)
    if re.search("yymm|年月", headings):
        stated = DateOrder.YEAR_FIRST
    return evident_order(text for column in columns for text in column.cells.used(5_000)) or stated


def _with_year(text: str, period: tuple[int, ...], cells: Column) -> str:
    year, spelt = period[0], caseless(text)
    if lacks_year(text):
        return with_year(text, year)
    if len(period) > 1 and (day := _DAY.fullmatch(spelt)):
        return f"{year}-{period[1]}-{day[1]}"
    # As a number, 3.1 may have been 3.10.
    if (numbers := _TWO_NUMBERS.fullmatch(spelt)) and not (text in cells.stored_as_numbers and numbers[2] in "123"):
        return f"{numbers[1]}/{numbers[2]}/{year}"
    return text
