"""Putting a wrong log right."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from inspections.brakelogs.models import SensorLog
from mining.brakes import corrections, tasks
from mining.brakes.forms.logs import MoveForm
from mining.brakes.views.uploads import read_upload
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability


@needs(Ability.UPLOAD)
@require_POST
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    log = _own_log(request, pk)
    corrections.set_withdrawn(log, "restore" not in request.POST, request.user)
    tasks.diagnose_later(log.hoist, request.user)
    return redirect(log)


@needs(Ability.UPLOAD)
@require_POST
def move(request: SignedInRequest, pk: int) -> HttpResponse:
    log = _own_log(request, pk)
    source, form = log.hoist, MoveForm(request.POST, log)
    if not form.is_valid():
        messages.warning(request, _("Choose the hoist that the log belongs to."))
        return redirect(log)
    corrections.move_log(log, form.cleaned_data["hoist"], request.user)
    tasks.diagnose_later(source, request.user)
    return redirect(tasks.diagnose_later(log.hoist, request.user))


@needs(Ability.UPLOAD)
@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    log = _own_log(request, pk)
    corrections.delete_log(log, request.user)
    tasks.diagnose_later(log.hoist, request.user)
    messages.success(request, _("The log has been deleted."))
    return redirect("brakes:logs", log.hoist_id)


@needs(Ability.UPLOAD)
@require_POST
def read_again(request: SignedInRequest, pk: int) -> HttpResponse:
    return read_upload(request, corrections.read_again(_own_log(request, pk), request.user), then_import=False)


def _own_log(request: SignedInRequest, pk: int) -> SensorLog:
    log = get_object_or_404(SensorLog, pk=pk)
    if not request.user.can_change(log.user_id):
        raise PermissionDenied
    return log
