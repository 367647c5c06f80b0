"""The files that the owners of a simulated fleet keep beside its inspections. No Django."""

from datetime import date

import pandas as pd

from mining.demo.breakdowns import breakdown_log, simulate_breakdowns, with_misspelt_codes
from mining.demo.fleet import Fleet
from mining.demo.measurements import measurement_sheet
from mining.demo.register import cranes_of, is_of, register
from mining.demo.wording import Words

MEASURING_OWNER = "Steel"


def works_tables(fleet: Fleet, seed: int, until: date) -> dict[str, pd.DataFrame]:
    cranes = cranes_of(fleet, seed)
    breakdowns = with_misspelt_codes(simulate_breakdowns(fleet, cranes, seed, until))
    return {
        Words("register", "设备台账").of(fleet): register(fleet, cranes, until),
        Words("breakdowns", "故障记录").of(fleet): breakdown_log(fleet, breakdowns),
        Words("measurements", "测量记录").of(fleet): measurement_sheet(fleet, measured_codes(cranes), seed, until),
    }


def measured_codes(cranes: pd.DataFrame) -> pd.Series:
    """Only the steel mill measures the parts of its overhead cranes."""
    return cranes.loc[is_of(MEASURING_OWNER, cranes) & cranes["is_overhead"], "equipment_code"]
