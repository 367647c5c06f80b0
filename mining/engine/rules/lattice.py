"""Links between itemsets, so that a rule's counts are found without hashing."""

from typing import NamedTuple, Self

import numpy as np

from mining.engine.itemsets import Itemsets
from mining.engine.itemsets.entries import item_of, length_of
from mining.engine.itemsets.lists import Lists
from mining.engine.kernels import inlined, kernel


class Lattice(NamedTuple):
    """For each node, the nodes with one item more at the end, and those with any one item fewer.

    `children[child_starts[n] : child_starts[n + 1]]` are the former, by rising item. `subsets[subset_starts[n] + p]` is
    node `n` without its item at position `p`; `link_subsets` fills these in.
    """

    entries: np.ndarray
    parents: np.ndarray
    child_starts: np.ndarray
    children: np.ndarray
    subset_starts: np.ndarray
    subsets: np.ndarray

    @classmethod
    def unlinked(cls, itemsets: Itemsets) -> Self:
        entries, parents = itemsets.entries, itemsets.parents
        parent_lists = Lists(np.arange(-1, len(entries)).clip(0), parents[1:].view(np.uint32))
        return cls(entries, parents, *parent_lists.inverted(len(entries)), *Lists.with_room(length_of(entries)))


@kernel
def link_subsets(lattice: Lattice, first: int, stop: int) -> None:
    """Link these nodes. All earlier ones must be linked already."""
    for node in range(first, stop):
        parent, item = lattice.parents[node], item_of(lattice.entries[node])
        start, last = lattice.subset_starts[node], length_of(lattice.entries[node]) - 1
        for position in range(last):
            lattice.subsets[start + position] = child(lattice, without(lattice, parent, position), item)
        lattice.subsets[start + last] = parent


@inlined
def without(lattice: Lattice, node: int, position: int) -> int:
    return np.int64(lattice.subsets[np.uint64(lattice.subset_starts[np.uint64(node)] + position)])  # type: ignore[return-value]


@inlined
def child(lattice: Lattice, node: int, item: int) -> int:
    """The node with `item` added, which must be frequent."""
    low = lattice.child_starts[node]
    size = lattice.child_starts[node + 1] - low
    while size > 1:
        half = size >> 1
        low += half * (item_of(lattice.entries[lattice.children[np.uint64(low + half)]]) <= item)
        size -= half
    return np.int64(lattice.children[low])  # type: ignore[return-value]


@inlined
def spell(lattice: Lattice, node: int | np.int64, items: np.ndarray) -> int:
    """Write the node's items, and return how many there are."""
    length = length_of(lattice.entries[node])
    for position in range(length - 1, -1, -1):
        items[position] = item_of(lattice.entries[node])
        node = lattice.parents[node]
    return length
