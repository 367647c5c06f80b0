from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from inspections.brakelogs.channels import channel
from inspections.brakelogs.models import Hoist
from mining.brakes import decisions, tasks
from mining.brakes.diagnosis.rulebook import LABORATORY
from mining.brakes.forms.hoists import feature_label
from mining.brakes.forms.training import PretreatForm, TrainForm
from mining.brakes.models import BrakeModel, Pretreatment
from mining.brakes.stamps import model_values, shared_model
from mining.brakes.training.options import METHODS
from mining.brakes.views.common import diagnose_again, render_tab, rule_rows
from mining.brakes.vocabulary import BrakeWords
from mining.trees.comparison import Comparison
from mining.trees.drawing import drawing
from mining.trees.rules import rules_download
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.accounts.stale import Stale
from qizhongjixie.messages import Message
from qizhongjixie.pages.paging import PAGE_ROWS
from qizhongjixie.translations import say

CLEANING = ("gaps", "spikes", "stuck")


@needs(Ability.READ, to_change=Ability.ANALYSE)
def model_list(request: SignedInRequest, pk: int) -> HttpResponse:
    hoist = get_object_or_404(Hoist, pk=pk)
    pretreatments = list(hoist.pretreatments.order_by("-pk")[:PAGE_ROWS])
    again = next((each for each in pretreatments if str(each.pk) == request.GET.get("like")), None)
    form = PretreatForm(request.POST if request.method == "POST" else None, hoist, again.settings if again else None)
    if form.is_valid():
        title = Message("Pretreat the logs of hoist %(hoist)s", hoist=hoist.name)
        return redirect(tasks.pretreat_logs.enqueue(request.user, title, hoist_id=pk, options=asdict(form.options())))
    return render_tab(
        request,
        "models",
        hoist,
        "models",
        form=form,
        has_logs=hoist.logs.current().exists(),
        pretreatments=pretreatments,
        versions=hoist.brake_models.select_related("pretreatment").order_by("-version"),
        rules=rule_rows(LABORATORY),
    )


@needs(Ability.ANALYSE)
@require_POST
def use_laboratory_model(request: SignedInRequest, pk: int) -> HttpResponse:
    return _use(request, get_object_or_404(Hoist, pk=pk), None)


def _use(request: SignedInRequest, hoist: Hoist, model: BrakeModel | None) -> HttpResponse:
    try:
        with shared_model(hoist).as_shown(request.POST, lambda name, now: now == model_values(model).get(name)):
            decisions.activate(hoist, model, request.user)
    except Stale as stale:
        messages.error(request, say(stale.message))
        return redirect(request.path) if model else redirect("brakes:models", hoist.pk)
    return diagnose_again(request, hoist)


@needs(Ability.READ, to_change=Ability.ANALYSE)
def pretreatment_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    pretreatment = get_object_or_404(Pretreatment, pk=pk)
    hoist, report, settings = pretreatment.hoist, pretreatment.report, pretreatment.settings
    form = TrainForm(request.POST if request.method == "POST" else None, report)
    if form.is_valid():
        title = Message("Train a model for hoist %(hoist)s", hoist=hoist.name)
        return redirect(
            tasks.train_model.enqueue(request.user, title, pretreatment_id=pk, options=asdict(form.options()))
        )
    channels = [entry | {"name": feature_label(entry["key"])} for entry in report["channels"]]
    features = [entry | {"name": feature_label(entry["feature"])} for entry in report["features"]]
    factors = [factor | {"name": say(factor["name"])} for factor in report["factors"]]
    words = {"unrelated": _("No line can be fitted.")}
    return render_tab(
        request,
        "pretreatment",
        hoist,
        "models",
        pretreatment=pretreatment,
        report=report,
        settings=settings,
        logs=settings.chosen_logs(hoist),
        out_of_date=settings.fingerprint(hoist) != pretreatment.fingerprint,
        form=form,
        channels=channels,
        troubled=[entry for entry in channels if any(entry[kind]["count"] for kind in CLEANING)],
        features=features,
        factors=[factor | {"rows": _by_effect(channels, index)} for index, factor in enumerate(factors)],
        redundant=[
            entry | {"name": channel(entry["feature"]).name, "twin": "twin" in entry and channel(entry["twin"]).name}
            for entry in report["redundant"]
        ],
        proposed=[entry["feature"] for entry in report["redundant"]],
        drawing=report | {"channels": channels, "features": features, "factors": factors, "words": words},
    )


def _by_effect(channels: list[dict[str, Any]], factor: int) -> list[dict[str, Any]]:
    rows = [
        entry["variance"][factor] | {"name": entry["name"], "index": index}
        for index, entry in enumerate(channels)
        if entry["variance"][factor]
    ]
    return sorted(rows, key=lambda row: -row["explained"])


@needs(Ability.READ, to_change=Ability.ANALYSE)
def model_detail(request: SignedInRequest, pk: int) -> HttpResponseBase:
    model = get_object_or_404(BrakeModel.objects.select_related("hoist", "pretreatment", "run"), pk=pk)
    if request.method == "POST":
        return _use(request, model.hoist, model)
    words, method = BrakeWords(model), model.run.options["method"]
    comparison = Comparison(words, method, {"kmeans": _("K_C4.5 on K-means")})
    if "format" in request.GET:
        return comparison.download(request) if "comparison" in request.GET else rules_download(request, words)
    return render_tab(
        request,
        "model",
        model.hoist,
        "models",
        model=model,
        method=METHODS[method],
        drawing=drawing(request, words),
        comparison=comparison,
        rules=rule_rows(model.rulebook),
        may_delete=request.user.can(Ability.ANALYSE) and request.user.can_change(model.run.user_id),
    )


@needs(Ability.ANALYSE)
@require_POST
def delete_model(request: SignedInRequest, pk: int) -> HttpResponse:
    model = get_object_or_404(BrakeModel, pk=pk)
    if not request.user.can_change(model.run.user_id):
        raise PermissionDenied
    title = Message("Delete from hoist %(hoist)s: %(model)s", hoist=model.hoist.name, model=model.name)
    return redirect(tasks.delete_model.enqueue(request.user, title, hoist_id=model.hoist_id, model_id=pk))
