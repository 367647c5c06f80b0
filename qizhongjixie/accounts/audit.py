from typing import Any

from qizhongjixie.accounts.models import AuditEvent, User
from qizhongjixie.messages import Message


def record(
    user: User | None,
    action: str,
    summary: Message,
    *,
    before: dict[str, Any] | None = None,
    after: dict[str, Any] | None = None,
) -> None:
    """Note a change, inside the transaction that makes it. `action` is "subject.verb", as in "upload.withdraw".

    The subject, and each key of `before` and `after`, needs its words in the app's `audited` module: see trail.py.
    """
    AuditEvent.objects.create(user=user, action=action, summary=summary.to_json(), before=before, after=after)
