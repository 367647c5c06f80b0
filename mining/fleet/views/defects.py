from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.items import item_of
from inspections.measurements.describing import worded
from inspections.measurements.models import is_of_a_measurement
from inspections.models import Inspection
from mining.fleet import decisions
from mining.fleet.defects.closing import default_confirmation
from mining.fleet.forms import ClosureForm
from mining.fleet.labels import with_items
from mining.fleet.lists.downloads import defects_table
from mining.fleet.lists.filters import DefectFilter
from mining.fleet.models import OpenDefect
from mining.fleet.refresh.freshness import Fleet
from mining.fleet.stamps import closure_values, shared_closure
from mining.fleet.views.common import download, listing_context, with_figures
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.messages import Refusal
from qizhongjixie.translations import say


@needs(Ability.READ)
@with_figures(_("Open defects"))
def defect_list(request: SignedInRequest, fleet: Fleet) -> HttpResponseBase:
    if "format" in request.GET:
        return download(request, fleet, "open-defects", DefectFilter(request.GET, request=request), defects_table)
    filters = DefectFilter(request.GET, OpenDefect.objects.described(), request=request)
    context = listing_context(request, fleet, filters)
    with_items(context["page"])
    return render(request, "fleet/defects.html", context | {"letters_url": _letters_url(request, filters)})


def _letters_url(request: SignedInRequest, filters: DefectFilter) -> str:
    """The URL for writing letters, carrying over the list's filters that letters support."""
    shared = {"group": request.GET.get("group"), "show": filters.shown in ("major", "overdue") and filters.shown}
    return reverse("letters:new", query={name: value for name, value in shared.items() if value})


@needs(Ability.READ, to_change=Ability.ANNOTATE)
def defect_detail(request: SignedInRequest, inspection_id: int, phrase_id: int) -> HttpResponse:
    """What became of one defect, and the form that closes it."""
    from mining.fleet.cranes.history import sighting_of, sightings_like

    inspection, phrase = _finding(inspection_id, phrase_id)
    initial = default_confirmation(request.user)._asdict()
    form = ClosureForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            decisions.close_defect(inspection, phrase, request.user, only_open=True, **form.cleaned_data)
            messages.success(request, _("The defect is closed."))
            return redirect(inspection.equipment or request.path)
        except Refusal as refusal:
            form.add_error(None, say(refusal.message))
    sighting = sighting_of(phrase, sightings_like(inspection, phrase))
    context = {
        "inspection": inspection,
        "phrase": worded([(inspection.pk, phrase)])[0],
        "measurement": inspection.measurements.filter(phrase=phrase).first() if is_of_a_measurement(phrase) else None,
        "item": item_of(phrase, current_catalogue()),
        "sighting": sighting,
        "stored": closure_values(sighting.closure if sighting else None),
        "form": form,
    }
    return render(request, "fleet/defect.html", context)


@needs(Ability.ANNOTATE)
@require_POST
def reopen(request: SignedInRequest, inspection_id: int, phrase_id: int) -> HttpResponse:
    finding = _finding(inspection_id, phrase_id)
    try:
        with shared_closure(*finding).as_shown(request.POST, is_wanted=lambda name, now: now is None):
            decisions.reopen_defect(*finding, request.user)
        messages.success(request, _("The closure is withdrawn."))
    except Refusal as refusal:
        messages.error(request, say(refusal.message))
    return redirect("fleet:defect", inspection_id, phrase_id)


def _finding(inspection_id: int, phrase_id: int) -> tuple[Inspection, Phrase]:
    inspection = get_object_or_404(Inspection.objects.select_related("equipment"), pk=inspection_id)
    is_written = Q(pk__in=inspection.findings.values("phrase"), is_defect=True)
    found = Phrase.objects.filter(is_written | Q(pk__in=inspection.measurements.values("phrase")))
    return inspection, get_object_or_404(found, pk=phrase_id)
