"""Formats audit events for display. Events store keys, and each app's `audited` module turns them into words."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from django import forms
from django.db import models
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from qizhongjixie.accounts.models import AuditEvent, User
from qizhongjixie.messages import Message
from qizhongjixie.pages.numbers import count
from qizhongjixie.translations import say


class Topic(models.TextChoices):
    RECORDS = "records", _("Uploads and inspections")
    CATALOGUE = "catalogue", _("Catalogue and review queue")
    ANALYSIS = "analysis", _("Datasets, runs and thresholds")
    FLEET = "fleet", _("Cranes and defects")
    BRAKES = "brakes", _("Hoist brakes")
    ACCOUNTS = "accounts", _("Users and tokens")


class Detail(NamedTuple):
    """The label for one key of `before` and `after`. `name` formats a non-empty value."""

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

    def __str__(self) -> str:
        return f"{self.label}: {self.before or '—'} → {self.after or '—'}"


class Entry(NamedTuple):
    """`account` is the user whom the event is about, if any."""

    event: AuditEvent
    summary: str
    changes: list[Change]
    account: User | None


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
    """A formatter for a value, or for every value of a list."""
    return lambda value: list(map(name, value)) if isinstance(value, list) else name(value)


def among(choices: Any) -> Callable[[Any], Any]:
    """A formatter that looks a value up in a mapping or pairs. An unknown value is shown as it is."""
    names = dict(choices)
    return each(lambda value: names.get(value, value))


def in_summary(field: str, name: Callable[[Any], Any]) -> Details:
    """A formatter for `%(field)s` in the events' summaries."""
    return {f"%({field})s": Detail("", name)}


def of_form(fields: Mapping[str, forms.Field]) -> Details:
    return {
        name: Detail(field.label or field.widget.attrs.get("aria-label"), among(_flat(getattr(field, "choices", ()))))
        for name, field in fields.items()
    }


def _flat(choices: Any) -> list[tuple[Any, Any]]:
    return [pair for key, label in choices for pair in (label if isinstance(label, list) else [(key, label)])]


def details_of(subject: str) -> Details:
    return subjects()[subject].details() if subject in subjects() else {}


def entries(events: Iterable[AuditEvent]) -> Iterator[Entry]:
    details, accounts = cache(details_of), {user.audit_key: user for user in User.objects.all()}
    for event in events:
        changes = changes_between(event.before or {}, event.after or {}, details(event.subject))
        yield Entry(event, _summary(event, details(event.subject)), list(changes), accounts.get(event.about))


def _summary(event: AuditEvent, details: Details) -> str:
    stored = Message.from_json(event.summary)
    values = {field: _detail(details, f"%({field})s").name(value) for field, value in stored.values.items()}
    return say(Message(stored.template, **values))


def author_of(event: AuditEvent) -> str:
    """The event's author, under their current names, which are unique."""
    return event.user.both_names if event.user else gettext("Command line")


def trail_table(events: Iterable[AuditEvent]) -> tuple[list[str], Iterator[list[Any]]]:
    headings = [_("Time"), _("Who"), _("User name then"), _("What"), _("Account concerned"), _("Before → after")]
    rows = (
        [
            f"{timezone.localtime(event.at):%Y-%m-%d %H:%M:%S}",
            author_of(event),
            event.username,
            summary,
            account.both_names if account else "",
            "\n".join(map(str, changes)),
        ]
        for event, summary, changes, account in entries(events)
    )
    return list(map(str, headings)), rows


def changes_between(before: Mapping[str, Any], after: Mapping[str, Any], details: Details) -> Iterator[Change]:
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
        # An event is shown even if a key has no label. The tests check that every key has one.
        return Detail(key)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return gettext("Yes") if value else gettext("No")
    if isinstance(value, int):
        return count(value)
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return say(value) if isinstance(value, Message) else str(value)
