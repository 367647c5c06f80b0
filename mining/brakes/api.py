"""The brake endpoints, under /api/v1/."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from inspections.brakelogs.models import Hoist, SensorLog
from inspections.brakelogs.reader.answers import SUMMARY, LogAnswers
from mining.brakes import corrections, decisions, removal, serializers, tasks
from mining.brakes.acknowledging import Seen, acknowledge, episodes_of
from mining.brakes.criteria import Basis
from mining.brakes.models import Episode, model_json
from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.filtering import refuse_stray_parameters
from qizhongjixie.api.paging import NumberedPagination
from qizhongjixie.api.views import ApiRequest, validated
from qizhongjixie.messages import Refusal
from qizhongjixie.translations import say

if TYPE_CHECKING:
    from mining.brakes.diagnosis.wording import Outcomes

RECENT_LOGS = 10  # a batch may reuse the channels of this many recent logs without a question


def _diagnosed(outcomes: "Outcomes", positions: Iterable[int]) -> list[dict[str, Any]]:
    return [
        {"row": each.row, "time": each.time or None}
        | each.to_json()
        | {"conditions": say(each.worst.rule and each.worst.rule.describe()), "check": say(each.worst.advice)}
        for each in outcomes.describe(positions)
    ]


@needs(Ability.READ, to_change=Ability.UPLOAD)
class HoistList(generics.ListCreateAPIView):
    """Mine hoists."""

    queryset = Hoist.objects.order_by("pk")
    serializer_class = serializers.HoistSerializer

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = Hoist(**serializer.validated_data)
        decisions.add_hoist(serializer.instance, self.request.user)  # type: ignore[arg-type]


@needs(Ability.READ, to_change=Ability.CONFIGURE)
class HoistDetail(generics.GenericAPIView):
    """A hoist's model, and each shoe's state as last measured."""

    serializer_class = serializers.StateSerializer

    def get(self, request: ApiRequest, pk: int) -> Response:
        from mining.brakes.timeline.state import HoistState
        from mining.brakes.timeline.trends import hoist_trends

        hoist = get_object_or_404(Hoist, pk=pk)
        basis = Basis.of(hoist)
        state = HoistState.of(hoist, basis)
        if state.is_stale:
            tasks.ensure_diagnosis(hoist, request.user)
        facts = {
            "hoist": hoist,
            "model": model_json(basis.model),
            "state": state,
            "outlook": hoist_trends(hoist, basis),
        }
        return Response(self.get_serializer(facts).data)

    @extend_schema(parameters=[serializers.ConfirmationSerializer], responses={204: None})
    def delete(self, request: ApiRequest, pk: int) -> Response:
        """Delete a hoist with its withdrawn logs and its models. Refused while any of its logs is in use."""
        hoist = get_object_or_404(Hoist, pk=pk)
        name = validated(serializers.ConfirmationSerializer(data=request.query_params))["name"]
        removal.delete_hoist(hoist, name, request.user)
        return Response(status=204)


@needs(Ability.UPLOAD)
class Batches(generics.GenericAPIView):
    """Store and diagnose a batch of readings. Sending it again is safe, and answers 200 instead of 201."""

    serializer_class = serializers.BatchSerializer

    @extend_schema(responses={200: serializers.ReceiptSerializer, 201: serializers.ReceiptSerializer})
    def post(self, request: ApiRequest, pk: int) -> Response:
        from inspections.brakelogs.known_tags import remembered_tags
        from inspections.brakelogs.reader.reading import read_records
        from mining.brakes.feeding import receive_batch

        hoist, batch = get_object_or_404(Hoist, pk=pk), validated(self.get_serializer(data=request.data))
        answers = LogAnswers(columns=batch["columns"], row_kind=SUMMARY if batch["summaries"] else "")
        answers |= LogAnswers.from_json(batch["answers"])
        tags, known = remembered_tags(hoist), hoist.channels(latest=RECENT_LOGS)
        found = read_records(batch["readings"], answers, settings.TIME_ZONE, known, tags=tags)
        if found.obstacles:
            raise Refusal(found.obstacles.for_a_program())
        receipt = receive_batch(hoist, found, batch["batch_id"], request.user)
        if receipt.is_stale:
            tasks.ensure_diagnosis(hoist, request.user)
        readings = _diagnosed(receipt.outcomes, receipt.positions)
        body = {"log": receipt.log.pk, "notes": [say(note) for note in found.notes], "readings": readings}
        return Response(body, status=201 if receipt.is_new else 200)


@needs(Ability.READ)
class LogList(generics.ListAPIView):
    """A hoist's logs, the latest first, with their readings counted by status."""

    queryset = SensorLog.objects.none()
    serializer_class = serializers.LogSerializer
    order = "-moment"

    def get_queryset(self) -> QuerySet[SensorLog]:
        return get_object_or_404(Hoist, pk=self.kwargs["pk"]).logs.current().prefetch_related("diagnosis")


