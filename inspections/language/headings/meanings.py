"""What a heading or a form's label says that a column holds."""

import re
from functools import lru_cache
from typing import NamedTuple

from inspections.language.headings.patterns import ATTRIBUTE_END, ATTRIBUTE_HINTS, MEANINGS
from inspections.language.headings.sections import SECTION, attribute_of, without_numbering
from inspections.tabular.text import alphanumeric, caseless, simplified

LONGEST_HEADING = 80

_MEANING_PATTERNS = [
    (meaning, rank, re.compile(pattern))
    for meaning, patterns in MEANINGS.items()
    for rank, pattern in enumerate(patterns)
]
_ATTRIBUTE_PATTERN = re.compile(SECTION + ATTRIBUTE_END)
_BRACKETS = re.compile(r"[(\[【].*?[)\]】]")
_OF_A_CRANE = re.compile("^(起重(机械?|设备)|特种设备|crane|liftingequipment)")
_QUALIFIER = re.compile(r"\s*[(\[【].*?[)\]】]\s*[-–—:].*")  # "Defects (A) - immediate danger"
_CLAUSE = re.compile(
    r"[\s※*★]*(?:([A-D]\d{1,2}(?:\.\d{1,2})*|\d{1,2}(?:\.\d{1,2})+)(?![\d.]*[a-z%倍吨米]|\d)|\d{1,2}(?=[ 、]|\.\D))"
    r"[\s.、:)_-]*"
)
_NARROW = str.maketrans("ＡＢＣＤ０１２３４５６７８９．：）", "ABCD0123456789.:)")


class Meaning(NamedTuple):
    name: str
    rank: int = 0


@lru_cache(maxsize=16_384)
def heading_meaning(text: str) -> Meaning:
    """Its name is an attribute key, a field, a meaning that the cells must settle, or "" if it is not known."""
    if attribute := attribute_named(text):
        return Meaning(attribute)
    spellings = spellings_of(text)
    found = _meanings(spellings) or _meanings([_OF_A_CRANE.sub("", spelling) for spelling in spellings])
    # These two match loosely, so any other meaning goes first.
    return min(found, key=lambda meaning: meaning.name in ("other_date", "ignore"), default=Meaning(""))


@lru_cache(maxsize=16_384)
def attribute_named(text: str) -> str:
    """The attribute's key if the text is no more than its name, else ""."""
    for spelling in spellings_of(text):
        if match := _ATTRIBUTE_PATTERN.fullmatch(spelling):
            return attribute_of(match)
    return ""


def attributes_in(text: str) -> list[str]:
    """The key, or "", of each name in a list such as "Cab; Track"."""
    names = [text] if attribute_named(text) else re.split("[;；、,，\\n]", text)
    if len(names) == 1 and all(map(attribute_named, text.split())):
        names = text.split()
    return [attribute_named(name) for name in names if name.strip()]


def attribute_hinted(text: str) -> str:
    """The attribute that the text's first telling word hints at, or ""."""
    name = alphanumeric(simplified(text))
    found = [(match.start(), key) for key, hint in ATTRIBUTE_HINTS.items() if (match := re.search(hint, name))]
    return min(found, default=(0, ""))[1]


def split_clause(text: str) -> tuple[str, str]:
    """The clause and the name in "B9.10 缓冲器". A bare clause is its own name, and a plain 1, 2, 3 is no clause."""
    match = _CLAUSE.match(text.translate(_NARROW))
    if not match:
        return "", text.strip("※*★ ")
    clause = match[1] or ""
    return clause, text[match.end() :].strip("※*★ ") or clause or text


def _meanings(spellings: list[str]) -> list[Meaning]:
    return [
        Meaning(name, rank)
        for spelling in spellings
        for name, rank, pattern in _MEANING_PATTERNS
        if pattern.fullmatch(spelling)
    ]


def spellings_of(text: str) -> list[str]:
    """As it is; without units, numbering or a trailing count (问题2); and each half of a heading in two languages."""
    if len(text) > LONGEST_HEADING:
        return []
    text = re.sub(r"(?<!\d)#", "no", simplified(caseless(text)))
    bare = alphanumeric(without_numbering(_BRACKETS.sub("", text).replace("&", "and")))
    spellings = [alphanumeric(text), bare, re.sub(r"(?<=\D)(\d\d?|[一二三四五])$", "", bare)]
    spellings.append(alphanumeric(_QUALIFIER.sub("", text)))
    chinese, latin = re.sub(r"[a-z\d]", "", bare), re.sub(r"[^a-z]", "", bare)
    if chinese and len(latin) > 1:
        spellings += [chinese, latin]
    return [spelling for spelling in dict.fromkeys(spellings) if spelling]
