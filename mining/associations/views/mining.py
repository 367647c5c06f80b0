"""The form that starts a run, and its live count."""

from contextlib import nullcontext
from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from mining.associations import tasks
from mining.associations.forms import AdminMiningForm, MiningForm
from mining.associations.models import AssociationRun
from mining.engine.thresholds import minimum_count
from mining.preprocessing.models import Dataset
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.accounts.stale import Stale
from qizhongjixie.messages import Refusal
from qizhongjixie.translations import say


@needs(Ability.ANALYSE)
def new(request: SignedInRequest, pk: int) -> HttpResponse:
    """`?like=RUN` starts from that run's settings."""
    dataset, like = Dataset.objects.open_for(request.user, pk), _like(request)
    form = _form(request, request.POST if request.method == "POST" else None, dataset, like)
    if form.is_valid():
        keep = form.cleaned_data.get("keep", False)
        try:
            with form.saving() if keep else nullcontext():
                return redirect(tasks.start_mining(request.user, dataset, form.settings(), like, keep=keep))
        except Stale as stale:
            form.add_error(None, say(stale.message))
    return render(request, "associations/new.html", {"form": form, "dataset": dataset, "like": like})


@needs(Ability.ANALYSE)
def live_count(request: SignedInRequest, pk: int) -> HttpResponse:
    from mining.associations.preview import preview

    dataset = Dataset.objects.open_for(request.user, pk)
    form = _form(request, request.GET, dataset, _like(request))
    context: dict[str, Any] = {"form": form, "dataset": dataset}
    if form.is_valid():
        context["settings"] = settings = form.settings()
        context["least"] = minimum_count(settings.min_support, dataset.inspections)
        try:
            context["preview"] = preview(dataset, settings)
        except Refusal as refusal:
            context["refusal"] = refusal.message
    return render(request, "associations/_count.html", context)


def _like(request: SignedInRequest) -> AssociationRun | None:
    number = request.GET.get("like", "")
    return AssociationRun.objects.filter(pk=number).first() if number.isdecimal() and len(number) < 20 else None


def _form(
    request: SignedInRequest, data: QueryDict | None, dataset: Dataset, like: AssociationRun | None
) -> MiningForm:
    kind = AdminMiningForm if request.user.can(Ability.CONFIGURE) else MiningForm
    return kind(data, dataset, like, (data or request.GET).get("level"))
