"""A person's decisions about a hoist, each with its audit event."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from inspections.brakelogs.limits import DEFAULT_LIMITS, Bounds, Setup
from inspections.brakelogs.models import Adjustment, Hoist, LabelSpan, Limit
from mining.brakes.models import BrakeModel, active_model, model_name
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message, Refusal


@transaction.atomic
def activate(hoist: Hoist, model: BrakeModel | None, user: User | None) -> None:
    """Make this the hoist's model; None means the laboratory model. Logs are stale until diagnosed again."""
    hoist.lock()
    before = active_model(hoist)
    if before == model:
        return
    BrakeModel.objects.filter(active_for=hoist).update(active_for=None)
    if model and not BrakeModel.objects.filter(pk=model.pk).update(active_for=hoist):
        raise Refusal(Message("%(model)s has been deleted.", model=model.name))
    audit.record(
        user,
        "brakemodel.activate",
        Message("Hoist %(hoist)s now uses: %(model)s", hoist=hoist.name, model=model_name(model)),
        about=f"model:{hoist.pk}",
        before={"version": before and before.version},
        after={"version": model and model.version},
    )


@transaction.atomic
def configure(hoist: Hoist, limits: dict[str, Bounds], user: User) -> None:
    """Save a hoist's changed name and setup, and its limits. The logs are then stale until diagnosed again."""
    stored = Hoist(pk=hoist.pk, name=hoist.name)
    stored.lock()
    before = _settings(stored)
    hoist.save(update_fields=["name", "key", *Setup._fields])
    hoist.own_limits.all().delete()
    Limit.objects.bulk_create(
        Limit(hoist=hoist, feature=feature, **bounds._asdict())
        for feature, bounds in limits.items()
        if bounds != DEFAULT_LIMITS.get(feature, Bounds())
    )
    if (after := _settings(hoist)) != before:
        summary = Message("Changed the limits or setup of hoist %(hoist)s", hoist=hoist.name)
        audit.record(user, "hoist.configure", summary, about=f"hoist:{hoist.pk}", before=before, after=after)


def _settings(hoist: Hoist) -> dict[str, Any]:
    return {"name": hoist.name, **hoist.setup._asdict(), **hoist.limits}


@transaction.atomic
def add_hoist(hoist: Hoist, user: User) -> None:
    hoist.save()
    audit.record(user, "hoist.add", Message("Added hoist %(hoist)s", hoist=hoist.name))


@transaction.atomic
def mark_healthy(hoist: Hoist, start: datetime | None, end: datetime | None, user: User | None) -> None:
    """The period that drift is measured from. None for both removes it."""
    hoist.lock()
    before = _healthy_period(hoist)
    hoist.healthy_from, hoist.healthy_to = start, end
    hoist.save(update_fields=["healthy_from", "healthy_to"])
    summary = Message("Changed the healthy period of hoist %(hoist)s", hoist=hoist.name)
    audit.record(
        user, "hoist.healthy", summary, about=f"healthy:{hoist.pk}", before=before, after=_healthy_period(hoist)
    )


def _healthy_period(hoist: Hoist) -> dict[str, Any]:
    ends = filter(None, [hoist.healthy_from, hoist.healthy_to])
    return {"healthy": [f"{timezone.localtime(each):%Y-%m-%d %H:%M}" for each in ends]}


@transaction.atomic
def add_note(note: LabelSpan | Adjustment) -> None:
    """Save an engineer's note: a label for a span of readings, or a shoe adjustment."""
    note.save()
    audit.record(note.user, f"{note._meta.model_name}.add", Message("Recorded: %(note)s", note=note.title))


@transaction.atomic
def remove_note(note: LabelSpan | Adjustment, user: User) -> None:
    audit.record(user, f"{note._meta.model_name}.remove", Message("Removed: %(note)s", note=note.title))
    note.delete()
