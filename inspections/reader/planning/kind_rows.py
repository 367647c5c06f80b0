"""The rows of a breakdown log, a register or a sheet of measurements: which are records, and of what kind."""

import re

import numpy as np

from inspections.language.headings.other_kinds import (
    ASKS_IF_BREAKDOWN,
    NO,
    NO_BREAKDOWN,
    OF_A_FAULT,
    OF_WORK,
    PLANNED,
    PLANNED_WORK,
    UNPLANNED,
    YES,
)
from inspections.language.headings.patterns import FIRM, LOCATION_LABEL
from inspections.language.record_kinds import RecordKind
from inspections.reader.answers import SheetAnswers
from inspections.reader.context import Context
from inspections.reader.fields import CRANE_FIELDS
from inspections.reader.plan import Plan
from inspections.reader.planning.cancelled_rows import CANCELLED, cancelled
from inspections.reader.planning.non_record_rows import filled_counts, lone_texts, numbers_columns
from inspections.reader.planning.section_rows import add_column, first_cells, owner_and_date_rows
from inspections.tabular.grid import Column, combined_codes, last_marked
from inspections.tabular.text import alphanumeric, bare_word, caseless, simplified, spaceless
from qizhongjixie.messages import Message

NO_RECORD = Message("holds no record")
NO_FAULT = Message("says that there was no breakdown")

_CONTENT = ("mechanism", "part", "description", "action", "downtime", "end_time", "measurement", "finding", "defects")
_CODE = re.compile(r"(?=.*\d)[\w#/. -]{1,30}")
_PLACE = re.compile(r".{1,20}(车间|厂|区|工段|部|库)|.{0,30}\b(plant|shop|workshop|bay|mill|yard|area)\b.{0,10}")
_WORK_CODE = re.compile(r"[A-Za-z]{1,4}[- ]?\d{1,3}|[A-Z]{1,4}|\d{1,4}")
_NUMBERING = re.compile(r"^[(（]?[一二三四五六七八九十\d]{1,2}[、.)）] ?")


def set_other_rows_aside(plan: Plan, context: Context) -> None:
    """Sets aside subtitles, remarks, empty numbered rows, and rows that are cancelled or report no breakdown."""
    region, length = plan.region, len(plan.region)
    alone = filled_counts(plan.roles, length) == 1
    has_crane = filled_counts(plan.of(*CRANE_FIELDS, "crane_name"), length) > 0
    has_content = filled_counts(plan.of(*_CONTENT, ""), length) > 0
    if plan.table_kind is RecordKind.REGISTER:
        empty = ~has_crane | (alone & ~lone_texts(plan, alone, _CODE.fullmatch) & (alone.mean() < 0.5))
    elif plan.table_kind is RecordKind.MEASUREMENT:
        empty = ~has_content | (alone & ~lone_texts(plan, alone, lambda text: text[:1].isdigit()))
    else:
        empty = alone | ~(has_content | has_crane)
    if region.is_form:
        empty &= ~has_content
    empty[0] |= numbers_columns(region)
    subtitles = owner_and_date_rows(plan, alone) | _place_rows(plan, alone)
    wanted, spare = np.isin(region.lines, context.read_lines), np.zeros(length, bool)
    for rows, claim, reason in (
        (subtitles, "title", None),
        (cancelled(plan, ~has_content & (plan.table_kind is not RecordKind.REGISTER)), "cancelled", CANCELLED),
        (empty, "remark", NO_RECORD),
        (_without_fault(plan), "remark", NO_FAULT),
    ):
        plan.set_aside(rows & ~spare & ~wanted, claim, reason)
        if claim == "cancelled" and plan.table_kind is not RecordKind.MEASUREMENT and (rows & ~spare & ~wanted).any():
            plan.voided = plan.only(rows & ~spare & ~wanted)
        spare |= rows & ~wanted
    if spare.any():
        plan.keep(~spare)


def name_cranes(plan: Plan) -> None:
    """In a row that has no code, the everyday name serves as one."""
    texts = plan.identity.texts
    has_code = np.any([texts[field].filled for field in CRANE_FIELDS], axis=0)
    for names in [] if has_code.all() else plan.cells("crane_name"):
        named = Column(np.where(has_code, 0, names.codes), names.texts).without(names.codes_of("/-无"))
        texts["equipment_code"] = Column.first_filled([texts["equipment_code"], named])


