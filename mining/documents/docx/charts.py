"""Charts as Word's own, each with the workbook that "Edit Data" opens.

Every option is written out, because Word, WPS and LibreOffice each assume something else for one that is missing.
"""

import io
from collections.abc import Sequence
from xml.sax.saxutils import escape

from docx.oxml.ns import nsdecls
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from mining.documents.content import Chart, Scatter
from mining.documents.docx.styles import CHINESE, LATIN
from mining.documents.look import LINE, MUTED, SERIES_COLOURS, STYLES, Scale, label_step, one_line, scale_of

# A column of the workbook: its heading and its values.
Cells = tuple[str, Sequence[str | float | None]]

_NO_LINE = "<a:ln><a:noFill/></a:ln>"
_AXES = '<c:axId val="1"/><c:axId val="2"/>'


def workbook(chart: Chart | Scatter) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Sheet1")
        for column, (heading, values) in enumerate(_columns(chart)):
            for row, value in enumerate([heading, *values]):
                if value is not None:
                    (sheet.write_string if isinstance(value, str) else sheet.write_number)(row, column, value)
    return file.getvalue()


def chart_xml(chart: Chart | Scatter, width: float, workbook_id: str) -> bytes:
    plot = _scatter(chart) if isinstance(chart, Scatter) else _by_label(chart, width)
    names = [series.name for series in chart.series]
    unnamed = [number for number, name in enumerate(names) if not one_line(name)]
    hidden = "".join(f"<c:legendEntry>{_set(idx=number, delete=1)}</c:legendEntry>" for number in unnamed)
    return (
        f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?><c:chartSpace {nsdecls("c", "a", "r")}>'
        f"{_set(date1904=0, roundedCorners=0)}<c:chart>{_set(autoTitleDeleted=1)}"
        f"<c:plotArea><c:layout/>{plot}<c:spPr><a:noFill/></c:spPr></c:plotArea>"
        f"<c:legend>{_set(legendPos='t')}{hidden}{_set(overlay=0)}</c:legend>"
        f"{_set(plotVisOnly=1, dispBlanksAs='gap')}</c:chart><c:spPr><a:noFill/>{_NO_LINE}</c:spPr>{_lettering()}"
        f'<c:externalData r:id="{workbook_id}">{_set(autoUpdate=0)}</c:externalData></c:chartSpace>'
    ).encode()


def _columns(chart: Chart | Scatter) -> list[Cells]:
    """The labels and then each series; or for dots, each series' x and y."""
    if isinstance(chart, Chart):
        labels: Cells = ("", [one_line(label) for label in chart.labels])
        return [labels, *((one_line(series.name), series.values) for series in chart.series)]
    # LibreOffice loses the dots of a series that is shorter than a later one.
    longest = max(len(series.points) for series in chart.series)
    return [
        (one_line(heading), [point[axis] for point in series.points] + [None] * (longest - len(series.points)))
        for series in chart.series
        for axis, heading in enumerate((chart.x_title, series.name))
    ]


def _by_label(chart: Chart, width: float) -> str:
    columns, series = _columns(chart), ""
    for number, each in enumerate(chart.series):
        data = f"<c:cat>{_texts(0, 2, columns[0][1])}</c:cat><c:val>{_numbers(number + 1, each.values)}</c:val>"
        if chart.kind == "lines":
            drawn = _stroke(each.look, joined=True, dot=4) + data + _set(smooth=0)
        else:
            drawn = f"<c:spPr>{_fill(SERIES_COLOURS[each.look])}</c:spPr>{_set(invertIfNegative=0)}{data}"
        series += _series(number, number + 1, columns, drawn)
    flat = chart.kind == "bars"
    if chart.kind == "lines":
        plot = f"<c:lineChart>{_set(grouping='standard', varyColors=0)}{series}{_set(marker=1)}{_AXES}</c:lineChart>"
    else:
        options = _set(barDir="bar" if flat else "col", grouping="clustered", varyColors=0)
        plot = f"<c:barChart>{options}{series}{_set(gapWidth=43 * len(chart.series), overlap=0)}{_AXES}</c:barChart>"
    step = 1 if flat else label_step([one_line(label) for label in chart.labels], width - 50)
    labels = (
        f"<c:catAx>{_set(axId=1)}<c:scaling>{_set(orientation='maxMin' if flat else 'minMax')}</c:scaling>"
        f"{_set(delete=0, axPos='l' if flat else 'b')}{_ticks('General')}<c:spPr>{_thin_line()}</c:spPr>"
        f"{_lettering(is_crowded=step > 1)}"
        f"{_set(crossAx=2, crosses='autoZero', auto=0, lblAlgn='ctr', lblOffset=100, tickLblSkip=step)}</c:catAx>"
    )
    scale = scale_of((value for each in chart.series for value in each.values), least=0.01 if chart.shares else 1)
    crossing = _set(crossAx=1, crosses="max" if flat else "autoZero", crossBetween="between")
    return plot + labels + _value_axis(2, "b" if flat else "l", scale, "0%" if chart.shares else "#,##0", crossing)


