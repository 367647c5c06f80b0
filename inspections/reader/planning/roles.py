"""Decides what each column holds: by the user's answer, else by its heading, and by its cells if that is vague."""

import re
from collections.abc import Mapping

import numpy as np

from inspections.language.attributes import ATTRIBUTES
from inspections.language.headings.groupings import marked_grouping, usual_grouping
from inspections.language.headings.meanings import attribute_hinted, attribute_named, heading_meaning, split_clause
from inspections.language.vocabulary import Vocabulary
from inspections.reader.fields import CRANE_FIELDS, FIELD_NAMES, GROUP, NAMING_FIELDS
from inspections.reader.plan import (
    ANSWERED,
    IDENTITY_FIELDS,
    ITEM_FIELDS,
    REMEMBERED,
    RESULT_FIELDS,
    ColumnDoubt,
    Plan,
    Role,
)
from inspections.reader.planning.column_contents import ColumnContents
from inspections.reader.planning.measured_columns import find_measured
from inspections.reader.planning.unknown_columns import (
    doubt_or_ignore_rest,
    find_findings,
    find_item_names,
    find_results,
)
from inspections.reader.region import Region, RegionColumn
from inspections.tabular.answers import by_key
from inspections.tabular.grid import combined_codes, last_marked
from inspections.tabular.text import alphanumeric, spaceless
from qizhongjixie.messages import Message

_MAY_HOLD_RESULTS = frozenset(
    {*ATTRIBUTES, "flag", "outcome", "verdict", "result", "reinspection_result", "finding", "note", "description"}
)
_UNTESTED = {"not-applicable": "not_applicable", "not-tested": "not_tested"}
_REINSPECTION = re.compile("复[检查验](情况|记录)?|reinspection|followup")
_ABOUT_FOLLOW_UP = re.compile("^是否|整改|复[检查]|审[核批]|处理|状态")


def assign_roles(region: Region, answers: Mapping[str, str], memory: Mapping[str, str], vocabulary: Vocabulary) -> Plan:
    said = {ANSWERED: by_key(answers), REMEMBERED: by_key(memory)}
    plan = Plan(region, [_by_heading(column, said, vocabulary) for column in region.columns])
    _settle_item_columns(plan)
    plan.lists_items = bool(plan.guessed(*ITEM_FIELDS))
    find_results(plan)
    find_findings(plan)
    _settle_cranes(plan)
    find_item_names(plan)
    _settle_outcomes(plan)
    for field in IDENTITY_FIELDS:
        keep_surest(plan, field)
    find_measured(plan)
    doubt_or_ignore_rest(plan)
    return plan


def _by_heading(column: RegionColumn, said: dict[int, dict[str, str]], vocabulary: Vocabulary) -> Role:
    heading, contents = column.heading, ColumnContents(column.cells, vocabulary)
    attribute = next(filter(None, map(attribute_named, heading.sections)), "")
    for rank, fields in said.items():
        for name in (column.key, heading.text, f"[{heading.letter}]"):
            if field := fields.get(spaceless(name)):
                return Role(column, contents, field, rank, attribute)
    if marked_grouping(heading.text):
        return Role(column, contents, GROUP, REMEMBERED)  # someone chose it for an earlier file
    field, rank = heading_meaning(heading.text)
    field = field or ("ignore" if usual_grouping(heading.text) else "")
    if attribute:
        field = _under_section(heading.text, field, attribute, contents)
    elif any(heading_meaning(section).name == "other_inspection" for section in heading.sections):
        field = "ignore"
    elif any(map(names_reinspection, heading.sections)):
        field = "reinspection_result" if field in ("outcome", "verdict", "reinspection_result") else "ignore"
    elif (
        not field
        and heading.text
        and (state := _UNTESTED.get(vocabulary.result(heading.text).reading))
        and contents.lists_attributes
    ):
        field = state
    elif field == "outcome" and rank > 1 and contents.statuses:
        field = "status"
    elif not field and heading.sections:
        field, rank = heading_meaning(heading.sections[-1] + heading.text)
    elif field in ("other_inspection", "count", "action", "downtime") or _names_a_file(heading.text, contents):
        field = "ignore"
    elif field == "ignore" and attribute_hinted(heading.text) and contents.counts and contents.share("0".__eq__):
        field = ""  # 轨道扣分数量 may be a result, though most headings that end so are not
    elif field == "finding" and contents.small_numbers and contents.share("0".__eq__):
        field = "ignore"  # how many findings there were
    elif (
        field not in (*_MAY_HOLD_RESULTS, "kind", "category", "status")
        and contents.plain_results
        and not _ABOUT_FOLLOW_UP.search(heading.text)
    ):
        field = field if column.is_label else ""  # 额定起重量 over ticks and crosses is an item
    return Role(column, contents, field, rank, attribute)


