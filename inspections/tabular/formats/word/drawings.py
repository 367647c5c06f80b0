"""The size and place of a picture, shape or text box, in either of Word's two notations."""

import re
from typing import NamedTuple

from inspections.tabular.formats.marks import LARGEST_MARK
from inspections.tabular.formats.word.markup import Element, W

_EMU = 12_700  # EMUs in a point
_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "px": 0.75, "": 0.75}
_LENGTH = re.compile(r"(-?\d*\.?\d+)(pt|in|cm|mm|px|)")
_FROM_TEXT = ("column", "character", "paragraph", "line", "text", "char")
_THINNEST = 2  # a rule or a spacer is thinner
_WIDEST_RING = 90  # drawn round a word to choose it
_FIRST_CHARACTER = 12  # how far the middle of a text box's first character is from its corner
_CELL_MARGIN = 6
_LINE = 24


class Frame(NamedTuple):
    """In points. `left` and `top` are from the anchoring paragraph, and None if they are measured from the page."""

    width: float
    height: float
    floating: bool = False
    left: float | None = 0
    top: float | None = 0

    @property
    def may_be_mark(self) -> bool:
        widest = _WIDEST_RING if self.floating else LARGEST_MARK
        return _THINNEST < self.width <= widest and _THINNEST < self.height <= LARGEST_MARK

    @property
    def may_strike_out(self) -> bool:
        """Whether it is a horizontal line through its paragraph's first line of text."""
        return self.floating and self.height <= _THINNEST < self.width and 3 < (self.top or 0) < 12

    def begins_within(self, cell_width: float) -> bool:
        """Whether its first character lies on the anchoring paragraph. `cell_width` is 0 if unknown."""
        if self.left is None or self.top is None:
            return False
        x = self.left + min(self.width / 2, _FIRST_CHARACTER) + _CELL_MARGIN
        y = self.top + min(self.height / 2, _FIRST_CHARACTER)
        return 0 <= x <= (cell_width or _WIDEST_RING) and 0 <= y <= _LINE


def is_control(drawing: Element) -> bool:
    """Whether it is an ActiveX control, an embedded file or ink."""
    return drawing.tag in (W + "object", W + "contentPart") or drawing.find(W + "control") is not None


def frame_of(drawing: Element) -> Frame:
    extent = drawing.find("*/{*}extent")
    if extent is None:
        return _old_frame(next((shape.get("style") for shape in drawing if shape.get("style")), ""))
    holder = extent.getparent()
    width, height = (int(extent.get(side, 0)) / _EMU for side in ("cx", "cy"))
    left, top = (_offset(holder.find("{*}position" + axis)) for axis in "HV")
    return Frame(width, height, holder.tag.endswith("}anchor"), left, top)


def _offset(position: Element | None) -> float | None:
    if position is None:
        return 0
    offset = position.findtext("{*}posOffset")
    return int(offset) / _EMU if offset and position.get("relativeFrom") in _FROM_TEXT else None


def _old_frame(style: str) -> Frame:
    rules = {key.strip(): text.strip() for key, _, text in (rule.partition(":") for rule in style.split(";"))}

    def length(key: str) -> float:
        found = _LENGTH.fullmatch(rules.get(key, ""))
        return float(found[1]) * _POINTS[found[2]] if found else 0

    left, top = (
        length(f"margin-{side}") if rules.get(f"mso-position-{axis}-relative", "text") in _FROM_TEXT else None
        for side, axis in (("left", "horizontal"), ("top", "vertical"))
    )
    return Frame(length("width"), length("height"), rules.get("position") == "absolute", left, top)
