"""What a column's cells look like, judged on its commonest texts."""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np

from inspections.language.attributes import ATTRIBUTES
from inspections.language.headings.meanings import attribute_named, attributes_in, split_clause
from inspections.language.headings.patterns import FIRM
from inspections.language.marks import EITHER_WAY, whole_number
from inspections.language.record_kinds import speaks_of_kind
from inspections.language.vocabulary import Vocabulary, listed_words
from inspections.tabular.dates import is_date, lacks_year, readings
from inspections.tabular.grid import Column
from inspections.tabular.text import bare_word, caseless, simplified

SAMPLE = 200
FEW_WORDS = 8
SHORTEST_FOOTNOTE = 8
LONGEST_LOCAL_NUMBER = 9
LARGEST_COUNT = 49  # of one defect in one inspection; statistics packages write 99 for a missing value

_CRANE_TYPE = re.compile(
    "起重机|葫芦|升降机|提升机|[桥门塔]式|行车|crane|gantry|hoist|overhead|tower|jib", re.IGNORECASE
)
_TAG = re.compile(r"[A-Za-z]{1,6}[- ]?\d[\w-]*|\d+[#号]\w{0,4}")
_REPORT_NUMBER = re.compile(r"(?=.*[^\W\d_]).*\d{2}.*\d.*\d.*|[A-Z]{2,}[-/ ]?\d{3}|\d{6,12}")


