"""Correcting a wrong log: withdraw, move, re-read or delete it. The hoist must then be diagnosed again."""

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet

from inspections.brakelogs.models import Hoist, LogUpload, SensorLog, StoredColumn
from mining.brakes.models import Diagnosis
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.files.storage import delete_on_commit, read_file, save_file
from qizhongjixie.messages import Message, Refusal


@transaction.atomic
def set_withdrawn(log: SensorLog, withdrawn: bool, user: User | None) -> None:
    _lock(log)
    if log.withdrawn == withdrawn:
        return
    if not withdrawn:
        _refuse_a_twin(log)
    log.withdrawn = withdrawn
    log.save(update_fields=["withdrawn"])
    _mark_timeline(log)
    if withdrawn:
        audit.record(user, "brakelog.withdraw", Message("Withdrew the brake log %(log)s", log=log.title))
    else:
        audit.record(user, "brakelog.restore", Message("Restored the brake log %(log)s", log=log.title))


@transaction.atomic
def move_log(log: SensorLog, target: Hoist, user: User) -> None:
    """Move a log to another hoist, with its labels and the acknowledgements of episodes that began in it."""
    from inspections.brakelogs.storing import set_era
    from mining.brakes.diagnosing import forget_diagnosis

    source = log.hoist
    _lock(log, target)
    if source == target:
        return
    _mark_timeline(log)
    log.hoist = target
    if not log.withdrawn:
        _refuse_a_twin(log)
    set_era(log, log.readings())
    log.save(update_fields=["hoist", "era"])
    log.uploads.update(hoist=target)
    log.acknowledgements.update(hoist=target)
    log.batches.all().delete()
    log.episodes.all().delete()
    forget_diagnosis(log)
    _mark_timeline(log)
    summary = Message(
        "Moved the brake log %(log)s from %(source)s to %(hoist)s", log=log.title, source=source.name, hoist=target.name
    )
    audit.record(user, "brakelog.move", summary)


@transaction.atomic
def delete_log(log: SensorLog, user: User) -> None:
    """Delete a log permanently. Acknowledgements of its episodes stay with the hoist."""
    _lock(log)
    _mark_timeline(log)
    summary = Message("Deleted the brake log %(log)s of hoist %(hoist)s", log=log.title, hoist=log.hoist.name)
    audit.record(user, "brakelog.delete", summary, before={"readings": log.size})
    doomed = SensorLog.objects.filter(pk=log.pk)
    delete_on_commit(files_of(doomed))
    doomed.delete()


def read_again(log: SensorLog, user: User) -> LogUpload:
    """Make a new upload from the log's file and answers. Importing that upload withdraws this log."""
    original = log.uploads.defer("preview").order_by("pk").first()
    if original is None:
        raise Refusal(Message("This log came as batches, so there is no file to read again."))
    file = save_file("brake-uploads", ContentFile(read_file(str(original.file))))
    return LogUpload.objects.create(
        hoist=log.hoist, name=original.name, file=file, answers=original.answers, replaces=log, user=user
    )


def files_of(logs: QuerySet[SensorLog]) -> list[str]:
    rows = [
        *LogUpload.objects.filter(log__in=logs).values_list("file"),
        *StoredColumn.objects.filter(log__in=logs).values_list("file"),
        *Diagnosis.objects.filter(log__in=logs).values_list("verdicts", "digest"),
    ]
    return [name for row in rows for name in row if name]


def _lock(log: SensorLog, *others: Hoist) -> None:
    hoist = log.hoist
    for each in sorted([hoist, *others], key=lambda each: each.pk):  # in one order, or two moves could deadlock
        each.lock()
    try:
        log.refresh_from_db(from_queryset=SensorLog.objects.filter(hoist=hoist))
    except SensorLog.DoesNotExist:
        raise Refusal(Message("The log has been moved or deleted meanwhile.")) from None
    log.hoist = hoist


def _refuse_a_twin(log: SensorLog) -> None:
    if log.name and (twin := log.twin()):
        raise Refusal(Message("The same readings are in use as %(log)s, and would count twice.", log=twin.title))


def _mark_timeline(log: SensorLog) -> None:
    from mining.brakes.timeline.updating import mark_log

    mark_log(log.hoist, log)
