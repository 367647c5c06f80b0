"""The answers that a log's preview takes: those for the whole file, and what each column holds."""

from dataclasses import replace
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspections.brakelogs.channels import MOST_SHOES, QUANTITIES, channel
from inspections.brakelogs.models import LogUpload
from inspections.brakelogs.reader.answers import (
    GAPS,
    INSTANT,
    KEEP,
    QUALITY_NAMES,
    ROLES,
    SET_BACK,
    SUMMARY,
    TAG_ROLES,
    LogAnswers,
    field_with_unit,
)
from inspections.keys import digest
from inspections.tabular.questions import Obstacles, Question, located
from inspections.tabular.units import UNITS
from qizhongjixie.accounts.stale import Shared, StampedForm, Values
from qizhongjixie.accounts.trail import Detail
from qizhongjixie.messages import Message
from qizhongjixie.translations import say

LABELS = {
    "encoding": gettext_lazy("Text encoding"),
    "sheet": gettext_lazy("Sheet"),
    "dates": gettext_lazy("Order of dates"),
    "decimal": gettext_lazy("Decimal mark"),
    "struck": gettext_lazy("Cells that are struck through"),
    "future": gettext_lazy("Times in the future"),
    "backward": gettext_lazy("Times that go back"),
    "others": gettext_lazy("Keep them as other channels"),
    "unreadable": gettext_lazy("Read cells that are no number as gaps"),
    "row_kind": gettext_lazy("Each row sums up a whole cycle"),
}
# The answer that a box gives when it is ticked, and when it is not.
BOXES = {"unreadable": (GAPS, ""), "row_kind": (SUMMARY, INSTANT), "others": (KEEP, "")}


class ColumnRow(NamedTuple):
    column: dict[str, Any]
    fields: list[forms.BoundField]
    in_doubt: bool


class Doubt(NamedTuple):
    text: Message
    others: int = 0  # further cells like the one named
    field: forms.BoundField | None = None  # where it is answered


