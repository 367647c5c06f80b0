from typing import Any

from rest_framework import serializers

from inspections.models import Inspection
from mining.engine.signals.results import Change, Position
from mining.fleet.models import CraneState
from mining.fleet.serializers import FreshnessSerializer
from mining.signals.freshness import Searched
from mining.signals.models import Campaign, Signal
from qizhongjixie.api.fields import StrictSerializer

SUBJECT = ("item", "group", "direction", "since", "observed", "expected", "inspections", "major_hazard")
WORDS = ("sentence", "caution")


class SearchedSerializer(FreshnessSerializer):
    """Signals are derived from the records, and on a large site follow them by a job."""

    # Every list's `figures` has the same keys. Here the signals are the models.
    models_fitted_at = serializers.DateTimeField(source="state.refreshed_at", allow_null=True)
    models_are_out_of_date: Any = serializers.SerializerMethodField("get_is_out_of_date")

    def get_is_out_of_date(self, searched: Searched) -> bool:  # type: ignore[override]
        return not searched.is_current


class SubjectSerializer(serializers.ModelSerializer):
    item = serializers.CharField(source="item.plain_key", allow_null=True, help_text="Null for any defect.")
    group = serializers.DictField(child=serializers.CharField(), help_text="Empty for the whole fleet.")
    since = serializers.SerializerMethodField(help_text="A month, or null for a lasting difference.")
    major_hazard = serializers.BooleanField(source="is_major_hazard")
    sentence = serializers.CharField()
    caution = serializers.CharField(help_text="To be shown with the sentence.")

    def get_since(self, subject: Signal | Campaign) -> str | None:
        return subject.since or None


class TrendPointSerializer(serializers.Serializer):
    first = serializers.CharField(help_text="A month.")
    last = serializers.CharField()
    tested = serializers.IntegerField()
    observed = serializers.IntegerField()
    expected = serializers.FloatField()


class SignalSerializer(SubjectSerializer):
    trend = TrendPointSerializer(many=True)
    alike = serializers.ListField(child=serializers.DictField(child=serializers.CharField()))

    class Meta:
        model = Signal
        fields = (
            "id",
            *SUBJECT,
            *WORDS,
            "cranes",
            "cranes_found",
            "unadjusted",
            "low",
            "high",
            "p_value",
            "alike",
            "trend",
        )


class SignalDetailSerializer(SignalSerializer):
    figures = SearchedSerializer()

    class Meta:
        model = Signal
        fields = (*SignalSerializer.Meta.fields, "figures")


class SearchSerializer(serializers.Serializer):
    figures = SearchedSerializer()
    coverage = serializers.DictField(
        child=serializers.IntegerField(), help_text="With no `comparisons`, nothing could have been found."
    )
    notes = serializers.ListField(child=serializers.CharField())


class SignalInspectionSerializer(serializers.ModelSerializer):
    """The rest is under inspections/ID/."""

    equipment_code = serializers.CharField(source="crane_code")

    class Meta:
        model = Inspection
        fields = ("id", "report_no", "date", "equipment_code", "owner", "verdict")


class CampaignSerializer(SubjectSerializer):
    """The signal's figures are those that it had when the campaign began."""

    signal = serializers.IntegerField(source="signal_id")

    class Meta:
        model = Campaign
        fields = ("id", "signal", *SUBJECT, *WORDS, "counts_from", "started_on", "ended_on")


class BeforeAndAfterSerializer(serializers.Serializer):
    change = serializers.ChoiceField([change.value for change in Change])
    inspections_before = serializers.IntegerField()
    observed_before = serializers.IntegerField()
    inspections = serializers.IntegerField()
    observed = serializers.IntegerField()
    rest_inspections_before = serializers.IntegerField(help_text="Of the rest of the fleet.")
    rest_observed_before = serializers.IntegerField()
    rest_inspections = serializers.IntegerField()
    rest_observed = serializers.IntegerField()
    expected = serializers.FloatField(help_text="From the group's own past, allowing for regression to the mean.")
    expected_with_rest = serializers.FloatField(allow_null=True, help_text="Allowing for the rest's change too.")
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)


class CampaignDetailSerializer(CampaignSerializer):
    figures = FreshnessSerializer()
    waiting = serializers.IntegerField(help_text="The cranes on its list.")
    done = serializers.IntegerField(help_text="Those that have come off it.")
    done_and_faulty = serializers.IntegerField(help_text="Those of them on which the item was found.")
    comparison = BeforeAndAfterSerializer()
    notes = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Campaign
        fields = (
            *CampaignSerializer.Meta.fields,
            "figures",
            "waiting",
            "done",
            "done_and_faulty",
            "comparison",
            "notes",
        )


class NewCampaignSerializer(StrictSerializer):
    signal = serializers.IntegerField(min_value=0, max_value=2**53)
    counts_from: Any = serializers.DateField(required=False)


class CampaignChangeSerializer(StrictSerializer):
    counts_from = serializers.DateField(required=False, allow_null=True)
    started_on = serializers.DateField(required=False)
    is_ended = serializers.BooleanField(required=False)


class CampaignCraneSerializer(serializers.ModelSerializer):
    equipment_code = serializers.CharField(source="code")
    equipment_name = serializers.CharField(source="name")
    tested_on = serializers.DateField(allow_null=True, help_text="When the campaign's item was last tested.")

    class Meta:
        model = CraneState
        fields = (
            *("id", "equipment_code", "equipment_name", "equipment_type", "owner", "location"),
            *("last_date", "tested_on", "due_on"),
        )


class InspectorSerializer(serializers.Serializer):
    name = serializers.CharField()
    inspections = serializers.IntegerField()
    cranes = serializers.IntegerField()
    observed = serializers.IntegerField()
    expected = serializers.FloatField()
    low_limit = serializers.FloatField(help_text="Of observed / expected. Beyond it, a difference is sure and large.")
    high_limit = serializers.FloatField()
    position = serializers.ChoiceField([position.value for position in Position])
    has_signal = serializers.BooleanField()
    reading = serializers.CharField()


class InspectorsSerializer(serializers.Serializer):
    figures = SearchedSerializer()
    item = serializers.CharField(allow_null=True)
    notes = serializers.ListField(child=serializers.CharField())
    inspectors = InspectorSerializer(many=True)
