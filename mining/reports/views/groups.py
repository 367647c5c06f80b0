from django.http import HttpResponse
from django.shortcuts import redirect

from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability


@needs(Ability.READ)
def detail(request: SignedInRequest, key: str = "") -> HttpResponse:
    return redirect("reports:dashboard")
