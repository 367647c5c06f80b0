"""Association runs, their rules and the site's thresholds, under /api/v1/."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.response import Response

from mining.associations import serializers, service, tasks
from mining.associations.filters import ORDERS, RuleFilter
from mining.associations.models import AssociationRule, AssociationRun
from mining.associations.sentences import described
from mining.associations.views import run_or_404
from mining.preprocessing.api import RunFilter
from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.filtering import checked
from qizhongjixie.api.views import ApiRequest, own, validated
from qizhongjixie.jobs.api import JobSerializer, accepted


@needs(Ability.READ, to_change=Ability.ANALYSE)
class RunList(generics.ListAPIView):
    """List the association runs, the latest first."""

    queryset = AssociationRun.objects.defer("found_items").prefetch_related("dataset", "user")
    serializer_class = serializers.AssociationRunSerializer
    filterset_class = RunFilter
    order = "-pk"

    @extend_schema(request=serializers.MiningSerializer, responses={202: JobSerializer})
    def post(self, request: ApiRequest) -> Response:
        """Mine a dataset with FP-growth. The same settings lead to the same run."""
        dataset, settings = validated(serializers.MiningSerializer(data=request.data))
        return accepted(tasks.start_mining(request.user, dataset, settings), request)


@needs(Ability.READ, to_change=Ability.ANALYSE)
class RunDetail(generics.RetrieveAPIView):
    """Get a run's settings and counts."""

    queryset = AssociationRun.objects.select_related("dataset")
    serializer_class = serializers.AssociationRunSerializer

    def delete(self, request: ApiRequest, pk: int) -> Response:
        """Delete one's own run. The marks on its rules are kept."""
        service.delete_run(request.user, own(request, self.get_object()))
        return Response(status=204)


@needs(Ability.READ)
class RuleList(generics.ListAPIView):
    """List a run's rules, the most telling first. Items are named by their keys."""

    queryset = AssociationRule.objects.none()
    serializer_class = serializers.AssociationRuleSerializer
    filterset_class = RuleFilter
    order = "number"
    orders = {field: field for field in ORDERS}

    def filter_queryset(self, queryset: Any) -> Any:
        return checked(RuleFilter(self.request.query_params, run_or_404(self.kwargs["pk"]))).rules

    def paginate_queryset(self, queryset: Any) -> list:
        page = list(super().paginate_queryset(queryset) or ())
        for rule, about in zip(page, described(page), strict=True):
            rule.about = about
        return page


@needs(Ability.ANNOTATE)
class Marking(generics.GenericAPIView):
    serializer_class = serializers.MarkSerializer

    def put(self, request: ApiRequest, pk: int, number: int) -> Response:
        """Mark a rule. The mark holds for the same rule in every run."""
        rule, mark = self.get_object(), validated(self.get_serializer(data=request.data))
        service.mark_rule(request.user, rule, **mark)
        return Response(mark)

    def delete(self, request: ApiRequest, pk: int, number: int) -> Response:
        """Take a rule's mark away."""
        service.mark_rule(request.user, self.get_object(), "")
        return Response(status=204)

    def get_object(self) -> AssociationRule:
        return get_object_or_404(run_or_404(self.kwargs["pk"]).rules, number=self.kwargs["number"])


@needs(Ability.READ, to_change=Ability.CONFIGURE)
class Thresholds(generics.GenericAPIView):
    serializer_class = serializers.ThresholdsSerializer

    def get(self, request: ApiRequest) -> Response:
        """Get the thresholds that the site mines with."""
        return Response(service.site_thresholds()._asdict())

    def put(self, request: ApiRequest) -> Response:
        """Set the site's thresholds. Stored runs keep their own."""
        service.keep_thresholds(request.user, **validated(self.get_serializer(data=request.data)))
        return self.get(request)


urlpatterns = [
    path("association-runs/", RunList.as_view(), name="associations-list"),
    path("association-runs/<int:pk>/", RunDetail.as_view(), name="associations-detail"),
    path("association-runs/<int:pk>/rules/", RuleList.as_view(), name="associations-rules"),
    path("association-runs/<int:pk>/rules/<int:number>/mark/", Marking.as_view(), name="associations-mark"),
    path("thresholds/", Thresholds.as_view(), name="thresholds"),
]
