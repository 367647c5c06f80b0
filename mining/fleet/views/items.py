"""An item's or attribute's page, and the inspections behind any figure."""

from typing import Any

from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from inspections.groups.display import name_groups
from inspections.items import FoundItem, attribute_item
from inspections.models import Inspection
from inspections.records import describing
from inspections.records.downloads.inspections import table_of
from mining.fleet.caveats import attributes_say_something
from mining.fleet.labels import item_named, with_items
from mining.fleet.lists.queries import ListingHead, ordered
from mining.fleet.lists.responses import figures_file
from mining.fleet.models import OpenDefect
from mining.fleet.rates.counting import fault_rates, rate_of
from mining.fleet.rates.group_ids import segment_id
from mining.fleet.rates.scope import ScopeForm
from mining.fleet.refresh.freshness import Fleet
from mining.fleet.views.item_or_group import OPEN_ROWS, SIGNALS, beside_the_fleet, subject_context, where_commonest
from mining.fleet.views.scoped import scope_context, signals_context, with_scope
from mining.reliability.models import Group
from mining.signals.records import among
from mining.wear.models import WearLine
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.pages.paging import numbered_page

MOST_ITEMS = 20


@needs(Ability.READ)
@with_scope(_("Item"))
def item_detail(request: SignedInRequest, fleet: Fleet, form: ScopeForm, key: str) -> HttpResponse:
    from mining.fleet.rates.table import current_table, self_check_table

    item, table, checks, scope = _item_or_404(key), current_table(), self_check_table(), form.scope
    parts = [] if item.is_named else fault_rates(table, table.in_scope(scope))
    no_deadline = OpenDefect.objects.of_item(key).in_group(fleet.group).filter(deadline=None).count()
    context = scope_context(fleet, form, no_deadline=no_deadline) | subject_context(table, scope, key)
    context |= signals_context(request, scope, SIGNALS, key) | {
        "item": item,
        "is_withheld": not item.is_named and not attributes_say_something(fleet),
        "attribute": attribute_item(item.attribute) if item.is_named and item.attribute else None,
        "faults": beside_the_fleet(
            table, scope, [it for it in parts if it.item and it.item.attribute == key][:MOST_ITEMS]
        ),
        "places": where_commonest(request, table, scope, key),
        "open": _open_defects(fleet, key, is_tested=rate_of(table, table.in_group(scope.group), key).tested > 0),
        "self_check_rate": rate_of(checks, checks.in_scope(scope), key),
        "breakdowns": Group.objects.filter(pk=segment_id("part", key)).first(),
        "is_measured": WearLine.objects.filter(item=item.plain_key).exists(),
    }
    # An item's rates are small, so its bars are drawn against the highest.
    shares = (group.share for *_grouping, groups in context["places"] for group in groups)
    return render(request, "fleet/item.html", context | {"full_bar": max(shares, default=1)})


@needs(Ability.READ)
@with_scope(_("Inspections"))
def inspections(request: SignedInRequest, fleet: Fleet, form: ScopeForm) -> HttpResponseBase:
    """The very inspections that were counted, the latest first: all of them, or those that found an `item`."""
    from mining.fleet.rates.table import current_table

    table, key = current_table(), request.GET.get("item")
    oversees = request.user.can(Ability.OVERSEE)
    item, rows = _item_or_404(key) if key else None, table.in_scope(form.scope)
    ids: Any = table.rows["id"].to_numpy()[rows & table.outcome(key).found if key else rows][::-1]
    if "format" in request.GET:
        chosen = among(Inspection.objects.all(), ids.tolist())
        return figures_file(request, fleet, "inspections", table_of(chosen, with_inspector=oversees))
    page = numbered_page(request, ids)
    shown = [int(pk) for pk in page]
    stored = Inspection.objects.with_defects().in_bulk(shown)
    listed = [stored[pk] for pk in shown if pk in stored]
    describing.name_defects(listed)
    name_groups(listed, with_inspector=oversees)
    context = {"item": item, "key": key, "page": page, "listed": listed}
    return render(request, "fleet/inspections.html", scope_context(fleet, form) | context)


def _item_or_404(key: str) -> FoundItem:
    if item := item_named(key):
        return item
    raise Http404


def _open_defects(fleet: Fleet, key: str, *, is_tested: bool) -> ListingHead:
    """The item's open defects. The total is None, not 0, if it was never inspected or no record names a crane."""
    defects = OpenDefect.objects.of_item(key).in_group(fleet.group)
    total = defects.count()
    rows = with_items(ordered(defects.described(), "-urgency")[:OPEN_ROWS]) if total else []
    is_known = is_tested and fleet.has_cranes and fleet.has_evidence
    return ListingHead("open", _("Open defects"), rows, total or (0 if is_known else None), "")
