"""Deriving a `WearLine` for each series from the records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from inspections.frames.columns import read_frame
from inspections.language.measurements.quantities import DOWN
from inspections.measurements.terms import Doubt
from mining.fleet.cranes.register import equipment_among
from mining.fleet.defects.results import NO_DAY, Results
from mining.wear.models import State, WearLine, line_id
from mining.wear.projecting import bends_by_quantity, project_series, scatter_from
from qizhongjixie.database.bulk import MOST_PARAMETERS, in_parts, insert_frame
from qizhongjixie.files.spill import Spill

# A part that has gone this share of the way to its limit is near it, however slowly it wears.
NEARLY = 0.9
COPIED = (
    *("quantity", "name", "unit", "position", "subject", "value", "bound", "direction", "used", "doubt"),
    *("nominal", "nominal_source", "limit", "limit_source", "limit_is_assumed", "lacks_nominal", "is_unproven"),
)
# The least ratio of a resistance to its limit, so that a reading of 0 has a logarithm.
SMALLEST_RATIO = 1e-3
# A falling resistance has no nominal value, so "new" is taken to be this many times its limit.
AMPLE_RATIO = 100

# Takes a quantity, a unit, and for an unknown quantity its name.
ScatterOf = Callable[[str, str, str], float | None]


class FleetWear:
    """Collects records of every kind, part by part. Lines are fitted once the whole fleet's scatter is known."""

    def __init__(self, spill: Spill) -> None:
        self._spill = spill
        self._bends: list[pd.DataFrame] = []

    def add(self, results: Results) -> None:
        if (values := _values(results)) is not None:
            self._spill.add(self, values)
            points, kinds = _shares(*_latest_and_life(values))
            self._bends.append(bends_by_quantity(points).set_axis(pd.MultiIndex.from_frame(kinds)))

    def tables(self) -> Iterator[pd.DataFrame]:
        scatter = scatter_from(pd.concat(self._bends).groupby(level=[0, 1, 2]).sum()).to_dict() if self._bends else {}
        return (_lines(values, lambda *kind: scatter[kind]) for values in self._spill.read(self))


def _values(results: Results) -> pd.DataFrame | None:
    """The worst value of each visit to a named crane, with its `day`, its crane's `code` and its `item`."""
    records, values = results.records, results.records.measurements
    if values is None or not (values["crane"] > 0).any():
        return None
    values = values[(values["crane"] > 0) & values["is_worst"]]
    codes = read_frame(equipment_among(results.crane_ids), ["code"]).set_index("id")["code"]
    items = {pk: records.items[records.item_numbers[pk]].plain_key for pk in values["phrase"].unique().tolist()}
    day = results.day[values["inspection"]]
    return values.assign(day=day, code=values["crane"].map(codes), item=values["phrase"].map(items))


