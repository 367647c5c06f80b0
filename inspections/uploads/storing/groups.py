"""What a file's kept columns say of its records.

They are no part of a version's content: a row that only adds its district repeats the stored inspection. Each row
keeps what it states, and `regrouping.py` gives the inspection the latest word on each grouping.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from inspections.groups.headings import KeptColumn, match_columns
from inspections.groups.names import INSPECTOR, members
from inspections.groups.value_ids import decoded, encoded
from inspections.keys import SEPARATOR
from inspections.lookup import texts_with
from inspections.models import Inspection, Upload
from inspections.reader.executor.groups import per_inspection
from inspections.reader.records import GROUP_PREFIX
from inspections.tabular.text import spaceless
from inspections.uploads.storing.hashing import by_distinct


@dataclass(frozen=True)
class Groups:
    """`columns` have a value for each row of the file. The masks mark the rows whose stored inspection `gains` a value,
    and those that put another in the place of one. `without_room` are the headings that are not kept. `replaced`
    has, by grouping and then by position, the values that go.
    """

    columns: list[KeptColumn]
    gains: np.ndarray
    differs: np.ndarray
    without_room: list[str] = field(default_factory=list)
    replaced: dict[str, pd.Series] = field(default_factory=dict)

    def differences(self, position: int) -> list[list[str]]:
        """Each is the name of a column in `Records`, the stored value and the file's."""
        return [
            [name if name == INSPECTOR else GROUP_PREFIX + name, self.replaced[name][position], column.cells[position]]
            for column in (self.columns if self.differs[position] else ())
            if position in self.replaced.get(name := column.grouping.name, ())
        ]

    def store(self) -> np.ndarray:
        """Each row's `stated_ids`. Call it inside `changing_records`."""
        for column in self.columns:
            for grouping in (column.grouping, *column.aliases):
                if not grouping.records:
                    grouping.save(update_fields=["meaning"] if grouping.pk else None)
        return encoded({column.grouping: column.cells for column in self.columns}, len(self.gains))


def plan_groups(
    rows: pd.DataFrame, identity: np.ndarray, stored_id: np.ndarray, *, repeats: np.ndarray, outranked: np.ndarray
) -> Groups:
    """The masks are `same` and `outranked` of the import's plan, and `stored_id` is 0 for a new or duplicate row."""
    columns, without_room = match_columns(rows)
    groups = Groups(columns, np.zeros(len(rows), bool), np.zeros(len(rows), bool), without_room)
    if not columns:
        return groups
    owners, distinct = pd.factorize(identity)
    for column in columns if len(distinct) < len(rows) else ():  # duplicate rows pool their values
        column.cells = per_inspection(column.grouping.name, column.cells, owners, len(distinct)).take(owners)
    if len(known := np.flatnonzero(stored_id)):
        _compare(groups, known, identity[known])
        typed = Inspection.objects.filter(upload__in=Upload.objects.filter(checksum=""))
        is_typed = np.isin(identity, list(typed.current().values_list("identity", flat=True)))
        groups.differs[outranked | (repeats & is_typed)] = False
    return groups


def _compare(groups: Groups, positions: np.ndarray, identities: np.ndarray) -> None:
    current = texts_with(Inspection.objects.current(), "identity", identities, "group_ids").set_index("identity")
    is_current = np.isin(identities, current.index)
    positions, texts = positions[is_current], current["group_ids"].loc[identities[is_current]]
    used = [column for column in groups.columns if column.grouping.is_used]
    stored = decoded(texts, [column.grouping for column in used if column.grouping.pk])
    for column in used:
        name, cells = column.grouping.name, column.cells.take(positions)
        was_stated = stored[name].notna().to_numpy() if name in stored else np.zeros(len(texts), bool)
        groups.gains[positions] |= cells.filled & ~was_stated
        if (both := cells.filled & was_stated).any():
            old, new = (_keys(name, side) for side in (stored[name][both], pd.Series(cells.take(both).cells())))
            groups.differs[positions[both]] |= old != new
            groups.replaced[name] = stored[name][both].set_axis(positions[both])[old != new]


def _keys(grouping: str, values: pd.Series) -> np.ndarray:
    return by_distinct(values, lambda value: SEPARATOR.join(sorted(map(spaceless, members(grouping, value)))))
