"""The cell of a kept column as a group's name, or as the names of the inspectors who signed."""

import re
from collections.abc import Iterable

from inspections.language.headings.groupings import TEAM_SEPARATOR
from inspections.language.matcher.tokens import is_blank
from inspections.tabular.dates import NO_DATE
from inspections.tabular.text import alphanumeric, half_width, is_chinese, spaceless

LONGEST_VALUE = 200

_UNSTATED = frozenset(
    {*map(spaceless, NO_DATE), "n.a.", "nil", "nan", "tbd", "tbc", "notapplicable", "notstated", "?", "#n/a"}
    | {"暂无", "未填", "未填写", "不适用", "无此项", "空", "待定", "不明"}
)
_CONTACT_WORD = (
    r"(?:(?:联系)?(?:电话|手机号?|方式)|邮箱|身份证号?|\b(?:tel|phone|ph|mob(?:ile)?|cell|e-?mail)\b\.?) ?:? ?"
)
_EMAIL = r"[a-z\d][a-z\d._+-]*@[a-z\d-]+(?:\.[a-z\d-]+)+"
_PHONE = r"(?<!\d)\+?\(?\d(?:[ ()*.-]{0,2}[\d*]){6,}x?(?: ?(?:转|ext\.?) ?\d+)?"
_CONTACT = re.compile(f"(?:{_CONTACT_WORD})?(?:{_EMAIL}|{_PHONE})", re.IGNORECASE)
_CONTACT_PERSON = re.compile(r"(?:联系人|\b(?:contact|attn) ?:).*", re.IGNORECASE)
# A firm's contact is often named just before the number: 某维保公司 王工 138...
_AFTER_FIRM = re.compile(r"(?<=公司)[ ,(/-]*[\u3400-\u9fff]{2,3}(?<![厂部站处司店心])[ :,]*\0")
_IN_BRACKETS = re.compile(r"[(\[【][^()]*\0[^()]*?[)\]】]")
_BRACKETED = re.compile(r"[(\[【][^()]*?[)\]】]")
_DAY = re.compile(r"\d{1,4}[-/.年] ?\d{1,2}[-/.月] ?\d{1,4}日?|年 *月 *日")
_ROLE = re.compile(
    r"(?:[主辅副协]检|检验|检查|检测)(?:人员?|员|师)? ?:|\b(?:lead|assistant|inspector) ?:", re.IGNORECASE
)
# From here on, a cell names those who only reviewed or approved, or no one.
_REVIEWER = re.compile(
    r"(?:(?:审核|校核|复核|批准|审批|签发)人?员?|日期|\b(?:(?:review|approv)\w*(?: by)?|date|signature)) ?:.*",
    re.IGNORECASE | re.DOTALL,
)
_REVIEWER_AFTER = re.compile(r"[^\s、,;/]+ ?\((?:审核|校核|复核|批准|审批)人?\)")
_BETWEEN_PEOPLE = re.compile(r"[、;/\\|&+\n]|\band\b", re.IGNORECASE)
BETWEEN_CHINESE = re.compile(r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")
_INITIALS_OR_TITLE = re.compile(r"(?:[A-Z]\.? ?){1,3}|(?i:jr|sr|ii|iii|p\.?e|p\.? ?eng|c\.?eng|ph\.?d)\.?")
_GIVEN_NAME = re.compile(r"\S+(?: [A-Z]\.?)*")
_SURNAME = re.compile(r"(?i:(?:van|von|de|der|den|del|la|le|di|da|al|el|st\.?|mac) )*\S+")
# The site's CSV downloads put an apostrophe before what a spreadsheet would take for a formula.
_FORMULA_GUARD = re.compile("^'(?=[-=+@＝＋－＠])")
_NO_NAME = frozenset({"签字", "签名", "签章", "盖章", "已签", "signature", "signed", "等"})


def group_named(text: str, *, without_contacts: bool) -> str:
    """On one line; "" where the cell states nothing."""
    if without_contacts and (bare := _without_contacts(plain := half_width(text))) != plain:
        text = bare.strip(" ,;:/-")
    text = " ".join(_FORMULA_GUARD.sub("", text).split())
    return "" if _is_unstated(text) else text[:LONGEST_VALUE].strip()


def team_named(text: str) -> str:
    """The people in a cell, without their numbers, titles in brackets and the day that they signed."""
    text = half_width(_FORMULA_GUARD.sub("", text))
    if _is_unstated(text):
        return ""
    text = _DAY.sub(";", _REVIEWER_AFTER.sub(";", _REVIEWER.sub("", text)))
    text = _BRACKETED.sub(" ", _ROLE.sub(";", _without_contacts(text, ";")))
    names = (name.strip(" _:-") for part in _BETWEEN_PEOPLE.split(text) for name in _people_in(part))
    return team_of(name[:LONGEST_VALUE] for name in names if _is_a_name(name))


def team_of(teams: Iterable[str]) -> str:
    """These people and teams as one team."""
    names: dict[str, str] = {}
    for team in filter(None, teams):
        for name in team.split(TEAM_SEPARATOR):
            names.setdefault(spaceless(name), name)
    return TEAM_SEPARATOR.join(sorted(names.values()))


def _is_unstated(text: str) -> bool:
    return is_blank(text) or spaceless(text) in _UNSTATED


def _is_a_name(text: str) -> bool:
    return bool(alphanumeric(text)) and not _is_unstated(text) and alphanumeric(text) not in _NO_NAME


def _without_contacts(text: str, gap: str = " ") -> str:
    marked = _CONTACT.sub("\0", _CONTACT_PERSON.sub("", text))
    return text if marked == text else _AFTER_FIRM.sub("", _IN_BRACKETS.sub("\0", marked)).replace("\0", gap)


def _people_in(text: str) -> list[str]:
    if any(map(is_chinese, text)):
        return [name for piece in text.split(",") for name in _chinese_names(piece)]
    pieces = [" ".join(piece.split()) for piece in text.split(",") if piece.strip()]
    names: list[str] = []
    # "Smith, John" is one person, and "Smith, Jones, Lee" three.
    are_pairs = len(pieces) % 2 == 0 and all(map(_is_surname_first, pieces[::2], pieces[1::2]))
    for place, piece in enumerate(pieces):
        if place % 2 if are_pairs else names and _INITIALS_OR_TITLE.fullmatch(piece) and not _is_initials(names[-1]):
            names[-1] += f", {piece}"
        else:
            names.append(piece)
    return names


def _is_initials(text: str) -> bool:
    return bool(_INITIALS_OR_TITLE.fullmatch(text))


def _is_surname_first(surname: str, given: str) -> bool:
    is_code = _is_initials(surname) or any(map(str.isdigit, surname + given))
    return not is_code and bool(_SURNAME.fullmatch(surname) and _GIVEN_NAME.fullmatch(given))


def _chinese_names(text: str) -> list[str]:
    """Spaces part names, but also pad a short one to the width of a long one: 张 三  李 四."""
    names: list[str] = []
    for run in BETWEEN_CHINESE.split(" ".join(text.split())):
        if names and len(names[-1]) == 1:
            names[-1] += run
        else:
            names.append(run)
    if len(names) > 1 and len(names[-1]) == 1:  # 王 小 明
        names[-2:] = ["".join(names[-2:])]
    return names
