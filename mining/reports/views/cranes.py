from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from inspections.models import Equipment
from mining.forecast.wording import cautions, choice_sentence
from mining.reports import decisions
from mining.reports.downloads import cranes_table
from mining.reports.filters import CraneFilter
from mining.reports.forms import MergeForm, RetirementForm
from mining.reports.freshness import Fleet, current_fleet
from mining.reports.models import CraneState
from mining.reports.naming import with_advice
from mining.reports.views.shared import download, listing_context, with_figures
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.messages import Refusal
from qizhongjixie.paging import PAGE_ROWS
from qizhongjixie.translations import say


@needs(Ability.READ)
@with_figures(_("Cranes"))
def crane_list(request: SignedInRequest, fleet: Fleet) -> HttpResponseBase:
    filters = CraneFilter(request.GET)
    if "format" in request.GET:
        return download(request, "cranes", filters, cranes_table)
    return render(request, "reports/cranes.html", listing_context(request, fleet, filters))


@needs(Ability.READ)
def crane_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    equipment = get_object_or_404(Equipment, pk=pk)
    return redirect(equipment) if equipment.merged_into_id else _crane_page(request, equipment)


@needs(Ability.ANNOTATE)
@require_POST
def retire(request: SignedInRequest, pk: int) -> HttpResponse:
    equipment, form = get_object_or_404(Equipment, pk=pk), RetirementForm(request.POST)
    if form.is_valid():
        try:
            decisions.retire_crane(equipment, form.cleaned_data["retired_on"], request.user)
            return _done(request, equipment, _("The crane is retired."))
        except Refusal as refusal:
            form.add_error("retired_on", say(refusal.message))
    return _crane_page(request, equipment, retirement_form=form, has_error=True)


@needs(Ability.ANNOTATE)
@require_POST
def merge(request: SignedInRequest, pk: int) -> HttpResponse:
    equipment = get_object_or_404(Equipment, pk=pk)
    form = MergeForm(equipment, request.POST)
    if form.is_valid():
        try:
            decisions.merge_cranes(form.cleaned_data["code"], equipment, request.user)
            return _done(request, equipment, _("The two codes are now one crane."))
        except Refusal as refusal:
            form.add_error("code", say(refusal.message))
    return _crane_page(request, equipment, merge_form=form, has_error=True)


@needs(Ability.ANNOTATE)
@require_POST
def reinstate(request: SignedInRequest, pk: int) -> HttpResponse:
    return _undo(request, pk, decisions.reinstate_crane, _("The crane is back in service."))


@needs(Ability.ANNOTATE)
@require_POST
def unmerge(request: SignedInRequest, pk: int) -> HttpResponse:
    return _undo(request, pk, decisions.unmerge_crane, _("This code is a crane of its own again."))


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
    return redirect("reports:crane", equipment.pk)


def _crane_page(request: SignedInRequest, equipment: Equipment, **forms: Any) -> HttpResponse:
    from mining.reports.story import crane_story

    fleet, story = current_fleet(), crane_story(equipment.pk)
    stored = CraneState.objects.in_service().filter(pk=equipment.pk, risk__isnull=False)
    forecast, backtest = next(iter(with_advice(stored)), None), fleet.state.backtest
    context = {
        "fleet": fleet,
        "equipment": equipment,
        "aliases": equipment.aliases.order_by("code"),
        "story": story,
        "page": story and Paginator(story.visits, PAGE_ROWS).get_page(request.GET.get("page")),
        "forecast": forecast,
        "forecast_notes": [choice_sentence(backtest), *cautions(backtest)] if forecast else [],
        "retirement_form": RetirementForm(),
        "merge_form": MergeForm(equipment),
    }
    return render(request, "reports/crane.html", context | forms)
