"""Draws charts as lines and shapes."""

from collections.abc import Sequence
from itertools import groupby

from reportlab.platypus import Flowable

from mining.documents.content import Chart, Scatter, Text
from mining.documents.look import LINE, MM, SERIES_COLOURS, STYLES, Scale, label_step, one_line, scale_of, shortened
from mining.documents.pdf.text import colour, printable, width_of, write
from qizhongjixie.pages.numbers import count, percent

LABEL = STYLES["aside"]
LEFT, BOTTOM, LEGEND, RIGHT = 34, 16, 20, 10


class Plot(Flowable):
    """`left` and `bottom` are the corner where the axes meet; `across` and `up` are their lengths."""

    def __init__(self, chart: Chart | Scatter, width: float) -> None:
        super().__init__()
        self.chart, self.width, self.height, self.spaceAfter = chart, width, chart.height_mm * MM, 4
        self.left, self.bottom = float(LEFT), BOTTOM + (LABEL.leading if isinstance(chart, Scatter) else 0)
        if isinstance(chart, Chart) and chart.kind == "bars":
            self.left = 8 + max(width_of(printable(one_line(label)), LABEL) for label in chart.labels)
        self.across, self.up = width - self.left - RIGHT, self.height - self.bottom - LEGEND

    def draw(self) -> None:
        chart = self.chart
        if isinstance(chart, Scatter):
            self._scatter(chart)
        else:
            values = (value for series in chart.series for value in series.values)
            scale = scale_of(values, least=0.01 if chart.shares else 1)
            (self._flat if chart.kind == "bars" else self._upright)(chart, scale)
        self._legend()

    def _upright(self, chart: Chart, scale: Scale) -> None:
        self._levels(scale, chart.shares)
        slot, labels = self.across / len(chart.labels), [one_line(label) for label in chart.labels]
        for place in range(0, len(labels), label_step(labels, self.across)):
            self._label(self.left + (place + 0.5) * slot, self.bottom - 11, labels[place], "centre")
        thickness = slot * 0.7 / len(chart.series)
        for number, series in enumerate(chart.series):
            points = [
                None if value is None else (self.left + (place + 0.5) * slot, self.bottom + value / scale.top * self.up)
                for place, value in enumerate(series.values)
            ]
            if chart.kind == "lines":
                for _known, run in groupby(points, key=bool):
                    self._line([point for point in run if point], series.look)
                self._dots([point for point in points if point and series.look != "guide"], series.look, 1.7)
                continue
            for x, y in filter(None, points):
                self._box(x - slot * 0.35 + number * thickness, self.bottom, thickness, y - self.bottom, series.look)

    def _flat(self, chart: Chart, scale: Scale) -> None:
        for tick in scale.ticks:
            x = self.left + tick / scale.top * self.across
            self._rule(x, self.bottom, x, self.bottom + self.up)
            self._label(x, self.bottom - 11, percent(tick) if chart.shares else count(tick), "centre")
        slot = self.up / len(chart.labels)
        thickness = slot * 0.7 / len(chart.series)
        for place, label in enumerate(chart.labels):
            middle = self.bottom + self.up - (place + 0.5) * slot
            self._label(self.left - 5, middle - 3, label, "right")
            for number, series in enumerate(chart.series):
                length = (series.values[place] or 0) / scale.top * self.across
                self._box(self.left, middle + slot * 0.35 - (number + 1) * thickness, length, thickness, series.look)

    def _scatter(self, chart: Scatter) -> None:
        points = [point for series in chart.series for point in series.points]
        wide, high = scale_of((x for x, _y in points), least=1), scale_of((y for _x, y in points), least=0.1)
        self._levels(high, shares=True)
        for tick in wide.ticks:
            self._label(self.left + tick / wide.top * self.across, self.bottom - 11, count(tick), "centre")
        self._label(self.left + self.across / 2, 3, chart.x_title, "centre")
        for series in chart.series:
            placed = [
                (self.left + x / wide.top * self.across, self.bottom + y / high.top * self.up) for x, y in series.points
            ]
            if series.look == "guide":
                self._line(placed, series.look)
            else:
                self._dots(placed, series.look, 2.6)

    def _levels(self, scale: Scale, shares: bool) -> None:
        for tick in scale.ticks:
            y = self.bottom + tick / scale.top * self.up
            self._rule(self.left, y, self.left + self.across, y)
            self._label(self.left - 4, y - 3, percent(tick) if shares else count(tick), "right")

    def _legend(self) -> None:
        named = [series for series in self.chart.series if one_line(series.name)]
        x, y = float(LEFT), self.height - 10
        for series in named:
            if series.look == "guide":
                self._line([(x - 3, y + 3), (x + 8, y + 3)], series.look)
            else:
                self._box(x, y - 1, 8, 8, series.look)
            name = printable(shortened(series.name, (self.width - LEFT) / len(named) / LABEL.size - 3))
            self._label(x + 12, y, name, "left")
            x += width_of(name, LABEL) + 30

    def _label(self, x: float, y: float, text: Text, align: str) -> None:
        write(self.canv, x, y, printable(one_line(text)), LABEL, align)

    def _rule(self, *ends: float) -> None:
        self.canv.setStrokeColor(colour(LINE))
        self.canv.setLineWidth(0.4)
        self.canv.line(*ends)

    def _box(self, x: float, y: float, width: float, height: float, look: str) -> None:
        self.canv.setFillColor(colour(SERIES_COLOURS[look]))
        self.canv.rect(x, y, width, height, stroke=0, fill=1)

    def _line(self, points: Sequence[tuple[float, float]], look: str) -> None:
        if len(points) < 2:
            return
        path = self.canv.beginPath()
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
        self.canv.saveState()
        self.canv.setStrokeColor(colour(SERIES_COLOURS[look]))
        self.canv.setLineWidth(1 if look == "guide" else 1.5)
        self.canv.setDash([3, 2] if look == "guide" else [])
        self.canv.drawPath(path)
        self.canv.restoreState()

    def _dots(self, points: Sequence[tuple[float, float]], look: str, radius: float) -> None:
        self.canv.setFillColor(colour(SERIES_COLOURS[look]))
        for x, y in points:
            self.canv.circle(x, y, radius, stroke=0, fill=1)
