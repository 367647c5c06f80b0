"""A value as its number format shows it (ECMA-376 part 1, 18.8.31), except where that would lose something.

No digit is rounded away: 0.45 in `0.0` reads 0.45. A minus is never dropped, thousands are not grouped, fractions and
exponents stay plain numbers, and a date is a date whatever its form.
"""

import datetime
import operator
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from inspections.tabular.grid import EXACT_DIGITS, cell_text

GENERAL, DATE = "General", "yyyy-mm-dd"
EAST_ASIAN_DATES = frozenset([*range(27, 37), *range(50, 59)])
# Excel's built-in formats, by number. Those not listed read the same as General here.
BUILT_IN = {
    **dict.fromkeys([2, 4, 7, 8, 39, 40], "0.00"),
    **dict.fromkeys([*range(14, 23), 45, 47, *EAST_ASIAN_DATES], DATE),
    **dict.fromkeys([41, 42], '0;-0;"-"'),
    **dict.fromkeys([43, 44], '0.00;-0.00;"-"'),
    9: "0%",
    10: "0.00%",
    46: "[h]:mm:ss",
}

_TOKEN = re.compile(
    r"""(?P<condition>\[(?:<[=>]?|>=?|=)\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?\s*\])
    | (?P<elapsed>\[(?:h+|m+|s+)\]) | \[\$(?P<currency>[^]-]*)[^]]*\] | (?P<unseen>\[[^]]*\]|[_*].)
    | "(?P<quoted>[^"]*)"? | \\(?P<escaped>.) | (?P<general>general|g/通用格式) | (?P<exponent>e[-+])
    | (?P<date>[ymdhs]|aaa) | (?P<sign>[0#?.,%@/;]) | (?P<other>.)""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_SIGN_OF = {"elapsed": "h", "general": "G", "exponent": "E", "date": "d"}
_LITERAL = "L"
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "<>": operator.ne,
    "=": operator.eq,
    ">": operator.gt,
    ">=": operator.ge,
}


class FormatSection(NamedTuple):
    """One section of a format. For each token, `texts` has its text and `signs` a character for its kind."""

    signs: str
    texts: tuple[str, ...]
    condition: str

    def has(self, signs: str) -> bool:
        return any(sign in self.signs for sign in signs)

    def around(self, text: str) -> str:
        return "".join(text if sign in "@G" else own for sign, own in zip(self.signs, self.texts, strict=True))


class NumberFormat(NamedTuple):
    numbers: tuple[FormatSection, ...]
    text: FormatSection | None

    @property
    def is_general(self) -> bool:
        """Whether every value reads as it would without a format."""
        return self._is_single and all(re.fullmatch("G|[#,]*0", section.signs) for section in self.numbers)

    @property
    def is_date(self) -> bool:
        return self._is_single and bool(self.numbers) and self.numbers[0].has("dh")

    @property
    def replaces_values(self) -> bool:
        """Whether some values are shown as other words, or as nothing."""
        return any(not section.has("0#?@Gdh") for section in (*self.numbers, self.text) if section)

    @property
    def _is_single(self) -> bool:
        plain_text = self.text is None or self.text.signs == "@"
        return plain_text and len(self.numbers) <= 1 and not any(section.condition for section in self.numbers)

    def of_text(self, text: str) -> str:
        return self.text.around(text) if self.text else text

    def of_number(self, number: float, *, from_1904: bool = False, hides_zeros: bool = False) -> Any:
        """The number as displayed: a text, a date, or the number itself if the format changes nothing."""
        section = self._section_for(number)
        if number == 0 and hides_zeros and not (section and (section.condition or len(self.numbers) > 2)):
            return ""
        if section is None or not abs(number) < 10**EXACT_DIGITS:  # the exponent shows that a code has been cut
            return number
        if section.has("dh"):
            return _moment(number, from_1904, elapsed=section.has("h"))
        if not section.has("0#?G@"):
            return section.around("")
        if section.has("E/"):
            return number
        text = section.around(cell_text(abs(number))) if section.has("G@") else _digits(abs(number), section)
        if number < 0 and not (section is not self.numbers[0] and re.match(r"\D*-", text)):
            text = "-" + (text[1:-1] if text.startswith("(") and text.endswith(")") else text)
        return number if text == cell_text(number) and not re.search(r"\.0", section.signs) else text

    def _section_for(self, number: float) -> FormatSection | None:
        usual = [">=0"] if len(self.numbers) == 2 else [">0", "<0"]
        for position, section in enumerate(self.numbers):
            condition = section.condition or "".join(usual[position : min(position + 1, len(self.numbers) - 1)])
            bound = condition.lstrip("<=>")
            if not condition or _COMPARE[condition.removesuffix(bound)](number, float(bound)):
                return section
        return None


@lru_cache(maxsize=1024)
def parsed(code: str) -> NumberFormat:
    sections = [FormatSection("", (), "")]
    for token in _TOKEN.finditer(code or GENERAL):
        kind, (signs, texts, condition) = token.lastgroup or "", sections[-1]
        if token[0] == ";":
            sections.append(FormatSection("", (), ""))
        elif kind == "condition":
            sections[-1] = FormatSection(signs, texts, token[0][1:-1])
        elif kind != "unseen" and token[kind]:
            sign = token[0] if kind == "sign" else _SIGN_OF.get(kind, _LITERAL)
            sections[-1] = FormatSection(signs + sign, (*texts, token[kind]), condition)
    text = sections.pop() if len(sections) > 3 or sections[-1].has("@") else None
    return NumberFormat(tuple(sections), text)


def _digits(number: float, section: FormatSection) -> str:
    signs = section.signs
    thousands = sum(map(len, re.findall(r"(?<=[0#?]),+(?![,0#?])", signs)))
    exact = Decimal(cell_text(number)).scaleb(2 * signs.count("%") - 3 * thousands)
    whole, _, decimals = f"{exact:f}".partition(".")
    whole, decimals = whole.lstrip("0"), decimals.rstrip("0")

    point = signs.find(".") if "." in signs else len(signs)
    places = [at for at, sign in enumerate(signs) if sign in "0#?"]
    before, after = [at for at in places if at < point], [at for at in places if at > point]
    texts = ["" if sign in "0#?," or at == point else section.texts[at] for at, sign in enumerate(signs)]
    has_point = bool(decimals) or any(signs[at] == "0" for at in after)
    whole = whole or ("0" if has_point else "")
    for at in reversed(before):
        texts[at], whole = whole[-1:] or signs[at].strip("#?"), whole[:-1]
    for at in after:
        texts[at], decimals = decimals[:1] or signs[at].strip("#?"), decimals[1:]
    # Extra digits, with no placeholder in the format, go beside the first and last placeholders.
    first = before[0] if before else point
    texts[first] = whole + texts[first]
    if has_point:
        texts[point if after else before[-1]] += "."
    texts[places[-1]] += decimals
    return "".join(texts)


def _moment(days: float, from_1904: bool, elapsed: bool) -> Any:
    if not 0 <= days < 2_900_000:  # no date: Excel shows ####
        return days
    span = datetime.timedelta(milliseconds=round(days * 86_400_000))
    if elapsed:
        return span
    # Excel counts a 29 February 1900.
    start = datetime.datetime(1904, 1, 1) if from_1904 else datetime.datetime(1899, 12, 30 if days >= 60 else 31)
    return (start + span).time() if days < 1 else start + span
