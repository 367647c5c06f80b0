"""Whether a later report speaks of the same defect, or of another one of the same item."""

from functools import cache

import numpy as np
import pandas as pd

from inspections.catalogue.store import current_matcher
from inspections.frames.record_set import RecordSet
from inspections.language.matcher.part_scope import faults_in

NOWHERE = -1


def is_among(values: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    if not len(ordered):
        return np.zeros(len(values), dtype=bool)
    return ordered.take(np.searchsorted(ordered, values), mode="clip") == values


class DefectMatcher:
    """Two findings of one item in two reports are one defect if any of these holds:

    - they have the same words;
    - they name the same position (the main rope), and neither report has another finding there;
    - one names no position, and neither report has another finding of the item.

    In other words than its own, the later one must also say no less, or only mark the item. Otherwise "rope rusty"
    would take the place of "broken wires", and greasing the rope would close both.

    A value over its limit is no such finding: it is the same defect only as another of its own series.
    """

    def __init__(self, records: RecordSet) -> None:
        defects, matcher = records.defects, current_matcher()

        @cache
        def faults(pk: int) -> frozenset[str]:
            phrase = records.phrases[pk]
            text = phrase.note if phrase.stated else f"{phrase.text} {phrase.note}"
            return faults_in(text, matcher.words(text))

        self._phrases, self._faults = defects["phrase"].to_numpy(), faults
        rows, items, self._position = (defects[name].to_numpy() for name in ("inspection", "item", "position"))
        items = np.where(defects["series"] < 0, items, -1 - defects["series"])
        self._by_words = _Lookup(rows, self._phrases)
        self._by_position = _Lookup(rows, items * (self._position.max(initial=0) + 1) + self._position)
        self._by_item = _Lookup(rows, items)

    def find(self, defects: np.ndarray, later: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each defect's counterpart in its later inspection, or NOWHERE; and whether that has the same words."""
        by_words, by_position, by_item = (
            lookup.find(defects, later) for lookup in (self._by_words, self._by_position, self._by_item)
        )
        by_item[(self._position[defects] > 0) & (self._position[by_item] > 0)] = NOWHERE
        same = np.select([by_words != NOWHERE, by_position != NOWHERE], [by_words, by_position], by_item)
        reworded = np.flatnonzero((same != NOWHERE) & (by_words == NOWHERE))
        old, new = (map(self._faults, self._phrases[each[reworded]].tolist()) for each in (defects, same))
        says_less = [bool(now and not was <= now) for was, now in zip(old, new, strict=True)]
        same[reworded[says_less]] = NOWHERE
        return same, by_words != NOWHERE


class _Lookup:
    """Finds defects by inspection and label, among those that share their label with no other of that inspection."""

    def __init__(self, rows: np.ndarray, labels: np.ndarray) -> None:
        self._labels, distinct = pd.factorize(labels)
        self._width = len(distinct)
        keys = pd.Index(rows * self._width + self._labels)
        self._is_alone = ~keys.duplicated(keep=False)
        self._keys, self._defects = keys[self._is_alone], np.append(np.flatnonzero(self._is_alone), NOWHERE)

    def find(self, defects: np.ndarray, rows: np.ndarray) -> np.ndarray:
        found = self._defects[self._keys.get_indexer(pd.Index(rows * self._width + self._labels[defects]))]
        return np.where(self._is_alone[defects], found, NOWHERE)
