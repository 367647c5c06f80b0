"""What all stages of the reader need: the sheets, the user's answers, the vocabulary and remembered answers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inspections.language.headings.groupings import marked_grouping
from inspections.language.headings.meanings import Meaning, heading_meaning
from inspections.language.vocabulary import Vocabulary
from inspections.reader.answers import SheetAnswers
from inspections.reader.book import Book, Cell
from inspections.reader.fields import KEPT_FIELDS
from inspections.tabular.answers import by_key
from inspections.tabular.text import spaceless

Memory = Callable[[str], SheetAnswers | None]


@dataclass(frozen=True)
class Context:
    """The properties turn the names in the user's answers into the book's lines, cells and sheet indexes."""

    book: Book
    answers: SheetAnswers
    vocabulary: Vocabulary
    remembered: Memory

    @cached_property
    def header_lines(self) -> np.ndarray:
        return self.book.lines_named(self.answers.header_rows)

    @cached_property
    def skipped_lines(self) -> np.ndarray:
        return self.book.lines_named(self.answers.skip_rows)

    @cached_property
    def read_lines(self) -> np.ndarray:
        return self.book.lines_named(self.answers.read_rows)

    @cached_property
    def cells(self) -> dict[Cell, str]:
        return dict.fromkeys(self.homes, "finding") | self.book.cells_named(self.answers.cells)

    @cached_property
    def homes(self) -> dict[Cell, str]:
        """For each stray cell that the user has made a finding, the name of the inspection that gets it."""
        return self.book.cells_named(self.answers.findings)

    @cached_property
    def sheets(self) -> dict[int, str]:
        answers = self.answers.sheets.items()
        return {index: choice for name, choice in answers if name for index in self.book.sheets_named(name)}

    def meaning_of(self, heading: str) -> Meaning:
        """What a heading means, using the user's answers too, so that they help to find the header row."""
        if marked_grouping(heading):
            return Meaning("ignore")
        field = self._columns.get(spaceless(heading), "ignore") if self._columns else "ignore"
        return (
            heading_meaning(heading)
            if field in ("ignore", *KEPT_FIELDS)
            else Meaning(field.replace("defects", "finding"))
        )

    @cached_property
    def _columns(self) -> dict[str, str]:
        return by_key(self.answers.columns)
