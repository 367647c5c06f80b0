"""Groups in order of how often they have a defect, so that a handful of inspections cannot top the list."""

from typing import TYPE_CHECKING, NamedTuple

from inspections.groups.names import grouping_label
from mining.fleet.rates.scope import value_name

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from mining.fleet.rates.table import InspectionTable, Outcome

# Smoothing: each group is padded with enough average inspections to hold this many of the rarer outcome.
BORROWED_CASES = 10
# A rate of fewer inspections than this is marked as saying little.
FEW_TESTED = 10
AGE_STEP, OLDEST = 5, 50  # years


class GroupRate(NamedTuple):
    grouping: str
    value: str
    inspections: int
    found: int
    tested: int
    expected: float | None = None  # as `against_like_cranes` gives it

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
    whole = _of_whole_ledgers(table, outcome)
    counts = table.by_group(grouping, inspections=rows, **outcome._asdict())
    if whole is not outcome:
        counts[["hits", "tries"]] = table.by_group(grouping, hits=whole.found, tries=whole.tested)
    else:
        counts[["hits", "tries"]] = counts[["found", "tested"]]
    counts = counts[counts["inspections"] > 0]
    hits, tries = counts.pop("hits"), counts.pop("tries")
    usual, borrowed = _usual_rate(whole)
    rank = (hits + borrowed * usual) / (tries + borrowed)
    # A group in which nothing was found is never put above one in which something was.
    rank = (rank + (counts["found"] > 0)).where(counts["tested"] > 0)
    return counts.assign(rank=rank).sort_values("rank", ascending=False, kind="stable")


def against_like_cranes(
    table: "InspectionTable", grouping: str, rows: "np.ndarray", key: str | None = None
) -> "pd.DataFrame | None":
    """By group, the rate `expected` of its cranes' types and ages, and its `excess` over that, to rank it by.

    None for the types and ages themselves, and where the records state neither.
    """
    import numpy as np
    import pandas as pd

    if grouping in ("equipment_type", "age") or not {"equipment_type", "age"} & set(table.groupings):
        return None
    shown = table.outcome(key).among(rows)
    whole = _of_whole_ledgers(table, shown)
    kind = table.groups["equipment_type"].cat.codes.to_numpy().astype(np.intp) + 1
    age = np.nan_to_num(table.rows["age"].to_numpy().clip(0, OLDEST) // AGE_STEP + 1).astype(np.intp)
    usual, borrowed = _usual_rate(whole)
    chance = np.full(len(table), usual)
    # A type with few inspections borrows from the fleet, and each of its ages from the type.
    for cell in (kind, kind * (OLDEST // AGE_STEP + 2) + age):
        hits, tries = (np.bincount(cell, mask).take(cell) for mask in whole)
        chance = (hits + BORROWED_CASES * chance) / (tries + BORROWED_CASES)
    sums = table.by_group(grouping, tested=shown.tested, hits=whole.found)
    expected, due = (table.sum_by_group(grouping, chance * each.tested) for each in (shown, whole))
    excess = (sums["hits"] + borrowed * usual) / (due + borrowed * usual)
    return pd.DataFrame({"expected": expected / sums["tested"], "excess": excess}).where(sums["tested"] > 0)


def _of_whole_ledgers(table: "InspectionTable", outcome: "Outcome") -> "Outcome":
    """Leave out files that list only findings, unless nothing else is left."""
    is_whole = ~table.rows["is_selected"].to_numpy()
    return outcome.among(is_whole) if not is_whole.all() and (outcome.tested & is_whole).any() else outcome


def _usual_rate(outcome: "Outcome") -> tuple[float, float]:
    """The overall rate, and the number of inspections at that rate to pad each group with."""
    found, tested = outcome.counts
    usual = (found + 0.5) / (tested + 1)
    return usual, BORROWED_CASES / min(usual, 1 - usual)


def group_rates(grouping: str, counts: "pd.DataFrame") -> list[GroupRate]:
    numbers = counts[["inspections", "found", "tested"]].to_numpy().tolist()
    return [GroupRate(grouping, value, *row) for value, row in zip(counts.index.tolist(), numbers, strict=True)]
