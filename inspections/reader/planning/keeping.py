"""Which columns are kept to group the records by."""

from inspections.language.groupings import INSPECTOR, marked_grouping, usual_grouping
from inspections.language.headings import heading_meaning
from inspections.reader.citing import cites_files
from inspections.reader.fields import GROUP, KEPT_FIELDS
from inspections.reader.plan import Plan, Role
from inspections.reader.planning.roles import names_reinspection


def kept_as(plan: Plan, role: Role) -> str:
    """One of `KEPT_FIELDS`, or "".

    A column that is kept unasked stays "ignore" in its plan, so the audit doubts it as it would a dropped one.
    """
    if role.field in KEPT_FIELDS:
        return role.field
    if role.field == "location":  # a download has the grouping in a column of its own
        return GROUP if usual_grouping(role.heading) and not any(map(cites_files, plan.of("ignore"))) else ""
    if role.field != "ignore" or not role.is_guess or not role.contents.filled:
        return ""
    meaning = usual_grouping(role.heading)
    if not meaning or role.contents.results or role.contents.dates or _is_of_another_visit(role):
        return ""
    return INSPECTOR if meaning == INSPECTOR else GROUP


def kept_heading(role: Role) -> str:
    """A column that has no heading of its own goes by its letter."""
    return marked_grouping(role.heading) or " ".join((role.heading or role.column.key).split()).rstrip(" :：")


def _is_of_another_visit(role: Role) -> bool:
    """Such as 检验员 under 上次检验 or 复检."""
    meanings = {heading_meaning(section).name for section in role.column.heading.sections}
    return "other_inspection" in meanings or any(map(names_reinspection, role.column.heading.sections))
