"""Association runs, their rules and the site's thresholds, under /api/v1/."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics
from rest_framework.exceptions import APIException
from rest_framework.response import Response

from mining.associations import serializers, service, tasks
from mining.associations.filters import ORDERS, RuleFilter
from mining.associations.marking import MarkChanged, mark_rule
from mining.associations.models import AssociationRule, AssociationRun
from mining.associations.sentences import described
from mining.associations.views import run_or_404
from mining.preprocessing.api import RunFilter
from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.filtering import checked
from qizhongjixie.api.views import ApiRequest, own, validated
from qizhongjixie.jobs.api import JobSerializer, accepted
from qizhongjixie.translations import say


@needs(Ability.READ, to_change=Ability.ANALYSE)
class RunList(generics.ListAPIView):
    """List the association runs, the latest first. The whole fleet's own is listed only with its `dataset`."""

    request: ApiRequest
    queryset = AssociationRun.objects.none()
    serializer_class = serializers.AssociationRunSerializer
    filterset_class = RunFilter
    order = "-pk"

    def get_queryset(self) -> Any:
        runs = AssociationRun.objects.visible_to(self.request.user)
        runs = runs if self.request.query_params.get("dataset") else runs.studies()
        return runs.defer("found_items").prefetch_related("dataset", "user")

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

    def check_object_permissions(self, request: Any, run: AssociationRun) -> None:
        run.dataset.check_visible_to(request.user)

    def delete(self, request: ApiRequest, pk: int) -> Response:
        """Delete one's own run. The marks on its rules are kept."""
        service.delete_run(request.user, own(request, self.get_object()))
        return Response(status=204)


@needs(Ability.READ)
class RuleList(generics.ListAPIView):
    """List a run's rules, the most telling first. Items are named by their keys."""

    request: ApiRequest
    queryset = AssociationRule.objects.none()
    serializer_class = serializers.AssociationRuleSerializer
    filterset_class = RuleFilter
    order = "number"
    orders = {field: field for field in ORDERS}

    def filter_queryset(self, queryset: Any) -> Any:
        return checked(RuleFilter(self.request.query_params, run_or_404(self.request.user, self.kwargs["pk"]))).rules

    def paginate_queryset(self, queryset: Any) -> list:
        page = list(super().paginate_queryset(queryset) or ())
        for rule, about in zip(page, described(page), strict=True):
            rule.about = about
        return page


class Conflict(APIException):
    status_code = 409
    default_code = "conflict"


@needs(Ability.ANNOTATE)
class Marking(generics.GenericAPIView):
    request: ApiRequest
    serializer_class = serializers.MarkSerializer

    def put(self, request: ApiRequest, pk: int, number: int) -> Response:
        """Mark a rule. The mark holds for the same rule in every run. A mark that the caller has not seen gives 409."""
        rule, mark = self.get_object(), validated(self.get_serializer(data=request.data))
        mark_rule(request.user, rule, **mark)
        return Response(self.get_serializer(mark).data)

    @extend_schema(parameters=[OpenApiParameter("version", description=serializers.VERSION_HELP)])
    def delete(self, request: ApiRequest, pk: int, number: int) -> Response:
        """Take a rule's mark away."""
        mark_rule(request.user, self.get_object(), "", version=request.query_params.get("version", ""))
        return Response(status=204)

    def handle_exception(self, exc: Exception) -> Response:
        return super().handle_exception(Conflict(say(exc.message)) if isinstance(exc, MarkChanged) else exc)

    def get_object(self) -> AssociationRule:
        return get_object_or_404(run_or_404(self.request.user, self.kwargs["pk"]).rules, number=self.kwargs["number"])


@needs(Ability.READ, to_change=Ability.CONFIGURE)
class Thresholds(generics.GenericAPIView):
    serializer_class = serializers.ThresholdsSerializer

    def get(self, request: ApiRequest) -> Response:
        """Get the thresholds that the site mines with."""
        return Response(service.site_thresholds()._asdict())

    def put(self, request: ApiRequest) -> Response:
        """Set the site's thresholds. Stored runs keep their own, and the whole fleet's analysis follows."""
        service.keep_thresholds(request.user, **validated(self.get_serializer(data=request.data)))
        return self.get(request)


urlpatterns = [
    path("association-runs/", RunList.as_view(), name="associations-list"),
    path("association-runs/<int:pk>/", RunDetail.as_view(), name="associations-detail"),
    path("association-runs/<int:pk>/rules/", RuleList.as_view(), name="associations-rules"),
    path("association-runs/<int:pk>/rules/<int:number>/mark/", Marking.as_view(), name="associations-mark"),
    path("thresholds/", Thresholds.as_view(), name="thresholds"),
]
