"""Every form in which text is compared. Stored keys are made from them, so a change needs a migration.

Each of `half_width`, `caseless`, `spaceless` and `alphanumeric` ignores all that the one before it does, and more.
"""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\u200b\u2060\ufeff\ufe0e\ufe0f]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_HYPHEN_IN_WORD = re.compile(r"(?<=[a-z])[-_](?=[a-z])")


def tidied(texts: list[str]) -> list[str]:
    """Cells as they are kept and shown: trimmed, with composed accents, plain spaces and no invisible characters."""
    whole = "".join(texts)
    if not whole.isprintable() or not unicodedata.is_normalized("NFC", whole) or "\ufe0f" in whole:
        texts = [_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).replace("\xa0", " ") for text in texts]
    return list(map(str.strip, texts))


def half_width(text: str) -> str:
    """Unicode's NFKC: "ＱＺ－１ ㎜" is "QZ-1 mm"."""
    return unicodedata.normalize("NFKC", text)


def caseless(text: str) -> str:
    """Trimmed and in lower case: " Bay Ａ-1" is "bay a-1"."""
    return half_width(text).casefold().strip()


def spaceless(text: str) -> str:
    """The form in which codes, names and answers are compared: " Bay Ａ-1" is "baya-1"."""
    return "".join(caseless(text).split())


def all_spaceless(texts: list[str]) -> list[str]:
    """`spaceless` of each, several times faster."""
    together = spaceless("\0".join(texts)).split("\0")
    return together if len(together) == len(texts) else [spaceless(text) for text in texts]


@lru_cache(maxsize=8192)
def alphanumeric(text: str) -> str:
    """The form in which headings are compared: "Report_No." is "reportno", and "使 用 单 位：" is "使用单位"."""
    return _NOT_ALPHANUMERIC.sub("", caseless(text))


def simplified(text: str) -> str:
    """Simplified Chinese, half width and lower case: "鋼絲繩 ＮＧ" is "钢丝绳 ng".

    Each character keeps its position, so that a word found in the result can be marked in the text.
    """
    return text.lower() if text.isascii() else text.translate(_SIMPLIFIED)


@lru_cache(maxsize=16_384)
def bare_word(text: str) -> str:
    """The form in which a result is looked up: "※Non-compliant." is "noncompliant", but "-" and "N/A" keep signs."""
    word = simplified(spaceless(text)).strip("※*★").rstrip(".。!")
    return _HYPHEN_IN_WORD.sub("", word).strip("()") or spaceless(text).strip("※*★")


class _SimplifiedCharacters(dict[int, str]):
    """A table for `str.translate`, which works out each character when it is first met."""

    def __missing__(self, code: int) -> str:
        typed = chr(code)
        simple = "'" if typed == "’" else half_width(typed).lower()
        if is_chinese(simple) and not simple.encode("gb2312", "ignore"):
            simple = _opencc().convert(simple)
        self[code] = simple if len(simple) == 1 else typed
        return self[code]


_SIMPLIFIED = _SimplifiedCharacters()


@cache
def _opencc() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def is_chinese(unit: str) -> bool:
    return "\u3400" <= unit[:1] <= "\u9fff"


def shortened(text: str, length: int = 80) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def column_letter(index: int) -> str:
    """A, B ... Z, AA for 0, 1 ... 25, 26."""
    before, last = divmod(index, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)


def column_index(letter: str) -> int:
    """0, 1 ... 25, 26 for A, B ... Z, AA."""
    return (column_index(letter[:-1]) + 1 if len(letter) > 1 else 0) * 26 + ord(letter[-1].upper()) - ord("A")
