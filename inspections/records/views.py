from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from inspections.groups.display import name_groups
from inspections.language.record_kinds import RecordKind
from inspections.measurements.describing import of_records
from inspections.measurements.models import Measurement
from inspections.models import Cancellation, Inspection, Upload, Withdrawal
from inspections.records import describing
from inspections.records.downloads import inspections, other_kinds
from inspections.records.families import INSPECTION
from inspections.records.listing import TABS, Listing
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.files.exports import table_response
from qizhongjixie.pages.paging import key_page


@needs(Ability.READ)
def inspection_list(request: SignedInRequest) -> HttpResponse:
    listing = Listing(request)
    stored = listing.state.inspections
    order = "date" if request.GET.get("order") == "date" or listing.family == RecordKind.REGISTER else "-date"
    page = key_page(request, listing.rows.with_defects(), order, listing.total)  # type: ignore[attr-defined]
    describing.name_defects(page)
    name_groups(page, with_inspector=request.user.can(Ability.OVERSEE))
    context = {"form": listing.form(), "page": page, "order": order, "stored": stored, "family": listing.family}
    context |= {"tab": TABS[listing.family], "tabs": listing.tabs}
    measured = Measurement.objects.filter(inspection__in=[row.pk for row in page]).values_list("inspection", flat=True)
    values = of_records(set(measured))
    context["values"] = {each.measurement.inspection_id: each for each in values}
    context["over_limit"] = {each.measurement.inspection_id for each in values if each.is_over}
    return render(request, "inspections/list.html", context)


@needs(Ability.READ)
def inspection_total(request: SignedInRequest) -> HttpResponse:
    """An address of release 1.0.0, whose list asked for its total afterwards."""
    return render(request, "partials/total.html", {"total": Listing(request).total})


@needs(Ability.READ)
def inspection_download(request: SignedInRequest) -> HttpResponseBase:
    listing, form = Listing(request), request.GET.get("format", "csv")
    oversees = request.user.can(Ability.OVERSEE)
    if (kind := listing.family) == INSPECTION:
        return table_response("inspections", form, *inspections.table_of(listing.rows, with_inspector=oversees))
    table = other_kinds.table_of(listing.rows, kind, with_inspector=oversees)
    return table_response(other_kinds.FILE_NAMES[kind], form, *table)


@needs(Ability.READ)
def inspection_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    inspection = get_object_or_404(Inspection.objects.select_related("upload", "equipment", "checklist"), pk=pk)
    findings = describing.without_described_crosses(describing.findings_of(inspection))
    checklist = describing.checklist_of(inspection)
    name_groups([inspection])
    remarks = [finding for finding in findings if not finding.phrase.is_defect]
    context = {
        "inspection": inspection,
        "name": describing.short_name(inspection),
        "list_title": TABS[inspection.family].title,
        "stop_details": describing.stop_details(inspection),
        "defects": [finding for finding in findings if finding.phrase.is_defect],
        "facts": describing.facts(inspection),
        "sections": describing.sections_of(inspection, findings, checklist),
        "unplaced": [finding for finding in findings if finding.phrase.is_defect and not finding.item.attribute],
        "has_outstanding": any(finding.phrase.is_defect and not finding.is_put_right for finding in findings),
        "not_inspected": [finding for finding in remarks if finding.phrase.not_inspected],
        "harmless": [finding for finding in remarks if not finding.phrase.not_inspected],
        "checklist": [(phrase, state, describing.STATE_NAMES[state]) for phrase, state in checklist],
        "inferred_from": inspection.first_version() if inspection.passes_inferred else None,
        "original": inspection.original(),
        "versions": inspection.other_versions().select_related("upload").order_by("pk"),
        "repeats": inspection.repeats.select_related("upload")[:20],
        "may_correct": request.user.can(Ability.UPLOAD) and inspection.may_be_changed_by(request.user),
    }
    if not Inspection.objects.current().filter(identity=inspection.identity).exists():
        cancellations = Cancellation.objects.filter(identity=inspection.identity, upload__status=Upload.Status.IMPORTED)
        context["withdrawal"] = Withdrawal.objects.filter(inspection__identity=inspection.identity).last()
        context["cancellation"] = cancellations.last()
    return render(request, "inspections/detail.html", context)


@needs(Ability.UPLOAD)
@require_POST
def set_in_use(request: SignedInRequest, pk: int, in_use: bool) -> HttpResponse:
    inspection = get_object_or_404(Inspection, pk=pk)
    change_use(inspection, request.user, in_use=in_use)
    return redirect(inspection)


def change_use(inspection: Inspection, user: User, *, in_use: bool) -> None:
    if not inspection.may_be_changed_by(user):
        raise PermissionDenied
    from inspections.uploads.storing.withdrawing import restore_inspection, withdraw_inspection

    (restore_inspection if in_use else withdraw_inspection)(inspection, user)
