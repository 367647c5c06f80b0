from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspections.brakelogs.channels import channel
from inspections.brakelogs.models import Hoist
from mining.brakes.diagnosis.faults import label_name, usual_normal_labels
from mining.brakes.training.options import METHODS, PretreatOptions, TrainOptions
from qizhongjixie.pages.numbers import count
from qizhongjixie.translations import say

LOGS_OFFERED = 200


class PretreatForm(forms.Form):
    logs = forms.TypedMultipleChoiceField(label=gettext_lazy("Logs"), coerce=int, widget=forms.CheckboxSelectMultiple)
    label = forms.ChoiceField(
        label=gettext_lazy("Label to learn"),
        required=False,
        help_text=gettext_lazy("Every other label is kept out of training."),
    )
    factor = forms.ChoiceField(
        label=gettext_lazy("Also analyse variance by"),
        required=False,
        help_text=gettext_lazy("Compares the other channels between this one's K-means intervals."),
    )
    by_cycle = forms.BooleanField(
        label=gettext_lazy("Reduce each hoisting cycle to one reading"),
        required=False,
        help_text=gettext_lazy("The model can then also learn from each stop's deceleration and times."),
    )
    k = forms.IntegerField(label=gettext_lazy("K-means intervals (K)"), min_value=2, max_value=12)
    remove_spikes = forms.BooleanField(label=gettext_lazy("Remove sensor spikes"), required=False)
    remove_stuck = forms.BooleanField(label=gettext_lazy("Remove the values of a stuck sensor"), required=False)
    fill_gaps = forms.BooleanField(label=gettext_lazy("Fill short gaps"), required=False)

    def __init__(self, data: Any, hoist: Hoist, options: PretreatOptions | None = None) -> None:
        logs = list(hoist.logs.current()[:LOGS_OFFERED])
        with_spans = set(hoist.logs.exclude(spans=None).values_list("pk", flat=True))
        labelled = [log.pk for log in logs if log.label or log.pk in with_spans]
        options = options or PretreatOptions(labelled or [log.pk for log in logs[:1]])
        super().__init__(data, initial=asdict(options))
        own = sorted({log.label for log in logs if log.label})
        others = dict.fromkeys(heading for log in logs for heading in log.label_names if heading not in own)
        fault = ", ".join(own) or (_("Labelled spans") if labelled else "—")
        for name, choices in {
            "logs": [(log.pk, f"{log} ({count(log.size)})") for log in logs],
            "label": [("", fault), *((heading, heading) for heading in others)],
            "factor": [("", "—"), *((key, say(channel(key).name)) for key in hoist.channels())],
        }.items():
            self.fields[name].choices = choices  # type: ignore[attr-defined]

    def clean_logs(self) -> list[int]:
        return sorted(set(self.cleaned_data["logs"]))

    def options(self) -> PretreatOptions:
        return PretreatOptions(**self.cleaned_data)


class TrainForm(forms.Form):
    normal_labels = forms.MultipleChoiceField(
        label=gettext_lazy("Which label means normal?"),
        widget=forms.CheckboxSelectMultiple,
        help_text=gettext_lazy("Every other label is reported as a fault."),
    )
    method = forms.ChoiceField(label=gettext_lazy("Method"), widget=forms.RadioSelect, initial="tuned")
    left_out = forms.MultipleChoiceField(
        label=gettext_lazy("Channels to leave out"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, report: dict[str, Any]) -> None:
        super().__init__(data, initial={"normal_labels": usual_normal_labels([name for name, _ in report["labels"]])})
        for name, choices in {
            "normal_labels": [(label, f"{say(label_name(label))} ({count(size)})") for label, size in report["labels"]],
            "method": [(key, say(title)) for key, title in METHODS.items()],
            "left_out": [(each["feature"], say(channel(each["feature"]).name)) for each in report["features"]],
        }.items():
            self.fields[name].choices = choices  # type: ignore[attr-defined]

    def clean_normal_labels(self) -> list[str]:
        chosen = self.cleaned_data["normal_labels"]
        if len(set(chosen)) == len(self.fields["normal_labels"].choices):  # type: ignore[attr-defined]
            raise forms.ValidationError(_("At least one label must be a fault."))
        return chosen

    def options(self) -> TrainOptions:
        return TrainOptions(**self.cleaned_data)
