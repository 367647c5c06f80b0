"""Looks in a table's columns for text that may report a defect, but did not become a finding."""

import re

import numpy as np

from inspections.language.headings.groupings import usual_grouping
from inspections.language.headings.meanings import attribute_named, heading_meaning
from inspections.language.headings.other_kinds import OUT_OF_USE
from inspections.language.marks import has_empty_box
from inspections.language.matcher.possible_defects import Concern, Kind
from inspections.language.measurements.quantities import known_quantities
from inspections.language.record_kinds import RecordKind
from inspections.language.vocabulary import STATE_READINGS
from inspections.reader.audit.possible_defects import ByCode, names_earlier_defects, without_empty
from inspections.reader.audit.questions import Auditor
from inspections.reader.book import Cell
from inspections.reader.executor.parts import Part
from inspections.reader.executor.replacements import tells_of_replacement
from inspections.reader.fields import MEASUREMENT_FIELDS, NAMING_FIELDS
from inspections.reader.plan import ANSWERED, ITEM_FIELDS, RESULT_FIELDS, Role
from inspections.reader.planning.kept_columns import kept_as
from inspections.reader.planning.measured_columns import heads_quantity
from inspections.reader.source_column import cites_files
from inspections.tabular.grid import Column
from inspections.tabular.questions import MOST_QUESTIONS
from inspections.tabular.text import alphanumeric, shortened
from qizhongjixie.messages import Message

MOST_TEXTS_OF_A_CATEGORY = 8
_TICKED = re.compile("[☑■☒][^□☐]*")
_BRACKETED = re.compile(r"[(（\[【](.*?)[)）\]】]")
_OF_WEAR = re.compile("磨损|超标|超限|接近|偏[小细大]|报废|更换|wear|worn|limit|discard|replac", re.IGNORECASE)
_OF_DAMAGE = re.compile("断|裂|变形|锈|腐蚀|松|扭|broken|crack|corro|rust|kink|loose|crush", re.IGNORECASE)
DROPPED = ("ignore", "note")


def check_dropped_columns(auditor: Auditor) -> None:
    for part in auditor.outcome.parts:
        if part.plan.table_kind is RecordKind.BREAKDOWN:
            continue  # every row is a fault already, so any of its cells may mention one
        for role in part.plan.roles:
            if not _is_settled(part, role) and (rows := _unexplained_rows(auditor, part, role)).any():
                _ask(auditor, part, role, rows)


def _is_settled(part: Part, role: Role) -> bool:
    heading = role.column.heading
    if role.field in ("use_status", *MEASUREMENT_FIELDS) or (part.plan.table_kind and role.field == "verdict"):
        return role.field != "replacement"
    if role.field == "ignore" and any(map(names_earlier_defects, (heading.text, *heading.sections))):
        return True
    if role.field == "ignore" and heading_meaning(heading.text).name == "as_written" and part.plan.of("finding"):
        return True
    if role.field == "ignore" and cites_files(role):
        return True
    is_kept = role.field == "defects" or (role.column.is_label and role in part.results.kept)
    return is_kept or (role.field in DROPPED and role.rank == ANSWERED)


def _unexplained_rows(auditor: Auditor, part: Part, role: Role) -> np.ndarray:
    cells, meaning = role.column.cells, heading_meaning(role.heading).name
    if (kept := part.results.kept.get(role)) is not None:
        cells = Column(np.where(kept, 0, cells.codes), cells.texts)
    if part.plan.table_kind and role.field in ("note", "replacement"):
        cells = cells.mapped(_without_history)
    concerns = _concerns_in(auditor, part, role, cells)
    if part.plan.table_kind is RecordKind.MEASUREMENT:
        concerns = _beyond_values(part, concerns)
    failures = auditor.suspects.failures(cells) if role.field in DROPPED else set()
    rows = np.zeros(len(cells), bool)
    if not concerns and not failures:
        return rows
    loosely = (role.field in DROPPED and meaning in ("action", "outcome")) or role.field in (
        "reinspection_result",
        "status",
    )
    suspects = np.flatnonzero(np.isin(cells.codes, [*concerns, *failures]))
    for row in np.intersect1d(suspects, part.firsts) if role.column.is_label else suspects:
        owners, found = [int(part.inspection_of[row])], concerns.get(cells.codes[row])
        is_explained = auditor.evidence.explains(found, owners, loosely) if found else auditor.went_badly(owners)
        rows[row] = not is_explained and role.column.cell(row) not in auditor.context.cells
    return rows


def _without_history(note: str) -> str:
    """The note without its clauses about a replaced part or a scrapped crane, which are not defects."""
    clauses = re.split("[,，;；。]", note)
    return "，".join(
        each for each in clauses if not (tells_of_replacement(each) or OUT_OF_USE.fullmatch(alphanumeric(each)))
    )


def _beyond_values(part: Part, concerns: ByCode) -> ByCode:
    """Drops remarks such as 磨损超标 about a part that the sheet measures: the value shows that already."""
    known = known_quantities()
    items = {"", *(known[key].item for frame in part.measured.frames for key in frame["quantity"].unique() if key)}

    def is_shown(concern: Concern) -> bool:
        return concern.item in items and bool(_OF_WEAR.search(concern.text)) and not _OF_DAMAGE.search(concern.text)

    return without_empty({code: [each for each in found if not is_shown(each)] for code, found in concerns.items()})


