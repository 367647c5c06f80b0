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
    hazardous, unjudged = (rows & each for each in table.hazards())
    inspections, cranes = int(rows.sum()), crane_count(table, rows)
    return Totals(
        *(inspections, cranes if cranes or not inspections else None, rate_of(table, rows)),
        *(int(hazardous.sum()), int(unjudged.sum())),
    )
