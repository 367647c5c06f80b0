"""What stops the import of a file: a question with its choices, or a problem with its remedy."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

from inspections.tabular.answers import Answers
from inspections.tabular.text import spaceless
from qizhongjixie.messages import Message
from qizhongjixie.storable import from_json, to_json

MOST_QUESTIONS = 60
MOST_PROBLEMS = 100
MOST_PLACES = 5
MOST_CHOICES_NAMED = 5

A = TypeVar("A", bound=Answers)


@dataclass(frozen=True)
class Place:
    """`row` is 0, and `column` (a heading) and `letter` are "", where they do not apply."""

    file: str
    sheet: str = ""
    row: int = 0
    column: str = ""
    letter: str = ""

    @property
    def message(self) -> Message:
        parts: list[Any] = [self.file] if self.file else []
        if self.sheet:
            parts.append(Message('sheet "%(sheet)s"', sheet=self.sheet))
        if self.row:
            parts.append(Message("row %(row)s", row=self.row))
        if self.column or self.letter:
            parts.append(Message('column "%(column)s"', column=self.column or self.letter))
        return Message("%(parts)s", parts=parts)


@dataclass
class Choice(Generic[A]):
    label: Message
    answers: A


@dataclass
class Question(Generic[A]):
    """`key` is the same each time the file is read. `count` cells or rows raise it; `places` are the first few."""

    key: str
    text: Message
    choices: list[Choice[A]]
    places: list[Place]
    count: int = 1


@dataclass
class Problem(Generic[A]):
    """Blocks the import until the file is mended, or `remedy` (if not empty) is accepted."""

    place: Place
    text: Message
    remedy: A


@dataclass
class Obstacles(Generic[A]):
    """The questions and problems of one file, up to a limit. `kind` is the class of the answers that settle them."""

    kind: type[A]
    questions: list[Question[A]] = field(default_factory=list)
    problems: list[Problem[A]] = field(default_factory=list)
    problem_count: int = 0

    def __len__(self) -> int:
        return len(self.questions) + self.problem_count

    def ask(self, key: str, text: Message, choices: list[Choice[A]], places: list[Place], count: int = 1) -> None:
        """Adds a question, or merges it with an earlier one that has the same key."""
        for question in self.questions:
            if question.key == key:
                question.places = list(dict.fromkeys(question.places + places))[:MOST_PLACES]
                question.count += count
                return
        if len(self.questions) < MOST_QUESTIONS:
            self.questions.append(Question(key, text, choices, places[:MOST_PLACES], count))

    def ask_one_of(
        self, name: str, text: Message, places: list[Place], count: int = 1, among: Iterable[str] = ()
    ) -> None:
        """Asks for an answer that is one choice for the whole file."""
        labels = self.kind.options()[name].choices
        choices = [Choice(labels[value], self.kind.from_json({name: value})) for value in among or labels]
        self.ask(name, text, choices, places, count)

    def ask_pair(
        self, name: str, key: str, text: Message, labels: Mapping[str, Message], places: list[Place], count: int = 1
    ) -> None:
        """Asks what one heading, word or sheet means."""
        choices = [Choice(label, self.kind.from_json({name: {key: value}})) for value, label in labels.items()]
        self.ask(f"{name}:{spaceless(key)}", text, choices, places, count)

    def object(self, place: Place, text: Message, remedy: A | None = None) -> None:
        self.problem_count += 1
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(Problem(place, text, remedy or self.kind()))

    def places(self) -> list[Place]:
        asked = [place for question in self.questions for place in question.places]
        return asked + [problem.place for problem in self.problems]

    def for_a_command(self) -> Message:
        """The first obstacle, with the options that settle it."""
        text, options = self._first(Answers.to_options)
        if options:
            text = Message(
                "%(text)s To settle it, correct the file or add one of: %(options)s", text=text, options=options
            )
        return self._with_the_rest(text)

    def for_a_program(self) -> Message:
        """The first obstacle, with the JSON that settles it."""
        text, answers = self._first(lambda answers: json.dumps(answers.to_json(), ensure_ascii=False))
        if answers:
            text = Message(
                "%(text)s Correct the file, or send as “answers” one such as: %(answers)s", text=text, answers=answers
            )
        return self._with_the_rest(text)

    def for_a_page(self) -> Message:
        return self._with_the_rest(self._first(str)[0])

    def to_json(self) -> dict[str, Any]:
        return to_json({"questions": self.questions, "problems": self.problems, "problem_count": self.problem_count})

    @classmethod
    def from_json(cls, kind: type[A], stored: Mapping[str, Any]) -> Self:
        questions = from_json(list[Question[kind]], stored["questions"])  # type: ignore[valid-type]
        problems = from_json(list[Problem[kind]], stored["problems"])  # type: ignore[valid-type]
        return cls(kind, questions, problems, stored["problem_count"])

    def _first(self, spell: Callable[[A], str]) -> tuple[Message, list[str]]:
        if self.problems:
            problem = self.problems[0]
            return located(problem.place, problem.text), [spell(problem.remedy)] if problem.remedy else []
        question = self.questions[0]
        answers = [spell(choice.answers) for choice in question.choices]
        if len(answers) > MOST_CHOICES_NAMED:
            answers[MOST_CHOICES_NAMED - 2 : -2] = ["…"]
        return located(question.places[0], question.text), answers

    def _with_the_rest(self, text: Message) -> Message:
        if len(self) == 1:
            return text
        return Message("%(text)s (Further questions or problems: %(count)s.)", text=text, count=len(self) - 1)


def located(place: Place, text: Message) -> Message:
    return text if place == Place("") else Message("%(place)s: %(text)s", place=place.message, text=text)
