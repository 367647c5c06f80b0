"""Follows a page's drawing operators, and notes each glyph, shape and picture where it lands."""

import math
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any

from pdfminer.pdftypes import resolve1
from pdfminer.utils import mult_matrix

from inspections.tabular import limits
from inspections.tabular.formats.pdf.fonts import UNMAPPED, Font
from inspections.tabular.formats.pdf.objects import entry, items, text
from inspections.tabular.formats.pdf.operators import operators
from inspections.tabular.formats.pdf.page import (
    MIDDLE,
    SLANTED,
    Box,
    Glyph,
    Page,
    Picture,
    Point,
    Shape,
    TooIntricate,
    Unmapped,
    is_rectangle,
    moved,
    placed,
)

MOST_GLYPHS = 2_000_000
MOST_ON_A_PAGE = 200_000  # glyphs, shapes and pictures

_IDENTITY = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)
_NO_INK = (3, 7)  # text rendering modes that draw nothing
_WHITE, _PALE = 0.97, 0.6
_WATERMARK_SIZE = 28
_MOST_TILT = 0.1  # of a quarter turn
_WIDEST_SPACING = 0.3  # between the letters of a word, as a share of their size
_FORM_COST = 200  # charged against `bytes_left` for each use of a form, however short
_BLACK = 0.0


class FileResources:
    """What all pages of a file share: fonts, hidden layers, and the limits on bytes and glyphs that are left."""

    def __init__(self, catalogue: dict[str, Any]) -> None:
        self.hidden_layers = items(entry(catalogue, "OCProperties", "D", "OFF"))
        self.bytes_left = limits.LARGEST_DOCUMENT
        self.glyphs_left = MOST_GLYPHS
        self._fonts: dict[int, tuple[Any, Font]] = {}

    def font(self, specification: dict[str, Any]) -> Font:
        if id(specification) not in self._fonts:
            self._fonts[id(specification)] = specification, Font(specification)
        return self._fonts[id(specification)][1]

    def is_hidden(self, layer: Any) -> bool:
        layers = items(entry(layer, "OCGs")) or [entry(layer, "OCGs") or layer]
        return all(any(layer is hidden for hidden in self.hidden_layers) for layer in layers)


@dataclass
class GraphicsState:
    matrix: Any
    clip: Box
    clip_is_exact: bool = True
    fill: float | None = _BLACK  # lightness from 0 to 1, or None for a pattern or spot colour
    stroke: float | None = _BLACK
    fill_is_spot: bool = False
    stroke_is_spot: bool = False
    alpha: float = 1
    blends: bool = False
    shows_through: bool = False  # the enclosing form is transparent
    font: Font | None = None
    size: float = 0
    letter_space: float = 0
    word_space: float = 0
    stretch: float = 100
    leading: float = 0
    rise: float = 0
    rendering: float = 0

    @property
    def is_opaque(self) -> bool:
        return self.alpha >= 1 and not (self.blends or self.shows_through)


