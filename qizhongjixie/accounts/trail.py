"""Audit events as a person reads them. An event stores keys, and each app's `audited` module gives their words."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from django import forms
from django.db import models
from django.utils.module_loading import autodiscover_modules
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.messages import Message
from qizhongjixie.translations import say
from qizhongjixie.wording import count


class Topic(models.TextChoices):
    RECORDS = "records", _("Uploads and inspections")
    CATALOGUE = "catalogue", _("Catalogue and review queue")
    ANALYSIS = "analysis", _("Datasets, runs and thresholds")
    FLEET = "fleet", _("Cranes and defects")
    BRAKES = "brakes", _("Hoist brakes")
    ACCOUNTS = "accounts", _("Users and tokens")


class Detail(NamedTuple):
    """The label of one key of `before` and `after`. `name` words a value that is not empty."""

    label: Any
    name: Callable[[Any], Any] = lambda value: value


Details = dict[str, Detail]


class Subject(NamedTuple):
    topic: Topic
    details: Callable[[], Details]


class Change(NamedTuple):
    label: str
    before: str
    after: str


_subjects: dict[str, Subject] = {}


def describes(topic: Topic, *names: str) -> Callable[[Callable[[], Details]], Callable[[], Details]]:
    """Decorates the function that gives the details of the actions "NAME.verb", in the reader's language."""

    def register(details: Callable[[], Details]) -> Callable[[], Details]:
        _subjects.update(dict.fromkeys(names, Subject(topic, details)))
        return details

    return register


@cache
def subjects() -> dict[str, Subject]:
    autodiscover_modules("audited")
    return _subjects


def each(name: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Words a value, or every value of a list."""
    return lambda value: list(map(name, value)) if isinstance(value, list) else name(value)


def among(choices: Any) -> Callable[[Any], Any]:
    """Words a value by a mapping or by pairs. One that is not among them stands for itself."""
    names = dict(choices)
    return each(lambda value: names.get(value, value))


def of_form(fields: Mapping[str, forms.Field]) -> Details:
    return {name: Detail(field.label, among(getattr(field, "choices", ()))) for name, field in fields.items()}


def with_changes(events: Iterable[AuditEvent]) -> list[tuple[AuditEvent, list[Change]]]:
    details_of = cache(lambda subject: subjects()[subject].details() if subject in subjects() else {})
    return [(event, list(_changes(event, details_of(event.subject)))) for event in events]


def _changes(event: AuditEvent, details: Details) -> Iterator[Change]:
    before, after = event.before or {}, event.after or {}
    # In the order of the details, as MySQL sorts the keys of JSON.
    for key in {**details, **before, **after}:
        values = [None if side.get(key) in ("", [], {}) else side.get(key) for side in (before, after)]
        if values[0] != values[1]:
            label, name = _detail(details, key)
            yield Change(capfirst(_text(label)), *("" if value is None else _text(name(value)) for value in values))


def _detail(details: Details, key: str) -> Detail:
    try:
        return details[key]
    except KeyError:
        # The trail must show what happened even without a label. The tests see to it that each key has one.
        return Detail(key)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return gettext("Yes") if value else gettext("No")
    if isinstance(value, int):
        return count(value)
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return say(value) if isinstance(value, Message) else str(value)
