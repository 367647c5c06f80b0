"""Handles columns with unknown headings: reads them as results if the cells look so, else asks, else ignores them."""

import re
from collections import Counter

import numpy as np

from inspections.language.attributes import ATTRIBUTES
from inspections.language.headings.meanings import attribute_hinted, attribute_named, heading_meaning, split_clause
from inspections.language.headings.patterns import ABOUT_DEFECTS
from inspections.language.record_kinds import RecordKind, kind_named
from inspections.reader.fields import CRANE_FIELDS, GROUP, INSPECTION_FIELDS, MEASUREMENT_FIELDS
from inspections.reader.part_names import is_part, mentions_part
from inspections.reader.plan import ITEM_FIELDS, RESULT_FIELDS, ColumnDoubt, Plan, Role
from inspections.reader.planning.column_contents import FEW_WORDS
from inspections.reader.planning.measured_columns import heads_quantity
from inspections.reader.records import DATE_FIELDS
from inspections.tabular.grid import combined_codes
from inspections.tabular.text import alphanumeric, bare_word, caseless, simplified
from qizhongjixie.messages import Message

SMALLEST_CHECKLIST = 3
SMALLEST_LEDGER = 5
MOST_ATTRIBUTES = 8  # of the ten: a table with so many is a ledger of them
SEVERAL_OWNERS = Message("One crane number comes with several values of this column. Do they name different owners?")

_CODE = re.compile(r"[a-z]{0,4}\d{1,4}[a-z]?")
_NUMBER_OF_SOMETHING = re.compile(r"[号码#]\W*$|\b(no|nr|number|id|ident\w*|code|ref\w*|mark|tag|serial)\b")
_VERDICT = re.compile("结论|判定|verdict|conclusion|outcome|decision")
_REPORT = re.compile("报告|证书|文书|report|cert")
_LATER_DATE = re.compile("复[检查验]|有效|到期|re-?inspect|valid|expir|next")
_PLACE = re.compile("车间|分厂|厂区|地点|location|workshop|plant$")
_NOT_THIS_INSPECTIONS = re.compile("上一?次|前次|历史|以往|复[检查]|措施|情况$|previous|prior|last|earlier|action")
_FINDINGS = ColumnDoubt(Message("This column seems to hold findings. Does it?"), ("finding", "defects"))


def find_results(plan: Plan) -> None:
    unknown = [each for each in plan.of("") if each.heading and not each.column.is_label]
    _number_sections(unknown)
    unknown = [each for each in unknown if not _may_be_verdicts(plan, each)]
    found = [each for each in unknown if not each.field and _holds_results(plan, each)]
    _complete_attributes(plan, found)
    _find_checklist(plan, [each for each in unknown if not each.field], [each for each in found if not each.field])


def find_findings(plan: Plan) -> None:
    """Takes a column as findings if it has a heading such as "Category A defects", and describes defects."""
    for each in plan.guessed(""):
        is_about_defects = ABOUT_DEFECTS.search(alphanumeric(each.heading)) and not _NOT_THIS_INSPECTIONS.search(
            caseless(each.heading)
        )
        if is_about_defects and each.contents.findings:
            each.field = "finding"


def doubt_or_ignore_rest(plan: Plan) -> None:
    lists_rows = bool(plan.of("finding", "defects", "result"))
    for each in plan.roles:
        is_field = each.field in (*INSPECTION_FIELDS, *MEASUREMENT_FIELDS) or not each.is_guess
        is_used = is_field and (lists_rows or each.field not in ITEM_FIELDS)
        if each.is_guess and _is_a_place(plan, each) and tells_cranes_apart(each, plan.local_numbers):
            each.field, each.doubt = "", ColumnDoubt(SEVERAL_OWNERS, ("owner", GROUP))
        elif each.field == "note" and each.is_guess and not plan.has_results and each.contents.findings:
            each.field, each.doubt = "", _FINDINGS
        elif not is_used and not each.doubt:
            each.doubt = _doubt(plan, each) if each.is_guess else None
            each.field = "" if each.doubt else "ignore"
        if each.doubt and heads_quantity(each):
            each.doubt = each.doubt._replace(offered=("measurement", *each.doubt.offered))