class ColumnContents:
    def __init__(self, cells: Column, vocabulary: Vocabulary) -> None:
        self.cells, self.vocabulary = cells, vocabulary
        counts = cells.counts[1:]
        common = np.argsort(-counts, kind="stable")[:SAMPLE] if len(counts) < 50 * SAMPLE else np.arange(SAMPLE)
        self._sample = [(cells.texts[code + 1], int(counts[code])) for code in common if counts[code]]
        self.filled = int(counts.sum())
        self.distinct = int(np.count_nonzero(counts))

    @cached_property
    def texts(self) -> frozenset[str]:
        return frozenset(self.cells.texts.tolist())

    @cached_property
    def commonest_words(self) -> frozenset[str]:
        return frozenset(bare_word(text) for text, _ in self._sample[:FEW_WORDS])

    def share(self, test: Callable[[str], object]) -> float:
        """The share of filled cells that pass `test`, from 0 to 1."""
        return sum(count for text, count in self._sample if test(text)) / max(
            sum(count for _, count in self._sample), 1
        )

    def _nearly_all(self, test: Callable[[str], object]) -> bool:
        """Whether over 90% of cells pass `test`, not counting footnotes, which have not been set aside yet."""
        footnotes = {text for text, count in self._sample if count == 1 and len(text) >= SHORTEST_FOOTNOTE}
        share = self.share(test)
        return share > 0.5 and share > 0.9 * self.share(lambda text: test(text) or text not in footnotes)

    @cached_property
    def results(self) -> bool:
        """Mostly result words, and not only slashes and dashes."""
        either = self.share(lambda text: bare_word(text) in EITHER_WAY)
        known = self.share(self.vocabulary.is_state)
        telling = self.share(self.vocabulary.is_result)
        return (telling > 0 and known + either > 0.5) or (either > 0 and known + either > 0.9)

    @property
    def states(self) -> bool:
        """Mostly result words, even if all are slashes or dashes."""
        return self.results or self.share(self.vocabulary.is_state) > 0.5

    @cached_property
    def plain_results(self) -> bool:
        return self.results and self.share(self.vocabulary.is_result) > 0

    @cached_property
    def small_numbers(self) -> bool:
        return (
            self.share(lambda text: whole_number(text) in range(LARGEST_COUNT + 1) or self.vocabulary.is_state(text))
            > 0.9
        )

    @cached_property
    def counts(self) -> bool:
        """Flags, or counts that are mostly zero."""
        zeros = self.share(lambda text: whole_number(text) == 0)
        ones = self.share(lambda text: whole_number(text) == 1)
        return self.small_numbers and (zeros > 0.4 or zeros + ones > 0.9)

    @property
    def dates(self) -> bool:
        return (
            self.share(
                lambda text: is_date(text) or lacks_year(text) or (len(text) == 8 and text.isdigit() and readings(text))
            )
            > 0.5
        )

    @property
    def findings(self) -> bool:
        return self.share(self.vocabulary.tells_of_defect) > 0.25 * self.share(
            lambda text: not self.vocabulary.says_nothing_found(text)
        )

    @property
    def verdicts(self) -> bool:
        """Mostly verdicts, including one such as 限期整改 that is never said of a single item."""
        return (
            self.share(lambda text: self.vocabulary.gravity(text) >= 0) > 0.6
            and self.share(lambda text: self.vocabulary.gravity(text) in (1, 2)) > 0
        )

    @property
    def firms(self) -> bool:
        return self.share(lambda text: FIRM.fullmatch(simplified(caseless(text))) and not text.endswith("车间")) > 0.3

    @property
    def attributes(self) -> bool:
        return self.share(attribute_named) > (
            0.3 if self.distinct <= 2 * len(ATTRIBUTES) and self.distinct * 1.3 < len(self.cells) else 0.5
        )

    @property
    def lists_attributes(self) -> bool:
        return self.share(lambda text: all(attributes_in(text))) > 0.9

    @property
    def statuses(self) -> bool:
        """Mostly words such as Open and Closed. "Completed" alone is not enough: it may describe the inspection."""
        is_open = self.share(
            lambda text: bare_word(text) in listed_words("open") or "clos" in text.lower() or "闭" in text
        )
        return (
            is_open > 0
            and self.share(lambda text: bare_word(text) in listed_words("open") | listed_words("closed")) > 0.5
        )

    @property
    def clauses(self) -> bool:
        return self.share(lambda text: split_clause(text)[0] == split_clause(text)[1]) > 0.3

    @property
    def long_codes(self) -> bool:
        return self.share(lambda text: re.fullmatch(r"\d{17,21}", text)) > 0.5

    @property
    def local_numbers(self) -> bool:
        """Such as 1#, which is a different crane at each owner."""
        return self.share(lambda text: len(text) <= LONGEST_LOCAL_NUMBER) > 0.5

    @property
    def codes(self) -> bool:
        return self._nearly_all(lambda text: len(text) <= 30 and any(map(str.isdigit, text))) and not self.dates

    @property
    def recurring_codes(self) -> bool:
        """Such as CR-07 or 3号, each met a few times, as cranes are."""
        return 2 < self.distinct < self.filled and self._nearly_all(_TAG.fullmatch)

    @property
    def names(self) -> bool:
        return self.distinct > 1 and not self.states and self.share(lambda text: any(map(str.isalpha, text))) > 0.8

    @property
    def parts(self) -> bool:
        """Names of parts that change from row to row. A crane type would stay the same within an inspection."""
        are_things = self.share(lambda text: any(word.thing for word in self.vocabulary.matcher.words(text))) > 0.7
        return are_things and int(np.count_nonzero(np.diff(self.cells.codes))) * 2 >= len(self.cells) - 1

    @property
    def numbers_reports(self) -> bool:
        """Such as TE/455/2020, and not a telephone number or a measurement."""
        return self.codes and self._nearly_all(_REPORT_NUMBER.fullmatch)

    @property
    def serial(self) -> bool:
        """1, 2, 3 and so on, but not 000011."""

        def is_serial(text: str) -> bool:
            number = whole_number(text)
            return number is not None and 0 <= number < 2 * len(self.cells) + 10 and not text.startswith("000")

        return self.share(is_serial) > 0.9

    @property
    def crane_types(self) -> bool:
        return self.share(_CRANE_TYPE.search) > 0.5

    @property
    def kinds(self) -> float:
        return self.share(speaks_of_kind)
