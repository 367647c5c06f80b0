"""Reads the columns that only a crane register or a breakdown log has."""

from dataclasses import dataclass, field

import numpy as np

from inspections.language.headings.other_kinds import NO, OUT_OF_USE, YES
from inspections.language.marks import ticked
from inspections.language.record_kinds import RecordKind
from inspections.reader.context import Context
from inspections.reader.executor.costs import read_costs
from inspections.reader.executor.downtime import read_stops
from inspections.reader.executor.repeated_breakdowns import numbered_descriptions
from inspections.reader.plan import Plan, Role, Unread
from inspections.reader.planning.identity import on_one_line, overlong
from inspections.reader.records import BREAKDOWN_TEXTS, CRANE_DETAILS, LONGEST_FIELD, LONGEST_FINDING
from inspections.tabular.dates import NO_DATE
from inspections.tabular.grid import Column
from inspections.tabular.text import alphanumeric, bare_word, simplified


@dataclass
class Details:
    """These columns, keyed by their names in `Records`, with a value for each row."""

    texts: dict[str, Column] = field(default_factory=dict)
    values: dict[str, np.ndarray] = field(default_factory=dict)
    unread: list[Unread] = field(default_factory=list)


def read_details(plan: Plan, context: Context) -> Details:
    details = Details()
    for name in (*CRANE_DETAILS, *BREAKDOWN_TEXTS):
        if roles := sorted(plan.of(name), key=lambda each: each.rank):
            details.texts[name] = Column.merged([text_of(each, details.unread) for each in roles], LONGEST_FINDING)
    for each in plan.of("use_status"):
        details.values["is_out_of_use"] = each.column.cells.each(lambda text: _is_out_of_use(text, each.heading))  # noqa: B023
    if plan.of("start_time", "end_time", "downtime"):
        stops = read_stops(plan, context, details.unread)
        details.values |= {"date": stops.days, "start_time": stops.start_times, "downtime_hours": stops.hours}
    if plan.of("cost"):
        details.values["cost"] = read_costs(plan, context, details.unread)
    if plan.table_kind is RecordKind.BREAKDOWN and (
        described := numbered_descriptions(plan, details.texts, details.values)
    ):
        details.texts["description"] = described
    return details


def text_of(role: Role, unread: list[Unread]) -> Column:
    """A column's texts, with placeholders such as / and 无 made blank."""
    cells = role.column.cells.without(role.column.cells.codes_of(NO_DATE))
    is_prose = role.field in ("description", "action")
    unread += overlong(role.column, LONGEST_FINDING if is_prose else LONGEST_FIELD)
    return cells.mapped(on_one_line) if not is_prose and "\n" in "".join(cells.texts.tolist()) else cells


def _is_out_of_use(text: str, heading: str) -> bool:
    """Whether the text plainly says so, with or without a date. 待报废, 备用 and No under "In use?" do not."""
    if bare_word(text) in YES | NO:
        return bare_word(text) in YES and bool(OUT_OF_USE.fullmatch(alphanumeric(heading).removeprefix("是否")))
    words = "".join(
        each for each in alphanumeric(simplified(ticked(text))) if not each.isdigit() and each not in "年月日于"
    )
    return bool(OUT_OF_USE.fullmatch(words))
