"""Collects the data that reliability needs, a batch of cranes at a time."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from inspections.items import FoundItem
from mining.fleet.defects.follow_up import FollowUp
from mining.fleet.defects.results import NO_DAY, in_order, with_earlier_phrases
from mining.reliability.breakdowns import breakdown_rows, crane_facts
from mining.reliability.events import findings_and_visits, findings_over_time, severities_of
from qizhongjixie.files.spill import Spill
from qizhongjixie.files.spilled_table import SpilledTable


class Numbering(NamedTuple):
    """What the numbers of cranes and of items stand for."""

    crane_ids: np.ndarray
    items: list[FoundItem]
    phrases: np.ndarray
    severities: np.ndarray


class FleetEvents:
    """Collects each batch's records, of every kind. Its results number the cranes as `Results` would."""

    def __init__(self, spill: Spill, *, has_breakdowns: bool) -> None:
        self.has_breakdowns, self.last_day, self.visit_count = has_breakdowns, 0, 0
        self._cranes, self._breakdowns, self._findings, self._visits, self._over_time = (
            SpilledTable(spill) for _ in range(5)
        )
        self._severities: set[int] = set()
        self._item_table: Any = None

    def add(self, follow_up: FollowUp) -> None:
        results = follow_up.results
        ids = np.append(results.crane_ids, 0).astype(np.int32)

        def by_id(table: pd.DataFrame) -> pd.DataFrame:
            return table.assign(crane=ids[table["crane"]])

        findings, visits = findings_and_visits(results)
        self._findings.add(by_id(findings))
        self._visits.add(by_id(visits))
        self.visit_count += len(visits)
        self._cranes.add(crane_facts(results).join(results.crane_places).assign(id=results.crane_ids))
        self._breakdowns.add(by_id(breakdown_rows(results)))
        if self.has_breakdowns:
            self._over_time.add(by_id(findings_over_time(follow_up)))
        self._items, self._item_table = results.records.items, with_earlier_phrases(results.items, self._item_table)
        self._severities.update(severities_of(results.items)[findings["item"].unique()].tolist())
        self.last_day = int(results.day[(results.day != NO_DAY) & ~results.is_register].max(initial=self.last_day))

    @property
    def has_any(self) -> bool:
        """Whether there is anything to analyse: a breakdown, or findings of different severities."""
        return self.has_breakdowns or len(self._severities) > 1

    def number(self) -> tuple[Numbering, pd.DataFrame]:
        """Call it after the last part, and before the methods below. Also gives each crane's `crane_facts`."""
        cranes = self._cranes.frame(rows=in_order(self._cranes.frame(["day", "identity"])))
        ids = cranes["id"].to_numpy()
        self._number_of = np.full(ids.max(initial=0) + 1, -1)
        self._number_of[ids] = np.arange(len(ids))
        numbering = Numbering(ids, self._items, self._item_table["phrase"].to_numpy(), severities_of(self._item_table))
        return numbering, cranes

    def breakdowns(self) -> pd.DataFrame:
        places = self._breakdowns.frame(["stated_day", "identity"]).rename(columns={"stated_day": "day"})
        return self._numbered(self._breakdowns, in_order(places)).drop(columns=["stated_day", "identity"])

    def findings(self, is_wanted: np.ndarray) -> pd.DataFrame:
        """The findings of the cranes in this mask."""
        return self._of_cranes(self._findings, is_wanted)

    def findings_of_item(self, item: int) -> pd.DataFrame:
        return self._numbered(self._findings, self._findings.column("item") == item)

    def visits(self, is_wanted: np.ndarray) -> pd.DataFrame:
        return self._of_cranes(self._visits, is_wanted)

    def findings_over_time(self, is_wanted: np.ndarray) -> pd.DataFrame:
        """Sorted by crane, so that sums do not depend on how the records were batched."""
        return self._of_cranes(self._over_time, is_wanted).sort_values("crane", kind="stable")

    def _of_cranes(self, table: SpilledTable, is_wanted: np.ndarray) -> pd.DataFrame:
        return self._numbered(table, np.append(is_wanted, False)[self._number_of][table.column("crane")])

    def _numbered(self, table: SpilledTable, rows: np.ndarray | slice = slice(None)) -> pd.DataFrame:
        frame = table.frame(rows=rows)
        return frame.assign(crane=self._number_of[frame["crane"]])
