from django.http.response import HttpResponseBase
from django.shortcuts import render

from mining.fleet.lists.responses import figures_file
from mining.fleet.refresh.freshness import current_fleet
from mining.signals.charts import funnel_chart
from mining.signals.downloads import inspectors_table
from mining.signals.forms import FunnelForm
from mining.signals.freshness import current_search
from mining.signals.inspectors import INTRODUCTION, LIMITS, inspectors_for
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.pages.paging import numbered_page


@needs(Ability.OVERSEE)
def funnel(request: SignedInRequest) -> HttpResponseBase:
    fleet, searched, form = current_fleet(), current_search(), FunnelForm(request.GET, user=request.user)
    context = {"fleet": fleet, "searched": searched, "form": form, "introduction": INTRODUCTION, "limits": LIMITS}
    if form.is_valid() and not searched.is_awaited:
        inspectors = inspectors_for(request.user, form.cleaned_data["item"], form.scope)
        if "format" in request.GET:
            return figures_file(request, fleet, "inspectors", inspectors_table(inspectors), searched.old)
        page = numbered_page(request, inspectors.rows)
        context |= {"inspectors": inspectors, "chart": funnel_chart(inspectors), "page": page}
    return render(request, "signals/inspectors.html", context)
