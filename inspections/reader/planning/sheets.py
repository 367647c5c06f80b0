"""Which tables of a file hold its inspections. Beside them it may have notes, a list of cranes or a summary."""

from enum import Enum, auto

from inspections.language.headings.meanings import heading_meaning
from inspections.language.record_kinds import RecordKind
from inspections.reader.context import Context
from inspections.reader.fields import NAMING_FIELDS
from inspections.reader.plan import Plan


class Use(Enum):
    READ = auto()
    SET_ASIDE = auto()
    HIDDEN = auto()
    MAY_BE_SUMMARY = auto()
    TRANSPOSED = auto()


def is_main(plan: Plan) -> bool:
    has_records = plan.has_results or plan.table_kind is RecordKind.BREAKDOWN
    return bool(len(plan.region) and has_records and plan.of(*NAMING_FIELDS))


def lists_verdicts(plan: Plan) -> bool:
    """A list of inspections and their verdicts, with no results or findings."""
    is_listed = (
        plan.of(*NAMING_FIELDS) and plan.of("date") and any(cells.filled.any() for cells in plan.cells("verdict"))
    )
    if not is_listed or plan.has_results or plan.lists_items or plan.region.is_form:
        return False
    return not any(heading_meaning(each.heading).name in ("outcome", "result") for each in plan.guessed("ignore"))


def use_of(plan: Plan, main_sheets: set[int], context: Context) -> Use:
    """`main_sheets` are those with a table that names inspections and gives their results."""
    if not len(plan.region):
        return Use.SET_ASIDE
    sheet, named = context.book.sheet_of(plan.region.first_line), plan.of(*NAMING_FIELDS)
    may_have_results = any(each.doubt for each in plan.roles) and (named or not main_sheets)
    lists_inspections = main_sheets and named and plan.of("date", "verdict", "report_no")
    if not (plan.table_kind or plan.has_results or may_have_results or lists_inspections or lists_verdicts(plan)):
        return Use.SET_ASIDE
    if plan.table_kind is RecordKind.REGISTER and sheet in main_sheets:
        return Use.SET_ASIDE  # a report's own description of its cranes
    if plan.is_transposed and not context.answers.layout:
        return Use.TRANSPOSED
    if context.sheets.get(sheet) == "read":
        return Use.READ
    if plan.region.hidden:
        return Use.HIDDEN
    if main_sheets and not named:
        return Use.SET_ASIDE if sheet in main_sheets else Use.MAY_BE_SUMMARY
    return Use.READ
