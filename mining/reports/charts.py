"""ECharts options for the overview."""

from itertools import cycle
from typing import Any

from django.utils.translation import gettext as _

from inspections.models import verdict_name
from mining.reports.figures import Timeline

VERDICT_COLOURS = {"pass": "#009e73", "P1": "#f0c33c", "P2": "#d55e00", "fail": "#4a1410"}
OTHER_COLOURS = ("#1d5aa8", "#56b4e9", "#cc79a7", "#8794a6", "#6b4fa0")
GRID = {"left": 8, "right": 16, "top": 16, "bottom": 8, "containLabel": True}


def verdicts_chart(timeline: Timeline) -> dict[str, Any]:
    has_legend = len(timeline.series) > 1
    colours = {verdict_name(verdict): colour for verdict, colour in VERDICT_COLOURS.items()}
    others = cycle(OTHER_COLOURS)
    return _over_time(timeline) | {
        "color": [colours.get(name) or next(others) for name in timeline.series],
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
