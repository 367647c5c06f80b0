"""A finding as a sheet gives it, and splitting and matching such findings. No Django."""

from functools import cache
from typing import NamedTuple

from inspections.catalogue.review.answer_keys import keys_of
from inspections.keys import key_of
from inspections.language.matcher.matching import Match, Matcher, Reading
from inspections.language.matcher.qualifiers import Doubt


class Typed(NamedTuple):
    """A finding as the sheet gives it. With only a section, it is the failure of that whole attribute."""

    text: str
    note: str
    clause: str
    section: str
    stated: bool

    @property
    def key(self) -> int:
        return key_of(self.text, self.note, self.clause, self.section, str(int(self.stated)))

    @property
    def wording(self) -> int:
        return keys_of(*self).wording

    def read(self, matcher: Matcher) -> Reading:
        if not (self.text or self.clause or self.note):
            return Reading(Match(self.section, "", is_defect=True, rectified=False), Doubt.NONE)
        stated = bool(self.stated)
        return matcher.read(self.text, clause=self.clause, attribute=self.section, note=self.note, stated=stated)


class FindingReader:
    """Splits and matches each text once."""

    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher
        typed = cache(Typed)
        self.read = cache(lambda finding: finding.read(matcher))

        @cache
        def findings_in(text: str, note: str, clause: str, section: str, stated: bool) -> list[Typed]:
            pieces = matcher.split_with_clauses(text, clause) if text and not stated else [(text, clause)]
            return [typed(piece, note, cited, section, stated) for piece, cited in pieces]

        self.findings_in = findings_in

    def match(self, finding: Typed) -> Match:
        return self.answered(finding).match

    def answered(self, finding: Typed) -> Reading:
        """The matcher's own reading: without a database there are no review answers."""
        return self.read(finding)
