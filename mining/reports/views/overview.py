from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.models import RecordsState
from mining.analysis.current import current_analysis
from mining.associations.sentences import trusted_sentences
from mining.reliability.models import Summary
from mining.reports import actions, charts, figures
from mining.reports.freshness import Fleet, current_fleet
from mining.reports.listings import crane_head, defect_head
from mining.reports.merging import open_offers
from mining.reports.scope import ScopeForm
from mining.reports.summary import summary_of
from mining.reports.views.scoped import scope_context, signals_context, with_scope
from mining.wear.models import WearLine
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability

SIGNALS, HAZARD_ROWS, CRANE_ROWS, RULES = 4, 4, 3, 3


@needs(Ability.READ)
def home(request: SignedInRequest) -> HttpResponse:
    return redirect("reports:dashboard") if RecordsState.now().inspections else render(request, "reports/welcome.html")


@needs(Ability.READ)
@with_scope(_("Overview"))
def dashboard(request: SignedInRequest, fleet: Fleet, form: ScopeForm) -> HttpResponse:
    context = scope_context(fleet, form) | {
        "extent": figures.extent_sentence(fleet),
        "actions": [*actions.pressing_actions(fleet), actions.brake_action(fleet)],
        "other_lists": actions.other_lists(fleet),
        "hazards": defect_head(fleet, "major", HAZARD_ROWS),
        "failed": crane_head(fleet, "failed", CRANE_ROWS),
        "attention": crane_head(fleet, "attention", CRANE_ROWS),
        "has_look_alikes": open_offers().exists(),
        "has_breakdowns": Summary.objects.exists(),
        "has_measurements": WearLine.objects.exists(),
    }
    return render(request, "reports/dashboard.html", context | (_found(request, form) if fleet.has_inspections else {}))


@needs(Ability.READ)
def freshness(request: SignedInRequest) -> HttpResponse:
    """The "out of date" notice, which stale pages poll. A POST retries a failed refresh."""
    if request.method == "POST":
        return redirect(current_fleet(retry=True).job or "reports:dashboard")
    fleet = current_fleet()
    if not fleet.is_out_of_date and "reload" in request.GET:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "reports/_freshness.html", {"fleet": fleet})


def _found(request: SignedInRequest, form: ScopeForm) -> dict[str, Any]:
    from mining.reports.table import current_table

    table, analysis = current_table(), current_analysis()
    summary = summary_of(table, form.scope)
    return signals_context(request, form.scope, SIGNALS) | {
        "summary": summary,
        "chart": charts.rate_chart(summary.year.trend, gettext("With a defect"), gettext("A year earlier")),
        "analysis": analysis,
        "no_rules": analysis.refusals.get("rules") or analysis.refusals.get("dataset"),
        "rules": trusted_sentences(analysis.rules, limit=RULES) if analysis.rules else [],
    }
