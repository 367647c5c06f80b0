"""Columns whose headings are not in the vocabulary: results by their cells, else a question, else ignored."""

import re
from collections import Counter

from inspections.catalogue.attributes import ATTRIBUTES
from inspections.sheets.columns import ANSWERED, ITEM_FIELDS, RESULT_FIELDS, Assigned, Assignment, Doubt
from inspections.sheets.fields import CRANE_FIELDS, FIELD_NAMES
from inspections.sheets.headings import attribute_hinted, split_clause
from inspections.sheets.records import DATE_FIELDS
from inspections.sheets.text import letters
from qizhongjixie.messages import Message

SMALLEST_CHECKLIST = 3
SMALLEST_LEDGER = 5
MOST_ATTRIBUTES = 8  # of the ten: a table with so many is a ledger of them

_CODE = re.compile(r"[a-z]{0,4}\d{1,4}[a-z]?")


def find_results(assignment: Assignment) -> None:
    unknown = [each for each in assignment.of("") if each.heading and not each.column.is_label]
    _number_sections(unknown)
    found = [each for each in unknown if not each.field and _holds_results(each)]
    _complete_attributes(assignment, found)
    _find_checklist(
        assignment, [each for each in unknown if not each.field], [each for each in found if not each.field]
    )


def doubt_or_ignore_rest(assignment: Assignment) -> None:
    lists_rows = bool(assignment.of("finding", "result"))
    for each in assignment.all:
        is_used = each.field in FIELD_NAMES and (lists_rows or each.field not in (*ITEM_FIELDS, "note"))
        if not is_used and not each.doubt:
            each.doubt = None if each.rank == ANSWERED else _doubt(assignment, each)
            each.field = "" if each.doubt else "ignore"
        elif each.field == "note" and assignment.of(*RESULT_FIELDS):
            each.field = "ignore"


def find_item_names(assignment: Assignment) -> None:
    """Results must be of something: of the one unknown column of words, if none is headed as items."""
    results = assignment.of("result", "outcome") if assignment.source.is_form else assignment.of("result")
    if any(not each.column.is_label for each in results) and not assignment.of(*ITEM_FIELDS, "finding"):
        worded = [each for each in assignment.of("") if each.contents.names and not each.column.is_label]
        if len(worded) == 1:
            worded[0].field = "item_name"


def _holds_results(each: Assigned) -> bool:
    return (each.contents.results or each.contents.counts) and not each.contents.verdicts


def _number_sections(unknown: list[Assigned]) -> None:
    """B1 to B10, all of them and no more, are the sections of the 2008 rules."""
    codes = {letters(each.heading): each for each in unknown if "." not in each.heading}
    if all(f"b{number}" in codes for number in range(1, 11)) and "b11" not in codes:
        for number, attribute in enumerate(ATTRIBUTES, 1):
            codes[f"b{number}"].field = attribute


def _complete_attributes(assignment: Assignment, found: list[Assigned]) -> None:
    """In a table of about ten results that nearly all name an attribute, one telling word names the rest."""
    known = {each.field for each in assignment.of(*ATTRIBUTES)}
    hints = {each: attribute_hinted(each.heading) for each in found}
    uses = Counter(hints.values())
    sure = {each: hint for each, hint in hints.items() if hint and hint not in known and uses[hint] == 1}
    if len(known) + len(sure) >= MOST_ATTRIBUTES and len(found) - len(sure) <= 2 and len(known) >= SMALLEST_CHECKLIST:
        for each, hint in sure.items():
            each.field = hint


def _find_checklist(assignment: Assignment, unknown: list[Assigned], found: list[Assigned]) -> None:
    """Several columns of results are a checklist. A few beside the attributes are left to be asked about."""
    coded = {each for each in unknown if _CODE.fullmatch(letters(each.heading))}
    is_checklist = (
        len(found) + len(assignment.of("item")) >= SMALLEST_CHECKLIST
        and len(assignment.of(*ATTRIBUTES)) <= (len(found) if len(found) > 10 else min(len(found), SMALLEST_LEDGER - 1))
        and (not assignment.source.is_form or assignment.lists_items)
    )
    by_code = is_checklist and len(coded.intersection(found)) >= max(SMALLEST_CHECKLIST, 0.8 * len(found))
    for each in unknown:
        fits = _holds_results(each)
        wordless = each.contents.share(lambda text: text[0].isalpha()) < 0.5
        if split_clause(each.heading)[0]:
            is_item = fits or wordless or is_checklist
        else:
            is_item = each in coded and (fits or wordless) if by_code else is_checklist and fits
        each.field = "item" if is_item else ""


def _doubt(assignment: Assignment, each: Assigned) -> Doubt | None:
    contents = each.contents
    if not contents.filled or each.field == "serial" or (each.field == "note" and assignment.has_results):
        return None
    if contents.dates and (not assignment.of("date") or each.field != "other_date"):
        return Doubt(Message("This column seems to hold dates. Which are they?"), DATE_FIELDS)
    if contents.verdicts and not assignment.of("verdict"):
        return Doubt(Message("This column seems to hold verdicts. Does it?"), ("verdict", "reinspection_result"))
    if each.field != "other_date" and (contents.results or (contents.counts and assignment.of(*RESULT_FIELDS))):
        missing = [attribute for attribute in ATTRIBUTES if not assignment.of(attribute)]
        offered = ("result",) if assignment.of("item_name", "section") else (*missing, "item")
        return Doubt(Message("This column seems to hold results. Of what?"), (*offered, "verdict"))
    if contents.findings or (each.field in ITEM_FIELDS and not assignment.has_results):
        return Doubt(Message("This column seems to hold findings. Does it?"), ("finding", "note"))
    if (contents.long_codes or (not each.field and contents.recurring_codes)) and not assignment.of(*CRANE_FIELDS):
        return Doubt(Message("This column seems to hold codes of cranes. Does it?"), CRANE_FIELDS)
    return None
