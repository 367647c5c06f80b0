"""Finds the stored inspections behind rows of the fleet's table."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from inspections.models import Inspection
from mining.fleet.rates.scope import Scope
from mining.signals.models import Signal

if TYPE_CHECKING:
    from mining.fleet.rates.table import InspectionTable


def among(rows: QuerySet, ids: Iterable[int]) -> Any:
    """The ids are written into the statement, as there can be more of them than SQLite takes parameters."""
    return rows.filter(pk__in=RawSQL(", ".join(str(int(pk)) for pk in ids) or "NULL", ()))


def inspections_of(signal: Signal, table: "InspectionTable", *, found_only: bool = True) -> tuple[Any, int]:
    """Those that found the item, or all that tested it, and how many they are."""
    from mining.fleet.rates.comparable import recording_of

    rows = table.in_scope(Scope(signal.first_day, None, signal.group))
    outcome = recording_of(table).outcome(signal.item_key).among(rows)
    ids = table.rows["id"].to_numpy()[outcome.found if found_only else outcome.tested].tolist()
    return among(Inspection.objects.all(), ids), len(ids)
