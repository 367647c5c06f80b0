"""ECharts options for the overview and the pages of items and groups."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

from inspections.models import verdict_name
from mining.fleet.rates.counting import Rate
from mining.fleet.rates.ranking import FEW_TESTED
from mining.fleet.rates.trends import Trend

VERDICT_COLOURS = {"pass": "#009e73", "P1": "#f0c33c", "P2": "#d55e00", "fail": "#4a1410"}
OTHER_COLOURS = ("#1d5aa8", "#56b4e9", "#cc79a7", "#8794a6", "#6b4fa0")
BLUE, GREY, PALE = "#1d5aa8", "#7b8798", "#e9edf2"
GRID = {"left": 4, "right": 12, "top": 34, "bottom": 4, "containLabel": True}
VALUES = {"type": "value", "splitNumber": 4, "splitLine": {"lineStyle": {"color": PALE}}}


def verdicts_chart(trend: Trend, verdicts: Mapping[str, Sequence[int]]) -> dict[str, Any]:
    """`verdicts` has, for each verdict's name, its inspections at each point."""
    colours = {verdict_name(verdict): colour for verdict, colour in VERDICT_COLOURS.items()}
    others = cycle(OTHER_COLOURS)
    return _over_time(trend) | {
        "color": [colours.get(name) or next(others) for name in verdicts],
        # Hatching tells the verdicts apart without their colours.
        "aria": {"enabled": True, "label": {"enabled": False}, "decal": {"show": len(verdicts) > 1}},
        "grid": GRID | {"top": 60},
        "yAxis": VALUES | {"minInterval": 1},
        "series": [
            {"type": "bar", "stack": "verdicts", "barMaxWidth": 48, "name": name, "data": numbers}
            for name, numbers in verdicts.items()
        ],
    }


def rate_chart(trend: Trend, name: str, beside: str) -> dict[str, Any]:
    """A line chart of a rate, labelled `name`, and of the rate that it is compared with, labelled `beside`."""
    own, compared = [point.rate for point in trend.points], [point.beside for point in trend.points if point.beside]
    series = _lines(name, own, BLUE, {"width": 2.5})
    if any(rate.tested for rate in compared):
        series += _lines(beside, compared, GREY, {"width": 1.5, "type": "dashed"})
    highest = max((rate.share or 0 for rate in own + compared), default=0)
    # Left to itself the axis would run past 100%, or for rates of 0 end at 1%.
    top = {} if 0 < highest < 0.75 else {"max": 100, "interval": 25}
    axis = VALUES | top | {"min": 0, "axisLabel": {"formatter": "{value}%"}}
    return _over_time(trend) | {"grid": GRID, "yAxis": axis, "series": series}


def _lines(name: str, rates: list[Rate], colour: str, style: dict[str, Any]) -> list[dict[str, Any]]:
    """If the last period has few inspections so far, draw it as a separate point so that the line does not jump."""
    points = [_point(rate) for rate in rates]
    parts = [points]
    if len(rates) > 1 and 0 < rates[-1].tested < rates[-2].tested / 4:
        parts = [[*points[:-1], None], [*[None] * len(points[:-1]), points[-1]]]
    looks = {"color": colour, "lineStyle": style, "symbol": "circle", "symbolSize": 6, "showAllSymbol": True}
    return [{"type": "line", "name": f"{name} (%)", "data": data} | looks for data in parts]


def _point(rate: Rate) -> dict[str, Any] | None:
    if rate.share is None:
        return None
    return {"value": round(100 * rate.share, 1), "symbol": "emptyCircle" if rate.tested < FEW_TESTED else "circle"}


def _over_time(trend: Trend) -> dict[str, Any]:
    return {
        "xAxis": {"type": "category", "data": [point.name for point in trend.points], "axisTick": {"show": False}},
        "legend": {"top": 0, "left": 0},
        "tooltip": {"trigger": "axis"},
    }
