from datetime import timedelta
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.language.attributes import ATTRIBUTE_NAMES
from mining.associations.models import AssociationRun, Comparison, Mark
from mining.associations.options import LONGEST_RULE, Settings, Thresholds, as_share
from mining.associations.service import shared_thresholds, site_thresholds
from mining.preprocessing.models import Dataset
from mining.preprocessing.options import Level
from qizhongjixie.accounts.stale import StampedForm
from qizhongjixie.pages.forms import DateInput
from qizhongjixie.translations import say

OFFERED_ITEMS = 200
LONGEST_NOTE = 2000


class PercentField(forms.DecimalField):
    """Takes a percentage, and gives the exact share."""

    def __init__(self, *, least: str, **options: Any) -> None:
        super().__init__(min_value=Decimal(least), max_value=100, **options)

    def clean(self, value: Any) -> float:
        return as_share(super().clean(value))


class MiningForm(StampedForm, forms.Form):
    """The mining form for non-administrators, who use the site's thresholds or those of the run `like`."""

    level = forms.ChoiceField(label=_("Look for rules"), choices=Level.choices, widget=forms.RadioSelect)
    thresholds = forms.ChoiceField(label=_("Thresholds"), widget=forms.RadioSelect)
    max_len = forms.IntegerField(
        label=_("Most items in a rule"),
        help_text=_("Both sides together. Leave it empty for no limit."),
        min_value=2,
        max_value=LONGEST_RULE,
        required=False,
    )
    antecedents = forms.MultipleChoiceField(
        label=_("Only these on the “if” side"), widget=forms.CheckboxSelectMultiple, required=False
    )
    consequents = forms.MultipleChoiceField(
        label=_("Only these on the “then” side"), widget=forms.CheckboxSelectMultiple, required=False
    )

    def __init__(self, data: Any, dataset: Dataset, like: AssociationRun | None, level: str | None) -> None:
        initial = like.settings.to_json() if like else {"level": dataset.natural_level}
        if level in Level.values and level != initial["level"]:
            initial |= {"level": level, "antecedents": [], "consequents": []}
        super().__init__(data, initial=initial)
        self.offered = {"site": site_thresholds()}
        if like and like.settings.thresholds != self.offered["site"]:
            self.offered["run"] = like.settings.thresholds
        self.offer_thresholds()
        items = _item_choices(dataset, initial)
        for side in ("antecedents", "consequents"):
            self.fields[side].choices = items  # type: ignore[attr-defined]

    def offer_thresholds(self) -> None:
        names = {
            "site": gettext("The site's: support %(support)s%%, confidence %(confidence)s%%"),
            "run": gettext("As in the earlier run: support %(support)s%%, confidence %(confidence)s%%"),
        }
        self.fields["thresholds"].choices = [  # type: ignore[attr-defined]
            (source, names[source] % dict(zip(("support", "confidence"), thresholds.percents, strict=True)))
            for source, thresholds in self.offered.items()
        ]
        self.initial["thresholds"] = list(self.offered)[-1]

    def chosen_thresholds(self) -> Thresholds:
        return self.offered[self.cleaned_data["thresholds"]]

    def settings(self) -> Settings:
        limits = (self.cleaned_data[name] for name in ("max_len", "antecedents", "consequents"))
        return Settings.checked(self.cleaned_data["level"], *self.chosen_thresholds(), *limits)


class AdminMiningForm(MiningForm):
    thresholds = None  # type: ignore[assignment]
    min_support = PercentField(
        label=_("Minimum support (%)"),
        help_text=_("The share of all inspections that must have every defect of a rule."),
        least="0.0001",
    )
    min_confidence = PercentField(
        label=_("Minimum confidence (%)"),
        help_text=_("Of the inspections with the “if” side, the share that must also have the “then” side."),
        least="0",
    )
    keep = forms.BooleanField(
        label=_("Keep these thresholds as the site's defaults"),
        help_text=_("Once the rules are mined. The whole fleet's analysis then follows them."),
        required=False,
    )

    def offer_thresholds(self) -> None:
        self.edits(shared_thresholds())
        self.initial.update(zip(Thresholds._fields, list(self.offered.values())[-1].percents, strict=True))

    def chosen_thresholds(self) -> Thresholds:
        return Thresholds(*(self.cleaned_data[name] for name in Thresholds._fields))


