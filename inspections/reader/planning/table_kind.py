"""Decides whether a table holds breakdowns, a register or measurements, by its headings, title and the answers.

Any other table is one of inspections, whose rows may still name their own kinds.
"""

import re
from collections.abc import Iterable

from inspections.language.headings.meanings import heading_meaning
from inspections.language.headings.other_kinds import (
    NO,
    OF_A_FAULT,
    OF_A_REPAIR,
    OF_AN_INSPECTION,
    TITLES,
    UNPLANNED,
    YES,
    meaning_in,
)
from inspections.language.record_kinds import RecordKind, kinds_in_title, only
from inspections.reader.context import Context
from inspections.reader.fields import BREAKDOWN_FIELDS, CRANE_FIELDS, NAMES_CRANE
from inspections.reader.measured_quantities import named_by, subject_of, subject_of_heading
from inspections.reader.plan import RESULT_FIELDS, Plan, Role
from inspections.reader.planning.downtime_columns import holds_clocks, may_be_downtime
from inspections.reader.planning.kind_roles import flags_breakdowns
from inspections.reader.planning.measured_columns import heads_point, heads_quantity, holds_values
from inspections.reader.planning.table_signs import (
    OF_INSPECTIONS,
    gives_verdicts,
    has_a_fault_in_each_row,
    holds_marks,
    meanings_as,
    row_kinds,
    speaks_of_inspection,
)
from inspections.reader.planning.unpivoting import day_named
from inspections.tabular.text import alphanumeric, bare_word, simplified

_DESCRIBES_CRANE = frozenset(
    {"crane_name", "name", "location", "use_status", "owner", "maker", "equipment_type", "capacity", "span"}
    | {"made_on", "next_due", "registration_code", "certificate_no"}
)
_COUNT = re.compile("次数|频次|占比|累计|total|count|number of|share", re.IGNORECASE)
_MOMENTS = frozenset({"date", "start_time", "time"})


def table_kind(usual: Plan, context: Context) -> RecordKind | None:
    """`usual` has the roles that the columns would have in a table of inspections."""
    if any(not each.is_guess for each in usual.of("result")):
        return None
    said = _kind_said(usual, context)
    tests = {RecordKind.BREAKDOWN: _is_log, RecordKind.MEASUREMENT: _is_measured, RecordKind.REGISTER: _is_register}
    marked = list(filter(holds_marks, usual.of(*RESULT_FIELDS)))
    if any(map(_heads_downtime, usual.roles)) or kind_of_title(usual.region.titles) is RecordKind.REGISTER:
        marked = [each for each in marked if not (_answers_yes_or_no(each) or flags_breakdowns(each))]
    if marked:
        if not all(each.is_guess and _holds_figures(each) for each in marked):
            return None
        tests = {RecordKind.MEASUREMENT: _is_measured}
    evident = next((kind for kind, test in tests.items() if test(usual, False)), None)
    # In a workbook of several sheets, the user's answer applies only to those whose kind is not evident.
    if evident and (not said or sum(map(bool, context.book.grids)) > 1):
        return evident
    if said:
        is_fit = said in tests and tests[RecordKind(said)](usual, True)
        return RecordKind(said) if is_fit else None
    return next((kind for kind, test in tests.items() if _is_titled(usual, kind) and test(usual, True)), None)


def may_be_log(usual: Plan, context: Context) -> bool:
    """Whether a table of unclear kind has some sign of a breakdown log, and none of an inspection."""
    if _kind_said(usual, context) or usual.region.title or speaks_of_inspection(usual) or not _is_log(usual, True):
        return False
    meanings = meanings_as(usual, RecordKind.BREAKDOWN)
    names = set(meanings.values())
    if names.isdisjoint(NAMES_CRANE) or names.isdisjoint({"part", "mechanism", "description", "cause"}):
        return False
    headings = [alphanumeric(simplified(each.heading)) for each in usual.roles]
    return (
        any(OF_A_FAULT.search(heading) or OF_A_REPAIR.search(heading) for heading in headings)
        or not names.isdisjoint({"downtime", "cost"})
        or ("part" in names and not usual.has_results)
        or any(
            holds_clocks(each) or may_be_downtime(each) for each in usual.of("ignore", "") if meanings[each] != "date"
        )
    )


def _kind_said(usual: Plan, context: Context) -> str:
    return context.answers.kind or ("" if usual.region.title else usual.memory.kind)


