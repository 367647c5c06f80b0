"""The patch: the data of cranes changed since the last full refresh, stored to avoid rewriting whole tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
import pandas as pd

from mining.fleet.models import FleetState
from mining.fleet.rates.splicing import spliced
from mining.fleet.rates.table import TABLE_FIELDS, InspectionTable, modelled_table
from qizhongjixie.files.arrays import load_arrays


@dataclass(frozen=True)
class Patch:
    """The current census lines and table rows of these `census.units`. `tables` is keyed by `FleetState` field."""

    units: np.ndarray
    census: pd.DataFrame
    tables: Mapping[str, InspectionTable]

    def then(self, later: "Patch") -> "Patch":
        tables = {field: spliced(table, later.units, later.tables[field]) for field, table in self.tables.items()}
        return Patch(np.union1d(self.units, later.units), later.over_census(self.census), tables)

    def over_census(self, census: pd.DataFrame) -> pd.DataFrame:
        kept = ~np.isin(census["unit"].to_numpy(), self.units)
        columns = {name: np.concatenate([census[name].to_numpy()[kept], self.census[name]]) for name in census.columns}
        return pd.DataFrame(columns, copy=False)

    def over_table(self, field: str, table: InspectionTable) -> InspectionTable:
        return spliced(table, self.units, self.tables[field]) if field in self.tables else table

    def to_arrays(self) -> dict[str, np.ndarray]:
        parts = {"census": census_arrays(self.census)} | {name: each.to_arrays() for name, each in self.tables.items()}
        return {"units": self.units} | {f"{part}.{key}": each[key] for part, each in parts.items() for key in each}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        parts: dict[str, dict[str, np.ndarray]] = {}
        for name, array in arrays.items():
            part, _, key = name.rpartition(".")
            parts.setdefault(part, {})[key] = array
        units, census = parts.pop("")["units"], pd.DataFrame(parts.pop("census"))
        return cls(units, census, {field: InspectionTable.from_arrays(each) for field, each in parts.items()})


def census_arrays(census: pd.DataFrame) -> dict[str, np.ndarray]:
    return {name: census[name].to_numpy() for name in census.columns}


@lru_cache(maxsize=1)
def load_census(name: str) -> pd.DataFrame:
    return pd.DataFrame(load_arrays(name), copy=False)


@lru_cache(maxsize=1)
def stored_patch(name: str) -> Patch | None:
    return Patch.from_arrays(load_arrays(name)) if name else None


def stored_tables(fleet: FleetState) -> dict[str, InspectionTable]:
    """Those of the last full refresh, by field."""
    return {field: modelled_table(field, str(file)) for field in TABLE_FIELDS if (file := getattr(fleet, field))}
