"""What each inspection tested and found, and its place in its crane's history."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from django.utils import timezone

from inspections.frames.record_set import RecordSet
from inspections.groups.names import INSPECTOR
from inspections.language.attributes import ATTRIBUTES
from inspections.language.record_kinds import RecordKind
from inspections.models import Upload
from mining.fleet.cranes.ages import AGE_BANDS, YEAR_DAYS
from mining.fleet.cranes.register_rows import latest_names, register_table
from mining.fleet.defects import rules
from qizhongjixie.database.bulk import in_parts

DETAILS = ("equipment_type", "owner", "maker")
# The day of an undated inspection, which sorts last.
NO_DAY = 10**7


def day_numbers(dates: pd.Series) -> np.ndarray:
    return np.where(dates.isna(), NO_DAY, dates.to_numpy(dtype="datetime64[D]").astype(np.int64))


def in_order(places: pd.DataFrame) -> np.ndarray:
    """The sort order of concatenated `Results.places`: by day, then identity."""
    return np.lexsort([places["identity"], places["day"]])


def with_earlier_phrases(items: pd.DataFrame, earlier: pd.DataFrame | None) -> pd.DataFrame:
    """Combine this batch's `Results.items` with earlier batches', keeping each item's lowest phrase id."""
    if earlier is None:
        return items
    both = np.array([items["phrase"], earlier["phrase"]])
    return items.assign(phrase=np.where(both.all(axis=0), both.min(axis=0), both.max(axis=0)))


