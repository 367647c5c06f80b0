"""Reads the columns kept for grouping, such as inspector and district, with a value for each inspection."""

import numpy as np
import pandas as pd

from inspections.language.group_values import group_named, team_named, team_of
from inspections.language.headings.groupings import INSPECTOR, usual_grouping
from inspections.reader.plan import Plan, Role
from inspections.reader.planning.kept_columns import column_kept
from inspections.tabular.grid import Column, combined_codes, first_positions

# In these columns a number is part of the value, and not a phone number to strip.
_HAVE_FIGURES = ("model", "duty_class")


def read_groups(plan: Plan) -> dict[str, Column]:
    """By their names in `Records`, the kept columns, with a value for each row."""
    columns: dict[str, list[Column]] = {}
    for role in (*plan.roles, *plan.side_labels):
        if name := column_kept(plan, role):
            columns.setdefault(name, []).append(_values(role, name))
    return {name: _teams(cells) if name == INSPECTOR else Column.first_filled(cells) for name, cells in columns.items()}


def per_inspection(name: str, cells: Column, owners: np.ndarray, count: int) -> Column:
    """One value for each of `count` inspections: the first in its rows or, for inspectors, all the names."""
    rows = np.flatnonzero(cells.filled)[::-1]
    codes = np.zeros(count, np.int64)
    codes[owners[rows]] = cells.codes[rows]
    others = rows[cells.codes[rows] != codes[owners[rows]]]
    if name != INSPECTOR or not len(others):
        return Column(codes, cells.texts)
    pairs = pd.DataFrame({"owner": owners[others], "team": cells.take(others).cells()}).drop_duplicates()
    joined = pairs.groupby("owner")["team"].agg(list)
    teams = [team_of([cells.texts[codes[owner]], *more]) for owner, more in zip(joined.index, joined, strict=True)]
    codes[joined.index] = len(cells.texts) + np.arange(len(teams))
    return Column.of([*cells.texts, *teams], codes)


def _values(role: Role, name: str) -> Column:
    cells = role.column.cells.compact()
    if name == INSPECTOR:
        return cells.mapped(team_named)
    # Phone numbers are stripped only under a known heading. A column that the user chose is kept as it is.
    meaning = usual_grouping(role.heading)
    return cells.mapped(lambda text: group_named(text, without_contacts=meaning not in ("", *_HAVE_FIGURES)))


def _teams(columns: list[Column]) -> Column:
    if len(columns) == 1:
        return columns[0]
    codes = combined_codes([cells.codes for cells in columns])
    firsts = first_positions(codes)
    return Column.of(list(map(team_of, zip(*(cells.take(firsts).cells() for cells in columns), strict=True))), codes)
