"""Campaigns: their list, each one's page, and the decisions about them."""

from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from mining.fleet.lists.responses import figures_file
from mining.fleet.refresh.freshness import current_fleet
from mining.signals import campaigns, comparison, downloads
from mining.signals.campaigns import ORDERS
from mining.signals.forms import FirstDayForm
from mining.signals.listing import signals_for
from mining.signals.models import Campaign, Signal
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.accounts.stale import Stale
from qizhongjixie.messages import Refusal
from qizhongjixie.pages.paging import key_page, numbered_page
from qizhongjixie.translations import say

# Each one's progress takes a pass over the fleet's table.
PAGE_CAMPAIGNS = 10


@needs(Ability.READ)
def campaign_list(request: SignedInRequest) -> HttpResponse:
    from mining.fleet.rates.table import current_table
    from mining.signals.worklist import worklist_of

    fleet = current_fleet()
    stored = Campaign.objects.seen_by(request.user).order_by(F("ended_on").desc(nulls_first=True), "-pk")
    page = numbered_page(request, stored, PAGE_CAMPAIGNS)
    rows = [(campaign, worklist_of(campaign, current_table())) for campaign in page]
    return render(request, "signals/campaigns.html", {"fleet": fleet, "page": page, "rows": rows})


@needs(Ability.READ, to_change=Ability.ANNOTATE)
def campaign_detail(request: SignedInRequest, pk: int) -> HttpResponseBase:
    campaign = _campaign(request, pk)
    form = FirstDayForm(request.POST if request.method == "POST" else None)
    form.edits(campaigns.shared_dates(campaign))
    if form.is_valid():
        field = "counts_from"
        try:
            with form.saving():
                campaigns.set_first_day(campaign, form.cleaned_data[field], request.user)
                if form.cleaned_data[field := "started_on"]:
                    campaigns.set_start(campaign, form.cleaned_data[field], request.user)
        except Refusal as refusal:
            form.add_error(None if isinstance(refusal, Stale) else field, say(refusal.message))
            campaign = _campaign(request, pk)
        else:
            return redirect(campaign)
    return _page(request, campaign, form)


def _page(request: SignedInRequest, campaign: Campaign, form: FirstDayForm) -> HttpResponseBase:
    from mining.fleet.rates.table import current_table
    from mining.signals.worklist import worklist_of

    fleet, table, asked = current_fleet(), current_table(), request.GET.get("order", "")
    worklist, order = worklist_of(campaign, table), asked if asked.removeprefix("-") in ORDERS else ORDERS[0]
    if "format" in request.GET:
        rows = downloads.cranes_table(campaign, worklist, order)
        return figures_file(request, fleet, f"campaign-{campaign.pk}", rows)
    page = key_page(request, worklist.cranes, order, len(worklist.waiting))
    worklist.dated(page)
    context = {
        **{"fleet": fleet, "campaign": campaign, "form": form, "worklist": worklist, "page": page, "order": order},
        "signal": next((each for each in signals_for(request.user) if campaigns.is_of(campaign, each)), None),
        "rule": comparison.rule_of(campaign, worklist),
        "warnings": list(comparison.warnings_of(campaign, table, worklist)),
        "outcome": comparison.outcome_of(campaign, comparison.comparison_of(campaign, table)),
    }
    return render(request, "signals/campaign.html", context)


@needs(Ability.ANNOTATE)
@require_POST
def start(request: SignedInRequest, pk: int) -> HttpResponse:
    if signal := Signal.objects.seen_by(request.user).filter(pk=pk).first():
        return redirect(campaigns.start_campaign(signal, request.user)[0])
    return redirect("signals:detail", pk)


@needs(Ability.ANNOTATE)
@require_POST
def set_ended(request: SignedInRequest, pk: int, is_ended: bool) -> HttpResponse:
    campaign = _campaign(request, pk)
    (campaigns.end_campaign if is_ended else campaigns.resume_campaign)(campaign, request.user)
    return redirect(campaign)


@needs(Ability.ANNOTATE)
@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    # The second of two clicks finds none.
    if campaign := Campaign.objects.seen_by(request.user).filter(pk=pk).first():
        campaigns.delete_campaign(campaign, request.user)
    messages.success(request, _("The campaign is deleted."))
    return redirect("signals:campaigns")


def _campaign(request: SignedInRequest, pk: int) -> Campaign:
    return get_object_or_404(Campaign.objects.seen_by(request.user), pk=pk)
