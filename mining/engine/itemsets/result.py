"""Frequent itemsets, as columns of numbers."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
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
        return self._spelled(nodes, lambda columns: map(tuple, np.sort(columns).tolist())).tolist()

    def names_at(self, nodes: np.ndarray) -> np.ndarray:
        names = np.fromiter(self.item_names, object, len(self.item_names))
        return self._spelled(nodes, lambda columns: map(frozenset, zip(*names[columns.T], strict=True)))

    def _spelled(self, nodes: np.ndarray, spell: Callable[[np.ndarray], Any]) -> np.ndarray:
        """An object for each node, made once. `spell` makes them from a matrix with a row of columns for each."""
        distinct, places = np.unique(nodes, return_inverse=True)
        lengths = length_of(self.entries[distinct])
        spelled = np.empty(len(distinct), object)
        for length in np.unique(lengths):
            alike = lengths == length
            ancestors = distinct[alike]
            columns = np.empty((len(ancestors), length), np.intp)
            for position in range(length):
                columns[:, position] = self.columns[item_of(self.entries[ancestors])]
                ancestors = self.parents[ancestors]
            spelled[alike] = np.fromiter(spell(columns), object, len(columns))
        return spelled[places]


@kernel
def _find_parents(entries: np.ndarray, parents: np.ndarray) -> None:
    latest = np.empty(LONGEST + 1, np.int64)
    latest[0] = 0
    for node in range(1, len(entries)):
        length = length_of(entries[node])
        parents[node], latest[length] = latest[length - 1], node
