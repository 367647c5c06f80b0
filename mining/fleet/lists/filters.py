"""The filters of the crane and defect lists, for pages, downloads and the API."""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from mining.fleet.labels import item_named
from mining.fleet.lists.queries import CRANE_LISTINGS, DEFECT_LISTINGS, Listing
from mining.fleet.models import CraneQuerySet, CraneState, OpenDefect
from mining.fleet.rates.group_ids import CRANE_GROUPINGS, segment_named
from mining.fleet.rates.scope import ScopeForm
from mining.fleet.refresh.freshness import Fleet
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.database.id_filters import size_of
from qizhongjixie.pages.filters import IdFilter


def _show(listings: dict[str, Listing], *keys: str) -> django_filters.ChoiceFilter:
    choices = [(key, listings[key].title) for key in keys or listings]
    return django_filters.ChoiceFilter(label=_("Show"), choices=choices, empty_label=None, method="by_listing")


def _group() -> django_filters.CharFilter:
    return django_filters.CharFilter(label=_("Group"), method="by_group", max_length=2000)


def _location() -> django_filters.CharFilter:
    return django_filters.CharFilter(label=_("Plant or workshop"), method="by_crane_text", max_length=200)


def _item() -> django_filters.CharFilter:
    return django_filters.CharFilter(method="by_item", max_length=64, widget=forms.HiddenInput)


class ListingFilter(django_filters.FilterSet):
    """`show` picks one of `listings`, by default the first; the other filters narrow it."""

    model: Any
    listings: dict[str, Listing]
    # The field that has the id of a row's crane.
    crane_field = "pk"
    # Orders that an index serves.
    orders: tuple[str, ...] = ()

    def __init__(self, data: Any = None, queryset: QuerySet | None = None, **options: Any) -> None:
        data = (data or {}).copy()
        data["show"] = self.shown = data.get("show") or next(iter(self.listings))
        super().__init__(data, self.model.objects.all() if queryset is None else queryset, **options)

    @property
    def chosen_group(self) -> Mapping[str, str]:
        return {}

    @property
    def listing(self) -> Listing:
        return self.listings.get(self.shown) or next(iter(self.listings.values()))

    @property
    def order(self) -> str:
        asked = self.data.get("order", "")
        return asked if asked.removeprefix("-") in self.orders else self.listing.order

    @property
    def rows(self) -> Any:
        # A filter that cannot be read shows nothing, rather than rows that it should have hidden.
        return self.qs if self.is_valid() else self.queryset.none()

    def total(self, fleet: Fleet) -> int:
        is_whole_listing = self.is_valid() and self.form.changed_data == ["show"]
        return fleet.counts[self.shown] if is_whole_listing else size_of(self.rows, self.order)

    def by_listing(self, rows: QuerySet, name: str, key: str) -> QuerySet:
        return self.listings[key].narrow(rows)

    def by_crane_text(self, rows: QuerySet, name: str, text: str) -> QuerySet:
        from mining.fleet.lists import search

        return search.of_cranes(rows, self.crane_field, search.with_text(name, text))


class _GroupedForm(forms.Form):
    scope_form: ScopeForm

    def clean_group(self) -> Mapping[str, str]:
        if not self.scope_form.is_valid():
            raise forms.ValidationError(self.scope_form.errors.as_data()["group"])
        return self.scope_form.scope.group

    def clean_item(self) -> str:
        """Refuse an unknown item, because its empty list would look like good news."""
        key = self.cleaned_data["item"]
        if key and not item_named(key):
            raise forms.ValidationError(_("There is no such item."))
        return key


class GroupedFilter(ListingFilter):
    """Adds a filter by group. Filtering by inspector needs a `request` whose user has the OVERSEE ability."""

    class Meta:
        form = _GroupedForm

    @cached_property
    def form(self) -> Any:
        form = super().form
        form.scope_form = ScopeForm({"group": self.data.get("group", "")})
        form.scope_form.oversees = bool(self.request and self.request.user.can(Ability.OVERSEE))
        form.fields["group"].widget = form.scope_form.fields["group"].widget
        return form

    @property
    def chosen_group(self) -> Mapping[str, str]:
        return self.form.cleaned_data["group"] if self.is_valid() else {}

    @property
    def chosen_item(self) -> Any:
        return item_named(key) if self.is_valid() and (key := self.form.cleaned_data["item"]) else None

    def by_group(self, rows: Any, name: str, group: Mapping[str, str]) -> QuerySet:
        return rows.in_group(group)


class CraneFilter(GroupedFilter):
    model = CraneState
    listings = CRANE_LISTINGS
    orders: tuple[str, ...] = ("code", "last_date", "due_on", "open_defects", "risk")

    show = _show(CRANE_LISTINGS)
    group = _group()
    search = django_filters.CharFilter(label=_("Name, code or owner"), method="by_crane_text", max_length=410)
    location = _location()
    equipment_type = django_filters.CharFilter(label=_("Crane type"), method="by_crane_text", max_length=200)
    maker = django_filters.CharFilter(label=_("Maker"), method="by_crane_text", max_length=200)
    segment = IdFilter(method="by_segment", widget=forms.HiddenInput)
    crane = IdFilter("pk", widget=forms.HiddenInput)
    item = _item()

    def by_item(self, rows: QuerySet, name: str, key: str) -> QuerySet:
        from mining.fleet.lists import search

        return search.of_cranes(rows, "pk", search.with_open_defect(key))

    def by_segment(self, rows: Any, name: str, pk: int) -> QuerySet:
        grouping, value = segment_named(pk) or ("", "")
        return rows.in_group({grouping: value}) if grouping in CRANE_GROUPINGS else rows.none()


class RiskFilter(CraneFilter):
    """Cranes in service, the riskiest first."""

    listings = {key: CRANE_LISTINGS[key]._replace(order="-risk") for key in ("in_service", "late", "due_soon")}
    orders = ()

    show = _show(listings)


class NextFilter(RiskFilter):
    """The cranes listed in "Inspect next"."""

    listings = RiskFilter.listings | {"in_service": Listing(_("All cranes to see to"), CraneQuerySet.all, "-risk")}

    show = _show(listings)

    def total(self, fleet: Fleet) -> int:
        if self.is_valid() and self.form.changed_data == ["show"]:
            return fleet.to_see_to if self.shown == "in_service" else fleet.counts[self.shown]
        return size_of(self.rows.exclude(concern=None))


class DefectFilter(GroupedFilter):
    model = OpenDefect
    listings = DEFECT_LISTINGS

    show = _show(DEFECT_LISTINGS)
    group = _group()
    search = django_filters.CharFilter(label=_("Name, code or owner"), method="by_crane_text", max_length=410)
    location = _location()
    crane = IdFilter("crane_id", widget=forms.HiddenInput)
    item = _item()

    def by_item(self, rows: Any, name: str, key: str) -> QuerySet:
        return rows.of_item(key)

    def by_crane_text(self, rows: QuerySet, name: str, text: str) -> QuerySet:
        """Filter by a crane's name or location. A defect with no crane matches only by its record's location."""
        from mining.fleet.lists import search

        without_crane = partial(search.located_by_record, text) if name == "location" else None
        return search.defects_of(rows, search.with_text(name, text), without_crane)
