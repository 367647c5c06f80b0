"""How each word in a table's result cells is read. What one word means can depend on the others beside it.

An answer for this file goes first, then what the sheet itself says or shows, then memory, then the usual meaning.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from inspections.language.headings.sections import failed_section
from inspections.language.legends import yes_and_no
from inspections.language.marks import CROSSES_BESIDE_TICKS, EITHER_WAY, EMPTY_BOXES, TICKS, whole_number
from inspections.language.vocabulary import Result, Vocabulary
from inspections.reader.planning.column_contents import LARGEST_COUNT
from inspections.tabular.answers import by_key
from inspections.tabular.grid import Column
from inspections.tabular.text import bare_word, shortened, spaceless

SHORTEST_FINDING = 4
FEWEST_WITNESSES = 2
FEWEST_SHOWING_CELLS = 8
# The text put into a cell whose result the user has given. No legend can change its meaning.
CORRECTED = {reading: f"({reading})" for reading in ("pass", "fail", "not-applicable", "not-tested")}

_SAY_NOTHING_ALONE = (EITHER_WAY - EMPTY_BOXES) | {"1"}
_DEFECTS = ("fail", "finding")

Key = TypeVar("Key")


@dataclass(frozen=True)
class Legend:
    """How to read result words. `meanings` override the usual ones, and `doubted` words must be asked about.

    With `has_counts` a number counts defects. With `has_texts` the cells name the faults.
    """

    vocabulary: Vocabulary
    meanings: Mapping[str, str]
    doubted: frozenset[str] = frozenset()
    has_counts: bool = False
    has_texts: bool = False

    def read(self, text: str, among_measurements: bool = False) -> Result:
        usual, number = self.vocabulary.result(text), whole_number(text)
        keys = (spaceless(shortened(text, 200)), bare_word(text), *([] if number is None else [str(number)]))
        if meaning := next(filter(None, map(self.meanings.get, keys)), ""):
            return Result(meaning, text if meaning == "finding" else usual.remark)
        if not self.doubted.isdisjoint(keys):
            return Result("")
        if usual.reading == "number":
            if among_measurements:
                return Result("measurement", text)
            is_count = self.has_counts and number in range(LARGEST_COUNT + 1)
            return Result(("fail" if number else "pass") if is_count else "")
        if usual.reading:
            return usual
        if self.vocabulary.is_good_news(text) or (self.has_texts and self.vocabulary.says_nothing_found(text)):
            return Result("pass")
        names_fault = self.vocabulary.names_item(text) or bool(failed_section(text))
        return Result("finding", text) if names_fault or (self.has_texts and len(text) >= SHORTEST_FINDING) else usual


class LegendPlanner:
    """Works out a table's legend. `passed` and `adverse` mark rows by verdict, as evidence of what a mark means."""

    def __init__(self, columns: list[Column], passed: np.ndarray, adverse: np.ndarray, vocabulary: Vocabulary) -> None:
        self.columns, self.passed, self.adverse, self.vocabulary = columns, passed, adverse, vocabulary
        self.counts = self._words(slice(None))
        self.usual = _tally(self.counts, lambda text: vocabulary.result(text).reading if text else "blank")
        self.ticks = sum(self.counts[tick] for tick in TICKS)

    def legend(
        self, headings: list[str], stated: Mapping[str, str], answers: Mapping[str, str], memory: Mapping[str, str]
    ) -> Legend:
        """`stated` is the legend printed on the sheet, with "" for a mark whose explanation was not understood."""
        asked = yes_and_no(headings)
        given = by_key(answers) | {text: reading for reading, text in CORRECTED.items()}
        meanings = self._crosses() | self._shown_by_verdicts() | asked | {k: v for k, v in stated.items() if v} | given
        unexplained = {mark for mark, reading in stated.items() if not reading}
        legend = Legend(
            self.vocabulary,
            meanings,
            has_counts=self.usual["number"] > self.usual["pass"] + self.usual["fail"],
            has_texts=self.usual["finding"] > max(self.usual["fail"], 2),
        )
        legend = replace(legend, doubted=frozenset(unexplained | self._doubted(legend, asked)))
        legend = replace(legend, doubted=legend.doubted | self._contradicted(legend))
        recalled = self._recalled(legend, {k: v for k, v in by_key(memory).items() if k not in {*meanings, *stated}})
        if not recalled:
            return legend
        trial = replace(legend, meanings=recalled | meanings)
        trial = replace(trial, doubted=frozenset(unexplained | self._doubted(trial, asked)))
        refuted = self._contradicted(trial) - given.keys()
        kept = {word: reading for word, reading in recalled.items() if word not in refuted}
        return replace(trial, meanings=kept | meanings, doubted=trial.doubted | refuted)

    def _crosses(self) -> dict[str, str]:
        """The letter X means a defect only in a table that also has ticks."""
        return dict.fromkeys(CROSSES_BESIDE_TICKS, "fail") if self.ticks and not self.usual["fail"] else {}

    def _shown_by_verdicts(self) -> dict[str, str]:
        """If only two marks such as O and X are used, the one that fills the passed inspections is the pass."""

        def judgements(words: Counter[str]) -> Counter[str]:
            readings = ("not-applicable", "not-tested", "measurement")
            judging = {
                text: count for text, count in words.items() if self.vocabulary.result(text).reading not in readings
            }
            return _tally(Counter(judging), bare_word)

        everywhere = judgements(self.counts)
        if len(everywhere) > 2 or not everywhere.keys() & _SAY_NOTHING_ALONE:
            return {}
        in_passed = judgements(self._words(self.passed))
        enough = in_passed.total() >= FEWEST_SHOWING_CELLS or in_passed.keys() <= {"true", "false"}
        if len(in_passed) != 1 or not enough or not in_passed.keys() <= _SAY_NOTHING_ALONE:
            return {}
        others = everywhere.keys() - in_passed.keys()
        if (
            not others <= {*_SAY_NOTHING_ALONE, "0", "×", "✗", "✘"}
            or not others <= judgements(self._words(self.adverse)).keys()
        ):
            return {}
        return dict.fromkeys(in_passed, "pass") | dict.fromkeys(others, "fail")

    def _doubted(self, legend: Legend, asked: Mapping[str, str]) -> set[str]:
        """Words with a usual meaning that this table gives reason to doubt."""
        numbers, meanings = _tally(self.counts, whole_number), legend.meanings
        doubted = set()
        are_codes = "pass" in (meanings.get("1"), meanings.get("2")) or meanings.get("0", "pass") != "pass"
        if are_codes or (legend.has_counts and (not numbers[0] or self._ones_look_like_passes(numbers))):
            doubted |= {str(number) for number in numbers if number is not None}
        blanks = self.usual["blank"]
        marks = self.counts.total() - blanks - self.usual["not-applicable"] - self.usual["not-tested"]
        passes = numbers[0] + sum(n for text, n in self.counts.items() if text and legend.read(text).reading == "pass")
        if marks and blanks > marks / 2 and not passes:
            doubted.add("")  # only the defects are marked
        if self.ticks and self.ticks == marks < blanks:
            doubted |= {"", *TICKS}  # a few ticks among blanks may mark the defects
        has_boxes = not EMPTY_BOXES.isdisjoint(self.counts)
        if asked.get("yes") == "fail" or (has_boxes and not asked):
            doubted |= TICKS  # a tick may say "yes, there is a defect"
        if "g" in map(bare_word, self.counts):
            doubted |= {"f", "p"}  # Fair and Poor, beside Good
        return doubted

    def _ones_look_like_passes(self, numbers: Counter[int | None]) -> bool:
        if self.passed.any():
            numbers = _tally(self._words(self.passed), whole_number)
        return numbers[1] > numbers[0]

    def _contradicted(self, legend: Legend) -> frozenset[str]:
        """Words whose reading disagrees with the verdicts, such as a cross that fills the passed inspections."""
        if self.passed.sum() < FEWEST_WITNESSES:
            return frozenset()
        in_passed, reading_of = self._words(self.passed), {text: legend.read(text).reading for text in self.counts}
        readings = _tally(in_passed, reading_of.__getitem__)
        if readings["fail"] > max(readings["pass"], len(self.columns)):  # here a cross says "nothing found"
            return frozenset(bare_word(text) for text, reading in reading_of.items() if reading in ("pass", "fail"))
        if not {"", *_DEFECTS}.isdisjoint(reading_of.values()) or self.adverse.sum() < FEWEST_WITNESSES:
            return frozenset()
        # No mark reads as a defect. So doubt marks that most failed inspections have, and no passed one has.
        marks = {text for text in self.counts.keys() - in_passed.keys() if reading_of[text] != "measurement"}
        marked = [column.each(marks.__contains__)[self.adverse] for column in self.columns]
        return frozenset(map(bare_word, marks) if marks and np.any(marked, axis=0).mean() > 0.8 else ())

    def _recalled(self, legend: Legend, memory: Mapping[str, str]) -> dict[str, str]:
        """The remembered meanings that are safe to reuse: any defect, but a mark as a pass only if no other is."""
        has_pass = any(
            legend.read(text).reading == "pass" for text in self.counts if memory.get(bare_word(text), "pass") == "pass"
        )

        def holds(word: str, remembered: str) -> bool:
            own = legend.read(word).reading
            if remembered in (own, *_DEFECTS):
                return True
            is_mark = bool(own) or word in EITHER_WAY
            return not (is_mark and has_pass and (remembered == "pass" or own in _DEFECTS))

        return {word: remembered for word, remembered in memory.items() if holds(word, remembered)}

    def _words(self, rows: np.ndarray | slice) -> Counter[str]:
        words: Counter[str] = Counter()
        for cells in (column.take(rows) for column in self.columns):
            words.update(dict(zip(cells.texts, cells.counts.tolist(), strict=True)))
        return +words


def _tally(words: Counter[str], key: Callable[[str], Key]) -> Counter[Key]:
    tally: Counter[Key] = Counter()
    for text, count in words.items():
        tally[key(text)] += count
    return tally
