"""Dataclasses to JSON and back. msgspec rebuilds them from their annotations, and checks each value. No Django."""

import json
from dataclasses import fields
from typing import Any, Self, TypeVar

import msgspec

T = TypeVar("T")


def to_json(value: Any) -> Any:
    """As the database will give it back: a tuple becomes a list. A part with its own `to_json` is stored by that."""
    return json.loads(json.dumps(value, default=lambda part: getattr(type(part), "to_json", _fields)(part)))


def from_json(kind: type[T], stored: Any) -> T:
    """A missing field takes its default. A value of the wrong type raises `msgspec.ValidationError`."""
    return msgspec.convert(stored, kind, dec_hook=lambda plain_class, part: plain_class.from_json(part))


class Storable:
    def to_json(self) -> dict[str, Any]:
        return to_json(_fields(self))

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        return from_json(cls, stored)


def _fields(instance: Any) -> dict[str, Any]:
    return {each.name: getattr(instance, each.name) for each in fields(instance)}
