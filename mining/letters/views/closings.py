from collections.abc import Sequence
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.items import FoundItem, item_of
from inspections.measurements.describing import worded
from inspections.models import Inspection
from mining.fleet.defects.closing import Confirmation, default_confirmation, why_not_open
from mining.fleet.defects.states import Key, look_up
from mining.fleet.forms import ClosureForm
from mining.fleet.labels import cranes_by_id, items_of
from mining.fleet.lists.filters import DefectFilter
from mining.fleet.lists.queries import ordered
from mining.fleet.models import CraneState
from mining.fleet.refresh.freshness import current_fleet
from mining.letters import closings
from mining.letters.forms import as_ticks, keys_in
from mining.letters.models import Closing
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.pages.paging import key_page, numbered_page
from qizhongjixie.translations import say

MOST_SHOWN = 100


class Named(NamedTuple):
    inspection: Inspection
    phrase: Phrase
    item: FoundItem
    crane: CraneState | None


@needs(Ability.READ)
def closing_list(request: SignedInRequest) -> HttpResponse:
    return render(
        request, "letters/closings.html", {"page": key_page(request, Closing.objects.prefetch_related("user"))}
    )


@needs(Ability.ANNOTATE)
def close(request: SignedInRequest) -> HttpResponse:
    """Posting closes the ticked defects. Opened with the filters of the open defects, it offers all that match."""
    if request.method != "POST":
        return _offer(
            request, _matching(request), ClosureForm(initial=default_confirmation(request.user)._asdict()), {}
        )
    keys, form, reasons = keys_in(request.POST.getlist("defects")), ClosureForm(request.POST), {}
    closings.refuse_too_many(len(keys))
    if form.is_valid():
        try:
            return redirect(closings.close_defects(keys, Confirmation(**form.cleaned_data), request.user))
        except closings.Objections as refusal:
            reasons = refusal.reasons
        except Refusal as refusal:
            form.add_error(None, say(refusal.message))
    # Another date may suit the others, but nothing closes a defect that is not open.
    gone = {key for key, defect in look_up(reasons).items() if why_not_open(defect)}
    return _offer(request, [key for key in keys if key not in gone], form, reasons)


def _matching(request: SignedInRequest) -> list[Key]:
    current_fleet()
    rows = ordered(DefectFilter(request.GET, request=request).rows, "-urgency")
    keys = list(rows.values_list("inspection", "phrase")[: closings.MOST_DEFECTS + 1])
    closings.refuse_too_many(len(keys))
    return keys


def _offer(request: SignedInRequest, keys: list[Key], form: ClosureForm, reasons: dict[Key, Message]) -> HttpResponse:
    items = items_of(phrase for _, phrase in keys)
    refused = _named(list(reasons)[:MOST_SHOWN])
    context = {
        "form": form,
        "count": len(keys),
        "hazards": sum(phrase in items and items[phrase].major_hazard for _, phrase in keys),
        "defects": _named(keys[:MOST_SHOWN]).values(),
        "unshown": as_ticks(keys[MOST_SHOWN:]),
        "unshown_count": len(keys[MOST_SHOWN:]),
        "refused": [(defect, reasons[key]) for key, defect in refused.items()],
        "refused_count": len(reasons),
    }
    return render(request, "letters/close.html", context)


@needs(Ability.READ)
def closing_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    closing = get_object_or_404(Closing, pk=pk)
    rows = closing.defects.select_related("closure").order_by("pk")
    page = numbered_page(request, rows)
    named = _named([(row.inspection_id, row.phrase_id) for row in page])
    context: dict[str, Any] = {
        "closing": closing,
        "page": page,
        "rows": [(row, named[row.inspection_id, row.phrase_id]) for row in page],
        "failed": closings.failed_cranes_of(closing),
    }
    return render(request, "letters/closing.html", context)


@needs(Ability.ANNOTATE)
@require_POST
def undo(request: SignedInRequest, pk: int) -> HttpResponse:
    closing = get_object_or_404(Closing, pk=pk)
    closings.undo_closing(closing, request.user)
    messages.success(request, _("Its closures are withdrawn."))
    return redirect(closing)


def _named(keys: Sequence[Key]) -> dict[Key, Named]:
    inspections = Inspection.objects.in_bulk({pk for pk, _ in keys})
    phrases, catalogue = Phrase.objects.in_bulk({pk for _, pk in keys}), current_catalogue()
    cranes: dict[Any, CraneState] = cranes_by_id(each.equipment_id for each in inspections.values())
    keys = [key for key in keys if key[0] in inspections and key[1] in phrases]
    return {
        key: Named(inspection, shown, item_of(phrases[key[1]], catalogue), cranes.get(inspection.equipment_id))
        for key, shown in zip(keys, worded((pk, phrases[phrase]) for pk, phrase in keys), strict=True)
        for inspection in [inspections[key[0]]]
    }
