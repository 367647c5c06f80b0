"""The quantities that owners measure, and the headings and names that stand for them. No Django."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from inspections.language.catalogue import data_file
from inspections.language.matcher.positions import AXES, position_in
from inspections.language.matcher.tokens import in_each_language, spelt_out
from inspections.language.measurements.units import measuring_unit
from inspections.tabular.text import alphanumeric, simplified

DOWN, UNKNOWN, UP = -1, 0, 1
LOSS_SUFFIX = "_loss"
LONGEST_NAME = 80
_DIRECTIONS = {"down": DOWN, "up": UP}
_BRACKETED = re.compile(r"[(\[（【]([^()\[\]（）【】]*)[)\]）】]")
_LAST_WORD = re.compile(r"(?:[/,，\s]+(?:in\s+)?|(?<=[\u3400-\u9fff])(?![\u3400-\u9fff]))([^\s/,，]+)$")
# After a name, a lone letter is as likely a point of measurement, and "wires" is a part of the name.
_UNIT_ONLY_IN_BRACKETS = re.compile("[A-Za-z]|(?i:wires?)")
_KNOWN_POSITION = re.compile("|".join(pattern for axis in AXES.values() for pattern in axis.values()))
# What is left of 主钩 or "east side" once its position is known.
_AROUND_A_POSITION = re.compile(r"吊?钩|起升|机构|运行|卷扬?|[侧端车的#号]|\b(?:hoist|hook|side|end|no|of|the)\b")
_POINT = re.compile(
    r"(?:测点|位置|截面|point|position|pos)?(?:[a-z]\d{0,2}|\d{1,2})(?:点|相|处)?|电动?机|motor|(?:in|over|per)?30d内?"
)


class Quantity(NamedTuple):
    key: str
    name_zh: str
    name_en: str
    item: str
    unit: str
    direction: int
    # A value in `unit`; or with `is_share`, a change from the nominal value in percent.
    limit: float
    is_share: bool
    fails_at_limit: bool = False
    # For a loss in percent, the quantity that it is the loss of.
    loss_of: str = ""


class Named(NamedTuple):
    """`role` is "value", "nominal" or "limit". `unit` is the one that the text states, or "".

    A loss in percent is a quantity of its own, with `loss_of`. `direction` is what a limit's words say: 上限 is UP.
    """

    quantity: Quantity | None
    name: str
    unit: str
    position: str
    role: str
    direction: int = UNKNOWN


@cache
def known_quantities() -> dict[str, Quantity]:
    known = {}
    for key, entry in data_file("quantities")["quantities"].items():
        limit, direction = entry.get("share") or entry["limit"], _DIRECTIONS[entry["wears"]]
        known[key] = quantity = Quantity(
            *(key, entry["zh"], entry["en"], entry["item"], entry["unit"], direction, limit),
            is_share="share" in entry,
            fails_at_limit=entry.get("fails_at_limit", False),
        )
        if quantity.is_share:
            zh, en = ("增大率", "growth") if direction == UP else ("减小率", "loss")
            names = (key + LOSS_SUFFIX, quantity.name_zh + zh, f"{quantity.name_en} {en}")
            known[key + LOSS_SUFFIX] = Quantity(*names, quantity.item, "%", UP, limit, is_share=False, loss_of=key)
    return known


def quantity_named(text: str) -> Named | None:
    """None unless every word is understood: 钢丝绳直径检测人 names no quantity, and 闸瓦磨损量(mm) is no thickness."""
    named = read_name(text)
    return named if named.quantity else None


@lru_cache(maxsize=4096)
def read_name(text: str) -> Named:
    """Also for a quantity that the user names, or a bare 限值(mm): `name` is then the text less its unit and role."""
    name, unit = _without_unit(text)
    if len(name) > LONGEST_NAME:
        return Named(None, name, unit, "", "value")
    readings = [_read(name, unit), *(_read(side, unit) for side in in_each_language(name))]
    return next((each for each in readings if each.quantity), readings[0])


def usual_direction(name: str) -> int:
    """Which way is worse for a quantity that the user names, where its last word shows it."""
    sides = in_each_language(simplified(name))
    found = {
        way for way, words in _words("wears").items() for side in sides if re.search(f"(?:{words.pattern})$", side)
    }
    return _DIRECTIONS[found.pop()] if len(found) == 1 else UNKNOWN


@lru_cache(maxsize=4096)
def position_key(position: str) -> str:
    """What 主钩, 主起升 and "Main hoist" share, while 东侧A点 and 东侧B点 differ."""
    known = position_in(position)
    return f"{known} {_beyond_position(position)}".strip() if known else alphanumeric(simplified(position))


def _read(name: str, unit: str) -> Named:
    roles, rest = _without_roles(name)
    role = "limit" if roles & {"limit", "least", "most"} else "nominal" if "nominal" in roles else "value"
    direction = UP if "most" in roles else DOWN if "least" in roles else UNKNOWN
    is_loss = "loss" in roles
    quantity, position = _find(rest, is_loss=is_loss)
    if quantity and quantity.is_share and (is_loss or unit == "%"):
        # A thickness in percent may be what is left, and a loss in millimetres is no share.
        in_percent = unit == "%" or (not unit and re.search("率|比例|百分比|percent", simplified(name)))
        is_understood = in_percent and (is_loss or role == "limit")
        quantity = known_quantities()[quantity.key + LOSS_SUFFIX] if is_understood else None
    elif is_loss:
        quantity = None
    if quantity:
        return Named(quantity, name, unit, position, role, direction)
    own_name = name if role == "value" and rest else _without_roles(name, keep="loss")[1]
    return Named(None, own_name, unit, "", role, direction)


def _find(text: str, *, is_loss: bool) -> tuple[Quantity | None, str]:
    """The quantity with the longest wording that leaves only a position, and that position."""
    simple, characters = simplified(text), set(simplified(text))
    # Compiling every quantity's pattern takes longer than reading a small file, and most headings need none.
    found = [
        (key, _any_of(listing).search(simple))
        for key, (listing, needed) in _wordings(is_loss=is_loss).items()
        if any(map(characters.issuperset, needed))
    ]
    for key, match in sorted(((key, match) for key, match in found if match), key=lambda each: -len(each[1][0])):
        before, after = text[: match.start()], text[match.end() :]
        # 主钩开口度 and 大车轮缘 share a character between position and quantity.
        if simplified(before[-1:]) + match[0][:1] in ("主钩", "副钩", "大车", "小车"):
            before += match[0][0]
        elif simplified(before).strip() in ("主", "副"):
            before = before.strip() + "钩"
        position = _trimmed(f"{before} {after}")
        if not (unknown := _beyond_position(position)) or _POINT.fullmatch(unknown):
            return known_quantities()[key], position
    return None, ""


def _beyond_position(text: str) -> str:
    rest = re.sub(r"\d+(?=[#号])|(?<=#)\d+|\bno\. ?\d+", " ", _KNOWN_POSITION.sub(" ", simplified(text)))
    return alphanumeric(_AROUND_A_POSITION.sub("", rest) if position_in(text) else rest)


def _without_unit(text: str) -> tuple[str, str]:
    text = " ".join(text.replace("_", " ").split())
    for match in (*_BRACKETED.finditer(text), *_LAST_WORD.finditer(text)):
        written = re.sub("^单位[:：]?", "", match[1].strip())
        is_in_doubt = match.re is _LAST_WORD and _UNIT_ONLY_IN_BRACKETS.fullmatch(written) and "/" not in match[0]
        if not is_in_doubt and (unit := measuring_unit(written)):
            return (text[: match.start()] + text[match.end() :]).strip(), unit.symbol
    return (text.replace("%", "").strip(), "%") if "%" in text else (text, "")


def _without_roles(text: str, keep: str = "") -> tuple[set[str], str]:
    roles = set()
    for role in ("least", "most", "limit", "nominal", "value", "loss"):
        while role != keep and (match := _words("roles")[role].search(simplified(text))):
            roles.add(role)
            text = text[: match.start()] + text[match.end() :]
    return roles, _trimmed(text)


def _trimmed(text: str) -> str:
    return " ".join(re.sub(r"[()\[\]（）【】]", " ", text).split()).strip(" -–—:：/,，.")


@cache
def _wordings(*, is_loss: bool) -> dict[str, tuple[str, list[set[str]]]]:
    """Each quantity's list of wordings, and the letters that each of them needs."""
    listings = {
        key: ",".join([entry["words"], entry["zh"], entry["en"], entry.get("lost", "") if is_loss else ""])
        for key, entry in data_file("quantities")["quantities"].items()
    }
    return {
        key: (listing, [set(filter(str.isalnum, words)) for words in spelt_out(simplified(listing))])
        for key, listing in listings.items()
    }


@cache
def _words(section: str) -> dict[str, re.Pattern[str]]:
    return {key: _any_of(listing) for key, listing in data_file("quantities")[section].items()}


@cache
def _any_of(listing: str) -> re.Pattern[str]:
    """The longest first. English words match whole, however they are spaced, and Chinese may be spaced out."""
    patterns = [
        "(?<![a-z])" + r"[\s.-]*".join(map(re.escape, words.split())) + "(?![a-z])"
        if words.isascii()
        else r"\s*".join(words)
        for words in sorted(spelt_out(simplified(listing)), key=len, reverse=True)
    ]
    return re.compile("|".join(patterns))
