from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from qizhongjixie.accounts.models import AuditEvent, User
from qizhongjixie.messages import Message

_recording = ContextVar("recording", default=True)


def record(
    user: User | None,
    action: str,
    summary: Message,
    *,
    about: str = "",
    before: dict[str, Any] | None = None,
    after: dict[str, Any] | None = None,
) -> None:
    """Note a change, inside the transaction that makes it. `action` is "subject.verb", as in "upload.withdraw".

    The subject, and each key of `before` and `after`, needs its words in the app's `audited` module: see trail.py.
    So does a value of the summary that is a key, or a name that differs by language.
    `about` lets a refused save name who changed the thing: see stale.py.
    """
    if user or _recording.get():
        AuditEvent.objects.create(
            user=user,
            username=user.username if user else "",
            action=action,
            about=about,
            summary=summary.to_json(),
            before=before,
            after=after,
        )


@contextmanager
def unrecorded() -> Iterator[None]:
    """For what the site derives by itself. A person's change is recorded even here."""
    token = _recording.set(False)
    try:
        yield
    finally:
        _recording.reset(token)
