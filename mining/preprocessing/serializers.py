from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from inspections.catalogue.store import current_catalogue
from inspections.groups.models import kept_groupings
from inspections.language.attributes import ATTRIBUTES, State
from inspections.models import RecordsState, Upload
from inspections.records.choices import known_among, known_items
from mining.preprocessing.choices import known_groups
from mining.preprocessing.models import BooleanRow, CategoricalRow, Dataset, DatasetItem
from mining.preprocessing.options import Duplicates, Kinds, Missing, Options, Verdicts
from qizhongjixie.api.fields import CountsField, StrictSerializer, texts_field, username_field
from qizhongjixie.pages.paging import LARGEST_ID

MOST_ENTRIES = 1000


def refuse_unknown(given: Iterable[Any], known: Iterable[Any]) -> None:
    """Refuse unknown names, which would otherwise be ignored silently."""
    if unknown := sorted(set(given) - set(known)):
        raise serializers.ValidationError(_("Not found: %(names)s.") % {"names": ", ".join(map(str, unknown[:10]))})


class OptionsSerializer(StrictSerializer):
    """The parameters of preprocessing. The defaults change nothing that was found."""

    date_from = serializers.DateField(required=False, allow_null=True)
    date_to = serializers.DateField(required=False, allow_null=True)
    equipment_types = texts_field(required=False, help_text="Only these; all if empty.")
    owners = texts_field(required=False, help_text="Only these; all if empty.")
    groups = serializers.DictField(
        child=texts_field(),
        required=False,
        help_text="For `inspector` or a kept column's heading, only these values; all if empty.",
    )
    uploads = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=LARGEST_ID),
        max_length=MOST_ENTRIES,
        required=False,
        help_text="As if these were the only uploads; all if empty.",
    )
    record_kind = serializers.ChoiceField(
        Kinds.choices[1:],
        required=False,
        allow_blank=True,
        help_text="If blank, statutory; or self-check if there are none.",
    )
    reinspections = serializers.BooleanField(required=False, help_text="Count re-inspections too.")
    duplicates = serializers.ChoiceField(Duplicates.choices, required=False)
    merged_items = serializers.ListField(
        child=texts_field(min_length=2),
        max_length=MOST_ENTRIES,
        required=False,
        help_text="Each is the keys of items that count as one problem.",
    )
    ignored_items = texts_field(required=False, help_text="The keys of items that count as no defect.")
    attributes_left_out = serializers.ListField(child=serializers.ChoiceField(ATTRIBUTES), required=False)
    rare_below = serializers.IntegerField(
        min_value=0, max_value=10**9, required=False, help_text="Pool the fault values that occur fewer times."
    )
    missing = serializers.ChoiceField(Missing.choices, required=False, help_text="Attributes that were not tested.")
    verdicts = serializers.ChoiceField(Verdicts.choices, required=False)

    def validate_equipment_types(self, names: list[str]) -> list[str]:
        return _imported("equipment_type", names)

    def validate_owners(self, names: list[str]) -> list[str]:
        return _imported("owner", names)

    def validate_groups(self, chosen: dict[str, list[str]]) -> dict[str, list[str]]:
        refuse_unknown(chosen, kept_groupings())
        for grouping, names in chosen.items():
            refuse_unknown(names, known_groups(grouping, names))
        return {grouping: sorted(set(names)) for grouping, names in chosen.items() if names}

    def validate_uploads(self, ids: list[int]) -> list[int]:
        imported = Upload.objects.filter(pk__in=ids, status=Upload.Status.IMPORTED)
        refuse_unknown(ids, imported.values_list("pk", flat=True))
        return sorted(set(ids))

    def validate_merged_items(self, groups: list[list[str]]) -> list[list[str]]:
        if sum(map(len, groups)) > MOST_ENTRIES:
            raise serializers.ValidationError(_("Merge at most %(count)s items.") % {"count": MOST_ENTRIES})
        _items([key for keys in groups for key in keys])
        return sorted(map(sorted, groups))

    def validate_ignored_items(self, keys: list[str]) -> list[str]:
        return _items(keys)

    def validate_attributes_left_out(self, attributes: list[str]) -> list[str]:
        if set(attributes) == set(ATTRIBUTES):
            raise serializers.ValidationError(_("Keep at least one attribute."))
        return sorted(set(attributes))

    def validate(self, attrs: dict[str, Any]) -> Options:
        """In the form that the page gives them, so that the same request reuses the same dataset."""
        days: dict[str, Any] = {name: str(attrs.get(name) or "") for name in ("date_from", "date_to")}
        options = Options(**attrs | days)
        if options.date_to and options.date_from > options.date_to:
            raise serializers.ValidationError({"date_to": _("This is before the first date.")})
        uses = Counter(key for keys in (*options.merged_items, options.ignored_items) for key in keys)
        if twice := [key for key, times in uses.items() if times > 1]:
            message = _("%(item)s can be merged or ignored only once.") % {"item": twice[0]}
            raise serializers.ValidationError({"merged_items": message})
        return options

    def to_representation(self, instance: dict[str, Any]) -> dict[str, Any]:
        return Options().to_json() | instance | {name: instance[name] or None for name in ("date_from", "date_to")}


