"""A row such as 三、司机室 gives the section of the rows under it; others give their owner or date."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise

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
    is_item = _items_among(is_section, is_section & in_items & ~numbered, cells, plan)
    # A title in unknown words, such as 保险装置, at least ends the section above it.
    hints = cells.mapped(lambda text: _attribute_of(text, plan)).cells()
    is_unknown = _rows_where(lambda text: not _names_a_part(text, plan), cells, alone)
    other_section = alone & ((hints != "") | is_unknown) & (hints != hints[last_marked(is_section)])
    heads = (
        ((is_section | other_section) & ~is_item)
        | outside_items
        | numbered
        | (np.diff(region.form_of, prepend=-1) != 0)
    )
    sections = Column.of(cells.texts.tolist(), np.where(alone & ~is_item, cells.codes, 0)[last_marked(heads)])
    add_column(plan, "", sections, "section")
    return (is_section & ~is_item) | numbered


def _items_among(titles: np.ndarray, doubtful: np.ndarray, cells: Column, plan: Plan) -> np.ndarray:
    """Marks the `doubtful` titles that are items with no result, such as 随机资料 above 吊钩 and 钢丝绳."""
    matcher, forms = plan.roles[0].contents.vocabulary.matcher, plan.region.form_of

    @cache
    def home_of(name: str, section: str) -> str:
        found = (matcher.match(name, attribute=hint, stated=True) for hint in (section, ""))
        return next((each.attribute for each in found if each.item), "")

    texts, names = cells.cells(), plan.cells("item_name")[-1].cells()
    starts = np.diff(forms, prepend=-1) != 0
    form = starts.cumsum()
    titles_in_form = np.bincount(form, titles)[form]
    is_item, above = np.zeros_like(titles), ""
    for row, end in pairwise([*np.flatnonzero(titles | starts), len(titles)]):
        section = attribute_named(texts[row]) if titles[row] else ""
        above = "" if starts[row] else above
        if doubtful[row]:
            homes = [home for name in names[row + 1 : end] if (home := home_of(name, section))]
            if titles_in_form[row] == 1:
                is_item[row] = not starts[row] or 2 * homes.count(section) < len(homes)
            else:  # it repeats the section above, or that section goes on below it
                goes_on = above in homes if above else bool(homes) and not starts[row]
                is_item[row] = section == above or (goes_on and section not in homes)
        above = above if is_item[row] else section
    return is_item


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
