"""Limits and nominal values as sheets state them: ≥12根报废, 0.8~1.2, 20±0.5, 6×37-φ24. No Django."""

import re
from typing import NamedTuple

from inspections.language.headings.measurements import DISCARD
from inspections.language.measurements.values import bound_of
from inspections.tabular.text import half_width

_NUMBER = r"\d+(?:\.\d+)?"
_UNIT = r"[^\d\s%~±,;()-]{0,5}"
_RANGE = re.compile(rf"([-+]?{_NUMBER}) ?{_UNIT} ?(?:[~–—至到-]|to) ?([-+]?{_NUMBER}) ?({_UNIT})")
_TOLERANCE = re.compile(rf"(?:≤|不超过|不大于)?[φΦ]?({_NUMBER})? ?{_UNIT}? ?(?:±|\+/-) ?({_NUMBER}) ?({_UNIT})")
_ONE_FIGURE = re.compile(rf"\D*?({_NUMBER} ?(?:%|{_UNIT}))\W*")
_AFTER = {
    "以上": "≥",
    "及以上": "≥",
    "or more": "≥",
    "min": "≥",
    "以下": "≤",
    "及以下": "≤",
    "以内": "≤",
    "or less": "≤",
    "max": "≤",
}
_SIGN_AFTER = re.compile(rf"(.*?\d.*?) ?({'|'.join(_AFTER)})\.?", re.IGNORECASE)
_CONSTRUCTION = re.compile(r"\d+ ?[a-z]? ?[×x*] ?[a-z]?\d+[a-z]*|\b(?:1[5-9]|2[01])[67]0\b", re.IGNORECASE)
_DIAMETER = re.compile(rf"[φϕфø⌀∅] ?({_NUMBER})|({_NUMBER}) ?mm", re.IGNORECASE)


class Range(NamedTuple):
    """With `is_about_nominal`, as in ±5, the ends are counted from the nominal value."""

    low: float
    high: float
    unit: str
    is_about_nominal: bool = False


def range_in(text: str) -> Range | None:
    text = half_width(text).replace("−", "-").strip()
    if found := _TOLERANCE.fullmatch(text):
        middle, either_way = float(found[1] or 0), float(found[2])
        return Range(middle - either_way, middle + either_way, found[3], not found[1])
    if (found := _RANGE.fullmatch(text)) and float(found[1]) < float(found[2]):
        return Range(float(found[1]), float(found[2]), found[3])
    return None


def plain_limit(text: str, heading: str = "") -> str:
    """What a sound part keeps to: ≤4Ω of 接地电阻应不大于4Ω, and ≤12根 of ≥12根报废."""
    is_of_discard = DISCARD.search(text) or DISCARD.search(heading)
    rest = DISCARD.sub("", half_width(text)).strip(" ,:")
    if after := _SIGN_AFTER.fullmatch(rest):
        rest = _AFTER[after[2].lower()] + after[1]
    if not (figure := _ONE_FIGURE.fullmatch(rest)) or "-" in rest or "±" in rest:
        return text
    if not (sign := bound_of(rest)):
        return figure[1] if DISCARD.search(text) else text
    # 不大于 says what is allowed, even under 报废标准, and 不得大于 the opposite of its sign.
    is_turned = re.search("不[得应能可宜]|not? [<>≤≥]", rest) or (
        is_of_discard and not re.search("不|max|min|not? |at [lm]", text.lower())
    )
    return ("≤" if (sign in "≤<") != bool(is_turned) else "≥") + figure[1]


def rope_size(make: str) -> str:
    """The diameter in a rope's designation, or ""."""
    make = half_width(make)
    if found := _DIAMETER.search(make):
        return f"{found[1] or found[2]} mm"
    if not _CONSTRUCTION.search(make):
        return make if re.fullmatch(r'[\d./ ]+(in|"|cm)?', make) else ""
    others = re.findall(rf"(?<![+\d.]){_NUMBER}", _CONSTRUCTION.sub(" ", re.sub(r"\(.*?\)", "", make)))
    return f"{others[0]} mm" if len(others) == 1 else ""