def _scatter(chart: Scatter) -> str:
    columns, series = _columns(chart), ""
    for number, each in enumerate(chart.series):
        x, y = (_numbers(column, columns[column][1]) for column in (2 * number, 2 * number + 1))
        drawn = _stroke(each.look, joined=each.look == "guide", dot=6) + f"<c:xVal>{x}</c:xVal><c:yVal>{y}</c:yVal>"
        series += _series(number, 2 * number + 1, columns, drawn + _set(smooth=0))
    points = [point for each in chart.series for point in each.points]
    wide, high = scale_of((x for x, _y in points), least=1), scale_of((y for _x, y in points), least=0.1)
    words = f'<a:p><a:r><a:rPr sz="800" b="0"/><a:t>{escape(one_line(chart.x_title))}</a:t></a:r></a:p>'
    title = f"<c:title><c:tx><c:rich><a:bodyPr/>{words}</c:rich></c:tx>{_set(overlay=0)}</c:title>"
    return (
        f"<c:scatterChart>{_set(scatterStyle='lineMarker', varyColors=0)}{series}{_AXES}</c:scatterChart>"
        + _value_axis(1, "b", wide, "#,##0", _set(crossAx=2, crosses="autoZero", crossBetween="midCat"), title)
        + _value_axis(2, "l", high, "0%", _set(crossAx=1, crosses="autoZero", crossBetween="midCat"))
    )


def _series(number: int, column: int, columns: list[Cells], drawn: str) -> str:
    return (
        f"<c:ser>{_set(idx=number, order=number)}<c:tx>{_texts(column, 1, [columns[column][0]])}</c:tx>{drawn}</c:ser>"
    )


def _value_axis(number: int, side: str, scale: Scale, pattern: str, crossing: str, title: str = "") -> str:
    """An axis has a title or grid lines."""
    grid = title or f"<c:majorGridlines><c:spPr>{_thin_line()}</c:spPr></c:majorGridlines>"
    return (
        f"<c:valAx>{_set(axId=number)}<c:scaling>{_set(orientation='minMax', max=round(scale.top, 9), min=0)}"
        f"</c:scaling>{_set(delete=0, axPos=side)}{grid}{_ticks(pattern)}<c:spPr>{_NO_LINE}</c:spPr>{_lettering()}"
        f"{crossing}{_set(majorUnit=round(scale.step, 9))}</c:valAx>"
    )


def _stroke(look: str, *, joined: bool, dot: int) -> str:
    fill = _fill(SERIES_COLOURS[look])
    if look == "guide":
        line, marker = f'<a:ln w="12700">{fill}<a:prstDash val="dash"/></a:ln>', _set(symbol="none")
    else:
        line = f'<a:ln w="19050">{fill}</a:ln>' if joined else f"{fill}{_NO_LINE}"
        marker = f"{_set(symbol='circle', size=dot)}<c:spPr>{fill}{_NO_LINE}</c:spPr>"
    return f"<c:spPr>{line}</c:spPr><c:marker>{marker}</c:marker>"


def _texts(column: int, row: int, values: Sequence[str | float | None]) -> str:
    return f"<c:strRef>{_range(column, row, values)}<c:strCache>{_cached(values)}</c:strCache></c:strRef>"


def _numbers(column: int, values: Sequence[str | float | None]) -> str:
    cache = f"<c:numCache><c:formatCode>General</c:formatCode>{_cached(values)}</c:numCache>"
    return f"<c:numRef>{_range(column, 2, values)}{cache}</c:numRef>"


def _range(column: int, row: int, values: Sequence[object]) -> str:
    letter = xl_col_to_name(column)
    return f"<c:f>Sheet1!${letter}${row}:${letter}${row + max(len(values), 1) - 1}</c:f>"


def _cached(values: Sequence[object]) -> str:
    known = ((place, escape(str(value))) for place, value in enumerate(values) if value is not None)
    return _set(ptCount=len(values)) + "".join(f'<c:pt idx="{place}"><c:v>{text}</c:v></c:pt>' for place, text in known)


def _ticks(pattern: str) -> str:
    marks = _set(majorTickMark="none", minorTickMark="none", tickLblPos="nextTo")
    return f'<c:numFmt formatCode="{pattern}" sourceLinked="0"/>{marks}'


def _lettering(*, is_crowded: bool = False) -> str:
    fonts = f'<a:latin typeface="{LATIN}"/><a:ea typeface="{CHINESE}"/>'
    letters = f'<a:defRPr sz="{STYLES["aside"].size * 100:.0f}">{_fill(MUTED)}{fonts}</a:defRPr>'
    # At an angle of exactly 0, LibreOffice breaks crowded labels into pieces instead of leaving some out.
    level = f'<a:bodyPr rot="{int(is_crowded)}" vert="horz"/>'
    return f"<c:txPr>{level}<a:lstStyle/><a:p><a:pPr>{letters}</a:pPr></a:p></c:txPr>"


def _thin_line() -> str:
    return f'<a:ln w="6350">{_fill(LINE)}</a:ln>'


def _fill(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


def _set(**options: object) -> str:
    return "".join(f'<c:{name} val="{value}"/>' for name, value in options.items())
