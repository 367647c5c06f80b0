"""The steps from a region to its plan."""

from dataclasses import replace

import numpy as np

from inspections.language.legends import yes_and_no
from inspections.language.record_kinds import RecordKind
from inspections.language.vocabulary import listed_words
from inspections.reader.answers import SheetAnswers
from inspections.reader.context import Context
from inspections.reader.fields import Layout
from inspections.reader.plan import IDENTITY_FIELDS, RESULT_FIELDS, Plan
from inspections.reader.planning.downtime_columns import split_start
from inspections.reader.planning.fill_down import carry_down
from inspections.reader.planning.grouping import groupings
from inspections.reader.planning.identity import read_identity
from inspections.reader.planning.kept_columns import roles_of_side_labels
from inspections.reader.planning.kind_roles import roles_of_kind
from inspections.reader.planning.kind_rows import name_cranes, records_of_rows, set_other_rows_aside, settle_row_kinds
from inspections.reader.planning.kinds import settle_kinds
from inspections.reader.planning.legend import CORRECTED, LegendPlanner
from inspections.reader.planning.non_record_rows import set_spare_rows_aside
from inspections.reader.planning.roles import assign_roles
from inspections.reader.planning.table_kind import may_be_log, table_kind
from inspections.reader.planning.unpivoting import stacked
from inspections.reader.region import Region, with_text
from inspections.tabular.answers import DateOrder
from inspections.tabular.grid import Column
from inspections.tabular.text import bare_word
from qizhongjixie.messages import Message


def draft_plan(region: Region, context: Context) -> Plan:
    """The first step: assigns the columns' roles, decides the table's kind, and sets aside rows with no record."""
    memory = (context.remembered(region.signature) or SheetAnswers()).memorable()
    plan = assign_roles(region, context.answers.columns, memory.columns, context.vocabulary)
    plan.memory = memory
    kind = table_kind(plan, context) if len(region) else None
    if is_open := bool(len(region)) and not kind and may_be_log(plan, context):
        kind = RecordKind.BREAKDOWN
    if kind:
        if kind is RecordKind.MEASUREMENT and (by_value := stacked(region)) is not region:
            plan = replace(
                assign_roles(by_value, context.answers.columns, memory.columns, context.vocabulary), memory=memory
            )
        plan = replace(roles_of_kind(plan, kind), is_kind_open=is_open)
        set_other_rows_aside(plan, context)
        for each in filter(None, (plan, plan.voided)) if kind is RecordKind.BREAKDOWN else ():
            split_start(each)
        return plan
    if len(region):
        _settle_opposite_questions(plan)
        _correct_results(plan, context)
    if len(region) and (plan.has_results or plan.of("verdict", "date")):
        set_spare_rows_aside(plan, context)
    return plan


def finish_plan(plan: Plan, order: DateOrder | None, context: Context) -> list[Plan]:
    """The second step: reads dates and the legend. Returns a plan for each likely grouping, or [] if no row is left."""
    answers, memory = context.answers, plan.memory
    carry_down(plan)
    plan.identity, plan.date_order = read_identity(plan, order, answers), order
    if plan.table_kind:
        name_cranes(plan)
        layouts: dict[str, np.ndarray] = {Layout.INSPECTIONS: records_of_rows(plan)}
    else:
        layouts = groupings(plan, answers.layout, memory.layout, context.vocabulary)
    if plan.identity.to_skip.any():
        groups = next(iter(layouts.values()))
        undated = np.bincount(groups, plan.identity.to_skip)[groups] > 0
        plan.set_aside(undated, "skipped", Message("its date cannot be read"))
        plan.keep(~undated)
        return finish_plan(plan, order, context) if len(plan.region) else []
    plan.side_labels = roles_of_side_labels(plan, context)
    if plan.voided:
        finish_voided(plan.voided, order, answers)
    if plan.table_kind:
        settle_row_kinds(plan, answers)
        return [replace(plan, groups=layouts[Layout.INSPECTIONS])]
    settle_kinds(plan, answers)
    gravity = plan.identity.texts["verdict"].each(context.vocabulary.gravity, np.int8)
    results = plan.of(*RESULT_FIELDS, "result")
    planner = LegendPlanner([each.column.cells for each in results], gravity == 0, gravity > 0, context.vocabulary)
    plan.legend = planner.legend([each.heading for each in results], plan.region.legend, answers.words, memory.words)
    return [replace(plan, layout=Layout(layout), groups=groups) for layout, groups in layouts.items()]


def finish_voided(plan: Plan, order: DateOrder | None, answers: SheetAnswers) -> None:
    """Finishes the plan of the cancelled rows, reading only enough to identify them."""
    for each in plan.of(*IDENTITY_FIELDS):
        plan.change(
            each, each.column.cells.mapped(lambda text: "" if bare_word(text) in listed_words("cancelled") else text)
        )
    plan.identity, plan.groups = read_identity(plan, order, answers), np.arange(len(plan.region))
    if plan.table_kind:  # a breakdown is identified by all its columns
        plan.date_order = order
        settle_row_kinds(plan, answers)
        return
    settle_kinds(plan, answers)
    plan.roles = plan.of(*IDENTITY_FIELDS)


def _settle_opposite_questions(plan: Plan) -> None:
    """Reads Yes and No column by column if the headings ask opposite things: "Hook damaged?", "Brakes working?"."""
    asked = {each: yes_and_no([each.heading]) for each in plan.of(*RESULT_FIELDS)}
    if len({readings.get("yes") for readings in asked.values()}) > 1:
        for each, readings in asked.items():
            cells = each.column.cells
            texts = [CORRECTED.get(readings.get(bare_word(text), "")) or text for text in cells.texts]
            plan.change(each, Column.of(texts, cells.codes))


def _correct_results(plan: Plan, context: Context) -> None:
    """Applies answers about result cells: "finding" fails the item, and "ignore" leaves it not tested."""
    texts = CORRECTED | {"finding": CORRECTED["fail"], "ignore": CORRECTED["not-tested"]}
    commented = {
        cell
        for index in set(context.book.sheets_of(plan.region.lines[[0, -1]]))
        for cell, _ in context.book.comments(index)
    }
    for cell, meaning in context.cells.items():
        if meaning not in (CORRECTED if cell in commented else texts):
            continue
        for each in plan.of(*RESULT_FIELDS, "result"):
            rows = np.any([addresses.rows_at(cell) for addresses in each.column.addresses], axis=0)
            is_settled = (
                meaning == "ignore" and rows.any() and context.vocabulary.is_state(each.column.cells[rows.argmax()])
            )
            if rows.any() and not is_settled:
                plan.change(each, with_text(each.column.cells, rows, texts[meaning]))
