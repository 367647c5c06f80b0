"""The main figures of some inspections."""

from typing import NamedTuple

import numpy as np

from mining.fleet.rates.counting import Rate, crane_count, rate_of
from mining.fleet.rates.table import InspectionTable
from qizhongjixie.pages.numbers import count


class Totals(NamedTuple):
    """`unjudged` inspections found no major hazard by name, but had a defect that could be one."""

    inspections: int
    cranes: int | None
    defective: Rate
    hazardous: int
    unjudged: int

    @property
    def hazards_text(self) -> str:
        if not self.defective.tested or (self.unjudged and not self.hazardous):
            return "—"
        return ("≥ " if self.unjudged else "") + count(self.hazardous)


def totals_of(table: InspectionTable, rows: np.ndarray) -> Totals:
    at, items = (table.defects[name].to_numpy() for name in ("inspection", "item"))

    def with_any(is_chosen: list[bool]) -> np.ndarray:
        return rows & (np.bincount(at[np.array(is_chosen, dtype=bool)[items]], minlength=len(table)) > 0)

    hazardous = with_any([item.major_hazard for item in table.items])
    unexplained = rows & table.outcome().found & ~with_any([True] * len(table.items))
    unjudged = (with_any([not item.is_graded for item in table.items]) | unexplained) & ~hazardous
    inspections, cranes = int(rows.sum()), crane_count(table, rows)
    return Totals(
        *(inspections, cranes if cranes or not inspections else None, rate_of(table, rows)),
        *(int(hazardous.sum()), int(unjudged.sum())),
    )
