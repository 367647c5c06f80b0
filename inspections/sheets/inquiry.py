"""One reading in progress: the answers given so far, and the preview that collects what must still be said."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from inspections.sheets.answers import Answers, split_row
from inspections.sheets.fields import CHOICE_NAMES
from inspections.sheets.preview import (
    MOST_NOTES,
    MOST_PLACES,
    MOST_PROBLEMS,
    MOST_QUESTIONS,
    MOST_SKIPPED,
    Choice,
    Place,
    Preview,
    Problem,
    Question,
    SkippedRow,
)
from inspections.sheets.text import shortened, squeezed
from qizhongjixie.messages import Message


@dataclass(frozen=True)
class Inquiry:
    file: str
    answers: Answers
    preview: Preview = field(default_factory=Preview)
    lists_skipped: bool = True

    def with_remembered(self, remembered: Answers) -> "Inquiry":
        return replace(self, answers=remembered.memorable() | self.answers)

    def name_of(self, place: Place) -> str:
        """How answers name a sheet: by itself, or after its file if that is in a zip."""
        member = place.file.removeprefix(self.file).removeprefix("/")
        return "/".join(filter(None, (member, place.sheet))) or self.file

    def is_named(self, place: Place, name: str) -> bool:
        member = place.file.removeprefix(self.file).removeprefix("/")
        return squeezed(name) in map(squeezed, filter(None, (self.name_of(place), place.sheet, member, place.file)))

    def sheet_answer(self, place: Place) -> str:
        return next((choice for name, choice in self.answers.sheets.items() if self.is_named(place, name)), "")

    def rows_in(self, place: Place, rows: Iterable[str]) -> list[int]:
        return [number for name, number in map(split_row, rows) if not name or self.is_named(place, name)]

    def ask(self, key: str, text: Message, choices: list[Choice], places: list[Place], count: int = 1) -> None:
        """The same question from several tables is asked once."""
        for question in self.preview.questions:
            if question.key == key:
                question.places = (question.places + places)[:MOST_PLACES]
                question.count += count
                return
        if len(self.preview.questions) < MOST_QUESTIONS:
            self.preview.questions.append(Question(key, text, choices, places[:MOST_PLACES], count))

    def ask_choice(
        self, name: str, text: Message, places: list[Place], count: int = 1, among: Iterable[str] = ()
    ) -> None:
        """Asks for one of the single choices of `Answers`."""
        labels = CHOICE_NAMES[name]
        choices = [Choice(labels[value], Answers.from_json({name: value})) for value in among or labels]
        self.ask(name, text, choices, places, count)

    def ask_entry(
        self, name: str, key: str, text: Message, labels: Mapping[str, Message], places: list[Place], count: int = 1
    ) -> None:
        """Asks for the entry under `key` in one of the mappings of `Answers`."""
        choices = [Choice(label, Answers.from_json({name: {key: value}})) for value, label in labels.items()]
        self.ask(f"{name}:{squeezed(key)}", text, choices, places, count)

    def object(self, place: Place, text: Message) -> None:
        self.preview.problem_count += 1
        if len(self.preview.problems) < MOST_PROBLEMS:
            row = f"{self.name_of(place)}:{place.row}".removeprefix(f"{self.file}:")
            self.preview.problems.append(Problem(place, text, Answers(skip_rows=[row] if place.row else [])))

    def skip(self, place: Place, reason: Message, text: str = "") -> None:
        if not self.lists_skipped:
            return
        self.preview.skipped_count += 1
        if len(self.preview.skipped) < MOST_SKIPPED or (not place.row and len(self.preview.skipped) < 2 * MOST_SKIPPED):
            self.preview.skipped.append(SkippedRow(place, reason, shortened(text, 120)))

    def note(self, place: Place, text: Message) -> None:
        if len(self.preview.notes) < MOST_NOTES:
            self.preview.notes.append(located(place, text))


def located(place: Place, text: Message) -> Message:
    return Message("%(place)s: %(text)s", place=place.message, text=text)
