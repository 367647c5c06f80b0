"""Sorts a page's horizontal (`level`) and vertical (`upright`) lines into borders, strikes and underlines."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inspections.tabular.formats.pdf.page import Glyph, Overprinted, Shape, TooIntricate, is_rectangle

NEAR = 2.0  # lines as close as this are one line, or meet
THICKEST = 3.2
LARGEST_BOX = 18  # a check box's side
MOST_RULES = 4_000

_SHORTEST = 4
_MOST_CROSSED = 12  # characters that borders may run through; a seal has a few
_WIDEST_BREAK = 3.0  # in a dashed line
_STRIKE_BAND = 0.22  # either side of a character's middle, as a share of its size


class Rule(NamedTuple):
    """A line. `at` is the y of a horizontal one, or the x of a vertical one."""

    at: float
    start: float
    end: float


def rules_of(shapes: list[Shape], glyphs: list[Glyph]) -> tuple[list[Rule], list[Rule], list[Shape]]:
    """The horizontal borders, the vertical ones, and the other shapes. Also marks struck-through glyphs."""
    level: list[Rule] = []
    upright: list[Rule] = []
    squares: list[Shape] = []
    others: list[Shape] = []
    for shape in shapes:
        box = shape.box
        if _is_rule(shape):
            if shape.white and max(box.width, box.height) < LARGEST_BOX:
                continue
            x, y = box.middle
            if box.height <= THICKEST:
                level.append(Rule(y, box.left, box.right))
            if box.width <= THICKEST:
                upright.append(Rule(x, box.top, box.bottom))
        elif max(box.width, box.height) <= LARGEST_BOX:
            (squares if shape.stroked and is_rectangle(shape.points) else others).append(shape)
        elif shape.stroked and _is_square_cornered(shape):
            _add_sides(shape, level, upright)
        elif not is_rectangle(shape.points) and not _is_square_cornered(shape):  # what is left is shading
            others.append(shape)
    posts = upright + [Rule(x, square.box.top, square.box.bottom) for square in squares for x in square.box[::2]]
    sides = np.array(posts, float).reshape(-1, 3)
    if len(squares) > MOST_RULES:
        raise TooIntricate
    for square in squares:
        if _abuts(square, sides):
            _add_sides(square, level, upright)
        else:
            others.append(square)
    upright = _joined(upright)
    level = _joined(_without_text_lines(_joined(level, near=0.3, widest_break=0.6), upright, glyphs))
    if len(level) + len(upright) > MOST_RULES:
        raise TooIntricate
    return level, upright, others


def positions(values: Iterable[float], near: float = NEAR) -> list[float]:
    """Clusters nearby values, and returns the middle one of each cluster, in order."""
    clusters: list[list[float]] = []
    for value in sorted(values):
        if clusters and value - clusters[-1][-1] <= near and value - clusters[-1][0] <= 2 * near:
            clusters[-1].append(value)
        else:
            clusters.append([value])
    return [cluster[len(cluster) // 2] for cluster in clusters]


def _is_rule(shape: Shape) -> bool:
    """Whether the shape is a horizontal or vertical line, and not the short slanting stroke of a tick."""
    thickness, length = sorted((shape.box.width, shape.box.height))
    return thickness <= THICKEST and (length >= LARGEST_BOX or thickness < 1 or (shape.filled and not shape.curved))


def _is_square_cornered(shape: Shape) -> bool:
    """Whether it is made of horizontal and vertical lines, with at most slightly rounded corners."""
    steps = [(abs(x0 - x1), abs(y0 - y1)) for (x0, y0), (x1, y1) in pairwise(shape.points)]
    slanted = sum(max(step) for step in steps if min(step) > 0.5)
    return slanted <= (0.1 if shape.curved else 0) * sum(map(max, steps))


def _add_sides(shape: Shape, level: list[Rule], upright: list[Rule]) -> None:
    box = shape.box.grown(1)
    points = [*shape.box.corners, shape.box.corners[0]] if shape.curved else shape.points
    for (x0, y0), (x1, y1) in pairwise(points):
        if abs(y0 - y1) <= 0.5 and box.top <= y0 <= box.bottom:
            level.append(Rule(y0, max(min(x0, x1), shape.box.left), min(max(x0, x1), shape.box.right)))
        elif abs(x0 - x1) <= 0.5 and box.left <= x0 <= box.right:
            upright.append(Rule(x0, max(min(y0, y1), shape.box.top), min(max(y0, y1), shape.box.bottom)))


def _abuts(square: Shape, sides: np.ndarray) -> bool:
    """Whether a small square shares a side with a neighbour, and so is a table's cell and not a check box."""
    at, start, end = sides.T
    box = square.box
    at = at[(start < box.middle[1]) & (box.middle[1] < end)]
    before, left, right, after = (
        (np.abs(at - x) < 0.3).sum() for x in (box.left - box.width, box.left, box.right, box.right + box.width)
    )
    return bool(left != right or (left > 1 and before + after))  # a box that is drawn twice has no neighbours


