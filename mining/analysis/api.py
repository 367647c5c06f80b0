"""The whole fleet's own analysis, under /api/v1/."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.response import Response

from mining.analysis.current import current_analysis
from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.fields import MessageField
from qizhongjixie.api.views import ApiRequest
from qizhongjixie.jobs.api import JobSerializer


def _link(view: str) -> serializers.HyperlinkedRelatedField:
    return serializers.HyperlinkedRelatedField(view_name=f"api:{view}-detail", read_only=True, allow_null=True)


class FleetAnalysisSerializer(serializers.Serializer):
    is_current = serializers.BooleanField(help_text="It is of the present records and thresholds.")
    finished_at = serializers.DateTimeField(source="state.finished_at", allow_null=True)
    dataset = _link("preprocessing")
    rules = _link("associations")
    tree = _link("trees")
    refusals = serializers.DictField(child=MessageField(), help_text="For each part that could not be made, why.")
    job = JobSerializer(allow_null=True, help_text="The update that it waits for, or that did not finish.")
    due_at = serializers.DateTimeField(allow_null=True, help_text="When an update that was put off will start.")


@needs(Ability.READ)
class FleetAnalysis(generics.GenericAPIView):
    serializer_class = FleetAnalysisSerializer

    def get(self, request: ApiRequest) -> Response:
        """Get the whole fleet's own dataset, rules and tree. Each is replaced after a change of the records."""
        return Response(self.get_serializer(current_analysis()).data)

    @extend_schema(request=None)
    def post(self, request: ApiRequest) -> Response:
        """Ask now for an update that was put off, failed or was cancelled."""
        return Response(self.get_serializer(current_analysis(retry=True)).data)


urlpatterns = [path("analysis/", FleetAnalysis.as_view(), name="analysis")]
