"""Reads a column of result words, such as √, × or 合格, with the table's legend."""

from typing import NamedTuple

import numpy as np

from inspections.language.marks import whole_number
from inspections.language.vocabulary import Result
from inspections.reader.executor.claims import CODES
from inspections.reader.executor.parts import NOT_TESTED, STATES, TableResults
from inspections.reader.fields import WORD_STATES
from inspections.reader.plan import Cause, Role, Unread
from inspections.reader.planning.legend import CORRECTED, Legend
from inspections.tabular.grid import Column

_LEVELS = {reading: STATES.index(state) for reading, state in WORD_STATES.items()}


class ResultWords(NamedTuple):
    """For each row: its level in `STATES`, whether its text is a finding, and the remark after its word."""

    levels: np.ndarray
    written: np.ndarray
    remarks: Column


def read_words(role: Role, legend: Legend, results: TableResults, settled: np.ndarray | None = None) -> ResultWords:
    """Reads and claims the cells. In `settled` rows another column decides, so an unknown word is allowed."""
    cells = role.column.cells
    measures = not legend.has_counts and any(whole_number(text) not in (None, 0, 1) for text in cells.texts[:50])
    words = [legend.read(text, measures) for text in cells.texts]
    deciding = np.ones(len(cells), bool) if settled is None else ~settled
    deciding_counts = cells.counts if settled is None else cells.take(deciding).counts
    for code in np.flatnonzero(cells.counts).tolist():
        reading, text = words[code].reading, cells.texts[code]
        if reading == "measurement" and deciding_counts[code] and not results.measurement:
            results.measurement = int((cells.codes == code).argmax()), text
        if deciding_counts[code] or reading in _LEVELS:
            if text not in CORRECTED.values():
                results.words[text, reading.replace("measurement", "not-tested")] += int(cells.counts[code])
        elif not reading:
            words[code] = Result("measurement", text)
    if (unknown := np.array([not word.reading for word in words])[cells.codes] & deciding).any():
        results.unread.append(Unread(Cause.WORD, role.column, unknown))
    claims = [CODES[word.reading if word.reading in _LEVELS else "not-tested"] for word in words]
    results.claims[role] = np.array(claims, np.uint8)[cells.codes]
    levels = np.array([_LEVELS.get(word.reading, NOT_TESTED) for word in words], np.uint8)
    written = np.array([word.reading == "finding" for word in words])
    return ResultWords(
        levels[cells.codes], written[cells.codes], Column.of([word.remark for word in words], cells.codes)
    )
