from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from inspections.groups import disabling
from inspections.groups.models import MOST_GROUPINGS, Grouping, values_of
from inspections.models import RecordsState
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.messages import Refusal
from qizhongjixie.translations import say

MOST_VALUES_SHOWN = 5


@needs(Ability.CONFIGURE)
def grouping_list(request: SignedInRequest) -> HttpResponse:
    rows = []
    for grouping in Grouping.objects.filter(Q(records__gt=0) | Q(is_used=False)).order_by("-is_used", "pk"):
        values = values_of(grouping.name).order_by("-records", "pk")
        rows.append((grouping, values.count(), values[: MOST_VALUES_SHOWN if grouping.is_used else 0]))
    context = {"rows": rows, "stored": RecordsState.now().inspections, "most": MOST_GROUPINGS}
    return render(request, "inspections/groupings.html", context)


@needs(Ability.CONFIGURE)
@require_POST
def set_in_use(request: SignedInRequest, pk: int, in_use: bool) -> HttpResponse:
    grouping = get_object_or_404(Grouping, pk=pk)
    try:
        disabling.set_in_use(grouping, request.user, in_use=in_use)
    except Refusal as refusal:
        messages.error(request, say(refusal.message))
    else:
        text = _("“%(name)s” is in use again.") if in_use else _("“%(name)s” is no longer used.")
        messages.success(request, text % {"name": grouping})
    return redirect("groupings:list")