class Painter:
    """Draws one content stream. A form inside it gets a painter of its own."""

    def __init__(
        self, page: Page, shared: FileResources, resources: Any, state: GraphicsState, tags: tuple[str, ...] = ()
    ) -> None:
        self._page, self._shared, self._resources, self._state = page, shared, resources, state
        self._saved: list[GraphicsState] = []
        self._tags = list(tags)  # of the marked content that is open
        self._path: list[list[Point]] = []
        self._curved: set[int] = set()
        self._clips = False
        self._line: Any = _IDENTITY
        self._along = 0.0  # from the start of the line
        self._run = 0

    def draw(self, content: bytes) -> None:
        self._shared.bytes_left -= len(content) + _FORM_COST
        if self._shared.bytes_left < 0:
            raise TooIntricate
        actions = self._actions()
        for operator, operands in operators(content):
            if action := actions.get(operator):
                action(*operands)

    def _actions(self) -> dict[bytes, Callable[..., None]]:
        settings = {b"Tc": "letter_space", b"Tw": "word_space", b"Tz": "stretch", b"TL": "leading"}
        settings |= {b"Ts": "rise", b"Tr": "rendering"}
        return {
            **{operator: partial(self._set, name) for operator, name in settings.items()},
            **dict.fromkeys([b"g", b"rg", b"k"], partial(self._colour, "fill", True)),
            **dict.fromkeys([b"G", b"RG", b"K"], partial(self._colour, "stroke", True)),
            **dict.fromkeys([b"sc", b"scn"], partial(self._colour, "fill", False)),
            **dict.fromkeys([b"SC", b"SCN"], partial(self._colour, "stroke", False)),
            **dict.fromkeys([b"c", b"v", b"y"], self._curve),
            **dict.fromkeys([b"W", b"W*"], self._clip),
            **dict.fromkeys([b"f", b"F", b"f*"], partial(self._paint, False, True)),
            **dict.fromkeys([b"B", b"B*", b"b", b"b*"], partial(self._paint, True, True)),
            **dict.fromkeys([b"BMC", b"BDC"], self._open_tag),
            b"EMC": self._close_tag,
            b"cs": partial(self._colour_space, "fill"),
            b"CS": partial(self._colour_space, "stroke"),
            b"S": partial(self._paint, True, False),
            b"s": partial(self._paint, True, False, close=True),
            b"n": partial(self._paint, False, False),
            b"q": self._save,
            b"Q": self._restore,
            b"cm": self._transform,
            b"gs": self._set_named,
            b"m": self._move,
            b"l": self._line_to,
            b"h": self._close,
            b"re": self._rectangle,
            b"Do": self._draw_named,
            b"ID": lambda *_: self._picture(opaque=False),
            b"BT": self._begin_text,
            b"Tf": self._set_font,
            b"Tm": self._set_line,
            b"Td": self._next_line,
            b"TD": self._next_line_and_leading,
            b"T*": self._line_below,
            b"Tj": lambda string: self._show([string]),
            b"TJ": self._show,
            b"'": self._show_below,
            b'"': self._show_below,
        }

    def _set(self, name: str, value: float) -> None:
        setattr(self._state, name, value)

    def _save(self) -> None:
        self._saved.append(copy(self._state))

    def _restore(self) -> None:
        if self._saved:
            self._state = self._saved.pop()

    def _transform(self, *matrix: Any) -> None:
        self._state.matrix = mult_matrix(matrix, self._state.matrix)

    def _set_named(self, name: str) -> None:
        settings = entry(self._resources, "ExtGState", name)
        if (alpha := entry(settings, "ca")) is not None:
            self._state.alpha = alpha
        if (mode := entry(settings, "BM")) is not None:
            self._state.blends = text(mode) not in ("Normal", "Compatible")
        if isinstance(entry(settings, "SMask"), dict):
            self._state.shows_through = True

    def _colour_space(self, paint: str, name: str) -> None:
        space = items(entry(self._resources, "ColorSpace", name))
        setattr(
            self._state, f"{paint}_is_spot", bool(space) and text(space[0]) not in ("ICCBased", "CalRGB", "CalGray")
        )
        setattr(self._state, paint, _BLACK)

    def _colour(self, paint: str, is_plain: bool, *parts: Any) -> None:
        if is_plain:
            setattr(self._state, f"{paint}_is_spot", False)
        if getattr(self._state, f"{paint}_is_spot") or isinstance(parts[-1], str):
            setattr(self._state, paint, None)
        else:
            setattr(self._state, paint, 1 - max(parts) if len(parts) == 4 else min(parts))

    def _open_tag(self, tag: str, properties: Any = ()) -> None:
        if tag == "OC" and self._shared.is_hidden(entry(self._resources, "Properties", str(properties))):
            tag = "hidden"
        self._tags.append("watermark" if isinstance(properties, list) and "Watermark" in properties else tag)

    def _close_tag(self) -> None:
        del self._tags[-1:]

    def _next_order(self) -> int:
        page = self._page
        order = len(page.glyphs) + len(page.shapes) + len(page.pictures) + len(page.watermarks)
        if order > MOST_ON_A_PAGE:
            raise TooIntricate
        return order

    def _move(self, x: float, y: float) -> None:
        self._path.append([moved(self._state.matrix, x, y)])

    def _line_to(self, x: float, y: float) -> None:
        if self._path:
            self._path[-1].append(moved(self._state.matrix, x, y))

    def _curve(self, *numbers: float) -> None:
        self._curved.add(len(self._path) - 1)
        for x, y in zip(numbers[::2], numbers[1::2], strict=True):
            self._line_to(x, y)

    def _close(self) -> None:
        if self._path and self._path[-1][-1] != self._path[-1][0]:
            self._path[-1].append(self._path[-1][0])

    def _rectangle(self, x: float, y: float, width: float, height: float) -> None:
        corners = [moved(self._state.matrix, *corner) for corner in Box(x, y, x + width, y + height).corners]
        self._path.append([*corners, corners[0]])

    def _clip(self) -> None:
        self._clips = True

    def _paint(self, stroked: bool, filled: bool, close: bool = False) -> None:
        if close:
            self._close()
        state = self._state
        parts = [(points, at in self._curved) for at, points in enumerate(self._path) if len(points) > 1]
        is_plain = len(parts) == 1 and not parts[0][1] and is_rectangle(parts[0][0])
        if (stroked or filled) and "hidden" not in self._tags and "watermark" not in self._tags:
            white = ((state.fill if filled else state.stroke) or _BLACK) >= _WHITE
            opaque = filled and is_plain and state.is_opaque and state.clip_is_exact and state.fill is not None
            if filled and not stroked and _is_outline(parts):
                parts, stroked, filled = parts[:1], True, False
            for points, curved in parts:
                box = Box.around(points).within(state.clip)
                if box.width >= -1 and box.height >= -1:  # a line's width may reach into the clip
                    self._page.shapes.append(
                        Shape(points, box, stroked, filled, curved, white, opaque, self._next_order())
                    )
        if self._clips and parts:
            state.clip = state.clip.within(Box.around(point for points, _ in parts for point in points))
            state.clip_is_exact &= is_plain
        self._path, self._curved, self._clips = [], set(), False

    def _draw_named(self, name: str) -> None:
        stream, state = resolve1(entry(self._resources, "XObject")[name]), self._state
        if "hidden" in self._tags or self._shared.is_hidden(entry(stream, "OC")):
            return
        if text(stream["Subtype"]) == "Image":
            self._picture(opaque=not any(entry(stream, key) for key in ("SMask", "Mask", "ImageMask", "SMaskInData")))
            return
        inner = copy(state)
        inner.matrix = mult_matrix(tuple(items(stream.get("Matrix"))) or _IDENTITY, state.matrix)
        inner.clip = state.clip.within(placed(inner.matrix, items(stream["BBox"])))
        inner.shows_through = not state.is_opaque
        resources = entry(stream, "Resources") or self._resources
        Painter(self._page, self._shared, resources, inner, tuple(self._tags)).draw(stream.get_data())

    def _picture(self, opaque: bool) -> None:
        box = placed(self._state.matrix, (0, 0, 1, 1)).within(self._state.clip)
        if box.area and "hidden" not in self._tags and "watermark" not in self._tags:
            self._page.pictures.append(Picture(box, opaque and self._state.is_opaque, self._next_order()))

    def _begin_text(self) -> None:
        self._set_line(*_IDENTITY)
        self._run = self._next_order()

    def _set_font(self, name: str, size: float) -> None:
        self._state.font = self._shared.font(entry(self._resources, "Font", name))
        self._state.size = size

    def _set_line(self, *matrix: float) -> None:
        self._line, self._along = matrix, 0.0

    def _next_line(self, x: float, y: float) -> None:
        self._set_line(*self._line[:4], *moved(self._line, x, y))

    def _next_line_and_leading(self, x: float, y: float) -> None:
        self._state.leading = -y
        self._next_line(x, y)

    def _line_below(self) -> None:
        self._next_line(0, -self._state.leading)

    def _show_below(self, *operands: Any) -> None:
        if len(operands) == 3:
            self._state.word_space, self._state.letter_space = operands[:2]
        self._line_below()
        self._show([operands[-1]])

    def _show(self, parts: list[Any]) -> None:
        state = self._state
        if state.font is None:
            raise ValueError("text without a font")
        stretch = 1 if state.font.is_vertical else state.stretch / 100
        spacing = state.letter_space if abs(state.letter_space) < _WIDEST_SPACING * abs(state.size) else 0
        spans: list[tuple[str, float, float]] = []
        for part in parts:
            if not isinstance(part, bytes):
                self._along -= part / 1000 * state.size * stretch
                continue
            if len(part) > 4 * MOST_ON_A_PAGE:
                raise TooIntricate
            for character, width, is_space in state.font.glyphs(part):
                spans.append((character, self._along, self._along + (width * state.size + spacing) * stretch))
                self._along += (width * state.size + state.letter_space + is_space * state.word_space) * stretch
        self._shared.glyphs_left -= len(spans)
        if self._shared.glyphs_left < 0:
            raise TooIntricate
        if state.rendering in _NO_INK or (state.alpha == 0 and state.rendering == 0):
            self._page.invisible += len(spans)
        elif "hidden" not in self._tags:
            self._set_glyphs(spans, state.font)

    def _set_glyphs(self, spans: list[tuple[str, float, float]], font: Font) -> None:
        """`spans` hold each glyph's text, and where it begins and ends along the line."""
        state, page = self._state, self._page
        a, b, c, d, e, f = mult_matrix(self._line, state.matrix)
        length = math.hypot(a, b)
        if not length or not state.size:
            return
        size = abs(state.size * font.scale * (a * d - b * c)) / length
        quarters = math.atan2(-b, a) / (math.pi / 2) + (2 if state.size < 0 else 0)
        turn = round(quarters) % 4 if abs(quarters - round(quarters)) < _MOST_TILT else SLANTED
        is_faint = not state.is_opaque or _PALE < (state.fill or _BLACK) < _WHITE
        is_watermark = "watermark" in self._tags or (is_faint and size >= _WATERMARK_SIZE)
        lift = state.rise + math.copysign(MIDDLE * size * length / (abs(a * d - b * c) or 1), state.size)
        order, clip = self._next_order(), state.clip
        for character, start, end in spans:
            along, half = (start + end) / 2, abs(end - start) * length / 2
            x, y = (
                (c * along + e, d * along + f)
                if font.is_vertical
                else (a * along + c * lift + e, b * along + d * lift + f)
            )
            clipped = not clip.holds(x, y)
            if clipped:
                # Text clipped by a cell still belongs to it. Text clipped by the page belongs on another page.
                if not 0 < clip.area < page.box.area / 3:
                    continue
                inside = clip.grown(-min(1.5, clip.width / 2, clip.height / 2))
                x = x if clip.left <= x <= clip.right else min(max(x, inside.left), inside.right)
                if not clip.left < x < clip.right or x in (inside.left, inside.right):
                    half = 0.0
            across, down = (x, y) if turn <= 0 else ((-y, x), (-x, -y), (y, -x))[turn - 1]
            if clipped:
                y = min(max(y, inside.top), inside.bottom)
            if character == UNMAPPED:
                raise Unmapped
            glyph = Glyph(
                character,
                x,
                y,
                across - half,
                across + half,
                down + MIDDLE * size,
                size,
                turn,
                order,
                self._run,
                clipped,
            )
            (page.watermarks if is_watermark else page.glyphs).append(glyph)


def _is_outline(parts: list[tuple[list[Point], bool]]) -> bool:
    """Whether a filled path is a thin ring, which looks like a stroked outline."""
    if len(parts) != 2:
        return False
    first, second = (Box.around(points) for points, _ in parts)
    return min(first.width, first.height) > 5 and all(
        abs(one - other) < 3 for one, other in zip(first, second, strict=True)
    )
