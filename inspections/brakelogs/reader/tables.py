"""Find a log's tables in a file, with the units that stand above or below their headings."""

import re
from dataclasses import replace

from inspections.brakelogs.channels import channel
from inspections.brakelogs.reader.headings import TAG, VALUE, read_heading, tall_role
from inspections.brakelogs.reader.struck_cells import with_merged_marks
from inspections.tabular.formats.files import read_grids
from inspections.tabular.grid import Grid
from inspections.tabular.tables import GridTable, Heading, find_table, row_text
from inspections.tabular.text import caseless
from inspections.tabular.units import unit_named

_UNIT_WORD = re.compile(r"((eng(ineering)?\.? ?)?units?|eu|(工程|计量)?单位):?")
_FOR_ALL = re.compile(r"(?:单位|\bunits?)\s*:\s*([^\s,;)]+)")


def tables_in(name: str, data: bytes, encoding: str) -> dict[str, GridTable]:
    """The file's tables, keyed by sheet name."""
    tables = {}
    for grid in read_grids(name, data, encoding=encoding, numeric=True):
        table = find_table(with_merged_marks(grid), _is_heading) if len(grid) and not grid.hidden else None
        if table and len(table.body) and len((table := _with_units(table, grid)).body):
            tables["/".join(filter(None, [grid.file.removeprefix(name).lstrip("/"), grid.sheet]))] = table
    return tables


def looks_like_a_log(table: GridTable) -> bool:
    is_tall = {TAG, VALUE} <= {tall_role(heading.text) for heading in table.headings}
    return is_tall or any(map(_unit_of, table.headings))


def title_of(table: GridTable) -> list[str]:
    return [row_text(table.title, position) for position in range(len(table.title))]


def _is_heading(text: str) -> bool:
    meaning = read_heading(text)
    return bool(meaning.key) or meaning.doubtful or tall_role(text) in {TAG, VALUE}


def _unit_of(heading: Heading) -> str:
    """The unit in which the heading's channel is stored, or "" if it names no channel."""
    return channel(read_heading(heading.text).key).unit


def _bare(cell: str) -> str:
    return "" if _UNIT_WORD.fullmatch(caseless(cell)) else cell.strip("()[]（）【】-—/ ")


def _are_units(row: list[str]) -> bool:
    cells = list(filter(None, map(_bare, row)))
    known = sum(bool(unit_named(cell)) for cell in cells)
    is_named = any(_UNIT_WORD.fullmatch(caseless(cell)) for cell in row[:1])
    return known > 0 and (is_named or known * 2 >= len(cells))


def _with_units(table: GridTable, grid: Grid) -> GridTable:
    """Finds a row of units that `find_table` missed: it knows only everyday units, and only below the headings."""
    if any(heading.unit for heading in table.headings):
        return table
    below = table.body.row(0)
    if _are_units(below) and not any(re.fullmatch(r"[-+\d.,:/ ]*\d[-+\d.,:/ ]*", cell) for cell in below):
        headings = [each._replace(unit=_bare(cell)) for each, cell in zip(table.headings, below, strict=True)]
        return replace(table, headings=headings, body=table.body.take(slice(1, None)))
    above = grid.take(slice(grid.rows.searchsorted(table.header_rows[-1]))).unmerged()
    for position in reversed(range(len(above))):
        if _are_units(row := above.row(position)):
            headings = [
                each._replace(unit=_bare(cell), sections=tuple(text for text in each.sections if text not in row))
                for each, cell in zip(table.headings, row, strict=True)
            ]
            skipped = [each for each in table.skipped if each.row != above.rows[position]]
            return replace(table, headings=headings, skipped=skipped)
    return _with_title_units(table)


def _with_title_units(table: GridTable) -> GridTable:
    """Applies a title's 单位：μm to the channels of that dimension that have no unit of their own."""
    units = {
        unit.base: unit
        for text in title_of(table)
        for word in _FOR_ALL.findall(caseless(text))
        if (unit := unit_named(word))
    }
    headings = [
        each._replace(unit=units[_unit_of(each)].symbol)
        if _unit_of(each) in units and not read_heading(each.text).unit
        else each
        for each in table.headings
    ]
    return replace(table, headings=headings)
