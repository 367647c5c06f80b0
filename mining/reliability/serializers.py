from typing import Any

from rest_framework import serializers

from mining.fleet.serializers import FreshnessSerializer
from mining.forecast.breakdown_wording import notes
from mining.reliability import wording
from mining.reliability.models import Case, CraneReliability, Figures, Group, Precursor, Summary, Watch
from qizhongjixie.translations import say

FIGURES = tuple(field.name for field in Figures._meta.fields if field.name != "id")


class GroupSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="__str__")
    item = serializers.CharField(source="item.plain_key", allow_null=True, help_text="For a part.")

    class Meta:
        model = Group
        fields = ("id", "dimension", "name", "item", *FIGURES)


class WholeFleetSerializer(serializers.ModelSerializer):
    class Meta:
        model = Group
        fields = FIGURES


class RecurrenceSerializer(serializers.Serializer):
    within_days = serializers.IntegerField()
    observed = serializers.IntegerField()
    expected = serializers.FloatField()
    next_day = serializers.IntegerField(help_text="Those observed that came a day later, and may be the same repair.")
    is_beyond_chance = serializers.BooleanField()


class BreakdownLogSerializer(serializers.ModelSerializer):
    recurrence = RecurrenceSerializer(help_text="How often the same part of a crane failed again soon.")
    backtest = serializers.SerializerMethodField()
    notes = serializers.SerializerMethodField()

    class Meta:
        model = Summary
        fields = ("first_date", "last_date", "as_of", "gaps", "recurrence", "backtest", "notes")

    def get_backtest(self, summary: Summary) -> dict[str, Any]:
        return summary.backtest | {"notes": [say(note) for note in notes(summary.backtest)]}

    def get_notes(self, summary: Summary) -> list[str]:
        return [say(caution) for caution in wording.cautions(summary)]


class ReliabilitySerializer(serializers.Serializer):
    """`log` and `fleet` are null on a site with no breakdown."""

    figures = FreshnessSerializer()
    log = BreakdownLogSerializer(allow_null=True)
    fleet = WholeFleetSerializer(allow_null=True)


class CraneReliabilitySerializer(serializers.ModelSerializer):
    equipment_code = serializers.CharField(source="crane.code")
    name = serializers.CharField(source="crane.name")
    breakdown_risk = serializers.FloatField(source="risk", allow_null=True, help_text="In the 30 days from `as_of`.")
    reasons = serializers.SerializerMethodField()
    likeliest_parts = serializers.SerializerMethodField()

    class Meta:
        model = CraneReliability
        fields = (
            *("id", "equipment_code", "name", "breakdown_risk", "reasons", "likeliest_parts", "last_breakdown"),
            *FIGURES,
        )

    def get_reasons(self, row: CraneReliability) -> list[str]:
        return [reason.sentence for reason in row.why]

    def get_likeliest_parts(self, row: CraneReliability) -> list[str]:
        return [part.item.plain_key for part in row.likeliest]


class PrecursorSerializer(serializers.ModelSerializer):
    first = serializers.CharField(source="first_item.plain_key")
    then = serializers.CharField(source="then_item.plain_key")
    sentence = serializers.CharField(source="__str__")

    class Meta:
        model = Precursor
        fields = (
            *("id", "first", "first_is_breakdown", "then", "then_is_breakdown", "within_days"),
            *("occasions", "cranes", "observed", "expected", "one_crane_in", "sentence"),
        )


class CaseSerializer(serializers.ModelSerializer):
    """`first` and `then` are the ids of records."""

    equipment_code = serializers.CharField(source="crane.code")
    first = serializers.IntegerField(source="first_id")
    then = serializers.IntegerField(source="then_id", allow_null=True)

    class Meta:
        model = Case
        fields = ("crane_id", "equipment_code", "first", "then", "is_cut_short")


class WatchSerializer(serializers.ModelSerializer):
    equipment_code = serializers.CharField(source="crane.code")
    first = serializers.IntegerField(source="first_id")
    is_open = serializers.BooleanField(help_text="Today.")

    class Meta:
        model = Watch
        fields = ("crane_id", "equipment_code", "first", "since", "until", "is_open")
