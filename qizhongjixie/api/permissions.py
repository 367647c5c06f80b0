from typing import Any

from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from qizhongjixie.accounts.access import ability_for, admits


class HasAbility(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return admits(request.user, ability_for(view, request.method))
