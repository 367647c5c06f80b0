"""The user's answers on how to read a file, whether from a page, the API or a command's options."""

import re
from argparse import ArgumentParser
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields
from enum import StrEnum
from typing import Any, NamedTuple, Self

import msgspec

from inspections.tabular.text import spaceless
from qizhongjixie.messages import Message, Refusal


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    YEAR_FIRST = "year-first"


DATE_ORDER_NAMES = {
    DateOrder.DAY_FIRST.value: Message("Day, month, year"),
    DateOrder.MONTH_FIRST.value: Message("Month, day, year"),
    DateOrder.YEAR_FIRST.value: Message("Year, month, day"),
}
ENCODING_NAMES = {
    "utf-8": Message("Unicode (UTF-8)"),
    "utf-16": Message("Unicode (UTF-16)"),
    "gb18030": Message("Simplified Chinese (GBK, GB18030)"),
    "big5": Message("Traditional Chinese (Big5)"),
    "cp1252": Message("Western (Windows-1252)"),
}
ROW = re.compile(r"(?:(.*):)?([1-9]\d{0,8})", re.DOTALL)


class Option(NamedTuple):
    """The command-line option for one answer. `choices` lists its values; if empty, any text is allowed."""

    flag: str
    help: Message
    argument: str = ""
    choices: Mapping[str, Message] = {}
    is_switch: bool = False

    @property
    def takes_pairs(self) -> bool:
        return "=" in self.argument


def one_of(flag: str, help: Message, choices: Mapping[str, Message]) -> Any:
    """A field of `Answers` that is one choice for the whole file, or ""."""
    return field(default="", metadata={"option": Option(flag, help, choices=choices)})


def switch(flag: str, help: Message, choices: Mapping[str, Message]) -> Any:
    """Like `one_of`, but its option takes no value and gives the first choice."""
    return field(default="", metadata={"option": Option(flag, help, choices=choices, is_switch=True)})


def named(flag: str, help: Message) -> Any:
    """A field of `Answers` that is one name for the whole file, or ""."""
    return field(default="", metadata={"option": Option(flag, help)})


def pairs(flag: str, argument: str, help: Message, choices: Mapping[str, Message] | None = None) -> Any:
    """A field of `Answers` that maps headings, words or sheets to what they mean."""
    return field(default_factory=dict, metadata={"option": Option(flag, help, argument, choices or {})})


def rows(flag: str, help: Message) -> Any:
    """A field of `Answers` that lists rows: "12" on every sheet, or "SHEET:12"."""
    return field(default_factory=list, metadata={"option": Option(flag, help, "[SHEET:]ROW")})


@dataclass(frozen=True)
class Answers:
    """The answers that any table can need. Each kind of file adds its own, with `one_of`, `pairs` and `rows`.

    Keys match in any case, width and spacing. A value out of range raises `Refusal`.
    """

    dates: str = one_of("--dates", Message("the order of dates such as 04/11/2020"), DATE_ORDER_NAMES)
    encoding: str = one_of("--encoding", Message("the encoding of a text file, if it is read wrongly"), ENCODING_NAMES)

    def __post_init__(self) -> None:
        for name, option in self.options().items():
            value = getattr(self, name)
            if isinstance(value, list):
                for row in value:
                    if not ROW.fullmatch(row):
                        raise Refusal(Message('"%(row)s" is no row. Write 12, or SHEET:12.', row=row))
            elif option.choices and value:
                for chosen in value.values() if isinstance(value, dict) else [value]:
                    _check(option.flag, chosen, option.choices)

    def __bool__(self) -> bool:
        return bool(self.to_json())

    def __or__(self, later: Self) -> Self:
        """Merges two sets of answers. Where they differ, `later` wins."""
        merged = self.to_json()
        for name, value in later.to_json().items():
            if isinstance(value, dict):
                replaced = set(map(spaceless, value))
                value = {
                    key: old for key, old in merged.get(name, {}).items() if spaceless(key) not in replaced
                } | value
            elif isinstance(value, list):
                # A row can be in only one list: naming it as the header cancels an earlier "skip this row".
                lists = {other: old for other, old in merged.items() if isinstance(old, list)}
                merged |= {other: [row for row in old if row not in value] for other, old in lists.items()}
                value = merged.get(name, []) + value
            merged[name] = value
        return type(self)(**merged)

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls)}

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        """Checks the shape too, since an API client may have sent it."""
        kinds = {each.name: each.type for each in fields(cls)}
        if not isinstance(stored, Mapping):
            raise Refusal(Message("The answers must be an object with these keys: %(keys)s.", keys=list(kinds)))
        for name, value in stored.items():
            _check("answers", name, kinds)
            try:
                msgspec.convert(value, kinds[name])
            except msgspec.ValidationError:
                raise Refusal(Message('The answer "%(name)s" has the wrong form.', name=name)) from None
        return cls(**stored)

    @classmethod
    def add_arguments(cls, parser: ArgumentParser, say: Callable[[Message], str] = str) -> None:
        group = parser.add_argument_group(say(Message("how the files are read")))
        for name, option in cls.options().items():
            text = say(option.help)
            if option.argument:
                text = f"{text}: {', '.join(option.choices)}" if option.choices else text
                group.add_argument(option.flag, dest=name, action="append", metavar=option.argument, help=text)
            elif option.is_switch:
                first = next(iter(option.choices))
                group.add_argument(option.flag, dest=name, action="store_const", const=first, help=text)
            else:
                group.add_argument(option.flag, dest=name, choices=list(option.choices) or None, help=text)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        given = {name: options[name] for name in cls.options() if options.get(name)}
        for name, option in cls.options().items():
            if option.takes_pairs:
                given[name] = dict(_pair(option, text) for text in given.get(name, ()))
        return cls(**given)

    def to_options(self) -> str:
        """The answers as command-line options, such as `--dates day-first`."""
        return " ".join(self._typed())

    def _typed(self) -> Iterator[str]:
        for name, value in self.to_json().items():
            option = self.options()[name]
            flag = option.flag
            if isinstance(value, dict):
                yield from (f'{flag} "{key}={meaning}"' for key, meaning in value.items())
            elif isinstance(value, list):
                yield from (f"{flag} {row}" if row.isdigit() else f'{flag} "{row}"' for row in value)
            elif option.is_switch:
                yield from [flag] if value == next(iter(option.choices)) else []
            else:
                yield f"{flag} {value}" if option.choices else f'{flag} "{value}"'


def by_key(answers: Mapping[str, str]) -> dict[str, str]:
    return {spaceless(key): value for key, value in answers.items()}


def split_row(row: str) -> tuple[str, int]:
    sheet, _, number = row.rpartition(":")
    return sheet, int(number)


def _pair(option: Option, text: str) -> tuple[str, str]:
    key, equals, value = text.replace("＝", "=").rpartition("=")
    if not equals:
        raise Refusal(
            Message('%(option)s takes %(form)s, not "%(text)s".', option=option.flag, form=option.argument, text=text)
        )
    return key.strip(), value.strip().lower() if option.choices else value.strip()


def _check(option: str, value: str, allowed: Collection[str]) -> None:
    if value not in allowed:
        raise Refusal(
            Message(
                '%(option)s: "%(value)s" is not one of %(allowed)s.', option=option, value=value, allowed=[*allowed]
            )
        )
