"""Finding the defects that people have closed, whatever has happened to their records since."""

from collections.abc import Collection
from typing import Any

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.items import item_of
from inspections.models import Inspection, Upload
from mining.reports.models import Closure
from qizhongjixie.bulk import MOST_PARAMETERS


def closures_in_force(identities: Collection[int]) -> dict[tuple[int, str], Closure]:
    """At least these inspections' closures, by the inspection's identity and the item's key."""
    corrected = _corrected_identities()
    closures = Closure.objects.select_related("phrase", "user").order_by("pk")
    if len(identities) + len(corrected) <= MOST_PARAMETERS:
        closures = closures.filter(identity__in=[*identities, *corrected])
    catalogue = current_catalogue()
    in_force: dict[tuple[int, str], Closure] = {}
    for closure in closures:
        key = item_of(closure.phrase, catalogue).key
        identity: int | None = closure.identity
        while identity is not None and in_force.get((identity, key)) != closure:
            in_force[identity, key] = closure
            identity = corrected.get(identity)
    return in_force


def closure_of(inspection: Inspection, phrase: Phrase) -> Closure | None:
    return closures_in_force([inspection.identity]).get((inspection.identity, item_key(phrase)))


def item_key(phrase: Phrase) -> str:
    return item_of(phrase, current_catalogue()).key


def _corrected_identities() -> dict[Any, int]:
    """What each inspection became when its report number, crane or date was corrected."""
    corrections = Upload.objects.filter(retracts__isnull=False, status=Upload.Status.IMPORTED)
    versions = Inspection.objects.filter(upload__in=corrections).order_by("pk")
    return dict(versions.values_list("upload__retracts", "identity"))
