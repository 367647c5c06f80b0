"""Guards against stale saves: the values that a hoist's form must have shown to be accepted."""

from functools import partial

from django.utils import timezone

from inspections.brakelogs.limits import Setup
from inspections.brakelogs.models import Hoist
from mining.brakes.models import BrakeModel, active_model
from qizhongjixie.accounts.stale import Shared, Values
from qizhongjixie.accounts.trail import details_of


def shared_settings(hoist: Hoist) -> Shared:
    def read() -> Values:
        stored = Hoist.objects.get(pk=hoist.pk)
        limits = {
            f"{side}:{feature}": bound
            for feature, bounds in stored.limits.items()
            for side, bound in bounds._asdict().items()
        }
        return {name: getattr(stored, name) for name in ("name", *Setup._fields)} | limits

    return Shared(f"hoist:{hoist.pk}", read, _copy_to_lock(hoist).lock)


def shared_healthy_period(hoist: Hoist) -> Shared:
    def read() -> Values:
        ends = Hoist.objects.values_list("healthy_from", "healthy_to").get(pk=hoist.pk)
        start, end = (each and f"{timezone.localtime(each):%Y-%m-%dT%H:%M:%S}" for each in ends)
        return {"start": start, "end": end}

    return Shared(f"healthy:{hoist.pk}", read, _copy_to_lock(hoist).lock)


def model_values(active: BrakeModel | None) -> Values:
    return {"version": active.version} if active else {}


def shared_model(hoist: Hoist) -> Shared:
    details = partial(details_of, "brakemodel")
    return Shared(f"model:{hoist.pk}", lambda: model_values(active_model(hoist)), _copy_to_lock(hoist).lock, details)


def _copy_to_lock(hoist: Hoist) -> Hoist:
    """A copy to lock, as locking reloads a hoist and would undo what a form has written into it."""
    return Hoist(pk=hoist.pk, name=hoist.name)
