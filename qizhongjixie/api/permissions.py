from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from qizhongjixie.accounts.access import ability_for, admits


class HasAbility(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return admits(request.user, ability_for(view, request.method))
