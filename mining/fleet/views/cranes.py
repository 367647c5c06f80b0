from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from inspections.models import Equipment
from mining.fleet import decisions
from mining.fleet.forms import IntervalForm, MergeForm, RetirementForm
from mining.fleet.labels import with_advice
from mining.fleet.lists.downloads import cranes_table
from mining.fleet.lists.filters import CraneFilter
from mining.fleet.lists.responses import old_models
from mining.fleet.merging.codes import is_offered, open_offers
from mining.fleet.models import CraneState
from mining.fleet.refresh.freshness import Fleet, current_fleet
from mining.fleet.stamps import shared_crane_interval, shared_retirement
from mining.fleet.views.common import download, listing_context, with_figures
from mining.forecast.wording import notes
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.accounts.stale import StampedForm
from qizhongjixie.messages import Refusal
from qizhongjixie.pages.paging import numbered_page
from qizhongjixie.translations import say


@needs(Ability.READ)
@with_figures(_("Cranes"))
def crane_list(request: SignedInRequest, fleet: Fleet) -> HttpResponseBase:
    filters = CraneFilter(request.GET, request=request)
    if "format" in request.GET:
        return download(request, fleet, "cranes", filters, cranes_table, old_models(fleet))
    context = listing_context(request, fleet, filters) | {"has_look_alikes": open_offers().exists()}
    return render(request, "fleet/cranes.html", context)


@needs(Ability.READ)
def crane_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    equipment = get_object_or_404(Equipment, pk=pk)
    return redirect(equipment) if equipment.merged_into_id else _crane_page(request, equipment, {})


@needs(Ability.ANNOTATE)
def retire(request: SignedInRequest, pk: int) -> HttpResponse:
    equipment, form = get_object_or_404(Equipment, pk=pk), RetirementForm(request.POST)
    form.edits(shared_retirement(equipment))
    decide = partial(decisions.retire_crane, equipment, user=request.user)
    return _submit(request, equipment, "retirement_form", form, decide, _("The crane is retired."))


@needs(Ability.ANNOTATE)
def set_interval(request: SignedInRequest, pk: int) -> HttpResponse:
    equipment, form = get_object_or_404(Equipment, pk=pk), IntervalForm(request.POST)
    form.edits(shared_crane_interval(equipment))
    decide = partial(decisions.set_crane_interval, equipment, user=request.user)
    return _submit(request, equipment, "interval_form", form, decide, _("The interval is saved."))


@needs(Ability.ANNOTATE)
def merge(request: SignedInRequest, pk: int) -> HttpResponse:
    equipment = get_object_or_404(Equipment, pk=pk)
    form, decide = (
        MergeForm(equipment, request.POST),
        partial(decisions.merge_cranes, into=equipment, user=request.user),
    )
    return _submit(request, equipment, "merge_form", form, decide, _("The two codes are now one crane."))


@needs(Ability.ANNOTATE)
@require_POST
def reinstate(request: SignedInRequest, pk: int) -> HttpResponse:
    return _undo(request, pk, decisions.reinstate_crane, _("The crane is back in service."))


@needs(Ability.ANNOTATE)
@require_POST
def unmerge(request: SignedInRequest, pk: int) -> HttpResponse:
    return _undo(request, pk, decisions.unmerge_crane, _("This code is a crane of its own again."))


def _submit(
    request: SignedInRequest,
    equipment: Equipment,
    name: str,
    form: StampedForm,
    decide: Callable[[Any], None],
    success: Any,
) -> HttpResponse:
    """Decide by the value of a form's one field, or show the crane's page with the form's error."""
    # Switching language on the page that shows an error comes back to this address.
    if request.method != "POST":
        return redirect(equipment)
    [field] = form.fields
    if form.is_valid():
        try:
            with form.saving():
                decide(form.cleaned_data[field])
            return _done(request, equipment, success)
        except Refusal as refusal:
            form.add_error(field, say(refusal.message))
    return _crane_page(request, equipment, {name: form, "errors": [*form.non_field_errors(), *form[field].errors]})


def _undo(request: SignedInRequest, pk: int, decide: Callable[[Equipment, User], None], success: Any) -> HttpResponse:
    equipment = get_object_or_404(Equipment, pk=pk)
    try:
        decide(equipment, request.user)
    except Refusal as refusal:
        messages.error(request, say(refusal.message))
        return redirect(equipment)
    return _done(request, equipment, success)


def _done(request: SignedInRequest, equipment: Equipment, success: Any) -> HttpResponse:
    messages.success(request, success)
    return redirect("fleet:crane", equipment.pk)


def _crane_page(request: SignedInRequest, equipment: Equipment, refused: dict[str, Any]) -> HttpResponse:
    from mining.fleet.cranes.history import crane_history

    fleet, history = current_fleet(), crane_history(equipment.pk)
    stored = CraneState.objects.in_service().filter(pk=equipment.pk, reasons__isnull=False)
    forecast = next(iter(with_advice(stored)), None)
    retirement_form, interval_form = RetirementForm(), IntervalForm()
    retirement_form.edits(shared_retirement(equipment), {"retired": equipment.retired_on})
    interval_form.edits(shared_crane_interval(equipment))
    context = {
        "fleet": fleet,
        "equipment": equipment,
        "aliases": equipment.aliases.order_by("code"),
        "has_look_alikes": is_offered(equipment.pk),
        "history": history,
        "kept_groups": history.crane.groups.items() if history else (),
        "page": history and numbered_page(request, history.visits),
        "forecast": forecast,
        "forecast_notes": notes(fleet.state.backtest) if forecast else [],
        "retirement_form": retirement_form,
        "interval_form": interval_form,
        "merge_form": MergeForm(equipment),
    }
    return render(request, "fleet/crane.html", context | refused)