def names_reinspection(section: str) -> bool:
    return bool(_REINSPECTION.fullmatch(alphanumeric(section)))


def _names_a_file(heading: str, contents: ColumnContents) -> bool:
    """Whether a column headed 文件 or File lists file names. It may instead hold results for the documents."""
    return alphanumeric(heading) in ("file", "文件") and not (
        contents.states or contents.small_numbers or contents.findings
    )


def _under_section(heading: str, field: str, attribute: str, contents: ColumnContents) -> str:
    if field in ("outcome", "result") or (field == attribute and not split_clause(heading)[0]):
        return "verdict" if contents.verdicts else attribute
    is_item = field in ("", *ATTRIBUTES) or (contents.states and field not in _MAY_HOLD_RESULTS)
    return "item" if is_item else field


def _settle_item_columns(plan: Plan) -> None:
    for each in plan.of("category"):
        contents = each.contents
        is_kind = contents.kinds > 0 and not plan.of("kind")
        guesses = {"section": contents.attributes, "equipment_type": contents.crane_types, "kind": is_kind}
        each.field, each.rank = next((field for field, fits in guesses.items() if fits), ""), 2
    for each in plan.guessed("kind", "item_name"):
        if each.contents.attributes and not _has_subtitles(plan, each):
            each.field = "section"
    for each in plan.guessed("id", "serial", "item_name"):
        if each.contents.clauses and not each.column.is_label:
            each.field = "clause"
        elif each.contents.serial and not each.column.is_label:
            each.field = "ignore"
    for each in plan.guessed("finding"):
        if each.contents.serial and len(plan.of("finding")) > 1:
            each.field = "ignore"  # "Finding #", beside the findings themselves
    for each in plan.of("requirement"):
        each.field = "ignore" if plan.of("item_name") else "item_name"
    for each in plan.of("flag"):
        is_only_result = not plan.of(*RESULT_FIELDS, "finding", "result")
        each.field = "result" if is_only_result and plan.of(*ITEM_FIELDS) else "ignore"
    for each in plan.guessed("description"):
        each.field = _described(plan, each.contents)


def _has_subtitles(plan: Plan, each: Role) -> bool:
    """Whether the column's cells often stand alone in their rows, as the titles of sections do."""
    others = [other.column for other in plan.roles if other is not each and not other.column.is_label]
    beside = np.any([column.cells.filled for column in others], axis=0)
    return int(np.count_nonzero(each.column.cells.filled & ~beside)) * 4 > each.contents.filled


def _described(plan: Plan, contents: ColumnContents) -> str:
    if contents.findings:
        return "note" if plan.of("finding") else "finding"
    lists_items = plan.region.is_form or plan.of("clause", "section")
    is_free = plan.of("outcome", "result") and not plan.of(*RESULT_FIELDS, "item_name", "finding")
    return "item_name" if lists_items and is_free else "note"


def _settle_cranes(plan: Plan) -> None:
    for each in plan.guessed("crane_name"):
        numbered = each.contents.share(lambda text: any(map(str.isdigit, text))) > 0.5
        is_number = numbered and not plan.of(*CRANE_FIELDS, "crane")
        is_code = numbered and each.contents.local_numbers and not each.contents.crane_types
        if is_code and not is_number:  # OHC1 is no type of crane, though the table has a surer code too
            each.field, each.rank = "internal_no", 2
        else:
            each.field, each.rank = "crane" if is_number else "equipment_type", 3
    for each in plan.of("certificate"):
        # Many firms call their report a certificate, and give a crane a new one each time.
        is_report = plan.of(*CRANE_FIELDS, "crane") and not plan.of("report_no")
        each.field, each.rank = "report_no" if is_report else "certificate_no", 3
    settle_crane_numbers(plan)
    for each in plan.of("id"):
        contents = each.contents
        # In a list of findings, a number that never repeats may number the findings and not the reports.
        per_inspection = (
            plan.of(*RESULT_FIELDS)
            or each.column.is_label
            or contents.distinct < contents.filled
            or _has_a_row_each(plan)
            or _heads_groups(plan, each)
        )
        usable = per_inspection or not plan.of(*CRANE_FIELDS)
        each.field = "equipment_code" if contents.long_codes else "report_no" if usable else "ignore"
        each.rank = 4


