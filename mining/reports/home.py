"""The first page: the overview, or for a site without records the way to the first upload."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from inspections.models import RecordsState
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability


@needs(Ability.READ)
def home(request: SignedInRequest) -> HttpResponse:
    return redirect("inspections:list") if RecordsState.now().inspections else render(request, "reports/welcome.html")


urlpatterns = [path("", home, name="home")]
