"""What stands out, and each signal's own page."""

from django.http.response import HttpResponseBase
from django.shortcuts import render

from inspections.records import describing
from inspections.records.downloads import inspections
from mining.fleet.lists.responses import figures_file
from mining.fleet.rates.scope import ScopeForm
from mining.fleet.refresh.freshness import current_fleet
from mining.signals import downloads, listing, wording
from mining.signals.campaigns import is_of
from mining.signals.coverage import searched_summary
from mining.signals.freshness import current_search
from mining.signals.models import Campaign, Signal
from mining.signals.records import inspections_of
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.pages.paging import key_page, numbered_page

PAGE_SIGNALS = 20


@needs(Ability.READ)
def signal_list(request: SignedInRequest) -> HttpResponseBase:
    fleet, searched = current_fleet(), current_search()
    form = ScopeForm(request.GET, user=request.user)
    context = {"fleet": fleet, "searched": searched, "form": form}
    if form.is_valid() and not searched.is_awaited:
        signals = listing.signals_for(request.user, form.scope)
        if "format" in request.GET:
            return figures_file(request, fleet, "signals", downloads.signals_table(signals), searched.old)
        context |= {
            "scope": form.scope,
            "page": numbered_page(request, signals, PAGE_SIGNALS),
            "touching": listing.signals_touching(request.user, form.scope),
            "summary": searched_summary(request.user, form.scope),
        }
    return render(request, "signals/list.html", context)


@needs(Ability.READ)
def signal_detail(request: SignedInRequest, pk: int) -> HttpResponseBase:
    from mining.fleet.rates.table import current_table

    fleet, searched = current_fleet(), current_search()
    # One that this person may not see answers like one that does not exist.
    stored = Signal.objects.seen_by(request.user).filter(pk=pk)
    seen = Campaign.objects.seen_by(request.user).order_by("-pk")
    context = {"searched": searched, "campaigns": seen.filter(signal_id=pk)}
    if not (signals := listing.described(stored, request.user, is_current=searched.is_current)):
        return render(request, "signals/gone.html", context, status=404)

    signal, found_only = signals[0], request.GET.get("show") != "tested"
    rows, total = inspections_of(signal, current_table(), found_only=found_only)
    if "format" in request.GET:
        return figures_file(request, fleet, "inspections", inspections.table_of(rows))
    page = key_page(request, rows.with_defects(), "-date", total)
    describing.name_defects(page)
    campaigns = [each for each in seen if is_of(each, signal)]
    context |= {
        "signal": signal,
        "page": page,
        "found_only": found_only,
        "has_moved_on": total != (signal.observed if found_only else signal.inspections),
        "trend": [(wording.period_name(point), point) for point in signal.trend],
        "campaigns": campaigns,
        "running": next((each for each in campaigns if not each.ended_on), None),
    }
    return render(request, "signals/detail.html", context)
