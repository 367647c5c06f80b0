"""Precursors from and as DataFrames."""

import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd

from mining.engine import precursors as engine
from mining.library import columns
from mining.reliability.periods import NOWHERE, periods_at_risk

TEXTS = ("item", "owner", "equipment_type", "file")


def find_precursors(
    findings: pd.DataFrame | None,
    breakdowns: pd.DataFrame | None = None,
    inspections: pd.DataFrame | None = None,
    *,
    periods: pd.DataFrame | None = None,
    windows: Iterable[int] = (7, 30, 90),
) -> pd.DataFrame:
    """A row for each rule "after `first`, `then` follows on the same crane within so many days", the strongest first.

    `findings` and `breakdowns` have `crane`, `date` and `item`. Graver findings are sought if `findings` has `severity`
    (higher is graver, and a `major_hazard` gravest) and `inspections` has the `crane` and `date` of every visit.
    `periods` has `crane`, `start` and `end`: when breakdowns were being logged. Without it, the log covers its own
    cranes and those of the same `owner` and `equipment_type`, from its first breakdown to its last.
    """
    found, broken = _events(findings, "findings"), _events(breakdowns, "breakdowns")
    visits = None if inspections is None else _placed(inspections, "inspections")
    events = pd.concat([found.assign(is_breakdown=False), broken.assign(is_breakdown=True)], ignore_index=True)
    cranes = pd.Index(pd.concat([events, visits])["crane"].unique())
    logged = _as_logged(broken, events, cranes) if periods is None else _as_stated(periods, cranes)
    _check_shared(findings=findings, breakdowns=breakdowns)
    _check_shared(findings=findings, inspections=inspections)
    _check_shared(breakdowns=breakdowns, periods=periods)

    events = events.dropna(subset="item")
    item, items = pd.factorize(events["item"])
    is_finding = ~events["is_breakdown"]
    # Without the visits that found nothing, a defect that comes back would seem to follow whatever was found before.
    severity = events["severity"].where(is_finding & (visits is not None))
    ungraded = item[is_finding & severity.isna()]
    events = _numbered(events, cranes).assign(item=item, severity=severity.rank(method="dense").fillna(0).astype(int))
    result = engine.find_precursors(events, logged, None if visits is None else _numbered(visits, cranes), windows)
    if not result.searched:
        warnings.warn("There are too few events to search, so no precursor could be found.", stacklevel=2)

    # Nothing can be called graver than a finding whose severity is unknown.
    rules = result.rules[result.rules["then_is_breakdown"] | ~result.rules["first"].isin(ungraded)]
    rules = rules.assign(first=items[rules["first"]], then=items[rules["then"]]).rename(columns={"p": "p_value"})
    rules = rules.reset_index(drop=True)
    rules.attrs["searched"] = result.searched
    return rules


def _check_shared(**tables: pd.DataFrame | None) -> None:
    """Two tables that code their cranes differently would seem to hold no precursor."""
    first, second = (set() if each is None else set(columns.cranes(each).dropna()) for each in tables.values())
    if (shared := len(first & second)) < min(len(first), len(second)) / 2:
        warnings.warn(
            f"Cranes that {' and '.join(tables)} share: {shared}, of {len(first)} and {len(second)}. "
            "Precursors may be missed. Check that both use the same codes.",
            stacklevel=3,
        )


def _events(frame: pd.DataFrame | None, name: str) -> pd.DataFrame:
    frame = pd.DataFrame(columns=["crane", "date", "item"]) if frame is None else frame
    columns.require(frame, name, ["crane", "date", "item"])
    severity = columns.numbers(frame, name, "severity") if "severity" in frame else np.full(len(frame), np.nan)
    if "major_hazard" in frame:
        severity = np.where(columns.numbers(frame, name, "major_hazard") == 1, np.inf, severity)
    texts = {each: columns.labels(frame[each]) if each in frame else None for each in TEXTS}
    return _placed(frame, name, stacklevel=4).join(pd.DataFrame(texts).assign(severity=severity))


def _placed(frame: pd.DataFrame, name: str, stacklevel: int = 3) -> pd.DataFrame:
    """The `crane` and `day` of the rows that have both, by position."""
    columns.require(frame, name, ["crane", "date"])
    crane, days = columns.cranes(frame), columns.dates(frame, name)
    is_placed = crane.notna() & ~np.isnat(days)
    if not is_placed.all():
        warnings.warn(
            f"Rows of {name} with no crane or no date, left out: {(~is_placed).sum()}.", stacklevel=stacklevel
        )
    return pd.DataFrame({"crane": crane, "day": days.astype(np.int64)})[is_placed]


def _numbered(rows: pd.DataFrame, cranes: pd.Index) -> pd.DataFrame:
    return rows.assign(crane=cranes.get_indexer(pd.Index(rows["crane"])))


def _as_logged(broken: pd.DataFrame, events: pd.DataFrame, cranes: pd.Index) -> pd.DataFrame:
    latest = (
        events.sort_values("day", kind="stable").groupby("crane")[["owner", "equipment_type"]].last().reindex(cranes)
    )
    # A log of bridge cranes says nothing of the owner's tower cranes.
    types = latest["equipment_type"].fillna("")
    home = np.where(types.isin(types[broken["crane"].unique()]), pd.factorize(latest["owner"])[0], NOWHERE)
    facts = pd.DataFrame({"home": home, "made_day": np.nan, "out_day": np.nan})
    return periods_at_risk(_numbered(broken, cranes).assign(upload=broken["file"].fillna("")), facts)


def _as_stated(periods: pd.DataFrame, cranes: pd.Index) -> pd.DataFrame:
    columns.require(periods, "periods", ["crane", "start", "end"])
    start, end = (columns.dates(periods, "periods", name) for name in ("start", "end"))
    if np.isnat(start).any() or np.isnat(end).any():
        raise ValueError("Every row of periods needs a start and an end.")
    rows = {"crane": columns.cranes(periods), "start": start.astype(np.int64), "end": end.astype(np.int64)}
    # A crane without events may have no number. It adds nothing to any rule.
    return _numbered(pd.DataFrame(rows), cranes).query("crane >= 0")
