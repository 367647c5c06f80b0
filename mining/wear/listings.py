"""The lists of series, for the page, its download and the API."""

from collections.abc import Callable
from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from inspections.items import in_language
from inspections.language.measurements.quantities import known_quantities
from inspections.measurements.wording import as_cell
from mining.fleet.labels import with_cranes
from mining.fleet.lists.downloads import DownloadRows, table_of
from mining.fleet.lists.filters import ListingFilter
from mining.fleet.lists.queries import Listing
from mining.fleet.models import CraneState, Standing
from mining.fleet.refresh.freshness import Fleet
from mining.wear.models import WearLine, WearQuerySet
from qizhongjixie.database.id_filters import size_of
from qizhongjixie.pages.filters import IdFilter

LISTINGS = {
    "all": Listing(_("All measured parts"), WearQuerySet.in_service, "turn"),
    "over": Listing(_("Over their limit"), WearQuerySet.over_limit, "turn"),
    "near": Listing(_("Near their limit"), WearQuerySet.near_limit, "alert_on"),
    "in_doubt": Listing(_("In doubt"), WearQuerySet.in_doubt, "turn"),
    "unproven": Listing(_("Needs nominal"), WearQuerySet.unproven, "turn"),
    "no_limit": Listing(_("With no limit"), WearQuerySet.without_limit, "turn"),
}
OWN_NAMES = "other"


def _quantities() -> list[tuple[str, object]]:
    return [*((key, in_language(each)) for key, each in known_quantities().items()), (OWN_NAMES, _("Other quantities"))]


class WearFilter(ListingFilter):
    model = WearLine
    listings = LISTINGS
    crane_field = "crane_id"

    show = django_filters.ChoiceFilter(
        label=_("Show"),
        choices=[(key, listing.title) for key, listing in LISTINGS.items()],
        empty_label=None,
        method="by_listing",
    )
    search = django_filters.CharFilter(label=_("Name, code or owner"), method="by_crane_text", max_length=410)
    location = django_filters.CharFilter(label=_("Plant or workshop"), method="by_crane_text", max_length=200)
    quantity = django_filters.ChoiceFilter(
        label=_("What is measured"), choices=_quantities, empty_label=_("Any"), method="by_quantity"
    )
    crane = IdFilter("crane_id", widget=forms.HiddenInput)

    def by_quantity(self, rows: QuerySet, name: str, key: str) -> QuerySet:
        return rows.filter(quantity="" if key == OWN_NAMES else key)

    def total(self, fleet: Fleet) -> int:
        is_whole_listing = self.is_valid() and self.form.changed_data == ["show"]
        return size(self.shown) if is_whole_listing else size_of(self.rows, self.order)


def sizes() -> dict[str, int]:
    return {key: size(key) for key in LISTINGS}


def size(key: str) -> int:
    if key != "all":
        return LISTINGS[key].narrow(WearLine.objects.all()).count()
    # Few cranes are retired, so this is far quicker than looking up each line's crane.
    retired = CraneState.objects.filter(standing=Standing.RETIRED).values("pk")
    return WearLine.objects.count() - WearLine.objects.filter(crane_id__in=retired).count()


def lines_table(rows: QuerySet) -> DownloadRows:
    columns: dict[Any, Callable] = {
        _("Equipment code"): lambda line: line.code,
        _("Everyday name"): lambda line: line.crane.name if line.crane.has_own_name else "",
        _("What is measured"): lambda line: line.quantity_name,
        _("Position"): lambda line: line.position,
        _("State"): lambda line: str(line.state.label),
        _("Latest value"): lambda line: as_cell(line.value, line.bound),
        _("Unit"): lambda line: line.unit,
        _("Measured on"): lambda line: line.measured_on,
        _("Nominal value"): lambda line: line.nominal,
        _("Source of the nominal value"): lambda line: line.get_nominal_source_display(),
        _("Limit"): lambda line: line.limit,
        _("Source of the limit"): lambda line: line.get_limit_source_display(),
        _("Reaches its limit around"): lambda line: line.limit_date,
        _("At the earliest"): lambda line: line.earliest,
        _("At the latest"): lambda line: line.latest,
        _("Outlook"): lambda line: line.outlook_sentence,
    }
    return table_of(columns, rows.iterator(), with_cranes)
