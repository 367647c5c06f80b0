from typing import Any
from uuid import UUID, uuid4

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_list_or_404, get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from inspections.catalogue.review.queue import waiting_phrases
from inspections.language.record_kinds import RecordKind
from inspections.models import READER, Inspection, Understanding, Upload, Withdrawal
from inspections.reader.answers import SheetAnswers
from inspections.reader.preview.summary import Preview
from inspections.records.families import INSPECTION
from inspections.tabular.limits import LARGEST_FILE, MEGABYTE
from inspections.uploads import drafts, service
from inspections.uploads.preview import page
from inspections.uploads.preview.answers import answer_values
from inspections.uploads.preview.drawings import Position
from inspections.uploads.preview.form import CorrectionsForm, PositionForm
from inspections.uploads.preview.shown_rows import is_drawn
from inspections.uploads.preview.stamps import shared_answers
from inspections.uploads.unregistered import unregistered_cranes
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.accounts.stale import Stale
from qizhongjixie.jobs.models import Job
from qizhongjixie.messages import Refusal
from qizhongjixie.pages.paging import key_page
from qizhongjixie.translations import say

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def _listed() -> QuerySet[Upload]:
    heavy = (f"understanding__{name}" for name in ("preview", "changes", "findings", "effects", "summary", "tabs"))
    return Upload.objects.select_related("user", "job", "understanding").defer(*heavy)


def _older() -> QuerySet[Upload]:
    return _listed().filter(status=Upload.Status.IMPORTED, reader__lt=READER).exclude(checksum="")


def _own(request: SignedInRequest, pk: int) -> Upload:
    upload = get_object_or_404(Upload, pk=pk)
    if not request.user.can_change(upload.user_id):
        raise PermissionDenied
    return upload


def _with_cells(request: SignedInRequest, pk: int) -> Upload:
    upload = get_object_or_404(Upload, pk=pk)
    if not upload.shows_cells_to(request.user):
        raise PermissionDenied
    return upload


