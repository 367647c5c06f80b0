"""Measured parts, their wear and their limits, under /api/v1/."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.response import Response

from inspections.measurements.editing import set_series_limit, set_site_limit
from mining.fleet.api import FleetList, FleetView, figures_or_job
from mining.fleet.refresh.freshness import current_fleet
from mining.wear import serializers
from mining.wear.listings import WearFilter
from mining.wear.models import WearLine
from mining.wear.series import series_or_404
from mining.wear.site_limits import quantity_or_404, site_quantities
from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.views import ApiRequest


@figures_or_job(serializers.WearSerializer(many=True))
class WearList(FleetList):
    """List the measured parts of cranes in service, with the date on which each should reach its limit."""

    queryset = WearLine.objects.none()
    serializer_class = serializers.WearSerializer
    filterset_class = WearFilter


@figures_or_job(serializers.SeriesSerializer())
class SeriesDetail(FleetView):
    """Get one measured part, with all its values."""

    serializer_class = serializers.SeriesSerializer

    def answer(self, **arguments: int) -> Any:
        return self.get_serializer(series_or_404(**arguments)).data


@figures_or_job(serializers.SiteLimitSerializer(many=True))
class SiteLimitList(FleetView):
    """List the site's limit of each quantity."""

    serializer_class = serializers.SiteLimitSerializer
    pagination_class = None

    def answer(self, **arguments: int) -> Any:
        return self.get_serializer(site_quantities(), many=True).data


@needs(Ability.CONFIGURE)
class SeriesLimit(generics.GenericAPIView):
    serializer_class = serializers.SeriesEditSerializer

    @extend_schema(responses=serializers.SeriesSerializer)
    def put(self, request: ApiRequest, crane_id: int, subject: int) -> Response:
        """Set one part's own limit and nominal value. What is left out is taken from the sheets and the site."""
        series, edit = series_or_404(crane_id, subject), serializers.SeriesEditSerializer(data=request.data)
        edit.is_valid(raise_exception=True)
        set_series_limit(series.crane_id, series.subject, edit.setting, request.user, edit.validated_data["stamp"])
        is_stale, series = current_fleet().is_out_of_date, series_or_404(crane_id, subject)
        return Response(serializers.SeriesSerializer(series._replace(line=None) if is_stale else series).data)


@needs(Ability.CONFIGURE)
class SiteLimit(generics.GenericAPIView):
    serializer_class = serializers.SiteEditSerializer

    @extend_schema(responses=serializers.SiteLimitSerializer)
    def put(self, request: ApiRequest, key: int) -> Response:
        """Set the site's limit of a quantity. With a null limit it has its default again."""
        current_fleet()
        quantity, edit = quantity_or_404(key), serializers.SiteEditSerializer(data=request.data)
        edit.is_valid(raise_exception=True)
        set_site_limit(quantity.subject, edit.setting, request.user, edit.validated_data["stamp"])
        return Response(serializers.SiteLimitSerializer(quantity_or_404(key)).data)


urlpatterns = [
    path("wear/", WearList.as_view(), name="wear-list"),
    path("wear/limits/", SiteLimitList.as_view(), name="wear-limits"),
    path("wear/limits/<int:key>/", SiteLimit.as_view(), name="wear-limit"),
    path("wear/<int:crane_id>/<int:subject>/", SeriesDetail.as_view(), name="wear-series"),
    path("wear/<int:crane_id>/<int:subject>/limit/", SeriesLimit.as_view(), name="wear-series-limit"),
]
