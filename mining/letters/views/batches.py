from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from inspections.tabular.text import spaceless
from mining.fleet.refresh.freshness import Fleet
from mining.fleet.views.common import with_figures
from mining.letters import batches, downloads
from mining.letters.choosing import Choice, choose
from mining.letters.closings import failed_cranes
from mining.letters.forms import REMEMBERED, BatchForm, ChoiceForm
from mining.letters.models import Batch, Letter
from mining.letters.progress import added_up, defects_of, tallies
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.messages import Refusal
from qizhongjixie.pages.paging import key_page, numbered_page
from qizhongjixie.translations import say

OWNERS_SHOWN = 10
LINES_A_PAGE = 200


@needs(Ability.READ)
def batch_list(request: SignedInRequest) -> HttpResponse:
    page = key_page(request, Batch.objects.prefetch_related("user"))
    return render(request, "letters/list.html", {"page": page})


@needs(Ability.ANNOTATE)
@with_figures(_("Write letters"))
def new_batch(request: SignedInRequest, fleet: Fleet) -> HttpResponse:
    """The address says which defects, and the posted form what the letters are to say."""
    filters = ChoiceForm(request.GET, user=request.user)
    context: dict[str, Any] = {"fleet": fleet, "filters": filters}
    try:
        if filters.is_valid():
            context["choice"] = choice = choose(filters.scope, filters.cleaned_data["show"])
            context["addressees"] = [each for each in choice.addressees[:OWNERS_SHOWN] if each.owner]
            context["others"] = choice.letters - len(context["addressees"])
            context["form"] = form = _details_form(request, choice)
            if form.is_valid():
                batch = batches.make_batch(choice.scope, choice.show, request.user, **form.cleaned_data)
                return redirect(batch.job or batch)
    except Refusal as refusal:
        context["refusal"] = say(refusal.message)
        if "form" in context:
            # The page now shows the present defects, so the next click may go ahead.
            context["form"] = BatchForm(request.POST.dict() | {"stamp": context["choice"].stamp})
    return render(request, "letters/new.html", context)


def _details_form(request: SignedInRequest, choice: Choice) -> BatchForm:
    if request.method == "POST":
        return BatchForm(request.POST)
    last: Any = Batch.objects.order_by("pk").values(*REMEMBERED).last() or {}
    fresh = {"token": uuid4(), "stamp": choice.stamp, "issued_on": timezone.localdate(), "language": get_language()}
    return BatchForm(initial=last | fresh)


@needs(Ability.READ, to_change=Ability.ANNOTATE)
def batch_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    """How far each owner has got. Posting asks again for files that a job failed to draw."""
    batch = get_object_or_404(Batch, pk=pk)
    if request.method == "POST":
        return redirect(batch if batch.archive else batches.ask_for_files(batch, request.user))
    counted, search = tallies(batch), request.GET.get("search", "")
    letters = [(letter, counted[letter.pk]) for letter in batch.letters.order_by("pk")]
    shown = [
        (letter, tally) for letter, tally in letters if spaceless(search) in spaceless(letter.owner + letter.number)
    ]
    shown.sort(key=lambda pair: (not pair[1].open_hazards, pair[1].is_finished))
    context = {
        "batch": batch,
        "total": added_up(counted.values()),
        "finished": sum(tally.is_finished for letter, tally in letters if letter.owner),
        "search": search,
        "is_long": len(letters) > OWNERS_SHOWN,
        "page": numbered_page(request, shown),
    }
    return render(request, "letters/batch.html", context)


@needs(Ability.READ)
def letter_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    letter = get_object_or_404(Letter.objects.select_related("batch"), pk=pk)
    page = numbered_page(request, letter.lines.order_by("pk"), LINES_A_PAGE)
    defects = defects_of(page)
    context = {
        "letter": letter,
        "page": page,
        "lines": [(line, defects[line.pk]) for line in page],
        "has_open": any(defect.state == "open" for defect in defects.values()),
        "failed": failed_cranes({defect.crane_id for defect in defects.values()}),
    }
    return render(request, "letters/letter.html", context)


@needs(Ability.READ)
def archive(request: SignedInRequest, pk: int) -> FileResponse:
    return downloads.batch_archive(get_object_or_404(Batch, pk=pk))


@needs(Ability.READ)
def printable(request: SignedInRequest, pk: int) -> FileResponse:
    return downloads.batch_printable(get_object_or_404(Batch, pk=pk))


@needs(Ability.READ)
def letter_download(request: SignedInRequest, pk: int) -> FileResponse:
    return downloads.one_letter(get_object_or_404(Letter, pk=pk), request.GET.get("format"))


@needs(Ability.ANNOTATE)
@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    batches.delete_batch(get_object_or_404(Batch, pk=pk), request.user)
    messages.success(request, _("The batch is deleted."))
    return redirect("letters:list")
