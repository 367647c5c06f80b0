from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from mining.letters import downloads
from mining.letters.closings import failed_cranes
from mining.letters.models import Reply, ReplyFile
from mining.letters.replies import service
from mining.letters.replies.preview import Outcome, preview_of
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.messages import Refusal
from qizhongjixie.pages.paging import key_page, numbered_page
from qizhongjixie.translations import say

ROWS_A_PAGE = 200


@needs(Ability.READ, to_change=Ability.ANNOTATE)
def reply_list(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        try:
            reply = service.receive(request.FILES.getlist("files"), request.user)
        except Refusal as refusal:
            messages.error(request, say(refusal.message))
            return redirect(request.path)
        if reply.is_read:
            messages.info(request, _("This was uploaded before. Here is what it says now."))
        return redirect(reply if reply.is_read or not reply.job else reply.job)
    page = key_page(request, Reply.objects.defer("problems").prefetch_related("user", "files", "closings"))
    return render(request, "letters/replies.html", {"page": page})


@needs(Ability.READ, to_change=Ability.ANNOTATE)
def reply_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    """The preview. Posting closes what it showed."""
    reply = get_object_or_404(Reply, pk=pk)
    if request.method == "POST":
        try:
            # The page always sends a stamp, so a missing one is treated as wrong.
            stamp, accepted = request.POST.get("stamp") or "-", request.POST.getlist("accept")
            return redirect(service.close_confirmed(reply, request.user, stamp, accepted))
        except Refusal as refusal:
            messages.error(request, say(refusal.message))
            return redirect(reply)
    preview, shown = preview_of(reply), request.GET.get("show", "")
    verdicts = [each for each in preview.verdicts if shown not in Outcome.values or each.outcome == shown]
    context = {
        "reply": reply,
        "preview": preview,
        "outcomes": [(outcome, preview.counts[outcome]) for outcome in Outcome],
        "is_narrowed": shown in Outcome.values,
        "page": numbered_page(request, verdicts, ROWS_A_PAGE),
        "closings": reply.closings.order_by("pk"),
        "failed": failed_cranes({entry.defect.crane_id for entry in preview.entries}),
    }
    return render(request, "letters/reply.html", context)


@needs(Ability.READ)
def reply_file(request: SignedInRequest, pk: int) -> FileResponse:
    return downloads.returned_file(get_object_or_404(ReplyFile, pk=pk))


@needs(Ability.ANNOTATE)
@require_POST
def discard(request: SignedInRequest, pk: int) -> HttpResponse:
    service.discard(get_object_or_404(Reply, pk=pk), request.user)
    messages.success(request, _("The reply is discarded."))
    return redirect("letters:replies")
