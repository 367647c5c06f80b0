"""One cell of free text as its separate findings, each in the words that were typed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from inspections.language.catalogue import Rank
from inspections.language.headings.sections import failed_section
from inspections.language.matcher.inspection_notes import (
    AROUND_A_STEP,
    says_not_inspected,
    without_excuses,
    without_next_step,
)
from inspections.language.matcher.judging import BAD_NEWS, DENIALS, GOOD_NEWS, is_item, reassures, words_at_fault
from inspections.language.matcher.lexicon import Lexicon, Role, Word
from inspections.language.matcher.list_entries import EDGES, line_spans, numbered_entries, without_bullet
from inspections.language.matcher.locations import without_places
from inspections.language.matcher.placing import Placer, subject_of
from inspections.language.matcher.qualifiers import QUALIFIERS, speaks_of_earlier_defects
from inspections.tabular.text import half_width

LONGEST_RUN = 40  # only so many words of a growing finding are looked at again, so that time stays linear
LONGEST_LINE = 200  # likewise, in characters
REMEMBERED_LINES = 30_000

_CODES = re.compile(r"[A-Za-z]{1,3}\d[\d.]*(?:\s*[,，、]\s*[A-Za-z]{1,3}\d[\d.]*)+")
_BETWEEN_SECTIONS = re.compile("[、,，/+]")
_DEMAND = re.compile("整改(意见|要求)|recommendation|action", re.IGNORECASE)
_QUALIFIES_A_LIST = DENIALS | {Role.REMEDY, Role.DOUBT, Role.FAILURE}
_IN_A_NAME = frozenset({Role.NAME, Role.FILLER, Role.NUMBER})
_SEPARATORS = frozenset({Role.COMMA, Role.CONJUNCTION, Role.CONTRAST})
_STATEMENTS = DENIALS | GOOD_NEWS | BAD_NEWS | {Role.DAMAGE, Role.NOTHING}
_FOLLOW_UPS = frozenset({Role.REMEDY, Role.RECTIFICATION, Role.CONSEQUENCE})
_BETWEEN_TWO_THINGS = frozenset({"contact", "distance", "clearances"})


@dataclass
class _Run:
    """The words between two separators, and the text that it shares with its neighbours in a list."""

    words: list[Word] = field(default_factory=list)
    separators: list[Word] = field(default_factory=list)
    before: str = ""
    after: str = ""

    @property
    def listed(self) -> bool:
        return bool(self.separators) and self.separators[-1].role is not Role.CONTRAST

    @property
    def may_be_a_place(self) -> bool:
        """After a comma, a bare name may only say where: "buffer missing, east end carriage"."""
        return self.separators[-1].role is Role.COMMA and subject_of(self.recent).rank <= Rank.PLACE

    @property
    def recent(self) -> list[Word]:
        return self.words[-LONGEST_RUN:]

    @property
    def states_something(self) -> bool:
        return any(word.role in _STATEMENTS for word in self.recent)


class Splitter:
    def __init__(self, lexicon: Lexicon, placer: Placer) -> None:
        self._lexicon = lexicon
        self._placer = placer
        # Whole cells seldom repeat, but their lines do.
        self._lines_of = lru_cache(REMEMBERED_LINES)(self._lines)
        self._findings_of = lru_cache(REMEMBERED_LINES)(self._findings)

    def split(self, text: str) -> list[str]:
        lines = [line for entry in numbered_entries(text) for line in self._lines_of(entry)]
        if len(lines) > 1 and lines[0].endswith((":", "：")):
            lines = self._under_heading(lines[0], lines[1:])
        return self._with_next_steps([finding for line in lines for finding in self._findings_of(line)])

    def _with_next_steps(self, pieces: list[str]) -> list[str]:
        """整改完成后报验 is no finding of its own, and stays with the last defect before it."""
        findings = pieces[:1]
        for piece in pieces[1:]:
            before = () if without_next_step(piece) else reversed(range(len(findings)))
            defect = next((at for at in before if not self._is_good_news(findings[at])), None)
            if defect is None:
                findings.append(piece)
            else:
                findings[defect] += ("; " if piece.isascii() else "，") + piece
        return findings

    def _under_heading(self, heading: str, lines: list[str]) -> list[str]:
        """存在问题： is dropped, but 制动器： says what each line is about.

        整改要求： is kept before a line of good news, which is then a demand and not a result.
        """
        words = self._lexicon.read(heading)
        if self._placer.place(words).attribute:
            return [heading + line for line in lines]
        qualifies = _DEMAND.search(heading) or speaks_of_earlier_defects(heading) or says_not_inspected(heading)
        if qualifies or any(word.role in _QUALIFIES_A_LIST for word in words):
            return [heading + line if self._is_good_news(line) else line for line in lines]
        return lines

    def _is_good_news(self, line: str) -> bool:
        return words_at_fault(self._lexicon.read(line)) is None

    def _lines(self, entry: str) -> list[str]:
        """A line that only follows up the last ("; replaced") stays with it."""
        spans: list[tuple[int, int]] = []
        for start, end in line_spans(entry):
            follows = spans and self._follows_up(
                entry[max(spans[-1][0], start - LONGEST_LINE) : start], entry[start:end]
            )
            spans.append((spans.pop()[0] if follows else start, end))
        return list(filter(None, (without_bullet(entry[start:end]) for start, end in spans)))

    def _follows_up(self, last: str, line: str) -> bool:
        """After good news or a repair, any words that name no part may take it back: "Adjusted. Still slips"."""
        run = next(_runs(self._lexicon.read(line), line), _Run())
        is_placed = bool(self._placer.place(run.words).attribute)
        opening = next((word for word in run.words if word.role is not Role.FILLER), None)
        if opening is not None and opening.role in _FOLLOW_UPS and not is_placed:
            return True
        if _has_a_subject(run) or (is_placed and not _has_contrast(run) and not _names_a_place(run)):
            return False
        earlier = self._lexicon.read(last)
        if _reports_a_repair(earlier):
            return True
        # Good news must not be joined to a doubt, which it would then seem to settle.
        return reassures(earlier) and (self._is_good_news(last) or not self._is_good_news(line))

    def _listed_sections(self, line: str) -> list[str]:
        """The names in a line that only lists failed sections. 作业环境和外观 is one name, in spite of its 和."""
        if failed_section(line):
            return [line]
        if not line.isascii() and all(map(failed_section, line.split())):
            return line.split()
        names = list(filter(None, map(str.strip, _BETWEEN_SECTIONS.split(line))))
        others = [name for name in names if not failed_section(name)]
        sections = len(names) - len(others)
        if not sections or any(_Run(self._lexicon.read(name)).states_something for name in others):
            return []
        # Before a comma, one section may only say where the rest is.
        return names if sections > 1 or "、" in line or all(map(self._only_names_an_item, others)) else []

    def _only_names_an_item(self, text: str) -> bool:
        words = self._lexicon.read(text)
        return all(word.role in _IN_A_NAME for word in words) and bool(self._placer.place(words).item)

    def _findings(self, line: str) -> list[str]:
        if (rest := without_next_step(line)) != line:
            return [*self._findings(rest), line[len(rest) :].strip(AROUND_A_STEP + ")）")] if rest else [line]
        if sections := self._listed_sections(line):
            return sections
        if _CODES.fullmatch(line):
            return re.split(r"\s*[,，、]\s*", line)
        words = self._lexicon.read(line)
        if not any(word.thing for word in words) or any(word.role is Role.ELSEWHERE for word in words):
            return [line]
        findings = self._joined(list(_runs(words, line)), line)
        starts = [0, *(_opening(line, run.words[0].start) for run in findings[1:])]
        ends = [*(_closing(line, run.words[-1].end) for run in findings[:-1]), len(line)]
        return [
            (run.before + line[start:end] + run.after).strip(EDGES)
            for run, start, end in zip(findings, starts, ends, strict=True)
        ]

    def _joined(self, runs: list[_Run], line: str) -> list[_Run]:
        """Runs that continue a finding are joined to it; names in a list each get the statement that they share."""
        findings, is_not_inspected = [runs[0]], says_not_inspected(line)
        for run, stating in zip(runs[1:], _next_statements(runs)[1:], strict=True):
            last = findings[-1]
            if not last.states_something and not last.before:
                apart = self._split_after_bare_name(last, run, stating, line)
            elif run.states_something or (stating and not (_is_an_exception(run) or _opening_statement(last, line))):
                apart = self._is_new_finding(last, run) or (not run.states_something and _is_a_motion(run.words[-1]))
            else:
                apart = self._split_before_bare_name(last, run, line)
            if apart and not (is_not_inspected and (self._is_an_excuse(last, line) or self._is_an_excuse(run, line))):
                findings.append(run)
            else:
                last.words += run.separators + run.words
        return findings

    def _is_an_excuse(self, run: _Run, line: str) -> bool:
        text = line[run.recent[0].start : run.words[-1].end]
        rest = without_excuses(text)
        return len(rest) < len(text) and all(word.role is Role.FILLER for word in self._lexicon.read(rest))

    def _is_new_finding(self, last: _Run, run: _Run) -> bool:
        place, earlier = self._placer.place(run.words), self._placer.place(last.recent)
        opening = run.words[0].role
        if not place.attribute or opening is Role.CONSEQUENCE or (opening is Role.PREPOSITION and run.words[0].chinese):
            return False
        if _may_qualify(last, run):
            return False
        names = [word.thing for word in run.words if word.role is Role.NAME and word.thing]
        if place == earlier or (place.attribute == earlier.attribute and (opening in _FOLLOW_UPS or not names)):
            return False
        # A detail belongs to the part before it: 制动器磨损，有异响.
        return bool(subject_of(run.words).rank) or not earlier.attribute or any(name.stands_alone for name in names)

    def _split_after_bare_name(self, last: _Run, run: _Run, stating: _Run | None, line: str) -> bool:
        """钢丝绳、吊钩磨损 and 大车、小车限位失效, where the first run borrows the ending of a later one."""
        if not run.listed:
            return False
        if last.words[-1].role is Role.UNKNOWN or not (stating or run.may_be_a_place):  # nothing known to share
            return bool(self._placer.place(last.recent).attribute) and self._is_new_finding(last, run)
        if not stating or last.words[-1].role is not Role.NAME or _is_between_two_things(stating.recent):
            return False
        if not any(word.role is Role.CONJUNCTION for word in stating.separators):  # 端梁，缓冲器缺失 is no list
            return False
        statement = next(at for at, word in enumerate(stating.recent) if word.role in _STATEMENTS)
        names = [word for word in stating.recent[:statement] if word.role is Role.NAME]
        if names and _is_a_motion(last.words[-1]) and _is_a_motion(names[0]):
            shared_from = names[0].end
        elif names and self._placer.place(last.recent).attribute and self._is_new_finding(last, run):
            subject = subject_of(names)
            shared_from = next(word.end for word in reversed(names) if word.thing is subject)
        else:
            return False
        last.after = line[shared_from : _closing(line, stating.words[-1].end)]
        return True

    def _split_before_bare_name(self, last: _Run, run: _Run, line: str) -> bool:
        """司机室无灭火器、绝缘垫 and "cracks in girder and end carriage", where the second run borrows an opening."""
        if not self._is_new_finding(last, run):
            return False
        if run.words[-1].role is not Role.NAME and any(word.role is Role.UNKNOWN for word in run.words):
            return True
        if not run.listed or run.may_be_a_place:
            return False
        run.before = _opening_statement(last, line)
        return bool(run.before) or words_at_fault(last.recent) is not None


def _may_qualify(last: _Run, run: _Run) -> bool:
    """One run may take back the other: 制动器已调整，重物仍下滑, or 应保证制动可靠，限位有效."""
    if (_has_contrast(run) or _names_a_place(run)) and not _has_a_subject(run):
        return _reports_a_repair(last.recent) or reassures(last.recent)
    if not reassures(run.words):
        return False
    if not _has_a_subject(last) and _is_an_exception(last):
        return True
    is_an_order = any(word.role is Role.REMEDY for word in last.recent) and reassures(last.recent)
    return is_an_order or not any(word.thing for word in last.recent)


def _is_an_exception(run: _Run) -> bool:
    return any(word.spelling in QUALIFIERS.excepting for word in (*run.separators, run.words[0]))


def _has_a_subject(run: _Run) -> bool:
    return any(map(is_item, without_places([*run.separators, *run.recent])))


def _names_a_place(run: _Run) -> bool:
    words = [*run.separators, *run.recent]
    return without_places(words) != words


def _has_contrast(run: _Run) -> bool:
    return any(word.role is Role.CONTRAST for word in (*run.separators, *run.words))


def _reports_a_repair(words: Sequence[Word]) -> bool:
    return any(word.role is Role.RECTIFICATION for word in words)


def _runs(words: Sequence[Word], line: str) -> Iterator[_Run]:
    run, brackets, denied = _Run(), 0, False
    for previous, word, following in zip([None, *words], words, [*words[1:], None], strict=False):
        gap = line[previous.end if previous else 0 : word.start]
        if gap:
            brackets = max(0, brackets + sum(map(gap.count, "(（")) - sum(map(gap.count, ")）")))
        lists_harm = denied and word.role is Role.CONJUNCTION and following and following.role is Role.DAMAGE
        separates = word.role in _SEPARATORS and not brackets and not lists_harm
        denies_again = denied and word.chinese and word.role in DENIALS and previous and previous.role is Role.NAME
        afresh = previous and (denies_again or _starts_afresh(previous, gap, word))
        if run.words and (separates or (afresh and not brackets)):
            yield run
            run, denied = _Run(), False
        (run.separators if separates else run.words).append(word)
        denied = denied or word.role in DENIALS
    if run.words:
        yield run


def _starts_afresh(previous: Word, gap: str, word: Word) -> bool:
    """A full stop or a dash; or Chinese findings with only a space, or nothing, between them."""
    if half_width(gap).startswith((". ", "! ", ";", "。", "\n", " - ", " – ", " — ")):
        return word.role is not Role.NUMBER
    if not (previous.chinese and word.chinese):
        return False
    return gap.isspace() or (previous.role is Role.DAMAGE and word.role in (Role.NAME, *DENIALS))


def _next_statements(runs: Sequence[_Run]) -> list[_Run | None]:
    """For each run, the first from it onwards that states something, if that is short enough to share."""
    found: list[_Run | None] = []
    stating = None
    for run in reversed(runs):
        if run.states_something:
            stating = run if len(run.words) <= LONGEST_RUN else None
        found.append(stating)
    return found[::-1]


def _opening_statement(run: _Run, line: str) -> str:
    """The words before the name that ends a run, if they state something: 未提供 of 未提供使用记录."""
    words = run.words
    if run.before or len(words) > LONGEST_RUN or words[-1].role is not Role.NAME:
        return run.before
    last_statement = max((at for at, word in enumerate(words) if word.role in _STATEMENTS), default=len(words))
    name = next((word for word in words[last_statement:] if word.role is Role.NAME), None)
    return line[words[0].start : name.start] if name and all(word.role is not Role.COMMA for word in words) else ""


def _is_a_motion(word: Word) -> bool:
    return word.thing is not None and bool(word.thing.kind)


def _is_between_two_things(words: Sequence[Word]) -> bool:
    return any(word.role is Role.BETWEEN or (word.thing and word.thing.key in _BETWEEN_TWO_THINGS) for word in words)


def _opening(line: str, start: int) -> int:
    return start - 1 if line[start - 1] in "\"“'[【#" else start


def _closing(line: str, end: int) -> int:
    """Past the brackets and units that close a run."""
    while end < len(line) and line[end] in ')）]】"”%％°℃':
        end += 1
    return end
