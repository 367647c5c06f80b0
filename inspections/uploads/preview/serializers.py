"""What importing a draft will do, for the API."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from inspections.items import FoundItem
from inspections.models import RecordsState
from inspections.records.api import ItemSerializer
from qizhongjixie.api.fields import texts_field


class ChangeSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="The stored inspection.")
    row = serializers.IntegerField()
    differences = serializers.ListField(child=texts_field(), help_text="Each is [field, before, after].")


class ClosedDefectSerializer(serializers.Serializer):
    crane = serializers.IntegerField()
    code = serializers.CharField()
    item = serializers.SerializerMethodField()

    @extend_schema_field(ItemSerializer)
    def get_item(self, defect: dict[str, Any]) -> Any:
        return ItemSerializer(FoundItem(**defect["item"])).data


class StoredInspectionSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="The stored inspection.")
    row = serializers.IntegerField(help_text="The file's row, or 0 if it has none.")


class OverLimitSerializer(serializers.Serializer):
    row = serializers.IntegerField()
    code = serializers.CharField()
    quantity = serializers.CharField(help_text="Empty for a quantity that the catalogue lacks.")
    name = serializers.CharField()
    position = serializers.CharField()
    value = serializers.FloatField()
    limit = serializers.FloatField()
    unit = serializers.CharField()
    limit_is_assumed = serializers.BooleanField(help_text="It rests on taking the first value for the nominal one.")


class DowntimeSerializer(serializers.Serializer):
    hours = serializers.FloatField(source="downtime_hours", allow_null=True, help_text="As logged, overlaps included.")
    breakdowns_without = serializers.IntegerField(source="without_downtime")


class EffectsSerializer(serializers.Serializer):
    """What importing a draft will do. A defect is one finding of one inspection. Lists hold only the first cases."""

    is_out_of_date = serializers.SerializerMethodField()
    inspections_added = serializers.IntegerField(help_text="Records of every kind, as in the other counts.")
    kinds_added = serializers.DictField(child=serializers.IntegerField(), default=dict)
    measurements_added = serializers.IntegerField(default=0, help_text="New or changed values, in records of any kind.")
    measurements_over_limit = serializers.IntegerField(default=0)
    measurements_without_limit = serializers.IntegerField(default=0, help_text="Those that cannot be judged.")
    measurements_in_doubt = serializers.IntegerField(
        default=0, help_text="Implausible, or failed by their sheet alone."
    )
    over_limit = OverLimitSerializer(many=True, default=list)
    inspections_changed = serializers.IntegerField()
    groups_added = serializers.IntegerField(default=0, help_text="Unchanged records that gain a kept column's value.")
    groups_changed = serializers.IntegerField(default=0, help_text="Otherwise unchanged records that get another.")
    defects_added = serializers.IntegerField()
    defects_removed = serializers.IntegerField(help_text="Those that the changed inspections no longer have.")
    defects_closed = serializers.IntegerField(help_text="Open ones that the file shows to be put right.")
    defects_withdrawn = serializers.IntegerField(
        default=0, help_text="Open ones whose report is withdrawn, or corrected so that their crane no longer has them."
    )
    hand_corrections_undone = serializers.IntegerField(help_text="Changed inspections that were typed or corrected.")
    report_numbers_stored = serializers.IntegerField(help_text="Added inspections whose number a stored one has.")
    inspections_withdrawn = serializers.IntegerField(
        default=0, help_text="Stored ones that the file marks as cancelled, or that a new reading of it lacks."
    )
    withdrawn = StoredInspectionSerializer(many=True, default=list)
    inspections_left_behind = serializers.IntegerField(
        default=0, help_text="Stored ones that an earlier copy of the file has and this one lacks. They stay in use."
    )
    left_behind = StoredInspectionSerializer(many=True, default=list)
    closed = ClosedDefectSerializer(many=True)
    withdrawn_defects = ClosedDefectSerializer(many=True, default=list)
    undone = StoredInspectionSerializer(many=True)
    stored_numbers = StoredInspectionSerializer(many=True)

    def get_is_out_of_date(self, effects: dict[str, Any]) -> bool:
        """The records have changed since the draft was read. Post no answers to have it read again."""
        return effects["records_version"] != RecordsState.now().version