class Results:
    """Arrays have a value for each of the records' inspections, unless they say otherwise.

    Cranes are numbered from 0 as they appear, so that no result depends on an id. `crane` is -1 where none is named.
    """

    def __init__(self, records: RecordSet, whole: "Results | None" = None) -> None:
        """If `records` is a subset, `whole` is the full set's results, which supply the register."""
        self.records, self._whole = records, whole
        self.rows = records.inspections
        self.crane, ids = pd.factorize(self.rows["crane"].where(self.rows["crane"] > 0))
        self.crane_ids = ids.to_numpy(dtype=np.int64)
        self._stored_on = _stored_on(self.rows)
        dates, today = self.rows["date"].to_numpy(), np.datetime64(timezone.localdate())
        self.is_statutory = records.are_of_kind(RecordKind.STATUTORY)
        made, next_due = self.rows["made_on"].to_numpy(), self.rows["next_due"].where(self.is_statutory).to_numpy()
        self.is_misdated = rules.is_misdated(dates, made, next_due, self._stored_on, today)
        self.day = np.where(self.is_misdated, NO_DAY, day_numbers(self.rows["date"]))
        self.is_self_check = records.are_of_kind(RecordKind.SELF_CHECK)
        self.is_breakdown = records.are_of_kind(RecordKind.BREAKDOWN)
        self.is_measurement = records.are_of_kind(RecordKind.MEASUREMENT)
        self.is_register = records.are_of_kind(RecordKind.REGISTER)
        self.is_inspection, self.attribute_tested = records.is_inspection, records.attribute_tested
        self.was_in_vain = self.rows["was_in_vain"].to_numpy() & self.is_inspection
        self.has_passed = ((self.rows["verdict"] == "pass") | self.rows["rectified"]).to_numpy() & self.is_inspection
        self.is_reinspection = self.rows["is_reinspection"].to_numpy() & self.is_inspection
        self.has_checklist = self.rows["checklist"].to_numpy() > 0

    def of_kind(self, kind: str) -> "Results":
        """The results of one kind of record, as rates and the forecast never mix kinds."""
        records = self.records.only(self.records.are_of_kind(kind))
        is_same = records is self.records and records.leading_kind == kind
        return self if is_same else Results(replace(records, leading_kind=str(kind)), self)

    @cached_property
    def items(self) -> pd.DataFrame:
        """A row for each item. `column` is its column of `RecordSet.unchecked`, and like `attribute` -1 for none."""
        items, place = self.records.items, {attribute: number for number, attribute in enumerate(ATTRIBUTES)}
        phrases = self.records.defects.groupby("item")["phrase"].min()
        return pd.DataFrame(
            {
                "attribute": np.array([place.get(item.attribute, -1) for item in items], dtype=np.int64),
                "severity": np.array([item.severity for item in items], dtype=np.int64),
                "is_major": np.array([item.major_hazard for item in items], dtype=bool),
                "is_whole_attribute": np.array([not item.is_named for item in items], dtype=bool),
                "is_graded": np.array([item.is_graded for item in items], dtype=bool),
                "column": pd.Index(self.records.listed_items).get_indexer(pd.RangeIndex(len(items))),
                "phrase": phrases.reindex(range(len(items)), fill_value=0).to_numpy(),
            }
        )

    @cached_property
    def sightings(self) -> pd.DataFrame:
        """`RecordSet.defects` with each item once an inspection, as rates count them."""
        defects = self.records.defects
        pair = defects["inspection"].to_numpy() * len(self.records.items) + defects["item"].to_numpy()
        order = np.argsort(pair, kind="stable")
        return defects.iloc[order[np.diff(pair[order], prepend=-1) != 0]].reset_index(drop=True)

    @cached_property
    def defect_counts(self) -> np.ndarray:
        return np.bincount(self.sightings["inspection"], minlength=len(self.rows))

    @property
    def is_unexplained(self) -> np.ndarray:
        return self.records.is_unexplained

    @cached_property
    def is_defective(self) -> np.ndarray:
        return (self.defect_counts > 0) | self.is_unexplained

    @property
    def tested_something(self) -> np.ndarray:
        return self.records.tested_something

    @cached_property
    def is_rated(self) -> np.ndarray:
        """Whether the inspection belongs in a rate or a forecast."""
        return self.tested_something & ~self.is_reinspection

    def tested(self, rows: np.ndarray, items: np.ndarray) -> np.ndarray:
        """For pairs of an inspection and an item, whether the item applied and was tested."""
        attribute, column = (self.items[name].to_numpy()[items] for name in ("attribute", "column"))
        tested = np.where(attribute >= 0, self.attribute_tested[rows, attribute], self.tested_something[rows])
        listed = column >= 0
        tested[listed] &= ~self.records.unchecked[rows[listed], column[listed]]
        return tested

    @cached_property
    def in_turn(self) -> np.ndarray:
        """The inspections that name a crane, by crane and `rank`."""
        order = np.lexsort([self.rank, self.crane])
        return order[self.crane[order] >= 0]

    @cached_property
    def rank(self) -> np.ndarray:
        """Sorts by day. On one day statutory inspections come after other kinds, and re-inspections last."""
        return self.day * 4 + self.is_statutory * 2 + self.is_reinspection

    @cached_property
    def turn(self) -> np.ndarray:
        """Numbers a crane's records of each kind from 1. Same-day records and re-inspections get no new number."""
        turn = np.zeros(len(self.rows), dtype=np.int64)
        for is_of_kind in (self.is_statutory, self.is_self_check):
            order = self.in_turn[is_of_kind[self.in_turn]]
            crane, day = self.crane[order], self.day[order]
            is_new = (np.diff(crane, prepend=-1) != 0) | (np.diff(day, prepend=0) != 0) | (day == NO_DAY)
            turn[order] = pd.Series(is_new & ~self.is_reinspection[order]).groupby(crane).cumsum()
        return turn

    @cached_property
    def places(self) -> pd.DataFrame:
        """What the records are sorted by: the stated `day`, however unlikely, and `identity`."""
        return pd.DataFrame({"day": day_numbers(self.rows["date"]).astype(np.int32), "identity": self.rows["identity"]})

    @cached_property
    def crane_places(self) -> pd.DataFrame:
        """For each crane, the place of its first record. Cranes are numbered in that order."""
        is_first = np.diff(np.maximum.accumulate(self.crane), prepend=-1) > 0
        return self.places[is_first].reset_index(drop=True)

    @cached_property
    def last(self) -> np.ndarray:
        """For each crane, the last of its inspections `in_turn`."""
        return self._last_of(self.in_turn)

    @cached_property
    def latest(self) -> np.ndarray:
        """For each crane, its latest statutory inspection, or another record if it has none."""
        order = self.in_turn
        preferred = (~self.is_reinspection, ~self.was_in_vain, self.day != NO_DAY, self.is_statutory, self.crane)
        return self._last_of(order[np.lexsort([each[order] for each in preferred])])

    @cached_property
    def register(self) -> pd.DataFrame:
        """What the register says of each crane, by its id, as `register_table` has it. All NaN for one that it lacks.

        A row speaks for the day of its own date, or else for the day that it was uploaded.
        """
        if self._whole:
            return self._whole.register.reindex(self.crane_ids)
        chosen = self.is_register & (self.crane >= 0)
        rows = self.rows.loc[chosen, ["id", "crane", "equipment", "date", "made_on", "next_due", *DETAILS]]
        said_on = np.where(self.day[chosen] == NO_DAY, self._stored_on[chosen], rows["date"].to_numpy())
        rows = rows.assign(said_on=said_on, **{name: _without_blank(rows[name]) for name in DETAILS})
        return register_table(rows).reindex(self.crane_ids)

    @property
    def is_registered(self) -> np.ndarray:
        """For each crane."""
        return self.register["id"].notna().to_numpy()

    @cached_property
    def names(self) -> pd.DataFrame:
        """Each crane's `name` and `location`: the register's, else its latest record's, else ""."""
        said = latest_names(self.rows).reindex(self.crane_ids)
        registered = self.register[said.columns]
        return registered.where(registered.notna(), said).fillna("").astype(object).reset_index(drop=True)

    @cached_property
    def details(self) -> pd.DataFrame:
        """`DETAILS` and `made_on`, as the crane's inspections so far have them.

        What they lack comes from the register, then from its other records, or is missing.
        """
        said = self.rows[["made_on"]].assign(**{name: _without_blank(self.rows[name]) for name in DETAILS})
        crane = np.where(self.crane >= 0, self.crane, -1 - np.arange(len(said)))
        details = said.where(pd.Series(self.is_inspection), axis=0).groupby(crane).ffill()
        if self.is_registered.any():
            details = details.fillna(self.register[said.columns].reindex(self.rows["crane"]).set_axis(said.index))
        return details if self.is_inspection.all() else details.fillna(said.groupby(crane).ffill())

    @cached_property
    def age(self) -> np.ndarray:
        """The crane's years on the day of the inspection; NaN if unknown or impossible."""
        years = (self.rows["date"] - self.details["made_on"]).dt.days.to_numpy(dtype=float) / YEAR_DAYS
        return np.where(years >= 0, years, np.nan)

    @cached_property
    def groups(self) -> pd.DataFrame:
        """Each record's group in every grouping. Blanks in kept columns are filled from the register."""
        bands = np.digitize(np.nan_to_num(self.age, nan=-1), list(AGE_BANDS.values())) - 1
        groups = self.details[list(DETAILS)].assign(age=pd.Categorical.from_codes(bands, pd.Index(list(AGE_BANDS))))
        kept = self.records.groups
        if len(kept.columns) and self.is_registered.any():
            kept = kept.fillna(self._registered_groups.reindex(self.rows["crane"]).set_axis(kept.index))
        return groups.join(kept)

    @cached_property
    def crane_groups(self) -> pd.DataFrame:
        """Each crane's latest value in each kept column. The inspector is that of its `latest` record."""
        kept, order = self.records.groups, self.in_turn
        if not len(kept.columns):
            return pd.DataFrame(index=range(len(self.crane_ids)))
        groups = kept.iloc[order].groupby(self.crane[order]).last()
        if INSPECTOR in kept:
            groups[INSPECTOR] = kept[INSPECTOR].where(self.is_inspection).iloc[self.latest].set_axis(groups.index)
        return groups

    @cached_property
    def _registered_groups(self) -> pd.DataFrame:
        """By the crane's id. The register's inspector is not that of an inspection."""
        if self._whole:
            return self._whole._registered_groups
        kept = self.records.groups.drop(columns=INSPECTOR, errors="ignore")
        return kept.set_axis(self.rows["id"]).reindex(self.register["id"]).set_axis(self.register.index)

    def _last_of(self, by_crane: np.ndarray) -> np.ndarray:
        return by_crane[np.diff(self.crane[by_crane], append=-1) != 0]


def _without_blank(column: pd.Series) -> pd.Series:
    return column.cat.set_categories(column.cat.categories.drop("", errors="ignore"))


def _stored_on(rows: pd.DataFrame) -> np.ndarray:
    upload, ids = pd.factorize(rows["upload"])
    created = Upload.objects.values_list("pk", "created_at")
    stored = {pk: timezone.localdate(at) for part in in_parts(ids.tolist()) for pk, at in created.filter(pk__in=part)}
    return np.array([stored.get(pk) for pk in ids.tolist()], dtype="datetime64[D]")[upload]
