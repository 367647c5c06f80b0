"""The review queue: findings that wait for a person, the answers given, and any finding's correction."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from inspections.catalogue import editing
from inspections.catalogue.forms import AnswerForm, PhraseSearchForm, VerdictAnswerForm
from inspections.catalogue.labels import DOUBT_REASONS, attribute_label, place_label
from inspections.catalogue.models import Outcome, Phrase, Settlement
from inspections.catalogue.review import decisions, queue, verdicts
from inspections.catalogue.review.queue import Among
from inspections.catalogue.stamps import shared_reading, shared_verdict, verdict_values
from inspections.catalogue.store import current_catalogue, current_matcher
from inspections.language.catalogue import Item
from inspections.language.matcher.matching import Matcher
from inspections.language.matcher.qualifiers import ABOUT_A_REPAIR, Doubt
from inspections.models import Inspection, verdict_name
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.accounts.stale import Stale
from qizhongjixie.messages import Refusal
from qizhongjixie.pages.paging import numbered_page
from qizhongjixie.translations import say

PAGE_GROUPS = 25
SHOWN_VERDICTS = 10


def _rows(
    tallies: Sequence[queue.Tally], *, suggest: bool = False, answered: Sequence[Settlement] = ()
) -> list[dict[str, Any]]:
    matcher = current_matcher()
    return [
        {
            "group": group,
            "section": attribute_label(group.phrase.section),
            "place": place_label(group.phrase, matcher.catalogue),
            "reason": DOUBT_REASONS.get(group.phrase.doubt),
            # A finding that is under its own name has been placed by a person.
            "is_placed": bool(group.phrase.attribute or (group.settlement and group.phrase.doubt != Doubt.UNPLACED)),
            "keeps_its_name": bool(group.settlement) or group.is_of_a_breakdown,
            "may_be_put_right": group.phrase.doubt in {*ABOUT_A_REPAIR, Doubt.EARLIER},
            "suggestions": [(item.key, item.name(get_language())) for item in _suggested(group, matcher)],
        }
        for group in queue.described(tallies, suggest=suggest, answered=answered)
    ]


def _suggested(group: queue.Group, matcher: Matcher) -> list[Item]:
    """A part in known words, such as "Safety device", is vague and not misspelt: any item would mislead."""
    is_vague = group.is_of_a_breakdown and not matcher.unknown_words(group.phrase.text)
    return [] if is_vague else group.suggestions


def _waiting_verdicts() -> dict[str, Any]:
    unknown = verdicts.waiting_verdicts()
    inspections = Inspection.objects.in_bulk([verdict.inspection_id for verdict in unknown[:SHOWN_VERDICTS]])
    return {
        "verdicts": [(verdict, inspections.get(verdict.inspection_id)) for verdict in unknown[:SHOWN_VERDICTS]],
        "unanswered": verdict_values(None),
        "more_verdicts": len(unknown[SHOWN_VERDICTS:]),
        "verdict_choices": VerdictAnswerForm().fields["verdict"].choices,  # type: ignore[attr-defined]
    }


def _back(request: SignedInRequest) -> HttpResponse:
    target = request.POST.get("next", "")
    is_ours = target.startswith("/") and url_has_allowed_host_and_scheme(target, allowed_hosts=None)
    return redirect(target if is_ours else "catalogue:review")


@needs(Ability.READ)
def waiting(request: SignedInRequest) -> HttpResponse:
    of_breakdowns = request.GET.get("of") == "breakdowns"
    if of_breakdowns:
        tallies = queue.tallies(queue.phrases_without_an_item(), by="wording", among=Among.BREAKDOWNS)
    else:
        tallies = queue.tallies(queue.waiting_phrases(), among=Among.INSPECTIONS)
    page = numbered_page(request, tallies, PAGE_GROUPS)
    last_answer = Settlement.objects.filter(user=request.user).select_related("example").order_by("pk").last()
    context = {
        "tab": "parts" if of_breakdowns else "waiting",
        "page": page,
        "rows": _rows(page.rows, suggest=True),
        "findings": tallies.findings,
        "last_answer": last_answer,
        "last_place": last_answer and place_label(last_answer.example, current_catalogue()),
    }
    if of_breakdowns:
        return render(request, "catalogue/parts.html", context)
    return render(request, "catalogue/waiting.html", context | _waiting_verdicts())


@needs(Ability.READ)
def answered(request: SignedInRequest) -> HttpResponse:
    page = numbered_page(request, Settlement.objects.select_related("example").order_by("-pk"), PAGE_GROUPS)
    context = {
        "tab": "answered",
        "page": page,
        "rows": _rows(queue.settled_tallies(list(page)), answered=list(page)),
        "verdicts": [
            (edit.text, verdict_name(edit.verdict), verdict_values(edit)) for edit in verdicts.answered_verdicts()
        ],
    }
    return render(request, "catalogue/answered.html", context)


@needs(Ability.READ)
def search(request: SignedInRequest) -> HttpResponse:
    form = PhraseSearchForm(current_catalogue(), request.GET)
    page = numbered_page(request, queue.tallies(form.phrases()), PAGE_GROUPS)
    context = {"tab": "search", "form": form, "page": page, "rows": _rows(page.rows)}
    return render(request, "catalogue/search.html", context)


@needs(Ability.READ)
def phrase_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    phrase = get_object_or_404(Phrase, pk=pk)
    alike = Phrase.objects.filter(wording=phrase.wording)
    spellings = queue.tallies(alike, by="key")
    only_in_breakdowns = bool(spellings) and not queue.tallies(alike, among=Among.INSPECTIONS)
    whole = queue.Tally(spellings.findings, len(spellings), phrase.pk, 0)
    row = _rows([whole], suggest=True)[0]
    is_placed = row["is_placed"] and phrase.is_defect
    chosen = request.GET.get("answer") or (decisions.choice_of(phrase) if is_placed else "")
    form = AnswerForm(current_catalogue(), initial={"answer": chosen})
    page = numbered_page(request, spellings, PAGE_GROUPS)
    context = {"row": row, "form": form, "page": page, "rows": _rows(page.rows), "is_placed": is_placed}
    outcomes = [each for each in Outcome.choices if not (phrase.not_inspected and each[0] == Outcome.NO_DEFECT)]
    context |= {"outcomes": outcomes, "only_in_breakdowns": only_in_breakdowns}
    return render(request, "catalogue/phrase.html", context)


@needs(Ability.ANNOTATE)
@require_POST
def settle(request: SignedInRequest, pk: int) -> HttpResponse:
    phrase, choice = get_object_or_404(Phrase, pk=pk), request.POST.get("answer", "")
    try:
        with shared_reading(phrase).as_shown(request.POST):
            decisions.settle(phrase, choice, request.user)
    except Stale as stale:
        # It may have left the queue, so its own page shows the other answer and takes a new one.
        messages.error(request, say(stale.message))
        return redirect(reverse("catalogue:phrase", args=[pk], query={"answer": choice}))
    except Refusal as refusal:
        messages.error(request, say(refusal.message))
    else:
        narrow = _("Saved. The answer holds for these very words and numbers, past and future.")
        wide = _("Saved. The answer holds for every such finding, past and future.")
        messages.success(request, narrow if choice in Outcome.values else wide)
    return _back(request)


@needs(Ability.ANNOTATE)
@require_POST
def unsettle(request: SignedInRequest, pk: int) -> HttpResponse:
    phrase = get_object_or_404(Phrase, pk=pk)
    try:
        with shared_reading(phrase).as_shown(request.POST):
            decisions.unsettle(phrase, request.user, only_place="only_place" in request.POST)
    except Stale as stale:
        messages.error(request, say(stale.message))
        return redirect(phrase)
    messages.success(request, _("The answer was undone."))
    return _back(request)


@needs(Ability.ANNOTATE)
@require_POST
def settle_verdict(request: SignedInRequest) -> HttpResponse:
    form, is_undo = VerdictAnswerForm(request.POST), "undo" in request.POST
    if form.is_valid():
        verdict = "" if is_undo else form.cleaned_data["verdict"]
        try:
            with shared_verdict(form.cleaned_data["text"]).as_shown(request.POST):
                editing.map_verdict(form.cleaned_data["text"], verdict, request.user, is_answer=not is_undo)
        except Stale as stale:
            messages.error(request, say(stale.message))
            return redirect("catalogue:answered")
        messages.success(request, _("The answer was undone.") if is_undo else _("The verdict's meaning was saved."))
    for problems in form.errors.values():
        messages.error(request, str(problems[0]))
    return _back(request)
