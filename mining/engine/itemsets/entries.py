"""How itemsets are stored: one 64-bit entry each, holding its count, its last item and its length.

Items are numbered by falling frequency, and an itemset lists its rarest item first. Entries stand in depth-first order,
siblings by rising item, so an itemset is its entry's item added to the nearest earlier entry that is one shorter.
Two things follow: a run of entries can be moved as it is, and every itemset comes after all of its subsets.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

ENTRY = np.dtype(np.int64)
LENGTH_BITS = 6
NUMBER_BITS = 26
MOST_ITEMS = 1 << NUMBER_BITS
MOST_ROWS = 2**31 - 1
LONGEST = 32  # an itemset this long has more subsets than any limit allows
COUNT_SHIFT = LENGTH_BITS + NUMBER_BITS


class Goal(NamedTuple):
    """The least count and greatest length of the itemsets to find."""

    min_count: int
    max_len: int


@register_jitable
def entry(count: Any, item: Any, length: Any) -> Any:
    return count << COUNT_SHIFT | item << LENGTH_BITS | length


@register_jitable
def count_of(entries: Any) -> Any:
    return entries >> COUNT_SHIFT


@register_jitable
def item_of(entries: Any) -> Any:
    return entries >> LENGTH_BITS & (MOST_ITEMS - 1)


@register_jitable
def length_of(entries: Any) -> Any:
    return entries & ((1 << LENGTH_BITS) - 1)
