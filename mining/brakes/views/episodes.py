from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from inspections.brakelogs.models import Hoist
from mining.brakes.acknowledging import acknowledge, acknowledgements_within, episodes_of
from mining.brakes.forms.hoists import AcknowledgeForm
from mining.brakes.views.common import render_tab
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.pages.paging import key_page


@needs(Ability.READ, to_change=Ability.ANNOTATE)
def episode_list(request: SignedInRequest, pk: int) -> HttpResponse:
    hoist = get_object_or_404(Hoist, pk=pk)
    form = AcknowledgeForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        done = acknowledge(hoist, form.seen(), form.cleaned_data["note"], request.user)
        if done:
            messages.success(request, _("Episodes acknowledged: %(count)s.") % {"count": len(done)})
        else:
            messages.warning(request, _("Tick the episodes to acknowledge first."))
        if not all(episode.acknowledgement for episode in done):
            messages.warning(request, _("An episode has got worse since the page was drawn, so it is still listed."))
        return redirect(request.get_full_path())
    everything = "all" in request.GET
    page = key_page(request, episodes_of(hoist, only_open=not everything), "-moment")
    rows = list(zip(page, acknowledgements_within(page.rows), strict=True))
    return render_tab(request, "episodes", hoist, "episodes", page=page, rows=rows, form=form, everything=everything)


@needs(Ability.READ)
def acknowledgement_list(request: SignedInRequest, pk: int) -> HttpResponse:
    hoist = get_object_or_404(Hoist, pk=pk)
    page = key_page(request, hoist.acknowledgements.select_related("user", "log"))
    return render_tab(request, "acknowledgements", hoist, "episodes", page=page)
