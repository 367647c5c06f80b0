"""A simulated fleet in the layouts that inspectors keep. No Django."""

import numpy as np
import pandas as pd

from inspections.language.attributes import ATTRIBUTES
from inspections.language.catalogue import shipped_catalogue
from mining.demo.fleet import Fleet


def ledger(fleet: Fleet) -> pd.DataFrame:
    """A row for each inspection, and a column for each attribute."""
    items = shipped_catalogue().items
    columns = {}
    for attribute in ATTRIBUTES:
        keys = [key for key in fleet.defects if items[str(key)].attribute == attribute]
        columns[attribute] = _marks(
            *(table[keys].any(axis=1) for table in (fleet.defects, fleet.tested, fleet.applies))
        )
    return fleet.inspections.assign(**columns)


def checklist(fleet: Fleet) -> pd.DataFrame:
    """A row for each inspection, and a column for each item."""
    marks = {
        _name(fleet, key): _marks(fleet.defects[key], fleet.tested[key], fleet.applies[key])
        for key in fleet.defects.columns
    }
    return fleet.inspections.assign(**marks)


def free_text(fleet: Fleet) -> pd.DataFrame:
    """A row for each inspection, with its findings as a numbered list in one cell."""
    wordings = _wordings(fleet)
    patterns, which = np.unique(np.packbits(fleet.defects.to_numpy(), axis=1), axis=0, return_inverse=True)
    cells = [
        "; ".join(f"{number}. {wordings[item]}" for number, item in enumerate(np.flatnonzero(bits), start=1))
        for bits in np.unpackbits(patterns, axis=1)
    ]
    return fleet.inspections.assign(findings=np.array(cells, dtype=object)[which.ravel()])


def finding_list(fleet: Fleet) -> pd.DataFrame:
    """A row for each finding, and one with a blank finding for each clean inspection."""
    found = fleet.defects.to_numpy()
    inspection, item = np.nonzero(np.column_stack([found, ~found.any(axis=1)]))
    return fleet.inspections.iloc[inspection].assign(finding=np.array([*_wordings(fleet), ""], dtype=object)[item])


def _name(fleet: Fleet, key: str) -> str:
    return shipped_catalogue().items[key].name("zh" if fleet.chinese else "en")


def _wordings(fleet: Fleet) -> list[str]:
    return [_name(fleet, key) + ("不符合要求" if fleet.chinese else " defective") for key in fleet.defects.columns]


def _marks(defect: pd.Series, tested: pd.Series, applies: pd.Series) -> np.ndarray:
    return np.array(["/", "△", "√", "×"], dtype=object)[applies.to_numpy(dtype=int) + tested + defect]
