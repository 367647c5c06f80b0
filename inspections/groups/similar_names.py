"""Whether two names could be spellings of one."""

import re

from inspections.tabular.text import caseless, is_chinese

# Of 100. Names of ten letters or more that differ by one slip score this much.
LEAST_SCORE = 90
_WORD = re.compile(r"[^\W\d_]+|\d+")
# What tells Bay 1 from Bay 12, and 东区 from 东南区.
_MARK = re.compile(r"\d+|[一二三四五六七八九十甲乙丙丁东西南北]|\b(?:north|south|east|west|[ivx]{2,4})\b")
_ASIDE = re.compile(r"\(.*?\)|(高级)?(工程师|检验师|检验员)$|^(mrs?|ms|dr|eng)\b")


def are_alike(one: str, other: str) -> bool:
    """One shortens the other, as 临港 does 临港区 and Acme Co does Acme Company, or they differ by a slip."""
    from rapidfuzz import fuzz

    one, other = caseless(one), caseless(other)
    short, long = sorted((_WORD.findall(one), _WORD.findall(other)), key=lambda words: len("".join(words)))
    few, many = "".join(short), "".join(long)
    if len(few) < 2 or _MARK.findall(one) != _MARK.findall(other):
        return False
    if any(map(is_chinese, few)):
        rest = iter(many)
        is_shortened = all(character in rest for character in few)
    else:
        is_shortened = _begin(short, long) or few == many
    has_same_letters = {word for word in short if len(word) == 1} == {word for word in long if len(word) == 1}
    return is_shortened or (has_same_letters and fuzz.ratio(few, many) >= LEAST_SCORE)


def could_be_one_person(one: str, other: str) -> bool:
    """Stricter, as 王伟 and 王伟明 are two people: only a title, a note in brackets, initials or the order differ."""
    if all(_ASIDE.search(caseless(name)) for name in (one, other)):
        return False  # as 王伟(大) and 王伟(小)
    short, long = sorted((personal_words(one), personal_words(other)), key=lambda words: len("".join(words)))
    if any(map(is_chinese, "".join(short))):
        return "".join(short) == "".join(long)
    return len(short) == len(long) and bool(set(short) & set(long)) and _begin(short, long)


def personal_words(name: str) -> list[str]:
    words = _WORD.findall(_ASIDE.sub(" ", caseless(name)))
    return ["".join(words)] if any(map(is_chinese, words)) else words


def _begin(starts: list[str], words: list[str]) -> bool:
    """Each of `starts` begins another of `words`, in any order."""
    left = sorted(words, key=len)
    for start in sorted(starts, key=len, reverse=True):
        word = next((word for word in left if word == start or (start.isalpha() and word.startswith(start))), None)
        if word is None:
            return False
        left.remove(word)
    return True
