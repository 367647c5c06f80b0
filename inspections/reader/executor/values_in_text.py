"""Values of known quantities in an inspection's findings and remarks: 接地电阻实测15Ω, "Measured 9 ohms (max 4)"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from inspections.language.measurements.quantities import Named, quantity_named
from inspections.language.measurements.stated_limits import plain_limit
from inspections.language.measurements.values import read_value
from inspections.reader.measured_quantities import without_figures
from inspections.reader.plan import Plan
from inspections.tabular.grid import Column, combined_codes, first_positions
from inspections.tabular.text import half_width

LONGEST_NAME = 40
_VALUE = re.compile(
    r"(?<![\d.,])\d+(?:\.\d+)? ?(?:(?:[kKMGm]|meg|mega|[千兆])? ?(?:Ω|[Oo]hms?|欧姆?)|mm(?![a-z²2/])|毫米|°(?!C)|%)"
)
_SENTENCES = re.compile(r"[;。\n]|\.\s")
_CLAUSES = re.compile(r"[,、()]")
_LINK = re.compile(r"(?:[\s:=φΦ]|仅|只有|约|为|是|达到?|\b(?:is|was|of|at|only|about)\b)+$", re.IGNORECASE)
_MEASURED = re.compile(r"(?:实测|测量|测得|测试)值?$|\b(?:measured|measures|reading|reads|actual)$", re.IGNORECASE)
# The end of a longer name counts only if it names its part: the 开口度 of 制动器开口度 is not a hook's.
_STANDS_ALONE = re.compile("绳|钩|制动|刹车|车轮|链|卷筒|阻|rope|hook|brake|wheel|chain|drum|resistance", re.IGNORECASE)
# Such a figure is a requirement, or was measured at another time.
_NOT_TODAYS = re.compile(
    r"[后应原]|上次|去年|复[测检]|要求|标准|规定|公称|设计|\b(?:after|previous\w*|last|should|must|required?|nominal|new)\b",
    re.IGNORECASE,
)


class ValueInText(NamedTuple):
    quantity: str
    name: str
    position: str
    text: str
    value: float
    unit: str
    nominal: float
    limit: float


def values_in_texts(plan: Plan, taken: list[pd.DataFrame]) -> pd.DataFrame | None:
    """The values in the table's texts, as a frame of `Measured`. Those in `taken` (from cells) are left out."""
    items = next(reversed(plan.cells("item_name")), None) or Column.repeated("", len(plan.region))
    found = []
    for role in plan.of("finding", "defects", "note", "result"):
        cells = role.column.cells
        rows = np.flatnonzero(cells.each(lambda text: _VALUE.search(half_width(text))))
        if not len(rows):
            continue
        names = Column.repeated("", len(cells)) if role.column.is_label else items
        codes = combined_codes([cells.codes[rows], names.codes[rows]])
        read = [list(values_in(cells[at], names[at])) for at in rows[first_positions(codes)].tolist()]
        found += [(at, *each) for at, code in zip(rows.tolist(), codes.tolist(), strict=True) for each in read[code]]
    if not found:
        return None
    values = pd.DataFrame(found, columns=["at", *ValueInText._fields]).assign(
        direction=0, bound=0, is_replacement=False
    )
    keys = pd.concat([each[["at", "quantity", "value"]] for each in (*taken, values)], ignore_index=True)
    is_repeat = keys.assign(at=plan.groups[keys["at"]]).duplicated().to_numpy()[-len(values) :]
    return None if is_repeat.all() else values[~is_repeat]


def values_in(text: str, item: str = "") -> Iterator[ValueInText]:
    """Finds each figure that follows a quantity's name, or follows "measured" after such a name."""
    for sentence in _SENTENCES.split(half_width(text)):
        figures = list(_VALUE.finditer(sentence))
        for figure in figures:
            *earlier, clause = _CLAUSES.split(sentence[: figure.start()])
            words = _LINK.sub("", clause)
            suffix = "(%)" if figure[0].endswith("%") else ""
            named = _named_at_end(words, suffix)
            # Ohms identify a resistance. For any other unit, "measured" must be the only word before the figure.
            is_resistance = figure[0].endswith(("Ω", "欧", "姆", "hm", "hms"))
            is_measured = (_MEASURED.search if is_resistance else _MEASURED.fullmatch)(words.strip())
            if not named and (is_measured or (not words and (clause.strip() or not earlier))):
                before = sentence[: figure.start()] if is_resistance else "".join(earlier[-1:])
                named = _named_within(before, suffix) or (
                    quantity_named(item + suffix) if is_resistance or not earlier else None
                )
            if not named or not named.quantity or named.role != "value" or _NOT_TODAYS.search(clause):
                continue
            quantity = named.quantity
            is_slip = quantity.unit == "MΩ" and re.search("m ?[ΩOo欧]", figure[0])  # mΩ: a typo, or a dead short
            if is_slip or (value := read_value(figure[0], quantity)) is None:
                continue
            _, nominal, limit = without_figures(sentence.replace(figure[0], " ", 1)) if len(figures) < 4 else ("",) * 3
            stated = [read_value(each, quantity, role="limit") or np.nan for each in (nominal, plain_limit(limit))]
            yield ValueInText(quantity.key, named.name, named.position, figure[0], value, quantity.unit, *stated)


def _named_at_end(words: str, suffix: str) -> Named | None:
    words = words[-LONGEST_NAME:]
    starts = (found.start() for found in re.finditer(r"\b[A-Za-z]|[\u3400-\u9fff]", words))
    names = (words[start:] for start in starts if not start or _STANDS_ALONE.search(words[start:]))
    return next(filter(None, (quantity_named(name + suffix) for name in names)), None)


def _named_within(words: str, suffix: str) -> Named | None:
    """The last quantity named anywhere in `words`."""
    words = words[-LONGEST_NAME:]
    ends = [found.end() for found in re.finditer(r"[A-Za-z]\b|[\u3400-\u9fff]", words)]
    return next(filter(None, (_named_at_end(words[:end], suffix) for end in reversed(ends))), None)
