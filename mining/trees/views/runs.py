"""Starting, listing and deleting trainings."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from inspections.models import RecordsState
from mining.analysis.current import current_analysis
from mining.analysis.models import AnalysisState
from mining.preprocessing.models import Dataset
from mining.trees import service
from mining.trees.forms import TrainingForm
from mining.trees.models import MOST_ITEMS, TreeRun
from mining.trees.tasks import start_training
from mining.trees.views import run_or_404
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.pages.paging import numbered_page


@needs(Ability.READ)
def latest(request: SignedInRequest) -> HttpResponse:
    """The whole fleet's own tree. Until there is one, the list says why."""
    analysis = current_analysis()
    if analysis.tree:
        return redirect(analysis.tree)
    return _list(request, analysis=analysis, refusal=analysis.refusals.get("tree"))


@needs(Ability.READ)
def run_list(request: SignedInRequest) -> HttpResponse:
    return _list(request)


def _list(request: SignedInRequest, **context: Any) -> HttpResponse:
    runs = TreeRun.objects.visible_to(request.user).latest_first().prefetch_related("dataset", "user")
    datasets = Dataset.objects.visible_to(request.user).order_by("-used_at")
    context |= {
        "fleet_tree_id": AnalysisState.now().tree_id,
        "page": numbered_page(request, runs),
        "dataset_id": datasets.values_list("pk", flat=True).first(),
        "records_version": RecordsState.now().version,
    }
    return render(request, "trees/list.html", context)


@needs(Ability.ANALYSE)
def new(request: SignedInRequest, pk: int) -> HttpResponse:
    dataset = Dataset.objects.open_for(request.user, pk)
    form = TrainingForm(request.POST if request.method == "POST" else None, initial={"level": dataset.natural_level})
    can_train = bool(dataset.verdicts and dataset.classified)
    if can_train and form.is_valid():
        return redirect(start_training(dataset, request.user, **form.cleaned_data))
    obstacle = None if can_train else service.NoVerdicts().message
    context = {"dataset": dataset, "form": form, "obstacle": obstacle, "most_items": MOST_ITEMS}
    return render(request, "trees/new.html", context)


@needs(Ability.ANALYSE)
@require_POST
def rerun(request: SignedInRequest, pk: int) -> HttpResponse:
    run = run_or_404(request.user, pk)
    assert run.dataset
    return redirect(start_training(run.dataset, request.user, refresh=True, **run.options))


@needs(Ability.ANALYSE)
@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    run = run_or_404(request.user, pk)
    if not request.user.can_change(run.user_id):
        raise PermissionDenied
    service.delete_run(run, request.user)
    messages.success(request, gettext("The tree was deleted. Its inspections are untouched."))
    return redirect("trees:list")
