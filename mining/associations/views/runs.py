"""A run's pages: the rules to trust, all rules, and the charts."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from inspections.models import RecordsState
from mining.analysis.current import current_analysis
from mining.associations import service, tasks
from mining.associations.downloads import rule_table
from mining.associations.filters import RuleFilter
from mining.associations.models import STANDING_NAMES, AssociationRun, Mark
from mining.associations.sentences import described
from mining.associations.views import run_or_404
from mining.engine.thresholds import minimum_count
from mining.engine.trust.outcomes import Standing
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.files.exports import table_response
from qizhongjixie.pages.paging import numbered_page

PAGE_SENTENCES = 20
FLAGGED_SENTENCES = 5
PLOTTED_RULES = 1000
NETWORK_RULES = 40


@needs(Ability.READ)
def latest(request: SignedInRequest) -> HttpResponse:
    """The whole fleet's own rules, or why there are none."""
    analysis = current_analysis()
    if analysis.rules:
        return redirect(analysis.rules)
    context = {
        "analysis": analysis,
        "has_records": RecordsState.now().inspections > 0,
        "has_runs": AssociationRun.objects.visible_to(request.user).exists(),
    }
    return render(request, "associations/none.html", context)


@needs(Ability.READ)
def run_list(request: SignedInRequest) -> HttpResponse:
    runs = AssociationRun.objects.visible_to(request.user).select_related("user").prefetch_related("dataset")
    page = numbered_page(request, runs.defer("found_items").order_by("-used_at", "-pk"))
    if not page:
        return redirect("associations:latest")
    return render(request, "associations/runs.html", {"page": page, "records_version": RecordsState.now().version})


@needs(Ability.READ)
def trusted(request: SignedInRequest, pk: int) -> HttpResponse:
    run = run_or_404(request.user, pk)
    rules = run.rules.filter(standing=Standing.TRUSTED).undismissed().obvious_last()
    page = numbered_page(request, rules, PAGE_SENTENCES)
    mixed = run.rules.filter(standing=Standing.MIXED).undismissed()
    dismissed = run.rules.filter(standing=Standing.TRUSTED).marked(Mark.Status.DISMISSED)
    context = {
        "page": page,
        "rules": described(page),
        "mixed": described(mixed[:FLAGGED_SENTENCES]),
        "others": run.rule_count - (page.total or 0),
        "reasons": [
            (standing, name, run.standings[standing])
            for standing, name in STANDING_NAMES.items()
            if standing in run.standings and standing != Standing.TRUSTED
        ],
        "least": minimum_count(run.min_support, run.dataset.inspections),
        "dismissed": dismissed.count(),
        "may_delete": request.user.can(Ability.ANALYSE)
        and request.user.can_change(run.user_id)
        and not run.is_automatic,
    }
    return _run_page(request, run, "trusted", context)


@needs(Ability.READ)
def every_rule(request: SignedInRequest, pk: int) -> HttpResponse:
    run = run_or_404(request.user, pk)
    chosen = RuleFilter(request.GET, run)
    page = numbered_page(request, chosen.rules)
    context = {"form": chosen.form, "page": page, "rules": described(page), "order": request.GET.get("order")}
    return _run_page(request, run, "all", context)


@needs(Ability.READ)
def charts(request: SignedInRequest, pk: int) -> HttpResponse:
    from mining.associations.charts import heat_map, rule_points

    run = run_or_404(request.user, pk)
    chosen = RuleFilter(request.GET, run)
    plotted = list(chosen.rules[:PLOTTED_RULES])
    # A network of every rule is a tangle, so it has the trusted ones unless others were asked for.
    asked = request.GET.get("standing") or request.GET.get("mark")
    linked = chosen.rules if asked else chosen.rules.filter(standing=Standing.TRUSTED).undismissed()
    network = described(linked[:NETWORK_RULES])
    drawing = {
        "address": run.get_absolute_url(),
        "names": {key: item.name for key, item in run.items.items()},
        "points": rule_points(plotted),
        "network": rule_points([each.rule for each in network]),
    }
    context = {"form": chosen.form, "drawing": drawing, "heat": heat_map(run), "rules": network}
    return _run_page(request, run, "charts", context | {"matching": chosen.rules.count(), "linked": linked.count()})


@needs(Ability.READ)
def download(request: SignedInRequest, pk: int) -> HttpResponseBase:
    run = run_or_404(request.user, pk)
    rules = RuleFilter(request.GET, run).rules
    return table_response(f"rules-{pk}", request.GET.get("format", "csv"), *rule_table(run, rules), old=run.dataset.old)


@needs(Ability.ANALYSE)
@require_POST
def rerun(request: SignedInRequest, pk: int) -> HttpResponse:
    run = run_or_404(request.user, pk)
    return redirect(tasks.start_rerun(request.user, run, own_thresholds="own_thresholds" in request.POST))


@needs(Ability.ANALYSE)
@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    run = run_or_404(request.user, pk)
    if not request.user.can_change(run.user_id):
        raise PermissionDenied
    service.delete_run(request.user, run)
    messages.success(request, gettext("The run was deleted. The marks on its rules are kept."))
    return redirect("associations:list")


def _run_page(request: SignedInRequest, run: AssociationRun, tab: str, context: dict[str, Any]) -> HttpResponse:
    return render(request, f"associations/{tab}.html", context | {"run": run, "tab": tab})
