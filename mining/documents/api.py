"""The analysis document, under /api/v1/."""

from typing import Any

from django.conf import settings
from django.http.response import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.fields import BooleanField
from rest_framework.views import APIView

from mining.analysis.current import current_analysis
from mining.documents.formats import CONTENT_TYPES, attachment
from mining.documents.forms import ReportForm
from mining.documents.service import make_report
from mining.fleet.refresh.freshness import current_fleet
from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.filtering import checked, refuse_stray_parameters
from qizhongjixie.api.views import ApiRequest
from qizhongjixie.jobs.api import JobSerializer, accepted

PARAMETERS = [
    OpenApiParameter("period", description="Such as 2026, 2026-Q3, 2026-09 or 12m. By default, all dates."),
    OpenApiParameter("date_from", OpenApiTypes.DATE),
    OpenApiParameter("date_to", OpenApiTypes.DATE),
    OpenApiParameter("group", description="Such as owner:Acme. By default, the whole fleet."),
    OpenApiParameter("language", enum=[code for code, _name in settings.LANGUAGES]),
    OpenApiParameter("file", enum=list(CONTENT_TYPES), default="pdf"),
    OpenApiParameter("at_once", bool, description="Do not wait for the fleet's analysis; leave out what it lacks."),
]


@needs(Ability.READ)
class ReportFile(APIView):
    own_parameters = [parameter.name for parameter in PARAMETERS]

    def perform_content_negotiation(self, request: Any, force: bool = False) -> Any:
        # The answer is the file, whatever the caller says that it accepts.
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        parameters=PARAMETERS,
        responses={202: JobSerializer} | {(200, kind): OpenApiTypes.BINARY for kind in CONTENT_TYPES.values()},
    )
    def get(self, request: ApiRequest) -> HttpResponseBase:
        """Download the analysis of a period and a group. While the fleet's analysis is under way, get its job."""
        refuse_stray_parameters(request, self, ())
        fleet = current_fleet()
        if job := fleet.awaited_job():
            return accepted(job, request)
        form: ReportForm = checked(ReportForm(request.query_params, user=request.user))
        job, at_once = current_analysis(hurry=True).job, request.query_params.get("at_once") in BooleanField.TRUE_VALUES
        if job and not (job.is_finished or at_once):
            return accepted(job, request)
        return attachment(*make_report(fleet, *form.choice, request.user))


urlpatterns = [path("documents/report/", ReportFile.as_view(), name="documents-report")]
