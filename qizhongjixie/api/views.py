"""What the views of the API have in common."""

from typing import Any, TypeVar

from django.utils.translation import gettext as _
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.serializers import BaseSerializer

from qizhongjixie.accounts.models import User

Owned = TypeVar("Owned")


class ApiRequest(Request):
    """A request that has passed the gate."""

    user: User


def validated(serializer: BaseSerializer) -> Any:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def own(request: ApiRequest, thing: Owned) -> Owned:
    """The upload, run or job, if the caller may change it."""
    if not request.user.can_change(thing.user_id):  # type: ignore[attr-defined]
        raise PermissionDenied(_("Only whoever made this, or an administrator, may change it."))
    return thing
