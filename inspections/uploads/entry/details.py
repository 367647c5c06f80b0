"""The form for a breakdown or a register's row, which have details and no results."""

from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext

from inspections.language.record_kinds import RecordKind
from inspections.models import Inspection
from inspections.reader.fields import CRANE_FIELDS
from inspections.reader.records import DATE_FIELDS, LONGEST_FINDING
from inspections.records import describing
from inspections.uploads.entry.form import AskingForm
from qizhongjixie.pages.forms import DateInput

BREAKDOWN_FIELDS = describing.FIELDS_OF[RecordKind.BREAKDOWN]
REGISTER_FIELDS = (*describing.FIELDS_OF[RecordKind.REGISTER], "is_out_of_use")


class DetailsForm(AskingForm):
    """Like `EntryForm`, it is never saved as a model. A correction keeps what the form does not show."""

    class Meta:
        model = Inspection
        fields = tuple(dict.fromkeys((*BREAKDOWN_FIELDS, *REGISTER_FIELDS)))
        widgets = dict.fromkeys(DATE_FIELDS, DateInput) | {
            "start_time": forms.TimeInput(attrs={"type": "time", "step": "any"}),
            "description": forms.Textarea(attrs={"rows": 3, "maxlength": LONGEST_FINDING}),
            "action": forms.Textarea(attrs={"rows": 3, "maxlength": LONGEST_FINDING}),
        }

    def __init__(self, data: Any, original: Inspection | None) -> None:
        self.record_kind = original.record_kind if original else RecordKind.BREAKDOWN.value
        self.shown = REGISTER_FIELDS if self.record_kind == RecordKind.REGISTER else BREAKDOWN_FIELDS
        super().__init__(data, original, self.shown)
        for name in self.Meta.fields:
            if name in self.shown:
                self.fields[name].label = describing.label_of(name, self.record_kind)
            else:
                del self.fields[name]
        if "date" in self.fields:
            self.fields["date"].required = original is None or original.date is not None
            self.fields["downtime_hours"].help_text = gettext("Leave it blank if it is not known.")

    def shown_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.shown]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not any(data.get(name) for name in CRANE_FIELDS) and (not self.original or self.original.equipment_id):
            self.add_error("equipment_code", gettext("Give one of the crane's codes or numbers."))
        self.check_years()
        for name in ("downtime_hours", "cost"):
            if name in self.changed_data and (data.get(name) or 0) < 0:
                self.add_error(name, gettext("It cannot be below 0."))
        for name in ("description", "action"):
            if len(data.get(name, "")) > LONGEST_FINDING:
                self.add_error(name, gettext("Write at most %(most)s characters.") % {"most": LONGEST_FINDING})
        had_words = not self.original or self.original.part or self.original.description
        if had_words and not any(data.get(name) or name in self.errors for name in ("part", "description")):
            self.add_error("part", gettext("Name the part that failed, or describe what happened."))
        day = data.get("date") if "date" in self.changed_data and not data.get("date_is_right") else None
        if day and day > timezone.localdate():
            text = gettext("The date, %(date)s, has not come yet. Correct it, or say that it is right.")
            self.ask("date_is_right", text % {"date": day})
        return data
