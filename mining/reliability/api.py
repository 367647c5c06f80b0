"""Reliability, breakdown risks and precursors, under /api/v1/."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path

from mining.fleet.api import DerivedList, FleetView, figures_or_job
from mining.fleet.labels import with_cranes
from mining.reliability import listings, serializers
from mining.reliability.filters import CaseFilter, CraneFilter, GroupFilter
from mining.reliability.models import ORDERS, Case, CraneReliability, Group, Precursor, Summary, Watch
from mining.reliability.naming import described, with_items, with_parts


@figures_or_job(serializers.ReliabilitySerializer())
class ReliabilityDetail(FleetView):
    """Get the figures of all breakdowns, what the logs cover, and the back-test of the breakdown risks."""

    is_of_models = True
    serializer_class = serializers.ReliabilitySerializer

    def answer(self, **arguments: int) -> Any:
        whole = {"figures": self.fleet, "log": Summary.objects.first(), "fleet": listings.whole_fleet()}
        return self.get_serializer(whole).data


@figures_or_job(serializers.GroupSerializer(many=True))
class GroupList(DerivedList):
    """List the figures by part, plant and mechanism, the longest downtime first."""

    is_of_models = True
    queryset = Group.objects.filter(dimension__in=listings.GROUPINGS).select_related("phrase")
    serializer_class = serializers.GroupSerializer
    filterset_class = GroupFilter
    order, orders = listings.COSTLIEST, {name: name for name in ORDERS}

    def named(self, rows: list) -> Any:
        return with_parts(rows)


@figures_or_job(serializers.CraneReliabilitySerializer(many=True))
class CraneList(DerivedList):
    """List the cranes that a breakdown log covers, the likeliest to break down first."""

    is_of_models = True
    queryset = CraneReliability.objects.all()
    serializer_class = serializers.CraneReliabilitySerializer
    filterset_class = CraneFilter
    order, orders = "-risk", {name: name for name in ORDERS} | {"breakdown_risk": "risk"}

    def named(self, rows: list) -> Any:
        return described(rows)


@figures_or_job(serializers.CaseSerializer(many=True))
class RepeatList(DerivedList):
    """List the repairs that did not hold, the latest first."""

    is_of_models = True
    queryset = Case.objects.filter(precursor=None, is_followed__in=[True])
    serializer_class = serializers.CaseSerializer
    order = "-pk"

    def named(self, rows: list) -> Any:
        return with_cranes(rows)


@figures_or_job(serializers.PrecursorSerializer(many=True))
class PrecursorList(DerivedList):
    """List the trusted precursors, the strongest first."""

    is_of_models = True
    queryset = listings.precursors()
    serializer_class = serializers.PrecursorSerializer
    order = "rank"

    def named(self, rows: list) -> Any:
        return with_items(rows)


@figures_or_job(serializers.CaseSerializer(many=True))
class CaseList(RepeatList):
    """List a precursor's cases, the latest first."""

    filterset_class = CaseFilter

    def listed(self, **arguments: int) -> Any:
        return self.filter_queryset(Case.objects.filter(precursor=get_object_or_404(Precursor, **arguments)))


@figures_or_job(serializers.WatchSerializer(many=True))
class WatchList(DerivedList):
    """List the cranes that were inside a precursor's window on the day of the latest record."""

    is_of_models = True
    queryset = Watch.objects.none()
    serializer_class = serializers.WatchSerializer
    order = "-until"

    def listed(self, **arguments: int) -> Any:
        return Watch.objects.filter(precursor=get_object_or_404(Precursor, **arguments))

    def named(self, rows: list) -> Any:
        return with_cranes(rows)


urlpatterns = [
    path("reliability/", ReliabilityDetail.as_view(), name="reliability-overview"),
    path("reliability/groups/", GroupList.as_view(), name="reliability-groups"),
    path("reliability/equipment/", CraneList.as_view(), name="reliability-cranes"),
    path("reliability/repeats/", RepeatList.as_view(), name="reliability-repeats"),
    path("precursors/", PrecursorList.as_view(), name="reliability-precursors"),
    path("precursors/<int:pk>/cases/", CaseList.as_view(), name="reliability-cases"),
    path("precursors/<int:pk>/equipment/", WatchList.as_view(), name="reliability-watches"),
]