def _concerns_in(auditor: Auditor, part: Part, role: Role, cells: Column) -> ByCode:
    vocabulary, suspects, meaning = auditor.vocabulary, auditor.suspects, heading_meaning(role.heading).name
    meaning = meaning or usual_grouping(role.heading)
    if role.field in (*RESULT_FIELDS, "result"):
        return _beside_results(auditor, part, cells)
    texts = suspects.texts_with_concerns(cells)
    if role.field == "verdict":
        unknown = {code: vocabulary.concerns(text) for code, text in texts.items() if vocabulary.gravity(text) < 0}
        return unknown | _after_boxes(auditor, texts)
    if (role.field == "section" and role.contents.attributes) or (role.field == "clause" and role.contents.clauses):
        others = {
            code: " ".join(_BRACKETED.findall(text)) if attribute_named(text) else text for code, text in texts.items()
        }
        # One unknown sentence among the sections is suspect. Several are just the sheet's own section names.
        is_odd = sum(map(bool, others.values())) == 1
        return without_empty({code: suspects.concerns(text, Kind.DEFECT, is_odd) for code, text in others.items()})
    if role.field in ITEM_FIELDS or meaning in ("requirement", "item_name"):
        return _among_items(auditor, part, cells, texts)
    if role.field in ("note", "finding"):
        # In a remark beside an item, a bare part name or a measurement is normal.
        least = Kind.REMEDY if part.plan.table_kind or part.plan.of("result", *ITEM_FIELDS) else Kind.FAINT
        return without_empty(
            {code: [each for each in vocabulary.concerns(text) if each.kind >= least] for code, text in texts.items()}
        )
    # A few values that fill the column, such as 司机室操作 and 遥控操作, are categories and not defects.
    cells = cells.take(part.firsts) if role.column.is_label else cells
    is_category = len(texts) <= MOST_TEXTS_OF_A_CATEGORY and cells.counts[list(texts)].sum() > max(len(cells) / 2, 3)
    least = Kind.REMEDY if role.field == "ignore" and meaning in ("", "action") and not is_category else Kind.DEFECT
    least = Kind.HARM if role.field in NAMING_FIELDS else least  # a code should have no words at all
    is_rare = (cells.counts < 3) | (least is Kind.REMEDY)
    return without_empty(
        {code: suspects.concerns(text, least, is_rare[code] and not is_category) for code, text in texts.items()}
    )


def _beside_results(auditor: Auditor, part: Part, cells: Column) -> ByCode:
    """Possible defects in a column of results: in the remark after a result word, or in a description."""
    assert part.plan.legend
    concerns = {}
    for code in np.flatnonzero(cells.counts).tolist():
        word = part.plan.legend.read(text := cells.texts[code])
        concerns[code] = auditor.suspects.concerns(word.remark if word.reading in STATE_READINGS else text, Kind.HARM)
    return without_empty(concerns) | _after_boxes(auditor, auditor.suspects.texts_with_concerns(cells))


def _after_boxes(auditor: Auditor, texts: dict[int, str]) -> ByCode:
    """Possible defects in cells with tick boxes, outside the ticked choice, which is all that is read."""
    unticked = {code: _TICKED.sub("", text) for code, text in texts.items() if has_empty_box(text)}
    return without_empty({code: auditor.suspects.concerns(text, Kind.DEFECT) for code, text in unticked.items()})


def _among_items(auditor: Auditor, part: Part, cells: Column, names: dict[int, str]) -> ByCode:
    """Item names that may really be defects: those with no result, or that only one inspection has."""
    results, inspections = part.plan.cells("result"), len(part.firsts)
    typed_in = np.zeros(len(cells.texts), bool)
    is_odd = typed_in.copy()
    if results and names:
        typed_in = cells.take(np.any([each.filled for each in results], axis=0)).counts == 0
        is_odd = (cells.counts == 1) & (1 < inspections <= np.median(cells.counts[1:]))
    vocabulary, suspects = auditor.vocabulary, auditor.suspects
    own = {
        code: name for code, name in names.items() if is_odd[code] or (typed_in[code] and not vocabulary.is_topic(name))
    }
    odd = without_empty({code: suspects.concerns(name, Kind.HARM, inspections > 1) for code, name in own.items()})
    return suspects.statements_among(names, int(np.count_nonzero(cells.counts[1:]))) | odd


def _ask(auditor: Auditor, part: Part, role: Role, rows: np.ndarray) -> None:
    column = role.column
    if role.field in DROPPED and column.key:
        example = column.cells[int(rows.argmax())]
        text = Message(
            '"%(text)s" seems to report a defect, but this column is not read as findings.', text=shortened(example, 60)
        )
        is_failure = auditor.suspects.is_failure(example)
        offered = ("item", "verdict", "reinspection_result") if is_failure else ("defects", "finding")
        offered = ("defects", "finding") if part.plan.table_kind else offered
        fields = [*offered, *filter(None, [kept_as(part.plan, role)]), "ignore"]
        if heads_quantity(role):
            fields.insert(0, "measurement")
        auditor.ask_column(column, text, fields, auditor.places(part, column, rows), int(rows.sum()))
        return
    for row in np.flatnonzero(rows)[:MOST_QUESTIONS].tolist():
        cell = column.cell(row) or Cell(int(part.plan.region.lines[row]), 0)
        auditor.ask_cell(cell, seems_a_defect(column.cells[row]), ("finding", "ignore"))


def seems_a_defect(text: str) -> Message:
    return Message('"%(text)s" seems to report a defect, but is not read as one.', text=shortened(text, 60))
