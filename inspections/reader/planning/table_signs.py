"""The signs by which a table of inspections is told from any other."""

from inspections.language.headings.other_kinds import (
    OF_A_REPAIR,
    OF_AN_INSPECTOR,
    meaning_in,
)
from inspections.language.record_kinds import RecordKind, kind_named
from inspections.reader.fields import BREAKDOWN_FIELDS
from inspections.reader.plan import RESULT_FIELDS, Plan, Role
from inspections.tabular.text import alphanumeric, simplified

OF_INSPECTIONS = (RecordKind.STATUTORY, RecordKind.SELF_CHECK)


def holds_marks(role: Role) -> bool:
    """Whether the column holds a checklist's marks. In a log, Mechanism or 部件 holds names of parts instead."""
    is_a_name = meaning_in(RecordKind.BREAKDOWN, role.heading).name in BREAKDOWN_FIELDS
    return not role.is_guess or role.contents.results or (not is_a_name and role.contents.filled > 0)


def meanings_as(usual: Plan, kind: RecordKind) -> dict[Role, str]:
    return {each: meaning_in(kind, each.heading).name if each.is_guess else each.field for each in usual.roles}


def row_kinds(usual: Plan) -> set[RecordKind | None]:
    return {kind_named(text) for cells in usual.cells("kind") for text in cells.used(200)}


def gives_verdicts(usual: Plan) -> bool:
    """Whether a column holds real verdicts: not 已修复 under Result, or 在用 under Status."""
    return any(
        not each.is_guess or each.contents.share(lambda text: each.contents.vocabulary.gravity(text) >= 0) > 0.5  # noqa: B023
        for each in usual.of("verdict")
    )


def speaks_of_inspection(usual: Plan) -> bool:
    """Whether anything suggests inspections: a verdict, result, report number, due date, heading or title."""
    reports = [each for each in usual.of("report_no") if not OF_A_REPAIR.search(alphanumeric(simplified(each.heading)))]
    words = (*usual.region.titles, *(each.heading for each in usual.roles))
    return bool(
        reports
        or usual.of("result", "clause", "section", "next_due", "deadline", "reinspection_result")
        or any(not each.is_guess for each in usual.of("finding", "defects"))
        or any(map(holds_marks, usual.of(*RESULT_FIELDS)))
        or gives_verdicts(usual)
        or not row_kinds(usual).isdisjoint(OF_INSPECTIONS)
        or any(OF_AN_INSPECTOR.search(alphanumeric(simplified(text))) for text in words)
    )


def has_a_fault_in_each_row(usual: Plan) -> bool:
    """Whether nearly every row reports a fault. A list of inspections would have clean rows too."""
    return any(
        each.contents.filled > 0.8 * len(usual.region)
        and not each.contents.share(each.contents.vocabulary.says_nothing_found) > 0.2
        for each in usual.of("finding")
    )
