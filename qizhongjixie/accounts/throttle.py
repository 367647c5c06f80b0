from typing import Any

from django.http import HttpRequest

from qizhongjixie.accounts.models import User


def throttled_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The name as it is looked up, so that another spelling of it earns no further tries."""
    return User.normalize_username((credentials or request.POST).get("username") or "")[:150]
