"""Labels and their values, as forms have them: "使用单位：某厂" in one cell, or in two side by side."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from inspections.language.headings.meanings import Meaning
from inspections.language.headings.patterns import ABOUT_DEFECTS, CRANE_NUMBER, FIRM, UNUSED_MEANINGS
from inspections.language.marks import has_empty_box
from inspections.language.record_kinds import speaks_of_kind
from inspections.language.vocabulary import Vocabulary
from inspections.reader.records import DATE_FIELDS, TEXT_FIELDS
from inspections.tabular.dates import is_date
from inspections.tabular.text import alphanumeric, caseless, simplified

LABEL_MEANINGS = frozenset(
    {*TEXT_FIELDS, *DATE_FIELDS, "outcome", "crane", "crane_name", "certificate", "id", "finding", "nominal", "limit"}
)

LONGEST_LABEL = 30

_OF_A_TABLE = frozenset({"item_name", "section", "clause", "requirement", "result"})
_INLINE = re.compile(r"([^:：\d]{1,40})[:：](.*)", re.DOTALL)
_CODE_LABEL = re.compile(r"^\D*([码号]|\b(code|id|no|number)\W*)$", re.IGNORECASE)
_EQUIPMENT_CODE = re.compile(r"\d{20,21}")
_OF_THE_INSPECTION = re.compile("^(?!.*(有效|due|expir)).*(检[验查测]|inspect|examin)", re.IGNORECASE)
_BOX = re.compile("[□☐☑■☒]")
_NEXT_LABEL = re.compile(
    r"(?:\s{2,}|[\t\n\u3000;；])\s*(?=[^\s:：\d][^:：\d\t\n]{0,24}[:：])|\s(?=[\u4e00-\u9fff]{2,8}[:：])"
)

_ABOUT_VERDICT = re.compile("结论|意见|[评判审鉴]定|verdict|conclusion|(safe|fit)(to|for)", re.IGNORECASE)

MeaningOf = Callable[[str], Meaning]


class Label(NamedTuple):
    """`cells` are the row number and column index of each cell that its value is in."""

    text: str
    value: str
    meaning: Meaning
    row: int
    has_colon: bool
    cells: tuple[tuple[int, int], ...] = ()


class LabelReader:
    def __init__(self, meaning_of: MeaningOf, vocabulary: Vocabulary) -> None:
        self.meaning_of, self.vocabulary = meaning_of, vocabulary

    def labels_in(self, cells: list[str], row: int) -> list[Label]:
        """The known labels of one row, each with its value, which may be ""."""
        parts = [(index, part) for index, cell in enumerate(cells) if cell for part in self.parts(cell)]
        labels = []
        while parts:
            index, part = parts.pop(0)
            text, value, has_colon = split_label(part)
            meaning = self.label_meaning(text, value or (parts[0][1] if parts else ""))
            if not meaning.name and FIRM.fullmatch(simplified(caseless(value))):
                meaning = Meaning("owner", 2)  # to be asked about
            if meaning.name not in LABEL_MEANINGS or (self.vocabulary.is_result(text) and not has_colon):
                continue
            taken = [(index, value)] if value else self._take_value(parts, index, meaning)
            value, places = " ".join(part for _, part in taken).strip("_ "), tuple((row, at) for at, _ in taken)
            labels.append(Label(" ".join(text.split()), value, meaning, row, has_colon, places))
        return labels

    def other_labels(self, cells: list[str], row: int) -> list[Label]:
        """All the row's labels, known or not, whose value is a code, date or firm that may identify the inspection."""
        parts = [(index, *split_label(part)) for index, cell in enumerate(cells) if cell for part in self.parts(cell)]
        labels = []
        while parts:
            index, text, value, has_colon = parts.pop(0)
            if any(map(str.isdigit, text)) or len(text) > LONGEST_LABEL or self.vocabulary.is_state(text):
                continue
            if not value and parts and not parts[0][3] and not self._is_label(parts[0][1], Meaning("")):
                index, value, *_ = parts.pop(0)
            is_telling = any(map(str.isdigit, value)) or is_date(value) or FIRM.fullmatch(simplified(caseless(value)))
            if is_telling and (meaning := self.meaning_of(text)).name not in _OF_A_TABLE:
                labels.append(
                    Label(" ".join(text.split()), value.strip("_ "), meaning, row, has_colon, ((row, index),))
                )
        return labels

    def label_meaning(self, text: str, value: str) -> Meaning:
        """A label's meaning. An unknown one is guessed from its value (code, date or kind), to be asked about."""
        meaning = self.meaning_of(text)
        if not meaning.name and _EQUIPMENT_CODE.fullmatch(value) and _CODE_LABEL.search(simplified(text)):
            return Meaning("id")
        if meaning.name == "other_date" and _OF_THE_INSPECTION.search(simplified(text)) and is_date(value):
            return Meaning("date", 1)
        if meaning.name == "category" and speaks_of_kind(value):
            return Meaning("kind")
        return meaning

    def unknown_labels(self, cells: list[str], among_items: bool) -> dict[str, Meaning]:
        """The row's unknown labels whose value is a verdict or finding. With `among_items`, the label must hint so."""
        parts = [split_label(part) for cell in cells if cell for part in self.parts(cell)]
        found, is_value = {}, False
        for (text, value, _), (following, _, _) in pairwise([*parts, ("", "", False)]):
            name, stands_alone = self.meaning_of(text).name, not value
            is_word = not self.vocabulary.is_state(text) and any(map(str.isalpha, text))
            is_open = not is_value and name in ("", "note") and is_word
            if is_open and (meaning := self._suggested(text, value or following, among_items and not name)):
                found[text] = Meaning(meaning)
            is_value = not is_value and stands_alone and (bool(name) or text in found)
        return found

    def opens_with_label(self, text: str) -> bool:
        return any(self.meaning_of(split_label(part)[0]).name in LABEL_MEANINGS for part in self.parts(text))

    def has_plain_value(self, label: Label) -> bool:
        """Whether the label's value is clearly a value, and not just the next heading of a header row."""
        value, name = label.value, simplified(caseless(label.value))
        is_name = (FIRM.fullmatch(name) or CRANE_NUMBER.fullmatch(name)) and not self.meaning_of(value).name
        is_figure = is_date(value) or sum(map(str.isdigit, value)) >= 4
        return label.has_colon or is_figure or bool(is_name) or self.vocabulary.is_result(value)

    def _take_value(self, parts: list[tuple[int, str]], index: int, meaning: Meaning) -> list[tuple[int, str]]:
        """Removes from `parts` the value of a label in column `index`, if one follows it."""
        if not parts or self._is_label(parts[0][1], meaning):
            return []
        # After an empty cell, an unused label such as 联系人 is another label, and not this one's value.
        is_apart = parts[0][0] > index + 1 and len(parts) > 1
        if is_apart and self.meaning_of(parts[0][1]).name in UNUSED_MEANINGS:
            return []
        taken = [parts.pop(0)]
        while parts and _BOX.search(taken[0][1]) and _BOX.search(parts[0][1]):  # a cell for each choice
            taken.append(parts.pop(0))
        return taken

    def _suggested(self, text: str, value: str, needs_hint: bool) -> str:
        if (
            _ABOUT_VERDICT.search(alphanumeric(text))
            and any(map(str.isalpha, value))
            and len(value) <= LONGEST_LABEL
            and not self.meaning_of(value).name
        ):
            return "verdict"
        if self.vocabulary.may_be_verdict(value) and (not needs_hint or _ABOUT_VERDICT.search(alphanumeric(text))):
            return "verdict"
        is_hinted = not needs_hint or ABOUT_DEFECTS.search(alphanumeric(text))
        return "finding" if is_hinted and self.vocabulary.tells_of_defect(value) else ""

    def parts(self, cell: str) -> list[str]:
        """Splits a cell that holds several labels. A list of findings stays whole, up to a verdict or date line."""
        if not _INLINE.match(cell):
            return [cell]
        if self.meaning_of(split_label(cell)[0]).name == "finding":
            first, *lines = cell.split("\n")
            end = next((at for at, line in enumerate(lines) if self._ends_findings(line)), len(lines))
            return ["\n".join([first, *lines[:end]]), *(self.parts("\n".join(lines[end:])) if lines[end:] else [])]
        parts = [""]
        for piece in _NEXT_LABEL.split(cell):
            if _INLINE.match(parts[-1]):
                parts.append(piece)
            else:
                parts[-1] += piece  # rejoin a spaced-out label such as "使 用 单 位"
        return parts

    def _ends_findings(self, line: str) -> bool:
        text, _, has_colon = split_label(line)
        return has_colon and self.meaning_of(text).name in ("verdict", "outcome", "deadline", "date")

    def _is_label(self, part: str, after: Meaning) -> bool:
        text, value, has_colon = split_label(part)
        name = self.meaning_of(text).name
        if has_colon:
            return not value or (bool(name) and after.name != "finding")
        is_value = self.vocabulary.is_result(part) or has_empty_box(part) or any(map(str.isdigit, part))
        return name in LABEL_MEANINGS and not is_value


def split_label(part: str) -> tuple[str, str, bool]:
    inline = _INLINE.match(part)
    return (inline[1].strip(), inline[2].strip(), True) if inline else (part, "", False)
