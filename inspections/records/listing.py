"""Which family of records a list shows, and its rows. Each family has its own tab, columns and download."""

from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.forms import HiddenInput
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from inspections.groups.models import kept_groupings
from inspections.language.record_kinds import RecordKind
from inspections.models import Inspection, Upload
from inspections.records.families import INSPECTION, by_family, family_of, kinds_of
from inspections.records.filters import InspectionFilter


class Tab(NamedTuple):
    title: Any
    lead: Any
    template: str
    unused_filters: tuple[str, ...] = ("verdict", "defect")


TABS: dict[str, Tab] = {
    INSPECTION: Tab(
        _("Inspections"),
        _("Every inspection in use. Open one to see its findings, and the file and row that it came from."),
        "inspections/_table.html",
        (),
    ),
    RecordKind.BREAKDOWN: Tab(
        _("Breakdowns"),
        _("Every breakdown in use, as it was logged. Open one to see the file and row that it came from."),
        "inspections/_breakdowns.html",
    ),
    RecordKind.MEASUREMENT: Tab(
        _("Measurements"),
        _("Every value from a sheet of measurements. Open one to see its limit, and the row that it came from."),
        "inspections/_measurements.html",
    ),
    RecordKind.REGISTER: Tab(
        _("Crane register"),
        _("Each crane as the latest register lists it. These rows are not inspections."),
        "inspections/_register.html",
        ("verdict", "defect", "date_from", "date_to"),
    ),
}


class Listing:
    """Without a chosen kind: the inspections, or else the first family that the site or the chosen upload has."""

    def __init__(self, request: HttpRequest) -> None:
        self.filters = InspectionFilter(request.GET, Inspection.objects.all(), request=request)
        self.state = self.filters.state
        self.totals = by_family(self.state.kinds)
        chosen = self.filters.form.cleaned_data if self.filters.is_valid() else {}
        upload = Upload.objects.filter(pk=chosen["upload"]).first() if chosen.get("upload") else None
        self.kind = chosen.get("record_kind") or ""
        self.family = family_of(self.kind) or next(iter(upload.families if upload else self.totals), INSPECTION)
        self.filters.kinds = [self.kind] if self.kind else kinds_of(self.family)
        # A filter that cannot be read shows nothing, rather than rows that it should have hidden.
        self.rows: QuerySet[Inspection] = self.filters.qs if chosen else Inspection.objects.filter(pk=0)
        self.total = self.filters.total if chosen else 0

    @property
    def tabs(self) -> list[tuple[str, Any, int]]:
        return [(family, TABS[family].title, total) for family, total in self.totals.items()]

    def form(self) -> Any:
        """The filter form, without unused filters that do not apply to this family."""
        form = self.filters.form
        unused = {*TABS[self.family].unused_filters, *(() if kept_groupings() else ("group",))}
        for name in unused.difference(form.changed_data):
            del form.fields[name]
        if self.family != INSPECTION:  # its tab says it
            form.fields["record_kind"].widget = HiddenInput()
        return form
