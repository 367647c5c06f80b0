"""A person's decisions about a hoist, each with its audit event."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from inspections.brakelogs.limits import DEFAULT_LIMITS, Bounds, Setup
from inspections.brakelogs.models import Adjustment, Hoist, LabelSpan, Limit, SensorLog
from mining.brakes.models import BrakeModel, Episode, active_model, model_name
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message, Refusal


@transaction.atomic
def activate(hoist: Hoist, model: BrakeModel | None, user: User | None) -> None:
    """None goes back to the laboratory model. The logs are then stale until diagnosed again."""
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
        before={"version": before and before.version},
        after={"version": model and model.version},
    )


@transaction.atomic
def acknowledge(hoist: Hoist, ids: list[int], note: str, user: User) -> int:
    waiting = list(episodes_of(hoist, only_open=True).filter(pk__in=ids))
    if waiting:
        chosen = Episode.objects.filter(pk__in=[episode.pk for episode in waiting])
        chosen.update(acknowledged_by=user, acknowledged_at=timezone.now(), note=note)
        summary = Message(
            "Acknowledged on hoist %(hoist)s: %(episodes)s", hoist=hoist.name, episodes=[each.title for each in waiting]
        )
        audit.record(user, "episode.acknowledge", summary, after={"note": note})
    return len(waiting)


def episodes_of(hoist: Hoist, *, only_open: bool) -> QuerySet[Episode]:
    episodes = open_episodes() if only_open else Episode.objects.filter(log__withdrawn=False)
    return episodes.filter(log__hoist=hoist).select_related("log", "acknowledged_by")


def open_episodes() -> QuerySet[Episode]:
    return Episode.objects.filter(log__withdrawn=False, acknowledged_at=None)


@transaction.atomic
def configure(hoist: Hoist, limits: dict[str, Bounds], user: User) -> None:
    """Save a hoist's changed name and setup, and its limits. The logs are then stale until diagnosed again."""
    hoist.lock()
    before = _settings(Hoist.objects.get(pk=hoist.pk))
    hoist.save(update_fields=["name", "key", *Setup._fields])
    hoist.own_limits.all().delete()
    Limit.objects.bulk_create(
        Limit(hoist=hoist, feature=feature, **bounds._asdict())
        for feature, bounds in limits.items()
        if bounds != DEFAULT_LIMITS.get(feature, Bounds())
    )
    if (after := _settings(hoist)) != before:
        summary = Message("Changed the limits or setup of hoist %(hoist)s", hoist=hoist.name)
        audit.record(user, "hoist.configure", summary, before=before, after=after)


def _settings(hoist: Hoist) -> dict[str, Any]:
    return {"name": hoist.name, **hoist.setup._asdict(), **hoist.limits}


@transaction.atomic
def add_hoist(hoist: Hoist, user: User) -> None:
    hoist.save()
    audit.record(user, "hoist.add", Message("Added hoist %(hoist)s", hoist=hoist.name))


@transaction.atomic
def set_withdrawn(log: SensorLog, withdrawn: bool, user: User) -> None:
    log.hoist.lock()
    if not withdrawn and log.name and (twin := log.twin()):
        raise Refusal(Message("The same readings are in use as %(log)s, and would count twice.", log=twin.title))
    if not SensorLog.objects.filter(pk=log.pk).exclude(withdrawn=withdrawn).update(withdrawn=withdrawn):
        return
    if withdrawn:
        audit.record(user, "brakelog.withdraw", Message("Withdrew the brake log %(log)s", log=log.title))
    else:
        audit.record(user, "brakelog.restore", Message("Restored the brake log %(log)s", log=log.title))


@transaction.atomic
def add_note(note: LabelSpan | Adjustment) -> None:
    """Save what an engineer knows and the sensors do not: a span's label, or an adjustment."""
    note.save()
    audit.record(note.user, f"{note._meta.model_name}.add", Message("Recorded: %(note)s", note=note.title))


@transaction.atomic
def remove_note(note: LabelSpan | Adjustment, user: User) -> None:
    audit.record(user, f"{note._meta.model_name}.remove", Message("Removed: %(note)s", note=note.title))
    note.delete()
