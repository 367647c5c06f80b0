"""The form for entering or correcting one inspection."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.catalogue.models import Phrase
from inspections.groups.display import groups_by_ids
from inspections.language.attributes import ATTRIBUTE_NAMES, VERDICT_NAMES, State
from inspections.language.record_kinds import RECORD_KIND_NAMES, RecordKind, kinds_in_cell, only
from inspections.models import Inspection
from inspections.reader.fields import CRANE_FIELDS
from inspections.reader.records import DATE_FIELDS
from inspections.records import describing
from inspections.records.families import INSPECTION_KINDS
from inspections.tabular.limits import FIRST_YEAR, LAST_YEAR
from inspections.uploads.entry.groups import group_field, offered_groupings
from qizhongjixie.accounts.stale import StampedForm
from qizhongjixie.pages.forms import DateInput
from qizhongjixie.translations import say

LONGEST_FINDINGS = 4000
OTHER = "other"
KINDS = (*INSPECTION_KINDS, RecordKind.BREAKDOWN.value)
CONFIRMATIONS = ("is_statutory", "date_is_right", "is_separate")
IDENTITY_FIELDS = (*describing.FACTS[:2], "record_kind", *describing.FACTS[2:])


def line_of(phrase: Phrase) -> str:
    return " ".join(f"{phrase.clause} {phrase.text} {phrase.note}".split())


def field_of(finding: describing.PlacedFinding) -> str:
    """The attribute beside which the form shows a finding, or `OTHER`."""
    return finding.item.attribute if finding.phrase.is_defect and finding.item.attribute else OTHER


def _findings_field(label: str) -> forms.CharField:
    widget = forms.Textarea(attrs={"rows": 2, "aria-label": label})
    return forms.CharField(label=label, required=False, max_length=LONGEST_FINDINGS, widget=widget)


class AskingForm(StampedForm, forms.ModelForm):
    """A form that starts with the values of `original`, and can ask the user to confirm something."""

    def __init__(self, data: Any, original: Inspection | None, names: Sequence[str]) -> None:
        super().__init__(data, initial={name: getattr(original, name) for name in names} if original else {})
        self.original = original
        self.fields["date_is_right"] = forms.BooleanField(label=gettext("The date is right: keep it"), required=False)
        self.fields["is_separate"] = forms.BooleanField(
            label=gettext("It is another record: store it too"), required=False
        )
        self.groupings = offered_groupings(is_inspection="verdict_text" in names)
        stated = groups_by_ids([original.group_ids])[original.group_ids] if original else {}
        for name, grouping in self.groupings.items():
            self.fields[name], self.initial[name] = group_field(grouping), stated.get(grouping, "")
            if self.is_bound and name not in data:  # a page from before the column was kept says nothing of it
                self.data = self.data.copy()  # type: ignore[attr-defined]
                self.data[name] = self.initial[name]

    def group_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.groupings]

    def ask(self, confirmation: str, text: str) -> None:
        """Send the form back with a question, which ticking the field `confirmation` answers."""
        self.add_error(confirmation, text)

    def confirmations(self) -> list[forms.BoundField]:
        fields = [self[name] for name in CONFIRMATIONS if name in self.fields]
        return [field for field in fields if field.errors or field.value()]

    def corrected_fields(self) -> list[str]:
        return [name for name in self.changed_data if name not in CONFIRMATIONS]

    def check_years(self) -> None:
        for name in DATE_FIELDS:
            if (day := self.cleaned_data.get(name)) and not FIRST_YEAR <= day.year <= LAST_YEAR:
                years = {"first": FIRST_YEAR, "last": LAST_YEAR}
                self.add_error(name, gettext("The year must be from %(first)s to %(last)s.") % years)


class EntryForm(AskingForm):
    """It is never saved as a model: `saving.enter` imports it as an upload of one row."""

    class Meta:
        model = Inspection
        fields = describing.FACTS
        widgets = dict.fromkeys(DATE_FIELDS, DateInput)
        help_texts = {"kind": _("Such as periodic, or re-inspection.")}

    def __init__(self, data: Any, original: Inspection | None) -> None:
        super().__init__(data, original, describing.FACTS)
        self.findings = describing.findings_of(original) if original else []
        self.checklist = describing.checklist_of(original) if original else []
        self.fields["date"].required = original is None

        self.fields["record_kind"] = forms.ChoiceField(
            label=gettext("Kind of record"),
            choices=[(kind, say(RECORD_KIND_NAMES[kind])) for kind in KINDS],
            required=False,
        )
        self.initial["record_kind"] = original.record_kind if original else RecordKind.STATUTORY.value
        self.fields["is_statutory"] = forms.BooleanField(
            label=gettext("It is a statutory inspection, and moves the due date"), required=False
        )

        verdicts = {key: say(name) for key, name in VERDICT_NAMES.items()}
        if original and original.verdict_text:
            wording = original.verdict_text
            key = self.initial["verdict_text"] = original.verdict if original.verdict in verdicts else wording
            if wording not in (key, verdicts.setdefault(key, wording)):
                verdicts[key] += f" ({wording})"
        self.fields["verdict_text"] = forms.ChoiceField(
            label=gettext("Verdict"), choices=[("", "—"), *verdicts.items()], required=False
        )

        states = [("", "—"), *((state.value, name) for state, name in describing.STATE_NAMES.items())]
        for key, name in ATTRIBUTE_NAMES.items():
            self.fields[key] = forms.ChoiceField(label=say(name), choices=states, required=False)
            self.fields[f"{key}_findings"] = _findings_field(
                gettext("Findings: %(attribute)s") % {"attribute": say(name)}
            )
        self.fields[f"{OTHER}_findings"] = _findings_field(gettext("Other findings"))
        self.fields["passes_inferred"] = forms.BooleanField(
            label=gettext("The report only lists defects"),
            help_text=gettext("It does not say that the rest passed, so “No defect” is shown as “No defect listed”."),
            required=False,
        )
        if original:
            self._start_from(original)

    def _start_from(self, original: Inspection) -> None:
        self.initial["passes_inferred"] = original.passes_inferred
        for section in describing.sections_of(original, self.findings, self.checklist):
            self.initial[section.key] = section.state.value
            self.initial[f"{section.key}_findings"] = _lines(section.defects)
        self.initial[f"{OTHER}_findings"] = _lines([each for each in self.findings if field_of(each) == OTHER])

    def identity_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in IDENTITY_FIELDS]

    def attribute_fields(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[key], self[f"{key}_findings"]) for key in ATTRIBUTE_NAMES]

    def lines(self, key: str) -> list[str]:
        return [
            " ".join(line.split()) for line in self.cleaned_data.get(f"{key}_findings", "").splitlines() if line.strip()
        ]

    def clean_verdict_text(self) -> str:
        """A verdict that is left alone keeps the inspector's wording."""
        if self.original and "verdict_text" not in self.changed_data:
            return self.original.verdict_text
        return self.cleaned_data["verdict_text"]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.original and not any(data.get(name) for name in CRANE_FIELDS):
            self.add_error("equipment_code", gettext("Give one of the crane's codes or numbers."))
        self.check_years()
        for key in ATTRIBUTE_NAMES:
            if data.get(key) == "" and data.get("passes_inferred"):
                data[key] = (State.FAIL if self.lines(key) else State.PASS).value
            elif data.get(key) == "":
                self.add_error(key, self.fields[key].error_messages["required"])
            elif self.lines(key) and data.get(key) not in {None, State.FAIL}:
                self.add_error(key, gettext("Choose “Defect”, or remove the findings beside it."))
        self._check_kind(data)
        self._check_dates(data)
        return data

    def _check_kind(self, data: dict[str, Any]) -> None:
        kinds = kinds_in_cell(data.get("kind", ""))
        named = only(kinds) if only(kinds) in KINDS else None
        chosen = data["record_kind"] = data.get("record_kind") or str(named or self.initial["record_kind"])
        if named and named != chosen and {"kind", "record_kind"} & {*self.changed_data}:
            text = gettext("“%(text)s” names another kind of record: %(kind)s. Change one of the two.")
            self.add_error("record_kind", text % {"text": data["kind"], "kind": say(RECORD_KIND_NAMES[named])})
        is_assumed = chosen == RecordKind.STATUTORY == self.initial["record_kind"] and not data.get("is_statutory")
        if len(kinds) > 1 and is_assumed and "kind" in self.changed_data:
            text = gettext("Is “%(text)s” a statutory inspection? Say that it is, or choose another kind of record.")
            self.ask("is_statutory", text % {"text": data["kind"]})

    def _check_dates(self, data: dict[str, Any]) -> None:
        """A correction is asked only about the dates that it changes."""
        day, changed = data.get("date"), set(self.changed_data)
        if day is None:
            return
        if data.get("next_due") and data["next_due"] <= day and changed & {"date", "next_due"}:
            self.add_error("next_due", gettext("The next inspection must come after this one."))
        if data.get("date_is_right") or not changed & {"date", "made_on"}:
            return
        if day > timezone.localdate():
            text = gettext("The inspection date, %(date)s, has not come yet. Correct it, or say that it is right.")
            self.ask("date_is_right", text % {"date": day})
        elif data.get("made_on") and day < data["made_on"]:
            text = gettext(
                "The inspection date, %(date)s, is before the crane was made. Correct it, or say that it is right."
            )
            self.ask("date_is_right", text % {"date": day})


def _lines(findings: list[describing.PlacedFinding]) -> str:
    return "\n".join(filter(None, (line_of(finding.phrase) for finding in findings)))
