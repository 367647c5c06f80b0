"""The lists that call for action, as the overview, the full lists, their downloads and the PDF all show them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from mining.fleet.caveats import blind_spot
from mining.fleet.labels import with_items
from mining.fleet.models import CraneQuerySet, CraneState, DefectQuerySet, OpenDefect, Standing
from mining.fleet.refresh.freshness import Fleet


class Listing(NamedTuple):
    """One list. Its key in the dictionaries below is also the key of its size in `Fleet.counts`."""

    title: Any
    narrow: Callable[[Any], QuerySet]
    order: str


DEFECT_LISTINGS = {
    "open": Listing(_("Open defects"), DefectQuerySet.all, "-urgency"),
    "major": Listing(_("Open major hazards"), DefectQuerySet.major, "-urgency"),
    "repeated": Listing(_("Repeat defects"), DefectQuerySet.repeated, "-times"),
    "overdue": Listing(_("Overdue rectifications"), DefectQuerySet.overdue, "deadline"),
}
CRANE_LISTINGS = {
    "in_service": Listing(_("Cranes in service"), CraneQuerySet.in_service, "code"),
    "failed": Listing(_("Failed, and still in service"), CraneQuerySet.failed, "code"),
    "attention": Listing(_("Cranes that need attention"), CraneQuerySet.needing_attention, "code"),
    "late": Listing(_("Late for inspection"), CraneQuerySet.late, "due_on"),
    "due_soon": Listing(_("Due within 90 days"), CraneQuerySet.due_soon, "due_on"),
    "self_checks_stopped": Listing(_("Self-checks have stopped"), CraneQuerySet.self_checks_stopped, "self_check_due"),
    "never_inspected": Listing(_("Never inspected"), CraneQuerySet.never_inspected, "code"),
    "unregistered": Listing(_("Not in the register"), CraneQuerySet.missing_from_register, "code"),
    "retired": Listing(_("Retired cranes"), lambda cranes: cranes.filter(standing=Standing.RETIRED), "code"),
}


class ListingHead(NamedTuple):
    """The first rows of a listing."""

    key: str
    title: Any
    rows: list
    total: int | None
    blind_spot: str


def defect_head(fleet: Fleet, key: str, most: int) -> ListingHead:
    listing = DEFECT_LISTINGS[key]
    rows = ordered(listing.narrow(OpenDefect.objects.in_group(fleet.group).described()), listing.order)
    rows = rows[:most] if fleet.counts[key] else rows.none()
    return ListingHead(key, listing.title, with_items(rows), fleet.known_count(key), blind_spot(fleet, key))


def crane_head(fleet: Fleet, key: str, most: int) -> ListingHead:
    listing = CRANE_LISTINGS[key]
    rows = ordered(listing.narrow(CraneState.objects.in_group(fleet.group)), listing.order)
    rows = rows[:most] if fleet.counts[key] else rows.none()
    return ListingHead(key, listing.title, list(rows), fleet.known_count(key), blind_spot(fleet, key))


def ordered(rows: QuerySet, order: str) -> QuerySet:
    """In the order that `key_page` gives."""
    return rows.order_by(order, "-pk" if order.startswith("-") else "pk")
