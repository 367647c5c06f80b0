"""ECharts options for a group's breakdowns, month by month."""

from typing import Any

from django.utils.translation import gettext as _

from mining.fleet.rates.charts import GRID
from mining.reliability.models import Group, Summary


def monthly_chart(group: Group, summary: Summary) -> dict[str, Any] | None:
    """A month that lies in a gap of the log is left empty: 0 would say that nothing broke."""
    if not (summary.first_date and summary.last_date):
        return None
    first, last = (day.year * 12 + day.month - 1 for day in (summary.first_date, summary.last_date))
    months = [f"{number // 12:04}-{number % 12 + 1:02}" for number in range(first, last + 1)]
    logged = {month: figures for month, *figures in group.detail.months}

    def figures(month: str) -> list:
        is_gap = any(start <= f"{month}-01" and f"{month}-28" <= end for start, end in summary.gaps)
        return logged.get(month, [None, None] if is_gap else [0, 0])

    breakdowns, hours = zip(*map(figures, months), strict=True)
    series = [{"type": "bar", "name": _("Breakdowns"), "barMaxWidth": 40, "data": breakdowns}]
    axes = [{"type": "value", "name": _("Breakdowns"), "minInterval": 1, "nameTextStyle": {"align": "left"}}]
    if group.with_downtime:
        series.append({"type": "line", "name": _("Downtime (hours)"), "yAxisIndex": 1, "data": hours})
        axes.append({"type": "value", "name": _("Hours"), "splitLine": {"show": False}})
    return {
        "xAxis": {"type": "category", "data": months},
        "yAxis": axes,
        "series": series,
        "legend": {"top": 0},
        "grid": GRID | {"top": 56},
        "tooltip": {"trigger": "axis"},
    }
