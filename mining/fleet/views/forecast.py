from typing import Any

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from mining.fleet.inspect_next.order import ORDER_SENTENCE, Priority, all_in_turn, next_page
from mining.fleet.inspect_next.reasons import breakdown_note, with_reasons
from mining.fleet.labels import groupings_for
from mining.fleet.lists.downloads import next_table
from mining.fleet.lists.filters import NextFilter
from mining.fleet.lists.responses import figures_file, old_models, refusal
from mining.fleet.refresh.freshness import Fleet
from mining.fleet.views.common import listing_context, with_figures
from mining.forecast import wording
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability


@needs(Ability.READ)
@with_figures(_("Inspect next"))
def inspect_next(request: SignedInRequest, fleet: Fleet) -> HttpResponseBase:
    if "format" in request.GET:
        table = next_table(all_in_turn(NextFilter(request.GET, request=request).rows), groupings_for(request.user))
        return figures_file(request, fleet, "inspect-next", table, old_models(fleet))
    return render(request, "forecast/next.html", _in_turn(request, fleet) | {"order_sentence": ORDER_SENTENCE})


@needs(Ability.READ)
@with_figures(_("Items to check first"))
def checklist(request: SignedInRequest, fleet: Fleet) -> HttpResponse:
    """A page of cranes, laid out for paper."""
    if refused := refusal(request, fleet):
        return refused
    context = _in_turn(request, fleet)
    sheets = []
    for crane in context["page"]:
        # A value over its limit is an open defect too, in the same words, unless a person has closed it.
        said = tuple(defect.wording for defect in crane.still_open if defect.wording)
        parts = [cause for cause in crane.causes if cause.part and not cause.detail.startswith(said)]
        listed = {defect.item.name for defect in crane.still_open} | {cause.part for cause in parts}
        checks = [check for check in crane.checks if check.item.name not in listed]
        # An open hazard has its own line on the sheet, as has a part.
        others = (cause for cause in crane.causes if not cause.part)
        crane.causes = [cause for cause in others if cause.priority != Priority.HAZARD or crane.is_retired]
        sheets.append((crane, crane.still_open, parts, checks))
    return render(request, "forecast/checklist.html", context | {"sheets": sheets})


@needs(Ability.READ)
@with_figures(_("How good is the forecast?"))
def backtest(request: SignedInRequest, fleet: Fleet) -> HttpResponse:
    return render(request, "forecast/backtest.html", _explained(fleet))


def _in_turn(request: SignedInRequest, fleet: Fleet) -> dict[str, Any]:
    filters = NextFilter(request.GET, request=request)
    page = next_page(request.GET.get("page", ""), filters.rows, total=filters.total(fleet))
    with_reasons(page)
    return listing_context(request, fleet, filters, page) | _explained(fleet) | {"breakdown_note": breakdown_note()}


def _explained(fleet: Fleet) -> dict[str, Any]:
    return {"fleet": fleet} | wording.explanation(fleet.state.backtest)
