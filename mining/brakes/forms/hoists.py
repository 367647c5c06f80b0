import re
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspections.brakelogs.channels import OTHER, channel, place_name
from inspections.brakelogs.limits import Bounds
from inspections.brakelogs.models import Hoist
from inspections.brakelogs.reader.answers import SUMMARY, LogAnswers
from inspections.brakelogs.reader.headings import CHANNEL
from mining.brakes.acknowledging import Seen, episodes_of
from mining.brakes.stamps import shared_healthy_period, shared_settings
from qizhongjixie.accounts.stale import StampedForm
from qizhongjixie.pages.paging import PAGE_ROWS
from qizhongjixie.translations import say

CLOCK_SLACK = timedelta(minutes=10)
_BOX = re.compile(r"([0-9]{1,17})(?::(-?[0-9]{1,20}(?:\.[0-9]+)?(?:e[-+][0-9]{1,2})?)?)?")


def feature_label(feature: str) -> str:
    found = channel(feature)
    return f"{say(found.name)} ({found.unit})" if found.unit else say(found.name)


def place_choices(places: list[str], whole: str) -> list[tuple[str, str]]:
    return [("", whole), *((place, say(place_name(place))) for place in places if place)]


def moment_field(label: Any) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local", "step": "1"}, format="%Y-%m-%dT%H:%M:%S")
    return forms.DateTimeField(label=label, widget=widget)


class HoistForm(forms.ModelForm):
    class Meta:
        model = Hoist
        fields = ["name"]
        labels = {"name": gettext_lazy("Name of the hoist")}

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if Hoist.objects.named(name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(_("There is already a hoist of this name."))
        return name


class SettingsForm(StampedForm, HoistForm):
    """The hoist's setup, and a lowest and a highest value for each feature."""

    class Meta(HoistForm.Meta):
        fields = ["name", "applied_below", "released_above", "shoes_per_disc"]

    def __init__(self, data: Any, hoist: Hoist) -> None:
        super().__init__(data, instance=hoist)
        self.features = list(dict.fromkeys([*hoist.limits, *(channel(key).feature for key in hoist.channels())]))
        for feature in self.features:
            for side in Bounds._fields:
                self.fields[f"{side}:{feature}"] = field = forms.FloatField(required=False)
                side_name = _("Lowest") if side == "lowest" else _("Highest")
                field.widget.attrs["aria-label"] = f"{feature_label(feature)}: {side_name}"
        self.edits(shared_settings(hoist))

    def rows(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(feature_label(each), [self[f"{side}:{each}"] for side in Bounds._fields]) for each in self.features]

    def limits(self) -> dict[str, Bounds]:
        return {
            feature: Bounds(*(self.cleaned_data.get(f"{side}:{feature}") for side in Bounds._fields))
            for feature in self.features
        }

    def clean(self) -> None:
        super().clean()
        for feature, (lowest, highest) in self.limits().items():
            if lowest is not None and highest is not None and lowest > highest:
                self.add_error(f"highest:{feature}", _("This is below the lowest value."))
        applied, released = (self.cleaned_data.get(name) for name in ("applied_below", "released_above"))
        if applied is not None and released is not None and not 0 <= applied < released:
            self.add_error("released_above", _("This must be above the pressure at which the brake is applied."))
        if self.cleaned_data.get("shoes_per_disc") == 0:
            self.add_error("shoes_per_disc", _("A disc has at least one shoe."))


class DeleteForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Type the hoist's name to confirm"), widget=forms.TextInput({"autocomplete": "off"})
    )


class AdjustmentForm(forms.Form):
    place = forms.ChoiceField(label=gettext_lazy("Shoe"), required=False)
    at = moment_field(gettext_lazy("Adjusted at"))

    def __init__(self, data: Any, hoist: Hoist) -> None:
        super().__init__(data)
        places = [channel(key).place for key in hoist.channels() if channel(key).feature == "clearance"]
        self.fields["place"].choices = place_choices(places, _("All shoes"))  # type: ignore[attr-defined]

    def clean_at(self) -> datetime:
        """A mistyped year would leave every reading out of the wear."""
        if self.cleaned_data["at"] > timezone.now() + CLOCK_SLACK:
            raise forms.ValidationError(_("This time is in the future."))
        return self.cleaned_data["at"]


class AcknowledgeForm(forms.Form):
    note = forms.CharField(label=gettext_lazy("What was found or done"), max_length=500, required=False)

    def seen(self) -> list[Seen]:
        """Each box holds an episode's id and the peak that its row showed."""
        boxes = (_BOX.fullmatch(text) for text in self.data.getlist("episode")[:PAGE_ROWS])  # type: ignore[attr-defined]
        return [Seen(int(box[1]), float(box[2]) if box[2] else None) for box in boxes if box]


class HealthyForm(StampedForm, forms.Form):
    start, end = moment_field(gettext_lazy("Healthy from")), moment_field(gettext_lazy("Healthy until"))

    def __init__(self, data: Any, hoist: Hoist) -> None:
        super().__init__(data)
        self.edits(shared_healthy_period(hoist))
        self.hoist = hoist
        for field in self.fields.values():
            field.required = False

    def clean(self) -> None:
        start, end = self.cleaned_data.get("start"), self.cleaned_data.get("end")
        if self.errors or not (start or end):
            return
        if not (start and end and start < end):
            raise forms.ValidationError(_("Give both times, the earlier first, or neither."))
        if not self.hoist.logs.current().filter(dated=True, started__lte=end, ended__gte=start).exists():
            raise forms.ValidationError(_("No log has readings in this period."))
        if episode := episodes_of(self.hoist, only_open=True).filter(started__lte=end, ended__gte=start).first():
            text = _("This period has an episode that nobody has acknowledged: %(episode)s")
            raise forms.ValidationError(text, params={"episode": say(episode.title)})


class ReadingForm(forms.Form):
    """One cycle's summary. Its values are read as a file's cells are, units and decimal commas included."""

    def __init__(self, data: Any, features: list[str]) -> None:
        super().__init__(data)
        for feature in features:
            self.fields[feature] = forms.CharField(label=feature_label(feature), required=False, max_length=40)
            self.fields[feature].widget.attrs["inputmode"] = "decimal"

    def clean(self) -> None:
        from inspections.brakelogs.reader.reading import read_records

        typed = {feature.removeprefix(OTHER): text for feature, text in self.cleaned_data.items() if text}
        if not typed:
            raise forms.ValidationError(_("Type at least one value."))
        columns = {name: CHANNEL if OTHER + name in self.fields else name for name in typed}
        self.found = read_records([typed], LogAnswers(columns=columns, row_kind=SUMMARY), "UTC")
        for name in dict.fromkeys(place.column for place in self.found.obstacles.places()):
            field = next((each for each in (OTHER + name, name) if each in self.fields), None)
            self.add_error(field, _("Type a plain number, or a number with its unit."))
