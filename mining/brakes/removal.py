"""Delete a hoist or one of its models, for good."""

from django.db import transaction

from inspections.brakelogs.models import Hoist
from mining.brakes.corrections import files_of
from mining.brakes.criteria import Basis
from mining.brakes.models import BrakeModel, Section, Timeline, active_model
from mining.trees.models import TreeRun
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.files.storage import delete_on_commit
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Message, Refusal


@transaction.atomic
def delete_hoist(hoist: Hoist, typed_name: str, user: User) -> None:
    """With its withdrawn logs and its models. No log may be in use, and the name must be typed to confirm."""
    hoist.lock()
    if in_use := hoist.logs.current().count():
        raise Refusal(Message("Logs of this hoist that are in use: %(count)s. Withdraw them first.", count=in_use))
    if Hoist.key_for(typed_name) != hoist.key:
        raise Refusal(Message("Nothing was deleted. To confirm, give the hoist's name: %(hoist)s", hoist=hoist.name))
    runs = list(hoist.brake_models.values_list("run", flat=True))
    before = {"name": hoist.name, "logs": hoist.logs.count(), "models": len(runs)}
    audit.record(user, "hoist.delete", Message("Deleted hoist %(hoist)s", hoist=hoist.name), before=before)
    delete_on_commit(_files_of(hoist))
    hoist.delete()
    TreeRun.objects.filter(pk__in=runs).delete()


def _files_of(hoist: Hoist) -> list[str]:
    return [
        *files_of(hoist.logs.all()),
        *hoist.uploads.filter(log=None).values_list("file", flat=True),
        *hoist.pretreatments.values_list("file", flat=True),
        *Timeline.objects.filter(hoist=hoist).exclude(figures="").values_list("figures", flat=True),
        *Section.objects.filter(timeline__hoist=hoist).values_list("figures", flat=True),
    ]


def delete_model(model: BrakeModel, user: User | None, progress: Progress = SILENT) -> None:
    """Delete a model. Logs that it diagnosed, even withdrawn ones, are first diagnosed by the active model."""
    from mining.brakes.diagnosing import diagnose_logs

    hoist = model.hoist
    _check_unused(model)
    diagnose_logs(list(hoist.logs.filter(diagnosis__model=model)), Basis.of(hoist), progress)
    with progress.publishing():
        hoist.lock()
        _check_unused(model)
        if model.diagnoses.exists():
            raise Refusal(Message("The hoist changed meanwhile, so the model was kept. Try again."))
        summary = Message("Deleted from hoist %(hoist)s: %(model)s", hoist=hoist.name, model=model.name)
        audit.record(user, "brakemodel.delete", summary, before=model.run.options)
        model.delete()
        model.run.delete()


def _check_unused(model: BrakeModel) -> None:
    if active_model(model.hoist) == model:
        raise Refusal(Message("This model is in use. Choose another before you delete it."))