def kind_of_title(titles: Iterable[str]) -> RecordKind | None:
    """The kind named by the first title that mentions a register or measurements, or None."""
    spelt = (alphanumeric(simplified(title)) for title in titles)
    return next((kind for title in spelt for kind, words in TITLES.items() if words.search(title)), None)


def _is_titled(usual: Plan, kind: RecordKind) -> bool:
    if kind is RecordKind.BREAKDOWN:
        dates = (only(kinds_in_title(each.heading)) for each in usual.of("date"))
        return kind in (only(kinds_in_title(usual.region.title)), *dates) or row_kinds(usual) == {kind}
    # A file name such as 测量数据.xlsx does not outweigh the sheet's own verdicts.
    is_judged = kind is RecordKind.MEASUREMENT and (usual.has_results or gives_verdicts(usual))
    return kind_of_title(usual.region.titles) is kind and not is_judged


def _answers_yes_or_no(role: Role) -> bool:
    """Whether the column only says Yes or No, as "Warranty?" or "Remote control" does."""
    return (
        role.is_guess
        and role.field == "item"
        and role.contents.share(lambda text: bare_word(text) in YES | NO) == 1
        and not role.contents.plain_results
    )


def _is_log(usual: Plan, is_named: bool) -> bool:
    """Whether this is a breakdown log. Unless `is_named` as one, it needs downtime, or faults with details."""
    meanings = meanings_as(usual, RecordKind.BREAKDOWN)
    names = set(meanings.values())
    says_what = not names.isdisjoint({"part", "mechanism", "description", "cause", "finding"})
    is_dated = not names.isdisjoint(_MOMENTS) or any(each.contents.dates for each in usual.roles)
    has_crane = not names.isdisjoint(NAMES_CRANE)
    lists_faults = is_named or (has_crane and usual.of("finding") and not usual.region.is_form)
    is_summary = not is_dated and (not lists_faults or any(_COUNT.search(each.heading) for each in usual.roles))
    if says_what + is_dated + has_crane < 2 or is_summary:
        return False
    if usual.region.is_form and _MOMENTS.isdisjoint(meanings[each] for each in usual.roles if not each.column.is_label):
        return False  # one repair's own form
    has_downtime = any(map(_heads_downtime, usual.roles))
    is_checklist = usual.of("result") and not (has_downtime or {"description", "part"} <= names)
    # Beside downtime, 保养 is planned work, and 合格 says that the crane ran again.
    of_inspections = {RecordKind.STATUTORY} if has_downtime else OF_INSPECTIONS
    if is_checklist or (gives_verdicts(usual) and not row_kinds(usual).isdisjoint(of_inspections)):
        return False
    if is_named or any(not each.is_guess for each in usual.of(*BREAKDOWN_FIELDS)):
        return True
    return _reads_as_log(usual, meanings, has_downtime)


def _heads_downtime(role: Role) -> bool:
    """Whether the heading clearly means downtime. "Duration" is not enough: an inspection has one too."""
    is_plain = meaning_in(RecordKind.BREAKDOWN, role.heading) == ("downtime", 0)
    return role.is_guess and (is_plain or heading_meaning(role.heading).name == "downtime")


def _reads_as_log(usual: Plan, meanings: dict[Role, str], has_downtime: bool) -> bool:
    names, headings = (
        set(meanings.values()),
        {alphanumeric(simplified(each.heading)): name for each, name in meanings.items()},
    )
    if any(OF_AN_INSPECTION.search(heading) for heading, name in headings.items() if name == "date"):
        return False
    faults = {name for heading, name in headings.items() if name and OF_A_FAULT.search(heading)}
    has_stops = has_downtime or "end_time" in names
    kinds = (each.column.cells.used(200) for each, name in meanings.items() if name == "kind")
    lists_breakdowns = any(UNPLANNED.search(alphanumeric(text)) for texts in kinds for text in texts)
    is_repaired = any(map(OF_A_REPAIR.search, headings)) or "cost" in names
    if only(kinds_in_title(usual.region.title)) in OF_INSPECTIONS:
        return (has_stops and bool(faults)) or (lists_breakdowns and has_stops)
    if has_downtime or (faults and is_repaired and RecordKind.STATUTORY not in row_kinds(usual)):
        return True
    if gives_verdicts(usual) or RecordKind.STATUTORY in row_kinds(usual):
        return False
    if faults and has_a_fault_in_each_row(usual) and not speaks_of_inspection(usual):
        return True
    if faults:
        is_of_parts = not faults.isdisjoint({"part", "mechanism", "time"}) and not names.isdisjoint(_MOMENTS)
        return has_stops or is_of_parts or not names.isdisjoint({"action", "cause", "downtime", "part"})
    is_timed = "end_time" in names or "downtime" in names
    return (lists_breakdowns and (has_stops or is_repaired)) or (is_timed and not names.isdisjoint({"part", "cause"}))


