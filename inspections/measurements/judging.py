"""Judges each measured value against the nominal value and the limit of its series."""

import numpy as np
import pandas as pd

from inspections.language.measurements.quantities import UP, known_quantities, usual_direction
from inspections.measurements.doubts import doubts
from inspections.measurements.replacements import find_jumps
from inspections.measurements.terms import Doubt, Limits, LimitSource, NominalSource, Setting

FIELDS = (
    *("inspection", "phrase", "subject", "quantity", "name", "unit", "position"),
    *("value", "bound", "nominal", "limit", "direction", "is_replacement"),
)
RECORD_FIELDS = ("date", "is_reinspection", "record_kind", "verdict")
# Limits are rounded, so that 19.0 is not beyond 95% of 20.
PLACES = 9


def judged(measurements: pd.DataFrame, records: pd.DataFrame, limits: Limits) -> pd.DataFrame:
    """`measurements` (`id` and `FIELDS`) of `records`, by series and in order of time. `inspection` becomes a position.

    - `series` counts from 0. A record that names no crane has series of its own.
    - A `visit` is a series' values of one day, apart from those of a re-inspection or of a new part. `is_worst` marks
      one value in each. A `life` is the visits between two replacements, stated or such as `looks_replaced` marks.
      `is_stray` marks a visit that fits no line.
    - `nominal`, `limit` and `direction` become those in force, with a `nominal_source` and a `limit_source`.
      The sheet's limit is kept as `sheet_limit`. `limit_is_assumed` and `lacks_nominal` say why a limit is unsure.
    - `used` is the share of the way to the limit. `is_over` and `is_within` are both false where there is no limit,
      or where there is a `doubt`. One that `is_unproven` is within only by a nominal value that is assumed.

    `records` have `id`, `crane` and `RECORD_FIELDS`.
    """
    values = _in_series(measurements, records)
    settings = _settings(values, limits).iloc[values["series"]].reset_index(drop=True)
    stated = values[["nominal", "limit"]].groupby(values["part"]).ffill().groupby(values["part"]).bfill()
    values["nominal"], values["sheet_limit"] = stated["nominal"].fillna(settings["nominal"]), stated["limit"]
    values["nominal_source"] = np.select(
        [stated["nominal"].notna(), values["nominal"].notna(), settings["has_nominal"]],
        [each.value for each in NominalSource],
        "",
    )
    values["direction"] = _directions(values, settings)
    wear = values["direction"] * values["value"]
    values["is_worst"] = wear.groupby(values["visit"]).rank(method="first", ascending=False) == 1
    # A limit that a new part would fail is some other figure, such as the loss that is allowed.
    is_unfit = values["direction"] * (values["nominal"] - values["sheet_limit"]) > 0
    values["sheet_limit"] = values["sheet_limit"].mask(is_unfit & stated["nominal"].notna())

    values = values.assign(**_lives(values, settings))
    nominal = _nominals(values, settings)
    values = values.assign(nominal=nominal, **_limits(values, settings, nominal))
    values["nominal_source"] = values["nominal_source"].where(nominal.notna(), "")
    values = values.assign(**_overs(values, settings))
    doubt = doubts(values, records, settings)
    is_within = values["limit"].notna() & ~values["is_over"] & (doubt == "")
    began_new = values["is_replacement"].groupby(values["part"]).transform("first")
    # A value whose doubt is BOUND ranks above plain ones, as the true value may be worse than its figure.
    gravity = (2 * values["is_over"] + (doubt == Doubt.BOUND.value)).astype(np.int64)
    is_gravest = gravity == gravity.groupby(values["visit"]).transform("max")
    return values.drop(columns="may_be_over").assign(
        is_worst=wear.where(is_gravest).groupby(values["visit"]).rank(method="first", ascending=False) == 1,
        is_within=is_within,
        is_unproven=is_within & values["limit_is_assumed"] & values["sheet_limit"].isna() & ~began_new,
        doubt=doubt,
        used=_used(values, settings).where(values["bound"] == 0),
    )