def find_item_names(plan: Plan) -> None:
    """Finds the column of item names if no heading says so: usually the only unknown column of words."""
    has_items = plan.region.is_form or (plan.of("section", "clause") and not plan.has_results)
    results = plan.of("result", "outcome") if has_items else plan.of("result")
    if all(each.column.is_label for each in results):
        return
    worded = [each for each in plan.of("") if each.contents.names and not each.column.is_label]
    if plan.of(*ITEM_FIELDS, "finding"):
        for each in worded:
            if each.contents.attributes and not plan.of("section"):
                each.field = "section"
            elif each.contents.parts and not plan.of("item_name") and each.contents.filled > 0.5 * len(plan.region):
                each.field = "item_name"
    elif len(worded) == 1:
        worded[0].field = "item_name"


def _may_be_verdicts(plan: Plan, each: Role) -> bool:
    """Whether the column may be the verdict: it is headed like one, or worded like one and unlike the items."""
    contents, vocabulary = each.contents, each.contents.vocabulary
    if plan.of("verdict", "outcome") or mentions_part(each.heading, vocabulary) or split_clause(each.heading)[0]:
        return False
    if _VERDICT.search(alphanumeric(each.heading)):
        return True
    if contents.share(lambda text: vocabulary.sounds_like_verdict(text) and any(map(str.isalpha, text))) <= 0.5:
        return False
    others = [other.contents for other in plan.roles if other is not each and _is_surely_results(other)]
    return bool(others) and all(contents.commonest_words.isdisjoint(other.commonest_words) for other in others)


def _holds_results(plan: Plan, each: Role) -> bool:
    contents = each.contents
    return (contents.results or contents.counts or _is_worded_as_results(plan, each)) and not contents.verdicts


def _is_worded_as_results(plan: Plan, each: Role) -> bool:
    """Whether it has the words of the sheet's legend, or of the table's other results, known or not."""
    others = {other.contents.commonest_words for other in plan.roles if other is not each and _is_surely_results(other)}
    words = set(plan.region.legend).union(*others)
    contents, vocabulary = each.contents, each.contents.vocabulary
    is_telling = contents.share(lambda text: not vocabulary.says_untested(text)) > 0
    return is_telling and contents.share(lambda text: bare_word(text) in words) > 0.9


def _is_surely_results(each: Role) -> bool:
    return each.field in RESULT_FIELDS or (not each.field and (each.contents.results or each.contents.counts))


def _number_sections(unknown: list[Role]) -> None:
    """B1 to B10, all of them and no more, are the sections of the 2008 rules."""
    codes = {alphanumeric(each.heading): each for each in unknown if "." not in each.heading}
    if all(f"b{number}" in codes for number in range(1, 11)) and "b11" not in codes:
        for number, attribute in enumerate(ATTRIBUTES, 1):
            codes[f"b{number}"].field = attribute


def _complete_attributes(plan: Plan, found: list[Role]) -> None:
    """If most of the ten attributes are headed clearly, assigns the rest by a keyword in their headings."""
    known = {each.field for each in plan.of(*ATTRIBUTES)}
    hints = {each: attribute_hinted(each.heading) for each in found}
    uses = Counter(hints.values())
    sure = {each: hint for each, hint in hints.items() if hint and hint not in known and uses[hint] == 1}
    if len(known) + len(sure) >= MOST_ATTRIBUTES and len(found) - len(sure) <= 2 and len(known) >= SMALLEST_CHECKLIST:
        for each, hint in sure.items():
            each.field = hint