@needs(Ability.READ, to_change=Ability.UPLOAD)
def upload_list(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        return _receive(request)
    context = {"page": key_page(request, _listed()), "limit": LARGEST_FILE // MEGABYTE, "older": _older().count()}
    return render(request, "uploads/list.html", context)


def _receive(request: SignedInRequest) -> HttpResponse:
    files, batch, jobs = request.FILES.getlist("files"), uuid4(), []
    if not files:
        messages.error(request, _("Choose at least one file."))
    for file in files:
        try:
            upload = service.receive(file, request.user, batch)
        except Refusal as refusal:
            messages.error(request, say(refusal.message))
            continue
        if upload.status == Upload.Status.DRAFT:
            jobs.append(service.start_first_preview(upload, request.user))
            continue
        if upload.has_older_reading and upload.file and request.user.can_change(upload.user_id):
            jobs.append(service.start_rereading(upload, request.user, batch))  # it may now yield more
            continue
        messages.info(request, _("%(file)s has been imported already, so nothing was added.") % {"file": file.name})
        if len(files) == 1:
            return redirect(upload)
    if len(jobs) == 1:
        return redirect(jobs[0])
    return redirect("uploads:batch", batch) if jobs else redirect("uploads:list")


@needs(Ability.READ, to_change=Ability.UPLOAD)
def batch_page(request: SignedInRequest, batch: UUID) -> HttpResponse:
    """Files that were chosen together. Those that raise no question are imported with one click."""
    uploads = get_list_or_404(_listed().order_by("pk"), batch=batch)
    ready = [upload for upload in uploads if page.is_ready(upload) and request.user.can_change(upload.user_id)]
    if request.method == "POST":
        for upload in ready:
            service.start_import(upload, request.user)
        return redirect(request.path)
    busy = any(upload.job and not upload.job.is_finished for upload in uploads)
    is_imported = any(each.status == Upload.Status.IMPORTED and INSPECTION in each.families for each in uploads)
    context = {"uploads": uploads, "ready": ready, "busy": busy, "is_imported": is_imported}
    return render(request, "uploads/batch.html", context)


@needs(Ability.READ, to_change=Ability.UPLOAD)
def upload_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = _own(request, pk) if request.method == "POST" else get_object_or_404(Upload, pk=pk)
    is_draft = upload.status == Upload.Status.DRAFT
    if is_draft and upload.job and not upload.job.is_finished:
        if request.method == "POST" and upload.job.user_id != request.user.pk:
            messages.error(request, _("Nothing was saved, as someone else is having this file read or imported."))
        return redirect(upload.job)
    shows_cells = upload.shows_cells_to(request.user)
    understood = Understanding.objects.filter(upload=upload).first() if shows_cells else None
    context: dict[str, Any] = {
        "upload": upload,
        "shows_cells": shows_cells,
        "stored_answers": answer_values(SheetAnswers.from_json(upload.answers)) if is_draft else {},
        "may_change": request.user.can(Ability.UPLOAD) and request.user.can_change(upload.user_id),
        "in_batch": upload.batch and Upload.objects.filter(batch=upload.batch).exclude(pk=pk).exists(),
        "withdrawals": _withdrawals(upload),
        "to_review": not is_draft and INSPECTION in upload.families and waiting_phrases().exists(),
        "unregistered": upload.status == Upload.Status.IMPORTED and unregistered_cranes([upload]),
    }
    if understood:
        preview, given = Preview.from_json(understood.preview), SheetAnswers.from_json(upload.answers)
        form = CorrectionsForm(request.POST if is_draft and request.method == "POST" else None, preview, given)
        at = PositionForm(request.GET).position()
        if is_draft:
            context["stored_answers"] = form.shown_values()
            form.edits(shared_answers(upload), context["stored_answers"])
        if form.is_valid():
            try:
                with form.saving():
                    return redirect(_go_on(request, upload, preview, form, at))
            except Stale as stale:
                form.add_error(None, say(stale.message))
        context |= page.context_of(upload, understood, preview, form, at) | {
            "editable": is_draft and context["may_change"],
            "is_quick": service.is_quick(upload),
            "twin": is_draft and upload.imported_twin(),
        }
    return render(request, "uploads/detail.html", context)


def _withdrawals(upload: Upload) -> QuerySet[Withdrawal]:
    """Uses a subquery: with a join, the database would look for a withdrawal of each of the upload's records."""
    source = Subquery(Inspection.objects.filter(pk=OuterRef("inspection")).values("upload"))
    return Withdrawal.objects.alias(source=source).filter(source=upload.pk).select_related("inspection").order_by("pk")


def _go_on(request: SignedInRequest, upload: Upload, preview: Preview, form: CorrectionsForm, at: Position) -> Job:
    """A correction is always shown before it is stored, whichever button sent it."""
    answers = form.answers()
    if "forget" in request.POST:
        return service.forget_answers(upload, request.user)
    if "import" in request.POST and preview.ready and answers == form.given:
        return service.start_import(upload, request.user)
    return service.start_preview(upload, request.user, answers, at)


@needs(Ability.READ)
@require_POST
def go_to_row(request: SignedInRequest, pk: int) -> HttpResponse:
    """Rows that are not drawn yet take a job, which reads the file again."""
    upload, at = _with_cells(request, pk), PositionForm(request.POST).position()
    understood = get_object_or_404(Understanding.objects.only("tabs"), upload=upload)
    if is_drawn(understood, at):
        return redirect(f"{upload.get_absolute_url()}{at.query}#sheet")
    return redirect(service.start_drawing(upload, request.user, at))


@needs(Ability.UPLOAD)
@require_POST
def start_over(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = _own(request, pk)
    try:
        with shared_answers(upload).as_shown(request.POST, is_wanted=lambda name, now: now is None):
            return redirect(service.start_preview(upload, request.user, SheetAnswers()))
    except Stale as stale:
        messages.error(request, say(stale.message))
        return redirect(upload)


@needs(Ability.UPLOAD)
@require_POST
def discard(request: SignedInRequest, pk: int) -> HttpResponse:
    drafts.discard(_own(request, pk))
    return redirect("uploads:list")


@needs(Ability.UPLOAD)
@require_POST
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    return redirect(service.start_withdrawal(_own(request, pk), request.user))


@needs(Ability.UPLOAD)
@require_POST
def restore(request: SignedInRequest, pk: int) -> HttpResponse:
    return redirect(service.start_restoral(_own(request, pk), request.user))


@needs(Ability.READ)
def older_readings(request: SignedInRequest) -> HttpResponse:
    shown = key_page(request, _older())
    waiting = Upload.objects.filter(status=Upload.Status.DRAFT, checksum__in=[upload.checksum for upload in shown])
    draft_of = dict(waiting.order_by("pk").values_list("checksum", "pk"))
    may_upload = request.user.can(Ability.UPLOAD)
    rows = [(each, draft_of.get(each.checksum), may_upload and request.user.can_change(each.user_id)) for each in shown]
    return render(request, "uploads/older.html", {"page": shown, "rows": rows})


@needs(Ability.UPLOAD)
@require_POST
def read_again(request: SignedInRequest, pk: int) -> HttpResponse:
    return redirect(service.start_rereading(_own(request, pk), request.user))


@needs(Ability.READ)
def original_file(request: SignedInRequest, pk: int) -> FileResponse:
    upload = _with_cells(request, pk)
    if not upload.file:
        raise Http404
    # Never a type that a browser would show: the file is whatever someone uploaded.
    return FileResponse(
        upload.file.open(), as_attachment=True, filename=upload.name, content_type="application/octet-stream"
    )


@needs(Ability.READ)
def template(request: SignedInRequest) -> HttpResponse:
    from inspections.reader.blank_sheets import blank_template

    names: dict[str, str] = {
        "": _("inspection-template"),
        RecordKind.BREAKDOWN: _("breakdown-template"),
        RecordKind.MEASUREMENT: _("measurement-template"),
        RecordKind.REGISTER: _("register-template"),
    }
    if (kind := request.GET.get("kind", "")) not in names:
        raise Http404
    disposition = content_disposition_header(as_attachment=True, filename=f"{names[kind]}.xlsx")
    return HttpResponse(
        blank_template(get_language() or "en", kind), content_type=XLSX, headers={"Content-Disposition": disposition}
    )