def as_defects(values: pd.DataFrame | None, phrases: pd.DataFrame) -> pd.DataFrame:
    """The `judged` values over their limits, as defects. Nothing in the same record can mark one as rectified."""
    named = ["inspection", "phrase", "series"]
    if values is None:
        return pd.DataFrame(dict.fromkeys([*named, "item", "attribute"], np.empty(0, np.int64)))
    over = values.loc[values["is_over"], named].drop_duplicates(["inspection", "series"])
    flags = dict.fromkeys(("rectified", "is_about_all", "has_status", "is_closed"), False)
    return over.join(phrases[["item", "attribute"]], on="phrase").assign(position=0, **flags)


def _in_series(measurements: pd.DataFrame, records: pd.DataFrame) -> pd.DataFrame:
    """Also gives `crane`, `date`, and `part`: the visits between two stated replacements."""
    at = pd.Index(records["id"]).get_indexer(pd.Index(measurements["inspection"]))
    crane, date = records["crane"].to_numpy()[at], records["date"].to_numpy(dtype="datetime64[D]")[at]
    is_undated, subject = np.isnat(date), measurements["subject"].to_numpy()
    owner = np.where(crane > 0, crane, -1 - at)
    moment = np.where(is_undated, at, date.astype(np.int64))
    stage = records["is_reinspection"].to_numpy(dtype=bool)[at] * 2 + measurements["is_replacement"].to_numpy(bool)
    order = np.lexsort([at, stage, moment, is_undated, subject, owner])

    def changes(*keys: np.ndarray) -> np.ndarray:
        return np.append(True, np.any([key[order][1:] != key[order][:-1] for key in keys], axis=0))

    values = measurements.assign(inspection=at, crane=crane, date=date).iloc[order].reset_index(drop=True)
    starts_series, starts_visit = changes(owner, subject), changes(owner, subject, is_undated, moment, stage)
    starts_part = starts_series | (starts_visit & values["is_replacement"].to_numpy(bool) & ~is_undated[order])
    return values.assign(
        series=starts_series.cumsum() - 1, visit=starts_visit.cumsum() - 1, part=starts_part.cumsum() - 1
    )


def _settings(values: pd.DataFrame, limits: Limits) -> pd.DataFrame:
    """For each series, the fields of its own `Setting`, those of the site's with `site_`, and its quantity's traits."""
    firsts = values.drop_duplicates("series")
    subjects = firsts.drop_duplicates("subject")
    traits = []
    for quantity, name, unit in subjects[["quantity", "name", "unit"]].itertuples(index=False):
        known = known_quantities().get(quantity)
        usual = known.direction if known else usual_direction(name)
        flags = (bool(known), not known or known.is_share, bool(known and known.fails_at_limit))
        traits.append((*limits.of(quantity, name, unit), usual, *flags))
    names = [*(f"site_{name}" for name in Setting._fields), "usual", "is_known", "has_nominal", "fails_at_limit"]
    of_site = pd.DataFrame(traits, index=subjects["subject"], columns=names).loc[firsts["subject"]]

    own = limits.of_series(firsts["crane"].tolist(), firsts["subject"].tolist())
    both = pd.concat([pd.DataFrame(own), of_site.reset_index(drop=True)], axis=1)
    return both.drop(columns="site_nominal").astype({"limit": float, "nominal": float, "site_limit": float})


def _directions(values: pd.DataFrame, settings: pd.DataFrame) -> np.ndarray:
    """Whether each value wears up or down. Not inferred from the values: the first may already be over the limit."""
    by_nominal = np.sign(values["sheet_limit"] - values["nominal"])
    of_sheets = [
        each.where(each != 0).groupby(values["series"]).transform("last") for each in (values["direction"], by_nominal)
    ]
    known = settings["usual"].where(settings["is_known"], 0)
    ways = [known, settings["direction"], settings["site_direction"], *of_sheets, settings["usual"]]
    return np.select([way.abs() > 0 for way in ways], ways, 0).astype(np.int64)


