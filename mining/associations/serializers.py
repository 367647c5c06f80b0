from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from inspections.language.attributes import ATTRIBUTES
from mining.associations.forms import LONGEST_NOTE
from mining.associations.marking import version_of
from mining.associations.models import AssociationRule, AssociationRun, Mark, split_keys
from mining.associations.options import LONGEST_RULE, Settings
from mining.associations.service import site_thresholds
from mining.preprocessing.models import Dataset
from mining.preprocessing.options import Level
from mining.preprocessing.serializers import OutOfDateField, refuse_unknown
from qizhongjixie.api.fields import CountsField, StrictSerializer, id_field, texts_field, username_field

SIDES = ("antecedents", "consequents")
VERSION_HELP = "The rule's `mark_version`, as last read. It is needed to replace another person's note."


class ThresholdsSerializer(StrictSerializer):
    min_support = serializers.FloatField(min_value=1e-6, max_value=1, help_text="A share: 0.05 is 5%.")
    min_confidence = serializers.FloatField(min_value=0, max_value=1)


class MiningSerializer(ThresholdsSerializer):
    """The thresholds are by default the site's. Only an administrator may give others."""

    dataset = id_field(Dataset.objects.all())
    level = serializers.ChoiceField(Level.choices, required=False, help_text="By default, what suits the dataset.")
    max_len = serializers.IntegerField(
        min_value=2, max_value=LONGEST_RULE, required=False, allow_null=True, help_text="Items on both sides together."
    )
    antecedents = texts_field(required=False, help_text="The keys allowed on the “if” side; all if empty.")
    consequents = texts_field(required=False, help_text="The keys allowed on the “then” side; all if empty.")

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        fields["min_support"].required = fields["min_confidence"].required = False
        return fields

    def validate(self, attrs: dict[str, Any]) -> tuple[Dataset, Settings]:
        dataset = attrs.pop("dataset")
        settings = Settings.checked(**{"level": dataset.natural_level, **site_thresholds()._asdict(), **attrs})
        keys = [*settings.antecedents, *settings.consequents]
        items = dataset.items.filter(key__in=keys).values_list("key", flat=True)
        refuse_unknown(keys, ATTRIBUTES if settings.level == Level.ATTRIBUTE else items)
        return dataset, settings


class AssociationRunSerializer(serializers.ModelSerializer):
    url = serializers.HyperlinkedIdentityField("api:associations-detail")
    rules = serializers.HyperlinkedIdentityField("api:associations-rules")
    user = username_field()
    is_out_of_date = OutOfDateField(source="dataset.records_version")
    inspections = serializers.IntegerField(source="dataset.inspections")
    lists_only_defects = serializers.BooleanField(
        source="dataset.lists_only_defects", help_text="Some files omit clean inspections, so rates are too high."
    )
    max_len = serializers.IntegerField(source="limits.max_len", allow_null=True)
    antecedents = texts_field(source="limits.antecedents")
    consequents = texts_field(source="limits.consequents")
    standings = CountsField(help_text="Rules by standing.")

    class Meta:
        model = AssociationRun
        fields = (
            *("id", "url", "rules", "dataset", "user", "created_at", "is_out_of_date", "inspections"),
            *("lists_only_defects", "level", "min_support", "min_confidence", "max_len", *SIDES),
            *("itemsets", "rule_count", "standings"),
        )


class MarkSerializer(StrictSerializer):
    status = serializers.ChoiceField(Mark.Status.choices)
    note = serializers.CharField(max_length=LONGEST_NOTE, allow_blank=True, default="")
    version = serializers.CharField(write_only=True, required=False, help_text=VERSION_HELP)


class AssociationRuleSerializer(serializers.ModelSerializer):
    """`support`, `confidence` and `lift` are over all inspections.

    The `tested` figures, the sentence and the standing are over those in which every item applied and was tested.
    """

    antecedents = serializers.SerializerMethodField()
    consequents = serializers.SerializerMethodField()
    sentence = serializers.CharField(source="about.text")
    mark = MarkSerializer(source="about.mark", allow_null=True)
    mark_version = serializers.SerializerMethodField()
    within_groups = serializers.DictField(
        child=serializers.CharField(), help_text="As `within_owner`, by `age`, `year` and each kept grouping."
    )

    class Meta:
        model = AssociationRule
        fields = (
            *("number", *SIDES, "sentence", "standing", "mark", "count", "antecedent_count", "consequent_count"),
            *("support", "confidence", "lift", "tested", "tested_antecedent", "tested_consequent"),
            *("tested_confidence", "tested_lift", "p_value", "within_type", "within_owner"),
            *("within_groups", "mark_version"),
        )

    def get_mark_version(self, rule: Any) -> str:
        return version_of(rule.about.mark)

    @extend_schema_field(texts_field())
    def get_antecedents(self, rule: AssociationRule) -> list[str]:
        return sorted(split_keys(rule.antecedents))

    @extend_schema_field(texts_field())
    def get_consequents(self, rule: AssociationRule) -> list[str]:
        return [rule.consequent]
