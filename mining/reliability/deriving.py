"""From the records to the tables of `models`."""

import json
from datetime import date, timedelta
from math import ceil
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from django.db.models import Model

from mining.fleet.rates.group_ids import segment_id
from mining.forecast.breakdowns import BreakdownForecast, forecast_breakdowns
from mining.forecast.lists import lists_by
from mining.reliability.breakdowns import breakdown_frame, crane_frame
from mining.reliability.events import with_known_parts
from mining.reliability.exposure import Exposure
from mining.reliability.gathering import FleetEvents, Numbering
from mining.reliability.groups import group_tables
from mining.reliability.measures import figures_by
from mining.reliability.models import Case, CraneReliability, Group, GroupDetail, Precursor, Summary, Watch
from mining.reliability.periods import SHORTEST_LOG, gaps_in, periods_at_risk
from qizhongjixie.database.bulk import insert_frame

if TYPE_CHECKING:
    from mining.engine.precursors import Recurrence

EPOCH = date(1970, 1, 1)
SIGNIFICANCE = 0.05
# With more visits than this, search only a sample of cranes (one in two, one in three...) for worsening findings.
MOST_VISITS = 1_000_000
MODELS = (Summary, Group, GroupDetail, CraneReliability, Precursor, Case, Watch)


class Derived(NamedTuple):
    """A site with no breakdown has no `summary`, but its findings may have precursors."""

    summary: Summary | None
    tables: list[tuple[type[Model], pd.DataFrame]]


def derive_reliability(gathered: FleetEvents) -> Derived:
    if not gathered.has_any:
        return Derived(None, [])
    # Here, as the engine is slow to load.
    from mining.engine.precursors import recurrence

    (numbering, cranes), last_day = gathered.number(), gathered.last_day
    cranes = crane_frame(cranes)
    rows = breakdown_frame(gathered.breakdowns(), cranes)
    periods = periods_at_risk(rows[rows["is_placed"]], cranes)
    parts = with_known_parts(rows, numbering.items)
    events = parts[parts["item"] >= 0].assign(is_breakdown=True, severity=lambda own: numbering.severities[own["item"]])
    searched, tables = _precursor_tables(events, periods, gathered, numbering, cranes["out_day"].isna().to_numpy())
    if rows.empty:
        return Derived(None, tables)

    # Drop the cranes that add nothing to any figure. They may be nearly all.
    is_logged = np.bincount(periods["crane"], minlength=len(cranes)) > 0
    not_covered = int((~is_logged & cranes["out_day"].isna()).sum())
    matters = is_logged | cranes["known_day"].notna().to_numpy() | cranes.index.isin(rows["crane"])
    cranes, numbering = (
        cranes[matters].reset_index(drop=True),
        numbering._replace(crane_ids=numbering.crane_ids[matters]),
    )
    rows, parts, events, periods, findings = (
        table.assign(crane=np.append(matters.cumsum() - 1, -1)[table["crane"]])
        for table in (rows, parts, events, periods, gathered.findings_over_time(is_logged))
    )

    exposure, again = Exposure(periods, len(cranes)), recurrence(events, periods)
    rows["is_repeat"] = rows["id"].isin(events["id"].to_numpy()[again.pairs["then"]])
    rows["is_later"] = False
    rows.loc[parts.index, "is_later"] = exposure.is_later(parts["crane"].to_numpy(), parts["day"].to_numpy())
    groups, details = group_tables(rows, cranes, exposure, numbering)
    forecast = forecast_breakdowns(parts, periods, findings, cranes, last_day + 1)
    tables += [
        (Group, groups.assign(phrase=_or_null(groups["phrase"].to_numpy()))),
        (GroupDetail, details),
        (CraneReliability, _crane_table(rows, cranes, exposure, forecast, numbering)),
        (Case, _cases(again.pairs, events, numbering)),
    ]
    summary = Summary(
        pk=1,
        first_date=_date(periods["start"].min()) if len(periods) else None,
        last_date=_date(periods["end"].max()) if len(periods) else None,
        as_of=_date(last_day + 1) if len(periods) else None,
        gaps=[[_date(day).isoformat() for day in gap] for gap in gaps_in(periods)],
        counts={"cranes": int(is_logged.sum()), "not_covered": not_covered, **_counts(rows), "searched": searched},
        recurrence=_recurrence(again, events),
        backtest=forecast.backtest,
    )
    return Derived(summary, tables)


def store_reliability(derived: Derived) -> None:
    """Replace all rows. Call it inside `changing_fleet`."""
    for model in MODELS:
        model.objects.all().delete()
    if derived.summary:
        derived.summary.save()
    for table in derived.tables:
        insert_frame(*table)


