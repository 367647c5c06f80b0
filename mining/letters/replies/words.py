"""Reads the answer in the "Put right?" column, using the same lexicon as for reports."""

import re
from typing import TYPE_CHECKING

from inspections.language.marks import ticked
from inspections.language.matcher.lexicon import Role
from inspections.language.matcher.tokens import is_blank
from inspections.language.vocabulary import listed_words
from inspections.tabular.text import bare_word, caseless
from mining.letters import sheet
from mining.letters.models import Answer

if TYPE_CHECKING:
    from inspections.language.vocabulary import Vocabulary

_NO = frozenset({"no", "n", "否", "不", "没有", "x", "×", "✗", "false"}) | {
    bare_word(name) for choice in sheet.CHOICES[1:] for name in choice.names
}
_YES_AND_MORE = re.compile(r"([^,;:(]+)[,;:(](.+)", re.DOTALL)
_AGAINST = frozenset({Role.NEGATION, Role.UNSEEN, Role.DOUBT, Role.FAILURE, Role.REMEDY})


def answer_in(status: str, vocabulary: "Vocabulary") -> tuple[Answer, str]:
    """The answer, and any words after a "yes", which are treated as a description of the repair."""
    if is_blank(status := ticked(status)):
        return Answer.BLANK, ""
    if _is_yes(status, vocabulary):
        return Answer.PUT_RIGHT, ""
    if (parts := _YES_AND_MORE.fullmatch(caseless(status))) and _is_yes(parts[1], vocabulary):
        return Answer.PUT_RIGHT, parts[2]
    return Answer.NOT_PUT_RIGHT if _is_no(status, vocabulary) else Answer.UNCLEAR, ""


def _is_yes(text: str, vocabulary: "Vocabulary") -> bool:
    words = vocabulary.matcher.words(text)
    if len(words) == 1 and words[0].role is Role.RECTIFICATION:
        return True
    # An answer that names a part is no plain yes: it could be another part than the row's.
    return not any(word.thing for word in words) and vocabulary.says_put_right(text, answers_heading=True)


def _is_no(text: str, vocabulary: "Vocabulary") -> bool:
    # Ignore 整改, "repair" and the like: alone, they could as well mean yes.
    roles = {word.role for word in vocabulary.matcher.words(re.sub("整改|更换|修复|(?i:repair)", " ", text))}
    return bare_word(text) in _NO or bare_word(text) in listed_words("open") or not _AGAINST.isdisjoint(roles)
