from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from inspections.language.record_kinds import RecordKind
from inspections.models import Inspection
from inspections.uploads.entry.details import DetailsForm
from inspections.uploads.entry.form import EntryForm
from inspections.uploads.entry.stamps import present_version, shared_record
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.once import once
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.messages import Refusal
from qizhongjixie.translations import say


@needs(Ability.UPLOAD)
@once
def enter_inspection(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    """A new inspection or breakdown, or a correction of record `pk`."""
    original = present_version(get_object_or_404(Inspection, pk=pk)) if pk is not None else None
    if original and not original.may_be_changed_by(request.user):
        raise PermissionDenied
    namesake = None
    if original and original.record_kind == RecordKind.MEASUREMENT:
        messages.info(request, _("A measured value is not corrected by hand. Upload a corrected file."))
        return redirect(original)
    if original:
        has_details = original.is_from_a_log or original.record_kind == RecordKind.REGISTER
    else:
        has_details = request.GET.get("kind") == RecordKind.BREAKDOWN
    form = (DetailsForm if has_details else EntryForm)(request.POST if request.method == "POST" else None, original)
    if original:
        form.edits(shared_record(form, original), dict(form.initial))
    if form.is_valid():
        if original and not form.corrected_fields():
            return redirect(original)
        from inspections.uploads.entry.saving import enter
        from inspections.uploads.storing.questions import NewQuestion

        try:
            with form.saving():
                inspection = enter(form, request.user)
        except NewQuestion as doubt:
            namesake = Inspection.objects.get(pk=doubt.doubts[0].stored_id)
            text = _("Report %(report)s is stored already, with other details. If this is it, correct that one.")
            form.ask("is_separate", text % {"report": namesake})
        except Refusal as refusal:
            form.add_error(None, say(refusal.message))
        else:
            placed = _("Saved. Please check below where each finding was placed.")
            messages.success(request, _("The record is saved.") if has_details else placed)
            return redirect(inspection)
    template = "uploads/enter_details.html" if has_details else "uploads/enter.html"
    return render(request, template, {"form": form, "original": original, "namesake": namesake})
