"""Matches readings to rules. Where a channel is missing, finds the rules that could still match."""

from functools import cache

import numpy as np

from mining.brakes.diagnosis.rulebook import Condition, Rule, Rulebook
from mining.brakes.diagnosis.states import NO_RULE


def fire(rules: tuple[Rule, ...], columns: dict[str, np.ndarray], length: int) -> np.ndarray:
    """The rule that each reading meets. A gap meets no condition, so a reading with one on its path has no rule."""

    @cache
    def meets(condition: Condition) -> np.ndarray:
        # Eight readings a byte: a large model has thousands of conditions to combine.
        values = columns.get(condition.feature)
        return np.packbits(np.zeros(length, bool) if values is None else condition.holds(values))

    # Rules exclude each other, so each sets the bits of its own number.
    digits = np.zeros((len(rules).bit_length(), (length + 7) // 8), np.uint8)
    for number, rule in enumerate(rules, 1):
        met = np.full(digits.shape[1], 255, np.uint8)
        for condition in rule.conditions:
            met &= meets(condition)
        digits[[place for place in range(len(digits)) if number >> place & 1]] |= met
    fired = np.full(length, NO_RULE, np.int32)
    for place, digit in enumerate(digits):
        fired += np.unpackbits(digit, count=length) * np.int32(1 << place)
    return fired


class Allowed:
    """The rules that readings may meet, whatever their missing values are."""

    def __init__(self, columns: dict[str, np.ndarray], length: int) -> None:
        self.columns, self.length = columns, length
        self._allowed: dict[Condition, np.ndarray] = {}

    def any_of(self, rules: list[Rule]) -> np.ndarray:
        found = np.zeros((self.length + 7) // 8, np.uint8)
        for rule in rules:
            allowed = np.full(len(found), 255, np.uint8)
            for condition in rule.conditions:
                if (values := self.columns.get(condition.feature)) is not None:
                    if condition not in self._allowed:
                        self._allowed[condition] = np.packbits(condition.holds(values) | np.isnan(values))
                    allowed &= self._allowed[condition]
            found |= allowed
        return np.unpackbits(found, count=self.length).view(bool)


def fire_partly(rulebook: Rulebook, columns: dict[str, np.ndarray], length: int) -> np.ndarray:
    """For readings that can only be faults: the partial rule with all its signs measured, or else with some."""
    allowed, fired = Allowed(columns, length), np.full(length, NO_RULE, np.int32)
    numbers = {name: number for number, name in enumerate(rulebook.partial_rules, len(rulebook.rules))}
    for enough in (np.all, np.any):
        for signs, family in rulebook.families.items():
            seen = [
                sign.holds(columns[sign.feature]) if sign.feature in columns else np.zeros(length, bool)
                for sign in signs
            ]
            if not (open_rows := enough(seen, axis=0) & (fired == NO_RULE)).any():
                continue
            for label in {rule.label for rule in family}:
                rows = open_rows & allowed.any_of([rule for rule in family if rule.label == label])
                fired[rows] = np.where(fired[rows] == NO_RULE, numbers[signs, label], numbers[signs, ""])
    return fired
