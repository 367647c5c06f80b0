from typing import Any

from rest_framework import serializers

from inspections.groups.names import INSPECTOR
from inspections.records.api import ItemSerializer
from mining.fleet.inspect_next.order import Priority
from mining.fleet.lists.queries import CRANE_LISTINGS, DEFECT_LISTINGS
from mining.fleet.models import CraneState, OpenDefect
from mining.fleet.refresh.freshness import Fleet
from mining.forecast.wording import notes
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.fields import StrictSerializer
from qizhongjixie.translations import say


class GroupsField(serializers.DictField):
    """A crane's value in each kept grouping. Its inspector is given only to those who oversee."""

    child = serializers.CharField()

    def to_representation(self, value: dict[str, str]) -> dict[str, str]:
        oversees = self.context["request"].user.can(Ability.OVERSEE)
        return {grouping: name for grouping, name in value.items() if oversees or grouping != INSPECTOR}


class FreshnessSerializer(serializers.Serializer):
    """The fleet's figures are derived from the records, and on a large site follow them by a job."""

    refreshed_at = serializers.DateTimeField(source="state.refreshed_at", allow_null=True)
    is_out_of_date = serializers.SerializerMethodField()
    job: Any = serializers.HyperlinkedRelatedField(
        "api:jobs-detail", read_only=True, allow_null=True, help_text="The job that brings them up to date."
    )
    models_fitted_at = serializers.DateTimeField(source="state.modelled_at", allow_null=True)
    models_are_out_of_date = serializers.BooleanField(
        source="models_are_behind", help_text="Risks, reliability and precursors are from before the latest change."
    )

    def get_is_out_of_date(self, fleet: Fleet) -> bool:
        is_of_models = getattr(self.context.get("view"), "is_of_models", False)
        return fleet.models_are_behind if is_of_models else fleet.is_out_of_date


class FleetSerializer(serializers.Serializer):
    figures = FreshnessSerializer(source="*")
    counts = serializers.SerializerMethodField()

    def get_counts(self, fleet: Fleet) -> dict[str, int | None]:
        """The size of each list that `show` can pick. Null where the records could not have put anything on it."""
        return {key: fleet.known_count(key) for key in (*CRANE_LISTINGS, *DEFECT_LISTINGS)}


class EquipmentSerializer(serializers.ModelSerializer):
    url = serializers.HyperlinkedIdentityField("api:fleet-crane")
    equipment_code = serializers.CharField(source="code")
    equipment_name = serializers.CharField(source="name")
    is_late = serializers.BooleanField()
    self_checks_have_stopped = serializers.BooleanField()
    known_open_hazards = serializers.IntegerField(
        allow_null=True, help_text="As `open_hazards`, but null where the records cannot show that there is none."
    )
    groups = GroupsField()

    class Meta:
        model = CraneState
        fields = (
            *("id", "url", "equipment_code", "standing", "equipment_type", "owner", "maker", "made_on"),
            *("inspections", "last_date", "last_verdict", "due_on", "is_late", "open_defects", "open_hazards"),
            *("ungraded_defects", "alert", "has_passed_since", "last_self_check", "self_checks_have_stopped"),
            *("equipment_name", "location", "is_registered", "is_retired_by_register", "is_inspected", "groups"),
            "known_open_hazards",
        )
        extra_kwargs = {"is_inspected": {"help_text": "If false, 0 open defects does not say that it is sound."}}


class EquipmentDetailSerializer(EquipmentSerializer):
    figures = FreshnessSerializer()

    class Meta(EquipmentSerializer.Meta):
        fields = (*EquipmentSerializer.Meta.fields, "figures")  # type: ignore[assignment]


class DefectSerializer(serializers.ModelSerializer):
    equipment = serializers.IntegerField(source="crane_id", allow_null=True)
    equipment_code = serializers.CharField(source="crane.code", allow_null=True)
    equipment_name = serializers.CharField(source="crane.name", allow_null=True)
    text = serializers.CharField(source="phrase.text")
    item = ItemSerializer()
    is_overdue = serializers.BooleanField()
    groups = GroupsField(source="crane.groups", allow_null=True, help_text="Those of its crane.")

    class Meta:
        model = OpenDefect
        fields = (
            *("equipment", "equipment_code", "inspection", "phrase", "text", "item", "is_graded"),
            *("equipment_name", "since", "times", "deadline", "is_overdue", "groups"),
        )
        extra_kwargs = {"is_graded": {"help_text": "If false, nobody has said whether it is a major hazard."}}


class ClosureSerializer(StrictSerializer):
    closed_on = serializers.DateField()
    person = serializers.CharField(max_length=150, help_text="Who confirmed that it was put right.")
    note = serializers.CharField(max_length=1000, allow_blank=True, default="")


class ReasonSerializer(serializers.Serializer):
    sentence = serializers.CharField()
    direction = serializers.IntegerField(help_text="1 if it raises the risk, -1 if it lowers it, and otherwise 0.")


class CheckSerializer(serializers.Serializer):
    item = ItemSerializer()
    times = serializers.IntegerField(help_text="How often it was found on this crane.")


class ForecastSerializer(serializers.Serializer):
    equipment = serializers.IntegerField(source="pk")
    equipment_code = serializers.CharField(source="code")
    equipment_name = serializers.CharField(source="name")
    groups = GroupsField()
    due_on = serializers.DateField(allow_null=True)
    risk = serializers.FloatField(allow_null=True, help_text="The chance that its next inspection finds a defect.")
    reasons = ReasonSerializer(source="why", many=True)
    check_first = CheckSerializer(source="checks", many=True)


class CauseSerializer(serializers.Serializer):
    priority = serializers.ChoiceField(Priority.values)
    sentence = serializers.CharField(source="__str__")


class NextSerializer(ForecastSerializer):
    location = serializers.CharField()
    priority = serializers.ChoiceField(Priority.values, help_text="The first of its causes, which sets its place.")
    causes = CauseSerializer(many=True)
    breakdown_risk = serializers.FloatField(
        allow_null=True, help_text="The chance of a breakdown in the 30 days after the latest record."
    )


class BacktestSerializer(serializers.Serializer):
    figures = FreshnessSerializer(source="*")
    notes = serializers.SerializerMethodField()
    backtest = serializers.DictField(source="state.backtest", help_text="As `qizhongjixie forecast --json` prints it.")

    def get_notes(self, fleet: Fleet) -> list[str]:
        """Which method gives the chances, and what to beware of."""
        return [say(note) for note in notes(fleet.state.backtest)] if fleet.has_figures else []