@needs(Ability.READ, to_change=Ability.UPLOAD)
class LogDetail(generics.RetrieveAPIView):
    """One log. Its uploader or an administrator can move, withdraw or delete it; the hoist is then diagnosed again."""

    queryset = SensorLog.objects.all()
    serializer_class = serializers.LogSerializer

    @extend_schema(request=serializers.LogChangeSerializer)
    @transaction.atomic
    def patch(self, request: ApiRequest, pk: int) -> Response:
        log, change = self._own(request), validated(serializers.LogChangeSerializer(data=request.data))
        tasks.diagnose_later(log.hoist, request.user)
        if "hoist" in change:
            corrections.move_log(log, change["hoist"], request.user)
            tasks.diagnose_later(log.hoist, request.user)
        if "withdrawn" in change:
            corrections.set_withdrawn(log, change["withdrawn"], request.user)
        return Response(self.get_serializer(self.get_object()).data)

    @extend_schema(responses={204: None})
    def delete(self, request: ApiRequest, pk: int) -> Response:
        log = self._own(request)
        corrections.delete_log(log, request.user)
        tasks.diagnose_later(log.hoist, request.user)
        return Response(status=204)

    def _own(self, request: ApiRequest) -> SensorLog:
        log = self.get_object()
        if not request.user.can_change(log.user_id):
            raise PermissionDenied
        return log


@needs(Ability.READ)
class StopList(generics.GenericAPIView):
    """A hoist's stops, the latest first, each with the figures of its cycle."""

    serializer_class = serializers.StopSerializer
    pagination_class = NumberedPagination
    filter_backends = ()
    own_parameters = ("safety",)

    @extend_schema(parameters=[serializers.SafetySerializer], responses=serializers.StopSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        from mining.brakes.timeline import stops

        refuse_stray_parameters(request, self, ["page", "page_size"])
        only_safety = validated(serializers.SafetySerializer(data=request.query_params))["safety"]
        found: Any = stops.StopList(get_object_or_404(Hoist, pk=pk), only_safety)
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(found), many=True).data)


@needs(Ability.READ)
class DiagnosisList(generics.GenericAPIView):
    """The diagnosis of each reading of a log."""

    serializer_class = serializers.DiagnosedSerializer
    pagination_class = NumberedPagination
    filter_backends = ()
    own_parameters = ("status",)

    @extend_schema(parameters=[serializers.StatusSerializer], responses=serializers.DiagnosedSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        from mining.brakes.diagnosing import diagnosed

        refuse_stray_parameters(request, self, ["page", "page_size"])
        status = validated(serializers.StatusSerializer(data=request.query_params)).get("status", "")
        outcomes = diagnosed(get_object_or_404(SensorLog, pk=pk)).outcomes
        positions: Any = outcomes.positions(status, range(len(outcomes.readings)))
        return self.get_paginated_response(_diagnosed(outcomes, self.paginate_queryset(positions) or []))


@needs(Ability.READ)
@extend_schema(parameters=[serializers.OpenSerializer])
class EpisodeList(generics.ListAPIView):
    """A hoist's runs of faulty or over-limit readings, the latest first."""

    queryset = Episode.objects.none()
    serializer_class = serializers.EpisodeSerializer
    order = "-moment"
    own_parameters = ("open",)

    def get_queryset(self) -> QuerySet[Episode]:
        only_open = validated(serializers.OpenSerializer(data=self.request.query_params))["open"]
        return episodes_of(get_object_or_404(Hoist, pk=self.kwargs["pk"]), only_open=only_open)


@needs(Ability.ANNOTATE)
class Acknowledgement(generics.GenericAPIView):
    """Acknowledge an episode. The first acknowledgement stands, until the episode gets worse."""

    serializer_class = serializers.AcknowledgementSerializer

    @extend_schema(responses=serializers.EpisodeSerializer)
    def post(self, request: ApiRequest, pk: int) -> Response:
        episode, given = get_object_or_404(Episode, pk=pk), validated(self.get_serializer(data=request.data))
        acknowledge(episode.hoist, [Seen(pk, given["peak"])], given["note"], request.user)
        return Response(serializers.EpisodeSerializer(get_object_or_404(Episode, pk=pk)).data)


urlpatterns = [
    path("hoists/", HoistList.as_view(), name="hoist-list"),
    path("hoists/<int:pk>/", HoistDetail.as_view(), name="hoist-detail"),
    path("hoists/<int:pk>/readings/", Batches.as_view(), name="hoist-readings"),
    path("hoists/<int:pk>/logs/", LogList.as_view(), name="hoist-logs"),
    path("hoists/<int:pk>/episodes/", EpisodeList.as_view(), name="hoist-episodes"),
    path("hoists/<int:pk>/stops/", StopList.as_view(), name="hoist-stops"),
    path("brake-logs/<int:pk>/", LogDetail.as_view(), name="brake-log"),
    path("brake-logs/<int:pk>/diagnoses/", DiagnosisList.as_view(), name="brake-diagnoses"),
    path("episodes/<int:pk>/acknowledgement/", Acknowledgement.as_view(), name="episode-acknowledgement"),
]