def _crane_table(
    rows: pd.DataFrame, cranes: pd.DataFrame, exposure: Exposure, forecast: BreakdownForecast, numbering: Numbering
) -> pd.DataFrame:
    rows = rows[rows["crane"] >= 0]
    table = figures_by(rows, rows["crane"].to_numpy(), exposure.days, exposure)
    last = rows.loc[rows["is_placed"]].groupby("crane")["day"].max().reindex(cranes.index)
    phrases = numbering.phrases[forecast.parts["item"]]
    parts = np.column_stack([phrases, forecast.parts["times"]]).astype(np.int64).tolist()
    table = table.assign(
        id=numbering.crane_ids,
        last_breakdown=pd.to_datetime(last, unit="D"),
        risk=np.where(cranes["out_day"].isna() & (exposure.days.max() >= SHORTEST_LOG), forecast.risk, np.nan),
        reasons=list(map(json.dumps, forecast.reasons)),
        parts=list(map(json.dumps, lists_by(forecast.parts["crane"].to_numpy(), parts, len(cranes)))),
    )
    return table[(table["breakdowns"] > 0) | (table["days_at_risk"] > 0)].sort_values("id")


def _precursor_tables(
    breakdowns: pd.DataFrame,
    periods: pd.DataFrame,
    gathered: FleetEvents,
    numbering: Numbering,
    is_in_service: np.ndarray,
) -> tuple[int, list[tuple[type[Model], pd.DataFrame]]]:
    """How many pairs were searched, and the tables."""
    from mining.engine.precursors import find_precursors

    one_in = max(ceil(gathered.visit_count / MOST_VISITS), 1)
    is_sampled, is_logged = np.zeros((2, len(is_in_service)), dtype=bool)
    is_sampled[::one_in], is_logged[periods["crane"]] = True, True
    events = _with_findings(breakdowns, gathered.findings(is_sampled | is_logged), numbering)
    precursors = find_precursors(events, periods, gathered.visits(is_sampled), one_crane_in=one_in)
    rules, items, phrases, last_day = precursors.rules, numbering.items, numbering.phrases, gathered.last_day
    ids = [
        segment_id("precursor", f"{items[first].key} {is_first} {items[then].key} {is_then}")
        for first, is_first, then, is_then in rules[["first", "first_is_breakdown", "then", "then_is_breakdown"]].values
    ]
    stored = rules.drop(columns="p").assign(
        id=ids, rank=rules.index, one_crane_in=np.where(rules["then_is_breakdown"], 1, one_in)
    )
    tables: list[tuple[type[Model], pd.DataFrame]] = [
        (Precursor, stored.assign(first=phrases[rules["first"]], then=phrases[rules["then"]]))
    ]
    for number, (pk, first, days) in enumerate(zip(ids, rules["first"], rules["within_days"], strict=True)):
        tables.append((Case, _cases(precursors.cases(number), events, numbering).assign(precursor=pk)))
        # Check every crane for an open window, including those outside the sample.
        firsts = _with_findings(breakdowns, gathered.findings_of_item(first), numbering)
        inside = firsts.iloc[precursors.inside_window(number, last_day, firsts)]
        inside = inside[is_in_service[inside["crane"]]]
        watch = {"crane_id": numbering.crane_ids[inside["crane"]], "first": inside["id"], "precursor": pk}
        since, until = (pd.to_datetime(inside["day"] + after, unit="D") for after in (0, days))
        tables.append((Watch, pd.DataFrame(watch | {"since": since, "until": until})))
    return precursors.searched, tables


def _with_findings(breakdowns: pd.DataFrame, findings: pd.DataFrame, numbering: Numbering) -> pd.DataFrame:
    """The events of `find_precursors`. It would copy columns of any other type."""
    events = {name: np.concatenate([breakdowns[name], findings.pop(name)]) for name in findings.columns}
    is_breakdown, severity = np.arange(len(events["id"])) < len(breakdowns), numbering.severities[events["item"]]
    return pd.DataFrame(events | {"is_breakdown": is_breakdown, "severity": severity}, copy=False)


def _cases(pairs: pd.DataFrame, events: pd.DataFrame, numbering: Numbering) -> pd.DataFrame:
    """`pairs` has positions in `events`."""
    first, is_followed = events.iloc[pairs["first"]], (pairs["then"] >= 0).to_numpy()
    cases = pairs.assign(
        crane_id=numbering.crane_ids[first["crane"]],
        first=first["id"].to_numpy(),
        then=_or_null(events["id"].to_numpy()[pairs["then"]] * is_followed),
        is_followed=is_followed,
    )
    return cases.iloc[np.argsort(first["day"].to_numpy(), kind="stable")]


def _counts(rows: pd.DataFrame) -> dict[str, float]:
    return {
        "no_downtime": int(rows["hours"].isna().sum()),
        "unplaced": int((~rows["is_placed"]).sum()),
        "overlap_hours": round(float((rows["hours"] - rows["own_hours"]).sum()), 2),
    }


def _recurrence(again: "Recurrence", events: pd.DataFrame) -> dict[str, Any]:
    first, then = (events["day"].to_numpy()[again.pairs[name]] for name in ("first", "then"))
    figures = {"observed": again.observed, "expected": again.expected, "within_days": again.within_days}
    return figures | {"next_day": int((then - first == 1).sum()), "is_beyond_chance": bool(again.p < SIGNIFICANCE)}


def _date(day: int) -> date:
    return EPOCH + timedelta(int(day))


def _or_null(ids: np.ndarray) -> pd.arrays.IntegerArray:
    return pd.arrays.IntegerArray(ids.astype(np.int64), mask=ids == 0)
