from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from inspections.brakelogs.channels import channel
from inspections.brakelogs.models import Hoist
from mining.brakes.forms.hoists import feature_label
from mining.brakes.views.common import render_tab
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.files.exports import table_response
from qizhongjixie.pages.paging import numbered_page

if TYPE_CHECKING:
    from mining.brakes.timeline.stops import Stop

TIMES = ("decay_time", "idle_time")
ALWAYS_SHOWN = ("speed", "deceleration", *TIMES)
SHOWN_IF_LOGGED = ("clearance", "residual_pressure", "contact_area", "runout")


@needs(Ability.READ)
def stop_list(request: SignedInRequest, pk: int) -> HttpResponseBase:
    from mining.brakes.timeline.stops import StopList

    hoist, only_safety = get_object_or_404(Hoist, pk=pk), "safety" in request.GET
    stops: Any = StopList(hoist, only_safety)
    if "format" in request.GET:
        keys = sorted({key for stop in stops for key in stop.values}, key=lambda key: (channel(key).order, key))
        headings = [_("Time"), _("Kind of stop"), *map(_heading, keys), _("Over a limit"), _("May be over a limit")]
        return table_response(f"stops-{pk}", request.GET["format"], headings, _download_rows(stops, keys))
    page = numbered_page(request, stops)
    logged = {channel(key).feature for stop in page for key in stop.values}
    features = [*ALWAYS_SHOWN, *(feature for feature in SHOWN_IF_LOGGED if feature in logged)]
    return render_tab(
        request,
        "stops",
        hoist,
        "stops",
        page=page,
        headings=[_heading(feature) for feature in features],
        rows=[(stop, [_cell(stop, feature) for feature in features]) for stop in page],
        only_safety=only_safety,
    )


def _heading(key: str) -> str:
    own = {"speed": _("Speed when braking began (m/s)"), "deceleration": _("Deceleration (m/s²)")}
    return own.get(key) or feature_label(key)


def _cell(stop: "Stop", feature: str) -> dict[str, Any]:
    """A table cell with the range of one feature over all shoes or discs."""
    keys = [key for key in stop.values if channel(key).feature == feature]
    values = sorted({round(stop.values[key], 2) for key in keys})
    margins = [(high - low) / 2 for key, (low, high) in stop.ranges.items() if key in keys and feature in TIMES]
    return {
        "ends": values[:1] + values[1:][-1:],
        "margin": max(margins, default=0),
        "is_over": any(key in stop.exceeded for key in keys),
        "may_be_over": any(key in stop.doubtful for key in keys),
    }


def _download_rows(stops: Any, keys: list[str]) -> Iterator[list[Any]]:
    for stop in stops:
        yield [
            f"{timezone.localtime(stop.at):%Y-%m-%d %H:%M:%S}",
            _("Safety stop") if stop.is_safety_stop else _("Ordinary stop"),
            *(round(stop.values[key], 4) if key in stop.values else _("Not known") for key in keys),
            "; ".join(map(_heading, stop.exceeded)),
            "; ".join(map(_heading, stop.doubtful)),
        ]
