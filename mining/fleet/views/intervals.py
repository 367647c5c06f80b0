from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from mining.fleet import decisions
from mining.fleet.cranes.intervals import LONGEST_INTERVAL_MONTHS, Intervals, type_key
from mining.fleet.forms import TypeIntervalForm
from mining.fleet.refresh.freshness import Fleet
from mining.fleet.stamps import shared_type_interval
from mining.fleet.views.common import with_figures
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.pages.paging import numbered_page


@needs(Ability.READ, to_change=Ability.ANNOTATE)
def type_intervals(request: SignedInRequest) -> HttpResponse:
    """The months between inspections for each crane type in the records."""
    form = TypeIntervalForm(request.POST if request.method == "POST" else None)
    form.edits(shared_type_interval(request.POST.get("equipment_type", "")), shown={})
    if form.saved_by(lambda: decisions.set_type_interval(user=request.user, **form.cleaned_data)):
        messages.success(request, _("The interval is saved."))
        return redirect(request.get_full_path())
    return _page(request, form=form)  # type: ignore[return-value]


@with_figures(_("Inspection intervals"))
def _page(request: SignedInRequest, fleet: Fleet, form: TypeIntervalForm) -> HttpResponse:
    from mining.fleet.lists.search import types_in_service

    intervals = Intervals()
    types: list[dict[str, Any]] = [
        {
            "name": name,
            "cranes": cranes,
            "shipped": intervals.shipped(name),
            "own": (own := intervals.by_type.get(type_key(name))),
            "stored": {"months": own},
        }
        for name, cranes in types_in_service().items()
        if name
    ]
    # Types with no interval come first, as their cranes can never show as late.
    types.sort(key=lambda each: (bool(each["own"] or each["shipped"]), -each["cranes"], each["name"]))
    page = numbered_page(request, types)
    context = {"fleet": fleet, "form": form, "page": page, "longest": LONGEST_INTERVAL_MONTHS}
    return render(request, "fleet/intervals.html", context)
