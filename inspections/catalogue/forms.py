import re
from typing import Any

from django import forms
from django.db.models import Q, QuerySet, TextChoices
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from inspections.catalogue.models import Outcome, Phrase
from inspections.catalogue.review.decisions import NO_DEFECT, OWN_NAME
from inspections.catalogue.review.verdicts import is_unknown
from inspections.language.attributes import ATTRIBUTE_NAMES, VERDICT_NAMES
from inspections.language.catalogue import EDITIONS, Catalogue, section_clauses
from inspections.language.matcher.tokens import is_blank
from inspections.reader.records import LONGEST_FIELD, LONGEST_FINDING
from qizhongjixie.accounts.stale import StampedForm
from qizhongjixie.translations import say

SEVERITY_NAMES = {1: _("Minor"), 2: _("Moderate"), 3: _("Serious")}
LONGEST_NAME = 100
LONGEST_LIST = 20_000

_CLAUSE_NUMBER = re.compile(r"[A-Z]?\d{1,2}(\.\d{1,2}){0,5}", re.ASCII)


def attribute_choices() -> list[tuple[str, str]]:
    return [(key, say(name)) for key, name in ATTRIBUTE_NAMES.items()]


def place_choices(catalogue: Catalogue, whole_attribute: Any) -> list[tuple[str, list[tuple[str, str]]]]:
    """Choices grouped by attribute. Each group starts with the attribute itself, labelled by `whole_attribute`."""
    choices = {key: (name, [(key, whole_attribute % {"attribute": name})]) for key, name in attribute_choices()}
    for item in catalogue.items.values():
        choices[item.attribute][1].append((item.key, item.name(get_language())))
    return list(choices.values())


class ListField(forms.CharField):
    """Entries with commas, semicolons or line breaks between them."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        entries = (" ".join(entry.split()) for entry in re.split(r"[,，;；、\r\n]", super().clean(value)))
        listed = list(dict.fromkeys(filter(None, entries)))
        if any(len(entry) > LONGEST_NAME for entry in listed) or sum(map(len, listed)) > LONGEST_LIST:
            raise forms.ValidationError(
                _("Give at most %(each)s characters an entry, and %(all)s in all."),
                params={"each": LONGEST_NAME, "all": LONGEST_LIST},
            )
        return listed


class ClausesField(ListField):
    def clean(self, value: Any) -> list[str]:
        numbers = [number.upper() for number in super().clean(value)]
        for number in numbers:
            if not _CLAUSE_NUMBER.fullmatch(number):
                raise forms.ValidationError(
                    _("“%(text)s” is no clause number like B9.1 or 5.1."), params={"text": number}
                )
        return numbers


class ItemForm(StampedForm, forms.Form):
    name_zh = forms.CharField(label=_("Chinese name"), max_length=LONGEST_NAME)
    name_en = forms.CharField(label=_("English name"), max_length=LONGEST_NAME)
    attribute = forms.ChoiceField(label=_("Attribute"), choices=attribute_choices)
    severity = forms.TypedChoiceField(
        label=_("Severity"),
        choices=SEVERITY_NAMES,
        coerce=int,
        initial=2,
        help_text=_("Where an attribute has several faults, the most severe stands for it."),
    )
    major_hazard = forms.BooleanField(label=_("Major hazard"), required=False)
    synonyms = ListField(
        label=_("Synonyms"),
        widget=forms.Textarea(attrs={"rows": 7}),
        help_text=_("Other names of the part, with commas between them. Leave out words such as “cracked”."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for edition, title in EDITIONS.items():
            label = _("Clauses in %(edition)s") % {"edition": title}
            self.fields[f"clauses_{edition}"] = ClausesField(label=label, max_length=200)

    @staticmethod
    def values_of(fields: dict[str, Any]) -> dict[str, Any]:
        """An item's stored fields, as the form's."""
        clauses = {f"clauses_{edition}": fields["clauses"].get(edition, []) for edition in EDITIONS}
        return {name: value for name, value in fields.items() if name != "clauses"} | clauses

    def changes(self, before: dict[str, Any] | None = None) -> dict[str, Any]:
        """The fields to store. Clauses that were only those of the item's section follow it to another attribute."""
        values = dict(self.cleaned_data)
        clauses = {edition: values.pop(f"clauses_{edition}") for edition in EDITIONS}
        if before and before["attribute"] != values["attribute"]:
            left, joined = section_clauses(before["attribute"]), section_clauses(values["attribute"])
            for edition, numbers in clauses.items():
                if tuple(numbers) == left.get(edition, ()):
                    clauses[edition] = list(joined.get(edition, ()))
        return values | {"clauses": {edition: numbers for edition, numbers in clauses.items() if numbers}}


