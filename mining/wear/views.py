from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from inspections.measurements.editing import set_series_limit, set_site_limit
from inspections.measurements.limits import SiteLimits
from inspections.measurements.models import Measurement
from mining.fleet.labels import cranes_by_id, with_cranes
from mining.fleet.lists.queries import ordered
from mining.fleet.lists.responses import figures_file
from mining.fleet.refresh.freshness import current_fleet
from mining.wear.charts import series_chart
from mining.wear.forms import LimitForm
from mining.wear.listings import WearFilter, lines_table, sizes
from mining.wear.series import series_or_404
from mining.wear.site_limits import quantity_or_404, site_quantities
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.pages.paging import key_page, numbered_page


@needs(Ability.READ)
def line_list(request: SignedInRequest) -> HttpResponseBase:
    fleet, filters = current_fleet(), WearFilter(request.GET)
    if "format" in request.GET:
        return figures_file(request, fleet, "measurements", lines_table(ordered(filters.rows, filters.order)))
    page = key_page(request, filters.rows, filters.order, filters.total(fleet))
    context = {
        "fleet": fleet,
        "form": filters.form,
        "listing": filters.listing,
        "sizes": sizes(),
        "page": page,
        "lines": with_cranes(page),
        "has_nameless": Measurement.objects.filter(inspection__equipment=None, inspection__is_current=True).exists(),
    }
    return render(request, "wear/list.html", context)


@needs(Ability.READ, to_change=Ability.CONFIGURE)
def series_detail(request: SignedInRequest, crane_id: int, subject: int) -> HttpResponse:
    fleet, series = current_fleet(), series_or_404(crane_id, subject)
    measured = series.subject
    form = LimitForm(request.POST if request.method == "POST" else None, measured, series.crane_id)
    if _saved(request, form, partial(set_series_limit, series.crane_id, measured)):
        return redirect(request.path)
    context = {
        "fleet": fleet,
        "crane": cranes_by_id([series.crane_id])[series.crane_id],
        "subject": measured,
        "line": series.line,
        "last": series.values[-1],
        "site_limit": SiteLimits().of(measured.quantity, measured.name, measured.unit),
        "chart": series_chart(series.values, series.line),
        "page": numbered_page(request, series.values[::-1]),
        "form": form,
    }
    return render(request, "wear/series.html", context)


@needs(Ability.READ)
def limit_list(request: SignedInRequest) -> HttpResponse:
    fleet = current_fleet()
    page = numbered_page(request, site_quantities())
    return render(request, "wear/limits.html", {"fleet": fleet, "page": page})


@needs(Ability.CONFIGURE)
def limit_edit(request: SignedInRequest, key: int) -> HttpResponse:
    current_fleet()
    quantity = quantity_or_404(key)
    form = LimitForm(request.POST if request.method == "POST" else None, quantity.subject)
    if _saved(request, form, partial(set_site_limit, quantity.subject)):
        return redirect("wear:limits")
    return render(request, "wear/limit.html", {"quantity": quantity, "form": form})


def _saved(request: SignedInRequest, form: LimitForm, save: Callable[..., None]) -> bool:
    if not form.saved_by(lambda: save(form.setting, request.user)):
        return False
    messages.success(request, _("The limit is saved, and the values are judged by it."))
    return True
