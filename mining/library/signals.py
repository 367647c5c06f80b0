"""Signals from and as DataFrames."""

import warnings
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from mining.engine import signals as engine
from mining.engine.signals.fleet import AGE, ANY_DEFECT, INSPECTOR, TYPE
from mining.library import columns

USUAL_GROUPS = ("owner", "maker", TYPE, INSPECTOR)
FIGURES = (
    *("observed", "expected", "ratio", "low", "high", "p_value"),
    *("inspections", "cranes", "cranes_found", "unadjusted"),
)


def find_signals(
    inspections: pd.DataFrame, results: pd.DataFrame, groups: str | Iterable[str] | None = None
) -> pd.DataFrame:
    """A row for each item, group and period whose rate stands out, the best supported first.

    `inspections` has `crane` and `date`, and perhaps `equipment_type`, `age` in years and `any_defect`. `results` has
    the same index, and a column for each item: 1 if found, 0 if sound, and missing if not tested. `groups` names the
    columns of `inspections` to search by; by default those of `USUAL_GROUPS`. `attrs["coverage"]` has what was
    searched.
    """
    columns.require(inspections, "inspections", ["crane", "date"])
    if groups is None:
        groups = [name for name in USUAL_GROUPS if name in inspections]
    names = [groups] if isinstance(groups, str) else list(groups)
    columns.require(inspections, "inspections", names)
    columns.require(results, "results", [])
    results = _in_step(results, inspections.index)

    rows = pd.DataFrame({"crane": columns.cranes(inspections), "date": columns.dates(inspections, "inspections")})
    if TYPE in inspections:
        rows[TYPE] = columns.labels(inspections[TYPE])
    if AGE in inspections:
        rows[AGE] = columns.numbers(inspections, "inspections", AGE)
    if ANY_DEFECT in inspections:
        rows[ANY_DEFECT] = _outcomes(inspections, "inspections", ANY_DEFECT)
    search = engine.find_signals(
        rows,
        pd.DataFrame({item: _outcomes(results, "results", item) for item in results.columns}, rows.index),
        pd.DataFrame({name: _grouping(inspections, name) for name in names}, rows.index),
    )
    if not search.coverage.comparisons:
        warnings.warn("There are too few cranes or defects to search, so no signal could be found.", stacklevel=2)
    if search.is_cut_short:
        warnings.warn("There are more signals than are listed.", stacklevel=2)
    found = pd.DataFrame(map(_row, search.signals), columns=["item", "group", "direction", "since", *FIGURES, "alike"])
    found.attrs["coverage"] = search.coverage._asdict()
    return found


def _in_step(results: pd.DataFrame, index: pd.Index) -> pd.DataFrame:
    """Rows are paired by their labels: by position, sorting one frame would give its results to other cranes."""
    if results.index.equals(index):
        return results
    if not (results.index.is_unique and index.is_unique and index.isin(results.index).all()):
        raise ValueError("results must have a row for each label of the index of inspections, and no label twice.")
    return results.loc[index]


def _outcomes(frame: pd.DataFrame, name: str, column: str) -> np.ndarray:
    values = columns.numbers(frame, name, column)
    if len(wrong := values[~np.isnan(values) & (values != 0) & (values != 1)]):
        raise ValueError(f"{name}[{column!r}] holds {wrong[0]:g}. It takes 1 for found, 0 for sound, or a gap.")
    return values.astype(np.float32)


def _grouping(inspections: pd.DataFrame, name: str) -> pd.Series:
    cells = inspections[name]
    if cells.dtype.kind == "f" and (cells.dropna() % 1).any():
        raise ValueError(f"inspections[{name!r}] holds measurements. To group by it, make bands with pd.cut.")
    return columns.labels(cells)


def _row(signal: engine.Signal) -> tuple[object, ...]:
    item = ANY_DEFECT if signal.item is None else signal.item
    figures = (getattr(signal, name) for name in FIGURES)
    alike = "; ".join(map(_in_words, signal.alike)) or None
    return (item, _in_words(signal.group), signal.direction.value, signal.since, *figures, alike)


def _in_words(group: Mapping[str, str]) -> str:
    return " and ".join(f"{name} = {value}" for name, value in group.items()) or "all"