class ItemSearchForm(forms.Form):
    search = forms.CharField(label=_("Name, synonym or clause"), required=False, max_length=200)
    attribute = forms.ChoiceField(
        label=_("Attribute"), required=False, choices=lambda: [("", _("Any")), *attribute_choices()]
    )


class TrialForm(forms.Form):
    text = forms.CharField(
        label=_("Findings, as an inspector would write them"),
        max_length=LONGEST_FINDING,
        widget=forms.Textarea(attrs={"rows": 3}),
    )


class IfChanged(TextChoices):
    """What an import does with a cell whose stored value is no longer the one that was downloaded."""

    STOP = "stop", _("Import nothing, and list those changes")
    EDITED = "edited", _("Keep them, except in the cells that I edited")
    ALL = "all", _("Replace them all with this file, as when copying another site's catalogue")


class SpreadsheetForm(forms.Form):
    file = forms.FileField(label=_("Catalogue spreadsheet"))
    if_changed = forms.ChoiceField(
        label=_("If the catalogue has changed since this file was downloaded"),
        choices=IfChanged.choices,
        initial=IfChanged.STOP,
        widget=forms.RadioSelect,
        required=False,
    )

    def clean_if_changed(self) -> IfChanged:
        return IfChanged(self.cleaned_data["if_changed"] or IfChanged.STOP)


class VerdictForm(StampedForm, forms.Form):
    text = forms.CharField(label=_("Verdict as typed"), max_length=LONGEST_FIELD)
    verdict = forms.ChoiceField(
        label=_("Counts as"),
        required=False,
        choices=lambda: [*((key, say(name)) for key, name in VERDICT_NAMES.items()), ("", _("A verdict of its own"))],
    )

    def clean_text(self) -> str:
        if is_blank(self.cleaned_data["text"]):
            raise forms.ValidationError(_("A blank or a dash always means that there is no verdict."))
        return self.cleaned_data["text"]


class VerdictAnswerForm(VerdictForm):
    """The review queue cannot change what the shipped wordings mean. That is for an administrator."""

    def clean_text(self) -> str:
        if not is_unknown(text := super().clean_text()):
            raise forms.ValidationError(_("That verdict is known. An administrator can change it in the catalogue."))
        return text


class AnswerForm(forms.Form):
    answer = forms.ChoiceField(label=_("These findings are"))

    def __init__(self, catalogue: Catalogue, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["answer"].choices = [  # type: ignore[attr-defined]
            ("", _("Choose…")),
            (OWN_NAME, _("Keep under its own name")),
            *place_choices(catalogue, _("%(attribute)s, but none of its items")),
        ]


class PhraseSearchForm(forms.Form):
    search = forms.CharField(label=_("Words in the finding"), required=False, max_length=200)
    place = forms.ChoiceField(label=_("Read as"), required=False)

    def __init__(self, catalogue: Catalogue, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["place"].choices = [  # type: ignore[attr-defined]
            ("", _("Any")),
            (NO_DEFECT, _("No defect")),
            (Outcome.NOT_INSPECTED.value, _("Not inspected")),
            *place_choices(catalogue, _("%(attribute)s: every item")),
        ]

    def phrases(self) -> QuerySet[Phrase]:
        """Those that have words to review: a bare failure of an attribute has none."""
        if not self.is_valid():
            return Phrase.objects.none()
        phrases = Phrase.objects.exclude(text="", note="", clause="")
        if words := self.cleaned_data["search"]:
            phrases = phrases.filter(Q(text__icontains=words) | Q(note__icontains=words) | Q(clause__icontains=words))
        if (place := self.cleaned_data["place"]) == NO_DEFECT:
            return phrases.filter(is_defect=False, not_inspected=False)
        if place == Outcome.NOT_INSPECTED:
            return phrases.filter(not_inspected=True)
        return phrases.filter(Q(item=place) | Q(attribute=place), is_defect=True) if place else phrases
