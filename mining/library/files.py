"""Reading files with the site's reader and audit. What the site would ask about is an error that says how to answer."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from inspections.language.matcher.matching import Matcher
from inspections.reader.answers import SheetAnswers
from inspections.reader.preview.summary import Preview
from inspections.reader.reading import read_records
from inspections.tabular.grid import Grid
from inspections.tabular.limits import Undecodable, read_input
from inspections.tabular.questions import Obstacles, Place, located
from inspections.uploads.storing.keyed import Keyed
from mining.letters.references import reference_in
from qizhongjixie.messages import Refusal

MOST_SHOWN = 5
TOP_TEXTS = 30


class Unanswered(ValueError):
    """The files can be read in more than one way. The text names the keywords of `read_inspections` that settle it."""


class File(NamedTuple):
    name: str
    keyed: Keyed
    preview: Preview
    checksum: bytes


def answers_from(keywords: Mapping[str, Any]) -> SheetAnswers:
    options = SheetAnswers.options()
    if unknown := sorted(keywords.keys() - options.keys()):
        raise TypeError(f"read_inspections() has no keyword {unknown[0]!r}. The answers are: {', '.join(options)}.")
    # Rows may be given as numbers, or as one.
    rows = {name: list(map(str, np.ravel(given))) for name, given in keywords.items() if name.endswith("_rows")}
    try:
        return SheetAnswers.from_json({**keywords, **rows})
    except Refusal as refusal:
        flag, _, rest = str(refusal).partition(":")
        names = {option.flag: name for name, option in options.items()}
        raise ValueError(f"{names[flag]}:{rest}" if flag in names else str(refusal)) from None


def read_files(paths: Sequence[Path], answers: SheetAnswers, matcher: Matcher) -> list[File]:
    files, unfitting = [], []
    for path in paths:
        content = read_input(path)
        try:
            reading = read_records(
                *(path.name, content, answers),
                matcher=matcher,
                one_of_several=len(paths) > 1,
                screen=_refuse_reply_sheet,
            )
        except Undecodable as refusal:
            obstacles = Obstacles(SheetAnswers)
            obstacles.ask_one_of("encoding", refusal.message, [Place("")])
            raise Unanswered(_worded(obstacles)) from None
        if reading.records is None:
            raise Unanswered(_worded(reading.preview.obstacles))
        keyed = Keyed.of(reading.records, matcher.catalogue)
        files.append(File(path.name, keyed, reading.preview, sha256(content).digest()))
        unfitting.append(reading.unfitting)
    for answer, text in unfitting[0].items():
        if all(answer in others for others in unfitting):
            raise Unanswered(str(text))
    return files


def _refuse_reply_sheet(grid: Grid) -> None:
    """Its rows would be taken for new findings."""
    # The references are in the first column, unless the sheet was rearranged.
    texts = (column.texts[: TOP_TEXTS if number else None] for number, column in enumerate(grid.columns))
    if any(reference_in(text) for each in texts for text in each):
        raise ValueError(f"{grid.file} is a reply to a rectification letter, not a record of inspections.")


def _worded(obstacles: Obstacles[SheetAnswers]) -> str:
    texts = [
        f"{located(each.place, each.text)}\nCorrect the file"
        + (f", or add {_keywords(each.remedy)}" if each.remedy else ".")
        for each in obstacles.problems[:MOST_SHOWN]
    ]
    texts += [
        f"{located(each.places[0], each.text)}\nCorrect the file, or add one of:"
        + "".join(f"\n    {_keywords(choice.answers)}  # {choice.label}" for choice in each.choices)
        for each in obstacles.questions[: MOST_SHOWN - len(texts)]
    ]
    if more := len(obstacles) - len(texts):
        texts.append(f"Further questions or problems: {more}.")
    return "\n\n".join(texts)


def _keywords(answers: SheetAnswers) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in answers.to_json().items())
