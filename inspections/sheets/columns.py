"""What each column holds: by the user's answer, else by its heading, else by its cells."""

import re
from dataclasses import dataclass

import numpy as np

from inspections.catalogue.attributes import ATTRIBUTES
from inspections.sheets.answers import by_key
from inspections.sheets.contents import Contents
from inspections.sheets.fields import CRANE_FIELDS, FIELD_NAMES, NAMING_FIELDS
from inspections.sheets.grid import combined_codes, last_marked
from inspections.sheets.headings import attribute_named, heading_meaning, split_clause
from inspections.sheets.inquiry import Inquiry
from inspections.sheets.records import DATE_FIELDS, TEXT_FIELDS
from inspections.sheets.source import Source, SourceColumn
from inspections.sheets.text import letters, squeezed
from qizhongjixie.messages import Message

IDENTITY_FIELDS = (*TEXT_FIELDS, *DATE_FIELDS)
RESULT_FIELDS = ("item", *ATTRIBUTES)
ANSWERED = -1  # the rank of the user's own word
SMALLEST_CHECKLIST = 3

_CODE = re.compile(r"[a-z]{0,4}\d{1,4}[a-z]?")


@dataclass
class Assigned:
    """`field` is "" while unsettled, and a meaning of headings.py until the cells have been looked at."""

    column: SourceColumn
    contents: Contents
    field: str
    rank: int = 0
    attribute: str = ""  # that of the section above it
    doubt: tuple[Message, tuple[str, ...]] | None = None  # the question to ask, and the fields that it offers


