"""Compare each rule with the shorter ones: those with the same consequent and only part of the antecedent."""

import numpy as np

from mining.engine.itemsets.entries import LONGEST, count_of, item_of, length_of
from mining.engine.kernels import inlined, kernel
from mining.engine.rules.lattice import Lattice, spell, without
from mining.engine.rules.search import STACK
from mining.engine.statistics import log_upper_tail

REDUNDANT, BETTER, PRODUCTIVE = range(3)


@kernel
def compare_with_shorter(lattice: Lattice, rules: np.ndarray, log_level: float, standings: np.ndarray) -> None:
    places = np.empty(LONGEST, np.int64)
    stack = np.empty((STACK, 4), np.int64)
    for number in range(len(rules)):
        standings[number] = _standing(lattice, rules[number], log_level, places, stack)


@inlined
def _standing(lattice: Lattice, rule: np.ndarray, log_level: float, places: np.ndarray, stack: np.ndarray) -> int:
    """Whether the rule is redundant, productive or neither, by comparing it with each shorter rule.

    A row of `stack` holds a shorter rule's two nodes, the next position to drop, and how many have been dropped.
    """
    entries = lattice.entries
    both, antecedent = count_of(entries[rule["both"]]), count_of(entries[rule["antecedent"]])
    length = _place_antecedent(lattice, rule, places)
    productive = (
        log_upper_tail(both, antecedent, count_of(entries[rule["consequent"]]), count_of(entries[0])) <= log_level
    )
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = rule["both"], rule["antecedent"], 0, 0
    height = int(length > 1)
    while height:
        height -= 1
        whole, left, start, dropped = stack[height, 0], stack[height, 1], stack[height, 2], stack[height, 3]
        for position in range(start, length):
            shorter_whole = without(lattice, whole, places[position] - dropped)
            shorter_left = without(lattice, left, position - dropped)
            shorter_both, shorter_antecedent = count_of(entries[shorter_whole]), count_of(entries[shorter_left])
            if shorter_both * antecedent >= both * shorter_antecedent:
                return REDUNDANT
            # Among the rows of the shorter antecedent, do the dropped items still go with the consequent?
            productive = productive and log_upper_tail(both, antecedent, shorter_both, shorter_antecedent) <= log_level
            if dropped + 2 < length:
                stack[height, 0], stack[height, 1] = shorter_whole, shorter_left
                stack[height, 2], stack[height, 3] = position + 1, dropped + 1
                height += 1
    return PRODUCTIVE if productive else BETTER


@inlined
def _place_antecedent(lattice: Lattice, rule: np.ndarray, places: np.ndarray) -> int:
    """Write where each item of the antecedent stands among all the rule's items, and return how many it has."""
    length = spell(lattice, np.int64(rule["antecedent"]), places)
    node, position = rule["both"], length - 1
    while position >= 0:
        if item_of(lattice.entries[node]) == places[position]:
            places[position] = length_of(lattice.entries[node]) - 1
            position -= 1
        node = lattice.parents[node]
    return length
