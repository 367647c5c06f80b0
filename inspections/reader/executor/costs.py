"""What each repair cost. Currency signs are dropped, and no currency is converted."""

import re

import numpy as np
import pandas as pd

from inspections.reader.context import Context
from inspections.reader.executor.value_answers import leave_unreadable
from inspections.reader.plan import Cause, Plan, Role, Unread
from inspections.reader.planning.cost_columns import SHARE, TOTAL
from inspections.tabular.dates import NO_DATE
from inspections.tabular.grid import Column
from inspections.tabular.numbers import read_numbers
from inspections.tabular.text import caseless, simplified

_SIGNS = {
    "¥": "¥|rmb|cny|人民币|(?<![美欧港日])元|块|yuan",
    "$": r"(us)?\$|usd|美元",
    "€": "€|eur|欧元",
    "£": "£|gbp",
    "₩": "₩|krw",
}
_CURRENCIES = {sign: re.compile(words) for sign, words in _SIGNS.items()}
_CURRENCY = re.compile("|".join(_SIGNS.values()))
_MULTIPLE = re.compile(r"万|千|(?<![a-z])k(?![a-z])|thousands?|'000")
_NOT_KNOWN = NO_DATE | {"待定", "待结算", "tbd", "tbc", "pending"}
_FREE = frozenset({"免费", "free"})


def read_costs(plan: Plan, context: Context, unread: list[Unread]) -> np.ndarray:
    """The total where the log gives one, and else the sum of its shares."""
    costs = {each: _read_column(plan, each, context, unread) for each in plan.of("cost")}
    if len(costs) == 1:
        return next(iter(costs.values()))
    total = next((each for each in costs if _is_total(each, costs)), None)
    shares = [each for each in costs if each is not total]
    sums = np.nansum([costs[each] for each in shares], axis=0).round(6)
    is_blank = [~each.column.cells.filled | each.column.cells.holds(NO_DATE) for each in shares]
    is_open = [np.isnan(costs[each]) & ~blank for each, blank in zip(shares, is_blank, strict=True)]
    sums[np.all(is_blank, axis=0) | np.any(is_open, axis=0)] = np.nan
    return sums if total is None else np.where(total.column.cells.filled, costs[total], sums)


def _is_total(role: Role, costs: dict[Role, np.ndarray]) -> bool:
    """Whether this column is the total, by its heading or figures. "Cost" is not, if the others add up to more."""
    if any(each.rank == TOTAL for each in costs):
        return role.rank == TOTAL
    own, rest = costs[role], np.nansum([values for each, values in costs.items() if each is not role], axis=0)
    if TOTAL < role.rank < SHARE:
        return bool(np.sum(own < rest - 0.5) <= 0.1 * np.sum(own >= 0))
    return len(costs) > 2 and bool(np.sum((own > 0) & (np.abs(own - rest) < 0.5)) > 0.8 * np.sum(own > 0))


def _read_column(plan: Plan, role: Role, context: Context, unread: list[Unread]) -> np.ndarray:
    """A cell's own 元 or 万元 overrides the heading's. A cost in another currency than most is unreadable."""
    cells, heading = role.column.cells.compact(), role.column.heading
    own = simplified(caseless(f"{heading.text} {heading.unit}"))
    usual = _multiple(own if _CURRENCY.search(own) else simplified(caseless(" ".join((own, *heading.sections))))) or 1
    values = pd.to_numeric(cells.texts, errors="coerce").astype(float) * usual
    # Most cells are plain numbers, and only the others need a closer look.
    is_spelt = ~np.isfinite(values)
    is_spelt[0] = False
    is_wrong = values < 0
    if is_spelt.any():
        values[is_spelt], is_wrong[is_spelt] = _read_written_costs(
            cells.texts[is_spelt].tolist(), cells.counts[is_spelt], usual
        )
    values, is_wrong = values[cells.codes], is_wrong[cells.codes]
    leave_unreadable(plan, Unread(Cause.NO_COST, role.column, is_wrong), context, unread)
    return np.where(is_wrong, np.nan, values.round(6))


def _read_written_costs(texts: list[str], counts: np.ndarray, usual: int) -> tuple[np.ndarray, np.ndarray]:
    """Reads costs that are not plain numbers, such as ¥1,200. Returns the values, and which are unreadable."""
    spelt = Column.of([simplified(caseless(text)) for text in texts])
    digits = spelt.mapped(lambda text: "0" if text in _FREE else _MULTIPLE.sub("", _CURRENCY.sub("", text)).strip())
    values, _, ambiguous, _ = read_numbers(digits)
    if ambiguous.any():  # no price has three decimals, so 1,200 is twelve hundred
        values = np.where(ambiguous, read_numbers(digits, ".").values, values)
    values *= spelt.each(lambda text: _multiple(text) or (1 if text.endswith(("元", "块")) else usual), float)
    signs = spelt.mapped(_currency)
    commonest = np.bincount(signs.codes, counts * signs.filled).argmax()
    is_wrong = (
        ~(values >= 0) | digits.each(lambda text: text[-1:].isalpha()) | (signs.filled & (signs.codes != commonest))
    )
    return values, is_wrong & ~spelt.holds(_NOT_KNOWN)


def _multiple(text: str) -> int:
    found = _MULTIPLE.search(text)
    return 0 if not found else 10_000 if found[0] == "万" else 1_000


def _currency(text: str) -> str:
    if not _CURRENCY.search(text):
        return ""
    return next(sign for sign, words in _CURRENCIES.items() if words.search(text))
