"""Frequent itemsets, as columns of numbers."""

import gc
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from operator import add, or_
from typing import TYPE_CHECKING, Any

import numpy as np

from mining.engine.itemsets.entries import LONGEST, count_of, item_of, length_of
from mining.engine.kernels import kernel

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Itemsets:
    """What `fp_growth` found. A node is a position in `entries`, where node 0 is the empty itemset."""

    entries: np.ndarray
    columns: np.ndarray  # the table's column for each frequent item
    item_names: Sequence[Hashable]  # of all the table's columns
    min_count: int
    max_len: int | None

    def __len__(self) -> int:
        return len(self.entries) - 1

    def __repr__(self) -> str:
        return f"<{len(self):,} itemsets in {self.total:,} rows>"

    @property
    def total(self) -> int:
        """The number of rows, weights included."""
        return int(count_of(self.entries[0]))

    @property
    def counts(self) -> np.ndarray:
        return count_of(self.entries[1:])

    @property
    def lengths(self) -> np.ndarray:
        return length_of(self.entries[1:])

    @property
    def support(self) -> np.ndarray:
        return self.counts / self.total

    @property
    def items(self) -> list[tuple[int, ...]]:
        """Each itemset's column numbers, rising."""
        return self.items_at(np.arange(1, len(self.entries)))

    def to_frame(self) -> "pd.DataFrame":
        """`support` and `itemsets` (frozensets of names), as mlxtend gives them with `use_colnames=True`."""
        import pandas as pd

        return pd.DataFrame({"support": self.support, "itemsets": self.names_at(np.arange(1, len(self.entries)))})

    @cached_property
    def parents(self) -> np.ndarray:
        """For each node, the node without its last item."""
        parents = np.zeros(len(self.entries), np.int32)
        _find_parents(self.entries, parents)
        return parents

    def items_at(self, nodes: np.ndarray) -> list[tuple[int, ...]]:
        singles = [(column,) for column in self.columns.tolist()]
        return self._spelled(nodes, singles, lambda *parts: map(tuple, map(sorted, map(add, *parts)))).tolist()

    def names_at(self, nodes: np.ndarray) -> np.ndarray:
        singles = [frozenset([self.item_names[column]]) for column in self.columns.tolist()]
        return self._spelled(nodes, singles, partial(map, or_))

    def _spelled(self, nodes: np.ndarray, singles: list[Any], join: Callable[..., Iterable[Any]]) -> np.ndarray:
        """An object (a frozenset, say) for each node: `join` of its parent's object and its last item's `singles`."""
        wanted = np.zeros(len(self.entries), bool)
        wanted[nodes] = True
        _add_ancestors(self.parents, wanted)
        distinct = np.flatnonzero(wanted)
        lengths, last = length_of(self.entries[distinct]), np.fromiter(singles, object, len(singles))
        spelled = np.empty(len(self.entries), object)
        with _without_garbage_collection():
            for length in range(1, lengths.max(initial=0) + 1):
                alike = distinct[lengths == length]
                made = last[item_of(self.entries[alike])]
                if length > 1:
                    made = np.fromiter(join(spelled[self.parents[alike]].tolist(), made.tolist()), object, len(alike))
                spelled[alike] = made
        return spelled[nodes]


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Pauses the garbage collector, whose repeated scans of the new objects take far longer than making them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@kernel
def _add_ancestors(parents: np.ndarray, wanted: np.ndarray) -> None:
    for node in range(len(wanted) - 1, 0, -1):
        wanted[parents[node]] |= wanted[node]


@kernel
def _find_parents(entries: np.ndarray, parents: np.ndarray) -> None:
    latest = np.empty(LONGEST + 1, np.int64)
    latest[0] = 0
    for node in range(1, len(entries)):
        length = length_of(entries[node])
        parents[node], latest[length] = latest[length - 1], node