def _find_checklist(plan: Plan, unknown: list[Role], found: list[Role]) -> None:
    """Takes several columns of results as a checklist's items. If there are few, each must name a part."""
    coded = {each for each in unknown if _CODE.fullmatch(alphanumeric(each.heading))}
    is_checklist = (
        len(found) + len(plan.of("item")) >= SMALLEST_CHECKLIST
        and len(plan.of(*ATTRIBUTES)) <= (len(found) if len(found) > 10 else min(len(found), SMALLEST_LEDGER - 1))
        and (not plan.region.is_form or plan.lists_items)
    )
    # Among many items, 随机资料 is just one item, and not the whole attribute of that name.
    are_few = is_checklist and len(plan.of(*ATTRIBUTES)) * 3 < len(found)
    for each in plan.guessed(*ATTRIBUTES):
        is_placed = each.column.heading.sections or "." in split_clause(each.heading)[0]
        is_under_section = is_placed and attribute_named(each.heading) and (is_checklist or plan.of("item"))
        if is_under_section or are_few:
            each.field, each.attribute = "item", each.field
    by_code = is_checklist and len(coded.intersection(found)) >= max(SMALLEST_CHECKLIST, 0.8 * len(found))
    for each in unknown:
        fits = each in found or (is_checklist and each.contents.states)
        wordless = each.contents.share(lambda text: text[0].isalpha()) < 0.5
        if split_clause(each.heading)[0]:
            is_item = fits or wordless or is_checklist
        else:
            is_item = each in coded and (fits or wordless) if by_code else is_checklist and fits
        each.field = "item" if is_item or (each in found and _is_of_a_part(plan, each)) else ""


def _is_of_a_part(plan: Plan, each: Role) -> bool:
    """Whether the column has results for a part. Not 油路 beside attributes: it may stand for a missing one."""
    hint = attribute_hinted(each.heading)
    may_be_attribute = hint and plan.of(*ATTRIBUTES) and not plan.of(hint)
    is_named = each.contents.states and is_part(each.heading, each.contents.vocabulary)
    return is_named and not (may_be_attribute or plan.lists_items)


def _is_a_place(plan: Plan, each: Role) -> bool:
    return each.field in ("", "ignore") and bool(_PLACE.search(alphanumeric(each.heading))) and not plan.of("owner")


def tells_cranes_apart(each: Role, local_numbers: list[Role]) -> bool:
    """Whether one crane number, such as 1#, appears with several values of this column, such as workshops."""
    places = each.column.cells
    numbers = [number.column.cells.codes[places.filled] for number in local_numbers if places.filled.any()]
    return any(combined_codes([codes, places.codes[places.filled]]).max() >= len(np.unique(codes)) for codes in numbers)


def _doubt_label(plan: Plan, each: Role) -> ColumnDoubt | None:
    """Asks about an unknown label with a result, unless it always passes and the form has a verdict (现场检验条件)."""
    if plan.of("verdict") and each.contents.share(each.contents.vocabulary.says_nothing_found) == 1:
        return None
    text = Message("This label seems to give a verdict or a result. Which is it?")
    return ColumnDoubt(text, ("verdict", "reinspection_result", "item"))


def _doubt(plan: Plan, each: Role) -> ColumnDoubt | None:
    if not each.contents.filled or each.field == "serial":
        return None
    heading = simplified(caseless(each.heading))
    if each.contents.dates:
        is_later = _LATER_DATE.search(heading) or (
            plan.of("date") and (each.field == "other_date" or each.column.is_label)
        )
        return (
            None if is_later else ColumnDoubt(Message("This column seems to hold dates. Which are they?"), DATE_FIELDS)
        )
    if not each.field and not plan.of("kind") and _names_kinds(each):
        return ColumnDoubt(Message("This column seems to say what kind of record each row is. Does it?"), ("kind",))
    return _doubt_results(plan, each, heading) or doubt_names(plan, each, heading)


def _names_kinds(each: Role) -> bool:
    """Whether the column names kinds of record. 维修 alone is not enough: it may be what was done about a defect."""
    return (
        each.contents.kinds > 0.5
        and each.contents.share(lambda text: kind_named(text) in (RecordKind.STATUTORY, RecordKind.SELF_CHECK)) > 0
    )


