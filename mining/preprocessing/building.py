"""From records to the two tables: the steps of the crane paper, on columns in memory."""

import numpy as np
import pandas as pd

from inspections.frames import FAIL, NOT_APPLICABLE, NOT_TESTED, PASS, RecordSet
from inspections.groups.joins import Joins
from inspections.items import OWN_PREFIX, FoundItem
from inspections.keys import digest, folded
from inspections.language.attributes import ATTRIBUTES
from mining.preprocessing import models
from mining.preprocessing.groups import Groups, kept_columns
from mining.preprocessing.options import Duplicates, Missing, Options, Verdicts
from mining.preprocessing.steps import Step
from mining.preprocessing.tables import TEXT_COLUMNS, Tables

SPECIAL_FAULTS = [models.NO_FAULT, models.NOT_APPLICABLE, models.RARE_FAULT]
NO_FAULT, INAPPLICABLE, RARE_FAULT = range(len(SPECIAL_FAULTS))
GAP = -1


class Builder:
    """Runs the steps once. Afterwards `affected` has the ids of the inspections that each step touched."""

    def __init__(self, records: RecordSet, options: Options) -> None:
        self.records = records
        self.options = options
        self.rows = records.inspections
        self.groups = kept_columns(records)
        self.kept = np.ones(len(self.rows), dtype=bool)
        self.items = list(records.items)
        # What each item counts as after merging.
        self.counts_as = np.arange(len(self.items))
        self.members: dict[FoundItem, list[FoundItem]] = {}
        self.defects = records.defects[["inspection", "item"]]
        self.affected: dict[Step, np.ndarray] = {}

    def build(self) -> Tables:
        self._choose_inspections()
        self._choose_defects()
        states = self._states()
        if self.options.missing == Missing.DROP:
            # An attribute that no form lists is absent, not missing: it would drop every inspection.
            ever_tested = (states[self.kept] != NOT_TESTED).any(axis=0)
            self._remove(Step.DROPPED, (states[:, ever_tested] == NOT_TESTED).any(axis=1))
        faults = self._fault_values(states)
        classified = np.ones(len(self.rows), dtype=bool)
        if self.options.verdicts == Verdicts.P1_P2:
            classified = self.rows["verdict"].isin(["P1", "P2"]).to_numpy()
        self._note(Step.UNCLASSIFIED, ~classified)
        self._note(Step.SUPERSEDED, ~self.rows["is_current"].to_numpy())
        return self._tables(states, faults, classified)

    def _note(self, step: Step, touched: np.ndarray) -> None:
        self.affected[step] = self.rows["id"].to_numpy()[touched & self.kept]

    def _remove(self, step: Step, unwanted: np.ndarray) -> None:
        self._note(step, unwanted)
        self.kept &= ~unwanted

    def _choose_inspections(self) -> None:
        rows, options = self.rows, self.options
        self._remove(Step.OTHER_KINDS, ~self.records.are_of_kind(options.record_kind or self.records.leading_kind))
        in_scope = pd.Series(True, index=rows.index)
        if options.date_from:
            in_scope &= rows["date"] >= np.datetime64(options.date_from)
        if options.date_to:
            in_scope &= rows["date"] <= np.datetime64(options.date_to)
        for column, chosen in (("equipment_type", options.equipment_types), ("owner", options.owners)):
            if wanted := set(map(folded, map(Joins.of(column).present, chosen))):
                in_scope &= rows[column].isin([name for name in rows[column].cat.categories if folded(name) in wanted])
        for grouping, chosen in options.groups.items():
            names = map(Joins.of(grouping).present, chosen)
            in_scope &= grouping in self.groups and Groups.of_column(self.groups[grouping]).among(names)
        self._remove(Step.OUT_OF_SCOPE, ~in_scope.to_numpy())
        if not options.reinspections:
            self._remove(Step.REINSPECTIONS, rows["is_reinspection"].to_numpy())
        if options.duplicates == Duplicates.SAME_DAY:
            known = rows[self.kept & (rows["crane"] > 0) & rows["date"].notna()].sort_values("id")
            earlier = known.duplicated(["crane", "date", "is_reinspection"], keep="last")
            self._remove(Step.SAME_DAY, earlier.reindex(rows.index, fill_value=False).to_numpy())

    def _choose_defects(self) -> None:
        ignored = set(self.options.ignored_items)
        self._discard(Step.IGNORED, [item.key in ignored for item in self.items])

        position = {item.key: number for number, item in enumerate(self.items)}
        for keys in self.options.merged_items:
            if positions := [position[key] for key in keys if key in position and key not in ignored]:
                members = [self.items[member] for member in positions]
                self.counts_as[positions] = len(self.items)
                self.items.append(merged := _merged(members))
                self.members[merged] = members
        found = self.defects["item"].to_numpy()
        self._note(Step.MERGED, self._inspections_with(self.counts_as[found] != found))
        self.defects = self.defects.assign(item=self.counts_as[found])

        self._discard(Step.LEFT_OUT, [item.attribute in self.options.attributes_left_out for item in self.items])

    def _discard(self, step: Step, unwanted_items: list[bool]) -> None:
        unwanted = np.array(unwanted_items, dtype=bool)[self.defects["item"].to_numpy()]
        self._note(step, self._inspections_with(unwanted))
        self.defects = self.defects[~unwanted]

    def _inspections_with(self, chosen_defects: np.ndarray) -> np.ndarray:
        touched = np.zeros(len(self.rows), dtype=bool)
        touched[self.defects["inspection"].to_numpy()[chosen_defects]] = True
        return touched

    def _placed_defects(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The inspection, attribute and item of each defect that has an attribute."""
        place = {attribute: number for number, attribute in enumerate(ATTRIBUTES)}
        items = self.defects["item"].to_numpy()
        attributes = np.array([place.get(item.attribute, -1) for item in self.items], dtype=np.int64)[items]
        placed = attributes >= 0
        return self.defects["inspection"].to_numpy()[placed], attributes[placed], items[placed]

    def _states(self) -> np.ndarray:
        states = np.where(self.records.states == FAIL, PASS, self.records.states)
        was_tested = states == PASS
        for merged, members in self.members.items():
            # Its attribute now takes the members' defects, so its rate must take their passes too.
            if places := [ATTRIBUTES.index(member.attribute) for member in members if member.attribute]:
                states[was_tested[:, places].any(axis=1), ATTRIBUTES.index(merged.attribute)] = PASS
        inspections, attributes, _ = self._placed_defects()
        states[inspections, attributes] = FAIL
        states[:, [ATTRIBUTES.index(attribute) for attribute in self.options.attributes_left_out]] = NOT_TESTED
        return states

    def _fault_values(self, states: np.ndarray) -> np.ndarray:
        """Codes into SPECIAL_FAULTS followed by the items."""
        faults = np.full(states.shape, GAP, dtype=np.int32)
        faults[states == PASS] = NO_FAULT
        faults[states == NOT_APPLICABLE] = INAPPLICABLE

        # The sort is stable, so of equally severe items the first in the list stands for the attribute.
        gravest_first = sorted(range(len(self.items)), key=lambda item: _gravity(self.items[item]), reverse=True)
        by_rank = np.array(gravest_first, dtype=np.int32)
        inspections, attributes, items = self._placed_defects()
        best_rank = np.full(states.size, len(self.items), dtype=np.int32)
        np.minimum.at(best_rank, inspections * len(ATTRIBUTES) + attributes, by_rank.argsort().astype(np.int32)[items])
        failed = states == FAIL
        faults[failed] = len(SPECIAL_FAULTS) + by_rank[best_rank.reshape(states.shape)[failed]]

        if self.options.rare_below:
            counts = np.bincount(faults[failed & self.kept[:, None]], minlength=len(SPECIAL_FAULTS) + len(self.items))
            is_hazard = np.array([False] * len(SPECIAL_FAULTS) + [item.major_hazard for item in self.items])
            rare = failed & ((counts < self.options.rare_below) & ~is_hazard)[faults]
            faults[rare] = RARE_FAULT
            self._note(Step.POOLED, rare.any(axis=1))
        if self.options.missing == Missing.FILL:
            gaps = faults == GAP
            for column in faults.T:
                if len(known := column[self.kept & (column != GAP) & (column != INAPPLICABLE)]):
                    column[column == GAP] = np.bincount(known).argmax()
            self._note(Step.FILLED, (gaps & (faults != GAP)).any(axis=1))
        return faults

    def _tables(self, states: np.ndarray, faults: np.ndarray, classified: np.ndarray) -> Tables:
        rows, kept = self.rows[self.kept], self.kept
        defects = self.defects[kept[self.defects["inspection"].to_numpy()]]
        found, item_numbers = np.unique(defects["item"].to_numpy(), return_inverse=True)
        items = [self.items[item] for item in found]
        width = max(len(items), 1)
        row_numbers = (kept.cumsum() - 1)[defects["inspection"].to_numpy()]
        cells = pd.unique(np.sort(row_numbers * width + item_numbers))

        # The last entry keeps a gap a gap.
        fault_codes = np.full(len(SPECIAL_FAULTS) + len(self.items) + 1, GAP, dtype=np.int32)
        in_use = [*range(len(SPECIAL_FAULTS)), *(found + len(SPECIAL_FAULTS))]
        fault_codes[in_use] = np.arange(len(in_use))

        text = {name: rows[name].cat.remove_unused_categories().cat for name in TEXT_COLUMNS}
        labels = {name: column.categories.tolist() for name, column in text.items()} | {
            "items": items,
            "faults": [*SPECIAL_FAULTS, *(item.key for item in items)],
            "left_out": self.options.attributes_left_out,
            "members_named": {
                merged.key: sorted({int(member.is_named) for member in members})
                for merged, members in self.members.items()
            },
        }
        columns = (Groups.of_column(self.groups[name][kept]) for name in self.groups)
        groups = [column for column in columns if any(column.labels)]
        labels["groups"] = {column.grouping: column.labels for column in groups}
        listed_items, unchecked = self._unchecked(found)
        return Tables(
            inspection_ids=rows["id"].to_numpy(),
            cranes=pd.factorize(np.where(rows["crane"] > 0, rows["crane"], -rows["id"]))[0].astype(np.int32),
            dates=rows["date"].to_numpy().astype("datetime64[D]"),
            **{name: column.codes.to_numpy() for name, column in text.items()},
            classified=classified[kept],
            states=states[kept],
            faults=fault_codes[faults[kept]].astype(np.min_scalar_type(-len(in_use))),
            item_starts=np.searchsorted(cells, np.arange(len(rows) + 1) * width).astype(np.int32),
            item_indices=(cells % width).astype(np.int32),
            listed_items=listed_items,
            unchecked=unchecked,
            could_report=self.records.could_report[kept],
            labels=labels,
            group_codes=np.array([column.codes for column in groups], dtype=np.int32),
        )

    def _unchecked(self, found: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`Tables.listed_items` and `unchecked`. A merged item went unchecked only if all its members did."""
        targets = self.counts_as[self.records.listed_items]
        listed = np.flatnonzero(np.isin(found, targets))
        unchecked = np.zeros((self.kept.sum(), len(listed)), dtype=bool)
        for column, item in enumerate(found[listed]):
            unchecked[:, column] = self.records.unchecked[np.ix_(self.kept, targets == item)].all(axis=1)
        return listed, np.packbits(unchecked, axis=1)


def _gravity(item: FoundItem) -> tuple[bool, int]:
    return (item.major_hazard, item.severity)


def _merged(members: list[FoundItem]) -> FoundItem:
    """One problem under all its names, which belongs where its gravest placed member does."""
    placed = max(members, key=lambda member: (bool(member.attribute), _gravity(member)))
    return FoundItem(
        OWN_PREFIX + digest(" ".join(sorted(member.key for member in members))).hex(),
        placed.attribute,
        models.MERGED_MARK.join(member.name_en for member in members),
        models.MERGED_MARK.join(member.name_zh for member in members),
        max(member.severity for member in members),
        any(member.major_hazard for member in members),
    )
