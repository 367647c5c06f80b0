"""Storing a full refresh's cranes and open defects. Only rows that differ are written, as each has many indexes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import pandas as pd
from django.db.models import Model, Q, QuerySet

from inspections.frames.columns import as_stored
from inspections.search.models import cranes_written
from mining.fleet.inspect_next.order import note_signs
from mining.fleet.models import CraneState, OpenDefect
from mining.fleet.refresh.some_cranes import FORECAST_FIELDS
from mining.reliability.models import CraneReliability, Watch
from mining.wear.models import WearLine
from qizhongjixie.database.bulk import in_parts, insert_columns, read_batches, storable, update_rows


class DatabaseRows(NamedTuple):
    """A frame's rows as the database's driver takes and gives them."""

    fields: list[str]
    rows: list[tuple]

    @classmethod
    def of(cls, table: pd.DataFrame) -> "DatabaseRows":
        return cls(list(table.columns), list(zip(*(storable(each).tolist() for _, each in table.items()), strict=True)))


class CraneRows(NamedTuple):
    """The rows of all cranes in an id range. `states` start with `id`, and `defects` with `crane`."""

    states: DatabaseRows
    defects: DatabaseRows

    @classmethod
    def of(cls, states: pd.DataFrame, defects: pd.DataFrame, forecast: pd.DataFrame) -> "CraneRows":
        """From `crane_rows`, and `FORECAST_FIELDS` by id."""
        states = states.set_index("id").join(forecast).sort_index().rename_axis("id").reset_index()
        return cls(DatabaseRows.of(states), DatabaseRows.of(defects.sort_values("crane", kind="stable")))


class Difference(NamedTuple):
    """The deletes, inserts and forecast updates that turn the stored rows into the derived ones."""

    model: type[Model]
    doomed: list[int]
    new: DatabaseRows
    reforecast: Sequence[tuple] = ()

    def store(self) -> None:
        """Inside `changing_fleet`."""
        for part in in_parts(self.doomed):
            self.model._default_manager.filter(pk__in=part).delete()
        if self.new.rows:
            insert_columns(self.model, dict(zip(self.new.fields, zip(*self.new.rows, strict=True), strict=True)))
        if self.model is CraneState:
            update_rows(CraneState, FORECAST_FIELDS, self.reforecast)
            cranes_written([*self.doomed, *(row[0] for row in self.new.rows)])


def differences(parts: Iterable[CraneRows]) -> Iterator[Difference]:
    """The changes that make the tables hold exactly these rows. `parts` must be in order of crane id."""
    last, alone = 0, []
    for states, defects in parts:
        first, last = last + 1, states.rows[-1][0] if states.rows else last
        yield _of_states(states, CraneState.objects.filter(pk__range=(first, last)))
        named = defects._replace(rows=[row for row in defects.rows if row[0]])
        yield _of_defects(named, OpenDefect.objects.filter(crane__gte=first, crane__lte=last))
        alone += [row for row in defects.rows if not row[0]]
    alone.sort(key=itemgetter(defects.fields.index("inspection")))
    yield _of_states(states._replace(rows=[]), CraneState.objects.filter(pk__gt=last))
    yield _of_defects(defects._replace(rows=alone), OpenDefect.objects.filter(Q(crane=None) | Q(crane__gt=last)))


def store_signs() -> None:
    """Copy the new wear and reliability figures onto the cranes, as unchanged rows still hold the old ones."""
    signed: dict[str, QuerySet[Any, Any]] = {
        "worn_on": WearLine.objects.values("crane_id"),
        "watched_until": Watch.objects.values("crane_id"),
        "breakdown_risk": CraneReliability.objects.values("pk"),
    }
    for field, cranes in signed.items():
        CraneState.objects.filter(**{f"{field}__isnull": False}).exclude(pk__in=cranes).update(**{field: None})
    note_signs(CraneState.objects.all())


def _of_states(derived: DatabaseRows, rows: QuerySet) -> Difference:
    stored = {row[0]: row for batch in read_batches(rows, as_stored(CraneState, derived.fields[1:])) for row in batch}
    own, new, doomed, reforecast = len(derived.fields) - len(FORECAST_FIELDS), [], [], []
    for row in derived.rows:
        old = stored.pop(row[0], None)
        if old is None or old[:own] != row[:own]:
            new.append(row)
            doomed += [row[0]] if old else []
        elif old != row:
            reforecast.append((row[0], *row[own:]))
    return Difference(CraneState, [*doomed, *stored], derived._replace(rows=new), reforecast)


def _of_defects(derived: DatabaseRows, rows: QuerySet) -> Difference:
    """The changes to `OpenDefect`. A crane's defects are replaced together, so that their ids stay in order."""
    stored, wanted = defaultdict(list), defaultdict(list)
    # Sorted here, so that the database is free to go by the index of cranes.
    for row in sorted(rows.values_list("pk", *as_stored(OpenDefect, derived.fields))):
        stored[row[1]].append(row)
    for row in derived.rows:
        wanted[row[0]].append(row)
    same = {crane for crane, own in wanted.items() if own == [row[1:] for row in stored.get(crane, ())]}
    doomed = [row[0] for crane, own in stored.items() if crane not in same for row in own]
    return Difference(OpenDefect, doomed, derived._replace(rows=[row for row in derived.rows if row[0] not in same]))