def _imported(field: str, names: list[str]) -> list[str]:
    refuse_unknown(names, known_among(field, names))
    return sorted(set(names))


def _items(keys: list[str]) -> list[str]:
    in_datasets = DatasetItem.objects.filter(key__in=keys).values_list("key", flat=True)
    refuse_unknown(keys, [*current_catalogue().items, *(item.key for item in known_items()), *in_datasets])
    return sorted(set(keys))


class OutOfDateField(serializers.BooleanField):
    """Of a dataset's `records_version`. The records' own is read once for a whole list."""

    def __init__(self, **options: Any) -> None:
        super().__init__(read_only=True, help_text="The records have changed since it was made.", **options)
        self.present: int | None = None

    def to_representation(self, value: Any) -> bool:
        if self.present is None:
            self.present = RecordsState.now().version
        return value != self.present


class DatasetSerializer(serializers.ModelSerializer):
    url = serializers.HyperlinkedIdentityField("api:preprocessing-detail")
    user = username_field()
    is_out_of_date = OutOfDateField(source="records_version")
    automatic = serializers.BooleanField(
        help_text="It belongs to the whole fleet's own analysis, and will be replaced."
    )
    coverage = serializers.CharField(help_text="What it covers, in words.")
    options = OptionsSerializer()
    verdicts = CountsField()
    defective = CountsField(help_text="Inspections with a defect, by attribute.")
    tested = CountsField(help_text="Inspections in which the attribute applied and was tested.")
    steps = CountsField(help_text="Inspections by the step that changed or removed them.")

    class Meta:
        model = Dataset
        fields = (
            *("id", "url", "user", "created_at", "is_out_of_date", "options", "inspections", "classified"),
            *("equipment", "first_date", "last_date", "verdicts", "defective", "tested", "steps"),
            *("findings", "unplaced_findings", "lists_only_defects", "automatic", "coverage"),
        )


class DatasetItemSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="found.name")

    class Meta:
        model = DatasetItem
        fields = ("key", "name", "attribute", "severity", "major_hazard", "inspections")


class RowSerializer(serializers.ModelSerializer):
    report_no = serializers.CharField(source="inspection.report_no")


@extend_schema_field({"type": "array", "items": {"type": "string"}})
class AttributesField(serializers.ReadOnlyField):
    """The attributes of a row that are in one state."""

    def __init__(self, state: State) -> None:
        super().__init__(source="states")
        self.state = state

    def to_representation(self, value: str) -> list[str]:
        return [key for key, letter in zip(ATTRIBUTES, value, strict=True) if letter == self.state]


class BooleanRowSerializer(RowSerializer):
    """True where an attribute has a defect."""

    not_applicable = AttributesField(State.NOT_APPLICABLE)
    not_tested = AttributesField(State.NOT_TESTED)

    class Meta:
        model = BooleanRow
        fields = ("inspection", "report_no", *ATTRIBUTES, "not_applicable", "not_tested")


class CategoricalRowSerializer(RowSerializer):
    """The key of each attribute's most severe item, or `ok`, `n/a`, `(rare)`, or null where it was not tested."""

    class Meta:
        model = CategoricalRow
        fields = ("inspection", "report_no", *ATTRIBUTES, "verdict")
