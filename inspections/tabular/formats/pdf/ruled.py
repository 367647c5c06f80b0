"""The cells that a page's borders enclose."""

from bisect import bisect
from dataclasses import dataclass, field

import numpy as np

from inspections.tabular.formats.pdf.borders import NEAR, Rule, positions
from inspections.tabular.formats.pdf.lines import Line
from inspections.tabular.formats.pdf.page import Box, Glyph, TooIntricate

_MOST_SQUARES = 250_000
_OPEN_SIDE = 6  # how far borders must overrun the last crossing one to make an extra row or column


@dataclass(eq=False)
class RuledCell:
    box: Box
    down: int = 1
    glyphs: list[Glyph] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    carried: list[Line] = field(default_factory=list)  # the rest of its text, from the next page
    comments: tuple[str, ...] = ()
    pictured: bool = False
    inner: list["RuledTable"] = field(default_factory=list)


class RuledTable:
    """`rows` list the cells that begin in each. A table that runs over pages is one of these on each."""

    def __init__(self, level: list[Rule], upright: list[Rule]) -> None:
        self.xs, self._ys = _edges(upright, level), _edges(level, upright)
        if len(self.xs) * len(self._ys) > _MOST_SQUARES:
            raise TooIntricate
        self.box = Box(self.xs[0], self._ys[0], self.xs[-1], self._ys[-1])
        self.padding = 0.0
        self.rows: list[list[RuledCell]] = []
        self._cell_at: dict[tuple[int, int], RuledCell] = {}
        floors, walls = _drawn(level, self._ys, self.xs), _drawn(upright, self.xs, self._ys).T
        for row in range(len(self._ys) - 1):
            starts = (column for column in range(len(self.xs) - 1) if (row, column) not in self._cell_at)
            self.rows.append([self._add_cell(row, column, floors, walls) for column in starts])

    @property
    def cells(self) -> list[RuledCell]:
        return [cell for row in self.rows for cell in row]

    def cell_at(self, x: float, y: float) -> RuledCell | None:
        return self._cell_at.get((bisect(self._ys, y) - 1, bisect(self.xs, x) - 1))

    def _add_cell(self, top: int, left: int, floors: np.ndarray, walls: np.ndarray) -> RuledCell:
        right, bottom = left + 1, top + 1
        while right < len(self.xs) - 1 and not walls[top, right] and (top, right) not in self._cell_at:
            right += 1
        while bottom < len(self._ys) - 1 and not floors[bottom, left:right].any():
            # A cell extends downwards only while its left and right borders stay the same.
            if walls[bottom, left + 1 : right].any() or any(
                walls[bottom, at] != walls[top, at] for at in (left, right)
            ):
                break
            bottom += 1
        cell = RuledCell(Box(self.xs[left], self._ys[top], self.xs[right], self._ys[bottom]), bottom - top)
        self._cell_at.update({(row, column): cell for row in range(top, bottom) for column in range(left, right)})
        return cell


def _edges(rules: list[Rule], across: list[Rule]) -> list[float]:
    edges = positions((rule.at for rule in rules), 1.5 * NEAR)  # a double border is one edge
    starts, ends = sorted(rule.start for rule in across), sorted(rule.end for rule in across)
    second = min(1, len(across) - 1)  # a single overrunning line makes no cell
    first, last = starts[second], ends[-1 - second]
    if first < edges[0] - _OPEN_SIDE:
        edges.insert(0, first)
    if last > edges[-1] + _OPEN_SIDE:
        edges.append(last)
    return edges


def _drawn(rules: list[Rule], edges: list[float], across: list[float]) -> np.ndarray:
    """For each edge, and each stretch between the edges across it, whether a border runs there."""
    drawn = np.zeros((len(edges), len(across) - 1), bool)
    places, starts, ends = np.array(edges), np.array(across[:-1]), np.array(across[1:])
    for rule in rules:
        covered = np.minimum(ends, rule.end) - np.maximum(starts, rule.start)
        drawn[np.abs(places - rule.at).argmin()] |= covered >= 0.6 * (ends - starts)
    return drawn
