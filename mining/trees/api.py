"""Decision trees of verdicts, their rules and predictions, under /api/v1/."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.response import Response

from mining.preprocessing.api import RunFilter
from mining.trees import serializers, service
from mining.trees.forms import RuleFilter
from mining.trees.models import DecisionRule, TreeRun
from mining.trees.prediction import predict
from mining.trees.tasks import start_training
from mining.trees.verdict_words import VerdictVocabulary
from mining.trees.views import run_or_404
from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.filtering import checked
from qizhongjixie.api.views import ApiRequest, own, validated
from qizhongjixie.jobs.api import JobSerializer, accepted


@needs(Ability.READ, to_change=Ability.ANALYSE)
class RunList(generics.ListAPIView):
    """List the trees of verdicts, the latest first. The whole fleet's own is listed only under its `dataset`."""

    queryset = TreeRun.objects.none()
    serializer_class = serializers.TreeRunSerializer
    filterset_class = RunFilter
    order = "-pk"
    request: ApiRequest

    def get_queryset(self) -> QuerySet:
        runs = TreeRun.objects.visible_to(self.request.user).latest_first().prefetch_related("dataset", "user")
        return runs if self.request.query_params.get("dataset") else runs.exclude(dataset__automatic=True, user=None)

    @extend_schema(request=serializers.TrainingSerializer, responses={202: JobSerializer})
    def post(self, request: ApiRequest) -> Response:
        """Train a tree on a dataset. The same settings lead to the same tree."""
        asked = validated(serializers.TrainingSerializer(data=request.data))
        asked["dataset"].check_visible_to(request.user)
        asked.setdefault("level", asked["dataset"].natural_level)
        return accepted(start_training(user=request.user, **asked), request)


@needs(Ability.READ, to_change=Ability.ANALYSE)
class RunDetail(generics.RetrieveAPIView):
    """Get a tree's columns and accuracy."""

    queryset = TreeRun.objects.of_inspections()
    serializer_class = serializers.TreeRunDetailSerializer

    def check_object_permissions(self, request: Any, run: Any) -> None:
        run.dataset.check_visible_to(request.user)

    def delete(self, request: ApiRequest, pk: int) -> Response:
        """Delete one's own tree."""
        service.delete_run(own(request, self.get_object()), request.user)
        return Response(status=204)


@needs(Ability.READ)
class TreePart(generics.GenericAPIView):
    request: ApiRequest

    @cached_property
    def vocabulary(self) -> VerdictVocabulary:
        return VerdictVocabulary(run_or_404(self.request.user, self.kwargs["pk"]))


class RuleList(TreePart):
    queryset = DecisionRule.objects.none()
    filter_fields = {name: RuleFilter.base_fields[name] for name in ("verdict", "defect", "min_percent")}
    order = "-cases"

    @extend_schema(responses=serializers.DecisionRuleSerializer(many=True))
    def get(self, request: ApiRequest, pk: int) -> Response:
        """List a tree's rules, the largest first. `defect` is written `[attribute=value]`."""
        page: Any = self.paginate_queryset(checked(RuleFilter(request.query_params, self.vocabulary)).matching())
        rules = serializers.DecisionRuleSerializer(page, many=True, context={"vocabulary": self.vocabulary})
        return self.get_paginated_response(rules.data)


class Predicting(TreePart):
    @extend_schema(request=serializers.FindingsSerializer, responses=serializers.PredictionSerializer)
    def post(self, request: ApiRequest, pk: int) -> Response:
        """Get the tree's verdict for some findings. Nothing is stored."""
        run, asked = self.vocabulary.run, validated(serializers.FindingsSerializer(data=request.data))
        prediction = predict(run, asked["findings"])
        return Response(serializers.PredictionSerializer(prediction, context={"vocabulary": self.vocabulary}).data)


urlpatterns = [
    path("tree-runs/", RunList.as_view(), name="trees-list"),
    path("tree-runs/<int:pk>/", RunDetail.as_view(), name="trees-detail"),
    path("tree-runs/<int:pk>/rules/", RuleList.as_view(), name="trees-rules"),
    path("tree-runs/<int:pk>/predictions/", Predicting.as_view(), name="trees-predict"),
]
