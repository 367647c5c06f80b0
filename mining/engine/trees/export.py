"""A tree's drawn nodes as indented text and as an SVG picture."""

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from unicodedata import east_asian_width

from mining.engine.trees.rules import DrawnNode

# In pixels.
FONT_SIZE, ROW_HEIGHT, BOX_HEIGHT, PADDING = 13, 34, 24, 10


class Picture(str):
    """SVG text, which a notebook shows as a picture. The viewer supplies the fonts, so Chinese needs no set-up."""

    def _repr_svg_(self) -> str:
        return str(self)


def as_text(nodes: Sequence[DrawnNode]) -> str:
    """A line for each branch, such as `|   gap <= 1: P1 (12/12)`."""
    lines = [
        "|   " * (node.depth - 1) + str(node.condition) + (f": {_caption(node)}" if node.attribute is None else "")
        for node in nodes[1:]
    ]
    return "\n".join(lines) or _caption(nodes[0])


def as_svg(nodes: Sequence[DrawnNode]) -> Picture:
    """From left to right, with a row for each leaf, so that long labels never overlap."""
    rows, (starts, lefts) = _rows(nodes), _columns(nodes)
    ends: dict[int | None, tuple[float, float]] = {}
    shapes = []
    for node in nodes:
        caption, left, y = _caption(node), lefts[node.depth], (rows[node.node] + 0.5) * ROW_HEIGHT
        ends[node.node] = (left + _width(caption), y)
        if node.parent is not None:
            (from_x, from_y), start = ends[node.parent], starts[node.depth]
            shapes.append(f'<path d="M{from_x} {from_y}H{start}V{y}H{left}" fill="none" stroke="#777"/>')
            shapes.append(_text(_branch(node), start, y - 4))
        fill = "#dbe8f6" if node.attribute is not None else "#fff" if node.empty else "#eee"
        box = f'x="{left}" y="{y - BOX_HEIGHT / 2}" width="{_width(caption)}" height="{BOX_HEIGHT}"'
        shapes += [f'<rect {box} rx="4" fill="{fill}" stroke="#777"/>', _text(caption, left, y + 4)]
    width, height = max(x for x, _ in ends.values()) + PADDING, (max(rows.values()) + 1) * ROW_HEIGHT
    return Picture(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" font-size="{FONT_SIZE}"><rect width="100%" height="100%" fill="#fff"/>'
        f"{''.join(shapes)}</svg>"
    )


def _caption(node: DrawnNode) -> str:
    if node.attribute is not None:
        return node.attribute
    return "no training rows" if node.empty else node.outcome


def _branch(node: DrawnNode) -> str:
    """A branch's label. The box before it names the attribute, so a category can stand alone."""
    return (node.condition and node.condition.category) or str(node.condition)


def _rows(nodes: Sequence[DrawnNode]) -> dict[int, float]:
    """Each node's row in the picture. A test lies midway between its first and last branch."""
    leaves = [node.node for node in nodes if node.attribute is None]
    rows = {leaf: float(row) for row, leaf in enumerate(leaves)}
    branches: dict[int | None, list[float]] = defaultdict(list)
    for node in reversed(nodes):
        if below := branches[node.node]:
            rows[node.node] = (below[0] + below[-1]) / 2
        branches[node.parent].append(rows[node.node])
    return rows


def _columns(nodes: Sequence[DrawnNode]) -> tuple[list[int], list[int]]:
    """By depth, the x at which the branches' conditions start, and that at which the boxes do."""
    starts, lefts = [0], [PADDING]
    for depth in range(1, max(node.depth for node in nodes) + 1):
        tests = (node for node in nodes if node.depth == depth - 1 and node.attribute is not None)
        starts.append(lefts[-1] + max(_width(_caption(node)) for node in tests) + PADDING)
        lefts.append(starts[-1] + max(_width(_branch(node)) for node in nodes if node.depth == depth))
    return starts, lefts


def _width(text: str) -> int:
    """A generous guess, with padding: a Chinese character is square, and a Latin one narrower."""
    ems = sum(1 if east_asian_width(letter) in "WFA" else 0.75 if letter.isupper() else 0.62 for letter in text)
    return round(ems * FONT_SIZE) + 2 * PADDING


def _text(text: str, left: float, baseline: float) -> str:
    legible = "".join(letter if letter.isprintable() else " " for letter in text)  # XML forbids control characters
    return f'<text x="{left + PADDING}" y="{baseline}">{escape(legible)}</text>'
