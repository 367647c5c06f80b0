"""Refusing a save from a page that shows older values than are stored.

A page carries a *stamp*: the values that it showed, signed. A save compares them with the stored ones, under the lock
that every writer of those takes.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django import forms
from django.core import signing
from django.db import models, transaction
from django.utils import timezone
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext

from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.accounts.trail import Details, author_of, changes_between, of_form
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.translations import say

STAMP = "shown"
LONGEST_CHANGE = 500

Values = dict[str, Any]


class Stale(Refusal):
    """`seen` is None if the page sent no stamp."""

    def __init__(self, message: Message, seen: Values | None, now: Values) -> None:
        super().__init__(message)
        self.seen, self.now = seen, now


@dataclass(frozen=True)
class Shared:
    """Stored values that several people may edit at the same time."""

    about: str  # as its audit events have it
    read: Callable[[], Values]  # from the database, each time
    lock: Callable[[], object]
    details: Callable[[], Details] = dict  # words for the values that are no field of a form
    actions: tuple[str, ...] = ()  # if only some of the events about it change these values
    source: Callable[[], Message | None] = lambda: None  # who made the values, if no event is about them

    @contextmanager
    def as_shown(self, sent: Any, is_wanted: Callable[[str, Any], bool] = lambda name, now: False) -> Iterator[None]:
        """The transaction for a save. `sent` is the posted data. A change that the save makes too is no conflict."""
        with transaction.atomic():
            self.lock()
            if stale := self.conflict(sent, is_wanted):
                raise stale
            yield

    def conflict(self, sent: Any, is_wanted: Callable[[str, Any], bool]) -> Stale | None:
        seen, now = _values_in(sent.get(STAMP, "")), _plain(self.read())
        if seen is None:
            message = Message("Nothing was saved, as the page was out of date. Check it, and save again.")
            return Stale(message, seen, now)
        if all(is_wanted(name, now.get(name)) for name in _differing(seen, now)):
            return None
        return Stale(self._refusal(seen, now), seen, now)

    def _refusal(self, seen: Values, now: Values) -> Message:
        changes = changes_between(_without(seen, now), _without(now, seen), self.details())
        listed = "; ".join(Truncator(str(change)).chars(LONGEST_CHANGE) for change in changes)
        message = Message("Nothing was saved, as this changed after you opened the page. %(changes)s.", changes=listed)
        author = last_change(self.about, self.actions) or self.source()
        return Message("%(text)s %(author)s", text=message, author=author) if author else message


class StampedForm(forms.BaseForm):
    """Call `edits`, and save through `saved_by` or `saving`. A page that lays out the fields adds `form.stamp`."""

    shared: Shared | None = None
    # Fields that belong together, such as a number and its unit. Two people's edits of them are never combined.
    together: tuple[str, ...] = ()
    _was_stale = False

    def edits(self, shared: Shared, shown: Values | None = None) -> None:
        """The form starts from the stored values, which are named as its fields are. Pass them if they are at hand."""
        self.shared = replace(shared, details=lambda: shared.details() | of_form(self.fields))
        self.stamped = shared.read() if shown is None else shown
        self.initial = {**self.initial, **self.stamped}

    def stamp(self) -> str:
        if not self.shared:
            return ""
        # A form that is shown again keeps the stamp that it was sent with, unless `_catch_up` has renewed it.
        return _hidden(self.data.get(STAMP, ""), self._was_stale) if self.is_bound else stamp_input(self.stamped)

    def is_valid(self) -> bool:
        """Also checks an invalid form for staleness, which may be the cause of its errors. Takes no lock."""
        if super().is_valid():
            return True
        if self.is_bound and self.shared:
            if (stale := self.shared.conflict(self.data, self._holds)) and stale.seen is not None:
                self.add_error(None, say(self._catch_up(stale).message))
            # For a choice that is not offered, a browser would show the first one, and send that next time.
            self._put({name: self[name].initial for name in self.fields if self.has_error(name, "invalid_choice")})
        return False

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Raises `Stale`, and leaves the form ready to be shown and saved again."""
        if not self.shared:
            yield
            return
        try:
            with self.shared.as_shown(self.data, self._holds):
                yield
        except Stale as stale:
            raise self._catch_up(stale) from None

    def was_edited(self, name: str) -> bool:
        """Whether the user edited the field. `changed_data` would compare with the value stored now."""
        return not self._holds(name, (_values_in(self.data.get(STAMP, "")) or self.initial).get(name))

    def _holds(self, name: str, value: Any) -> bool:
        if name not in self.fields:
            return False
        field = self.fields[name]
        try:
            stored, typed = (field.to_python(each) for each in (field.prepare_value(value), self[name].data))
        except forms.ValidationError:
            return False
        return _plain({name: stored}) == _plain({name: typed})

    def _put(self, values: Values) -> None:
        """As if the browser had sent these."""
        self.data = data = self.data.copy()  # type: ignore[attr-defined]
        for name, value in values.items():
            sent = self.fields[name].prepare_value(value) if name in self.fields else value
            if isinstance(sent, list):
                data.setlist(name, sent)
            else:
                data[name] = sent

    def _catch_up(self, stale: Stale) -> Stale:
        """Gives unedited fields the stored values, so that a second save does not undo the other change."""
        seen, now, self._was_stale = stale.seen, stale.now, True
        self._put({STAMP: stamp_of(now)})
        if seen is None:
            # Without a stamp their edits cannot be told from old values, so they must check every difference.
            contested = [name for name in now if name in self.fields and not self._holds(name, now[name])]
        else:
            changed = [name for name in _differing(seen, now) if name in self.fields]
            touched = {name for name in (*changed, *self.together) if not self._holds(name, seen.get(name))}
            if touched & {*self.together} & {*self.fields}:
                touched |= {*self.together}
            untouched = [name for name in changed if name not in touched]
            contested = [name for name in changed if name in touched and not self._holds(name, now.get(name))]
            if len(seen | now) == 1:  # the message says it all
                contested = []
            self._put({name: now.get(name) for name in untouched})
            # The errors so far were about values that the form no longer has.
            vars(self).pop("changed_data", None)
            self.full_clean()
        warning, details = gettext("Saving again replaces what is stored now: %(value)s"), of_form(self.fields)
        for name in contested:
            stored = "".join(change.after for change in changes_between({}, {name: now.get(name)}, details))
            self.add_error(name, warning % {"value": stored or "—"})
        return Stale(
            Message("%(text)s What you typed is still here. Save again to use it.", text=stale.message), seen, now
        )

    def saved_by(self, save: Callable[[], object]) -> bool:
        """Whether the form was valid and `save` has run. Any refusal becomes the form's error."""
        if not self.is_valid():
            return False
        try:
            with self.saving():
                save()
        except Refusal as refusal:
            self.add_error(None, say(refusal.message))
            return False
        return True


