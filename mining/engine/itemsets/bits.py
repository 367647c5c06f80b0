"""Sets of up to 64 items as one word, a mask. Item 0 is the highest bit, so masks sort as an FP-tree's paths do."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from mining.engine.kernels import inlined, kernel

WORD = 64
TOP_BIT = np.uint64(1 << (WORD - 1))
ONE = np.uint64(1)
ITEM_BITS = TOP_BIT >> np.arange(WORD, dtype=np.uint64)


def _population_count(typing_context: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


count_bits: Any = intrinsic(_population_count)


@inlined
def lowest_bit(word: np.uint64) -> int:
    """The position of the lowest bit that is set."""
    return count_bits(~word & (word - ONE))


@inlined
def last_item(mask: np.uint64) -> int:
    return WORD - 1 - lowest_bit(mask)


@inlined
def transpose(square: np.ndarray) -> None:
    """Turn 64 masks, a row each, into 64 masks, an item each, by swapping ever smaller blocks across the diagonal."""
    _swap_blocks(square, 32, 0x00000000FFFFFFFF)
    _swap_blocks(square, 16, 0x0000FFFF0000FFFF)
    _swap_blocks(square, 8, 0x00FF00FF00FF00FF)
    _swap_blocks(square, 4, 0x0F0F0F0F0F0F0F0F)
    _swap_blocks(square, 2, 0x3333333333333333)
    _swap_blocks(square, 1, 0x5555555555555555)


@inlined
def _swap_blocks(square: np.ndarray, size: int, right_halves: int) -> None:
    for pair in range(WORD // 2):
        upper = pair + (pair & -size)
        difference = (square[upper] ^ (square[upper + size] >> np.uint64(size))) & np.uint64(right_halves)
        square[upper] ^= difference
        square[upper + size] ^= difference << np.uint64(size)


@kernel
def add_item_counts(masks: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> None:
    for row in range(len(masks)):
        mask = masks[row]
        while mask:
            counts[last_item(mask)] += weights[row]
            mask &= mask - ONE
