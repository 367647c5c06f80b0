"""The review queue: findings that wait for a person, the answers given, and any finding's correction."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from inspections.catalogue import groups, settling
from inspections.catalogue.forms import AnswerForm, PhraseSearchForm
from inspections.catalogue.labels import attribute_label, place_label
from inspections.catalogue.models import Phrase, Settlement
from inspections.catalogue.store import current_catalogue
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.messages import Refusal
from qizhongjixie.translations import say

PAGE_GROUPS = 25


def _page_of(request: SignedInRequest, rows: Any) -> Page:
    return Paginator(rows, PAGE_GROUPS).get_page(request.GET.get("page"))


def _rows(tallies: Sequence[groups.Tally], *, suggest: bool = False) -> list[dict[str, Any]]:
    catalogue = current_catalogue()
    return [
        {
            "group": group,
            "section": attribute_label(group.phrase.section),
            "place": place_label(group.phrase, catalogue),
            "suggestions": [(item.key, item.name(get_language())) for item in group.suggestions],
        }
        for group in groups.described(tallies, suggest=suggest)
    ]


def _back(request: SignedInRequest) -> HttpResponse:
    target = request.POST.get("next", "")
    is_ours = target.startswith("/") and url_has_allowed_host_and_scheme(target, allowed_hosts=None)
    return redirect(target if is_ours else "catalogue:review")


@needs(Ability.READ)
def waiting(request: SignedInRequest) -> HttpResponse:
    tallies = groups.tallies(groups.waiting_phrases())
    page = _page_of(request, tallies)
    last_answer = Settlement.objects.filter(user=request.user).select_related("example").order_by("pk").last()
    context = {
        "tab": "waiting",
        "page": page,
        "rows": _rows(list(page), suggest=True),
        "findings": sum(tally.findings for tally in tallies),
        "last_answer": last_answer,
        "last_place": last_answer and place_label(last_answer.example, current_catalogue()),
    }
    return render(request, "catalogue/waiting.html", context)


@needs(Ability.READ)
def answered(request: SignedInRequest) -> HttpResponse:
    page = _page_of(request, Settlement.objects.select_related("example").order_by("-pk"))
    rows = _rows(groups.settled_tallies(list(page)))
    return render(request, "catalogue/answered.html", {"tab": "answered", "page": page, "rows": rows})


@needs(Ability.READ)
def search(request: SignedInRequest) -> HttpResponse:
    form = PhraseSearchForm(current_catalogue(), request.GET)
    page = _page_of(request, groups.tallies(form.phrases()))
    context = {"tab": "search", "form": form, "page": page, "rows": _rows(list(page))}
    return render(request, "catalogue/search.html", context)


@needs(Ability.READ)
def phrase_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    phrase = get_object_or_404(Phrase, pk=pk)
    spellings = groups.tallies(Phrase.objects.filter(wording=phrase.wording), by="key")
    whole = groups.Tally(sum(tally.findings for tally in spellings), len(spellings), phrase.pk, 0)
    row = _rows([whole], suggest=True)[0]
    is_placed = phrase.attribute or not phrase.is_defect or row["group"].settlement
    form = AnswerForm(current_catalogue(), initial={"answer": settling.Answer.of(phrase).choice if is_placed else ""})
    page = _page_of(request, spellings)
    context = {"row": row, "form": form, "page": page, "rows": _rows(list(page)), "is_placed": is_placed}
    return render(request, "catalogue/phrase.html", context)


@needs(Ability.ANNOTATE)
@require_POST
def settle(request: SignedInRequest, pk: int) -> HttpResponse:
    try:
        settling.settle(get_object_or_404(Phrase, pk=pk), request.POST.get("answer", ""), request.user)
    except Refusal as refusal:
        messages.error(request, say(refusal.message))
    else:
        messages.success(request, _("Saved. The answer holds for every such finding, past and future."))
    return _back(request)


@needs(Ability.ANNOTATE)
@require_POST
def unsettle(request: SignedInRequest, pk: int) -> HttpResponse:
    settling.unsettle(get_object_or_404(Phrase, pk=pk), request.user)
    messages.success(request, _("The answer was undone."))
    return _back(request)
