"""Check boxes, ticks and crosses that are drawn with lines, and glyphs that are laid over each other."""

from itertools import pairwise

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from inspections.tabular.formats import marks
from inspections.tabular.formats.pdf.borders import LARGEST_BOX, MOST_RULES
from inspections.tabular.formats.pdf.page import Box, Glyph, Page, Picture, Point, Shape, TooIntricate, is_rectangle

_SMALLEST_BOX = 5.5
_WIDEST_RING = 90  # drawn round a word to choose it


def add_drawn_marks(page: Page, shapes: list[Shape]) -> None:
    """Each group of small shapes, and each small picture, becomes a glyph. Larger shapes count as pictures."""
    small = [shape for shape in shapes if _is_small(shape.box)]
    for shape in shapes:
        if _is_small(shape.box) or (shape.white and not (shape.filled and shape.stroked)):
            continue
        if (
            shape.curved
            and shape.stroked
            and shape.box.width <= _WIDEST_RING
            and shape.box.height <= 1.5 * marks.LARGEST_MARK
        ):
            page.glyphs.append(Glyph.filling(shape.box, marks.UNREAD))
        else:
            page.pictures.append(Picture(shape.box))
    for picture in page.pictures:
        if _is_small(picture.box) and min(picture.box.width, picture.box.height) > 3:
            page.glyphs.append(Glyph.filling(picture.box, marks.UNREAD))
    for members in touching(np.array([shape.box for shape in small]).reshape(-1, 4), 0.1):
        group = [small[at] for at in members]
        box = Box.around(corner for shape in group for corner in shape.box.corners)
        if not _is_small(box):
            page.pictures.append(Picture(box))
        elif (mark := _mark(group, box)) and not (mark == "■" and _is_shading(box, page.glyphs)):
            page.glyphs.append(Glyph.filling(box, mark))
    _combine(page)


def touching(boxes: np.ndarray, reach: float) -> list[list[int]]:
    """Groups the boxes that touch, and returns each group's indexes."""
    if len(boxes) > MOST_RULES:
        raise TooIntricate
    if not len(boxes):
        return []
    left, top, right, bottom = boxes.T
    meets = (left[:, None] <= right + reach) & (top[:, None] <= bottom + reach)
    count, labels = connected_components(coo_array(meets & meets.T), directed=False)
    groups: list[list[int]] = [[] for _ in range(count)]
    for at, label in enumerate(labels.tolist()):
        groups[label].append(at)
    return groups


def _is_small(box: Box) -> bool:
    return max(box.width, box.height) <= marks.LARGEST_MARK


def _is_shading(box: Box, glyphs: list[Glyph]) -> bool:
    return any(box.holds(glyph.x, glyph.y) for glyph in glyphs)


def _mark(group: list[Shape], box: Box) -> str:
    """The character that these shapes make together, or "" if they are not a mark."""
    if all(shape.white and not (shape.filled and shape.stroked) for shape in group):
        return ""
    if max(box.width, box.height) < _SMALLEST_BOX:
        return "•"
    frames = [shape for shape in group if _is_frame(shape, box)]
    inner = [shape for shape in group if shape not in frames]
    strokes = _strokes(inner)
    if not frames:
        return (
            "" if all(is_rectangle(shape.points) and not shape.stroked for shape in group) else strokes or marks.UNREAD
        )
    if strokes:
        return marks.CHECKED if strokes == "✓" else marks.CROSSED
    if not inner:
        is_solid = frames[-1].filled and not frames[-1].white and not frames[-1].stroked
        if frames[-1].filled and not frames[-1].white and not is_solid:
            return marks.UNREAD
        return ("●" if frames[-1].curved else "■") if is_solid else marks.UNCHECKED
    is_dot = len(inner) == 1 and inner[0].filled and not inner[0].white and _is_frame(inner[0], inner[0].box)
    return marks.CHECKED if is_dot else marks.UNREAD  # a radio button that is on


def _is_frame(shape: Shape, whole: Box) -> bool:
    """Whether it is a square or a circle, about as large as the whole mark."""
    box = shape.box
    if not 0.8 < box.width / (box.height or 1) < 1.25 or box.width > LARGEST_BOX + 2 or box.width < 0.7 * whole.width:
        return False
    if not shape.curved:
        return is_rectangle(shape.points)
    inside = box.grown(-0.17 * box.width)
    return len(shape.points) >= 9 and not any(inside.holds(*point) for point in shape.points)


def _strokes(shapes: list[Shape]) -> str:
    """✓ or ✗ if the shapes are its two strokes, and otherwise ""."""
    if any(shape.curved or not shape.stroked for shape in shapes):
        return ""
    lines = sorted(sorted(pair) for shape in shapes for pair in pairwise(shape.points) if pair[0] != pair[1])
    if len(lines) != 2:
        return ""
    falling, rising = sorted(lines, key=lambda line: line[0][1] - line[1][1])
    if not (falling[0][1] < falling[1][1] and rising[0][1] > rising[1][1]):
        return ""
    if _apart(falling[1], rising[0]) < 1.2:
        return "✓"
    middles = [Box.around(line).middle for line in lines]
    return "✗" if _apart(*middles) < 1.5 else ""


def _apart(first: Point, second: Point) -> float:
    return max(abs(first[0] - second[0]), abs(first[1] - second[1]))


def _combine(page: Page) -> None:
    """Merges a tick that is drawn over a box into one glyph, ☑."""
    boxes = [glyph for glyph in page.glyphs if glyph.text in marks.BOXES or glyph.text in marks.CIRCLES]
    if not boxes:
        return
    x, y = np.array([(glyph.x, glyph.y) for glyph in page.glyphs]).T
    used: set[Glyph] = set()
    for box in boxes:
        over = (np.abs(x - box.x) < 0.45 * (box.right - box.left)) & (np.abs(y - box.y) < 0.6 * box.size)
        for glyph in (page.glyphs[at] for at in np.flatnonzero(over).tolist()):
            if glyph is not box and used.isdisjoint((box, glyph)) and (both := marks.overlaid(box.text, glyph.text)):
                box.text = both
                used.add(glyph)
    page.glyphs = [glyph for glyph in page.glyphs if glyph not in used]
