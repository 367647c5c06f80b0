from django.http import HttpResponse
from django.shortcuts import redirect, render

from mining.analysis.current import current_analysis
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability


@needs(Ability.READ)
def freshness(request: SignedInRequest) -> HttpResponse:
    """The notice, which polls this address. A POST asks for an update that was put off, or did not finish."""
    if request.method == "POST":
        return redirect(current_analysis(retry=True).job or "fleet:dashboard")
    analysis = current_analysis()
    if analysis.is_current and "reload" in request.GET:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "analysis/_freshness.html", {"analysis": analysis, "polled": True})
