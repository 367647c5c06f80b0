"""Locks out sign-in after too many wrong passwords. django-axes tracks them by user name and address."""

from collections import Counter, defaultdict
from datetime import datetime
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message


def throttled_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The normalised user name, so that another spelling of it gets no extra tries."""
    return User.normalize_username((credentials or request.POST).get("username") or "")[:150]


def lockouts() -> dict[str | None, dict[str | None, datetime]]:
    """For each name that is locked out: at which addresses, and until when."""
    recent = AccessAttempt.objects.filter(attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME)
    rows = recent.order_by("-attempt_time").values_list(
        "username", "ip_address", "failures_since_start", "attempt_time"
    )
    failures: Counter[tuple] = Counter()
    found: dict[str | None, dict[str | None, datetime]] = defaultdict(dict)
    # django-axes keeps a row for each browser. The lock ends when the row that reaches the limit expires.
    for name, address, count, at in rows.order_by("-attempt_time"):
        failures[name, address] += count
        if failures[name, address] >= settings.AXES_FAILURE_LIMIT:
            found[name].setdefault(address, at + settings.AXES_COOLOFF_TIME)
    return dict(found)


def forget_failures(user: User) -> None:
    AccessAttempt.objects.filter(username=user.username).delete()


@transaction.atomic
def unlock(user: User, *, by: User) -> None:
    if user.username in lockouts():
        forget_failures(user)
        audit.record(by, "user.unlock", Message("Unlocked the user %(name)s", name=user.username), about=user.audit_key)
