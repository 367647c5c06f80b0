"""Simulated fleets for the search for signals: awkward ones with nothing in them, and causes to plant."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

END = np.datetime64("2026-12-31")
TYPE_SHARES = np.array([0.4, 0.25, 0.2, 0.15])
BANDS = {"0–4": 0, "5–9": 5, "10–14": 10, "15–19": 15, "20+": 20}
RATES = (0.04, 0.12, 0.08, 0.05, 0.02, 0.15, 0.03, 0.06)


class Plant(NamedTuple):
    """Multiplies the defects per inspection, of an item or of every item. `until` ends it."""

    item: str | None
    group: dict[str, str]
    factor: float
    since: str | None = None
    until: str | None = None


class Frames(NamedTuple):
    inspections: pd.DataFrame
    results: pd.DataFrame
    groups: pd.DataFrame


@dataclass(frozen=True)
class Fleet:
    """Items are i0, i1 and so on; types T0, districts D0, owners O0, makers M0 and inspectors P0 likewise.

    Types always differ, old cranes are worse, and T3 lacks i3.
    """

    cranes: int = 3000
    visits: int = 5
    days_apart: int = 365
    items: int = 8
    owners: int = 60
    districts: int = 6
    inspectors: int = 12
    rate: float = 1.0
    frailty: float = 0.6  # standard deviation of a crane's log rate for an item; half as much again for all its items
    ageing: float = 0.04  # in log rate a year
    wear_out: float = 0.0  # a bend in ageing: this much more at 30 years, and half of it when new
    lingering: float = 0.0  # the chance that a result is the same as the last one
    old_maker: bool = False
    makers_by_type: bool = False
    changing_mix: bool = False  # T0, the worst type, and young cranes join later, and inspectors come and go
    changing_forms: bool = False  # half of the items are listed only lately, and never in D1
    linked: bool = False  # i0 brings i1 with it
    pairs: bool = False  # inspectors sign in twos
    local_inspectors: bool = False  # each works in one district
    season: float = 0.0
    unknown: float = 0.0  # the share that lacks each of type, age, date and crane
    owner_spread: float = 0.0
    plants: tuple[Plant, ...] = field(default=())

    def but(self, *plants: Plant, **changes) -> "Fleet":
        return replace(self, plants=self.plants + plants, **changes)


HARD = Fleet(
    frailty=0.9, ageing=0.06, wear_out=0.8, lingering=0.2, old_maker=True, makers_by_type=True, changing_mix=True,
    changing_forms=True, linked=True, pairs=True, season=0.15, unknown=0.05,
)  # fmt: skip


def simulate(fleet: Fleet, seed) -> Frames:
    random = np.random.default_rng(seed)
    crane, visit = (axis.ravel() for axis in np.indices((fleet.cranes, fleet.visits)))
    days_ago = (
        random.integers(fleet.days_apart, size=fleet.cranes)[crane] + (fleet.visits - 1 - visit) * fleet.days_apart
    )
    elapsed = 1 - days_ago / (fleet.visits * fleet.days_apart)
    kind = random.choice(4, fleet.cranes, p=TYPE_SHARES)
    maker = random.integers(8, size=fleet.cranes)
    if fleet.makers_by_type:
        maker = np.where(random.random(fleet.cranes) < 0.8, kind * 2 + maker % 2, maker)
    first_age = random.uniform(0, 22, fleet.cranes)
    if fleet.old_maker:  # also the oldest within each band
        first_age = np.where(maker == 0, random.uniform(22, 34, fleet.cranes), first_age)
    sizes = 1 / np.arange(3, fleet.owners + 3) ** 0.7
    owner = random.choice(fleet.owners, fleet.cranes, p=sizes / sizes.sum())
    age = first_age[crane] + elapsed * fleet.visits * fleet.days_apart / 365
    day = END - days_ago

    district = owner[crane] % fleet.districts
    signed = _inspectors(fleet, random, district, elapsed)
    groups = pd.DataFrame(
        {
            "equipment_type": _named("T", kind[crane]),
            "owner": _named("O", owner[crane]),
            "maker": _named("M", maker[crane]),
            "age": pd.Categorical.from_codes(np.digitize(age, list(BANDS.values())) - 1, list(BANDS)),
            "inspector": signed,
            "district": _named("D", district),
        }
    )
    by_type = np.vstack([np.full(fleet.items, 0.5), random.normal(-0.2, 0.35, (3, fleet.items))])
    shared = fleet.ageing * (age - 14) + fleet.wear_out * (((age - 12) / 18) ** 2).clip(max=1.5)
    shared += random.normal(0, fleet.frailty / 2, fleet.cranes)[crane] - 0.6 * fleet.frailty**2
    shared += random.normal(0, fleet.owner_spread, fleet.owners)[owner[crane]]
    shared += fleet.season * np.sin(days_ago / 365 * 2 * np.pi)
    planted = [(plant, np.log(plant.factor) * planted_rows(plant, groups, day)) for plant in fleet.plants]

    results = {}
    for number in range(fleet.items):
        name = f"i{number}"
        strain = shared + by_type[kind[crane], number] + random.normal(0, fleet.frailty, fleet.cranes)[crane]
        strain += sum(effect for plant, effect in planted if plant.item in (None, name))
        found = random.random(len(crane)) < -np.expm1(-fleet.rate * RATES[number % len(RATES)] * np.exp(strain))
        if fleet.linked and number == 1:
            found |= (results["i0"] == 1) & (random.random(len(crane)) < 0.8)
        if fleet.lingering:
            is_fresh = (visit == 0) | (random.random(len(crane)) > fleet.lingering)
            found = found[np.maximum.accumulate(np.arange(len(crane)) * is_fresh)]
        untested = (random.random(len(crane)) < 0.02) | ((kind[crane] == 3) & (number == 3))
        if fleet.changing_forms and number >= fleet.items // 2:
            untested |= (elapsed < 0.6) | (district == 1)
        results[name] = np.where(untested, np.float32("nan"), found)

    inspections = pd.DataFrame({"crane": crane, "date": day, "equipment_type": groups["equipment_type"], "age": age})
    if fleet.unknown:
        for name in inspections:
            is_known = random.random(len(crane)) > fleet.unknown
            is_known = is_known if name == "date" else is_known[crane]
            for frame in (inspections, groups):
                if name in frame:
                    frame[name] = frame[name].where(is_known)
    joined = random.random(fleet.cranes) * ((kind == 0) | (first_age < 5)) * fleet.changing_mix
    kept = elapsed >= joined[crane]
    return Frames(*(frame[kept].reset_index(drop=True) for frame in (inspections, pd.DataFrame(results), groups)))


def planted_rows(plant: Plant, groups: pd.DataFrame, days) -> np.ndarray:
    rows = np.ones(len(groups), bool)
    for name, value in plant.group.items():
        rows &= (
            groups[name].isin([each for each in groups[name].cat.categories if value in each.split("; ")]).to_numpy()
        )
    if plant.since:
        rows &= np.asarray(days >= np.datetime64(plant.since))
    if plant.until:
        rows &= np.asarray(days < np.datetime64(plant.until))
    return rows


def _named(letter: str, codes: np.ndarray) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, [f"{letter}{code}" for code in range(codes.max() + 1)])


def _inspectors(fleet: Fleet, random, district: np.ndarray, elapsed: np.ndarray) -> pd.Categorical:
    count, rows = fleet.inspectors, len(district)
    first = random.integers(count, size=rows)
    if fleet.changing_mix:
        first = ((elapsed + random.random(rows)) / 2 * count).astype(int).clip(max=count - 1)
    if fleet.local_inspectors:
        first = first // fleet.districts * fleet.districts + district
    if not fleet.pairs:
        return _named("P", first)
    # Mostly with the same partner.
    second = np.where(random.random(rows) < 0.6, first ^ 1, random.integers(count, size=rows))
    teams, codes = np.unique(np.minimum(first, second) * count + np.maximum(first, second), return_inverse=True)
    names = ["; ".join(sorted({f"P{team // count}", f"P{team % count}"})) for team in teams]
    return pd.Categorical.from_codes(codes, names)


RISE = Plant("i0", {"equipment_type": "T0"}, 3.0, "2026-01")
BAD_DISTRICT = Plant(None, {"district": "D2"}, 2.0)
LENIENT = Plant(None, {"inspector": "P3"}, 0.2)
THREE = (RISE, BAD_DISTRICT, LENIENT)


def is_of(signal, plant: Plant) -> bool:
    """The same item, group and direction, and a start within half a year of the true one."""
    if (signal.item, signal.group, signal.ratio > 1) != (plant.item, plant.group, plant.factor > 1):
        return False
    if not (signal.since and plant.since):
        return signal.since == plant.since
    return abs(int(np.datetime64(signal.since) - np.datetime64(plant.since))) <= 6