def last_change(about: str, actions: tuple[str, ...] = ()) -> Message | None:
    events = AuditEvent.objects.filter(about=about).order_by("pk")
    if not (about and (event := (events.filter(action__in=actions) if actions else events).last())):
        return None
    return Message("Last changed by %(name)s, %(time)s.", name=author_of(event), time=minute_of(event.at))


def minute_of(moment: datetime) -> str:
    return f"{timezone.localtime(moment):%Y-%m-%d %H:%M}"


def row_lock(model: type[models.Model]) -> Callable[[], object]:
    """For a table of one row."""
    return lambda: model._default_manager.select_for_update().get_or_create(pk=1)


def stamp_of(values: Values) -> str:
    return signing.Signer(salt=STAMP).sign_object(_plain(values), compress=True)


def stamp_input(values: Values) -> str:
    """For a form that is written out in its template, such as a row's."""
    return _hidden(stamp_of(values))


def _hidden(stamp: str, was_stale: bool = False) -> str:
    """`data-stale` tells site.js to move to the notice rather than to a field with an error."""
    return format_html('<input type="hidden" name="{}" value="{}"{}>', STAMP, stamp, " data-stale" if was_stale else "")


def _values_in(stamp: str) -> Values | None:
    try:
        return signing.Signer(salt=STAMP).unsign_object(stamp)
    except signing.BadSignature:
        return None


def _plain(values: Values) -> Values:
    """Normalises values for comparison: JSON types, no blanks, and one kind of line break."""
    kept = json.loads(json.dumps(values, default=str))
    return {
        name: value.replace("\r\n", "\n") if isinstance(value, str) else value
        for name, value in kept.items()
        if value not in (None, "", [], {})
    }


def _differing(seen: Values, now: Values) -> list[str]:
    return [name for name in seen | now if seen.get(name) != now.get(name)]


def _without(values: Values, other: Values) -> Values:
    """Of a list, only the entries that the other side lacks."""
    return {
        name: [each for each in value if each not in other.get(name, ())] if isinstance(value, list) else value
        for name, value in values.items()
    }