class Assignment:
    """The columns of one source, each with its field."""

    def __init__(self, source: Source, inquiry: Inquiry) -> None:
        self.source = source
        answered = by_key(inquiry.answers.columns)
        self.all = [_by_heading(column, answered) for column in source.columns]
        self._number_sections()
        self._settle_vague_headings()
        self._find_checklist()
        self._settle_identity()
        self._settle_outcomes()
        for field in IDENTITY_FIELDS:
            self._keep_surest(field)
        self._settle_rest()

    def of(self, *fields: str) -> list[Assigned]:
        return [each for each in self.all if each.field in fields]

    def one(self, field: str) -> SourceColumn | None:
        return next((each.column for each in self.of(field)), None)

    def keep(self, rows: np.ndarray) -> None:
        self.source = self.source.keep(rows)
        for each, column in zip(self.all, self.source.columns, strict=True):
            each.column = column

    @property
    def has_results(self) -> bool:
        return bool(self.of(*RESULT_FIELDS, "finding", "result"))

    def ask(self, inquiry: Inquiry) -> None:
        for each in self.all:
            if each.doubt:
                text, fields = each.doubt
                labels = {field: FIELD_NAMES[field] for field in (*fields, "ignore")}
                inquiry.ask_entry("columns", each.column.key, text, labels, [self.source.heading_place(each.column)])

    def _number_sections(self) -> None:
        """B1 to B10, all of them and no more, are the sections of the 2008 rules."""
        codes = {letters(each.column.heading.text): each for each in self.of("")}
        numbered = [codes.get(f"b{number}") for number in range(1, 11)]
        if all(numbered) and "b11" not in codes and not any("." in each.column.key for each in numbered if each):
            for each, attribute in zip(filter(None, numbered), ATTRIBUTES, strict=True):
                each.field = attribute

    def _settle_vague_headings(self) -> None:
        for each in self.of("category"):
            contents = each.contents
            guesses = {"section": contents.attributes, "kind": contents.kinds, "equipment_type": contents.crane_types}
            each.field, each.rank = next((field for field, fits in guesses.items() if fits), ""), 2
        for each in self.of("kind", "item_name", "section"):
            if each.rank != ANSWERED and each.contents.attributes:
                each.field = "section"
        for each in self.of("id", "serial", "item_name"):
            if each.rank != ANSWERED and each.contents.clauses and not each.column.is_label:
                each.field = "clause"
            elif each.rank != ANSWERED and each.contents.filled and each.contents.serial:
                each.field = "ignore"
        for each in self.of("requirement"):
            each.field = "ignore" if self.of("item_name") else "item_name"
        for each in self.of("description"):
            lists_items = self.of("outcome", "result") and not each.contents.findings and not self.of(*RESULT_FIELDS)
            if (
                lists_items
                and not self.of("item_name", "finding")
                and (self.source.is_form or self.of("clause", "section"))
            ):
                each.field = "item_name"
            else:
                each.field = "finding" if each.contents.findings and not self.of("finding") else "note"

    def _find_checklist(self) -> None:
        """Columns of results under headings that are not known. A few among the ten attributes are asked about."""
        unknown = [each for each in self.of("") if each.column.heading.text and not each.column.is_label]
        coded = [each for each in unknown if _CODE.fullmatch(letters(each.column.heading.text))]
        found = [each for each in unknown if each.contents.results or each.contents.counts]
        found_ids = set(map(id, found))
        mostly_coded = sum(id(each) in found_ids for each in coded) >= max(SMALLEST_CHECKLIST, 0.8 * len(found))
        is_checklist = len(found) + len(self.of("item")) >= SMALLEST_CHECKLIST
        is_checklist &= len(self.of(*ATTRIBUTES)) < min(5, len(found) + 1) and not self.source.is_form
        for each in unknown:
            heading, contents = each.column.heading.text, each.contents
            fits = id(each) in found_ids and not contents.verdicts
            sparse = (
                not contents.filled or contents.share(lambda text: not text[0].isalnum() or text[0].isdigit()) > 0.5
            )
            if split_clause(heading)[0] and (fits or sparse or is_checklist):
                each.field = "item"
            elif is_checklist and mostly_coded:
                each.field = "item" if _CODE.fullmatch(letters(heading)) and (fits or sparse) else ""
            elif is_checklist and fits:
                each.field = "item"

    def _settle_identity(self) -> None:
        for each in self.of("crane_name"):
            numbered = each.contents.share(lambda text: any(map(str.isdigit, text))) > 0.8
            is_number = numbered and not self.of(*CRANE_FIELDS, "crane")
            each.field, each.rank = "crane" if is_number else "equipment_type", 3
        for each in sorted(self.of("crane"), key=lambda each: each.rank):
            # 1# is a different crane at each owner.
            local = self.of("owner") and each.contents.share(lambda text: len(text) < 10) > 0.5
            each.field = "internal_no" if local or self.of("equipment_code") else "equipment_code"
            each.rank += 2
        for each in self.of("id"):
            contents = each.contents
            # In a list of findings, a number that never repeats may be the finding's own.
            per_inspection = self.of(*RESULT_FIELDS) or each.column.is_label or contents.distinct < contents.filled
            usable = per_inspection or not self.of(*CRANE_FIELDS)
            each.field = "equipment_code" if contents.long_codes else "report_no" if usable else "ignore"
            each.rank = 4

    def _settle_outcomes(self) -> None:
        """ "Result" is an item's where the rows are items, and otherwise the inspection's."""
        lists_items = self.of("item_name", "section", "clause") and not self.of(*RESULT_FIELDS)
        for each in self.of("outcome"):
            of_item = lists_items and not each.column.is_label and not each.contents.verdicts
            if of_item and not self.source.is_form:
                alone = not self.of("finding", "result") and each.contents.results and each.rank > 0
                of_item = self._varies_within_inspections(each) or alone
            each.field = "result" if of_item and (each.contents.results or each.rank < 2) else "verdict"
            each.rank += 1
        for each in self.of("verdict"):
            vague = each.rank > 2 and not each.contents.verdicts and not each.contents.plain_results
            if vague or (self.source.is_form and not each.column.is_label and each.rank > 0):
                each.field = ""

    def _varies_within_inspections(self, each: Assigned) -> bool:
        keys = [key.column.cells for key in self.of(*NAMING_FIELDS, "date")]
        if not keys:
            return True
        named = np.any([key.filled for key in keys], axis=0)
        head = last_marked(named)
        groups = combined_codes([key.codes[head] for key in keys])[each.column.cells.filled]
        pairs = combined_codes([groups, each.column.cells.codes[each.column.cells.filled]])
        return bool(len(pairs) and pairs.max() + 1 > 1.05 * len(np.unique(groups)))

    def _keep_surest(self, field: str) -> None:
        rivals = sorted(self.of(field), key=lambda each: (each.rank != ANSWERED, not each.contents.filled, each.rank))
        for each in rivals[1:]:
            each.field = "ignore"
            tied = each.rank == rivals[0].rank and each.contents.filled
            ours, theirs = each.column.cells, rivals[0].column.cells
            if tied and each.column.is_label and not (ours.filled & theirs.filled).any():
                each.field = field  # forms that word one label differently
            elif tied and not np.array_equal(ours.cells(), theirs.cells()):
                text = Message(
                    'This column and "%(other)s" both seem to hold the same thing: %(field)s.',
                    other=rivals[0].column.key,
                    field=FIELD_NAMES[field],
                )
                each.field, each.doubt = "", (text, () if each.rank == ANSWERED else (field,))

    def _settle_rest(self) -> None:
        lists_rows = bool(self.of("finding", "result"))
        for each in self.all:
            understood = each.field in FIELD_NAMES and (
                lists_rows or each.field not in ("note", "item_name", "clause", "section")
            )
            if not understood and not each.doubt:
                each.doubt = None if each.rank == ANSWERED else self._doubt(each)
                each.field = "" if each.doubt else "ignore"
            elif each.field == "note" and self.of(*RESULT_FIELDS):
                each.field = "ignore"

    def _doubt(self, each: Assigned) -> tuple[Message, tuple[str, ...]] | None:
        contents = each.contents
        if not contents.filled or each.field == "serial" or (each.field == "note" and self.has_results):
            return None
        if contents.dates and (not self.of("date") or each.field != "other_date"):
            return Message("This column seems to hold dates. Which are they?"), DATE_FIELDS
        if contents.verdicts and not self.of("verdict"):
            return Message("This column seems to hold verdicts. Does it?"), ("verdict", "reinspection_result")
        if each.field != "other_date" and (contents.results or (contents.counts and self.of(*RESULT_FIELDS))):
            missing = [attribute for attribute in ATTRIBUTES if not self.of(attribute)]
            offered = ("result", "verdict") if self.of("item_name", "section") else (*missing, "item", "verdict")
            return Message("This column seems to hold results. Of what?"), offered
        if contents.findings or (each.field in ("item_name", "clause", "section") and not self.has_results):
            return Message("This column seems to hold findings. Does it?"), ("finding", "note")
        if contents.long_codes and not self.of(*CRANE_FIELDS):
            return Message("This column seems to hold codes of cranes. Does it?"), CRANE_FIELDS
        return None


