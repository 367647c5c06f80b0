from typing import Any

from rest_framework import serializers

from inspections.measurements.models import Direction
from inspections.measurements.terms import BOUND_SIGNS, Doubt, Setting
from mining.wear.models import State, WearLine
from qizhongjixie.api.fields import StrictSerializer


class BoundField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(help_text="The sign before a value that is only a bound, as in >4; or blank.", **options)

    def to_representation(self, value: Any) -> str:
        return BOUND_SIGNS[value]


class WearSerializer(serializers.ModelSerializer):
    """One crane's values of one quantity at one position. The interval is of 95%, and may lack its `latest`."""

    equipment_id = serializers.IntegerField(source="crane_id")
    equipment_code = serializers.CharField(source="code")
    name = serializers.CharField(source="quantity_name")
    state = serializers.ChoiceField(State.choices)
    bound = BoundField()
    sentence = serializers.CharField()

    class Meta:
        model = WearLine
        fields: tuple[str, ...] = (
            *("equipment_id", "equipment_code", "subject", "item", "quantity", "name", "position", "unit", "state"),
            *("value", "bound", "measured_on", "measurements", "replaced_on"),
            *("nominal", "nominal_source", "limit", "limit_source", "used"),
            *("limit_date", "earliest", "latest", "sentence"),
        )


class SettingSerializer(StrictSerializer):
    limit = serializers.FloatField(allow_null=True, default=None, help_text="Null for none of its own.")
    is_share = serializers.BooleanField(default=False, help_text="`limit` is a change from the nominal, in percent.")
    direction = serializers.ChoiceField(
        [0, *Direction.values], default=0, help_text="For a quantity that a user named: 1 if a greater value is worse."
    )


class SiteEditSerializer(SettingSerializer):
    stamp = serializers.IntegerField(help_text="As last read. The edit is refused if the limit has changed since.")

    @property
    def setting(self) -> Setting:
        return Setting(**{name: value for name, value in self.validated_data.items() if name in Setting._fields})


class SeriesSettingSerializer(SettingSerializer):
    nominal = serializers.FloatField(allow_null=True, default=None, help_text="It counts where no sheet gives one.")


class SeriesEditSerializer(SiteEditSerializer, SeriesSettingSerializer):
    pass


class MeasuredValueSerializer(serializers.Serializer):
    """A value with no limit, or with a doubt, is neither over it nor within it."""

    inspection = serializers.IntegerField(source="measurement.inspection_id")
    date = serializers.DateField(source="measurement.inspection.date", allow_null=True)
    row = serializers.IntegerField(source="measurement.row")
    text = serializers.CharField(source="measurement.text")
    value = serializers.FloatField(source="measurement.value")
    bound = BoundField(source="measurement.bound")
    nominal = serializers.FloatField(allow_null=True)
    limit = serializers.FloatField(allow_null=True)
    is_over = serializers.BooleanField()
    is_within = serializers.BooleanField()
    is_unproven = serializers.BooleanField(help_text="It is within only by a nominal value that is assumed.")
    doubt = serializers.CharField(help_text=f"Blank, or one of: {', '.join(Doubt)}.")
    is_replacement = serializers.BooleanField(source="measurement.is_replacement")
    looks_replaced = serializers.BooleanField()


class SeriesSerializer(serializers.Serializer):
    wear = WearSerializer(source="line", allow_null=True, help_text="Null until the fleet's figures have caught up.")
    own = SeriesSettingSerializer()
    stamp = serializers.IntegerField()
    values = MeasuredValueSerializer(many=True)


class SiteLimitSerializer(serializers.Serializer):
    key = serializers.IntegerField()
    quantity = serializers.CharField(source="subject.quantity", help_text="Blank for one that a user named.")
    name = serializers.CharField(source="subject.quantity_name")
    unit = serializers.CharField(source="subject.unit")
    in_force = SettingSerializer()
    own = SettingSerializer()
    stamp = serializers.IntegerField()
