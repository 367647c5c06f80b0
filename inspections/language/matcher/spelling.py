"""Misspelt text: the known word that a typing slip stands for, and the items that a text resembles."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from inspections.language.catalogue import Catalogue
from inspections.language.matcher.tokens import spaced_words

# The shortest word in which each kind of slip is corrected. In a shorter one it too often makes a word: table, cable.
SHORTEST_WITH_SWAP = 4
SHORTEST_WITH_LETTER_DROPPED_OR_DOUBLED = 6
SHORTEST_WITH_WRONG_LETTER = 8
# Of 100. Two of a Chinese name's three characters score 67.
LEAST_CHINESE_SCORE, LEAST_ENGLISH_SCORE = 65, 80


class Speller:
    def __init__(self, words: Iterable[str]) -> None:
        self._by_first_letter: dict[str, list[str]] = defaultdict(list)
        for word in words:
            self._by_first_letter[word[0]].append(word)

    def corrected(self, typed: str) -> str:
        """The only known word that is one slip away, or else the word as typed: "brkae" is "brake"."""
        from rapidfuzz import distance, process

        words = self._by_first_letter.get(typed[0], [])
        near = process.extract(typed, words, scorer=distance.OSA.distance, score_cutoff=1, limit=None)
        likely = [word for word, _distance, _index in near if _is_likely_slip(typed, word)]
        return likely[0] if len(likely) == 1 else typed


def _is_likely_slip(typed: str, word: str) -> bool:
    if sorted(typed) == sorted(word):
        return len(word) >= SHORTEST_WITH_SWAP
    if typed[-1] != word[-1]:  # another ending is another word: adjusted, adjuster
        return False
    if len(typed) == len(word):
        return len(word) >= SHORTEST_WITH_WRONG_LETTER
    # Any other extra letter may be meant: contractor, contactor.
    is_doubled = [letter for letter, _run in groupby(typed)] == [letter for letter, _run in groupby(word)]
    return (is_doubled or len(typed) < len(word)) and len(word) >= SHORTEST_WITH_LETTER_DROPPED_OR_DOUBLED


class SimilarItems:
    def __init__(self, catalogue: Catalogue) -> None:
        self._items = {
            _compared(name): item.key for item in catalogue.items.values() for name in (*item.words, *item.symptoms)
        }
        self._english = [name for name in self._items if name.isascii()]
        self._chinese = [name for name in self._items if not name.isascii()]

    def ranked(self, text: str) -> list[str]:
        """The keys of the items with a name like some stretch of the text, best first: 缓充器掉了 gives the buffers."""
        from rapidfuzz import fuzz, process

        text = _compared(text)
        names, least = (self._english, LEAST_ENGLISH_SCORE) if text.isascii() else (self._chinese, LEAST_CHINESE_SCORE)
        # `partial_ratio` looks for the shorter in the longer, so it would find a short text in many a long name.
        names = [name for name in names if len(name) * least <= len(text) * 100]
        found = process.extract(text, names, scorer=fuzz.partial_ratio, score_cutoff=least, limit=None)
        return list(dict.fromkeys(self._items[name] for name, _score, _index in found))


def _compared(text: str) -> str:
    words = spaced_words(text)
    return words if words.isascii() else words.replace(" ", "")
