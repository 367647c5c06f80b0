"""Snapshots of closures, retirements and intervals, to find those that people changed during a full refresh."""

from typing import NamedTuple

from django.db.models.functions import Coalesce

from inspections.models import Equipment, Inspection
from mining.fleet.defects.closures import later_identities
from mining.fleet.models import Closure, CraneInterval, FleetState, TypeInterval
from mining.fleet.refresh.some_cranes import note_signs_of, replace_rows, results_in
from mining.reliability.models import CraneReliability
from qizhongjixie.database.bulk import in_parts


class DecisionSnapshot(NamedTuple):
    """The decisions at one moment. Each tuple starts with the id or key of the thing decided on."""

    closures: set[tuple]
    retirements: set[tuple]
    crane_intervals: set[tuple]
    type_intervals: set[tuple]

    @classmethod
    def now(cls) -> "DecisionSnapshot":
        return cls(
            set(Closure.objects.values_list("identity", "phrase", "closed_on", "was_alone")),
            set(Equipment.objects.exclude(retired_on=None).values_list("pk", "retired_on")),
            set(CraneInterval.objects.values_list("crane", "months")),
            set(TypeInterval.objects.values_list("key", "months")),
        )

    def since(self, earlier: "DecisionSnapshot") -> "DecisionSnapshot":
        """The decisions that were made or undone since `earlier`."""
        return DecisionSnapshot(*(now ^ then for now, then in zip(self, earlier, strict=True)))


def show_decided(fleet: FleetState, decided: DecisionSnapshot) -> None:
    """Refresh the cranes that these decisions affect, ignoring type intervals. Call it inside `changing_fleet`."""
    codes, alone = {row[0] for row in decided.retirements | decided.crane_intervals}, []
    for part in in_parts(list(later_identities({row[0] for row in decided.closures}))):
        closed = list(Inspection.objects.current().filter(identity__in=part).values_list("pk", "equipment"))
        codes |= {code for _, code in closed if code}
        alone += [pk for pk, code in closed if not code]
    cranes = Equipment.objects.values_list(Coalesce("merged_into", "pk"), flat=True)
    ids = sorted({pk for part in in_parts(list(codes)) for pk in cranes.filter(pk__in=part)})
    if ids or alone:
        replace_rows(fleet, results_in(fleet, ids, alone), ids, alone, forecast_of=ids)
        note_signs_of(ids)
    retired = in_parts([row[0] for row in decided.retirements])
    if any(CraneReliability.objects.filter(pk__in=part).exists() for part in retired):
        fleet.version = 0  # a time at risk has changed, and with that the whole fleet's reliability
