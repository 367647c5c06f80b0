from typing import Any

import django_filters
from django.urls import NoReverseMatch, Resolver404, resolve, reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.fields import MessageField
from qizhongjixie.api.views import ApiRequest, own
from qizhongjixie.jobs.models import Job, JobQuerySet, Status
from qizhongjixie.translations import say


class JobSerializer(serializers.ModelSerializer):
    url = serializers.HyperlinkedIdentityField("api:jobs-detail")
    title = MessageField()
    progress = serializers.FloatField(source="live.progress", read_only=True)
    stage = MessageField(source="live.stage", allow_null=True)
    error = MessageField(allow_null=True)
    result = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = ("id", "url", "title", "status", "progress", "stage", "error", "result", "created_at", "finished_at")

    def to_representation(self, instance: Job) -> dict[str, Any]:
        error = instance.error_for(self.context["request"].user)
        return super().to_representation(instance) | {"error": say(error) if error else None}

    def get_result(self, job: Job) -> str | None:
        """The result's address in the API, once the job is done, and until the result is deleted."""
        # A job knows its result's page. The page "trees:detail" is "api:trees-detail" here.
        try:
            page = resolve(job.result_url.partition("?")[0])
            path = reverse(f"api:{page.namespace}-{page.url_name}", args=list(page.kwargs.values()))
        except (NoReverseMatch, Resolver404):
            return None
        return self.context["request"].build_absolute_uri(path)


class JobFilter(django_filters.FilterSet):
    status = django_filters.ChoiceFilter(label="Status", choices=Status.choices)


def accepted(job: Job, request: Request, serializer: type[JobSerializer] = JobSerializer) -> Response:
    """The answer to a request for long work. Document it with `responses={202: JobSerializer}`."""
    data = serializer(job, context={"request": request}).data
    return Response(data, status=202, headers={"Location": data["url"]})


@needs(Ability.READ)
class JobViewSet(viewsets.ReadOnlyModelViewSet):
    """Long work. Poll a job until its status is done, failed or cancelled."""

    queryset = Job.objects.all()
    serializer_class = JobSerializer
    filterset_class = JobFilter
    lookup_value_converter = "int"
    order = "-pk"

    def get_queryset(self) -> JobQuerySet:
        # Leave out the site's own low-priority jobs, which could be listed ahead of the one that a client just started.
        return Job.objects.hurried() if self.action == "list" else Job.objects.all()

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def cancel(self, request: ApiRequest, pk: int) -> Response:
        """Ask a job to stop. Only whoever started it, or an administrator, may."""
        own(request, self.get_object()).cancel()
        return accepted(self.get_object(), request)


router = SimpleRouter(use_regex_path=False)
router.register("jobs", JobViewSet, "jobs")
urlpatterns = router.urls
