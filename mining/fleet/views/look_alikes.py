from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from mining.fleet import decisions
from mining.fleet.labels import cranes_by_id
from mining.fleet.merging import codes
from mining.fleet.models import LookAlike, Offer
from mining.fleet.refresh.freshness import Fleet
from mining.fleet.views.common import with_figures
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.messages import Refusal
from qizhongjixie.pages.numbers import count
from qizhongjixie.pages.paging import LARGEST_ID, key_page
from qizhongjixie.translations import say


@needs(Ability.READ)
@with_figures(_("Codes that look like one crane"))
def offers(request: SignedInRequest, fleet: Fleet) -> HttpResponse:
    sizes = dict(LookAlike.objects.values_list("offer").annotate(Count("pk")))
    shown = request.GET.get("show", "")
    if shown not in sizes:
        shown = Offer.CERTAIN if Offer.CERTAIN in sizes else Offer.DOUBTFUL
    page = key_page(request, LookAlike.objects.filter(offer=shown), "code", sizes.get(shown, 0))
    cranes = cranes_by_id(pk for pair in page for pk in (pair.alias_id, pair.into_id))
    context = {
        "fleet": fleet,
        "shown": Offer(shown),
        "tiles": [(offer, sizes.get(offer, 0)) for offer in Offer],
        "page": page,
        "pairs": [(pair, cranes[pair.alias_id], cranes[pair.into_id]) for pair in page],
    }
    return render(request, "fleet/look_alikes.html", context)


@needs(Ability.ANNOTATE)
@require_POST
def decide(request: SignedInRequest, pk: int) -> HttpResponse:
    pair = LookAlike.objects.select_related("alias", "into").filter(pk=min(pk, LARGEST_ID)).first()
    answer = request.POST.get("answer")
    if pair is None or answer not in ("merge", "distinct", "again"):
        messages.error(request, _("That pair is no longer offered."))
        return redirect("fleet:look_alikes")
    try:
        if answer == "merge":
            decisions.merge_cranes(pair.alias, pair.into, request.user)
            messages.success(request, _("The two codes are now one crane."))
        elif answer == "distinct":
            codes.tell_apart(pair, request.user)
            messages.success(request, _("The two stay apart, and will not be offered again."))
        else:
            codes.offer_again(pair, request.user)
            messages.success(request, _("The pair is offered again."))
    except Refusal as refusal:
        messages.error(request, say(refusal.message))
    return redirect(f"{reverse('fleet:look_alikes')}?show={pair.offer}")


@needs(Ability.ANNOTATE)
@require_POST
def merge_all(request: SignedInRequest) -> HttpResponse:
    try:
        merged = codes.merge_exact_matches(request.POST.get("version", ""), request.user)
        messages.success(request, _("Pairs merged: %(number)s.") % {"number": count(merged)})
    except Refusal as refusal:
        messages.error(request, say(refusal.message))
    return redirect("fleet:look_alikes")
