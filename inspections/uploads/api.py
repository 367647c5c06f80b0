"""Uploads, under /api/v1/."""

from collections.abc import Callable
from typing import Any

import django_filters
from django.db import transaction
from django.http import FileResponse
from django.urls import path
from drf_spectacular.utils import OpenApiTypes, extend_schema
from rest_framework import generics
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from inspections.models import Upload
from inspections.reader.answers import SheetAnswers
from inspections.uploads import drafts, serializers, service
from inspections.uploads.views import original_file
from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.views import ApiRequest, own, validated
from qizhongjixie.jobs.api import JobSerializer, accepted
from qizhongjixie.jobs.models import Job

takes_a_file = extend_schema(request=serializers.NewUploadSerializer, responses={202: serializers.UploadJobSerializer})
takes_answers = extend_schema(request=serializers.AnswersSerializer, responses={202: JobSerializer})
starts_a_job = extend_schema(request=None, responses={202: JobSerializer})


def _receive(request: ApiRequest, start: Callable[[Upload, User], Job]) -> Response:
    sent = validated(serializers.NewUploadSerializer(data=request.data))
    upload = service.receive(sent["file"], request.user, answers=sent.get("answers"))
    job = (start if upload.status == Upload.Status.DRAFT else service.start_import_at_once)(upload, request.user)
    return accepted(job, request, serializers.UploadJobSerializer)


class UploadFilter(django_filters.FilterSet):
    status = django_filters.ChoiceFilter(label="Status", choices=Upload.Status.choices)
    user = django_filters.CharFilter("user__username", "iexact", label="User name")
    checksum = django_filters.CharFilter(label="The file's SHA-256")


@needs(Ability.READ, to_change=Ability.UPLOAD)
class UploadList(generics.ListAPIView):
    """List the uploads, the latest first."""

    queryset = Upload.objects.defer("answers").prefetch_related("user")
    serializer_class = serializers.UploadSerializer
    parser_classes = (MultiPartParser,)
    filterset_class = UploadFilter
    order = "-pk"

    @takes_a_file
    def post(self, request: ApiRequest) -> Response:
        """Upload a file as a draft, and read it. The job's result has the preview."""
        return _receive(request, service.start_preview)


@needs(Ability.UPLOAD)
class ImportAtOnce(generics.GenericAPIView):
    parser_classes = (MultiPartParser,)

    @extend_schema(operation_id="uploads_import_at_once")
    @takes_a_file
    def post(self, request: ApiRequest) -> Response:
        """Upload a file and import it in one step.

        In any doubt no inspection is stored, and the job fails with the cause and the answers that settle it.
        """
        return _receive(request, service.start_import_at_once)


@needs(Ability.READ, to_change=Ability.UPLOAD)
class UploadView(generics.GenericAPIView):
    queryset = Upload.objects.all()
    serializer_class = serializers.UploadDetailSerializer


class UploadDetail(UploadView, generics.RetrieveAPIView):
    """Get an upload. Its preview is for its sender, safety managers and administrators."""

    def delete(self, request: ApiRequest, pk: int) -> Response:
        """Discard a draft and its file. What has been imported can only be withdrawn."""
        drafts.discard(own(request, self.get_object()))
        return Response(status=204)


class Answering(UploadView):
    @takes_answers
    @transaction.atomic
    def post(self, request: ApiRequest, pk: int) -> Response:
        """Add to a draft's answers, and read it again."""
        self.queryset = Upload.objects.select_for_update()
        upload = own(request, self.get_object())
        return self._read(request, upload, SheetAnswers.from_json(upload.answers))

    @takes_answers
    def put(self, request: ApiRequest, pk: int) -> Response:
        """Replace a draft's answers, and read it again."""
        return self._read(request, own(request, self.get_object()), SheetAnswers())

    def _read(self, request: ApiRequest, upload: Upload, kept: SheetAnswers) -> Response:
        answers = kept | validated(serializers.AnswersSerializer(data=request.data))
        return accepted(service.start_preview(upload, request.user, answers), request)


class Importing(UploadView):
    @starts_a_job
    def post(self, request: ApiRequest, pk: int) -> Response:
        """Import a draft."""
        return accepted(service.start_import(own(request, self.get_object()), request.user), request)


class Withdrawing(UploadView):
    @starts_a_job
    def post(self, request: ApiRequest, pk: int) -> Response:
        """Take an upload's inspections out of use. Earlier versions of them come back."""
        return accepted(service.start_withdrawal(own(request, self.get_object()), request.user), request)


class Restoring(UploadView):
    @starts_a_job
    def post(self, request: ApiRequest, pk: int) -> Response:
        """Put a withdrawn upload back into use."""
        return accepted(service.start_restoral(own(request, self.get_object()), request.user), request)


class ReadingAgain(UploadView):
    @extend_schema(request=None, responses={202: serializers.UploadJobSerializer})
    def post(self, request: ApiRequest, pk: int) -> Response:
        """Read a file in use again, as a new draft. Importing that draft replaces this upload."""
        job = service.start_rereading(own(request, self.get_object()), request.user)
        return accepted(job, request, serializers.UploadJobSerializer)


class OriginalFile(UploadView):
    def perform_content_negotiation(self, request: Any, force: bool = False) -> Any:
        # The answer is the file, whatever the caller says that it accepts.
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Any, pk: int) -> FileResponse:
        """Download the file as it was uploaded. It is for its sender, safety managers and administrators."""
        return original_file(request, pk)


urlpatterns = [
    path("uploads/", UploadList.as_view(), name="uploads-list"),
    path("uploads/import/", ImportAtOnce.as_view(), name="uploads-import-at-once"),
    path("uploads/<int:pk>/", UploadDetail.as_view(), name="uploads-detail"),
    path("uploads/<int:pk>/answers/", Answering.as_view(), name="uploads-answers"),
    path("uploads/<int:pk>/import/", Importing.as_view(), name="uploads-import"),
    path("uploads/<int:pk>/withdraw/", Withdrawing.as_view(), name="uploads-withdraw"),
    path("uploads/<int:pk>/restore/", Restoring.as_view(), name="uploads-restore"),
    path("uploads/<int:pk>/read-again/", ReadingAgain.as_view(), name="uploads-read-again"),
    path("uploads/<int:pk>/file/", OriginalFile.as_view(), name="uploads-file"),
]
