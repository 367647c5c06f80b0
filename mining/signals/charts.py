"""ECharts options for a signal's trend and for the inspectors' funnel."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from mining.engine.signals.results import TrendPoint
from mining.signals.wording import period_name

if TYPE_CHECKING:
    from mining.signals.inspectors import InspectorRow, Inspectors

ADVERSE, LOW, NEUTRAL, USUAL = "#c23b12", "#a86f00", "#566273", "#1d5aa8"


def trend_chart(trend: Sequence[TrendPoint], since: str, *, is_adverse: bool) -> dict[str, Any] | None:
    """Shares, as the periods have unequal numbers of inspections. None where there is no trend to draw."""
    if sum(point.tested > 0 for point in trend) < 2:
        return None

    def shares(field: str) -> list[float | None]:
        return [round(100 * getattr(point, field) / point.tested, 1) if point.tested else None for point in trend]

    names = [period_name(point) for point in trend]
    found: dict[str, Any] = {"type": "line", "name": _("Found (%)"), "symbolSize": 6, "data": shares("observed")}
    if since and (later := [name for name, point in zip(names, trend, strict=True) if point.last >= since]):
        shade = {"color": "rgba(245, 179, 1, 0.14)"}
        found["markArea"] = {"silent": True, "itemStyle": shade, "data": [[{"xAxis": later[0]}, {"xAxis": later[-1]}]]}
    # Left to itself, the axis would go on to 120%.
    is_high = max(filter(None, [*found["data"], *shares("expected")]), default=0) > 75
    scale = {"max": 100, "interval": 25} if is_high else {"splitNumber": 3}
    expected = {"type": "line", "name": _("Expected (%)"), "symbol": "none", "data": shares("expected")}
    return {
        "color": [ADVERSE if is_adverse else LOW, NEUTRAL],
        "legend": {"top": 0, "right": 0, "itemStyle": {"opacity": 0}},
        "grid": {"left": 4, "right": 28, "top": 30, "bottom": 4, "containLabel": True},
        "tooltip": {"trigger": "axis"},
        "xAxis": {"type": "category", "data": names},
        "yAxis": {"type": "value", "min": 0, **scale, "axisLabel": {"formatter": "{value}%"}},
        "series": [found, expected | {"lineStyle": {"type": "dashed"}}],
    }


def funnel_chart(inspectors: "Inspectors") -> dict[str, Any] | None:
    rows = [row for row in inspectors.rows if row.expected]
    if len(rows) < 2:
        return None

    def curve(name: str, field: str, style: str) -> dict[str, Any]:
        data = [[round(limit.expected, 2), round(getattr(limit, field), 3)] for limit in inspectors.limits]
        line = {"type": style, "width": 1.2}
        return {"type": "line", "name": name, "symbol": "none", "color": NEUTRAL, "lineStyle": line, "data": data}

    def points(name: str, chosen: list["InspectorRow"], **style: Any) -> dict[str, Any]:
        data = [{"name": row.name, "value": [round(row.expected, 1), round(row.ratio or 0, 2)]} for row in chosen]
        return {"type": "scatter", "name": name, "data": data, "encode": {"tooltip": [0, 1]}, **style}

    inner, outer = _("Range of chance (95%)"), _("Limits for standing out")
    label = {"show": True, "formatter": "{b}", "position": "top", "width": 140, "overflow": "truncate"}
    level = {"silent": True, "symbol": "none", "label": {"show": False}, "data": [{"yAxis": 1}]}
    highest = max(2.0, *(1.15 * (row.ratio or 0) for row in rows))
    return {
        "legend": {"top": 0, "right": 0, "data": [{"name": inner}, {"name": outer}], "itemStyle": {"opacity": 0}},
        "grid": {"left": 32, "right": 40, "top": 40, "bottom": 32, "containLabel": True},
        "xAxis": {"type": "value", "scale": True, "name": _("Expected"), "nameLocation": "middle", "nameGap": 28},
        "yAxis": {
            **{"type": "value", "name": _("Found ÷ expected"), "nameLocation": "middle", "nameGap": 36},
            **{"min": 0, "max": round(highest, 1)},
        },
        "series": [
            *(curve(inner, field, "dotted") for field in ("low_95", "high_95")),
            *(curve(outer, field, "solid") for field in ("low", "high")),
            points(_("Inspector"), [row for row in rows if not row.stands_out], color=USUAL, markLine=level),
            points(
                _("A reason to look"),
                [row for row in rows if row.stands_out],
                **{"color": LOW, "symbol": "diamond", "symbolSize": 15, "label": label},
            ),
        ],
    }
