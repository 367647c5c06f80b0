"""A dataset as a tree's training cases, and those cases sorted into its leaves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from inspections.items import FoundItem
from inspections.language.attributes import VERDICT_NAMES
from mining.engine.trees import GroupedFolds, Rule, Study, Tree
from mining.preprocessing.options import Level
from mining.preprocessing.tables import Tables, counted, stretches
from mining.trees.models import CLEAN, FOUND, LEAST_CASES, METHOD, MOST_ITEMS, NOT_FOUND, SEED

# Free text can give an attribute thousands of faults, nearly all of them found once.
MOST_VALUES = 100


class Group(NamedTuple):
    """The inspections of one leaf that had one verdict, newest first."""

    leaf: int
    verdict: int
    ids: np.ndarray


@dataclass(frozen=True)
class Cases:
    frame: pd.DataFrame
    verdicts: pd.Categorical
    cranes: np.ndarray
    inspection_ids: np.ndarray
    items: list[FoundItem]
    items_found: int
    # Whether each inspection has no defect at all, even in items that have no column.
    is_faultless: np.ndarray

    def study(self) -> Study:
        return Study(self.frame, self.verdicts, GroupedFolds(self.cranes, SEED), subset=("P1", "P2"), seed=SEED)

    def inputs(self, rules: Sequence[Rule]) -> dict[str, Any]:
        """What a run keeps of its input, so that its pages need not read the dataset.

        columns         each one's name and values, the commonest first, with all that rules name and all major hazards
        items           those that the columns and values stand for
        items_found     by item, how many there were to choose the columns from
        tested          the columns that rules ask about
        defects         the (column, value) conditions that name something wrong
        common_defects  the (column, value) pairs that enough cases have to be evidence
        faultless       the cases without a defect, by outcome
        """
        named = {(condition.attribute, condition.category) for rule in rules for condition in rule.conditions}
        hazards = {item.key for item in self.items if item.major_hazard}
        columns, common = {}, []
        for name, column in self.frame.items():
            counts = column.value_counts()
            columns[name] = [
                value
                for rank, value in enumerate(counts.index)
                if rank < MOST_VALUES or (name, value) in named or value in hazards
            ]
            common += [(name, value) for value in columns[name] if value not in CLEAN and counts[value] >= LEAST_CASES]
        faultless = np.bincount(self.verdicts.codes[self.is_faultless], minlength=len(self.verdicts.categories))
        keys = set(columns).union(*columns.values())
        return {
            "columns": list(columns.items()),
            "items": [item for item in self.items if item.key in keys],
            "items_found": self.items_found,
            "tested": sorted({name for name, _ in named}),
            "defects": sorted(condition for condition in named if condition[1] not in CLEAN),
            "common_defects": common,
            "faultless": faultless.tolist(),
            "method": METHOD,
        }

    def groups(self, tree: Tree) -> Iterator[Group]:
        """The inspections by leaf and verdict. One with an untested value on its path is in no group."""
        pieces, width = defaultdict(list), len(tree.classes)
        # Classifying takes eight bytes a cell.
        for stretch in stretches(len(self.frame)):
            classified = tree.classify(self.frame[stretch])
            rows = np.flatnonzero(~classified.met_gap)
            keys = classified.leaf[rows].astype(np.int64) * width + self.verdicts.codes[stretch][rows]
            order = keys.argsort(kind="stable")
            distinct, starts = np.unique(keys[order], return_index=True)
            ids = np.split(self.inspection_ids[stretch][rows[order]], starts)[1:]
            for key, piece in zip(distinct.tolist(), ids, strict=True):
                pieces[key].append(piece)
        for key in sorted(pieces):
            yield Group(key // width, key % width, np.concatenate(pieces.pop(key))[::-1])


def cases_of(tables: Tables, level: str) -> Cases:
    """The classified inspections that have a verdict."""
    verdicts = tables.text("verdict")
    rows = tables.classified & (verdicts != "")
    present = set(verdicts[rows].unique())
    ordered = [*(verdict for verdict in VERDICT_NAMES if verdict in present), *sorted(present - set(VERDICT_NAMES))]
    frame, items_found = _by_item(tables, rows) if level == Level.ITEM else (_by_attribute(tables, rows), 0)
    labels = verdicts[rows].set_categories(ordered)
    is_faultless = np.diff(tables.item_starts)[rows] == 0
    ids = tables.inspection_ids[rows]
    return Cases(frame, labels, tables.cranes[rows], ids, tables.items, items_found, is_faultless)


def _by_attribute(tables: Tables, rows: np.ndarray) -> pd.DataFrame:
    columns = {name: _occurring(column.array[rows]) for name, column in tables.categorical().items()}
    return pd.DataFrame(columns, index=range(np.count_nonzero(rows)), copy=False)


def _occurring(column: Any) -> pd.Categorical:
    """The column with only the categories that occur, sorted so that the order of import does not matter."""
    occurs = counted(column.codes[column.codes >= 0], len(column.categories)) > 0
    return column.set_categories(sorted(column.categories[occurs]))


def _by_item(tables: Tables, rows: np.ndarray) -> tuple[pd.DataFrame, int]:
    """A yes/no column for each of the commonest items and each major hazard, and how many items there are in all."""
    cases = np.count_nonzero(rows)
    found_in = np.repeat(np.where(rows, rows.cumsum(dtype=np.int32) - 1, -1), np.diff(tables.item_starts))
    items, found_in = tables.item_indices[found_in >= 0], found_in[found_in >= 0]
    counts = counted(items, len(tables.items)).tolist()
    ranked = sorted((-count, tables.items[item].key, item) for item, count in enumerate(counts) if count)
    columns = {}
    rarer_hazards = [(count, key, item) for count, key, item in ranked[MOST_ITEMS:] if tables.items[item].major_hazard]
    for _, key, item in ranked[:MOST_ITEMS] + rarer_hazards:
        codes = np.zeros(cases, np.int8)
        codes[found_in[items == item]] = 1
        columns[key] = pd.Categorical.from_codes(codes, pd.Index([NOT_FOUND, FOUND]))
    return pd.DataFrame(columns, index=range(cases), copy=False), len(ranked)
