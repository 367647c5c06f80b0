"""ECharts options for the overview."""

from typing import Any

from django.utils.translation import gettext as _

from mining.reports.figures import Timeline

GRID = {"left": 8, "right": 16, "top": 16, "bottom": 8, "containLabel": True}


def verdicts_chart(timeline: Timeline) -> dict[str, Any]:
    has_legend = len(timeline.series) > 1
    return _over_time(timeline) | {
        # Hatching tells the verdicts apart without their colours.
        "aria": {"enabled": True, "label": {"enabled": False}, "decal": {"show": has_legend}},
        "legend": {"show": has_legend, "top": 0, "left": 0},
        "grid": GRID | {"top": 64 if has_legend else GRID["top"]},
        "yAxis": {"type": "value", "minInterval": 1},
        "series": [
            {"type": "bar", "stack": "verdicts", "barMaxWidth": 48, "name": name, "data": numbers}
            for name, numbers in timeline.series.items()
        ],
    }


def rate_chart(timeline: Timeline) -> dict[str, Any]:
    shares = [None if period.rate is None else round(period.rate * 100, 1) for period in timeline.periods]
    return _over_time(timeline) | {
        "grid": GRID,
        "yAxis": {"type": "value", "min": 0, "max": 100, "axisLabel": {"formatter": "{value}%"}},
        "series": [{"type": "line", "name": f"{_('With a defect')} (%)", "symbolSize": 7, "data": shares}],
    }


def _over_time(timeline: Timeline) -> dict[str, Any]:
    periods = [period.name for period in timeline.periods]
    return {"xAxis": {"type": "category", "data": periods}, "tooltip": {"trigger": "axis"}}
