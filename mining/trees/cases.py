"""A dataset as a tree's training cases, and those cases sorted into its leaves."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from inspections.catalogue.attributes import VERDICT_NAMES
from mining.engine.trees import GroupedFolds, Study, Tree
from mining.preprocessing.options import Level
from mining.preprocessing.tables import Tables
from mining.trees.models import FOUND, MOST_ITEMS, NOT_FOUND, SEED


class Group(NamedTuple):
    """The inspections of one leaf that had one verdict, newest first."""

    leaf: int
    verdict: int
    ids: list[int]


@dataclass(frozen=True)
class Cases:
    frame: pd.DataFrame
    verdicts: pd.Categorical
    cranes: np.ndarray
    inspection_ids: np.ndarray
    items_found: int

    def study(self) -> Study:
        return Study(self.frame, self.verdicts, GroupedFolds(self.cranes, SEED), subset=("P1", "P2"), seed=SEED)

    def columns(self) -> list[list[Any]]:
        """Each column's name and values, the commonest value first."""
        return [[name, column.value_counts().index.tolist()] for name, column in self.frame.items()]

    def groups(self, tree: Tree) -> Iterator[Group]:
        """An inspection that was not tested on something on its path meets no rule's conditions, and is in no group."""
        found, width = tree.classify(self.frame), len(tree.classes)
        rows = np.flatnonzero(~found.met_gap)[::-1]
        keys = found.leaf[rows] * width + self.verdicts.codes[rows]
        order = keys.argsort(kind="stable")
        distinct, starts = np.unique(keys[order], return_index=True)
        for key, ids in zip(distinct.tolist(), np.split(self.inspection_ids[rows[order]], starts)[1:], strict=True):
            yield Group(*divmod(key, width), ids.tolist())


def cases_of(tables: Tables, level: str) -> Cases:
    """The classified inspections that have a verdict."""
    verdicts = tables.text("verdict")
    rows = np.flatnonzero(tables.classified & (verdicts != ""))
    present = set(verdicts[rows].unique())
    ordered = [*(verdict for verdict in VERDICT_NAMES if verdict in present), *sorted(present - set(VERDICT_NAMES))]
    frame, items_found = _by_item(tables, rows) if level == Level.ITEM else (_by_attribute(tables, rows), 0)
    labels = verdicts[rows].set_categories(ordered)
    return Cases(frame, labels, tables.cranes[rows], tables.inspection_ids[rows], items_found)


def _by_attribute(tables: Tables, rows: np.ndarray) -> pd.DataFrame:
    columns = {name: column.array[rows] for name, column in tables.categorical().items()}
    return pd.DataFrame({name: _occurring(column) for name, column in columns.items()}, index=range(len(rows)))


def _occurring(column: Any) -> pd.Categorical:
    """Sorted, so that the order in which findings were first stored changes nothing."""
    occurs = np.bincount(column.codes.astype(np.intp) + 1, minlength=len(column.categories) + 1)[1:] > 0
    return column.set_categories(sorted(column.categories[occurs]))


def _by_item(tables: Tables, rows: np.ndarray) -> tuple[pd.DataFrame, int]:
    """A yes/no column for each of the commonest items, and how many items there are in all."""
    place = np.full(len(tables), -1)
    place[rows] = np.arange(len(rows))
    found_in = np.repeat(place, np.diff(tables.item_starts))
    items, found_in = tables.item_indices[found_in >= 0], found_in[found_in >= 0]
    counts = np.bincount(items).tolist()
    ranked = sorted((-count, tables.items[item].key, item) for item, count in enumerate(counts) if count)
    columns = {}
    for _, key, item in ranked[:MOST_ITEMS]:
        codes = np.zeros(len(rows), np.int8)
        codes[found_in[items == item]] = 1
        columns[key] = pd.Categorical.from_codes(codes, pd.Index([NOT_FOUND, FOUND]))
    return pd.DataFrame(columns, index=range(len(rows))), len(ranked)
