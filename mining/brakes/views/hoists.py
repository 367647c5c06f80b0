from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from inspections.brakelogs.channels import PHASE_CHANNELS, channel
from inspections.brakelogs.limits import Bounds
from inspections.brakelogs.models import Adjustment, Hoist
from mining.brakes import decisions, removal, tasks
from mining.brakes.acknowledging import episodes_of, open_episodes
from mining.brakes.criteria import Basis
from mining.brakes.diagnosis.states import STATUSES
from mining.brakes.forms.hoists import AdjustmentForm, DeleteForm, HealthyForm, HoistForm, ReadingForm, SettingsForm
from mining.brakes.views.common import channel_charts, charted_features, diagnose_again, render_tab
from mining.brakes.views.discs import discs
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.once import once
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.pages.paging import PAGE_ROWS
from qizhongjixie.translations import say

EPISODES_ON_OVERVIEW = 5


@needs(Ability.READ, to_change=Ability.UPLOAD)
@once
def hoist_list(request: SignedInRequest) -> HttpResponse:
    from mining.brakes.timeline.state import HoistState

    form = HoistForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        decisions.add_hoist(form.instance, request.user)
        return redirect("brakes:logs", form.instance.pk)
    hoists = Hoist.objects.prefetch_related("own_limits").order_by("name")
    waiting, bases = dict(open_episodes().values_list("hoist").annotate(Count("pk"))), Basis.of_each(hoists)
    rows = [(hoist, HoistState.of(hoist, bases[hoist.pk]), waiting.get(hoist.pk, 0)) for hoist in hoists]
    for hoist, state, _count in rows:
        if state.is_stale:
            tasks.ensure_diagnosis(hoist, request.user)
    rows.sort(key=lambda row: (row[1].as_of is None, [*STATUSES].index(row[1].status)))
    return render(request, "brakes/hoists.html", {"rows": rows, "form": form})


@needs(Ability.READ, to_change=Ability.ANNOTATE)
@once
def overview(request: SignedInRequest, pk: int) -> HttpResponse:
    from mining.brakes.diagnosing import summary_of
    from mining.brakes.timeline.state import HoistState
    from mining.brakes.timeline.trends import hoist_trends

    hoist, posted = get_object_or_404(Hoist, pk=pk), request.POST if request.method == "POST" else None
    form = AdjustmentForm(None if "healthy" in request.POST else posted, hoist)
    if form.is_valid():
        decisions.add_note(Adjustment(hoist=hoist, user=request.user, **form.cleaned_data))
        return redirect(f"{hoist.get_absolute_url()}#wear")
    healthy_form = HealthyForm(posted if "healthy" in request.POST else None, hoist)
    if healthy_form.saved_by(lambda: decisions.mark_healthy(hoist, user=request.user, **healthy_form.cleaned_data)):
        return redirect(f"{hoist.get_absolute_url()}#drift")
    log = hoist.logs.current().filter(dated=True).first() or hoist.logs.current().first()
    if log is None:
        return render_tab(request, "overview", hoist, "hoist")
    basis, summary = Basis.of(hoist), summary_of(log)
    state, outlook = HoistState.of(hoist, basis), hoist_trends(hoist, basis)
    return render_tab(
        request,
        "overview",
        hoist,
        "hoist",
        log=log,
        summary=summary,
        state=state,
        present=state.present,
        discs=discs(state.present.parts, hoist.shoes_per_disc),
        unlimited=_without_limit(hoist.channels(), basis.limits),
        drawing=channel_charts(log, summary["chart"], charted_features(summary, basis.rulebook)[0], basis.limits),
        episodes=episodes_of(hoist, only_open=True).order_by("-moment", "-pk")[:EPISODES_ON_OVERVIEW],
        adjustments=hoist.adjustments.order_by("-at")[:PAGE_ROWS],
        form=form,
        healthy_form=healthy_form,
        outlook=outlook,
        wear=outlook.wear,
        wear_chart=_wear_chart(outlook.wear, basis.limits["clearance"].highest),
    )


def _without_limit(keys: list[str], limits: dict[str, Bounds]) -> list[str]:
    features = dict.fromkeys(channel(key).feature for key in keys if key not in {*PHASE_CHANNELS, "acceleration"})
    return [feature for feature in features if limits.get(feature, Bounds()) == Bounds()]


def _wear_chart(wear: list[dict[str, Any]], limit: float | None) -> dict[str, Any]:
    shoes = [{"name": say(shoe["name"]), "points": shoe.get("points", []), "line": shoe.get("line")} for shoe in wear]
    name = _("Limit %(value)s") % {"value": f"{limit:g} mm"} if limit is not None else ""
    return {"shoes": shoes, "limit": {"value": limit, "name": name}}


@needs(Ability.ANNOTATE)
@require_POST
def remove_adjustment(request: SignedInRequest, pk: int) -> HttpResponse:
    adjustment = get_object_or_404(Adjustment, pk=pk)
    decisions.remove_note(adjustment, request.user)
    return redirect(f"{adjustment.hoist.get_absolute_url()}#wear")


@needs(Ability.READ)
def check_reading(request: SignedInRequest, pk: int) -> HttpResponse:
    hoist = get_object_or_404(Hoist, pk=pk)
    basis = Basis.of(hoist)
    limited = [feature for feature, bounds in basis.limits.items() if bounds != (None, None)]
    features = sorted(dict.fromkeys([*basis.rulebook.features, *limited]), key=lambda each: channel(each).order)
    form, answer = ReadingForm(request.GET or None, features), {}
    if form.is_valid():
        from mining.brakes.diagnosis.present_state import Latest, present_state

        typed = {key: Latest(0, float(values[0]), False) for key, values in form.found.settled().channels.items()}
        present = present_state(typed, None, basis.rulebook, basis.limits, basis.setup)
        answer = {"present": present, "notes": form.found.notes}
    return render_tab(request, "check", hoist, "check", form=form, **answer)


@needs(Ability.READ, to_change=Ability.CONFIGURE)
def limits(request: SignedInRequest, pk: int) -> HttpResponse:
    form = SettingsForm(request.POST if request.method == "POST" else None, get_object_or_404(Hoist, pk=pk))
    if form.saved_by(lambda: decisions.configure(form.instance, form.limits(), request.user)):
        return diagnose_again(request, form.instance)
    hoist = Hoist.objects.get(pk=pk)  # reload: the form's instance holds what was typed
    return render_tab(request, "limits", hoist, "limits", form=form)


@needs(Ability.CONFIGURE)
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    hoist = get_object_or_404(Hoist, pk=pk)
    form = DeleteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            removal.delete_hoist(hoist, form.cleaned_data["name"], request.user)
        except Refusal as refusal:
            form.add_error("name", say(refusal.message))
        else:
            messages.success(request, say(Message("Hoist %(hoist)s has been deleted.", hoist=hoist.name)))
            return redirect("brakes:hoists")
    return render_tab(request, "delete", hoist, "limits", form=form, in_use=hoist.logs.current().count())
