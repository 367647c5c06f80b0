"""Translatable messages that can be stored now, and shown later in the viewer's language. No Django."""

from collections.abc import Callable
from typing import Any, Self


class Message:
    """An English template with `%(name)s` fields, and their values: text, numbers, messages or lists of them."""

    def __init__(self, template: str, /, **values: Any) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.render(str)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash(str(self))

    def render(self, translate: Callable[[str], str]) -> str:
        def shown(value: Any) -> Any:
            if isinstance(value, Message):
                return value.render(translate)
            if isinstance(value, list | tuple):
                return ", ".join(str(shown(part)) for part in value)
            return value

        return translate(self.template) % {name: shown(value) for name, value in self.values.items()}

    def to_json(self) -> dict[str, Any]:
        return {"template": self.template, "values": {name: _stored(value) for name, value in self.values.items()}}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(stored["template"], **{name: _loaded(value) for name, value in stored["values"].items()})


class Refusal(ValueError):
    """The user's input cannot be accepted. Shown as one message, never as a traceback."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def _stored(value: Any) -> Any:
    if isinstance(value, Message):
        return value.to_json()
    if isinstance(value, list | tuple):
        return [_stored(part) for part in value]
    return value if isinstance(value, str | int | float) else str(value)


def _loaded(value: Any) -> Any:
    if isinstance(value, dict):
        return Message.from_json(value)
    return [_loaded(part) for part in value] if isinstance(value, list) else value
