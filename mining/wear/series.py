"""One series, for its page and the API."""

from typing import NamedTuple

from django.http import Http404
from django.shortcuts import get_object_or_404

from inspections.measurements.describing import Judged, of_series
from inspections.measurements.editing import stamp
from inspections.measurements.limits import series_limits, setting_of
from inspections.measurements.models import Measurement
from inspections.measurements.terms import KEY_RANGE, Setting
from inspections.models import Equipment
from mining.wear.models import WearLine, line_id


class Series(NamedTuple):
    """`values` come from the records. `line` is derived, and None while it waits for a refresh."""

    crane_id: int
    values: list[Judged]
    own: Setting
    line: WearLine | None

    @property
    def subject(self) -> Measurement:
        return self.values[-1].measurement

    @property
    def stamp(self) -> int:
        return stamp(self.own)


def series_or_404(crane_id: int, subject: int) -> Series:
    """A code that has been merged gives the series of the crane that it is now part of."""
    code = get_object_or_404(Equipment, pk=crane_id)
    crane_id = code.merged_into_id or code.pk
    if subject >= KEY_RANGE or not (values := of_series(crane_id, subject)):
        raise Http404
    own = setting_of(series_limits(crane_id).get((crane_id, subject)))
    return Series(crane_id, values, own, WearLine.objects.filter(pk=line_id(crane_id, subject)).first())
