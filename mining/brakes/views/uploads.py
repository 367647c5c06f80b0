from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from inspections.brakelogs.channels import QUANTITIES
from inspections.brakelogs.cleanup import discard
from inspections.brakelogs.models import Hoist, LogUpload
from mining.brakes import tasks
from mining.brakes.forms.logs import UploadForm
from mining.brakes.forms.preview import PreviewForm
from mining.brakes.views.common import render_tab
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.files.storage import save_file
from qizhongjixie.jobs.models import Queue
from qizhongjixie.messages import Message
from qizhongjixie.pages.paging import numbered_page


@needs(Ability.READ, to_change=Ability.UPLOAD)
def log_list(request: SignedInRequest, pk: int) -> HttpResponse:
    from mining.brakes.diagnosing import counts_of

    hoist = get_object_or_404(Hoist, pk=pk)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file = form.cleaned_data["file"]
        stored = save_file("brake-uploads", file)
        with transaction.atomic():
            upload = LogUpload.objects.create(hoist=hoist, name=file.name[:255], file=stored, user=request.user)
            return read_upload(request, upload, then_import=False)
    logs = hoist.logs.order_by("-moment", "-pk").prefetch_related("diagnosis")
    page = numbered_page(request, logs)
    rows = [(log, counts_of(log)) for log in page]
    waiting = hoist.uploads.filter(log=None, user=request.user).defer("preview").order_by("-pk")
    return render_tab(
        request, "logs", hoist, "logs", form=form, page=page, rows=rows, waiting=waiting, quantities=QUANTITIES.values()
    )


@needs(Ability.UPLOAD)
def preview(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(LogUpload, pk=pk)
    if not request.user.can_change(upload.user_id):
        raise PermissionDenied
    if upload.log:
        return redirect(upload.log)
    if "discard" in request.POST:
        discard(upload)
        return redirect("brakes:logs", upload.hoist_id)
    if upload.preview is None:
        if request.method == "POST":
            return read_upload(request, upload, then_import=False)
        return render_tab(request, "preview", upload.hoist, "logs", upload=upload)
    form = PreviewForm(request.POST if request.method == "POST" else None, upload)
    if form.saved_by(lambda: LogUpload.objects.filter(pk=pk).update(answers=form.answers.to_json())):
        return read_upload(request, upload, then_import="import" in request.POST)
    return render_tab(request, "preview", upload.hoist, "logs", upload=upload, preview=upload.preview, form=form)


def read_upload(request: SignedInRequest, upload: LogUpload, then_import: bool) -> HttpResponse:
    title = Message("Read the brake log %(file)s", file=upload.name)
    return redirect(
        tasks.read_log.enqueue(request.user, title, queue=Queue.SHORT, upload_id=upload.pk, then_import=then_import)
    )
