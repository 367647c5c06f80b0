"""The fleet, its cranes, their open defects and the forecast, under /api/v1/."""

from functools import cached_property
from typing import Any

from django.db.models import prefetch_related_objects
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from inspections.catalogue.models import Phrase
from inspections.models import Equipment, Inspection
from mining.fleet import decisions, serializers
from mining.fleet.inspect_next.order import next_page
from mining.fleet.inspect_next.reasons import with_reasons
from mining.fleet.labels import with_advice, with_items
from mining.fleet.lists.filters import CraneFilter, DefectFilter, ListingFilter, NextFilter, RiskFilter
from mining.fleet.models import CraneState, OpenDefect
from mining.fleet.refresh.freshness import Fleet, ask_for_models, current_fleet
from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.filtering import checked
from qizhongjixie.api.paging import KeyPagination
from qizhongjixie.api.views import ApiRequest, validated
from qizhongjixie.jobs.api import JobSerializer, accepted
from qizhongjixie.pages.paging import Page


def figures_or_job(serializer: Serializer) -> Any:
    return extend_schema(responses={200: serializer, 202: JobSerializer})


class FleetPagination(KeyPagination):
    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        page["properties"]["figures"] = {"$ref": "#/components/schemas/Freshness"}
        return page


@needs(Ability.READ)
class FleetView(generics.GenericAPIView):
    """Until the figures have first been derived it answers with their job, as an empty list would wrongly reassure."""

    # True if the answer comes from a model fitted to the whole fleet, which can lag behind the lists.
    is_of_models = False

    @cached_property
    def fleet(self) -> Fleet:
        return current_fleet()

    def get(self, request: ApiRequest, **arguments: int) -> Response:
        if job := self.fleet.awaited_job():
            return accepted(job, request)
        if self.is_of_models:
            # A client may be polling until the model is up to date.
            ask_for_models(self.fleet)
        return Response(self.answer(**arguments))

    def answer(self, **arguments: int) -> Any:
        return self.get_serializer(self.fleet).data


class DerivedList(FleetView):
    pagination_class = FleetPagination

    def answer(self, **arguments: int) -> Any:
        page = list(self.paginate_queryset(self.listed(**arguments)) or ())
        rows = self.get_serializer(self.named(page), many=True).data
        figures = serializers.FreshnessSerializer(self.fleet, context=self.get_serializer_context()).data
        return {"figures": figures} | self.get_paginated_response(rows).data

    def listed(self, **arguments: int) -> Any:
        return self.filter_queryset(self.get_queryset())

    def named(self, rows: list) -> Any:
        return rows


class FleetList(DerivedList):
    filterset_class: type[ListingFilter]

    def listed(self, **arguments: int) -> Any:
        filters = checked(self.filterset_class(self.request.query_params, request=self.request))
        self.order = filters.listing.order
        return filters.rows


@figures_or_job(serializers.FleetSerializer())
class FleetDetail(FleetView):
    """Count the cranes and the open defects."""

    serializer_class = serializers.FleetSerializer


@figures_or_job(serializers.EquipmentSerializer(many=True))
class EquipmentList(FleetList):
    """List the cranes. By default, those in service."""

    queryset = CraneState.objects.none()
    serializer_class = serializers.EquipmentSerializer
    filterset_class = CraneFilter
    orders = {name: name for name in CraneFilter.orders}


@figures_or_job(serializers.EquipmentDetailSerializer())
class EquipmentDetail(FleetView):
    """Get a crane. A code that has been merged gives the crane that it is now part of."""

    serializer_class = serializers.EquipmentDetailSerializer

    def answer(self, **arguments: int) -> Any:
        code = get_object_or_404(Equipment, **arguments)
        crane: Any = get_object_or_404(CraneState, pk=code.merged_into_id or code.pk)
        crane.figures = self.fleet
        return self.get_serializer(crane).data


@figures_or_job(serializers.DefectSerializer(many=True))
class DefectList(FleetList):
    """List the open defects, the most urgent first."""

    queryset = OpenDefect.objects.none()
    serializer_class = serializers.DefectSerializer
    filterset_class = DefectFilter

    def named(self, rows: list) -> Any:
        prefetch_related_objects(rows, "crane", "phrase")
        return with_items(rows)


@figures_or_job(serializers.ForecastSerializer(many=True))
class ForecastList(FleetList):
    """List the cranes in service, the riskiest first. The back-test says how far to trust the order."""

    is_of_models = True
    queryset = CraneState.objects.none()
    serializer_class = serializers.ForecastSerializer
    filterset_class = RiskFilter

    def named(self, rows: list) -> Any:
        return with_advice(rows)


class NextPagination(FleetPagination):
    def read_page(self, request: Any, rows: Any, order: str, size: int) -> Page:
        return next_page(request.query_params.get("page", ""), rows, size)


@figures_or_job(serializers.NextSerializer(many=True))
class NextList(FleetList):
    """List the cranes to see to, the most pressing first, each with why it is there."""

    queryset = CraneState.objects.none()
    serializer_class = serializers.NextSerializer
    filterset_class = NextFilter
    pagination_class = NextPagination

    def named(self, rows: list) -> Any:
        return with_reasons(rows)


@figures_or_job(serializers.BacktestSerializer())
class Backtest(FleetView):
    """Get the forecast's record on past inspections, against two simple rules."""

    is_of_models = True
    serializer_class = serializers.BacktestSerializer


@needs(Ability.ANNOTATE)
class Closing(generics.GenericAPIView):
    serializer_class = serializers.ClosureSerializer

    def post(self, request: ApiRequest, inspection_id: int, phrase_id: int) -> Response:
        """Record that a defect was put right."""
        finding, closure = self.finding(), validated(self.get_serializer(data=request.data))
        stored = decisions.close_defect(*finding, request.user, **closure)
        return Response(self.get_serializer(stored).data)

    def delete(self, request: ApiRequest, inspection_id: int, phrase_id: int) -> Response:
        """Open a closed defect again."""
        decisions.reopen_defect(*self.finding(), request.user)
        return Response(status=204)

    def finding(self) -> tuple[Inspection, Phrase]:
        inspection = get_object_or_404(Inspection, pk=self.kwargs["inspection_id"])
        return inspection, get_object_or_404(Phrase, pk=self.kwargs["phrase_id"])


urlpatterns = [
    path("fleet/", FleetDetail.as_view(), name="fleet-dashboard"),
    path("equipment/", EquipmentList.as_view(), name="fleet-cranes"),
    path("equipment/<int:pk>/", EquipmentDetail.as_view(), name="fleet-crane"),
    path("defects/", DefectList.as_view(), name="fleet-defects"),
    path("defects/<int:inspection_id>/<int:phrase_id>/closure/", Closing.as_view(), name="fleet-closure"),
    path("inspect-next/", NextList.as_view(), name="fleet-next"),
    path("forecast/", ForecastList.as_view(), name="forecast-next"),
    path("forecast/backtest/", Backtest.as_view(), name="forecast-backtest"),
]
