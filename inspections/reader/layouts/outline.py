"""Which rows of a grid are headers and which hold a form's labels. The rest are data, titles or remarks."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise, product

import numpy as np

from inspections.language.attributes import ATTRIBUTES
from inspections.language.headings.meanings import Meaning, split_clause
from inspections.language.headings.patterns import FIRM, UNUSED_MEANINGS
from inspections.language.marks import has_empty_box, is_mark
from inspections.language.matcher.possible_defects import ABOUT_THE_PAPER
from inspections.language.vocabulary import Vocabulary
from inspections.reader.fields import NAMING_FIELDS
from inspections.reader.layouts.labels import LABEL_MEANINGS, Label, LabelReader, MeaningOf
from inspections.reader.part_names import mentions_part
from inspections.tabular.dates import is_date
from inspections.tabular.grid import Column, Grid
from inspections.tabular.tables import HEADER_SEARCH_ROWS, find_header, header_score, row_text
from inspections.tabular.text import caseless, is_chinese, simplified

FEW_TEXTS = 500
LONGEST_FORM = 1_000  # rows
WIDEST_LABEL_ROW = 8
LONGEST_GAP = 4  # rows of unknown labels among known ones
_KEY_LABELS = frozenset({*NAMING_FIELDS, "crane", "owner", "date"})
_CLOSING_LABELS = frozenset({"verdict", "outcome", "finding", "deadline", "reinspection_result"})
_WEAK = UNUSED_MEANINGS | {"", "serial"}
_NUMBERED = re.compile(r"[(（]?\d{1,2}([.、)）．]|\s\s)\s*\D|[①-⑳•·]|[-–*] ")
_OF_PAPERS = re.compile(
    r"\b(must|shall|relates?|appl(y|ies)|refers?)\b|(记录|报告|表|台账|\b(report|checklist|examination))$",
    re.IGNORECASE,
)
_OPENS_AS_DATE = re.compile(r"\d{1,4}[-/.年月 ]|[A-Za-z]{3,9}\.? \d")
_LABELLED = re.compile(r"\D+[:：]")
_UNENDED_LIST = re.compile("；.*[\u4e00-\u9fff]$")
_WRAPPED_BOXES = re.compile("^[^:：]{0,12}[□☐☑■☒]")
_CLOSING = re.compile(
    r"[:：]|^(请|以[上下]|特此|本|第|共|[一二三四五六七八九十]、|please|this |page )|[签盖公]章|签[字名]|sign(ed|at)",
    re.IGNORECASE,
)


@dataclass
class Outline:
    """The header rows and the labels of each row, by position in the grid."""

    headers: list[int] = field(default_factory=list)
    labels: dict[int, list[Label]] = field(default_factory=dict)


class Outliner:
    def __init__(self, grid: Grid, meaning_of: MeaningOf, vocabulary: Vocabulary) -> None:
        self.grid = grid
        self.meaning_of = meaning_of
        self.vocabulary = vocabulary
        self.reader = LabelReader(meaning_of, vocabulary)

    def recognises(self, text: str) -> bool:
        name = self.meaning_of(text).name
        return (not self.vocabulary.is_result(text) or name == "finding") if name else bool(split_clause(text)[0])

    def outline(self, header_row: int | None) -> Outline:
        """Finds the headers and labels. Unknown labels of a verdict or finding are included, to be asked about."""
        outline, known = self._outline(header_row), self.meaning_of
        if unknown := self._unknown_labels(outline):
            return Outliner(self.grid, lambda text: unknown.get(text) or known(text), self.vocabulary)._outline(
                header_row
            )
        return outline

    def _unknown_labels(self, outline: Outline) -> dict[str, Meaning]:
        header = outline.headers[0] if outline.headers else 0
        is_ledger = outline.headers and not self._meanings(header).isdisjoint(_KEY_LABELS)
        if is_ledger or not any(label.meaning.name in _KEY_LABELS for row in outline.labels.values() for label in row):
            return {}
        found: dict[str, Meaning] = {}
        for position in range(min(len(self.grid), LONGEST_FORM)):
            row = self.grid.row(position)
            is_outside = position < header or bool(outline.labels.get(position))
            if is_outside or not outline.headers or self.grid.filled_counts[position] <= 2:
                found |= self.reader.unknown_labels(row, among_items=not (is_outside and outline.headers))
        return found | self._verdicts_among_marks(header)

    def _verdicts_among_marks(self, header: int) -> dict[str, Meaning]:
        """Where the items have ticks or letters, a row that names no part and says "Fail" may be the verdict."""
        vocabulary, marks, worded = self.vocabulary, 0, []
        for position in range(header, min(len(self.grid), LONGEST_FORM)):
            cells = list(filter(None, self.grid.row(position)))
            marks += any(len(cell) == 1 and not cell.isdigit() for cell in cells[1:])
            if len(cells) == 2 and len(cells[1]) > 1 and vocabulary.gravity(cells[1]) >= 0:
                worded += [] if self.meaning_of(cells[0]).name else [cells[0]]
        names = [name for name in worded if not mentions_part(name, vocabulary) and not split_clause(name)[0]]
        return dict.fromkeys(names, Meaning("verdict")) if marks > 2 * len(worded) else {}

    def _meanings(self, position: int) -> set[str]:
        return {self.meaning_of(cell).name for cell in self.grid.row(position)}

    def _outline(self, header_row: int | None) -> Outline:
        outline = Outline()
        given = int(np.searchsorted(self.grid.rows, header_row)) if header_row else None
        for position in range(min(len(self.grid), HEADER_SEARCH_ROWS) if given is None else given):
            if position in outline.labels:
                continue
            if labels := self._labels_above(position, in_block=len(outline.labels) > 1):
                outline.labels[position] = labels
            elif labels := self._labels_over_values(position):
                outline.labels |= {position: labels, position + 1: []}
            elif given is None and self._is_header(position, first=True) and not self._ends_block(position):
                outline.headers.append(position)
                break
        if given is not None and given < len(self.grid):
            outline.headers.append(given)
        elif not outline.headers and not self._names_inspection(outline):
            likeliest = find_header(self.grid, self.recognises)
            titles = {
                at: row for at, row in outline.labels.items() if at < (likeliest or 0) and row and row[0].has_colon
            }
            outline = Outline([] if likeliest is None or self._is_data(likeliest) else [likeliest], titles)
        self._outline_rest(outline, outline.headers[0] + 1 if outline.headers else HEADER_SEARCH_ROWS)
        self._widen_blocks(outline)
        for position, labels in list(outline.labels.items()):
            if labels and labels[-1].meaning.name == "finding":
                self._continue_findings(outline, position)
            elif labels:
                self._continue_value(outline, position)
        return outline

    def _widen_blocks(self, outline: Outline) -> None:
        """Adds nearby rows such as Owner | Eastbank Shipyard to a block of labels, whatever their values look like."""
        headers, starts = set(outline.headers), list(outline.labels) if self._names_inspection(outline) else []
        for start, step in product(starts, (-1, 1)):
            for position in range(start + step, start + (LONGEST_GAP + 2) * step, step):
                if position in headers or position in outline.labels or not 0 <= position < len(self.grid):
                    break
                row, labels = self.grid.row(position), self._labels(position)
                is_named = any(
                    label.value and label.meaning.name in _KEY_LABELS and self.meaning_of(label.value).name in _WEAK
                    for label in labels
                )
                if is_named and len(row) - row.count("") <= WIDEST_LABEL_ROW and not self._is_data(position):
                    outline.labels[position] = labels

    def _ends_block(self, position: int) -> bool:
        """Whether a row such as 说明 | 去年新购 is a last label, not a header: a gap and the real header follow."""
        grid, below = self.grid, position + 1
        is_apart = below < len(grid) and grid.rows[below] > grid.rows[position] + 1
        return bool(is_apart and grid.filled_counts[position] == 2) and self._is_header(below, first=False)

    def _continue_value(self, outline: Outline, start: int) -> None:
        """Extends a label's value with the line below: the value itself, or a wrapped verdict, name or boxes."""
        below, label = start + 1, outline.labels[start][-1]
        if below == len(self.grid) or outline.labels.get(below) or self.grid.filled_counts[below] > 1:
            return
        text = row_text(self.grid, below)
        if label.value:
            is_wrapped = label.meaning.name in _CLOSING_LABELS and text[0].islower() and not _CLOSING.search(text)
            more_boxes = has_empty_box(label.value) and (_WRAPPED_BOXES.search(text) or label.value[-1] in "□☐☑■☒")
            text = f" {text}" if text[0].isascii() else text
            fits = bool(is_wrapped or more_boxes) or _ends_a_firm(label, text)
        elif label.meaning.name in ("verdict", "outcome"):
            fits = self.vocabulary.may_be_verdict(text.rstrip("。.")) or "合格" in text
        else:
            is_lone_value = not _CLOSING.search(text) and self.grid.filled_counts[start] == 1
            fits = is_lone_value and self.reader.has_plain_value(label._replace(value=text, has_colon=False))
        if fits:
            outline.labels[start][-1] = label._replace(value=label.value + text, cells=label.cells + self._cells(below))
            outline.labels[below] = []

    def _continue_findings(self, outline: Outline, start: int) -> None:
        """Extends a label such as 存在问题 with the paragraphs or rows below it that continue its list."""
        *others, label = outline.labels[start]
        lines, cells = [label.value], label.cells
        for position in range(start + 1, len(self.grid)):
            row, text = self.grid.row(position), row_text(self.grid, position)
            if position in outline.labels or position in outline.headers or any(map(self.vocabulary.is_result, row)):
                break
            is_next = self.grid.rows[position] == self.grid.rows[position - 1] + 1
            is_alone = is_next and self.grid.filled_counts[position] == 1
            is_line = is_alone and not self._closes_list(text)
            if is_alone and lines[-1] and text[0].islower() and not _CLOSING.search(text):  # it was wrapped
                lines[-1] += f" {text}"
            elif is_line and _runs_on(lines[-1], row_text(self.grid, position - 1), text):
                lines[-1] += text
            elif (
                _NUMBERED.match(text)
                or (self.vocabulary.tells_of_defect(text) and (is_line or not self._closes_list(text)))
                or (not row[0] and self.grid.row(start)[0] and not self._closes_list(text))
                or (is_line and not label.value and not any(map(_NUMBERED.match, lines)))
            ):
                lines.append(text)
            else:
                break
            cells += self._cells(position)
            outline.labels[position] = []
        outline.labels[start] = [*others, label._replace(value="\n".join(lines).strip(), cells=cells)]

    def _cells(self, position: int) -> tuple[tuple[int, int], ...]:
        number = int(self.grid.rows[position])
        return tuple((number, index) for index, cell in enumerate(self.grid.row(position)) if cell)

    def _closes_list(self, text: str) -> bool:
        return bool(
            _CLOSING.search(text)
            or ABOUT_THE_PAPER.search(simplified(text))
            or self.meaning_of(text).name
            or FIRM.fullmatch(caseless(text))
            or is_date(text)
            or (_OF_PAPERS.search(text) and not self.vocabulary.concerns(text))
        )

    def _is_data(self, position: int) -> bool:
        row = self.grid.row(position)
        return any(map(is_date, row)) or sum(map(self.vocabulary.is_result, row)) > 2

    def _outline_rest(self, outline: Outline, start: int) -> None:
        first = self.grid.row(outline.headers[0]) if outline.headers else None
        # A heading 不符合 over ticks is a choice of result, and not a column of findings.
        columns = {self.meaning_of(cell).name for cell in first or () if not self.vocabulary.is_result(cell)}
        candidates = self._candidates(start)
        if len(candidates) > LONGEST_FORM and not columns.isdisjoint({*_KEY_LABELS, "crane_name", "other_date"}):
            candidates = _undated(self.grid, candidates)
        for position in candidates.tolist():
            if labels := self._labels_below(position, columns):
                outline.labels[position] = labels
            elif self.grid.row(position) == first or self._is_header(position, first=False):
                outline.headers.append(position)

    @staticmethod
    def _names_inspection(outline: Outline) -> bool:
        labels = [label for row in outline.labels.values() for label in row]
        return any(label.value and label.meaning.name in _KEY_LABELS for label in labels) and len(labels) > 1

    def _labels(self, position: int) -> list[Label]:
        if self._heads_boxes(position):
            return []
        return self.reader.labels_in(self.grid.row(position), int(self.grid.rows[position]))

    def _heads_boxes(self, position: int) -> bool:
        """Whether the row is like 项目 | 正常 | 异常 over ticks. If missed, a tick under 异常 would read as a pass."""
        row = self.grid.row(position)
        if not any(self.vocabulary.is_choice(cell) and not is_mark(cell) for cell in row):
            return False
        if max(Counter(filter(is_mark, filter(None, row))).values(), default=0) > 1:
            return False  # it has ticks of its own
        below = zip(*(self.grid.row(at) for at in range(position + 1, min(position + 3, len(self.grid)))), strict=True)
        stacks = [(cell, marks) for cell, marks in zip(row, below, strict=False) if not is_mark(cell)]
        boxes = [(cell, marks) for cell, marks in stacks if all(map(is_mark, marks))]
        return (
            len(boxes) > 1
            and any(self.vocabulary.is_choice(cell) for cell, _ in boxes)
            and any(any(marks) for _, marks in boxes)
        )

    def _labels_above(self, position: int, in_block: bool) -> list[Label]:
        """The labels of a row above the header. "Date | Crew | Result" may be a header, so nearby rows decide."""
        labels = self._labels(position)
        cells = [cell for cell in self.grid.row(position) if cell]
        if not labels or (sum(label.has_colon and not label.value for label in labels) > 3):
            return []
        if all(label.has_colon for label in labels):
            return labels
        values = [label for label in labels if label.value]
        is_numbered = self.meaning_of(cells[0]).name == "serial" and self.meaning_of(cells[-1]).name
        if len(cells) > WIDEST_LABEL_ROW or is_numbered or any(map(self._heads_results, values)):
            return []
        if "item_name" in self._meanings(position) and all(map(self._is_result_heading, labels)):
            return []
        if len(values) * 2 <= len(labels):
            known = [self.meaning_of(cell).name != "" for cell in self.grid.row(position)]
            return labels if in_block and not any(map(all, pairwise(known))) else []  # labels left unfilled
        column = self.grid.columns[self.grid.row(position).index(cells[0])]
        if position + 1 < len(self.grid) and is_date(column[position + 1]) and labels[0].meaning.name == "date":
            return []  # it heads a column of dates
        around = [column[at] for at in (position - 1, position + 1) if 0 <= at < len(self.grid)]
        stacked = in_block or any(self.reader.opens_with_label(text) for text in around)
        known_values = any(self.meaning_of(label.value).name not in _WEAK for label in values)
        codes = sum(any(map(str.isdigit, label.value)) for label in values)
        are_codes = len(cells) == 2 * len(values) and codes > 1
        return (
            labels
            if any(map(self.reader.has_plain_value, values)) or ((stacked or are_codes) and not known_values)
            else []
        )

    def _heads_results(self, label: Label) -> bool:
        name = self.meaning_of(label.value).name
        is_beside_findings = (
            label.meaning.name == "finding"
            and name in UNUSED_MEANINGS
            and not self.vocabulary.tells_of_defect(label.value)
        )
        return not label.has_colon and (is_beside_findings or name in (*ATTRIBUTES, "item_name", "clause", "note"))

    def _is_result_heading(self, label: Label) -> bool:
        return label.meaning.name == "outcome" and not self.vocabulary.may_be_verdict(label.value)

    def _labels_over_values(self, position: int) -> list[Label]:
        """A row of labels with their values beneath, where an item table follows."""
        row = self.grid.row(position)
        names = self._meanings(position) - _WEAK
        following = range(position + 2, min(position + 5, len(self.grid)))
        if len(names) < 2 or not names <= LABEL_MEANINGS - {"finding"}:
            return []
        if not any(self._is_header(at, first=False) and self.grid.row(at) != row for at in following):
            return []
        if position + 2 < len(self.grid) and self._is_data(position + 2) and not self._labels(position + 2):
            return []  # a table of its own
        number = int(self.grid.rows[position + 1])
        values = self.grid.row(position + 1)
        if all(self.meaning_of(value).name in LABEL_MEANINGS for value in values if value):
            values = [""] * len(row)  # two rows of labels that were never filled in
        elif any(self.meaning_of(value).name in _KEY_LABELS - {"owner"} for value in values):
            return []  # each row has its own labels and values
        labels = (
            Label(text, value, self.reader.label_meaning(text, value), number, False, ((number, index),))
            for index, (text, value) in enumerate(zip(row, values, strict=True))
        )
        return [label for label in labels if label.meaning.name in LABEL_MEANINGS]

    def _labels_below(self, position: int, columns: set[str]) -> list[Label]:
        """The labels of a row below the header. There, 额定起重量 may be an item, and 缺陷： may start a finding."""
        cells = [cell for cell in self.grid.row(position) if cell]
        may_go_on = len(cells) == 1 and columns.isdisjoint(_KEY_LABELS)  # its value may be in the lines below
        unfilled = _CLOSING_LABELS | _KEY_LABELS if cells and cells[0].endswith(("：", ":")) else _CLOSING_LABELS
        labels = [
            label for label in self._labels(position) if label.value or (may_go_on and label.meaning.name in unfilled)
        ]
        if not labels or len(cells) > WIDEST_LABEL_ROW or any(map(self._heads_results, labels)):
            return []
        are_inline = all(label.has_colon and label.value for label in labels)
        if (self._is_header(position, first=False) and not are_inline) or labels[0].meaning.name in columns & {
            "finding"
        }:
            return []
        name, colon, _ = cells[0].replace("：", ":").partition(":")
        if colon or not columns.isdisjoint(_KEY_LABELS):
            return labels if colon and labels[0].has_colon else []
        first = self.meaning_of(name).name
        if first in _CLOSING_LABELS:
            return [] if self.vocabulary.is_result(name) else labels
        is_label = first in LABEL_MEANINGS or (
            first in UNUSED_MEANINGS and all(map(self.reader.has_plain_value, labels))
        )
        return labels if is_label and not any(map(self.vocabulary.is_result, cells[1:2])) else []

    def _is_header(self, position: int, first: bool) -> bool:
        """Whether the row is a header. Any but the `first` needs stronger evidence, since it stands among data."""
        row = self.grid.row(position)
        cells = {cell for cell in row if cell}
        names = [name for cell in cells if self.recognises(cell) and (name := self.meaning_of(cell).name)]
        if (first or "item_name" in names) and self._heads_boxes(position):
            return True
        is_weak = {self.meaning_of(cell).name for cell in cells if not self.vocabulary.is_result(cell)} <= _WEAK
        if is_weak or header_score(row, self.recognises) < 2 or self._pairs_results(row):
            return False
        if first:
            below = self.grid.filled_counts[position + 1 : position + 2].sum()
            return self.grid.filled_counts[position] * 2 > below or len(names) > 2
        if len(names) == len(cells) and self.meaning_of(row[0]).name == "serial":
            return True
        others = [name for name in names if name not in ATTRIBUTES and name not in _WEAK]
        # 不合格 may head a column of findings, but beside 检验结论 it is the verdict.
        return len(names) * 3 > len(cells) * 2 and len(others) - sum(map(self.vocabulary.is_result, cells)) > 1

    def _pairs_results(self, row: list[str]) -> bool:
        """Whether the row alternates items and results, as in 司机室 | 合格 | 轨道 | 不合格."""
        cells = [cell for cell in row if cell]
        pairs = [self._is_item(name) and self.vocabulary.is_result(word) for name, word in pairwise(cells)]
        return sum(pairs) * 3 >= len(cells)

    def _is_item(self, text: str) -> bool:
        return self.meaning_of(text).name in ("", *ATTRIBUTES) and not self.vocabulary.is_result(text)

    def _candidates(self, start: int) -> np.ndarray:
        """The few rows that are worth a look: those with a heading or a label where data should be."""
        found = np.zeros(len(self.grid), bool)
        sparse = self.grid.filled_counts < np.median(self.grid.filled_counts)
        for column in self.grid.columns:
            if many := len(column.texts) > FEW_TEXTS:
                worth = column.take(sparse).counts > 0
            else:
                worth = column.counts <= max(len(self.grid) // 3, 50)
            codes = [code for code in np.flatnonzero(worth).tolist() if self._stands_out(column.texts[code], many)]
            if codes:
                found |= np.isin(column.codes, codes)
        found[:start] = False
        return np.flatnonzero(found)

    def _stands_out(self, text: str, colon_only: bool) -> bool:
        if not text or text[0].isdigit():
            return False
        if ":" in text or "：" in text:
            return self.reader.opens_with_label(text)
        name = "" if colon_only else self.meaning_of(text).name
        return name not in _WEAK and name not in ATTRIBUTES and not self.vocabulary.is_result(text)


def _undated(grid: Grid, positions: np.ndarray) -> np.ndarray:
    """Drops the rows that have a date. They are data, even if words such as Plant 5 or Hoist look like headings."""
    for column in grid.columns:
        cells = column.take(positions).compact()
        if is_date(cells[len(cells) // 2]):
            is_label = Column.first_filled([each.take(positions).compact() for each in grid.columns[:2]]).each(
                _LABELLED.match
            )
            return positions[is_label | ~cells.each(_OPENS_AS_DATE.match)]
    return positions


def _runs_on(listed: str, line: str, below: str) -> bool:
    """Whether `below` continues the last finding: a wrapped tail, or more of a list separated by semicolons."""
    is_tail = len(below) <= 2 < len(listed) and is_chinese(listed[-1]) and is_chinese(below[0])
    return is_tail or (bool(_UNENDED_LIST.search(listed)) and len(below) <= len(line) and not _NUMBERED.match(below))


def _ends_a_firm(label: Label, below: str) -> bool:
    is_cut = label.meaning.name in ("owner", "maker") and not FIRM.fullmatch(caseless(label.value))
    return is_cut and len(below) < len(label.value) and bool(FIRM.fullmatch(caseless(label.value + below)))
