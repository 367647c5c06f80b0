"""The reliability pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _

from inspections.models import Inspection
from mining.fleet.labels import cranes_by_id, with_cranes
from mining.fleet.lists.downloads import DownloadRows
from mining.fleet.lists.queries import ordered
from mining.fleet.lists.responses import figures_file, old_models
from mining.fleet.merging.codes import open_offers
from mining.fleet.refresh.freshness import Fleet
from mining.fleet.views.common import View, with_figures
from mining.forecast import breakdown_wording
from mining.reliability import downloads, listings, wording
from mining.reliability.charts import monthly_chart
from mining.reliability.models import ORDERS, CraneReliability, Dimension, Group, Precursor, Summary, Watch
from mining.reliability.naming import described, with_items, with_parts, with_texts
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.pages.paging import key_page

HEAD_ROWS = 8
TITLE = _("Reliability")


def with_summary(view: View) -> View:
    """Give `view(request, context)` the `fleet`, `summary` and `whole`. With no breakdown, a page says what to do."""

    @wraps(view)
    def guarded(request: SignedInRequest, fleet: Fleet, **arguments: Any) -> HttpResponseBase:
        summary, whole = Summary.objects.first(), listings.whole_fleet()
        if summary and whole:
            return view(request, {"fleet": fleet, "summary": summary, "whole": whole}, **arguments)
        context = {
            "fleet": fleet,
            "stored": listings.stored_breakdowns(),
            "precursors": with_items(listings.precursors()),
        }
        return render(request, "reliability/none.html", context)

    return with_figures(TITLE)(guarded)


@needs(Ability.READ)
@with_summary
def overview(request: SignedInRequest, context: dict[str, Any]) -> HttpResponse:
    summary, order = context["summary"], listings.first_order(context["whole"])
    heads = [(each, with_parts(ordered(listings.groups_of(each), order)[:HEAD_ROWS])) for each in listings.GROUPINGS]
    context |= {
        "has_look_alikes": open_offers().exists(),
        "cautions": wording.cautions(summary),
        "chart": monthly_chart(context["whole"], summary),
        "groupings": [(dimension, groups) for dimension, groups in heads if groups],
        "cranes": described(ordered(CraneReliability.objects.filter(breakdowns__gt=0), order)[:HEAD_ROWS]),
        "riskiest": described(ordered(listings.cranes_at_risk(), "-risk")[:5]),
        "forecast": breakdown_wording.explanation(summary.backtest),
        "precursors": with_items(listings.precursors()),
        "recurrence": wording.recurrence_sentence(summary.recurrence),
    }
    return render(request, "reliability/overview.html", context)


@needs(Ability.READ)
@with_summary
def group_list(request: SignedInRequest, context: dict[str, Any], dimension: str) -> HttpResponseBase:
    if dimension not in listings.GROUPINGS:
        raise Http404
    label, order = Dimension(dimension).label, _order(request, context["whole"])
    context |= {"label": label, "order": order}
    rows, table = listings.groups_of(dimension), lambda groups: downloads.groups_table(groups, str(label))
    return _listing(request, "groups", context, rows, order, table, with_parts)


@needs(Ability.READ)
@with_summary
def crane_list(request: SignedInRequest, context: dict[str, Any]) -> HttpResponseBase:
    order = _order(request, context["whole"])
    context |= {"label": _("Crane"), "order": order}
    rows = CraneReliability.objects.all()
    return _listing(request, "groups", context, rows, order, downloads.cranes_table, described)


@needs(Ability.READ)
@with_summary
def group_detail(request: SignedInRequest, context: dict[str, Any], pk: int) -> HttpResponse:
    group = get_object_or_404(Group, pk=pk)
    stops = Inspection.objects.in_bulk(group.detail.longest)
    cranes = cranes_by_id([*(row[0] for row in group.detail.cranes), *(stop.equipment_id for stop in stops.values())])
    context |= {
        "group": group,
        "chart": monthly_chart(group, context["summary"]),
        "cranes": [(cranes[crane], breakdowns, hours) for crane, breakdowns, hours in group.detail.cranes],
        "stops": [(stops[pk], cranes.get(stops[pk].equipment_id or 0)) for pk in group.detail.longest],
    }
    return render(request, "reliability/group.html", context)


@needs(Ability.READ)
@with_summary
def risks(request: SignedInRequest, context: dict[str, Any]) -> HttpResponseBase:
    context |= breakdown_wording.explanation(context["summary"].backtest)
    return _listing(request, "risks", context, listings.cranes_at_risk(), "-risk", downloads.cranes_table, described)


@needs(Ability.READ)
@with_summary
def backtest(request: SignedInRequest, context: dict[str, Any]) -> HttpResponse:
    context |= breakdown_wording.explanation(context["summary"].backtest)
    return render(request, "reliability/backtest.html", context)


@needs(Ability.READ)
@with_summary
def repeats(request: SignedInRequest, context: dict[str, Any]) -> HttpResponseBase:
    context["recurrence"] = wording.recurrence_sentence(context["summary"].recurrence)
    return _listing(request, "repeats", context, listings.cases_of(None), "-pk", downloads.cases_table, with_texts)


@needs(Ability.READ)
@with_figures(TITLE)
def precursor(request: SignedInRequest, fleet: Fleet, pk: int) -> HttpResponseBase:
    """Its tabs are the cranes inside its window, the cases that bore it out, and those that did not."""
    rule, shown = get_object_or_404(Precursor, pk=pk), request.GET.get("show")
    context = {"fleet": fleet, "rule": rule, "shown": shown, "not_followed": rule.occasions - rule.observed}
    if shown in ("followed", "not_followed"):
        cases = listings.cases_of(rule, is_followed=shown == "followed")
        return _listing(request, "precursor", context, cases, "-pk", downloads.cases_table, with_texts)
    context["shown"] = "window"
    watches = Watch.objects.filter(precursor=rule)
    return _listing(request, "precursor", context, watches, "-until", downloads.watches_table, with_cranes)


def _order(request: SignedInRequest, whole: Group) -> str:
    asked = request.GET.get("order", "")
    return asked if asked.removeprefix("-") in ORDERS else listings.first_order(whole)


def _listing(
    request: SignedInRequest,
    name: str,
    context: dict[str, Any],
    rows: QuerySet,
    order: str,
    table: Callable[[QuerySet], DownloadRows],
    describe: Callable[[Any], Any] = list,
) -> HttpResponseBase:
    """A page of the rows in the template `name`, or all of them as a download."""
    if "format" in request.GET:
        fleet = context["fleet"]
        return figures_file(request, fleet, name, table(ordered(rows, order)), old_models(fleet))
    page = key_page(request, rows, order)
    describe(page)
    return render(request, f"reliability/{name}.html", context | {"page": page})
