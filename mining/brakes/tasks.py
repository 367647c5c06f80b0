from django.urls import reverse

from inspections.brakelogs.cleanup import discard
from inspections.brakelogs.models import Hoist, LogUpload
from mining.brakes import removal
from mining.brakes.models import BrakeModel, Pretreatment
from mining.brakes.training.options import PretreatOptions, TrainOptions
from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.models import Job
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.jobs.queueing import JobTask
from qizhongjixie.messages import Message, Refusal


@JobTask
def read_log(progress: Progress, user: User | None, *, upload_id: int, then_import: bool) -> str:
    """Read an upload. Returns its preview's URL, or the log's if `then_import` and there are no questions."""
    from inspections.brakelogs.previewing import is_as_previewed, read_upload
    from mining.brakes.importing import import_log
    from mining.brakes.timeline.updating import catch_up

    upload = LogUpload.objects.get(pk=upload_id)
    if upload.log:
        catch_up(upload.hoist, progress)  # an earlier try may have stopped after storing it
        return upload.log.get_absolute_url()
    progress.part(0, 0.6, Message("Reading %(file)s", file=upload.name))
    previewed = upload.preview
    try:
        found = read_upload(upload)
    except Refusal:
        if previewed is None:
            discard(upload)
        raise
    if then_import and found.readings and is_as_previewed(found, previewed):
        return import_log(upload, found, user, progress.part(0.6, 1))[0].get_absolute_url()
    with progress.publishing():
        upload.save(update_fields=["headings", "preview"])
    return upload.get_absolute_url()


@JobTask
def diagnose_hoist(progress: Progress, user: User | None, *, hoist_id: int) -> str:
    from mining.brakes.diagnosing import diagnose_again

    hoist = Hoist.objects.get(pk=hoist_id)
    diagnose_again(hoist, progress)
    return hoist.get_absolute_url()


def diagnose_later(hoist: Hoist, user: User | None) -> Job:
    title = Message("Diagnose the logs of hoist %(hoist)s", hoist=hoist.name)
    return diagnose_hoist.enqueue(user, title, hoist_id=hoist.pk)


def ensure_diagnosis(hoist: Hoist, user: User | None) -> None:
    """Queue a new diagnosis of the hoist, unless one is already queued or running."""
    if {"hoist_id": hoist.pk} not in diagnose_hoist.unfinished().values_list("arguments", flat=True):
        diagnose_later(hoist, user)


@JobTask
def pretreat_logs(progress: Progress, user: User | None, *, hoist_id: int, options: dict) -> str:
    from mining.brakes.training.pretreating import pretreat

    return pretreat(Hoist.objects.get(pk=hoist_id), PretreatOptions(**options), user, progress).get_absolute_url()


@JobTask
def train_model(progress: Progress, user: User | None, *, pretreatment_id: int, options: dict) -> str:
    from mining.brakes.training.versions import train

    return train(
        Pretreatment.objects.get(pk=pretreatment_id), TrainOptions(**options), user, progress
    ).get_absolute_url()


@JobTask
def delete_model(progress: Progress, user: User | None, *, hoist_id: int, model_id: int) -> str:
    if model := BrakeModel.objects.filter(pk=model_id).first():
        removal.delete_model(model, user, progress)
    return reverse("brakes:models", args=[hoist_id])
