"""Which columns and labels are kept to group the records by."""

from collections import defaultdict

import numpy as np
import pandas as pd

from inspections.language.group_values import BETWEEN_CHINESE
from inspections.language.headings.groupings import INSPECTOR, TEAM_SEPARATOR, marked_grouping, usual_grouping
from inspections.language.headings.meanings import heading_meaning
from inspections.reader.book import NO_LINE, Addresses
from inspections.reader.context import Context
from inspections.reader.fields import GROUP, KEPT_FIELDS
from inspections.reader.plan import ANSWERED, REMEMBERED, Plan, Role
from inspections.reader.planning.column_contents import ColumnContents
from inspections.reader.planning.roles import names_reinspection
from inspections.reader.records import GROUP_PREFIX
from inspections.reader.region import RegionColumn, SideLabel
from inspections.reader.source_column import cites_files
from inspections.tabular.answers import by_key
from inspections.tabular.grid import Column
from inspections.tabular.tables import Heading
from inspections.tabular.text import spaceless


def kept_as(plan: Plan, role: Role) -> str:
    """The field that this column is kept as: one of `KEPT_FIELDS`, or "" if it is not kept.

    A column that is kept by default is still "ignore" in its plan, so the audit searches it for defects.
    """
    if role.field in KEPT_FIELDS:
        return role.field
    if role.field == "location":  # not in the site's own downloads, which have the group as another column
        return GROUP if usual_grouping(role.heading) and not any(map(cites_files, plan.of("ignore"))) else ""
    if role.field != "ignore" or not role.is_guess or not role.contents.filled:
        return ""
    meaning, contents = usual_grouping(role.heading), role.contents
    if not meaning or contents.dates or _is_of_another_visit(role):
        return ""
    if meaning == "street" and contents.share(lambda text: any(map(str.isdigit, text))) > 0.5:
        return ""  # addresses
    if contents.plain_results and contents.share(contents.vocabulary.says_untested) < 0.5:
        return ""
    return INSPECTOR if meaning == INSPECTOR else GROUP


def column_kept(plan: Plan, role: Role) -> str:
    """The column's name in `Records`, or "" if it is not kept."""
    field = kept_as(plan, role)
    return GROUP_PREFIX + kept_heading(role) if field == GROUP else field


def shown_field(plan: Plan, role: Role) -> str:
    """The field that the preview shows for this column."""
    return role.field if role.field != "ignore" else kept_as(plan, role) or role.field


def kept_heading(role: Role) -> str:
    """The heading without padding (规 格 型 号 gives 规格型号), or the column's letter if it has none."""
    heading = " ".join((role.heading or role.column.key).split()).rstrip(" :：")
    return marked_grouping(heading) or BETWEEN_CHINESE.sub("", heading)


def roles_of_side_labels(plan: Plan, context: Context) -> list[Role]:
    """Turns each side label into a column, unless the table already has a column with that meaning."""
    by_text: dict[str, list[SideLabel]] = defaultdict(list)
    for label in plan.region.side_labels:
        by_text[spaceless(label.text)].append(label)
    if not by_text or not len(plan.region):
        return []
    said = {ANSWERED: by_key(context.answers.columns), REMEMBERED: by_key(plan.memory.columns)}
    taken = {spaceless(each.heading) for each in plan.roles if each.field not in ("ignore", *KEPT_FIELDS)}
    in_table = [each for each in plan.roles if not each.column.is_label and each.contents.filled]
    stated = {usual_grouping(each.heading) for each in in_table} - {""}
    form_of, forms = pd.factorize(plan.region.form_of)
    roles = []
    for name, labels in by_text.items():
        answers = ((fields[name], rank) for rank, fields in said.items() if name in fields)
        field, rank = next(answers, ("ignore", 0))
        meaning = INSPECTOR if field == INSPECTOR else usual_grouping(labels[0].text)
        if name not in taken and meaning not in stated and field in ("ignore", *KEPT_FIELDS):
            column = _as_column(labels, forms.tolist(), are_signed=plan.region.is_form and meaning == INSPECTOR)
            column = column.take(form_of)
            if column.cells.filled.any():
                roles.append(Role(column, ColumnContents(column.cells, context.vocabulary), field, rank))
    return roles


def _as_column(labels: list[SideLabel], forms: list[int], *, are_signed: bool) -> RegionColumn:
    """One label as a column with a row for each form. Two values in a form give a blank, unless they are signers."""
    by_form: dict[int, dict[str, SideLabel]] = defaultdict(dict)
    for label in labels:
        by_form[label.form].setdefault(label.value, label)
    own = [by_form[form] if are_signed or len(by_form[form]) == 1 else {} for form in forms]
    places = np.array([next(iter(each.values()))[-2:] if each else (NO_LINE, 0) for each in own])
    cells = Column.of([TEAM_SEPARATOR.join(each) for each in own])
    return RegionColumn(Heading("", labels[0].text), cells, (Addresses(*places.T),), labels[0].text)


def _is_of_another_visit(role: Role) -> bool:
    """Whether the column is about another visit, such as 检验员 under 上次检验 or 复检."""
    meanings = {heading_meaning(section).name for section in role.column.heading.sections}
    return "other_inspection" in meanings or any(map(names_reinspection, role.column.heading.sections))
