"""Reads a historian's quality codes. A value of bad quality becomes a gap."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from inspections.brakelogs.reader.answers import BAD, GOOD, QUALITY_NAMES, LogAnswers
from inspections.brakelogs.reader.columns import LogColumn
from inspections.brakelogs.reader.headings import QUALITY, VALUE, quality_subject, read_heading
from inspections.brakelogs.reader.questions import Doubts, cell_note
from inspections.brakelogs.reader.struck_cells import blanked
from inspections.tabular.answers import by_key
from inspections.tabular.text import alphanumeric, shortened, spaceless
from qizhongjixie.messages import Message

BLANK = "(blank)"
MOST_WORDS = 200

_GOOD = re.compile("good(nonspecific|localoverride|cascade|noncascade)?|ok|valid|normal|好点?|好值|良好?|优|正常|有效")
# "Fault" and 异常 are not here: they may speak of the brake, and not of the sensor.
_BAD = re.compile(
    "(bad|uncertain)[a-z]*|doubtful|questionable|suspect|invalid|stale|offline|disconnected|notconnect(ed)?|nodata"
    "|(io)?timeout|comm(unication)?s?(fail(ure|ed)?|error|lost|loss)|(sensor|device|calc)fail(ure|ed)?|shutdown|intfshut"
    "|scanoff|ptcreated|configure|outofserv(ice)?|noresult|nosample|arcoffline"
    "|坏[点值]?|差|不良|不好|无效值?|不确定|可疑|离线|断线|超时|无数据|通[讯信](中断|故障|失败|超时|异常)"
)
_YES, _NO = {"1", "true", "yes", "y", "是"}, {"0", "false", "no", "n", "否"}
_OPC_GOOD = {128, *range(192, 220)}  # 128 is WinCC's
_OPC_UA_UNCERTAIN = 0x40000000


def is_state(text: str) -> bool:
    """Whether the text is one that a historian writes in place of a value, such as "I/O Timeout"."""
    return bool(_BAD.fullmatch(alphanumeric(text)) or re.fullmatch(r"\?+", text))


def verdicts(heading: str, words: Collection[str], strict: bool = False) -> dict[str, str]:
    """GOOD, BAD or "" for each word.

    0 is bad to OPC DA, but good to OPC UA, PI and Wonderware, so other codes must show which is meant. Unless
    `strict`, it is then left open.
    """
    name, codes = alphanumeric(heading), {word: _code(word) for word in words}
    is_opc = "opc" in name and "ua" not in name.replace("qual", "")
    is_opc |= not _OPC_GOOD.isdisjoint(codes.values())

    def verdict(word: str) -> str:
        key, code = alphanumeric(word), codes[word]
        if key in _YES | _NO and not word.startswith("-"):
            if "questionable" in name:
                return BAD if key in _YES else GOOD
            if code is None or re.search("valid|good|有效", name):
                return GOOD if key in _YES else BAD
        if code is None:
            named = re.sub(r"\d", "", key)
            return GOOD if _GOOD.fullmatch(named) else BAD if is_state(named) else ""
        if code in _OPC_GOOD:
            return GOOD
        is_bad = (is_opc and 0 <= code < 128) or (strict and code in range(0, 96, 4)) or abs(code) >= _OPC_UA_UNCERTAIN
        return BAD if is_bad else ""

    return {word: verdict(word) for word in words}


def _code(word: str) -> int | None:
    if found := re.fullmatch(r"(?:0x|16#)([\da-f]{1,8})|(-?\d{1,10})(\.0+)?", spaceless(word)):
        return int(found[1], 16) if found[1] else int(found[2])
    return None


@dataclass
class QualityReader:
    doubts: Doubts
    given: LogAnswers
    remembered: LogAnswers
    notes: list[Message]
    strict: bool  # for a batch, which may be too short to show what its codes mean

    def without_bad_values(self, columns: list[LogColumn]) -> list[LogColumn]:
        flags = [column for column in columns if column.meaning == QUALITY]
        values = [column for column in columns if column.key or column.meaning == VALUE]
        cells = {column: column.cells for column in values}
        for flag in flags if values else []:
            subjects = _subjects(flag, flags, values)
            bad = self._bad(flag, np.any([subject.cells.filled for subject in subjects], axis=0))
            for subject in subjects:
                cells[subject] = blanked(cells[subject], bad)
        return [replace(each, cells=cells[each]) if flags and each in cells else each for each in columns]

    def _bad(self, flag: LogColumn, has_value: np.ndarray) -> np.ndarray:
        cells = flag.cells.as_text().compact()
        if len(cells.texts) > MOST_WORDS:
            self.doubts.ask_to_ignore(flag, cells.filled, Message("is not a quality"))
            return np.zeros(len(cells), bool)
        known = verdicts(flag.name, cells.used(), self.strict)
        # Some loggers mark only what is bad.
        known[""] = GOOD if all(verdict == BAD for verdict in known.values()) else ""
        given, remembered, bad = by_key(self.given.qualities), by_key(self.remembered.qualities), []
        for code, word in enumerate(cells.texts):
            key = spaceless(word or BLANK)
            verdict = given.get(key) or known[word] or remembered.get(key)
            bad.append(verdict == BAD)
            if not verdict and (where := (cells.codes == code) & has_value).any():
                text = Message("Is a value of quality “%(text)s” good or bad?", text=shortened(word or BLANK, 40))
                places = self.doubts.places(flag, where)
                self.doubts.obstacles.ask_pair("qualities", word or BLANK, text, QUALITY_NAMES, *places)
        lost = np.array(bad)[cells.codes]
        if (noted := lost & has_value).any() and not self.doubts.obstacles:
            why = Message("is no good quality, so the value is read as a gap")
            self.notes.append(cell_note(self.doubts.rows, flag, noted, why))
        return lost


def _subjects(flag: LogColumn, flags: list[LogColumn], values: list[LogColumn]) -> list[LogColumn]:
    """The columns that `flag` applies to: the one that it names, else all if it is alone, else its neighbour."""
    if subject := quality_subject(flag.name):
        key = read_heading(subject).key
        alike = [
            each for each in values if alphanumeric(each.name) == alphanumeric(subject) or (key and each.key == key)
        ]
        if alike := alike or [each for each in values if alphanumeric(each.name).startswith(alphanumeric(subject))][:1]:
            return alike
    if values[0].meaning == VALUE or (len(flags) == 1 and not subject):
        return values
    if flags[0].index < values[0].index:
        return [each for each in values if each.index == flag.index + 1]
    return [each for each in values if each.index == flag.index - 1]