def _latest_and_life(values: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """By series its latest value; and the dated values of the parts now fitted."""
    is_dated = values["day"] != NO_DAY
    # No value is provably later than an undated one, so an undated value over its limit counts as the latest.
    standing = np.where(is_dated, 1, 2 * values["is_over"])
    latest = (
        values.iloc[np.lexsort([standing, values["series"].to_numpy()])].groupby("series").tail(1).set_index("series")
    )
    return latest, values[is_dated & (values["life"] == values["series"].map(latest["life"]))]


def _lines(values: pd.DataFrame, scatter_of: ScatterOf) -> pd.DataFrame:
    """A row for each series, with the fields of `WearLine`. `scatter_of` says how the whole fleet's values scatter."""
    latest, points = _latest_and_life(values)
    began = points.groupby("series").head(1).set_index("series").reindex(latest.index)
    was_replaced = began["is_replacement"].eq(True) | (latest["life"] > values.groupby("series")["life"].min())

    cases = [latest["is_over"], latest["doubt"] != "", latest["is_within"]]
    state = np.select(cases, [State.OVER.value, State.IN_DOUBT.value, State.WITHIN.value], State.NO_LIMIT.value)
    is_at_limit = (latest["value"] == latest["limit"]) & (latest["bound"] == 0)
    table = latest[list(COPIED)].assign(
        id=list(map(line_id, latest["crane"].tolist(), latest["subject"].tolist())),
        crane_id=latest["crane"],
        code=latest["code"].astype(str),
        item=latest["item"],
        stored_state=state,
        measured_on=_dates(latest["day"]),
        measurements=values.groupby("series").size(),
        replaced_on=_dates(began["day"].where(was_replaced)),
        is_nearly_at_limit=latest["is_within"] & ((latest["used"] >= NEARLY) | is_at_limit),
        **_projections(points, latest, scatter_of),
    )
    at_once = table["measured_on"].fillna(pd.Timestamp(0)).where(table["is_nearly_at_limit"] | latest["is_over"])
    alert_on = at_once.fillna(table["earliest"]).fillna(table["rough_date"])
    gravity, day = np.select(cases[:2], ["0", "1"], "2"), alert_on.dt.strftime("%Y%m%d").fillna("99999999")
    turn = pd.Series(gravity, table.index) + day.astype(str) + table["code"].str[:50]
    return table.assign(alert_on=alert_on, turn=turn).sort_values("id", ignore_index=True)


def store_wear(tables: Iterable[pd.DataFrame]) -> None:
    """Replace all rows. Call it inside `changing_fleet`."""
    WearLine.objects.all().delete()
    for table in tables:
        insert_frame(WearLine, table)


def replace_wear(crane_ids: Sequence[int], results: Results) -> None:
    """Replace these cranes' rows by those of their `results`, inside `changing_fleet`."""
    values = _values(results)
    table = pd.DataFrame() if values is None else _lines(values, _stored_scatter)
    for part in in_parts(crane_ids):
        WearLine.objects.filter(crane_id__in=part).delete()
    insert_frame(WearLine, table)


def _stored_scatter(quantity: str, unit: str, name: str) -> float | None:
    lines = WearLine.objects.filter(quantity=quantity, unit=unit, scatter__isnull=False)
    # Compared here too, as MySQL takes mΩ for MΩ.
    found = (lines if quantity else lines.filter(name=name)).values_list("unit", "name", "scatter")[:MOST_PARAMETERS]
    return next(
        (each for its_unit, its_name, each in found if its_unit == unit and (quantity or its_name == name)), None
    )


def wear_json() -> Iterator[dict[str, Any]]:
    """The stored series of cranes in service, as the API gives them."""
    from mining.wear.serializers import WearSerializer

    lines = WearLine.objects.in_service().order_by("code", "quantity", "name", "position")
    for part in in_parts(list(lines.values_list("pk", flat=True))):
        rows = lines.in_bulk(part)
        yield from WearSerializer([rows[pk] for pk in part], many=True).data


def _allowances(latest: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Each series' allowance (from new to its limit), and whether it is measured as a ratio to the limit."""
    # Insulation spans several powers of ten and falls by factors, so its line goes through the logarithms.
    by_ratio = (latest["direction"] == DOWN) & (latest["quantity"] != "") & latest["nominal"].isna()
    new = latest["nominal"].fillna(0).mask(by_ratio, AMPLE_RATIO * latest["limit"])
    # A part that began beyond its limit has no allowance, and its line is measured against the limit's size.
    allowance = (latest["limit"] - new).where(lambda each: each * latest["direction"] > 0)
    allowance = allowance.fillna(latest["direction"] * latest["limit"].abs().replace(0, 1))
    return allowance, by_ratio


def _shares(latest: pd.DataFrame, points: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The points of `project_series`, and for each of their quantities what `ScatterOf` takes."""
    allowance, by_ratio = _allowances(latest)
    is_unfit = points["is_stray"] | points["doubt"].isin([Doubt.TOO_GOOD, Doubt.ZERO]) | (points["bound"] != 0)
    points = points[points["series"].map(latest["is_within"]) & ~is_unfit]
    points = points.drop_duplicates(["series", "day"], keep="last")
    value, (limit, its_allowance, its_ratio) = (
        points["value"],
        (points["series"].map(each) for each in (latest["limit"], allowance, by_ratio & (latest["limit"] > 0))),
    )
    in_ratios = np.log((value / limit.where(its_ratio)).clip(lower=SMALLEST_RATIO)) / np.log(AMPLE_RATIO)
    left = in_ratios.fillna((limit - value) / its_allowance)
    kinds = points[["quantity", "unit"]].assign(name=points["name"].astype(str).where(points["quantity"] == "", ""))
    quantity = kinds.groupby(list(kinds), sort=False, observed=True).ngroup()
    return points[["series", "day"]].assign(share=1 - left, quantity=quantity), kinds.drop_duplicates().astype(str)


def _projections(points: pd.DataFrame, latest: pd.DataFrame, scatter_of: ScatterOf) -> dict[str, Any]:
    """Projects the part that is now fitted against its current limit."""
    (points, kinds), (allowance, by_ratio) = _shares(latest, points), _allowances(latest)
    known = np.array([scatter_of(*kind) for kind in kinds.itertuples(index=False)], dtype=float)
    lines = project_series(points.assign(scatter=known[points["quantity"]])).reindex(latest.index)
    is_projected, is_steady = lines["reached"].notna(), lines["is_steady"] == 1
    cases = [latest["is_over"], ~latest["is_within"], is_projected, is_steady]
    to_go = 1 - lines["level"]
    level = (latest["limit"] - to_go * allowance).mask(by_ratio, latest["limit"] * AMPLE_RATIO ** to_go.where(by_ratio))
    return {
        "outlook": np.select(cases, ["reached", "no_limit", "projected", "steady"], "too_few"),
        "level": level,
        "scatter": lines["scatter"],
        "limit_date": _dates(lines["reached"].round()),
        "earliest": _dates(np.floor(lines["earliest"])),
        "latest": _dates(np.ceil(lines["latest"])),
        "rough_date": _dates(lines["meets"].round().mask(is_projected | is_steady)),
    }


def _dates(days: Any) -> pd.Series:
    return pd.to_datetime(days.where(days != NO_DAY), unit="D")
