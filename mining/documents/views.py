"""The Reports page."""

from typing import Any
from urllib.parse import urlencode

from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from inspections.groups.names import INSPECTOR, grouping_label
from mining.analysis.current import current_analysis
from mining.documents.formats import attachment
from mining.documents.forms import ReportForm
from mining.documents.service import make_report
from mining.fleet.lists.responses import refusal
from mining.fleet.refresh.freshness import Fleet
from mining.fleet.views.common import with_figures
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability

# Until the end of this month, the report that is being written is last year's.
LAST_MONTH_OF_LAST_YEAR = 3


@needs(Ability.READ)
@with_figures(_("Reports"))
def reports(request: SignedInRequest, fleet: Fleet) -> HttpResponseBase:
    """The form, or with `?file=` the report."""
    from mining.fleet.rates.table import current_table

    table = current_table()
    asked = request.GET.dict() or {"period": _usual_year(table.months)}
    form = ReportForm({"language": get_language()} | asked, user=request.user)
    if form.is_valid() and "file" in asked:
        return refusal(request, fleet) or attachment(*make_report(fleet, *form.choice, request.user))
    groupings = [name for name in table.groupings if name != INSPECTOR or form.oversees]
    context = {"fleet": fleet, "form": form, "analysis": current_analysis(), "tables": _tables(fleet, groupings)}
    return render(request, "documents/reports.html", context)


def _usual_year(months: list[str]) -> str:
    years, today = sorted({month[:4] for month in months}), timezone.localdate()
    if today.month <= LAST_MONTH_OF_LAST_YEAR and str(today.year - 1) in years:
        return str(today.year - 1)
    return years[-1] if years else ""


def _tables(fleet: Fleet, groupings: list[str]) -> list[tuple[Any, str]]:
    """Each address is ready for its format."""
    of_cranes = {
        "fleet:cranes": _("Cranes"),
        "fleet:defects": _("Open defects"),
        "forecast:next": _("Inspect next"),
    }
    by_group = _("Defect rates: %(group)s")
    groups = {name: f"{reverse('fleet:groups')}?{urlencode({'grouping': name})}&" for name in groupings}
    return [
        *((title, f"{reverse(name)}?") for name, title in of_cranes.items() if fleet.has_cranes),
        (_("Inspections"), f"{reverse('inspections:download')}?"),
        *((by_group % {"group": grouping_label(name)}, url) for name, url in groups.items()),
    ]
