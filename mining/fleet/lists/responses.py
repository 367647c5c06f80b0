"""Downloads of the fleet's figures. They are refused while out of date, as a file lacks the page's warning."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _

from mining.fleet.refresh.freshness import Fleet
from qizhongjixie.files.exports import Dated, Rows, dated, table_response


def old_models(fleet: Fleet) -> Dated | None:
    sentence = _("Forecasts, reliability and precursors are of %(time)s, before the latest records.")
    return dated(sentence, fleet.state.modelled_at) if fleet.models_are_behind else None


def refusal(request: HttpRequest, fleet: Fleet) -> HttpResponse | None:
    """A 409 page to send instead of a download or printout while the lists are out of date; otherwise None."""
    return render(request, "fleet/no_file.html", {"fleet": fleet}, status=409) if fleet.is_out_of_date else None


def figures_file(
    request: HttpRequest, fleet: Fleet, name: str, table: tuple[Sequence[Any], Rows], old: Dated | None = None
) -> HttpResponseBase:
    return refusal(request, fleet) or table_response(name, request.GET.get("format", "csv"), *table, old=old)