def _holds_figures(role: Role) -> bool:
    """Whether the column holds measured values, and not a checklist's ones and zeros."""
    return holds_values(role) and (heads_quantity(role) or not role.contents.small_numbers)


def _is_measured(usual: Plan, is_named: bool) -> bool:
    """Whether this is a sheet of measurements. With verdicts it still is, unless it mentions an inspection."""
    meanings = meanings_as(usual, RecordKind.MEASUREMENT)
    names, region = set(meanings.values()), usual.region
    figures = [
        each
        for each, name in meanings.items()
        if name in ("", "measurement") or heads_quantity(each) or heads_point(each)
    ]
    figures = [each for each in figures if holds_values(each) and not each.column.is_label]
    across = [each for each in figures if any(map(day_named, (each.heading, *each.column.heading.sections)))]
    is_other = usual.of("finding", "defects") or kind_of_title(region.titles[:1]) is RecordKind.REGISTER
    if not figures or (is_other and not is_named):
        return False
    if usual.of("result") and max(each.contents.filled for each in figures) < 0.8 * len(region):
        return False  # a checklist, of which some items are measured
    dates = [alphanumeric(each.heading) for each, name in meanings.items() if name == "date"]
    is_said = kind_of_title([*region.titles, *dates]) is RecordKind.MEASUREMENT
    if gives_verdicts(usual) or usual.of("result", "finding"):
        words = (*dates, *(alphanumeric(each.heading) for each in usual.of("verdict", "result")))
        is_titled = only(kinds_in_title(region.title)) in OF_INSPECTIONS and not is_said
        is_inspection = is_titled or usual.of("kind") or any(map(OF_AN_INSPECTION.search, words))
        if not is_named and (is_inspection or (usual.of("report_no") and not is_said)):
            return False
    if is_named:
        return True
    has_quantity = any(
        meanings[each] == "measurement" or subject_of_heading(each.column.heading, titles=region.titles).quantity
        for each in figures
    )
    has_unit = any(named_by(each.column.heading).unit for each in figures)
    is_dated = "date" in names or bool(across)
    is_tall = bool(across) and "quantity" in names and not usual.of("result")
    has_quantity = has_quantity or bool(subject_of("", titles=region.titles).quantity and (across or not region.title))
    return is_dated and (has_quantity or is_tall or is_said or (has_unit and not usual.of("verdict", "report_no")))


def _is_register(usual: Plan, is_named: bool) -> bool:
    """Whether this is a list of cranes. Unless `is_named` as one, it must have no inspection date or number."""
    names = set(meanings_as(usual, RecordKind.REGISTER).values())
    if usual.region.is_form or usual.of("result") or names.isdisjoint({*NAMES_CRANE, "id"}):
        return False
    is_dated = any(heading_meaning(each.heading).name == "date" or not each.is_guess for each in usual.of("date"))
    has_verdicts = gives_verdicts(usual) and any(
        meaning_in(RecordKind.REGISTER, each.heading).name != "use_status" or is_dated for each in usual.of("verdict")
    )
    if usual.of("finding"):
        return is_named and not (is_dated or usual.of("report_no")) and len(names & _DESCRIBES_CRANE) >= 2
    if is_named:
        return not (has_verdicts and is_dated)
    others = {heading_meaning(each.heading).name for each in usual.roles}
    if is_dated or has_verdicts or not others.isdisjoint({"report_no", "item_name", "count"}):
        return False
    # Under unknown headings, dates, verdicts or findings may be those of inspections.
    doubts = [
        each.doubt for each in usual.roles if each.doubt and not meaning_in(RecordKind.REGISTER, each.heading).name
    ]
    has_results = any(not {"date", "verdict", "finding"}.isdisjoint(doubt.offered) for doubt in doubts)
    # The inspectors' instruments have names, numbers, makers and dates of expiry too.
    is_of_cranes = not names.isdisjoint({*CRANE_FIELDS, "location", "capacity", "span", "owner", "use_status"})
    is_of_cranes |= any(each.contents.crane_types for each in usual.roles)
    gives_names = not names.isdisjoint(CRANE_FIELDS) and not names.isdisjoint({"name", "crane_name"})
    return is_of_cranes and not has_results and (gives_names or len(names & _DESCRIBES_CRANE) >= 2)
