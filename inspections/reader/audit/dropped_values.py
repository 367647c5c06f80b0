"""Asks about ignored columns that may hold measured values, limits, or which part was measured."""

import re

from inspections.language.headings.meanings import heading_meaning
from inspections.language.headings.measurements import AVERAGE, OF_THE_DESIGN, OF_THE_WEATHER, SAYS_MEASURED
from inspections.language.headings.other_kinds import meaning_in
from inspections.language.measurements.quantities import usual_direction
from inspections.language.record_kinds import RecordKind
from inspections.reader.audit.questions import Auditor
from inspections.reader.executor.parts import Part
from inspections.reader.measured_quantities import named_by, subject_of
from inspections.reader.plan import Plan, Role
from inspections.reader.planning.measured_columns import (
    heads_quantity,
    holds_values,
    is_of_earlier_inspection,
    is_rope_make,
)
from inspections.reader.planning.measured_parts import tells_rows_apart
from inspections.reader.source_column import cites_files
from inspections.tabular.text import alphanumeric, simplified
from qizhongjixie.messages import Message

# Units in which the state of a part is measured. Tonnes, metres and kilowatts only describe the crane.
_UNIT_OF_WEAR = re.compile(r"(?:mm|毫米|μm|mm/s|Ω|ω|ohms?|欧姆?)$", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_VALUES = Message("This column seems to hold measured values. Does it?")
_FIGURES = Message("This column seems to hold limits or nominal values. Does it?")
_POSITIONS = Message("Only this column tells apart the rows of one crane and day. Does it say which part was measured?")


def check_dropped_values(auditor: Auditor) -> None:
    for part in auditor.outcome.parts:
        if part.plan.table_kind not in (None, RecordKind.MEASUREMENT):
            continue
        for role in part.plan.guessed("ignore"):
            if role.column.key and role.contents.filled and (doubt := _doubt(part, role)):
                place = auditor.heading_place(part.plan.region, role.column)
                auditor.ask_column(role.column, doubt[0], (*doubt[1], "ignore"), [place])


def looks_measured(role: Role) -> bool:
    """Whether the heading or unit suggests measured values, even if many cells are unreadable."""
    contents, named, heading = role.contents, named_by(role.column.heading), alphanumeric(simplified(role.heading))
    if named.role != "value" or contents.dates or OF_THE_WEATHER.search(heading) or is_of_earlier_inspection(role):
        return False
    if SAYS_MEASURED.search(heading):
        return contents.share(_DIGIT.search) > 0 and not contents.numbers_reports
    if role.column.is_label or OF_THE_DESIGN.search(heading):
        return False
    if heads_quantity(role):
        return not contents.states and not contents.findings
    has_unit = _UNIT_OF_WEAR.search(named.unit) or contents.share(_UNIT_OF_WEAR.search) > 0.5
    is_headed_so = usual_direction(named.name.removesuffix("值")) and heading_meaning(role.heading).name != "ignore"
    return bool(has_unit or is_headed_so) and holds_values(role)


def _is_said_to_be_measured(plan: Plan, role: Role) -> bool:
    """Whether this unknown column of numbers may be the values that the title, or a column of limits, promises."""
    is_known = heading_meaning(role.heading).name or OF_THE_DESIGN.search(alphanumeric(simplified(role.heading)))
    if is_known or role.column.is_label or plan.of("measurement") or not holds_values(role):
        return False
    if (
        role.contents.numbers_reports
        or role.contents.recurring_codes
        or OF_THE_WEATHER.search(simplified(role.heading))
    ):
        return False
    meanings = {meaning_in(RecordKind.MEASUREMENT, each.heading) for each in plan.roles if holds_values(each)}
    return ("limit", 0) in meanings or bool(subject_of("", titles=plan.region.titles).quantity and not plan.has_results)


def _doubt(part: Part, role: Role) -> tuple[Message, tuple[str, ...]] | None:
    plan, contents, has_values = part.plan, role.contents, bool(part.measured.frames)
    meaning, named = meaning_in(RecordKind.MEASUREMENT, role.heading), named_by(role.column.heading)
    if named.role != "value" or meaning.name in ("nominal", "limit"):
        is_idle = is_rope_make(role) or role.column.is_label or (plan.table_kind and named.quantity)
        is_prose = not plan.table_kind and not holds_values(role)
        is_lost = has_values and contents.share(_DIGIT.search) and not (is_idle or is_prose)
        return (_FIGURES, ("limit", "nominal")) if is_lost else None
    if (looks_measured(role) or _is_said_to_be_measured(plan, role)) and not (
        has_values and AVERAGE.search(alphanumeric(role.heading))
    ):
        return _VALUES, ("measurement",)
    is_count = contents.serial and (
        contents.distinct == contents.filled or heading_meaning(role.heading).name == "serial"
    )
    is_about_row = is_count or cites_files(role) or AVERAGE.search(alphanumeric(role.heading))
    if plan.table_kind and not is_about_row and tells_rows_apart(plan, role):
        return _POSITIONS, ("position",)
    return None
