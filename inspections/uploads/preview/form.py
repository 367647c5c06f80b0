"""The preview as a form: its questions, the file's settings, and what was chosen by clicking the sheet."""

import json
from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from inspections.keys import digest
from inspections.reader.answers import SheetAnswers
from inspections.reader.preview.summary import Preview
from inspections.tabular.limits import MOST_ROWS
from inspections.tabular.questions import Question
from inspections.uploads.preview.answers import answer_values, setting_names, without
from inspections.uploads.preview.drawings import Position
from qizhongjixie.accounts.stale import StampedForm, Values
from qizhongjixie.translations import say

MOST_RADIO_BUTTONS = 6


class PositionForm(forms.Form):
    sheet = forms.CharField(required=False, max_length=1000, strip=False)
    row = forms.IntegerField(required=False, min_value=0, max_value=MOST_ROWS)

    def position(self) -> Position:
        """A part that cannot be read is left out."""
        self.is_valid()
        return Position(self.cleaned_data.get("sheet") or "", self.cleaned_data.get("row") or 0)


class AnswersField(forms.Field):
    """Any number of `SheetAnswers`, each as JSON."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> SheetAnswers:
        try:
            answers = reduce(or_, (SheetAnswers.from_json(json.loads(each)) for each in value or ()), SheetAnswers())
            answers.to_options().encode()  # half of a surrogate pair could not be stored
        except (ValueError, RecursionError):
            raise forms.ValidationError(_("That correction could not be understood.")) from None
        return answers


class CorrectionsForm(StampedForm, forms.Form):
    """`questions` and `problems` pair each obstacle with its field, for the template."""

    correction = AnswersField(required=False)
    take_back = forms.CharField(required=False)

    def __init__(self, data: Any, preview: Preview, given: SheetAnswers) -> None:
        super().__init__(data)
        self.given = given
        self._answer_of: dict[str, Callable[[Any], SheetAnswers]] = {}
        layout = preview.tables[0].layout if preview.tables else given.layout
        self.settings = [self._setting("layout", layout), self._setting("dates", given.dates)]
        if preview.tables and all(table.table_kind for table in preview.tables):
            del self.settings[0]  # only inspections have layouts to choose from
        self.kind = self._setting("kind", given.kind)
        if preview.encodings or given.encoding:
            self.settings.append(self._setting("encoding", given.encoding))
        self.questions = [(question, self._question(question)) for question in preview.questions]
        self.problems = [(problem, self._remedy(problem.remedy)) for problem in preview.problems]

    def shown_values(self) -> Values:
        return {field.name: field.initial for field in (*self.settings, self.kind)} | answer_values(self.given)

    def answers(self) -> SheetAnswers:
        """Those given earlier, with what this form changes."""
        # A field that the browser did not send is no correction, whatever it would have shown.
        changed = [name for name in self._answer_of if name in self.changed_data and self.cleaned_data[name]]
        corrections = [self._answer_of[name](self.cleaned_data[name]) for name in changed]
        kept = without(self.given, self.cleaned_data["take_back"])
        return reduce(or_, [*corrections, self.cleaned_data["correction"]], kept)

    def _add(self, about: str, field: forms.Field, answer: Callable[[Any], SheetAnswers]) -> forms.BoundField:
        name = field_name(about)
        self.fields[name], self._answer_of[name] = field, answer
        return self[name]

    def _question(self, question: Question) -> forms.BoundField:
        choices = {digest(choice.answers.to_options()).hex(): choice for choice in question.choices}
        labels = [(key, say(choice.label)) for key, choice in choices.items()]
        few = len(labels) <= MOST_RADIO_BUTTONS
        field = forms.ChoiceField(
            label=say(question.text),
            choices=labels if few else [("", "—"), *labels],
            widget=forms.RadioSelect if few else forms.Select,
            required=False,
        )
        return self._add(f"question {question.key}", field, lambda key: choices[key].answers)

    def _remedy(self, remedy: SheetAnswers) -> forms.BoundField | None:
        about = f"remedy {remedy.to_options()}"
        if not remedy or field_name(about) in self.fields:
            return None
        label = _("Leave this row out") if remedy.skip_rows else _("Go on without it")
        return self._add(about, forms.BooleanField(label=label, required=False), lambda _ticked: remedy)

    def _setting(self, name: str, now: str) -> forms.BoundField:
        choices = [(value, say(label)) for value, label in SheetAnswers.options()[name].choices.items()]
        field = forms.ChoiceField(
            label=setting_names()[name],
            choices=choices if now else [("", _("As the file shows")), *choices],
            initial=now,
            required=False,
        )
        return self._add(name, field, lambda value: SheetAnswers(**{name: value}))


def field_name(about: str) -> str:
    """A field is named for its subject and not its position, so that a stale page cannot answer another question."""
    return f"f{digest(about).hex()}"
