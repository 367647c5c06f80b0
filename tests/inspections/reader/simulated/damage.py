"""Spoils a clean file as a slip of the hand would, and keeps its truth up to date."""

import random
from copy import deepcopy
from itertools import pairwise
from typing import NamedTuple

from .generator import SimulatedFile, generate
from .planter import overwrite, sheets_with_tables
from .sheets import Cell, Row

# None of these says how an item did.
SMUDGES = ["?", "待定", "TBC", "%s", "5.1", "1e999", "4.1E+19", "04/11/2020", "#REF!", "Item", "条款", "见附页", "□"]
# Without the date: beside a name, it would make a row that a person too might take for an inspection.
STRAYS = [*(text for text in SMUDGES if "/" not in text), "", "", "", "合计", "备注：", "Description", "编号", "同上"]


class Damaged(NamedTuple):
    file: SimulatedFile
    ways: list[str]
    smudged: list[tuple]  # each inspection and `Mark` that can no longer be read


def whole_rows(sheet):
    """The rows of records that share no merged cell with another."""
    return [
        row
        for row, below in pairwise([*sheet.rows, Row([])])
        if row.kind == "body" and row.text and not (row.struck or row.continues_merge or below.continues_merge)
    ]


def position_of(sheet, row):
    return next(n for n, each in enumerate(sheet.rows) if each is row)


def smudge_a_result(rng, sheet, damaged):
    if not (cells := [cell for row in sheet.rows if not row.struck for cell in row.cells if cell.states]):
        return None
    cell = rng.choice(cells)
    (inspection, mark), cell.states = cell.states, ()
    if mark not in inspection.stated.marks:  # its heading is spoilt
        return None
    inspection.stated.marks.remove(mark)
    damaged.smudged.append((inspection, mark))
    overwrite(cell, rng.choice([*SMUDGES, "", "", "", ""]))
    return f"{mark.names[0]!r} is {cell.text!r} for {mark.state}"


def add_a_stray_row(rng, sheet, damaged):
    if not (rows := whole_rows(sheet)):
        return None
    stray = Row([Cell(text) for text in rng.choices(STRAYS, k=rng.randint(1, 3))])
    stray.cells += [Cell() for _ in range(len(rows[0].cells) - len(stray.cells))]
    sheet.rows.insert(position_of(sheet, rng.choice(rows)) + 1, stray)
    return f"a stray row {stray.text!r}"


def repeat_a_row(rng, sheet, damaged):
    if not (rows := whole_rows(sheet)):
        return None
    row = rng.choice(rows)
    for cell in row.cells:
        cell.states = ()  # a smudge would leave the copy
    sheet.rows.insert(position_of(sheet, row), deepcopy(row))
    return f"{row.text[:30]!r} twice"


def shift_a_row(rng, sheet, damaged):
    if not (rows := whole_rows(sheet)):
        return None
    row = rng.choice(rows)
    row.cells.insert(0, Cell())
    return f"{row.text[:30]!r} a column to the right"


def smudge_a_heading(rng, sheet, damaged):
    cells = [cell for row in sheet.rows if row.kind == "header" for cell in row.cells if cell.text]
    if not cells:
        return None
    cell = rng.choice(cells)
    heading = cell.text
    overwrite(cell, rng.choice(["", "", "?", "#REF!", "Column1"]))
    for inspection in damaged.file.truth:
        # Its marks have lost their name, so that no finding can be told to be theirs.
        marks = inspection.stated.marks
        under = [mark for mark in marks if any(name.casefold() in heading.casefold() for name in mark.names)]
        marks[:] = [
            mark._replace(names=("",)) if mark in under else mark
            for mark in marks
            if mark.state in "PF" or mark not in under
        ]
    return f"the heading {heading!r} is {cell.text!r}"


WAYS = [smudge_a_result, smudge_a_result, add_a_stray_row, repeat_a_row, shift_a_row, smudge_a_heading]


def damage(seed):
    damaged, rng = Damaged(generate(seed, ordinary=True), [], []), random.Random(f"damage {seed}")
    count = rng.choice([1, 1, 1, 2])
    while len(damaged.ways) < count:
        if way := rng.choice(WAYS)(rng, rng.choice(sheets_with_tables(damaged.file)), damaged):
            damaged.ways.append(way)
    return damaged
