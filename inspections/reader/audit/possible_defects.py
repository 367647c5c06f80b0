"""Finds texts that may report a defect. Less evidence is needed in places that often hold findings."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from inspections.language.headings.meanings import heading_meaning, split_clause
from inspections.language.matcher.lexicon import Role
from inspections.language.matcher.possible_defects import ABOUT_THE_PAPER, Concern, Kind
from inspections.language.matcher.tokens import units
from inspections.language.vocabulary import Vocabulary
from inspections.tabular.grid import Column
from inspections.tabular.text import is_chinese, simplified

SMALLEST_STYLE = 0.2  # if a larger share of the items name damage, that is just the checklist's wording
MOST_WORDS_TRIED = 500
FEWEST_ITEMS = 6  # needed to tell how a checklist words its items

_NO_DIGITS = str.maketrans("", "", "0123456789")
_CRITERION = re.compile(
    "是否|有无|(?<![反感响对适相供])应|不得|不能|须|情况|状[况态]|^(检[查验测]|查)|^[^未没]*(检[查验测]|试验)$"
    "|不(大于|小于|低于|高于|超过|少于)|[≤≥?]|量$|度$"
    r"|^(check|inspect|examin|test|verify|ensure|confirm|look)"
    r"|^(?!.*\b(failed|fails|during)\b).*\b(check|test|inspection)s?$"
    r"|\b(should|shall|must|free|condition|any|if|whether)\b"
)
_SENTENCE_END = re.compile(r"[;。\n(]|\.\s|\s[-–—]\s|(?<=[\u3400-\u9fff])\s")
_HAS_HAPPENED = re.compile("^failed |[^为除]了")
_CLAUSE_END = re.compile(r"[，,。;；]|\.\s")
_SMALL_PRINT = re.compile(rf"{ABOUT_THE_PAPER.pattern}|无效|不得|\b(invalid|void|not valid)\b")
_AFTER_A_HEADING = re.compile(r"(?<=[^\sA-Z])\s+(?=[A-Z][a-z])|[\n，,;；(（]")
_EARLIER_DATE = re.compile("日期|时间|date|due|下|next", re.IGNORECASE)

ByCode = dict[int, Sequence[Concern]]


class Suspects:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def concerns(self, text: str, least: Kind, sentences_count: bool = True) -> list[Concern]:
        """Possible defects of kind `least` or above. Unknown words count in a sentence, but not in 钢丝绳规格."""
        if heading_meaning(text).name:
            least, sentences_count = Kind.DEFECT, False
        return [
            each
            for each in self.found(text)
            if (sentences_count and _is_sentence(each.text) if each.kind is Kind.UNSURE else each.kind >= least)
        ]

    def found(self, text: str) -> Sequence[Concern]:
        """Every possible defect in the text, including one typed after a firm's name or the small print."""
        whole = self.vocabulary.concerns(text)
        if not (any(not each.attribute for each in whole) or ABOUT_THE_PAPER.search(simplified(text))):
            return whole
        clauses = (each for each in _CLAUSE_END.split(text)[1:] if not _SMALL_PRINT.search(simplified(each)))
        alone = (concern for clause in clauses for concern in self.vocabulary.concerns(clause))
        return [*whole, *(each for each in alone if each.kind is Kind.DEFECT and each.item and each not in whole)]

    def texts_with_concerns(self, cells: Column) -> dict[int, str]:
        """The texts that may report a defect, by code. Texts that differ only in digits are screened once."""
        codes = np.flatnonzero(cells.counts[1:]) + 1
        if len(codes) > MOST_WORDS_TRIED:
            shapes = "\0".join(cells.texts[codes].tolist()).translate(_NO_DIGITS).split("\0")
            worrying = set(filter(self.found, set(shapes)))
            codes = codes[np.fromiter(map(worrying.__contains__, shapes), bool)] if worrying else codes[:0]
        return {code: cells.texts[code] for code in codes.tolist() if self.found(cells.texts[code])}

    def failures(self, cells: Column) -> set[int]:
        """The codes of words such as × or 不合格, among the commonest texts."""
        codes = np.argsort(-cells.counts, kind="stable")[:MOST_WORDS_TRIED].tolist()
        return {code for code in codes if cells.counts[code] and self.is_failure(cells.texts[code])}

    def is_failure(self, text: str) -> bool:
        """Whether the text is a word such as 不合格. A single letter such as F is not: it may be a grade or initial."""
        is_letter = text.isascii() and len(text) < 2
        return (
            len(text) <= 20
            and not is_letter
            and self.vocabulary.is_state(text)
            and self.vocabulary.result(text) == ("fail", "")
        )

    def statements_among(self, names: Mapping[int, str], total: int) -> ByCode:
        """The item names that report a defect, in a checklist whose other items only say what to look for."""
        found = without_empty({code: self._statements_in(split_clause(name)[1]) for code, name in names.items()})
        harmed = [code for code, name in names.items() if self.vocabulary.tells_of_defect(name)]
        if not found and len(harmed) == 1 and total >= FEWEST_ITEMS and self._is_detailed(name := names[harmed[0]]):
            return without_empty({harmed[0]: self._statements_in(split_clause(name)[1], topics_count=True)})
        return {} if len(found) > max(1, SMALLEST_STYLE * total) else found

    def after_heading(self, text: str) -> list[Concern]:
        """Possible defects in a sentence that was typed after a known heading, in the same cell."""
        ends = (end for end in _AFTER_A_HEADING.finditer(text) if heading_meaning(text[: end.start()]).name)
        rest = next((text[end.end() :] for end in ends), "")
        return self.concerns(rest, Kind.DEFECT) if rest and not _CRITERION.search(simplified(rest)) else []

    def _is_detailed(self, name: str) -> bool:
        """Whether the name says more than a part and one kind of damage: 软管老化龟裂, "Oil dripping from pump"."""
        roles = [word.role for word in self.vocabulary.matcher.words(name)]
        details = {(Role.DAMAGE, Role.DAMAGE), (Role.DAMAGE, Role.PREPOSITION), (Role.NAME, Role.UNKNOWN)}
        return not details.isdisjoint(pairwise(roles))

    def _statements_in(self, name: str, topics_count: bool = False) -> list[Concern]:
        """The defects that an item's name reports. 钢丝绳有无断丝 and 液压回路漏油 only say what to check."""
        sentences = list(filter(None, map(str.strip, _SENTENCE_END.split(simplified(name)))))
        if len(sentences) == 1 and self.vocabulary.is_topic(name) and not topics_count:
            return []
        concerns = (self.vocabulary.concerns(sentence) for sentence in sentences if not _CRITERION.search(sentence))
        found = (each for of_sentence in concerns for each in of_sentence)
        return [each for each in found if each.kind is Kind.DEFECT or _HAS_HAPPENED.search(each.text)]


def without_empty(concerns: Mapping[int, Sequence[Concern]]) -> ByCode:
    return {code: found for code, found in concerns.items() if found}


def names_earlier_defects(label: str) -> bool:
    """Whether a label such as 上次检验问题 introduces the defects of an earlier inspection."""
    return heading_meaning(label).name == "other_inspection" and not _EARLIER_DATE.search(label)


def _is_sentence(text: str) -> bool:
    return sum(0.5 if is_chinese(unit) else 1 for unit in units(text) if unit[0].isalpha()) >= 3
