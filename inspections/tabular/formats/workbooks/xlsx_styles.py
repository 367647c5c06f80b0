"""The styles of an xlsx file, and those of its strings that change font part of the way through."""

import re
from typing import Any, NamedTuple

from inspections.tabular.formats.workbooks.markup import attributes, parse, unescaped
from inspections.tabular.formats.workbooks.number_formats import BUILT_IN, EAST_ASIAN_DATES, GENERAL, parsed
from inspections.tabular.formats.workbooks.package import Package
from inspections.tabular.formats.workbooks.styles import PLAIN, Run, Style
from inspections.tabular.formats.workbooks.xlsx_text import pieces
from inspections.tabular.limits import MOST_CELLS

STYLES, STRINGS = "xl/styles.xml", "xl/sharedStrings.xml"  # the workbook library looks nowhere else

_STRING_COUNT = re.compile(rb"""uniqueCount\s*=\s*["'](\d{1,20})""")
_STRING = re.compile(rb"<si(?=[\s/>])")


class XlsxStyles(NamedTuple):
    """Each is indexed by the number that a sheet uses for it."""

    cells: list[Style]
    conditional: list[Style]
    strings: dict[int, list[Run]]


def read_styles(package: Package, numeric: bool) -> XlsxStyles:
    cells, conditional = [PLAIN], []
    if STYLES in package:
        root = package.xml(STYLES)
        fonts = [_font(font) for font in root.iterfind("{*}fonts//{*}font")]
        stated = root.iterfind("{*}numFmts/{*}numFmt")
        codes = {int(each.get("numFmtId", 0)): each.get("formatCode", "") for each in stated}
        cells = [_cell_style(xf, fonts, codes).reduced(numeric) for xf in root.iterfind("{*}cellXfs//{*}xf")] or cells
        conditional = [conditional_style(style) for style in root.iterfind("{*}dxfs//{*}dxf")]
    # A run in an ordinary font matters too, if its cell may be struck through or in a symbol font.
    every_run = any(style.font or style.struck for style in cells)
    return XlsxStyles(cells, conditional, _rich_strings(package, every_run) if STRINGS in package else {})


def conditional_style(style: Any) -> Style:
    code = attributes(style.find("{*}numFmt")).get("formatCode", GENERAL)
    return _font(style.find("{*}font"))._replace(number_format=code)


def runs_of(string: Any) -> list[Run]:
    runs = [Run(unescaped(string.findtext("{*}t", "")))]
    for run in string.iterfind("{*}r"):
        text, font = unescaped(run.findtext("{*}t", "")), run.find("{*}rPr")
        runs.append(Run(text) if font is None else Run(text, _font(font).font or None, _font(font).struck))
    return runs


def _font(font: Any) -> Style:
    if font is None:
        return PLAIN
    name, strike = next(font.iterchildren("{*}name", "{*}rFont"), None), font.find("{*}strike")
    struck = strike is not None and strike.get("val") not in ("0", "false")
    return Style(attributes(name).get("val", ""), struck)


def _cell_style(xf: Any, fonts: list[Style], codes: dict[int, str]) -> Style:
    font, number = int(xf.get("fontId", 0)), int(xf.get("numFmtId", 0))
    code = codes.get(number) or BUILT_IN.get(number, GENERAL)
    if parsed(code).is_date and (number in codes or number not in EAST_ASIAN_DATES):
        code = GENERAL  # the library gives these as dates already, so they need no second look
    is_box = xf.find(".//{*}xfComplement") is not None  # Excel 365 uses this extension for check boxes only
    return (fonts[font] if font < len(fonts) else PLAIN)._replace(number_format=code, check_box=is_box)


def _rich_strings(package: Package, every_run: bool) -> dict[int, list[Run]]:
    strings, count = {}, 0
    with package.open(STRINGS) as stream:
        for piece in pieces(stream, b"si>"):
            if not count and (declared := _STRING_COUNT.search(piece[:2_000])) and int(declared[1]) > MOST_CELLS:
                raise ValueError("the library would reserve room for all these strings")
            items = _STRING.split(piece)[1:]
            for number, item in enumerate(items if b"<rPr" in piece else [], count):
                if b"<rPr" in item:
                    runs = runs_of(parse(b"<si" + item, recover=True))  # the last ends with </sst>
                    if every_run or not all(run.is_plain for run in runs):
                        strings[number] = runs
            count += len(items)
    return strings