def _by_heading(column: SourceColumn, answered: dict[str, str]) -> Assigned:
    heading, contents = column.heading, Contents(column.cells)
    attribute = next(filter(None, map(attribute_named, heading.sections)), "")
    for name in (column.key, heading.text, f"[{heading.letter}]"):
        if field := answered.get(squeezed(name)):
            return Assigned(column, contents, field, ANSWERED, attribute)
    field, rank = heading_meaning(heading.text)
    if not field and heading.sections and not attribute:
        field, rank = heading_meaning(heading.sections[-1] + heading.text)
    if attribute:
        field = _under_section(
            "" if split_clause(heading.text)[0] and field in ATTRIBUTES else field, attribute, contents
        )
    elif field not in (
        *ATTRIBUTES,
        "outcome",
        "verdict",
        "result",
        "reinspection_result",
        "finding",
        "note",
        "description",
    ):
        # 额定起重量 or 起升高度 over ticks and crosses is an item.
        asks_whether = heading.text.startswith("是否") or re.search("整改|复[检查]|审|处理|状态", heading.text)
        field = "" if contents.plain_results and not asks_whether and not column.is_label else field
    elif field == "finding" and contents.filled and (contents.small_numbers and contents.share(lambda t: t == "0") > 0):
        field = "ignore"  # how many there were
    return Assigned(column, contents, field, rank, attribute)


def _under_section(field: str, attribute: str, contents: Contents) -> str:
    if field in (attribute, "outcome", "result"):
        return "verdict" if contents.verdicts else attribute
    is_other = field and field not in ATTRIBUTES and not contents.plain_results
    return field if is_other else "item"
