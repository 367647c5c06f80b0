"""What is drawn on a page. Lengths are in points, from the top left corner."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

Point = tuple[float, float]
Matrix = tuple[float, float, float, float, float, float]

MIDDLE = 0.35  # how far a character's middle is above its baseline, as a share of its size
SLANTED = -1


class Scanned(Exception):
    """The page is a picture, with no text or only OCR text."""


class Unmapped(Exception):
    """The page has glyphs that do not say which characters they are."""


class Overprinted(Exception):
    """A table's text spills over its rows, so there is no telling which row it belongs to."""


class TooIntricate(Exception):
    """The page holds more than a report would."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Iterable[Point]) -> Self:
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def middle(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def corners(self) -> list[Point]:
        return [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def encloses(self, other: "Box") -> bool:
        return self.holds(other.left, other.top) and self.holds(other.right, other.bottom)

    def within(self, other: "Box") -> "Box":
        """The intersection. Its width or height is negative if the boxes do not meet."""
        return Box(max(self[0], other[0]), max(self[1], other[1]), min(self[2], other[2]), min(self[3], other[3]))

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)


@dataclass(slots=True, eq=False)
class Glyph:
    """`x` and `y` are its middle. `left`, `right` and `base` are measured with the page turned to make it upright.

    `turn` is in quarters, or `SLANTED`. `order` tells what was painted over what, and `run` which text it was set with.
    """

    text: str
    x: float
    y: float
    left: float
    right: float
    base: float
    size: float
    turn: int = 0
    order: int = 0
    run: int = -1
    clipped: bool = False
    struck: bool = False

    @classmethod
    def filling(cls, box: Box, text: str, size: float = 10) -> Self:
        x, y = box.middle
        return cls(text, x, y, box.left, box.right, y + MIDDLE * size, size)


class Shape(NamedTuple):
    """One subpath. `box` is clipped, and `points` are not. An `opaque` one hides what lies in its box."""

    points: list[Point]
    box: Box
    stroked: bool = True
    filled: bool = False
    curved: bool = False
    white: bool = False
    opaque: bool = False
    order: int = 0


class Picture(NamedTuple):
    box: Box
    opaque: bool = False
    order: int = 0


class Note(NamedTuple):
    at: Point
    text: str


@dataclass
class Page:
    box: Box
    glyphs: list[Glyph] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    watermarks: list[Glyph] = field(default_factory=list)
    invisible: int = 0  # the number of glyphs that are not visible


def moved(matrix: Matrix, x: float, y: float) -> Point:
    a, b, c, d, e, f = matrix
    return a * x + c * y + e, b * x + d * y + f


def placed(matrix: Matrix, rectangle: Sequence[float]) -> Box:
    return Box.around(moved(matrix, x, y) for x, y in Box(*rectangle).corners)


def is_rectangle(points: list[Point]) -> bool:
    if not 4 <= len(points) <= 6:
        return False
    sides = zip(points, [*points[1:], points[0]], strict=True)
    return all(abs(x0 - x1) < 0.1 or abs(y0 - y1) < 0.1 for (x0, y0), (x1, y1) in sides)