def _doubt_results(plan: Plan, each: Role, heading: str) -> ColumnDoubt | None:
    contents, is_label, vocabulary = each.contents, each.column.is_label, each.contents.vocabulary
    verdicts = contents.share(vocabulary.sounds_like_verdict)
    is_vague = heading_meaning(each.heading) == ("outcome", 2)
    is_beside_findings = is_vague and plan.of("finding")
    is_of_all = is_vague and _also_fills_clean_rows(plan, each)
    if is_beside_findings and not (contents.verdicts or is_of_all) and verdicts < 0.9:
        return None  # 处理意见 beside findings says what to do about them
    is_headed_so = is_of_all or (_VERDICT.search(alphanumeric(heading)) and (is_label or not plan.of("result")))
    is_worded_so = not contents.results and verdicts > 0.5
    if not plan.of("verdict") and (contents.verdicts or (not each.field and (is_headed_so or is_worded_so))):
        return ColumnDoubt(Message("This column seems to hold verdicts. Does it?"), ("verdict", "reinspection_result"))
    if is_label and (contents.results or contents.share(vocabulary.may_be_verdict) > 0.5):
        return _doubt_label(plan, each)
    is_like_others = not (is_label or each.field) and _is_worded_as_results(plan, each)
    if each.field != "other_date" and (
        contents.results or is_like_others or (contents.counts and plan.of(*RESULT_FIELDS))
    ):
        missing = [attribute for attribute in ATTRIBUTES if not plan.of(attribute)]
        offered = ("result",) if plan.of("item_name", "section") else (*missing, "item")
        return ColumnDoubt(Message("This column seems to hold results. Of what?"), (*offered, "verdict"))
    if (contents.findings or each.field in ITEM_FIELDS) and not plan.has_results:
        return _FINDINGS
    if not each.field and not is_label and contents.lists_attributes:
        text = Message("This column seems to list attributes. Which are they?")
        return ColumnDoubt(text, ("finding", "not_applicable", "not_tested"))
    return None


def _also_fills_clean_rows(plan: Plan, each: Role) -> bool:
    """Whether the column has few words and also fills rows with no finding, as verdicts do: Green tag, Red tag."""
    is_nothing = each.contents.vocabulary.says_nothing_found
    if each.contents.distinct > FEW_WORDS or (each.contents.distinct == 1 and not each.column.is_label):
        return False
    sound = np.all([~cells.filled | cells.each(is_nothing) for cells in plan.cells("finding")], axis=0)
    return bool((sound & each.column.cells.filled & ~each.column.cells.each(is_nothing)).any())


def doubt_names(plan: Plan, each: Role, heading: str) -> ColumnDoubt | None:
    """Asks about a column that may be the report number, crane or owner that the table lacks."""
    contents, cranes, is_unknown = each.contents, plan.of(*CRANE_FIELDS), not each.field
    is_numbered = is_unknown and contents.codes and _NUMBER_OF_SOMETHING.search(heading)
    is_one_each = contents.distinct > 0.9 * contents.filled or each.column.is_label or plan.of("finding", "result")
    may_be_report = is_unknown and cranes and contents.numbers_reports and not contents.long_codes and is_one_each
    if _REPORT.search(heading) if is_numbered else may_be_report:
        text = Message("This column seems to hold report numbers. Does it?")
        return None if plan.of("report_no") else ColumnDoubt(text, ("report_no",))
    is_surer = contents.long_codes and not any(other.contents.long_codes for other in plan.of("equipment_code"))
    is_likely = is_numbered or (is_unknown and contents.recurring_codes)
    if (is_surer and (is_unknown or not cranes)) or (is_likely and not cranes):
        return ColumnDoubt(Message("This column seems to hold codes of cranes. Does it?"), CRANE_FIELDS)
    if is_unknown and contents.firms and not plan.of("owner"):
        return ColumnDoubt(
            Message("This column seems to name firms. Are they the cranes' owners?"), ("owner", "maker", GROUP)
        )
    return None
