from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.groups.models import Grouping, kept_groupings
from inspections.groups.names import grouping_label
from inspections.language.attributes import ATTRIBUTE_NAMES
from inspections.models import Upload
from inspections.records.choices import MOST_CHOICES, known_among, known_items, known_values
from inspections.records.families import INSPECTION_KINDS
from mining.preprocessing.choices import known_groups, offered_groups
from mining.preprocessing.options import Duplicates, Kinds, Missing, Options, Verdicts
from qizhongjixie.pages.forms import DateInput
from qizhongjixie.translations import say

IGNORE = "ignore"
MERGE_GROUPS = "ABCDEF"
# A function that keeps only those names that occur in the records.
Known = Callable[[Iterable[str]], list[str]]


class NamesField(forms.CharField):
    """Imported values of one field, typed one to a line."""

    widget = forms.Textarea(attrs={"rows": 3})

    def __init__(self, known: Known, **options: Any) -> None:
        super().__init__(**options)
        self.known = known

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        names = {line.strip() for line in super().clean(value).splitlines()} - {""}
        if unknown := sorted(names.difference(self.known(names))):
            raise forms.ValidationError(gettext("Not found: %(names)s.") % {"names": ", ".join(unknown[:10])})
        return list(names)


def _ticks(label: Any, **options: Any) -> forms.TypedMultipleChoiceField:
    return forms.TypedMultipleChoiceField(label=label, required=False, widget=forms.CheckboxSelectMultiple, **options)


class OptionsForm(forms.Form):
    date_from = forms.DateField(label=_("From"), required=False, widget=DateInput)
    date_to = forms.DateField(label=_("To"), required=False, widget=DateInput)
    equipment_types = _ticks(_("Crane types"))
    owners = _ticks(_("Owners"))
    uploads = _ticks(
        _("Uploads"), coerce=int, help_text=_("Ticked files count as uploaded, without later corrections.")
    )
    record_kind = forms.ChoiceField(label=_("Kind of record"), choices=Kinds.choices, required=False)
    reinspections = forms.BooleanField(
        label=_("Count re-inspections too"),
        required=False,
        help_text=_("A re-inspection follows a repair and is usually clean, so counting it lowers every rate."),
    )
    duplicates = forms.ChoiceField(label=_("Duplicates"), choices=Duplicates.choices, widget=forms.RadioSelect)
    attributes_left_out = _ticks(
        _("Attributes to leave out"), choices=lambda: [(key, say(name)) for key, name in ATTRIBUTE_NAMES.items()]
    )
    rare_below = forms.IntegerField(
        label=_("Pool fault values that occur fewer times than"),
        required=False,
        min_value=0,
        max_value=10**9,
        help_text=_("They become one value, “a rare fault”, which keeps the tree small. 0 pools nothing."),
    )
    missing = forms.ChoiceField(
        label=_("Attributes that were not tested"), choices=Missing.choices, widget=forms.RadioSelect
    )
    verdicts = forms.ChoiceField(label=_("Verdicts to classify"), choices=Verdicts.choices, widget=forms.RadioSelect)

    def __init__(self, data: Any, start: Options) -> None:
        super().__init__(data, initial=start.to_json())
        for name, field in (("equipment_types", "equipment_type"), ("owners", "owner")):
            self._offer_names(name, known_values(field), partial(known_among, field))
        groupings = dict.fromkeys([*kept_groupings(), *start.groups])
        self.groupings = {f"group-{Grouping.key_for(grouping)}": grouping for grouping in groupings}
        for name, grouping in self.groupings.items():
            self.fields[name], self.initial[name] = _ticks(grouping_label(grouping)), start.groups.get(grouping, [])
            self._offer_names(name, offered_groups(grouping), partial(known_groups, grouping))
        uploads = Upload.objects.filter(status=Upload.Status.IMPORTED).order_by("-pk").values_list("pk", "name")
        files = uploads.exclude(file="").filter(kinds__has_any_keys=INSPECTION_KINDS)
        offered = {*files[:MOST_CHOICES], *uploads.filter(pk__in=start.uploads)}
        self.fields["uploads"].choices = sorted(offered, reverse=True)  # type: ignore[attr-defined]

        self.items = sorted(known_items(), key=lambda item: item.name)
        treatments = [("", gettext("Keep")), (IGNORE, gettext("Ignore as harmless"))]
        treatments += [(group, gettext("Merge into problem %(group)s") % {"group": group}) for group in MERGE_GROUPS]
        treated = {key: group for group, keys in zip(MERGE_GROUPS, start.merged_items, strict=False) for key in keys}
        treated |= dict.fromkeys(start.ignored_items, IGNORE)
        for item in self.items:
            self.fields[f"item-{item.key}"] = forms.ChoiceField(
                label=item.name, choices=treatments, required=False, initial=treated.get(item.key, "")
            )

    def _offer_names(self, name: str, values: list[str], known: Known) -> None:
        if len(values) < MOST_CHOICES:
            choices = [(value, value) for value in sorted({*values, *self.initial[name]})]
            self.fields[name].choices = choices  # type: ignore[attr-defined]
        else:
            hint = gettext("Too many to list: type one name on each line.")
            self.fields[name] = NamesField(known, label=self.fields[name].label, required=False, help_text=hint)

    def scope_lists(self) -> list[forms.BoundField]:
        """Those of the lists that have anything to choose."""
        return [
            self[name]
            for name in ("equipment_types", "owners", *self.groupings, "uploads")
            if getattr(self.fields[name], "choices", True)
        ]

    def item_groups(self) -> list[tuple[str, list[forms.BoundField], bool]]:
        """The item fields under each attribute's name, and whether any of them is changed."""
        names = {key: say(name) for key, name in ATTRIBUTE_NAMES.items()} | {"": gettext("No attribute")}
        fields = {key: [self[f"item-{item.key}"] for item in self.items if item.attribute == key] for key in names}
        return [(names[key], group, any(field.value() for field in group)) for key, group in fields.items() if group]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("date_from") and data.get("date_to") and data["date_from"] > data["date_to"]:
            self.add_error("date_to", gettext("This is before the first date."))
        if len(data.get("attributes_left_out", ())) == len(ATTRIBUTE_NAMES):
            self.add_error("attributes_left_out", gettext("Keep at least one attribute."))
        for group, keys in self._treated().items():
            if group != IGNORE and len(keys) == 1:
                self.add_error(f"item-{keys[0]}", gettext("Choose the same problem for at least one more item."))
        return data

    def options(self) -> Options:
        data, treated = self.cleaned_data, self._treated()
        ignored = treated.pop(IGNORE, [])
        chosen = ("equipment_types", "owners", "uploads", "attributes_left_out")
        values: dict[str, Any] = {
            **{name: sorted(data[name]) for name in chosen},
            **{name: data[name] for name in ("record_kind", "reinspections", "duplicates", "missing", "verdicts")},
            **{name: str(data[name] or "") for name in ("date_from", "date_to")},
            "groups": {grouping: sorted(data[name]) for name, grouping in self.groupings.items() if data[name]},
            "rare_below": data["rare_below"] or 0,
        }
        return Options(**values, ignored_items=ignored, merged_items=sorted(treated.values()))

    def _treated(self) -> dict[str, list[str]]:
        treated = defaultdict(list)
        for key in sorted(item.key for item in self.items):
            if treatment := self.cleaned_data.get(f"item-{key}"):
                treated[treatment].append(key)
        return treated
