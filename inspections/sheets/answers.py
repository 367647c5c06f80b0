"""Every correction that a user can make to how a file is read, from the preview or from the command."""

import re
from argparse import ArgumentParser
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

from inspections.sheets.fields import CHOICE_NAMES, FIELDS, SHEET_CHOICE_NAMES, WORD_NAMES
from inspections.sheets.text import squeezed
from qizhongjixie.messages import Message, Refusal

# name in Answers -> option, its argument, help
_PAIR_OPTIONS = {
    "columns": ("--column", "HEADING=FIELD", f"what a column holds: {', '.join(FIELDS)}"),
    "words": ("--word", "WORD=MEANING", f'how a result word is read: {", ".join(WORD_NAMES)}; "=pass" for blanks'),
    "clauses": ("--clause", "READ=MEANT", 'a clause that Excel may have shortened, as in "5.1=5.10"; "5.1=" drops it'),
    "sheets": ("--sheet", "NAME=skip|read", "leave out or read a sheet, or a file in a zip"),
}
_CHOICE_HELP = {
    "layout": "a row per inspection, a row per finding or item, or a report form",
    "dates": "the order of dates such as 04/11/2020",
    "bad_dates": "inspections whose date cannot be read: import them without one, or leave them out",
    "damaged_codes": "codes that Excel has cut to 15 digits: treat them as missing, or keep them",
    "conflicts": "one inspection entered twice in different ways",
}
_ALLOWED: dict[str, Collection[str]] = {"columns": FIELDS, "words": WORD_NAMES, "sheets": SHEET_CHOICE_NAMES}
_ROW = re.compile(r"(?:(.*):)?([1-9]\d{0,8})", re.DOTALL)


@dataclass(frozen=True)
class Answers:
    """Headings, words and sheet names match in any case, width and spacing. A value out of range raises `Refusal`.

    `columns` maps a column's `key` in the preview to one of `FIELDS`; `words` a cell to a key of `WORD_NAMES` ("" is
    the blank cell); `clauses` a clause as read to the one meant, or to ""; `sheets` a table's `place` to skip or read.
    A row is "12", on every sheet, or "PLACE:12". The single choices are those of `CHOICE_NAMES`, or "".
    """

    columns: dict[str, str] = field(default_factory=dict)
    words: dict[str, str] = field(default_factory=dict)
    clauses: dict[str, str] = field(default_factory=dict)
    sheets: dict[str, str] = field(default_factory=dict)
    header_rows: list[str] = field(default_factory=list)
    skip_rows: list[str] = field(default_factory=list)
    layout: str = ""
    dates: str = ""
    bad_dates: str = ""
    damaged_codes: str = ""
    conflicts: str = ""

    def __post_init__(self) -> None:
        for name, allowed in _ALLOWED.items():
            for value in getattr(self, name).values():
                _check(_PAIR_OPTIONS[name][0], value, allowed)
        for name, choices in CHOICE_NAMES.items():
            if getattr(self, name):
                _check(_flag(name), getattr(self, name), choices)
        for row in (*self.header_rows, *self.skip_rows):
            if not _ROW.fullmatch(row):
                raise Refusal(Message('"%(row)s" is no row. Write 12, or SHEET:12.', row=row))

    def __bool__(self) -> bool:
        return bool(self.to_json())

    def __or__(self, later: "Answers") -> "Answers":
        """Both sets of answers. Where they differ, the later one holds."""
        merged = self.to_json()
        for name, value in later.to_json().items():
            if isinstance(value, dict):
                replaced = set(map(squeezed, value))
                value = {key: old for key, old in merged.get(name, {}).items() if squeezed(key) not in replaced} | value
            elif isinstance(value, list):
                value = [row for row in merged.get(name, []) if row not in value] + value
            merged[name] = value
        return Answers(**merged)

    def memorable(self) -> "Answers":
        """Those that hold for any file with the same headings. Date order, rows and damage belong to one file."""
        return Answers(columns=self.columns, words=self.words, layout=self.layout)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        """Checks the shape too, since an API client may have sent it."""
        empty = asdict(cls())
        if not isinstance(stored, Mapping):
            raise Refusal(Message("The answers must be an object with these keys: %(keys)s.", keys=list(empty)))
        for name, value in stored.items():
            _check("answers", name, empty)
            parts = [*value, *value.values()] if isinstance(value, dict) else value
            if type(value) is not type(empty[name]) or not all(isinstance(part, str) for part in parts):
                raise Refusal(Message('The answer "%(name)s" has the wrong form.', name=name))
        return cls(**stored)

    @staticmethod
    def add_arguments(parser: ArgumentParser) -> None:
        group = parser.add_argument_group("how the files are read")
        for name, (option, argument, text) in _PAIR_OPTIONS.items():
            group.add_argument(option, dest=name, action="append", metavar=argument, help=text)
        for name, text in (("header_rows", "the row that holds the headings"), ("skip_rows", "leave a row out")):
            group.add_argument(_flag(name), dest=name, action="append", metavar="[SHEET:]ROW", help=text)
        for name, choices in CHOICE_NAMES.items():
            group.add_argument(_flag(name), choices=list(choices), help=_CHOICE_HELP[name])

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        given = {each.name: options[each.name] for each in fields(cls) if options.get(each.name)}
        for name in given.keys() & _PAIR_OPTIONS.keys():
            given[name] = dict(_pair(name, text) for text in given[name])
        return cls(**given)

    def to_options(self) -> str:
        """As they would be typed after the command."""
        parts = []
        for name, value in self.to_json().items():
            if isinstance(value, dict):
                parts += [f'{_PAIR_OPTIONS[name][0]} "{key}={meaning}"' for key, meaning in value.items()]
            elif isinstance(value, list):
                parts += [f"{_flag(name)} {row}" if row.isdigit() else f'{_flag(name)} "{row}"' for row in value]
            else:
                parts.append(f"{_flag(name)} {value}")
        return " ".join(parts)


def by_key(answers: dict[str, str]) -> dict[str, str]:
    return {squeezed(key): value for key, value in answers.items()}


def split_row(row: str) -> tuple[str, int]:
    place, _, number = row.rpartition(":")
    return place, int(number)


def _flag(name: str) -> str:
    return "--" + name.replace("_rows", "_row").replace("_", "-")


def _pair(name: str, text: str) -> tuple[str, str]:
    key, equals, value = text.replace("＝", "=").rpartition("=")
    if not equals:
        option, argument, _ = _PAIR_OPTIONS[name]
        raise Refusal(Message('%(option)s takes %(form)s, not "%(text)s".', option=option, form=argument, text=text))
    return key.strip(), value.strip().lower() if name in _ALLOWED else value.strip()


def _check(option: str, value: str, allowed: Collection[str]) -> None:
    if value not in allowed:
        raise Refusal(
            Message(
                '%(option)s: "%(value)s" is not one of %(allowed)s.', option=option, value=value, allowed=[*allowed]
            )
        )
