"""Passes a dataset's tables to the engine's rule search."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from inspections.items import FoundItem
from mining.associations.options import Settings
from mining.engine.collector import Checkpoint, TooManyResults
from mining.engine.itemsets import fp_growth
from mining.engine.rules import Rules, derive_rules
from mining.engine.trust.bitsets import Columns, pack
from mining.engine.trust.contrast import Grouping
from mining.engine.trust.judging import Judge, SearchSpace
from mining.engine.trust.outcomes import Rule
from mining.preprocessing.tables import Tables
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.pages.numbers import count

# Each rule is tested and stored, so a run allows far fewer than the engine does.
MOST_RULES = 100_000
MOST_ITEMSETS = 1_000_000
TOO_MANY = Message(
    "These settings give more than %(rules)s rules or %(itemsets)s combinations of defects. Raise the minimum support "
    "or confidence, or limit the number of items in a rule.",
    rules=count(MOST_RULES),
    itemsets=count(MOST_ITEMSETS),
)
GROUPINGS = ("equipment_type", "owner")
COLUMNS_AT_ONCE, CELLS_AT_ONCE = 32, 20_000_000


def find_rules(
    table: Any, keys: Sequence[str], settings: Settings, *, weights: Any = None, checkpoint: Checkpoint | None = None
) -> Rules:
    try:
        itemsets = fp_growth(
            table,
            settings.min_support,
            max_len=settings.max_len,
            weights=weights,
            item_names=keys,
            max_itemsets=MOST_ITEMSETS,
            checkpoint=checkpoint,
        )
        return derive_rules(
            itemsets,
            settings.min_confidence,
            max_consequents=1,
            antecedents=allowed(keys, settings.antecedents),
            consequents=allowed(keys, settings.consequents),
            max_rules=MOST_RULES,
            checkpoint=checkpoint,
        )
    except TooManyResults:
        raise Refusal(TOO_MANY) from None


def allowed(keys: Sequence[str], chosen: Sequence[str]) -> set[str]:
    """The keys that may stand on a side. A rerun may have lost some of the chosen ones."""
    present = set(keys).intersection(chosen or keys)
    if chosen and not present:
        raise Refusal(Message("None of the items chosen for one side of the rules is in this dataset."))
    return present


def as_tuples(rules: Rules) -> list[Rule]:
    return [Rule(left, right) for left, (right,) in zip(rules.antecedents, rules.consequents, strict=True)]


@dataclass(frozen=True)
class Search:
    tables: Tables
    settings: Settings

    @cached_property
    def items(self) -> list[FoundItem]:
        return self.tables.columns(self.settings.level)

    @cached_property
    def keys(self) -> list[str]:
        return [item.key for item in self.items]

    @cached_property
    def table(self) -> Any:
        return self.tables.boolean(self.settings.level)

    @cached_property
    def by_crane(self) -> np.ndarray:
        """The order of rows that a `Judge` needs."""
        return np.argsort(self.tables.cranes, kind="stable")

    def rules(self, checkpoint: Checkpoint, rows: np.ndarray | None = None) -> Rules:
        return find_rules(
            self.table if rows is None else self.table[rows], self.keys, self.settings, checkpoint=checkpoint
        )

    def columns(self, numbers: Sequence[int], order: np.ndarray | slice = slice(None)) -> Columns:
        found, tested = {}, {}
        at_once = min(max(CELLS_AT_ONCE // len(self.tables), 1), COLUMNS_AT_ONCE)
        for start in range(0, len(numbers), at_once):
            some = numbers[start : start + at_once]
            defects, tests = (
                self.tables.defects(self.settings.level, some),
                self.tables.tested(self.settings.level, some),
            )
            for position, number in enumerate(some):
                found[number], tested[number] = pack(defects[:, position][order]), pack(tests[:, position][order])
        return Columns(found, tested)

    def judge(self, rules: Sequence[Rule]) -> Judge:
        left, right = allowed(self.keys, self.settings.antecedents), allowed(self.keys, self.settings.consequents)
        # Age goes by single years: within a band of five, enough of its effect is left to pass for a link.
        groupings = (*GROUPINGS, "age", "year", *self.tables.kept_groupings)
        return Judge(
            self.columns(sorted({item for rule in rules for item in rule.items}), self.by_crane),
            self.tables.cranes[self.by_crane].astype(np.int32, copy=False),
            SearchSpace(len(left & right), len(left - right), len(right - left)),
            {name: self._grouping(name) for name in groupings if any(self.tables.groups(name).labels)},
        )

    def _grouping(self, name: str) -> Grouping:
        """Inspectors who signed together are one group, as each inspection must be in only one."""
        groups = self.tables.groups(name)
        codes = groups.codes[self.by_crane].astype(np.int32, copy=False)
        return Grouping(codes, len(groups.labels), pack(groups.stated[self.by_crane]))
