"""Typed text as units that compare: one Chinese character, one word, one number or one mark."""

import re
from functools import lru_cache
from itertools import product

from inspections.tabular.text import is_chinese, simplified

_MARKS = "、,/&+×✗✘√✓✔?"
_UNIT = re.compile(rf"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+(?:'[a-z]+)?|\d+(?:\.\d+)*|[{_MARKS}]")
# Signs that may take back the words beside them. They are no part of a wording, whose keys are stored.
_UNIT_OR_SIGN = re.compile(rf"{_UNIT.pattern}|[□☐☒△▲❌✕✖╳≠⚠]")
_CODE_NUMBER = re.compile(r"(?:\b[a-z]{1,3}|第|\b(?:item|code|clause|sec|section|rule)\.? ?)(\d+(?:\.\d+)*)")
_CHOICE = re.compile(r"\(([^()]*)\)")
_CHINESE_SPAN = re.compile(r"[\u3400-\u9fff](?:.*[\u3400-\u9fff])?", re.DOTALL)
_BETWEEN_LANGUAGES = " \n/|()[]-–—,:."


def is_blank(text: str) -> bool:
    """Nothing, or only the dash or stroke that people write for nothing."""
    return not text.strip().strip(" -‐–—―－_.。/／\\")


def in_each_language(text: str) -> tuple[str, ...]:
    """Of 合格/Pass or "Pass (合格)" the Chinese and then the English, simplified. Of any other text, only itself."""
    simple = simplified(text)
    if chinese := _CHINESE_SPAN.search(simple):
        sides = [side.strip(_BETWEEN_LANGUAGES) for side in (simple[: chinese.start()], simple[chinese.end() :])]
        if not all(sides) and any(map(str.isalpha, english := "".join(sides))):
            return chinese[0], english
    return (text,)


@lru_cache(maxsize=50_000)
def _singular(word: str) -> str:
    word = word.removesuffix("'s")
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "shes", "xes")) else word[:-1]


def units(text: str) -> tuple[str, ...]:
    return tuple(map(_singular, _UNIT.findall(simplified(text))))


def spelling_of(text: str) -> str:
    """What every way of typing one word shares."""
    return " ".join(units(text))


def located_units(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    """The units, and where in the text each starts and ends."""
    found = list(_UNIT_OR_SIGN.finditer(simplified(text)))
    # "Tight in places" is not "in place".
    return [unit[0] if unit[0] == "places" else _singular(unit[0]) for unit in found], [unit.span() for unit in found]


def words_only(text: str) -> tuple[str, ...]:
    """The units without the marks that merely separate them."""
    return tuple(unit for unit in units(text) if unit not in "、,/&+")


def spaced_words(text: str) -> str:
    """A form in which `in` finds whole words only: "Wire-ropes" is " wire rope "."""
    return f" {' '.join(words_only(text))} "


def spelt_out(listing: str) -> tuple[str, ...]:
    """The words of a data file's list, in which "(a|b|)c" stands for ac, bc and c."""
    words = []
    for entry in listing.replace("\n", ",").split(","):
        if "(" in entry:
            choices = [piece.split("|") for piece in _CHOICE.split(entry)]
            words += [" ".join("".join(pieces).split()) for pieces in product(*choices)]
        else:
            words.append(entry.strip())
    return tuple(dict.fromkeys(filter(None, words)))


def wording_of(text: str) -> str:
    """The text without its case, punctuation and measurements. The number of a code (V32, 第3项, "item 7") stays."""
    found = [unit for unit in words_only(text) if unit != "?"]
    words = [unit for unit in found if not unit[0].isdigit()]
    if sum(0.5 if is_chinese(word) else 1 for word in words) < 2:
        return " ".join(found)
    return " ".join([*words, *_CODE_NUMBER.findall(simplified(text))])
