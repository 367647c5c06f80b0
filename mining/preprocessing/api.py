"""Datasets and their tables, under /api/v1/."""

from typing import Any

import django_filters
from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.response import Response

from mining.preprocessing import serializers
from mining.preprocessing.models import BooleanRow, CategoricalRow, Dataset, DatasetItem
from mining.preprocessing.removal import delete_dataset
from mining.preprocessing.tasks import start_preprocessing
from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.views import ApiRequest, validated
from qizhongjixie.jobs.api import JobSerializer, accepted
from qizhongjixie.pages.filters import IdFilter


class RunFilter(django_filters.FilterSet):
    """For runs of either kind."""

    dataset = IdFilter("dataset_id", label="Dataset")


@needs(Ability.READ, to_change=Ability.ANALYSE)
class DatasetList(generics.ListAPIView):
    """List the datasets that were asked for, the latest first. `analysis/` has the whole fleet's own."""

    queryset = Dataset.objects.none()
    serializer_class = serializers.DatasetSerializer
    order = "-pk"
    request: ApiRequest

    def get_queryset(self) -> QuerySet:
        return Dataset.objects.visible_to(self.request.user).filter(automatic=False).prefetch_related("user")

    @extend_schema(request=serializers.OptionsSerializer, responses={202: JobSerializer})
    def post(self, request: ApiRequest) -> Response:
        """Preprocess the inspections. The same options on the same records lead to the same dataset."""
        options = validated(serializers.OptionsSerializer(data=request.data))
        return accepted(start_preprocessing(options, request.user), request)


@needs(Ability.READ, to_change=Ability.CONFIGURE)
class DatasetDetail(generics.RetrieveAPIView):
    """Get a dataset's options and counts."""

    queryset = Dataset.objects.all()
    serializer_class = serializers.DatasetSerializer

    def check_object_permissions(self, request: Any, dataset: Dataset) -> None:
        dataset.check_visible_to(request.user)

    def delete(self, request: ApiRequest, pk: int) -> Response:
        """Delete a dataset and its runs. The inspections stay."""
        delete_dataset(self.get_object(), request.user)
        return Response(status=204)


@needs(Ability.READ)
class DatasetPart(generics.ListAPIView):
    request: ApiRequest

    def get_queryset(self) -> QuerySet:
        return super().get_queryset().filter(dataset=Dataset.objects.open_for(self.request.user, self.kwargs["pk"]))


class BooleanTable(DatasetPart):
    """List the rows of the boolean table."""

    queryset = BooleanRow.objects.prefetch_related("inspection")
    serializer_class = serializers.BooleanRowSerializer


class CategoricalTable(DatasetPart):
    """List the rows of the categorical table."""

    queryset = CategoricalRow.objects.prefetch_related("inspection")
    serializer_class = serializers.CategoricalRowSerializer


class ItemList(DatasetPart):
    """List the items that were found, with their keys and names."""

    queryset = DatasetItem.objects.all()
    serializer_class = serializers.DatasetItemSerializer
    orders = {"inspections": "inspections"}


urlpatterns = [
    path("datasets/", DatasetList.as_view(), name="preprocessing-list"),
    path("datasets/<int:pk>/", DatasetDetail.as_view(), name="preprocessing-detail"),
    path("datasets/<int:pk>/boolean/", BooleanTable.as_view(), name="preprocessing-boolean"),
    path("datasets/<int:pk>/categorical/", CategoricalTable.as_view(), name="preprocessing-categorical"),
    path("datasets/<int:pk>/items/", ItemList.as_view(), name="preprocessing-items"),
]
