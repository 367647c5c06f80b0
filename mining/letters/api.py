"""Letters, replies and the closing of many defects, under /api/v1/."""

from typing import Any
from uuid import uuid4

from django.forms import BaseForm
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils import timezone
from django.utils.translation import get_language
from drf_spectacular.utils import OpenApiParameter, OpenApiTypes, extend_schema
from rest_framework import generics
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from mining.fleet.defects.closing import Confirmation
from mining.letters import batches, closings, downloads, serializers
from mining.letters.choosing import choose
from mining.letters.forms import BatchForm, ChoiceForm
from mining.letters.models import Batch, Closing, Letter, Line, Reply, ReplyFile
from mining.letters.progress import defects_of, tallies
from mining.letters.replies import service
from mining.letters.replies.preview import preview_of
from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.filtering import refuse_stray_parameters
from qizhongjixie.api.views import ApiRequest, validated

A_FILE: Any = {(200, "*/*"): OpenApiTypes.BINARY}


def _valid(form: BaseForm) -> Any:
    if not form.is_valid():
        raise ValidationError({name: list(map(str, errors)) for name, errors in form.errors.items()})
    return form


@needs(Ability.READ, to_change=Ability.ANNOTATE)
class View(generics.GenericAPIView):
    def created(self, made: Any, status: int = 201) -> Response:
        data = self.get_serializer(made).data
        return Response(data, status=status, headers={"Location": data["url"]})


class Download(View):
    def perform_content_negotiation(self, request: Any, force: bool = False) -> Any:
        # The answer is the file, whatever the caller says that it accepts.
        return super().perform_content_negotiation(request, force=True)


@needs(Ability.ANNOTATE)
class Preview(generics.GenericAPIView):
    serializer_class = serializers.LetterPreviewSerializer
    own_parameters = tuple(ChoiceForm.base_fields)

    @extend_schema(parameters=[serializers.LetterChoiceSerializer])
    def get(self, request: ApiRequest) -> Response:
        """Count the letters and defects that a batch would have."""
        refuse_stray_parameters(request, self, ())
        form = _valid(ChoiceForm(validated(serializers.LetterChoiceSerializer(data=request.GET)), user=request.user))
        return Response(self.get_serializer(choose(form.scope, form.cleaned_data["show"])).data)


class BatchList(View, generics.ListAPIView):
    """List the batches of letters, the latest first."""

    queryset = Batch.objects.prefetch_related("user")
    serializer_class = serializers.BatchSerializer
    order = "-pk"

    @extend_schema(request=serializers.NewBatchSerializer, responses={201: serializers.BatchSerializer})
    def post(self, request: ApiRequest) -> Response:
        """Write a letter to each owner. The files can be downloaded when the batch's job is done."""
        usual = {"token": uuid4(), "issued_on": timezone.localdate(), "language": get_language()}
        sent = usual | validated(serializers.NewBatchSerializer(data=request.data))
        choice, details = _valid(ChoiceForm(sent, user=request.user)), _valid(BatchForm(sent)).cleaned_data
        return self.created(batches.make_batch(choice.scope, choice.cleaned_data["show"], request.user, **details))


class BatchDetail(View, generics.RetrieveAPIView):
    """Get a batch, and how many of its defects are closed."""

    queryset = Batch.objects.all()
    serializer_class = serializers.BatchDetailSerializer

    def delete(self, request: ApiRequest, pk: int) -> Response:
        """Delete a batch to which no reply has been uploaded."""
        batches.delete_batch(self.get_object(), request.user)
        return Response(status=204)


class LetterList(View):
    queryset = Letter.objects.none()
    serializer_class = serializers.LetterSerializer
    order = "pk"

    @extend_schema(responses=serializers.LetterSerializer(many=True))
    def get(self, request: ApiRequest, pk: int) -> Response:
        """List a batch's letters, each with its owner's progress."""
        batch = get_object_or_404(Batch, pk=pk)
        letters: Any = self.paginate_queryset(batch.letters.all())
        counted = tallies(batch)
        for letter in letters:
            letter.progress = counted[letter.pk]
        return self.get_paginated_response(self.get_serializer(letters, many=True).data)


class LineList(View):
    queryset = Line.objects.none()
    serializer_class = serializers.LetterLineSerializer
    order = "pk"

    @extend_schema(responses=serializers.LetterLineSerializer(many=True))
    def get(self, request: ApiRequest, pk: int) -> Response:
        """List a letter's defects as they were sent, each with its present state."""
        lines: Any = self.paginate_queryset(get_object_or_404(Letter, pk=pk).lines.all())
        defects = defects_of(lines)
        for line in lines:
            line.state = defects[line.pk].state.value
        return self.get_paginated_response(self.get_serializer(lines, many=True).data)


class Archive(Download):
    @extend_schema(responses=A_FILE)
    def get(self, request: ApiRequest, pk: int) -> FileResponse:
        """Download a zip of each owner's letter and reply sheet."""
        return downloads.batch_archive(get_object_or_404(Batch, pk=pk))


