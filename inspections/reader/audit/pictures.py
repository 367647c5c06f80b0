"""Asks about what a person can see in a file but the reader cannot: a picture of a tick, a stamp, a colour."""

import re

import numpy as np

from inspections.language.vocabulary import listed_words
from inspections.reader.audit.possible_defects import MOST_WORDS_TRIED
from inspections.reader.audit.questions import Auditor
from inspections.reader.book import Cell
from inspections.reader.executor.claims import NAMES
from inspections.reader.fields import SHEET_CHOICE_NAMES, WORD_NAMES
from inspections.tabular.grid import Column
from inspections.tabular.questions import MOST_QUESTIONS
from inspections.tabular.text import bare_word, shortened
from qizhongjixie.messages import Message

UNREADABLE = "\ufffc\ufffd"

_DECIDING = np.isin(NAMES, (*WORD_NAMES, "verdict", "reinspection_result", "status", "label"))
_ASIDE = np.isin(NAMES, ("title", "remark", "legend", "summary"))
_KEY_TO_COLOURS = re.compile(
    r"\b(?P<colour>red|yellow|amber|orange|pink) *(cells?|rows?|items?|text|font|fill|[=:]|means|indicates)"
    r"|\b(highlighted|shaded)\b|\b(marked|shown) (in )?(red|yellow)\b"
    "|标[红黄]|(?P<hue>[红黄橙]色?)(字|底|背景|单元格|标[记注]|部分|表示|代表|[:：=])",
    re.IGNORECASE,
)


def check_pictures(auditor: Auditor) -> None:
    book = auditor.book
    text = Message("This cell has a picture or a sign that cannot be read. What does the cell say?")
    for index in auditor.outcome.candidate.sheets:
        for column, claims in enumerate(auditor.outcome.claims.of_sheet(index)):
            cells, deciding = book.grids[index].columns[column], _DECIDING[claims]
            if not deciding.any() or not any(map("".join(cells.texts.tolist()).__contains__, UNREADABLE)):
                continue
            for at in np.flatnonzero(deciding & cells.each(_has_picture))[:MOST_QUESTIONS].tolist():
                cell, claim = Cell(int(book.starts[index]) + at, column), NAMES[claims[at]]
                # A seal or a signature beside a label decides nothing, unless it stands among boxes.
                if cell not in auditor.context.cells and (claim != "label" or "合格" in cells[at] or "☐" in cells[at]):
                    is_result = claim in WORD_NAMES and claim != "finding"
                    auditor.ask_cell(cell, text, list(WORD_NAMES)[:4] if is_result else ("finding", "ignore"))


def check_stamps(auditor: Auditor) -> None:
    book = auditor.book
    for index in auditor.outcome.candidate.sheets:
        for cell, text in book.comments(index) if index not in auditor.context.sheets else ():
            if bare_word(text) in listed_words("cancelled"):
                question = Message('This is marked "%(text)s". Should it be read?', text=text)
                if any(each.row for each in book.grids[index].comments if each.text == text):
                    if cell.line not in (*auditor.context.read_lines, *auditor.context.skipped_lines):
                        auditor.ask_rows("stamp", [cell.line], question)
                else:
                    place = book.sheet_place(index)
                    auditor.obstacles.ask_pair("sheets", book.sheet_name(index), question, SHEET_CHOICE_NAMES, [place])


def check_colours(auditor: Auditor) -> None:
    """Asks about a legend such as "red = defect", unless the cells also name the colour: colours are not read."""
    book = auditor.book
    for index in auditor.outcome.candidate.sheets:
        columns = book.grids[index].columns
        for column, claims in enumerate(auditor.outcome.claims.of_sheet(index)):
            for at in np.flatnonzero(_ASIDE[claims] & columns[column].filled)[:MOST_WORDS_TRIED].tolist():
                cell, key = Cell(int(book.starts[index]) + at, column), _KEY_TO_COLOURS.search(columns[column][at])
                if key and cell not in auditor.context.cells and not _is_spelt(key["colour"] or key["hue"], columns):
                    text = Message(
                        '"%(text)s" gives a colour a meaning, but colours are not read. If any cell has it, write '
                        "what it means into the cell and upload the file again.",
                        text=shortened(key.string, 60),
                    )
                    auditor.ask_cell(cell, text, ("ignore",))


def _is_spelt(colour: str | None, columns: list[Column]) -> bool:
    return colour is not None and any(cells.holds([colour, colour.title(), colour.upper()]).any() for cells in columns)


def _has_picture(text: str) -> bool:
    return any(sign in text for sign in UNREADABLE)
