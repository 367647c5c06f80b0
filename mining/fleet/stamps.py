"""Guards against stale saves: the values that a crane's or defect's form must have shown to be accepted."""

from collections.abc import Callable
from functools import partial

from inspections.catalogue.models import Phrase
from inspections.models import Equipment, Inspection
from mining.fleet.cranes.intervals import Intervals, type_key
from mining.fleet.models import Closure, FleetState
from qizhongjixie.accounts.stale import Shared, Values, row_lock
from qizhongjixie.accounts.trail import details_of


def shared_crane_interval(crane: Equipment) -> Shared:
    return _shared(f"interval:{crane.pk}", lambda: {"months": Intervals().by_crane.get(crane.pk)})


def shared_type_interval(equipment_type: str) -> Shared:
    key = type_key(equipment_type)
    return _shared(f"type interval:{key}", lambda: {"months": Intervals().by_type.get(key)})


def shared_retirement(crane: Equipment) -> Shared:
    """The key is not the form field's name, because that field starts at today and not at the stored value."""
    return Shared(
        f"retirement:{crane.pk}",
        lambda: {"retired": Equipment.objects.get(pk=crane.pk).retired_on},
        row_lock(FleetState),
        lambda: {"retired": details_of("crane")["retired_on"]},
    )


def closure_values(closure: Closure | None) -> Values:
    return {name: getattr(closure, name) for name in ("closed_on", "person", "note")} if closure else {}


def shared_closure(inspection: Inspection, phrase: Phrase) -> Shared:
    from mining.fleet.cranes.history import sighting_of, sightings_like

    def read() -> Values:
        sighting = sighting_of(phrase, sightings_like(inspection, phrase))
        return closure_values(sighting.closure if sighting else None)

    # The closure itself says who closed the defect.
    return _shared("", read)


def _shared(about: str, read: Callable[[], Values]) -> Shared:
    return Shared(about, read, row_lock(FleetState), partial(details_of, "crane"))
