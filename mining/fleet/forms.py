from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspections.models import Equipment
from mining.fleet.cranes.intervals import LONGEST_INTERVAL_MONTHS
from mining.fleet.models import Closure
from qizhongjixie.accounts.stale import StampedForm
from qizhongjixie.pages.forms import DateInput


class ClosureForm(forms.ModelForm):
    class Meta:
        model = Closure
        fields = ("closed_on", "person", "note")
        widgets = {"closed_on": DateInput, "note": forms.Textarea({"rows": 2})}


class RetirementForm(StampedForm, forms.Form):
    retired_on = forms.DateField(label=_("Out of service since"), widget=DateInput, initial=timezone.localdate)


class IntervalForm(StampedForm, forms.Form):
    months = forms.IntegerField(
        label=_("Months between inspections"),
        min_value=1,
        max_value=LONGEST_INTERVAL_MONTHS,
        required=False,
        help_text=_("Leave it empty to follow the crane's type. A report's own next date always goes first."),
    )


class TypeIntervalForm(IntervalForm):
    equipment_type = forms.CharField(max_length=200)


class MergeForm(StampedForm, forms.Form):
    code = forms.CharField(label=_("Another code of this crane"), max_length=410)

    def __init__(self, crane: Equipment, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.crane = crane

    def clean_code(self) -> Equipment:
        named = list(Equipment.objects.filter(code__iexact=self.cleaned_data["code"]))
        others = [crane for crane in named if crane != self.crane] or named
        if not others:
            raise forms.ValidationError(_("No crane has this code."))
        if len(others) > 1:
            raise forms.ValidationError(_("Several cranes have this code. Merge them from the other crane's page."))
        return others[0]
