"""The limits in force: shipped, the site's own, and those of one series."""

from collections.abc import Sequence

from inspections.measurements.models import SeriesLimit, SiteLimit
from inspections.measurements.terms import Limits, Setting


def setting_of(row: SiteLimit | SeriesLimit | None) -> Setting:
    return Setting(row.limit, row.is_share, row.direction, getattr(row, "nominal", None)) if row else Setting()


class SiteLimits(Limits):
    def __init__(self) -> None:
        super().__init__({row.key: setting_of(row) for row in SiteLimit.objects.all()})

    def of_series(self, cranes: Sequence[int], subjects: Sequence[int]) -> list[Setting]:
        edited = series_limits(cranes[0] if cranes[0] == cranes[-1] else None)
        return [setting_of(edited.get(series)) for series in zip(cranes, subjects, strict=True)]


def series_limits(crane_id: int | None = None) -> dict[tuple[int, int], SeriesLimit]:
    """Limits by crane and subject. One set under a merged code applies, unless the crane has its own."""
    rows = SeriesLimit.objects.select_related("crane").order_by("pk")
    if crane_id:
        rows = rows.filter(crane=crane_id) | rows.filter(crane__merged_into=crane_id)
    own_last = sorted(rows, key=lambda row: row.crane.merged_into_id is None)
    return {(row.crane.merged_into_id or row.crane_id, row.subject): row for row in own_last}
