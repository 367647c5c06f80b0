"""Split itemsets into the rules that are confident enough."""

from typing import NamedTuple

import numpy as np

from mining.engine.collector import FULL
from mining.engine.itemsets.entries import LONGEST, count_of
from mining.engine.kernels import kernel
from mining.engine.rules.lattice import Lattice, child, spell, without

# A rule is three nodes: all its items, and each side.
RULE = np.dtype([("both", np.int32), ("antecedent", np.int32), ("consequent", np.int32)])
STACK = LONGEST * LONGEST


class Wanted(NamedTuple):
    """Limits on rules. `antecedents` and `consequents` are masks of the frequent items allowed on each side."""

    min_confidence: float
    max_consequents: int
    max_len: int
    antecedents: np.ndarray
    consequents: np.ndarray


@kernel
def find_rules(lattice: Lattice, wanted: Wanted, first: int, stop: int, out: np.ndarray) -> int:
    """Move items from antecedent to consequent, one by one. No move raises confidence, so failure ends a branch."""
    items = np.empty(LONGEST, np.int64)
    stack = np.empty((STACK, 4), np.int64)  # antecedent, consequent, the next position to move, and how many have moved
    size = 0
    for node in range(first, stop):
        length = spell(lattice, node, items)
        if length < 2 or length > wanted.max_len:
            continue
        both, most_moved = count_of(lattice.entries[node]), min(wanted.max_consequents, length - 1)
        last_to_move = length - 1
        while last_to_move >= 0 and wanted.antecedents[items[last_to_move]]:
            last_to_move -= 1
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = node, 0, 0, 0
        height = 1
        while height:
            height -= 1
            left, right, start, moved = stack[height, 0], stack[height, 1], stack[height, 2], stack[height, 3]
            for position in range(start, length):
                item, antecedent = items[position], without(lattice, left, position - moved)
                if wanted.consequents[item] and both / count_of(lattice.entries[antecedent]) >= wanted.min_confidence:
                    consequent = child(lattice, right, item)
                    if position >= last_to_move:
                        if size == len(out):
                            return FULL
                        rule = out[size]
                        rule.both, rule.antecedent, rule.consequent = node, antecedent, consequent
                        size += 1
                    if moved + 1 < most_moved:
                        stack[height, 0], stack[height, 1] = antecedent, consequent
                        stack[height, 2], stack[height, 3] = position + 1, moved + 1
                        height += 1
                if not wanted.antecedents[item]:  # going on would leave it in the antecedent
                    break
    return size
