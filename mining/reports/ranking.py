"""Groups in order of how often they have a defect, so that a handful of inspections cannot top the list."""

from typing import TYPE_CHECKING, NamedTuple

from inspections.groups.names import grouping_label
from mining.reports.scope import value_name

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from mining.reports.table import InspectionTable

# Each group is ranked as if it also had enough average inspections to hold this many of the rarer outcome.
BORROWED_CASES = 10
# A rate of fewer inspections than this is marked as saying little.
FEW_TESTED = 10


class GroupRate(NamedTuple):
    grouping: str
    value: str
    inspections: int
    found: int
    tested: int

    @property
    def share(self) -> float | None:
        return self.found / self.tested if self.tested else None

    @property
    def name(self) -> str:
        return value_name(self.grouping, self.value)

    @property
    def label(self) -> str:
        return grouping_label(self.grouping)

    @property
    def group(self) -> dict[str, str]:
        return {self.grouping: self.value}

    @property
    def is_of_few(self) -> bool:
        return 0 < self.tested < FEW_TESTED


def ranked_groups(
    table: "InspectionTable", grouping: str, rows: "np.ndarray", key: str | None = None, most: int | None = None
) -> list[GroupRate]:
    """The groups that have any of these rows, the worst first. `key` is as `InspectionTable.outcome` takes it."""
    return group_rates(grouping, ranking(table, grouping, rows, key)[:most])


def ranking(table: "InspectionTable", grouping: str, rows: "np.ndarray", key: str | None = None) -> "pd.DataFrame":
    """`inspections`, `found`, `tested` and `rank` by group, the worst first. Those that tested nothing come last.

    Beside whole ledgers, lists of findings have no say in the rank, as they would put their senders first.
    A group that is known only from them is ranked as an average one.
    """
    outcome = table.outcome(key).among(rows)
    whole, is_selected = outcome, table.rows["is_selected"].to_numpy()
    counts = table.by_group(grouping, inspections=rows, **outcome._asdict())
    if is_selected.any() and (outcome.tested & ~is_selected).any():
        whole = outcome.among(~is_selected)
        counts[["hits", "tries"]] = table.by_group(grouping, hits=whole.found, tries=whole.tested)
    else:
        counts[["hits", "tries"]] = counts[["found", "tested"]]
    counts = counts[counts["inspections"] > 0]
    hits, tries = counts.pop("hits"), counts.pop("tries")
    found, tested = whole.counts
    usual = (found + 0.5) / (tested + 1)
    borrowed = BORROWED_CASES / min(usual, 1 - usual)
    rank = (hits + borrowed * usual) / (tries + borrowed)
    # A group in which nothing was found is never put above one in which something was.
    rank = (rank + (counts["found"] > 0)).where(counts["tested"] > 0)
    return counts.assign(rank=rank).sort_values("rank", ascending=False, kind="stable")


def group_rates(grouping: str, counts: "pd.DataFrame") -> list[GroupRate]:
    numbers = counts[["inspections", "found", "tested"]].to_numpy().tolist()
    return [GroupRate(grouping, value, *row) for value, row in zip(counts.index.tolist(), numbers, strict=True)]
