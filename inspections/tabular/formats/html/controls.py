"""What a form control, picture or icon shows."""

import re

from inspections.tabular.formats import marks
from inspections.tabular.formats.html.css import Element

CONTROLS = frozenset({"input", "select", "textarea", "object", "embed", "iframe", "canvas", "svg"})

_NOT_DATA = ("hidden", "button", "submit", "reset", "image", "file", "password")
_ICON = re.compile(r"icon|\bfa-|\bbi-|check|radio|tick|cross", re.IGNORECASE)
_FILE_NAME = re.compile(r"\.(png|gif|jpe?g|svg|bmp|webp)$", re.IGNORECASE)
_SPACER_PIXELS = 2
_PIXELS_TO_A_POINT = 4 / 3


def control_text(element: Element) -> str:
    if element.tag == "textarea":
        return "".join(element.itertext())
    if element.tag == "select":
        options = list(element.iter("option"))
        chosen = [option for option in options if option.get("selected") is not None]
        if element.get("multiple") is None:
            chosen = chosen[-1:] or options[:1]
        # An option with an empty value is the prompt to choose one.
        texts = [option.get("label") or "".join(option.itertext()) for option in chosen if option.get("value") != ""]
        return "\n".join(" ".join(text.split()) for text in texts)
    if element.tag != "input":
        return marks.UNREAD
    kind = element.get("type", "").strip().lower()
    if kind in ("checkbox", "radio"):
        return marks.box(element.get("checked") is not None)
    return "" if kind in _NOT_DATA else element.get("value", "")


def picture_text(image: Element) -> str | None:
    """A picture's alt text, `UNREAD` if it is small enough to be a tick, "" for a spacer, or else None."""
    description = image.get("alt", "").strip()
    if description and not _FILE_NAME.search(description):
        return description
    sizes = [int(size[:6]) for side in ("width", "height") if (size := image.get(side, "")).isdecimal()]
    if sizes and min(sizes) <= _SPACER_PIXELS:
        return ""
    is_small = (
        max(sizes) <= marks.LARGEST_MARK * _PIXELS_TO_A_POINT if sizes else _ICON.search(image.get("src", "")[:200])
    )
    return marks.UNREAD if is_small else None


def is_icon(element: Element) -> bool:
    """Whether it is an empty element that a style sheet elsewhere would draw as a sign."""
    if element.tag not in ("i", "span") or len(element) or (element.text or "").strip():
        return False
    return bool(_ICON.search(element.get("class", "")))