def _joined(rules: list[Rule], near: float = NEAR, widest_break: float = _WIDEST_BREAK) -> list[Rule]:
    if not rules:
        return []
    places = np.array(positions((rule.at for rule in rules), near))
    nearest = places[np.searchsorted((places[1:] + places[:-1]) / 2, [rule.at for rule in rules])].tolist()
    joined: list[Rule] = []
    for at, start, end in sorted((at, rule.start, rule.end) for at, rule in zip(nearest, rules, strict=True)):
        if joined and joined[-1].at == at and start - joined[-1].end <= widest_break:
            joined[-1] = Rule(at, joined[-1].start, max(end, joined[-1].end))
        else:
            joined.append(Rule(at, start, end))
    return [rule for rule in joined if rule.end - rule.start >= _SHORTEST or widest_break < _WIDEST_BREAK]


def _without_text_lines(level: list[Rule], upright: list[Rule], glyphs: list[Glyph]) -> list[Rule]:
    inked = sorted((g for g in glyphs if not (g.turn or g.clipped or g.text.isspace())), key=lambda glyph: glyph.y)
    if not inked:
        return level
    x, y, left, right, size = np.array([(g.x, g.y, g.left, g.right, g.size) for g in inked]).T
    posts = np.array(upright).reshape(-1, 3)
    reach = float(size.max())
    borders, crossed = [], 0
    for rule in level:
        close = slice(*np.searchsorted(y, [rule.at - reach, rule.at + reach]))
        below = (rule.at - y[close]) / size[close]
        along = (rule.start <= x[close]) & (x[close] <= rule.end)
        struck = close.start + np.flatnonzero(along & (np.abs(below) <= _STRIKE_BAND))
        underlined = close.start + np.flatnonzero(along & (below > _STRIKE_BAND) & (below < 0.65))
        if len(struck) and (_fits(rule, left[struck], right[struck]) or not _ends_on_borders(rule, posts)):
            for at in struck.tolist():
                inked[at].struck = True
        elif not (
            len(underlined) and _fits(rule, left[underlined], right[underlined]) and not _ends_on_borders(rule, posts)
        ):
            borders.append(rule)
            crossed += len(struck)
    if crossed > _MOST_CROSSED:
        raise Overprinted
    return borders


def _fits(rule: Rule, lefts: np.ndarray, rights: np.ndarray) -> bool:
    return bool(abs(rule.start - lefts.min()) < 0.7 and abs(rule.end - rights.max()) < 0.7)


def _ends_on_borders(rule: Rule, posts: np.ndarray) -> bool:
    """Whether both ends of a horizontal line lie on vertical borders."""
    at = posts[(posts[:, 1] - NEAR <= rule.at) & (rule.at <= posts[:, 2] + NEAR), 0]
    return all((np.abs(at - end) < 0.8).any() for end in (rule.start, rule.end))
