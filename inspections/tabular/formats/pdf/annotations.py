"""What lies over a page: form fields, comments, and marks made in a viewer."""

from typing import Any

from inspections.tabular.formats import marks
from inspections.tabular.formats.pdf.objects import entry, items, text
from inspections.tabular.formats.pdf.page import Box, Glyph, Matrix, Note, Page, Picture, placed

_HIDDEN = 0x02 | 0x20  # an annotation's flags
_PUSH_BUTTON = 1 << 16  # a field's flag
_DRAWN = ("Ink", "Line", "PolyLine", "Polygon", "Circle")
_DEEPEST_FIELD = 32


def add_annotations(page: Page, annotations: Any, matrix: Matrix) -> None:
    for annotation in items(annotations):
        kind = text(entry(annotation, "Subtype"))
        if kind in ("", "Link", "Popup") or (entry(annotation, "F") or 0) & _HIDDEN:
            continue
        box = placed(matrix, items(annotation["Rect"]))
        contents = text(annotation.get("Contents")).strip()
        if kind == "Widget":
            _write(page, box, _field_text(annotation))
        elif kind == "FreeText" and contents in marks.MARKS:
            _write(page, box, contents)
        elif contents:
            page.notes.append(Note(box.middle, contents))
        if kind == "StrikeOut":
            _strike(page, annotation, matrix)
        elif kind in _DRAWN or (kind == "Stamp" and max(box.width, box.height) <= marks.LARGEST_MARK):
            _write(page, box, marks.UNREAD)
        elif kind in ("Stamp", "FreeText"):
            page.pictures.append(Picture(box))


def _write(page: Page, box: Box, shown: str) -> None:
    if shown.strip():
        page.glyphs.append(Glyph.filling(box, shown.strip()))


def _inherited(widget: Any, key: str) -> Any:
    for _ in range(_DEEPEST_FIELD):
        if widget is None or (found := entry(widget, key)) is not None:
            return None if widget is None else found
        widget = entry(widget, "Parent")
    return None


def _field_text(widget: Any) -> str:
    kind, value = text(_inherited(widget, "FT")), _inherited(widget, "V")
    if kind == "Btn":
        if (_inherited(widget, "Ff") or 0) & _PUSH_BUTTON:
            return ""
        looks = entry(widget, "AP", "N")
        state = text(entry(widget, "AS") or value)
        # Radio buttons share a value; the one that has an appearance for that value is on.
        return marks.box(state not in ("", "Off") and (not isinstance(looks, dict) or state in looks))
    if kind == "Ch":
        labels = {text(pair[0]): text(pair[1]) for pair in items(_inherited(widget, "Opt")) if isinstance(pair, list)}
        return "\n".join(labels.get(text(chosen), text(chosen)) for chosen in items(value) or [value])
    return text(value)


def _strike(page: Page, annotation: Any, matrix: Matrix) -> None:
    corners = items(annotation.get("QuadPoints"))
    quads = [corners[at : at + 8] for at in range(0, len(corners) - 7, 8)]
    areas = [Box.around(zip(quad[::2], quad[1::2], strict=True)) for quad in quads] or [Box(*items(annotation["Rect"]))]
    boxes = [placed(matrix, area) for area in areas]
    for glyph in page.glyphs:
        glyph.struck |= any(box.holds(glyph.x, glyph.y) for box in boxes)
