"""The report's drawings. They hold no text of a user's, and each stands beside its figures."""

from collections.abc import Sequence

from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.shapes import Drawing, Rect, String
from reportlab.lib import colors

from mining.reports.models import Segment
from mining.reports.pdf.document import BLUE, FONT, INK, LINE, PALE, WIDTH
from qizhongjixie.wording import count, percent

BAR_WIDTH = 70
CHART_HEIGHT, LEFT = 150, 40
SMALLEST_SCALE = 8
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
    chart.data = [[each.defective for each in periods], [each.inspections - each.defective for each in periods]]
    chart.categoryAxis.style, chart.bars.strokeColor = "stacked", None
    chart.bars[0].fillColor, chart.bars[1].fillColor = BLUE, LIGHT
    chart.valueAxis.labelTextFormat, chart.valueAxis.rangeRound = count, "ceiling"
    if max(period.inspections for period in periods) < SMALLEST_SCALE:
        chart.valueAxis.valueMax, chart.valueAxis.valueStep = SMALLEST_SCALE, 2
    return _over_time(chart, periods, names)


def rate_chart(periods: Sequence[Segment], name: str) -> Drawing:
    chart = VerticalBarChart()
    chart.data = [[period.rate or 0 for period in periods]]
    chart.bars[0].fillColor, chart.bars.strokeColor = BLUE, None
    chart.valueAxis.valueMax, chart.valueAxis.valueStep, chart.valueAxis.labelTextFormat = 1, 0.25, percent
    return _over_time(chart, periods, [name])


def _over_time(chart: VerticalBarChart, periods: Sequence[Segment], names: Sequence[str]) -> Drawing:
    chart.x, chart.y, chart.width, chart.height = LEFT, 32, WIDTH - LEFT - 4, CHART_HEIGHT - 56
    across, scale = chart.categoryAxis, chart.valueAxis
    across.categoryNames = [period.name for period in periods]
    if len(periods) > LEVEL_LABELS:
        across.labels.angle, across.labels.boxAnchor = 90, "e"
    scale.valueMin, scale.visibleGrid, scale.gridStrokeColor, scale.gridStrokeWidth = 0, True, LINE, 0.4
    for axis in (across, scale):
        axis.strokeColor, axis.labels.fontName, axis.labels.fontSize = LINE, FONT, 7.5

    drawing = Drawing(WIDTH, CHART_HEIGHT, chart, initialFontName=FONT)
    for number, name in enumerate(names):
        left, top = LEFT + number * 110, CHART_HEIGHT - 13
        drawing.add(Rect(left, top, 9, 9, fillColor=chart.bars[number].fillColor, strokeColor=None))
        drawing.add(String(left + 13, top + 1, name, fontName=FONT, fontSize=8.5, fillColor=INK))
    return drawing
