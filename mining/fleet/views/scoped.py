"""What the pages about a period and a group have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http.response import HttpResponseBase
from django.shortcuts import render

from mining.fleet import caveats
from mining.fleet.rates.scope import Scope, ScopeForm
from mining.fleet.refresh.freshness import Fleet
from mining.fleet.views.common import View, with_figures
from mining.signals.coverage import searched_summary
from mining.signals.listing import signals_for, signals_touching
from qizhongjixie.accounts.access import SignedInRequest


def with_scope(title: Any) -> Callable[[View], View]:
    """Give `view(request, fleet, form)` a valid form and its group's figures. Else a page says what is wrong."""

    def decorate(view: View) -> View:
        @with_figures(title)
        @wraps(view)
        def guarded(request: SignedInRequest, fleet: Fleet, **arguments: Any) -> HttpResponseBase:
            form = ScopeForm(request.GET, user=request.user)
            if form.is_valid():
                return view(request, fleet.within(form.scope.group), form, **arguments)
            return render(request, "fleet/no_scope.html", {"fleet": fleet, "form": form, "title": title})

        return guarded

    return decorate


def scope_context(fleet: Fleet, form: ScopeForm, **narrower: int) -> dict[str, Any]:
    scope, gaps = form.scope, caveats.gaps(fleet, **narrower)
    of_records = () if scope.is_everything else [key for key in gaps if key in fleet.state.coverage or key == "clean"]
    return {
        "fleet": fleet,
        "form": form,
        "scope": scope,
        # For links to today's lists, which ignore the period.
        "group_scope": Scope(group=scope.group),
        "period_scope": Scope(scope.date_from, scope.date_to),
        "gaps": gaps,
        "own_gaps": [gap for key, gap in gaps.items() if key not in of_records],
        "gaps_of_all": [gaps[key] for key in of_records],
        "methods": caveats.methods(),
    }


def signals_context(request: SignedInRequest, scope: Scope, most: int, item: str | None = None) -> dict[str, Any]:
    signals = signals_for(request.user, scope, item=item)
    touching = signals_touching(request.user, scope)
    return {
        "signals": signals[:most],
        "signal_count": len(signals),
        "touching": [
            each for each in touching if not item or (each.item and item in (each.item.key, each.item.attribute))
        ],
        "searched": searched_summary(request.user, scope),
    }