def records_of_rows(plan: Plan) -> np.ndarray:
    """Each row's record number. A crane's measurements with the same day, report and verdict share one."""
    identity, rows = plan.identity, np.arange(len(plan.region))
    if plan.table_kind is not RecordKind.MEASUREMENT:
        return rows
    days = identity.dates["date"]
    keys = [identity.texts[field].codes for field in ("report_no", *CRANE_FIELDS, "owner", "verdict")]
    day_codes = np.unique(days.view(np.int64), return_inverse=True)[1]
    return combined_codes([*keys, day_codes, np.where(identity.named & ~np.isnat(days), 0, rows + 1)])


def settle_row_kinds(plan: Plan, answers: SheetAnswers) -> None:
    """Sets each row's kind of record. Planned maintenance in a breakdown log counts as a self-check."""
    plan.kinds, plan.kind_words = Column.repeated(str(plan.table_kind), len(plan.region)), {}
    if plan.table_kind is not RecordKind.BREAKDOWN:
        return
    cells, heading = (
        plan.identity.texts["kind"].compact(),
        "".join(alphanumeric(each.heading) for each in plan.of("kind")),
    )
    said = {spaceless(word): kind for word, kind in [*plan.memory.kinds.items(), *answers.kinds.items()]}
    kinds = [said.get(spaceless(text)) or _kind_of(text, heading) for text in cells.texts]
    unknown = [text for text, kind in zip(cells.texts, kinds, strict=True) if text and not kind]
    if RecordKind.SELF_CHECK in kinds and not OF_A_FAULT.search(heading):
        plan.kind_words = dict.fromkeys(unknown, "")
    elif OF_WORK.search(heading):  # each firm gives PM01 and PM02 its own meanings
        plan.kind_words = dict.fromkeys(filter(_WORK_CODE.fullmatch, unknown), "")
    is_planned = np.array([kind not in ("", RecordKind.BREAKDOWN) for kind in kinds])[cells.codes]
    is_silent = np.array([not kind for kind in kinds])[cells.codes]
    for texts in (plan.cells("description") or plan.cells("action"))[:1]:
        is_planned |= is_silent & _says(texts, PLANNED_WORK)
    plan.kinds = Column.of([RecordKind.BREAKDOWN.value, RecordKind.SELF_CHECK.value], is_planned.astype(np.uint8))


def _kind_of(text: str, heading: str) -> str:
    spelt = alphanumeric(simplified(text))
    if ASKS_IF_BREAKDOWN.fullmatch(heading):
        return RecordKind.SELF_CHECK if bare_word(text) in NO else RecordKind.BREAKDOWN if text else ""
    if PLANNED.search(heading) and not UNPLANNED.search(heading) and bare_word(text) in YES | NO:
        return RecordKind.SELF_CHECK if bare_word(text) in YES else RecordKind.BREAKDOWN
    return RecordKind.BREAKDOWN if UNPLANNED.search(spelt) else RecordKind.SELF_CHECK if PLANNED.search(spelt) else ""


def _says(cells: Column, phrase: re.Pattern[str]) -> np.ndarray:
    """Marks the cells that are exactly `phrase`. One search covers all distinct texts, as there may be a million."""
    whole = "\0".join(cells.texts.tolist()).lower()
    for sign in " .。-\n":
        whole = whole.replace(sign, "")
    found = {match[1] for match in re.finditer(f"\0({phrase.pattern})(?=\0|$)", whole)}
    codes = [code for code, text in enumerate(whole.split("\0")) if text in found] if found else []
    return np.isin(cells.codes, codes)


def _without_fault(plan: Plan) -> np.ndarray:
    """Marks the rows of a daily log that say there was no fault, such as 无故障."""
    rows = np.zeros(len(plan.region), bool)
    for cells in plan.cells("description")[:1]:
        rows = _says(cells, NO_BREAKDOWN) | cells.holds(["无", "none", "nil"])
    for cells in plan.cells("part", "downtime", "end_time") if rows.any() else ():
        rows &= ~cells.filled | cells.holds(["0", "/", "-", "无", "none", "nil", "n/a"])
    return rows


def _place_rows(plan: Plan, alone: np.ndarray) -> np.ndarray:
    """A row such as 一、炼钢车间 gives the workshop of the rows under it."""
    if not alone[0] or plan.of("location") or any(each.column.is_label for each in plan.of("owner")):
        return np.zeros_like(alone)
    found = lone_texts(plan, alone, lambda text: _PLACE.fullmatch(caseless(text)) or FIRM.fullmatch(caseless(text)))
    if found[0]:
        places = first_cells(plan.region).take(last_marked(found)).compact()
        add_column(plan, LOCATION_LABEL, places.mapped(lambda text: _NUMBERING.sub("", text)), "location")
    return found & found[0]