def _item_choices(dataset: Dataset, initial: dict[str, Any]) -> list[tuple[str, str]]:
    if initial["level"] == Level.ATTRIBUTE:
        return [(key, say(name)) for key, name in ATTRIBUTE_NAMES.items()]
    chosen = dataset.items.filter(key__in=[*initial.get("antecedents", ()), *initial.get("consequents", ())])
    commonest = dataset.items.order_by("-inspections", "pk")[:OFFERED_ITEMS]
    return list({item.key: str(item) for item in [*commonest, *chosen]}.items())


class MarkForm(StampedForm, forms.Form):
    status = forms.ChoiceField(
        label=_("Manager's mark"),
        choices=[
            (Mark.Status.CONFIRMED, _("Confirmed: it is real, and worth acting on")),
            (Mark.Status.OBVIOUS, _("Obvious: true, but it tells us nothing new")),
            (Mark.Status.DISMISSED, _("Dismissed: leave it out of reports")),
            ("", _("No mark")),
        ],
        widget=forms.RadioSelect,
        required=False,
    )
    note = forms.CharField(label=_("Note"), max_length=LONGEST_NOTE, required=False, widget=forms.Textarea({"rows": 2}))

    def clean(self) -> None:
        # Taking a mark away takes its note too, but a newly typed note would be lost unseen.
        if self.cleaned_data.get("status") == "" and self.cleaned_data.get("note") and self.was_edited("note"):
            self.add_error("status", gettext("Choose a mark for this note."))


class PeriodsForm(forms.Form):
    first_from = forms.DateField(label=_("First period, from"), widget=DateInput)
    first_to = forms.DateField(label=_("First period, to"), widget=DateInput)
    second_from = forms.DateField(label=_("Second period, from"), widget=DateInput)
    second_to = forms.DateField(label=_("Second period, to"), widget=DateInput)

    def __init__(self, data: Any, dataset: Dataset) -> None:
        super().__init__(data)
        first, last = dataset.first_date, dataset.last_date
        if first and last:
            middle = first + (last - first) // 2
            halves = first, middle, middle + timedelta(days=1), last
            self.initial = {name: day.isoformat() for name, day in zip(self.fields, halves, strict=True)}

    def clean(self) -> None:
        if self.errors:
            return
        first, second = self.sides()
        if first[0] > first[1] or second[0] > second[1]:
            raise forms.ValidationError(gettext("A period cannot end before it begins."))
        if max(first[0], second[0]) <= min(first[1], second[1]):
            raise forms.ValidationError(gettext("The two periods must not overlap."))

    def sides(self) -> tuple[list[str], list[str]]:
        days = [self.cleaned_data[name].isoformat() for name in self.fields]
        return days[:2], days[2:]


class GroupsForm(forms.Form):
    second = forms.ChoiceField(label=_("Look at"))
    first = forms.ChoiceField(label=_("Compare it with"), required=False)

    def __init__(self, data: Any, names: list[str]) -> None:
        super().__init__(data, initial={"second": names[0]})
        choices = [(name, name) for name in sorted(names)]
        self.fields["second"].choices = choices  # type: ignore[attr-defined]
        self.fields["first"].choices = [("", gettext("All the others")), *choices]  # type: ignore[attr-defined]

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["first"] == self.cleaned_data["second"]:
            self.add_error("first", gettext("Choose two different ones."))

    def sides(self) -> tuple[str, str]:
        return self.cleaned_data["first"], self.cleaned_data["second"]


def comparison_form(data: Any, by: str, dataset: Dataset, names: dict[str, list[str]]) -> PeriodsForm | GroupsForm:
    return PeriodsForm(data, dataset) if by == Comparison.By.PERIOD else GroupsForm(data, names[by])