class PreviewForm(StampedForm, forms.Form):
    def __init__(self, data: Any, upload: LogUpload) -> None:
        super().__init__(data)
        self.preview, self.given = upload.preview or {}, LogAnswers.from_json(upload.answers)
        self.obstacles = Obstacles.from_json(LogAnswers, self.preview["obstacles"])
        asked = set(map(_answer_to, self.obstacles.questions))
        in_force = (LogAnswers.from_json(self.preview["remembered"]) | self.given).to_json()
        if self.preview["encoding"]:
            in_force.setdefault("encoding", self.preview["encoding"])
        if len(self.preview["sheets"]) > 1:
            in_force["sheet"] = self.preview["sheet"]
        if self.preview["has_phases"]:
            in_force.setdefault("row_kind", INSTANT)
        if self.preview.get("has_laps"):
            in_force.setdefault("backward", SET_BACK)
        self.options = [name for name in LABELS if name in asked or name in in_force]
        for name in self.options:
            self.fields[name] = self._option(name, "" if name in asked else in_force[name])
        self._add_qualities(in_force.get("qualities", {}))
        for column in self.preview["columns"]:
            self._add_column(column)
        self.edits(shared_answers(upload), self.shown_values())

    def shown_values(self) -> Values:
        return {name: field.initial for name, field in self.fields.items()} | {"answers": self.given.to_options()}

    def _option(self, name: str, value: str) -> forms.Field:
        if name in BOXES:
            box = forms.BooleanField(label=LABELS[name], required=False, initial=value == BOXES[name][0])
            if name == "row_kind":
                box.help_text = _(
                    "Otherwise pressure and speed tell when the brake is applied and when it is released."
                )
            return box
        labels = {key: say(label) for key, label in LogAnswers.options()[name].choices.items()}
        for question in self.obstacles.questions:
            if question.key == name == "future":
                labels = {choice.answers.future: say(choice.label) for choice in question.choices}
        labels = labels or {sheet: sheet for sheet in self.preview["sheets"]}
        if value not in labels:
            labels = {value: value or _("Choose…")} | labels
        return forms.ChoiceField(label=LABELS[name], required=False, choices=list(labels.items()), initial=value)

    def _add_qualities(self, in_force: dict[str, str]) -> None:
        asked = [word for question in self.obstacles.questions for word in question.choices[0].answers.qualities]
        words = in_force | dict.fromkeys(asked, "")
        # Not by position, or an older page could answer for another word.
        self.qualities = {word: f"quality_{digest(word).hex()}" for word in words}
        choices = [("", _("Choose…")), *((key, say(name)) for key, name in QUALITY_NAMES.items())]
        for word, name in self.qualities.items():
            label = say(Message("Quality “%(text)s”", text=word))
            self.fields[name] = forms.ChoiceField(label=label, required=False, choices=choices, initial=words[word])

    def _add_column(self, column: dict[str, Any]) -> None:
        found = channel(column["meaning"])
        roles = TAG_ROLES if column.get("is_tag") else ROLES
        meanings = [
            ("", _("Choose…")),
            (_("Brake channels"), [(key, say(quantity.name)) for key, quantity in QUANTITIES.items()]),
            (_("Other columns"), [(key, say(ROLES[key])) for key in roles]),
        ]
        units = [("", "—"), *((unit.symbol, unit.symbol) for unit in UNITS)]
        for part, field, label in (
            ("meaning", forms.ChoiceField(choices=meanings, initial=found.feature), _("What it holds")),
            (
                "number",
                forms.IntegerField(min_value=1, max_value=MOST_SHOES, initial=found.number or None),
                _("Shoe or disc"),
            ),
            ("unit", forms.ChoiceField(choices=units, initial=column["unit"] if found.quantity else ""), _("Unit")),
        ):
            field.required = False
            field.widget.attrs["aria-label"] = f"{column['name']}: {label}"
            self.fields[f"{part}_{column['letter']}"] = field

    def doubts(self) -> list[Doubt]:
        return [
            *(Doubt(located(problem.place, problem.text)) for problem in self.obstacles.problems),
            *(
                Doubt(located(each.places[0], each.text), each.count - 1, self._field_for(each))
                for each in self.obstacles.questions
            ),
        ]

    def _field_for(self, question: Question[LogAnswers]) -> forms.BoundField:
        if (name := _answer_to(question)) == "qualities":
            return self[self.qualities[next(iter(question.choices[0].answers.qualities))]]
        if name != "columns":
            return self[name]
        part = "unit" if question.key.startswith("unit:") else "meaning"
        return self[f"{part}_{question.places[0].letter}"]

    def option_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in [*self.options, *self.qualities.values()]]

    def rows(self) -> list[ColumnRow]:
        doubted = {place.letter for place in self.obstacles.places()}
        return [ColumnRow(each, self._fields_of(each), each["letter"] in doubted) for each in self.preview["columns"]]

    def _fields_of(self, column: dict[str, Any]) -> list[forms.BoundField]:
        return [self[f"{part}_{column['letter']}"] for part in ("meaning", "number", "unit")]

    def clean(self) -> None:
        """Only fields that the user changed become answers, so that a remembered choice is not taken as confirmed."""
        options: dict[str, Any] = {
            name: BOXES[name][not value] if name in BOXES else value
            for name, value in self.cleaned_data.items()
            if name in self.options and name in self.changed_data
        }
        columns = {}
        for column, fields, _in_doubt in self.rows():
            meaning, number, unit = (self.cleaned_data.get(field.name) for field in fields)
            if not meaning or not any(field.name in self.changed_data for field in fields):
                continue
            if quantity := QUANTITIES.get(meaning):
                if unit and not any((each.symbol, each.base) == (unit, quantity.unit) for each in UNITS):
                    self.add_error(fields[2].name, _("This is no unit of that channel."))
                meaning = field_with_unit(f"{meaning}_{number}" if number and quantity.part else meaning, unit or "")
            columns[column["name"]] = meaning
        changed = {
            word: self.cleaned_data.get(name) for word, name in self.qualities.items() if name in self.changed_data
        }
        qualities = {word: verdict for word, verdict in changed.items() if verdict}
        if not self.errors:
            self.answers = replace(self.given, **options) | LogAnswers(columns=columns, qualities=qualities)


def shared_answers(upload: LogUpload) -> Shared:
    rows = LogUpload.objects.filter(pk=upload.pk)

    def read() -> Values:
        stored = rows.first()
        return PreviewForm(None, stored).shown_values() if stored and stored.preview else {}

    return Shared("", read, rows.select_for_update().first, lambda: {"answers": Detail(_("Answers"))})


def _answer_to(question: Question[LogAnswers]) -> str:
    """The field of `LogAnswers` that its choices set."""
    return next(iter(question.choices[0].answers.to_json()))