class Printable(Download):
    @extend_schema(responses=A_FILE)
    def get(self, request: ApiRequest, pk: int) -> FileResponse:
        """Download all of a batch's letters as one document."""
        return downloads.batch_printable(get_object_or_404(Batch, pk=pk))


class LetterFile(Download):
    own_parameters = ("format",)

    @extend_schema(responses=A_FILE, parameters=[OpenApiParameter("format", enum=["pdf", "docx", "xlsx"])])
    def get(self, request: ApiRequest, pk: int) -> FileResponse:
        """Download one letter, or as xlsx its reply sheet."""
        refuse_stray_parameters(request, self, ())
        return downloads.one_letter(get_object_or_404(Letter, pk=pk), request.GET.get("format"))


class ReplyList(View, generics.ListAPIView):
    """List the replies, the latest first."""

    queryset = Reply.objects.defer("problems").prefetch_related("user", "files")
    serializer_class = serializers.ReplySerializer
    parser_classes = (MultiPartParser,)
    order = "-pk"

    @extend_schema(request=serializers.NewReplySerializer, responses={201: serializers.ReplySerializer})
    def post(self, request: ApiRequest) -> Response:
        """Upload returned sheets. The reply has its preview when its job is done. Nothing is closed yet."""
        files = validated(serializers.NewReplySerializer(data=request.data))["files"]
        return self.created(service.receive(files, request.user))


class ReplyDetail(View):
    queryset = Reply.objects.all()
    serializer_class = serializers.ReplyDetailSerializer

    def get(self, request: ApiRequest, pk: int) -> Response:
        """Get a reply, with what each of its rows would do now."""
        reply = self.get_object()
        reply.preview = preview_of(reply)
        return Response(self.get_serializer(reply).data)

    def delete(self, request: ApiRequest, pk: int) -> Response:
        """Discard a reply that has closed nothing."""
        service.discard(self.get_object(), request.user)
        return Response(status=204)


@needs(Ability.ANNOTATE)
class ReplyClosing(View):
    serializer_class = serializers.ClosingSerializer

    @extend_schema(request=serializers.ReplyStampSerializer, responses={201: serializers.ClosingSerializer})
    def post(self, request: ApiRequest, pk: int) -> Response:
        """Close the defects that the reply's preview says will close, and the held ones that you accept."""
        reply, sent = get_object_or_404(Reply, pk=pk), validated(serializers.ReplyStampSerializer(data=request.data))
        return self.created(service.close_confirmed(reply, request.user, sent["stamp"], sent["accept"]))


class ReturnedFile(Download):
    @extend_schema(responses=A_FILE)
    def get(self, request: ApiRequest, pk: int) -> FileResponse:
        """Download a reply's file as it was uploaded."""
        return downloads.returned_file(get_object_or_404(ReplyFile, pk=pk))


class ClosingList(View, generics.ListAPIView):
    """List the acts that closed several defects at once, the latest first."""

    queryset = Closing.objects.prefetch_related("user")
    serializer_class = serializers.ClosingSerializer
    order = "-pk"

    @extend_schema(request=serializers.NewClosingSerializer, responses={201: serializers.ClosingSerializer})
    def post(self, request: ApiRequest) -> Response:
        """Close these open defects: all of them, or none."""
        sent = validated(serializers.NewClosingSerializer(data=request.data))
        keys = [(each["inspection"], each["phrase"]) for each in sent.pop("defects")]
        return self.created(closings.close_defects(keys, Confirmation(**sent), request.user))


class ClosingDetail(View, generics.RetrieveAPIView):
    """Get a closing, with its defects."""

    queryset = Closing.objects.all()
    serializer_class = serializers.ClosingDetailSerializer

    def delete(self, request: ApiRequest, pk: int) -> Response:
        """Undo a closing. It stays listed, with the time at which it was undone."""
        closings.undo_closing(self.get_object(), request.user)
        return Response(status=204)


urlpatterns = [
    path("letter-batches/", BatchList.as_view(), name="letters-list"),
    path("letter-batches/preview/", Preview.as_view(), name="letters-preview"),
    path("letter-batches/<int:pk>/", BatchDetail.as_view(), name="letters-batch"),
    path("letter-batches/<int:pk>/letters/", LetterList.as_view(), name="letters-batch-letters"),
    path("letter-batches/<int:pk>/zip/", Archive.as_view(), name="letters-archive"),
    path("letter-batches/<int:pk>/print/", Printable.as_view(), name="letters-printable"),
    path("letters/<int:pk>/defects/", LineList.as_view(), name="letters-letter"),
    path("letters/<int:pk>/file/", LetterFile.as_view(), name="letters-letter-file"),
    path("replies/", ReplyList.as_view(), name="letters-replies"),
    path("replies/<int:pk>/", ReplyDetail.as_view(), name="letters-reply"),
    path("replies/<int:pk>/close/", ReplyClosing.as_view(), name="letters-reply-close"),
    path("reply-files/<int:pk>/", ReturnedFile.as_view(), name="letters-reply-file"),
    path("closings/", ClosingList.as_view(), name="letters-closings"),
    path("closings/<int:pk>/", ClosingDetail.as_view(), name="letters-closing"),
]
