"""The preprocessing steps that need only one crane's records, and so can run a batch at a time."""

import numpy as np
import pandas as pd

from inspections.frames.record_set import FAIL, NOT_TESTED, PASS, RecordSet
from inspections.groups.joins import Joins
from inspections.items import OWN_PREFIX, FoundItem
from inspections.keys import digest
from inspections.language.attributes import ATTRIBUTES
from inspections.tabular.text import spaceless
from mining.preprocessing.faults import gravity
from mining.preprocessing.groups import Groups, kept_columns, whole_ages
from mining.preprocessing.models import MERGED_MARK
from mining.preprocessing.options import Duplicates, Kinds, Options, Verdicts
from mining.preprocessing.steps import Step
from mining.preprocessing.tables import TEXT_COLUMNS


class Screen:
    """Applies the options to batches of records, which must all number items and names as `first` does."""

    def __init__(self, first: RecordSet, options: Options) -> None:
        self.options = options
        self.names = {name: first.inspections[name].cat.categories for name in TEXT_COLUMNS}
        self.group_names = {str(name): column.cat.categories for name, column in first.groups.items()}
        self.chosen = {
            column: _among(self.names[column], column, chosen)
            for column, chosen in (("equipment_type", options.equipment_types), ("owner", options.owners))
            if chosen
        }
        self.chosen_groups = {name: self._chosen_groups(name, chosen) for name, chosen in options.groups.items()}

        self.items = list(first.items)
        # What each item counts as after merging.
        self.counts_as = np.arange(len(self.items))
        self.members: dict[FoundItem, list[FoundItem]] = {}
        self._merge_items()
        ignored, place = set(options.ignored_items), {name: number for number, name in enumerate(ATTRIBUTES)}
        self.is_ignored = np.array([item.key in ignored for item in first.items], dtype=bool)
        self.is_left_out = np.array([item.attribute in options.attributes_left_out for item in self.items], dtype=bool)
        self.attributes = np.array([place.get(item.attribute, -1) for item in self.items], dtype=np.int64)
        # The items that the bits of `unchecked` stand for.
        self.listed_items = np.unique(self.counts_as[first.listed_items])

    def columns(self, records: RecordSet) -> dict[str | tuple[str, str], np.ndarray]:
        """A row for each record, except in `items`, which has `item_counts` for each.

        A step's column marks the records that it touches, unless an earlier step removes them. Text is codes into
        `names`. A kept grouping is under ("group", name), as codes into `group_names` or -1.
        """
        rows, groups = records.inspections, kept_columns(records)
        inspections, items, changes = self._defects(records)
        width = max(len(self.items), 1)
        cells = pd.unique(np.sort(inspections * width + items))
        steps = self._removals(records, groups) | changes
        steps[Step.UNCLASSIFIED] = ~rows["verdict"].isin(["P1", "P2"]) & (self.options.verdicts == Verdicts.P1_P2)
        steps[Step.SUPERSEDED] = ~rows["is_current"]
        return {
            **{step: np.asarray(touched) for step, touched in steps.items()},
            **{name: rows[name].to_numpy() for name in ("id", "identity", "crane")},
            **{name: rows[name].cat.codes.to_numpy() for name in TEXT_COLUMNS},
            **{("group", name): groups[name].cat.codes.to_numpy() for name in self.group_names},
            "date": rows["date"].to_numpy().astype("datetime64[D]"),
            "age": whole_ages(records),
            "states": self._states(records, inspections, items),
            "item_counts": np.bincount(cells // width, minlength=len(rows)).astype(np.int32),
            "items": (cells % width).astype(np.int32),
            "unchecked": self._unchecked(records),
            "could_report": records.could_report,
        }

    def _chosen_groups(self, grouping: str, chosen: list[str]) -> np.ndarray:
        """For each code of the grouping, and last for the -1 of a record that states none."""
        labels = [*self.group_names.get(grouping, ()), ""]
        return Groups(np.arange(len(labels)), labels, grouping).among(map(Joins.of(grouping).present, chosen))

    def _merge_items(self) -> None:
        position = {item.key: number for number, item in enumerate(self.items)}
        for keys in self.options.merged_items:
            if positions := [
                position[key] for key in keys if key in position and key not in self.options.ignored_items
            ]:
                members = [self.items[member] for member in positions]
                self.counts_as[positions] = len(self.items)
                self.items.append(merged := _merged(members))
                self.members[merged] = members

    def _removals(self, records: RecordSet, groups: pd.DataFrame) -> dict[Step, np.ndarray | pd.Series]:
        rows, options = records.inspections, self.options
        in_scope = np.ones(len(rows), dtype=bool)
        if options.date_from:
            in_scope &= rows["date"].to_numpy() >= np.datetime64(options.date_from)
        if options.date_to:
            in_scope &= rows["date"].to_numpy() <= np.datetime64(options.date_to)
        for column, is_chosen in self.chosen.items():
            in_scope &= is_chosen[rows[column].cat.codes]
        for grouping, is_chosen in self.chosen_groups.items():
            in_scope &= grouping in groups and is_chosen[groups[grouping].cat.codes]

        removals: dict[Step, np.ndarray | pd.Series] = {
            Step.OTHER_KINDS: ~records.are_of_kind(options.record_kind or Kinds.STATUTORY),
            Step.OUT_OF_SCOPE: ~in_scope,
        }
        if not options.reinspections:
            removals[Step.REINSPECTIONS] = rows["is_reinspection"]
        if options.duplicates == Duplicates.SAME_DAY:
            is_left = ~np.any(list(removals.values()), axis=0)
            known = rows[is_left & (rows["crane"] > 0) & rows["date"].notna()].sort_values("id")
            earlier = known.duplicated(["crane", "date", "is_reinspection"], keep="last")
            removals[Step.SAME_DAY] = earlier.reindex(rows.index, fill_value=False)
        return removals

    def _defects(self, records: RecordSet) -> tuple[np.ndarray, np.ndarray, dict[Step, np.ndarray]]:
        """The inspection and item of each defect that stays, and the inspections that each step changes."""
        inspections, found = (records.defects[name].to_numpy(dtype=np.int64) for name in ("inspection", "item"))
        items, ignored = self.counts_as[found], self.is_ignored[found]
        left_out = self.is_left_out[items] & ~ignored
        changes = {
            step: np.bincount(inspections[defects], minlength=len(records.inspections)) > 0
            for step, defects in ((Step.IGNORED, ignored), (Step.MERGED, items != found), (Step.LEFT_OUT, left_out))
        }
        stays = ~(ignored | left_out)
        return inspections[stays], items[stays], changes

    def _states(self, records: RecordSet, inspections: np.ndarray, items: np.ndarray) -> np.ndarray:
        states = np.where(records.states == FAIL, PASS, records.states)
        was_tested = states == PASS
        for merged, members in self.members.items():
            # The merged item's attribute takes its members' defects, so its rate must count their passes too.
            if places := [ATTRIBUTES.index(member.attribute) for member in members if member.attribute]:
                states[was_tested[:, places].any(axis=1), ATTRIBUTES.index(merged.attribute)] = PASS
        attributes = self.attributes[items]
        states[inspections[attributes >= 0], attributes[attributes >= 0]] = FAIL
        states[:, [ATTRIBUTES.index(attribute) for attribute in self.options.attributes_left_out]] = NOT_TESTED
        return states

    def _unchecked(self, records: RecordSet) -> np.ndarray:
        """A merged item went unchecked only if all its members did."""
        targets = self.counts_as[records.listed_items]
        unchecked = np.zeros((len(records.inspections), len(self.listed_items)), dtype=bool, order="F")
        for column, item in enumerate(self.listed_items):
            unchecked[:, column] = records.unchecked[:, targets == item].all(axis=1)
        return np.packbits(unchecked, axis=1)


def _among(names: pd.Index, column: str, chosen: list[str]) -> np.ndarray:
    wanted = set(map(spaceless, map(Joins.of(column).present, chosen)))
    return np.array([spaceless(name) in wanted for name in names], dtype=bool)


def _merged(members: list[FoundItem]) -> FoundItem:
    """One item for the merged members. It takes the attribute of the most severe member that has one."""
    placed = max(members, key=lambda member: (bool(member.attribute), gravity(member)))
    return FoundItem(
        OWN_PREFIX + digest(" ".join(sorted(member.key for member in members))).hex(),
        placed.attribute,
        MERGED_MARK.join(member.name_en for member in members),
        MERGED_MARK.join(member.name_zh for member in members),
        max(member.severity for member in members),
        any(member.major_hazard for member in members),
    )
