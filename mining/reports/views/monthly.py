import io
from typing import Any

from django.http import FileResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import get_language, override
from django.utils.translation import gettext_lazy as _

from mining.reports.figures import GROUPINGS
from mining.reports.forms import ALL_RECORDS, MonthForm
from mining.reports.freshness import Fleet
from mining.reports.views.shared import with_figures
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability


@needs(Ability.READ)
@with_figures(_("Monthly report"))
def monthly(request: SignedInRequest, fleet: Fleet) -> HttpResponseBase:
    """The form, or with `?month=` the PDF."""
    form = MonthForm(request.GET if "month" in request.GET else None)
    if not form.is_valid():
        return render(request, "reports/monthly.html", {"fleet": fleet, "form": form, "tables": _tables(fleet)})
    from mining.reports.pdf.monthly import monthly_report

    month, language = form.cleaned_data["month"], form.cleaned_data["language"] or get_language()
    with override(language):
        report = monthly_report(fleet, None if month == ALL_RECORDS else month, request.user)
    return FileResponse(io.BytesIO(report), as_attachment=True, filename=f"crane-report-{month}-{language}.pdf")


def _tables(fleet: Fleet) -> list[tuple[Any, str]]:
    of_cranes = {
        "reports:cranes": _("Cranes"),
        "reports:defects": _("Open defects"),
        "forecast:next": _("Inspect next"),
    }
    by_group = _("Defect rates: %(group)s")
    return [
        *((title, reverse(name)) for name, title in of_cranes.items() if fleet.has_cranes),
        (_("Inspections"), reverse("inspections:download")),
        *((by_group % {"group": each.label}, reverse("reports:segments", args=[each])) for each in GROUPINGS),
    ]