def _lives(values: pd.DataFrame, settings: pd.DataFrame) -> dict[str, np.ndarray]:
    direction, by_part = values["direction"], values["value"].groupby(values["part"])
    new = values["nominal"].fillna(by_part.transform("first")).mask(~settings["has_nominal"] & (direction == UP), 0)
    allowance = (_limits(values, settings, new)["limit"] - new).abs()
    allowance = allowance.where(allowance > 0, by_part.transform("max") - by_part.transform("min"))
    worn = direction * (values["value"] - new)
    points = (values["is_worst"] & values["date"].notna()).to_numpy()
    days = values["date"].to_numpy(dtype="datetime64[D]").astype(np.int64)
    jumps = find_jumps(*(np.asarray(each)[points] for each in (values["part"], days, worn, allowance)))

    visit = values["visit"].to_numpy()
    jumped, is_stray = np.zeros((2, visit[-1] + 1), dtype=bool)
    jumped[visit[points]], is_stray[visit[points]] = jumps
    starts_life = jumped.copy()
    starts_life[values.drop_duplicates("part")["visit"]] = True
    return {"life": (starts_life.cumsum() - 1)[visit], "looks_replaced": jumped[visit], "is_stray": is_stray[visit]}


def _nominals(values: pd.DataFrame, settings: pd.DataFrame) -> pd.Series:
    """Failing any other, the first value of its life, or of an earlier life if no sheet says that the part changed.

    A series' only visit cannot be judged against itself, unless the part was new.
    """
    direction = values["direction"].replace(0, UP)
    wear = direction * values["value"]
    at_first = wear.groupby(values["visit"]).transform("min").groupby(values["life"]).transform("first")
    assumed = direction * at_first.groupby(values["part"]).cummin()
    is_alone = values["visit"].groupby(values["series"]).transform("nunique") == 1
    return values["nominal"].fillna(assumed.where(settings["has_nominal"] & (~is_alone | values["is_replacement"])))


def _limits(values: pd.DataFrame, settings: pd.DataFrame, nominal: pd.Series) -> dict[str, pd.Series]:
    """The series' own limit; or else the stricter of the sheet's and the site's."""
    direction = values["direction"].where(values["direction"] != 0)

    def in_units(limit: pd.Series, is_share: pd.Series) -> pd.Series:
        return limit.mask(is_share, nominal + direction * nominal.abs() * limit / 100).round(PLACES)

    own, site = (
        in_units(settings["limit"], settings["is_share"]),
        in_units(settings["site_limit"], settings["site_is_share"]),
    )
    sheet, has_own = values["sheet_limit"].round(PLACES), settings["limit"].notna()
    by_sheet = ~has_own & sheet.notna() & ~(direction * (sheet - site) > 0)
    limit = site.mask(by_sheet, sheet).mask(has_own, own).where(direction.notna())
    is_share = settings["is_share"].where(has_own, settings["site_is_share"] & ~by_sheet)
    source = pd.Series(np.select([has_own, by_sheet, ~by_sheet], [each.value for each in LimitSource], ""))
    return {
        "limit": limit,
        "limit_source": source.where(limit.notna(), ""),
        "limit_is_assumed": is_share & limit.notna() & (values["nominal_source"] == NominalSource.ASSUMED.value),
        "lacks_nominal": is_share & nominal.isna(),
    }


def _overs(values: pd.DataFrame, settings: pd.DataFrame) -> dict[str, pd.Series]:
    """Whether each value is over its limit, and whether it may be. A bound such as "<5" can be either."""
    beyond = values["direction"] * (values["value"].round(PLACES) - values["limit"])
    side = values["bound"] * values["direction"]
    at_limit = (settings["fails_at_limit"] & (values["value"] > 0)).where(side.abs() != 1, side > 0).astype(bool)
    reaches = (beyond > 0) | ((beyond == 0) & at_limit)
    return {"is_over": reaches & (side >= 0), "may_be_over": reaches | ((side > 0) & beyond.notna())}


def _used(values: pd.DataFrame, settings: pd.DataFrame) -> pd.Series:
    """The share of the allowance used. A resistance or count has no nominal, so uses its ratio to the limit."""
    value, limit, nominal = values["value"], values["limit"], values["nominal"]
    allowance = (limit - nominal).where(values["direction"] * (limit - nominal) > 0)
    ratio = (value / limit).where(values["direction"] == UP, limit / value)
    used = ((value - nominal) / allowance).where(settings["has_nominal"], ratio)
    return used.where(np.isfinite(used)).round(PLACES)
