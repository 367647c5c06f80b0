"""Choosing two sides to compare, and the result."""

from collections import Counter

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from inspections.groups.names import INSPECTOR
from mining.associations import tasks
from mining.associations.downloads import comparison_table
from mining.associations.forms import comparison_form
from mining.associations.models import CHANGE_NAMES, KEPT, Comparison
from mining.associations.views import run_or_404
from mining.engine.trust.outcomes import Change
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.files.exports import table_response
from qizhongjixie.pages.paging import numbered_page


@needs(Ability.READ, to_change=Ability.ANALYSE)
def choose(request: SignedInRequest, pk: int) -> HttpResponse:
    from mining.associations.evidence import load_evidence

    run = run_or_404(request.user, pk)
    dataset, names = run.dataset, load_evidence(run.evidence.name).names
    possible = {kind: len(groups) > 1 for kind, groups in names.items()}
    possible[Comparison.By.PERIOD] = dataset.first_date != dataset.last_date
    if not request.user.can(Ability.OVERSEE):
        possible[KEPT + INSPECTOR] = False
    offered = [*Comparison.By.values, *(kind for kind in names if kind.startswith(KEPT))]
    kinds = {kind: Comparison.label_of(kind) for kind in offered if possible[kind]}
    by = request.GET["by"] if request.GET.get("by") in kinds else next(iter(kinds), "")

    form = comparison_form(request.POST if request.method == "POST" else None, by, dataset, names) if by else None
    if form and form.is_valid():
        return redirect(tasks.start_comparison(request.user, run, by, *form.sides()))
    earlier = run.comparisons.visible_to(request.user).defer("differences").order_by("-pk")
    context = {"kinds": kinds, "by": by, "form": form, "page": numbered_page(request, earlier)}
    return render(request, "associations/compare.html", context | {"run": run, "tab": "compare"})


@needs(Ability.READ)
def detail(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    comparison = _comparison_or_404(request, pk, number)
    rows = comparison.rows()
    page = numbered_page(request, rows)
    changes = Counter(row.change for row in rows)
    context = {
        "run": comparison.run,
        "comparison": comparison,
        "page": page,
        "numbers": dict(comparison.run.rules.filter(key__in=[row.key for row in page]).values_list("key", "number")),
        "changes": [(name, changes[change]) for change, name in CHANGE_NAMES.items() if change != Change.UNTESTED],
        "nothing_changed": changes.keys() <= {Change.UNCLEAR, Change.UNTESTED},
    }
    return render(request, "associations/comparison.html", context)


@needs(Ability.READ)
def download(request: SignedInRequest, pk: int, number: int) -> HttpResponseBase:
    comparison = _comparison_or_404(request, pk, number)
    table = comparison_table(comparison)
    return table_response(
        f"comparison-{number}", request.GET.get("format", "csv"), *table, old=comparison.run.dataset.old
    )


def _comparison_or_404(request: SignedInRequest, pk: int, number: int) -> Comparison:
    return get_object_or_404(run_or_404(request.user, pk).comparisons.visible_to(request.user), pk=number)
