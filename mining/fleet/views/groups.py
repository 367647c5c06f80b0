"""A group's page, the self-checks' page, and the list of a grouping's groups."""

from typing import TYPE_CHECKING, Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from inspections.groups.names import INSPECTOR, grouping_label
from mining.fleet import caveats, links
from mining.fleet.labels import item_named
from mining.fleet.lists import actions
from mining.fleet.lists.queries import defect_head
from mining.fleet.lists.responses import figures_file
from mining.fleet.rates.counting import attribute_rates, crane_count, fault_rates, verdict_counts
from mining.fleet.rates.group_ids import segment_named
from mining.fleet.rates.group_lists import ORDERS, GroupList
from mining.fleet.rates.scope import Scope, ScopeForm, period_days
from mining.fleet.refresh.freshness import Fleet
from mining.fleet.views.common import with_figures
from mining.fleet.views.item_or_group import OPEN_ROWS, SIGNALS, beside_the_fleet, subject_context, where_commonest
from mining.fleet.views.scoped import scope_context, signals_context, with_scope
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.pages.paging import numbered_page

if TYPE_CHECKING:
    from mining.fleet.rates.table import InspectionTable

MOST_FAULTS = 12


@needs(Ability.READ)
@with_scope(_("What inspections find"))
def group_detail(request: SignedInRequest, fleet: Fleet, form: ScopeForm) -> HttpResponse:
    """A group's page, or the whole fleet's. `?grouping=&value=` redirects to that group's own URL."""
    from mining.fleet.rates.table import current_table

    table, scope = current_table(), form.scope
    if grouping := request.GET.get("grouping"):
        return redirect(links.group_url(grouping, request.GET.get("value", ""), scope))
    context = scope_context(fleet, form) | _findings(fleet, table, scope) | signals_context(request, scope, SIGNALS)
    context |= {
        "actions": actions.pressing_actions(fleet) if scope.group else [],
        "open": defect_head(fleet, "open", OPEN_ROWS) if scope.group else None,
        "places": where_commonest(request, table, scope, None),
    }
    return render(request, "fleet/group.html", context)


@needs(Ability.READ)
@with_scope(_("What self-checks find"))
def self_checks(request: SignedInRequest, fleet: Fleet, form: ScopeForm) -> HttpResponse:
    """The self-checks' page, for a fleet whose other pages show statutory inspections."""
    from mining.fleet.rates.table import self_check_table

    context = scope_context(fleet, form) | _findings(fleet, self_check_table(), form.scope) | {"is_self_checks": True}
    return render(request, "fleet/self_checks.html", context)


@needs(Ability.READ)
@with_scope(_("Groups"))
def group_list(request: SignedInRequest, fleet: Fleet, form: ScopeForm, dimension: str = "") -> HttpResponseBase:
    from mining.fleet.rates.table import current_table

    table, grouping = current_table(), dimension or request.GET.get("grouping") or "owner"
    key = request.GET.get("item") or None
    item = item_named(key) if key else None
    if grouping == INSPECTOR and not request.user.can(Ability.OVERSEE):
        raise PermissionDenied
    if grouping not in table.groups or (key and not item):
        raise Http404
    order = request.GET.get("order", "")
    order = order if order.removeprefix("-") in ORDERS else "-rank"
    groups = GroupList(table, grouping, table.in_scope(form.scope), key, order)
    if "format" in request.GET:
        cells = groups.download(by_attribute=caveats.attributes_say_something(fleet))
        return figures_file(request, fleet, dimension or "groups", cells)
    page = numbered_page(request, groups)
    context: dict[str, Any] = {
        "grouping": grouping,
        "label": grouping_label(grouping),
        "groupings": table.groupings,
        "order": order,
        "has_expected": groups.has_expected,
    }
    context |= {"page": page, "item": item, "key": key, "unstated": [] if page.next else groups.unstated}
    return render(request, "fleet/groups.html", scope_context(fleet, form) | context)


@needs(Ability.READ)
@with_figures(_("Overview"))
def segment(request: SignedInRequest, fleet: Fleet, pk: int) -> HttpResponse:
    """Redirect an earlier release's URL of a group or a period."""
    if not (named := segment_named(pk)):
        raise Http404
    dimension, name = named
    if dimension == "self_checks":
        return redirect("fleet:self_checks")
    if dimension in ("fleet", "year", "month"):
        return redirect(links.item_url(None, scope=Scope(*period_days(name)) if name else None))
    return redirect(links.group_url(dimension, name) if name else reverse("fleet:segments", args=[dimension]))


def _findings(fleet: Fleet, table: "InspectionTable", scope: Scope) -> dict[str, Any]:
    rows = table.in_scope(scope)
    attributes = attribute_rates(table, rows) if caveats.attributes_say_something(fleet) else []
    return subject_context(table, scope, None) | {
        "cranes": crane_count(table, rows),
        "verdicts": verdict_counts(table, rows),
        "attributes": beside_the_fleet(table, scope, attributes),
        "faults": beside_the_fleet(table, scope, fault_rates(table, rows)[:MOST_FAULTS]),
    }
