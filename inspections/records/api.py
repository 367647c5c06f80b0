"""The stored inspections, under /api/v1/."""

from typing import Any, cast

from django.db.models import Prefetch, prefetch_related_objects
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.response import Response

from inspections.catalogue.store import current_catalogue
from inspections.groups.display import name_groups
from inspections.items import item_of
from inspections.language.attributes import ATTRIBUTES, State
from inspections.measurements.models import Measurement
from inspections.models import Finding, Inspection
from inspections.records import describing, views
from inspections.records.filters import InspectionFilter
from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.views import ApiRequest

STATES = {
    State.PASS: "pass",
    State.FAIL: "fail",
    State.NOT_APPLICABLE: "not-applicable",
    State.NOT_TESTED: "not-tested",
}


class ItemSerializer(serializers.Serializer):
    key = serializers.CharField(help_text="It starts with `own:` if the catalogue lacks the item.")
    name = serializers.CharField()
    attribute = serializers.CharField(help_text="Empty if the item has not been placed.")
    major_hazard = serializers.BooleanField()


class FindingSerializer(serializers.Serializer):
    phrase = serializers.IntegerField(source="phrase.pk", help_text="The same for every finding that is typed alike.")
    text = serializers.CharField(source="phrase.text")
    note = serializers.CharField(source="phrase.note")
    clause = serializers.CharField(source="phrase.clause")
    is_defect = serializers.BooleanField(source="phrase.is_defect")
    rectified = serializers.BooleanField(source="phrase.rectified")
    not_inspected = serializers.BooleanField(source="phrase.not_inspected")
    status = serializers.CharField(help_text="What its ledger row says has become of it.")
    is_closed = serializers.BooleanField(help_text="That status says that it was put right.")
    item = ItemSerializer()
    row = serializers.IntegerField()


class SourceSerializer(serializers.Serializer):
    upload = serializers.IntegerField(source="upload_id")
    file = serializers.SerializerMethodField()
    sheet = serializers.CharField()
    row = serializers.IntegerField()

    def get_file(self, inspection: Inspection) -> str:
        return inspection.file or inspection.upload.name


class CheckedItemSerializer(serializers.Serializer):
    text = serializers.CharField()
    result = serializers.ChoiceField(list(STATES.values()))


class RecordedValueSerializer(serializers.ModelSerializer):
    """As its sheet gives it, in the quantity's own unit. `wear/` has the limits in force."""

    class Meta:
        model = Measurement
        fields = ("quantity", "name", "position", "value", "unit", "nominal", "limit", "is_replacement", "text", "row")
        extra_kwargs = {"quantity": {"help_text": "Empty for a quantity that the catalogue lacks."}}


class InspectionSerializer(serializers.ModelSerializer):
    url = serializers.HyperlinkedIdentityField("api:inspections-detail")
    equipment = serializers.SerializerMethodField()
    findings = FindingSerializer(source="placed", many=True)
    measurements = RecordedValueSerializer(many=True)
    groups = serializers.DictField(
        child=serializers.CharField(),
        help_text="Its value in each kept grouping that it states. In a list, `inspector` is for managers and admins.",
    )
    source: Any = SourceSerializer(source="*")

    class Meta:
        model = Inspection
        fields: tuple[str, ...] = (
            *("id", "url", "equipment", *describing.FACTS),
            *("record_kind", "verdict", "is_reinspection", "rectified", "passes_inferred", "findings", "source"),
            *(*describing.DETAILS, "is_out_of_use", "measurements", "groups"),
        )
        extra_kwargs = {"passes_inferred": {"help_text": "The report only lists defects, and states no pass."}}

    def get_equipment(self, inspection: Inspection) -> int | None:
        """The crane, after any merge of codes."""
        crane = inspection.equipment
        return (crane.merged_into_id or crane.pk) if crane else None


class InspectionDetailSerializer(InspectionSerializer):
    attributes = serializers.SerializerMethodField()
    checklist = serializers.SerializerMethodField()

    class Meta(InspectionSerializer.Meta):
        fields = (*InspectionSerializer.Meta.fields, "is_current", "replaces", "attributes", "checklist")

    @extend_schema_field(serializers.DictField(child=serializers.ChoiceField(list(STATES.values()))))
    def get_attributes(self, inspection: Any) -> dict[str, str]:
        if not inspection.has_results:
            return dict.fromkeys(ATTRIBUTES, STATES[State.NOT_TESTED])
        sections = describing.sections_of(inspection, inspection.placed, inspection.listed)
        return dict(zip(ATTRIBUTES, (STATES[section.state] for section in sections), strict=True))

    @extend_schema_field(CheckedItemSerializer(many=True))
    def get_checklist(self, inspection: Any) -> list[dict[str, str]]:
        return [{"text": str(phrase), "result": STATES[state]} for phrase, state in inspection.listed]


@needs(Ability.READ)
class InspectionList(generics.ListAPIView):
    """List the inspections in use, with their findings. By default they come in the order in which they were stored.

    `record_kind` tells breakdowns from inspections. A register's rows and the values of a sheet of measurements are
    listed only if `record_kind` or `upload` asks for them. `group` is as in `District:East|inspector:Ann`.
    """

    queryset = Inspection.objects.current()
    serializer_class = InspectionSerializer
    filterset_class = InspectionFilter
    orders = {"id": "pk", "date": "date"}

    def paginate_queryset(self, queryset: Any) -> list:
        page, catalogue = list(super().paginate_queryset(queryset) or ()), current_catalogue()
        findings = Prefetch("findings", Finding.objects.select_related("phrase").order_by("pk"), to_attr="placed")
        prefetch_related_objects(page, "upload", "equipment", "measurements", findings)
        for finding in (finding for inspection in page for finding in inspection.placed):
            finding.item = item_of(finding.phrase, catalogue)
        name_groups(page, with_inspector=cast("ApiRequest", self.request).user.can(Ability.OVERSEE))
        return page


class OneInspection(generics.GenericAPIView):
    queryset = Inspection.objects.select_related("upload", "equipment", "checklist")
    serializer_class = InspectionDetailSerializer

    def get_object(self) -> Any:
        inspection: Any = super().get_object()
        inspection.placed, inspection.listed = describing.findings_of(inspection), describing.checklist_of(inspection)
        name_groups([inspection])
        return inspection


@needs(Ability.READ)
class InspectionDetail(OneInspection, generics.RetrieveAPIView):
    """Get one version of an inspection, with the result of each attribute and item."""


@needs(Ability.UPLOAD)
class Withdrawing(OneInspection):
    @extend_schema(request=None)
    def post(self, request: ApiRequest, pk: int) -> Response:
        """Take one inspection out of use. No earlier version comes back, and no file that repeats it revives it."""
        views.change_use(self.get_object(), request.user, in_use=False)
        return Response(self.get_serializer(self.get_object()).data)


@needs(Ability.UPLOAD)
class Restoring(OneInspection):
    @extend_schema(request=None)
    def post(self, request: ApiRequest, pk: int) -> Response:
        """Put an inspection that was withdrawn by hand back into use."""
        views.change_use(self.get_object(), request.user, in_use=True)
        return Response(self.get_serializer(self.get_object()).data)


urlpatterns = [
    path("inspections/", InspectionList.as_view(), name="inspections-list"),
    path("inspections/<int:pk>/", InspectionDetail.as_view(), name="inspections-detail"),
    path("inspections/<int:pk>/withdraw/", Withdrawing.as_view(), name="inspections-withdraw"),
    path("inspections/<int:pk>/restore/", Restoring.as_view(), name="inspections-restore"),
]
