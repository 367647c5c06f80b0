"""Decides whether a text is a person's name. Looking like one is not enough: 白班 and "Will Advise" do too."""

import re

from inspections.language.catalogue import data_file
from inspections.language.matcher.lexicon import Role
from inspections.language.matcher.tokens import is_blank, spelt_out
from inspections.language.vocabulary import vocabulary_of
from inspections.tabular.text import half_width, simplified, spaceless
from mining.letters.choosing import NO_OWNER

_CHINESE, _LATIN = data_file("people")["chinese"], data_file("people")["latin"]
_SURNAMES, _GIVEN = ("".join(_CHINESE[name].split()) for name in ("surnames", "given"))
_WORDS = frozenset((*spelt_out(_CHINESE["words"]), *_LATIN["words"].split()))
_FIRST_WORDS = frozenset(" ".join(_LATIN.values()).split()) - _WORDS
_POST = (
    r"(?:(?:安全|设备|维修|机修|生产|工程|安环)(?:管理)?(?:员|部|科|处|班|主管)"
    r"|负责人|经理|主任|主管|[厂科部班]长|工程师|电工)"
)
_CHINESE_NAME = re.compile(
    rf"{_POST}*(?:[老小]?[{_SURNAMES}]|欧阳|上官|诸葛|皇甫)(?:师傅|先生|女士|[工总]|[{_GIVEN}]{{0,2}}){_POST}*"
)
_LATIN_NAME = re.compile(r"(?:[A-ZÀ-Þ](?:[a-zß-ÿ'’-]+[A-Z]?[a-zß-ÿ]*|\.|\b) ?){1,4}")
_PHONE = re.compile(r"\+?\d[\d -]{6,}\d")
_BETWEEN_NAMES = re.compile(r"[,、/;:&()]| and ")
_NOBODY = re.compile(
    r"[未待没无否]|不[详明在清]|确认|[同如见]上|同[前左]|^[\"'〃″”“]+$"
    r"|\b(not?|none|nobody|un(confirmed|signed|known|verified)|pending|awaiting|tb[acd]|ditto|same|above|to be)\b"
)


def names_nobody(text: str) -> bool:
    """Ditto marks name nobody, as rows may be sorted. Nor does a formula saved without its result ("=...")."""
    simple = simplified(text).strip()
    return is_blank(text) or spaceless(text) in NO_OWNER or text.startswith("=") or bool(_NOBODY.search(simple))


def is_name(text: str) -> bool:
    """Of one person or several, with or without their posts and telephones."""
    parts = map(str.strip, _BETWEEN_NAMES.split(_PHONE.sub("", half_width(text))))
    names = [part for part in parts if part and not re.fullmatch(f"{_POST}+", part)]
    return bool(names) and not names_nobody(text) and all(map(_is_one_name, names))


def _is_one_name(text: str) -> bool:
    simple = simplified(text)
    if _LATIN_NAME.fullmatch(text.title() if text.isupper() and " " in text else text):
        first, *rest = re.findall(r"[\w'-]+", simple)
        # "Dave Absent" starts like a name, but the lexicon knows what else its words mean.
        return (first in _FIRST_WORDS or (len(first) == 1 and bool(rest))) and not any(map(_says_something, rest))
    if spaceless(simple) in _WORDS:
        return False
    return bool(_CHINESE_NAME.fullmatch(spaceless(simple))) or all(map(_CHINESE_NAME.fullmatch, simple.split()))


def _says_something(word: str) -> bool:
    roles = {each.role for each in vocabulary_of().matcher.words(word)}
    return word in _WORDS or (len(word) > 1 and word not in _FIRST_WORDS and not roles <= {Role.UNKNOWN, Role.NAME})
