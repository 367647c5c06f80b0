"""The item that each row of a list is about, from its section, name and clause cells."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from inspections.language.headings.meanings import attribute_named, split_clause
from inspections.language.matcher.clauses import clauses_in
from inspections.reader.executor.clauses import mended_cells
from inspections.reader.plan import Plan, Unread
from inspections.reader.records import LONGEST_FIELD, LONGEST_FINDING
from inspections.tabular.grid import Column, combined_codes, first_positions, last_marked

LONGEST_CLAUSE = 40


class Item(NamedTuple):
    """An item of a checklist. With no `text` it is a whole attribute; with no `attribute` either, it is no item."""

    text: str = ""
    clause: str = ""
    attribute: str = ""


def item_named(name: str, attribute: str = "", clause: str = "") -> Item:
    own_clause, text = split_clause(name)
    return Item(text[:LONGEST_FINDING], clause or own_clause, attribute)


def row_items(plan: Plan, meant_clauses: Mapping[str, str], unread: list[Unread]) -> tuple[list[Item], np.ndarray]:
    """The distinct items, and each row's index into them."""
    region, is_checklist = plan.region, bool(plan.of("result"))
    sections = plan.cells("section")
    names = plan.cells("item_name")
    if len(names) > 1 and np.sum([cells.filled for cells in names], axis=0).max() == 1:
        names = [Column.first_filled(names)]  # a form's tables, each with its own heading for the items
    if is_checklist and not region.has_merges:
        outer = sections + names[:-1] if names else sections[:-1]
        filled_down = [_filled_down(cells, plan.groups) for cells in outer]
        sections, names = (
            filled_down[: len(sections)] + sections[len(outer) :],
            filled_down[len(sections) :] + names[-1:],
        )
    clause = plan.one("clause")
    clauses = (
        mended_cells(region, clause, is_checklist, meant_clauses, unread)
        if clause
        else Column.repeated("", len(region))
    )
    codes = combined_codes([cells.codes for cells in (clauses, *sections, *names)])
    # Among many items, 随机资料 is just one item, and not the whole attribute of that name.
    are_items = bool(is_checklist and names) and plan.of("item_name")[-1].contents.share(attribute_named) < 0.3
    items = [
        _item([cells[at] for cells in sections], [cells[at] for cells in names], clauses[at], are_items)
        for at in first_positions(codes).tolist()
    ]
    distinct = {item: index for index, item in enumerate(dict.fromkeys(items))}
    return list(distinct), np.array([distinct[item] for item in items])[codes]


def _filled_down(cells: Column, groups: np.ndarray) -> Column:
    return cells.take(last_marked(cells.filled | (np.diff(groups, prepend=-1) != 0)))


def _item(sections: list[str], names: list[str], clause: str, is_item: bool) -> Item:
    clause = clause.strip("※*★ ")
    if len(clause) > LONGEST_FIELD or max(map(len, clauses_in(clause))) > LONGEST_CLAUSE:
        clause, names = "", [*names, clause]
    section = next(filter(attribute_named, [*sections, *names[: len(names) - is_item]]), "")
    attribute = attribute_named(section)
    own = [
        name for name in dict.fromkeys(names) if name not in ("", section) or (name and is_item and name == names[-1])
    ]
    if not own and not any(names):
        own = [section for section in sections[-1:] if section and not attribute_named(section)]
    if not own:
        is_whole = attribute and "." not in clause
        return Item(attribute=attribute) if is_whole else Item(clause, clause, attribute)
    parts = [split_clause(name) for name in own]
    text = " ".join(dict.fromkeys(name for _, name in parts))
    return Item(text[:LONGEST_FINDING], clause or next((found for found, _ in reversed(parts) if found), ""), attribute)
