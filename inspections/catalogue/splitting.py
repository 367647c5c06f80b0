"""One cell of free text as its separate findings, each in the words that were typed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from inspections.catalogue.contents import Rank
from inspections.catalogue.judging import DENIALS, Tone, clauses_of, tone_of
from inspections.catalogue.lexicon import Lexicon, Role, Word
from inspections.catalogue.placing import Placer, subject_of
from inspections.catalogue.text import fold

LONGEST_RUN = 40  # words that are still looked at as one finding grows, so that time stays linear

_ORDINALS = ("一二三四五六七八九十", "abcdefghij")
_LIST_NUMBER = re.compile(r"(?<![a-z\d])(?<!\d\.)\(?(\d{1,2}|[a-j]|[一二三四五六七八九十]) ?(?:[)、:]|\.(?!\d))")
_BREAK = re.compile(r"[\n\r;；。|•●①-⒛]+")
_BULLET = re.compile(r"^(?:[-*·–—]\s+|[(（]?\d{1,2}(?:[)）、]|[.．](?!\d)))")
_HEADING = re.compile(r".{0,30}[:：]\s*", re.DOTALL)
_CODES = re.compile(r"[A-Za-z]{1,3}\d[\d.]*(?:\s*[,，、]\s*[A-Za-z]{1,3}\d[\d.]*)+")
_EDGES = " \t\u3000\xa0,，、"

_SEPARATORS = frozenset({Role.COMMA, Role.CONJUNCTION, Role.CONTRAST})
_STATEMENTS = DENIALS | {Role.DAMAGE, Role.FAILURE, Role.SOUNDNESS, Role.NOTHING, Role.REMEDY, Role.RECTIFICATION}
_FOLLOW_UPS = frozenset({Role.REMEDY, Role.RECTIFICATION, Role.CONSEQUENCE})


@dataclass
class _Run:
    """Words between two separators. `listed` says that a comma, 、 or "and" comes before them."""

    words: list[Word]
    listed: bool = False
    before: str = ""
    after: str = ""

    @property
    def states_something(self) -> bool:
        return any(word.role in _STATEMENTS for word in self.words[-LONGEST_RUN:])


class Splitter:
    def __init__(self, lexicon: Lexicon, placer: Placer) -> None:
        self._lexicon = lexicon
        self._placer = placer

    def split(self, text: str) -> list[str]:
        findings = []
        for entry in _numbered_entries(text):
            for sentence in self._sentences(entry):
                findings += self._findings(sentence)
        return findings

    def _sentences(self, entry: str) -> list[str]:
        """Lines and the like. One that only follows up the last ("; replaced") stays with it."""
        edges = [0, *(edge for mark in _BREAK.finditer(entry) for edge in mark.span()), len(entry)]
        spans: list[tuple[int, int]] = []
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            piece = entry[start:end]
            if not piece.strip(_EDGES) or (end < len(entry) and piece.rstrip().endswith((":", "：")) and not spans):
                continue
            if spans and self._only_follows_up(piece):
                start = spans.pop()[0]
            spans.append((start, end))
        sentences = (_BULLET.sub("", entry[start:end].strip(_EDGES)).strip(_EDGES) for start, end in spans)
        return list(filter(None, sentences))

    def _only_follows_up(self, piece: str) -> bool:
        words = self._lexicon.read(piece)
        opening = next((word for word in words if word.role is not Role.FILLER), None)
        return opening is not None and opening.role in _FOLLOW_UPS and not self._placer.place(words).attribute

    def _findings(self, sentence: str) -> list[str]:
        if _CODES.fullmatch(sentence):
            return re.split(r"\s*[,，、]\s*", sentence)
        words = self._lexicon.read(sentence)
        runs = list(_runs(words, sentence))
        if len(runs) < 2 or not any(word.thing for word in words) or any(word.role is Role.ELSEWHERE for word in words):
            return [sentence]
        findings = self._joined(runs, sentence)
        if len(findings) == 1:
            return [sentence]
        starts = [0, *(_opening(sentence, run.words[0].start) for run in findings[1:])]
        ends = [*(_closing(sentence, run.words[-1].end) for run in findings[:-1]), len(sentence)]
        return [
            (run.before + sentence[start:end] + run.after).strip(_EDGES)
            for run, start, end in zip(findings, starts, ends, strict=True)
        ]

    def _joined(self, runs: list[_Run], sentence: str) -> list[_Run]:
        """Runs that continue a finding are joined to it; names in a list each get the statement that they share."""
        findings = [runs[0]]
        for run, following in zip(runs[1:], _next_statements(runs)[1:], strict=True):
            last = findings[-1]
            if not last.states_something and not last.before:
                apart = following is not None and self._share_ending(last, run, following, sentence)
            elif run.states_something or (following and not _opening_statement(last, sentence)):
                apart = self._is_new_finding(last, run)
            else:
                apart = self._share_opening(last, run, sentence)
            if apart:
                findings.append(run)
            else:
                last.words += [Word(Role.COMMA if run.states_something else Role.CONJUNCTION, None, 0, 0, False)]
                last.words += run.words
        return findings

    def _is_new_finding(self, last: _Run, run: _Run) -> bool:
        if run.words[0].role is Role.CONSEQUENCE:
            return False
        earlier = last.words[-LONGEST_RUN:]
        place, earlier_place = self._placer.place(run.words), self._placer.place(earlier)
        subject = subject_of(run.words)
        if not place.attribute or place == earlier_place or subject is None or subject.thing is None:
            return (
                _is_sound(earlier) != _is_sound(run.words)
                and bool(place.attribute)
                and subject is not None
                and subject.role is Role.NAME
            )
        if place.attribute == earlier_place.attribute and (
            run.words[0].role in _FOLLOW_UPS or subject.role is not Role.NAME
        ):
            return False
        # A detail belongs to the part before it: 制动器磨损，有异响.
        return subject.thing.rank > Rank.DETAIL or not earlier_place.attribute or _names_its_own(run.words)

    def _share_ending(self, last: _Run, run: _Run, stating: _Run, sentence: str) -> bool:
        """钢丝绳、吊钩磨损, and 大车、小车限位失效."""
        names = [word for word in stating.words if word.role is Role.NAME]
        first_statement = next(word for word in stating.words if word.role in _STATEMENTS)
        names = [word for word in names if word.end <= first_statement.start]
        if not run.listed or not names or last.words[-1].role is not Role.NAME or _joins_two_parts(stating.words):
            return False
        own = last.words[-1].thing
        if own and own.kind and names[0].thing and names[0].thing.kind:
            shared_from = names[0].end
        elif self._placer.place(last.words[-LONGEST_RUN:]).attribute and self._placer.place(run.words).attribute:
            shared_from = (subject_of(names) or names[-1]).end
        else:
            return False
        last.after = sentence[shared_from : _closing(sentence, stating.words[-1].end)]
        return True

    def _share_opening(self, last: _Run, run: _Run, sentence: str) -> bool:
        """司机室无灭火器、绝缘垫, and "cracks in girder and end carriage"."""
        if run.words[0].role is Role.CONSEQUENCE or not self._is_new_finding(last, run):
            return False
        if any(word.role is Role.UNKNOWN for word in run.words[1:]) and not (run.listed and run.words[-1].thing):
            return True  # it says something of its own, in words that are not known
        run.before = _opening_statement(last, sentence) if run.listed else ""
        return bool(run.before)


def _numbered_entries(text: str) -> list[str]:
    """A list counts only if it starts the cell, or follows a heading, and its numbers run 1, 2, 3."""
    marks: list[re.Match[str]] = []
    for mark in _LIST_NUMBER.finditer(fold(text)):
        number = int(mark[1]) if mark[1].isdigit() else max(series.find(mark[1]) for series in _ORDINALS) + 1
        if number != len(marks) + 1 or (marks and mark[1].isdigit() != marks[0][1].isdigit()):
            continue
        if marks or not text[: mark.start()].strip() or _HEADING.fullmatch(text, 0, mark.start()):
            marks.append(mark)
    if not marks:
        return [text]
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    return [text[mark.end() : end] for mark, end in zip(marks, ends, strict=True)]


def _runs(words: Sequence[Word], sentence: str) -> Iterator[_Run]:
    run, depth = _Run([]), 0
    for previous, word in pairwise([None, *words]):
        gap = sentence[previous.end if previous else 0 : word.start]
        depth = max(0, depth + sum(map(gap.count, "(（")) - sum(map(gap.count, ")）")))
        separates = word.role in _SEPARATORS and not depth
        if run.words and (separates or (not depth and previous and _starts_afresh(previous, gap, word))):
            yield run
            run = _Run([])
        if separates:
            run.listed = word.role is not Role.CONTRAST
        else:
            run.words.append(word)
    if run.words:
        yield run


def _starts_afresh(previous: Word, gap: str, word: Word) -> bool:
    """A full stop; or Chinese findings with only a space, or nothing, between them."""
    if gap.startswith((". ", "! ")):
        return word.role is not Role.NUMBER
    if not (previous.chinese and word.chinese):
        return False
    return bool(gap) or (previous.role is Role.DAMAGE and word.role is Role.NAME)


def _next_statements(runs: Sequence[_Run]) -> list[_Run | None]:
    """For each run, the first from it onwards that states something."""
    found: list[_Run | None] = []
    stating = None
    for run in reversed(runs):
        if run.states_something:
            stating = _Run(run.words[:LONGEST_RUN]) if _Run(run.words[:LONGEST_RUN]).states_something else None
        found.append(stating)
    return found[::-1]


def _opening_statement(run: _Run, sentence: str) -> str:
    """The words before the name that ends a run, if they state something: 未提供 of 未提供使用记录."""
    if run.before:
        return run.before
    words = run.words
    if len(words) > LONGEST_RUN or words[-1].role is not Role.NAME or any(word.role is Role.COMMA for word in words):
        return ""
    last_statement = max((at for at, word in enumerate(words) if word.role in _STATEMENTS), default=len(words))
    name = next((word for word in words[last_statement:] if word.role is Role.NAME), None)
    return sentence[words[0].start : name.start] if name else ""


def _is_sound(words: Sequence[Word]) -> bool:
    return all(tone_of(clause) is Tone.SOUND for clause in clauses_of(words))


def _names_its_own(words: Sequence[Word]) -> bool:
    return any(
        word.role is Role.NAME
        and word.thing
        and (word.thing.kind or word.thing.key.startswith("about_") or word.thing.key in ("lamp", "alarm"))
        for word in words
    )


def _joins_two_parts(words: Sequence[Word]) -> bool:
    return any(
        word.role is Role.BETWEEN or (word.thing and word.thing.key in ("contact", "distance", "clearances"))
        for word in words
    )


def _opening(sentence: str, start: int) -> int:
    return start - 1 if sentence[start - 1] in "\"“'[【#" else start


def _closing(sentence: str, end: int) -> int:
    """Past the brackets and units that close a run."""
    while end < len(sentence) and sentence[end] in ')）]】"”%％°℃':
        end += 1
    return end
