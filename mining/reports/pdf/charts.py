"""The report's drawings. They hold no text of a user's, and each stands beside its figures."""

from collections.abc import Sequence
from typing import Any

from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.shapes import Drawing, Rect, String
from reportlab.lib import colors

from mining.reports.models import Segment
from mining.reports.pdf.document import BLUE, FONT, INK, LINE, PALE, WIDTH
from qizhongjixie.wording import count

BAR_WIDTH = 70
CHART_HEIGHT = 165
LIGHT = colors.HexColor("#b9cde8")
LEVEL_LABELS = 12


def share_bar(share: float | None) -> Drawing:
    drawing = Drawing(BAR_WIDTH, 10, initialFontName=FONT)
    for width, colour in ((BAR_WIDTH, PALE), (BAR_WIDTH * (share or 0), BLUE)):
        if width:
            drawing.add(Rect(0, 1, width, 6, fillColor=colour, strokeColor=None))
    return drawing


def inspections_chart(periods: Sequence[Segment], names: tuple[str, str]) -> Drawing:
    """Each period's inspections with a defect, dark, beneath the others, light."""
    chart = VerticalBarChart()
    chart.x, chart.y, chart.width, chart.height = 40, 28, WIDTH - 44, CHART_HEIGHT - 52
    chart.data = [[each.defective for each in periods], [each.inspections - each.defective for each in periods]]
    chart.bars.strokeColor = None
    chart.categoryAxis.style = "stacked"
    chart.categoryAxis.categoryNames = [period.name for period in periods]
    if len(periods) > LEVEL_LABELS:
        chart.categoryAxis.labels.angle, chart.categoryAxis.labels.boxAnchor = 90, "e"
    scale = chart.valueAxis
    scale.valueMin, scale.labelTextFormat, scale.rangeRound = 0, count, "ceiling"
    scale.visibleGrid, scale.gridStrokeColor, scale.gridStrokeWidth = True, LINE, 0.4
    if max(period.inspections for period in periods) < 8:
        scale.valueMax, scale.valueStep = 8, 2
    for axis in (chart.categoryAxis, scale):
        axis.strokeColor, axis.labels.fontName, axis.labels.fontSize = LINE, FONT, 7.5

    drawing = Drawing(WIDTH, CHART_HEIGHT, chart, initialFontName=FONT)
    for number, (name, colour) in enumerate(zip(names, (BLUE, LIGHT), strict=True)):
        chart.bars[number].fillColor = colour
        _add_key(drawing, 40 + number * 110, name, colour)
    return drawing


def _add_key(drawing: Drawing, left: float, name: str, colour: Any) -> None:
    drawing.add(Rect(left, CHART_HEIGHT - 13, 9, 9, fillColor=colour, strokeColor=None))
    drawing.add(String(left + 13, CHART_HEIGHT - 12, name, fontName=FONT, fontSize=8.5, fillColor=INK))
