from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from inspections.records.api import ItemSerializer
from mining.preprocessing.models import Dataset
from mining.preprocessing.options import Level
from mining.preprocessing.serializers import OutOfDateField
from mining.trees.cautions import Cause
from mining.trees.models import Algorithm, DecisionRule, TreeRun
from mining.trees.rules import premise
from qizhongjixie.api.fields import MessageField, StrictSerializer, id_field, texts_field, username_field


class TrainingSerializer(StrictSerializer):
    dataset = id_field(Dataset.objects.all())
    level = serializers.ChoiceField(Level.choices, required=False, help_text="By default, what suits the dataset.")
    algorithm = serializers.ChoiceField(
        Algorithm.choices, default=Algorithm.TUNED.value, help_text="The tree to keep. All three are compared."
    )


class TreeRunSerializer(serializers.ModelSerializer):
    url = serializers.HyperlinkedIdentityField("api:trees-detail")
    rules = serializers.HyperlinkedIdentityField("api:trees-rules")
    user = username_field()
    is_out_of_date = OutOfDateField(source="dataset.records_version")
    level = serializers.ChoiceField(Level.choices)
    algorithm = serializers.ChoiceField(Algorithm.choices, source="options.algorithm")
    inspections = serializers.IntegerField(source="cases")
    verdicts = texts_field(source="outcomes")

    class Meta:
        model = TreeRun
        fields: tuple[str, ...] = (
            *("id", "url", "rules", "dataset", "user", "created_at", "is_out_of_date"),
            *("level", "algorithm", "seed", "inspections", "verdicts", "rule_count"),
        )


class TreeRunDetailSerializer(TreeRunSerializer):
    columns = serializers.SerializerMethodField(help_text="What a prediction may give, with the values that were seen.")
    items = serializers.SerializerMethodField()
    comparison = serializers.SerializerMethodField()
    obstacle = MessageField(source="comparison.obstacle", allow_null=True, help_text="Why there is no accuracy.")

    class Meta(TreeRunSerializer.Meta):
        fields = (*TreeRunSerializer.Meta.fields, "columns", "items", "comparison", "obstacle")

    @extend_schema_field(serializers.DictField(child=texts_field()))
    def get_columns(self, run: TreeRun) -> dict[str, list[str]]:
        return dict(run.inputs["columns"])

    @extend_schema_field(ItemSerializer(many=True))
    def get_items(self, run: TreeRun) -> Any:
        return ItemSerializer(run.items.values(), many=True).data

    def get_comparison(self, run: TreeRun) -> dict[str, Any]:
        """Each method's size, and its accuracy on cranes that it had not seen."""
        return {name: part for name, part in (run.comparison or {}).items() if name != "obstacle"}


class ConditionSerializer(serializers.Serializer):
    attribute = serializers.CharField()
    value = serializers.CharField(source="category")


class DecisionRuleSerializer(serializers.ModelSerializer):
    conditions = ConditionSerializer(many=True)
    premise = serializers.SerializerMethodField()
    verdict = serializers.CharField(source="outcome")
    count = serializers.IntegerField(source="cases")
    correct = serializers.IntegerField()
    confidence = serializers.FloatField()
    verdicts = serializers.SerializerMethodField()
    too_few_cases = serializers.BooleanField(source="is_thin")

    class Meta:
        model = DecisionRule
        fields = (
            *("leaf", "conditions", "premise", "verdict", "count", "correct"),
            *("confidence", "verdicts", "too_few_cases"),
        )

    def get_premise(self, rule: DecisionRule) -> str:
        """The conditions, in words."""
        return premise(rule.conditions, self.context["vocabulary"])

    def get_verdicts(self, rule: DecisionRule) -> dict[str, int]:
        counts = zip(self.context["vocabulary"].run.outcomes, rule.outcome_counts, strict=True)
        return {verdict: round(cases) for verdict, cases in counts if cases}


class FindingsSerializer(StrictSerializer):
    findings: Any = serializers.DictField(
        child=serializers.CharField(allow_null=True),
        help_text="A value for each column that has a defect. By attribute it is an item's key, `ok`, `n/a`, "
        "`(other)`, or null for not tested. By item it is `yes` or `no`, and `(other)` is a column. "
        "Any major hazard may be given, though the tree never saw it.",
    )


class StepSerializer(serializers.Serializer):
    column = serializers.CharField()
    value = serializers.CharField(allow_null=True)


class CautionSerializer(serializers.Serializer):
    cause = serializers.ChoiceField([cause.value for cause in Cause])
    sentence = MessageField()
    findings = StepSerializer(many=True, help_text="Those that the sentence is about.")
    withholds_verdict = serializers.BooleanField()


class PredictionSerializer(serializers.Serializer):
    cautions = CautionSerializer(many=True, help_text="Show these before the verdict. The gravest is first.")
    verdict = serializers.CharField(
        allow_null=True, help_text="Null where the tree has too few like cases, or a caution withholds it."
    )
    probabilities = serializers.DictField(child=serializers.FloatField())
    path = StepSerializer(many=True)
    rule = DecisionRuleSerializer(allow_null=True)
    is_blend = serializers.BooleanField(help_text="Something on the path was not tested, so its branches are blended.")
    unasked = StepSerializer(many=True, help_text="The defects that the verdict takes no account of.")
    major_hazards = texts_field(help_text="The defects that are major hazards, whatever the verdict.")