def settle_crane_numbers(plan: Plan) -> None:
    """Beside an owner column, a short number such as 1# is the owner's internal number, not an equipment code."""
    for each in sorted(plan.of("crane"), key=lambda each: each.rank):
        local = plan.of("owner") and each.contents.local_numbers
        each.field = "internal_no" if local or plan.of("equipment_code") else "equipment_code"
        each.rank += 2


def _heads_groups(plan: Plan, each: Role) -> bool:
    """Whether it is filled only in the first row of each inspection, as the crane is."""
    filled = each.column.cells.filled
    return not filled.all() and any(np.mean(cells.filled == filled) > 0.9 for cells in plan.cells(*CRANE_FIELDS))


def _has_a_row_each(plan: Plan) -> bool:
    """Whether no crane has two rows on one day."""
    keys = plan.cells(*CRANE_FIELDS, "date")
    return (
        bool(plan.of("date", "verdict", "outcome"))
        and len(keys) > 1
        and combined_codes([cells.codes for cells in keys]).max(initial=0) + 1 == len(plan.region)
    )


def _settle_outcomes(plan: Plan) -> None:
    """Decides whether a column such as 结论 holds each item's result or the inspection's verdict."""
    is_form = plan.region.is_form
    lists_items = plan.of(*ITEM_FIELDS) and not plan.of(*RESULT_FIELDS)
    if plan.of(*RESULT_FIELDS) and not plan.of(*ITEM_FIELDS):
        for each in plan.guessed("result"):
            each.field = "outcome"
    in_rows = [each for each in plan.of("outcome") if not each.column.is_label]
    for each in plan.of("outcome"):
        contents, in_table = each.contents, not each.column.is_label
        of_item = lists_items and in_table and (is_form or not contents.verdicts)
        if of_item and not is_form:
            alone = not plan.of("finding", "result") and contents.results and each.rank > 0
            of_item = alone or _varies_within_inspections(plan, each)
        is_vague = each.rank > 1 and not contents.verdicts and not contents.plain_results
        known = contents.share(contents.vocabulary.may_be_verdict) + contents.share(contents.vocabulary.says_untested)
        # Beside findings, 处理意见 says what to do about them, and only now and then 限期整改.
        is_vague = (is_vague and known < 0.6) or (each.rank > 1 and bool(plan.of("finding")) and known < 0.9)
        # A form's only result column holds its items' results, however it is worded.
        is_vague &= not (is_form and of_item and not plan.of("result") and in_rows == [each])
        each.field = "" if is_vague else "result" if of_item else "" if is_form and in_table else "verdict"
        each.rank += 1


def _varies_within_inspections(plan: Plan, each: Role) -> bool:
    keys, cells = plan.cells(*NAMING_FIELDS, "date"), each.column.cells
    if not keys:
        return True
    head = last_marked(np.any([key.filled for key in keys], axis=0))
    groups = combined_codes([key.codes[head][cells.filled] for key in keys])
    pairs = combined_codes([groups, cells.codes[cells.filled]])
    return bool(len(pairs) and pairs.max() + 1 > 1.05 * (groups.max() + 1))


def keep_surest(plan: Plan, field: str) -> None:
    rivals = sorted(plan.of(field), key=lambda each: (min(each.rank, 0), not each.contents.filled, each.rank))
    for each in rivals[1:]:
        each.field = "ignore"
        tied = each.rank == rivals[0].rank and each.contents.filled
        ours, theirs = each.column.cells, rivals[0].column.cells
        if tied and not (ours.filled & theirs.filled).any():
            each.field = field  # forms that word one label differently
        elif tied and not np.array_equal(ours.cells(), theirs.cells()):
            text = Message(
                'This column and "%(other)s" both seem to hold the same thing: %(field)s.',
                other=rivals[0].column.key,
                field=FIELD_NAMES[field],
            )
            each.field, each.doubt = "", ColumnDoubt(text, (field,) if each.is_guess else ())
