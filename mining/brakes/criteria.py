"""The model, limits and setup by which a hoist's readings are currently judged."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from django.db.models import QuerySet

from inspections.brakelogs.limits import Bounds, Setup
from inspections.brakelogs.models import Hoist, SensorLog, digest
from mining.brakes.diagnosis.rulebook import Rulebook
from mining.brakes.models import BrakeModel, Timeline, active_model, rulebook_of

METHOD = 2  # raise it when judging changes, and every hoist is judged again


@dataclass(frozen=True)
class Basis:
    model: BrakeModel | None
    limits: dict[str, Bounds]
    setup: Setup

    @classmethod
    def of(cls, hoist: Hoist) -> Self:
        return cls(active_model(hoist), hoist.limits, hoist.setup)

    @classmethod
    def of_each(cls, hoists: Iterable[Hoist]) -> dict[int, Self]:
        active = {model.active_for_id: model for model in BrakeModel.objects.exclude(active_for=None)}
        return {hoist.pk: cls(active.get(hoist.pk), hoist.limits, hoist.setup) for hoist in hoists}

    @property
    def rulebook(self) -> Rulebook:
        return rulebook_of(self.model)

    @cached_property
    def key(self) -> str:
        return digest(METHOD, self.model and self.model.pk, sorted(self.limits.items()), self.setup)


def stale_logs(hoist: Hoist, basis: Basis) -> QuerySet[SensorLog]:
    return hoist.logs.current().exclude(diagnosis__basis=basis.key)


def is_stale(hoist: Hoist, basis: Basis) -> bool:
    """Whether its state or episodes may be out of date."""
    if stale_logs(hoist, basis).filter(dated=False).exists():
        return True
    stored = Timeline.objects.filter(hoist=hoist).values_list("basis", "stale_from").first()
    return stored != (basis.key, None) if stored else hoist.logs.current().filter(dated=True).exists()
