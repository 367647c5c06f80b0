"""A row such as 三、司机室 gives the section of the rows under it; others give their owner or date."""

from collections.abc import Callable

import numpy as np

from inspections.language.catalogue import Rank
from inspections.language.headings.meanings import attribute_hinted, attribute_named, split_clause
from inspections.language.headings.patterns import DATE_LABEL, FIRM, OWNER_LABEL
from inspections.reader.plan import Plan, Role
from inspections.reader.planning.column_contents import ColumnContents
from inspections.reader.region import Region, RegionColumn
from inspections.tabular.dates import is_date
from inspections.tabular.grid import Column, last_marked
from inspections.tabular.tables import Heading
from inspections.tabular.text import caseless


def section_rows(plan: Plan, alone: np.ndarray) -> np.ndarray:
    """Rows such as "三、司机室" across a checklist. Each becomes the section of the items down to the next."""
    region = plan.region
    if not alone.any() or not plan.of("item_name") or plan.of("section"):
        return np.zeros_like(alone)
    cells = first_cells(region)
    if not (alone := alone & ~_is_beside_next(cells)).any():
        return alone
    is_section = _rows_where(attribute_named, cells, alone)
    if not is_section.any():
        return is_section
    names = plan.cells("item_name")[-1]
    if not alone.all() and names.take(~alone).each(attribute_named).mean() > 0.7:
        return np.zeros_like(alone)  # the attributes are the items, and these have no result
    in_items = np.any([names.filled for names in plan.cells("item_name")], axis=0)
    outside_items = alone & ~in_items & ~cells.each(str.isdigit)
    numbered = alone & cells.each(lambda text: text[1:2] == "、")
    # A title in unknown words, such as 保险装置, at least ends the section above it.
    hints = cells.mapped(lambda text: _attribute_of(text, plan)).cells()
    is_unknown = _rows_where(lambda text: not _names_a_part(text, plan), cells, alone)
    other_section = alone & ((hints != "") | is_unknown) & (hints != hints[last_marked(is_section)])
    heads = is_section | other_section | outside_items | numbered | (np.diff(region.form_of, prepend=-1) != 0)
    sections = Column.of(cells.texts.tolist(), np.where(alone, cells.codes, 0)[last_marked(heads)])
    add_column(plan, "", sections, "section")
    return is_section | numbered


def owner_and_date_rows(plan: Plan, alone: np.ndarray) -> np.ndarray:
    """Turns subtitle rows with a date or owner into a column, if the table starts with one and lacks that column."""
    found = np.zeros_like(alone)
    if not alone[0]:
        return found
    cells = first_cells(plan.region)
    if not plan.of("date") and (found := _rows_where(is_date, cells, alone))[0]:
        add_column(plan, DATE_LABEL, cells.take(last_marked(found)).compact(), "date")
    elif plan.local_numbers and (found := _rows_where(_is_firm, cells, alone))[0]:
        add_column(plan, OWNER_LABEL, cells.take(last_marked(found)).compact(), "owner")
        for each in plan.local_numbers:
            each.field = "internal_no"
    return found & found[0]


def _is_beside_next(cells: Column) -> np.ndarray:
    """Marks clauses as deep as the next. "1.2 随机资料" is an item above "2.1 标志", but a section above "1.2.1"."""
    depths = cells.compact().each(lambda text: split_clause(text)[0].count("."), int)
    return (depths > 0) & (depths == np.append(depths[1:], 0))


def _attribute_of(title: str, plan: Plan) -> str:
    matcher = plan.roles[0].contents.vocabulary.matcher
    hint = "" if _names_a_part(title, plan) else attribute_hinted(title)
    return hint or matcher.match(title, stated=True).attribute


def _names_a_part(text: str, plan: Plan) -> bool:
    words = plan.roles[0].contents.vocabulary.matcher.words(text)
    return any(word.thing and word.thing.rank > Rank.PLACE for word in words)


def _is_firm(text: str) -> bool:
    return bool(FIRM.fullmatch(caseless(text)))


def first_cells(region: Region) -> Column:
    return Column.first_filled([column.cells for column in region.columns if not column.is_label])


def _rows_where(fits: Callable[[str], object], cells: Column, rows: np.ndarray) -> np.ndarray:
    return rows & cells.take(np.flatnonzero(rows)).compact().each(fits)[rows.cumsum() - 1]


def add_column(plan: Plan, label: str, cells: Column, field: str, rank: int = 0) -> None:
    column = RegionColumn(Heading("", label), cells, key=label)
    plan.add(Role(column, ColumnContents(cells, plan.roles[0].contents.vocabulary), field, rank))
