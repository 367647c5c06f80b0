"""What the fleet's pages have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from django.shortcuts import render

from mining.fleet.caveats import blind_spot
from mining.fleet.labels import groupings_for
from mining.fleet.lists.downloads import DownloadRows
from mining.fleet.lists.filters import ListingFilter
from mining.fleet.lists.queries import ordered
from mining.fleet.lists.responses import figures_file
from mining.fleet.refresh.freshness import Fleet, current_fleet
from qizhongjixie.accounts.access import SignedInRequest
from qizhongjixie.files.exports import Dated
from qizhongjixie.pages.paging import Page, key_page

View = Callable[..., HttpResponseBase]


def with_figures(title: Any) -> Callable[[View], View]:
    """Give `view(request, fleet)` the fleet's figures. While there are none, a page under this title says why."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: SignedInRequest, **arguments: Any) -> HttpResponseBase:
            fleet = current_fleet()
            if fleet.has_figures:
                return view(request, fleet, **arguments)
            return render(request, "fleet/no_figures.html", {"fleet": fleet, "title": title})

        return guarded

    return decorate


def listing_context(
    request: SignedInRequest, fleet: Fleet, filters: ListingFilter, page: Page | None = None
) -> dict[str, Any]:
    return {
        "fleet": fleet,
        "form": filters.form,
        "listing": filters.listing,
        "blind_spot": blind_spot(fleet.within(filters.chosen_group), filters.shown),
        "chosen_item": getattr(filters, "chosen_item", None),
        "order": filters.order,
        "page": key_page(request, filters.rows, filters.order, filters.total(fleet)) if page is None else page,
    }


def download(
    request: SignedInRequest,
    fleet: Fleet,
    name: str,
    filters: ListingFilter,
    table: Callable[[QuerySet, list[str]], DownloadRows],
    old: Dated | None = None,
) -> HttpResponseBase:
    """`table` takes the rows, and the kept groupings to give a column each."""
    cells = table(ordered(filters.rows, filters.order), groupings_for(request.user))
    return figures_file(request, fleet, name, cells, old)
