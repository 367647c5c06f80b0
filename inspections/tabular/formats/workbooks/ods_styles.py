"""The styles of an ods file, with its number formats written as Excel's."""

import re
from collections.abc import Iterator
from typing import Any

from inspections.tabular.formats.workbooks.markup import attributes, local_name
from inspections.tabular.formats.workbooks.number_formats import GENERAL
from inspections.tabular.formats.workbooks.styles import Run, Style

_FORMATS = [f"{{*}}{kind}-style" for kind in ("number", "percentage", "currency", "text", "date", "time", "boolean")]
_PIXELS = {"cm": 96 / 2.54, "mm": 96 / 25.4, "in": 96, "pt": 96 / 72, "pc": 16, "px": 1}
# If a style sets either property of a pair, it overrides both of its parent's.
_FONT, _STRIKE = ("font-name", "font-family"), ("text-line-through-style", "text-line-through-type")
_DEEPEST = 20  # a style may name itself as its parent


def pixels(length: str) -> float:
    return float(length[:-2]) * _PIXELS[length[-2:]] if length[-2:] in _PIXELS else 0


class OdsStyles:
    def __init__(self, numeric: bool) -> None:
        self._numeric = numeric
        self._styles: dict[tuple[str, str], dict[str, str]] = {}
        self._formats: dict[str, Any] = {}
        self._fonts: dict[str, str] = {}
        self._cells: dict[str, Style] = {}

    def add(self, root: Any) -> None:
        for font in map(attributes, root.iter("{*}font-face")):
            self._fonts[font.get("name", "")] = font.get("font-family", "")
        for style in root.iter("{*}style"):
            stated = attributes(style)
            own = {name: value for part in style for name, value in attributes(part).items()}
            applied = [attributes(rule).get("apply-style-name", "") for rule in style.iterfind("{*}map")]
            key = (stated.get("family", ""), stated.get("name", ""))
            self._styles[key] = own | stated | ({"conditional": "\n".join(applied)} if applied else {})
        for style in root.iter(*_FORMATS):
            self._formats[attributes(style).get("name", "")] = style

    def properties(self, family: str, name: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for _ in range(_DEEPEST):
            own = self._styles.get((family, name), {})
            overruled = {key for pair in (_FONT, _STRIKE) if found.keys() & pair for key in pair}
            found = {key: value for key, value in own.items() if key not in overruled} | found
            if not (name := own.get("parent-style-name", "")):
                break
        return found

    def of_cell(self, name: str) -> Style:
        if name not in self._cells:
            stated = self.properties("table-cell", name)
            _, font, struck = self._font(stated)
            code = self._code(stated.get("data-style-name", ""))
            self._cells[name] = Style(font or "", bool(struck), code).reduced(self._numeric)
        return self._cells[name]

    def of_span(self, name: str, outer: Run) -> Run:
        _, font, struck = self._font(self.properties("text", name))
        return Run("", outer.font if font is None else font, outer.struck if struck is None else struck)

    def changes_meaning(self, shown_name: str) -> bool:
        """Whether the style with this display or stored name strikes through, hides or replaces a cell's text."""
        named = (name for (_, name), own in self._styles.items() if shown_name in (name, own.get("display-name")))
        return any(self.of_cell(name).changes_meaning for name in named)

    def conditional(self) -> set[str]:
        """The cell styles that carry a condition which changes a cell's meaning."""
        rules = ((name, own["conditional"]) for (_, name), own in self._styles.items() if "conditional" in own)
        return {name for name, applied in rules if any(map(self.changes_meaning, applied.split("\n")))}

    def _font(self, stated: dict[str, str]) -> Run:
        font = stated.get("font-name")
        lines = [stated[key] for key in _STRIKE if key in stated]
        font = stated.get("font-family") if font is None else self._fonts.get(font) or font
        return Run("", font and font.partition(",")[0].strip("'\" "), "none" not in lines if lines else None)

    def _code(self, name: str) -> str:
        if (style := self._formats.get(name)) is None:
            return GENERAL
        if local_name(style) == "boolean-style":
            return '"TRUE";"TRUE";"FALSE"'
        sections = [
            f"[{re.sub(r'^[^<=>!]*', '', rule.get('condition', '')).replace('!=', '<>')}]"
            + "".join(_tokens(self._formats.get(rule.get("apply-style-name", ""))))
            for rule in map(attributes, style.iterfind("{*}map"))
        ]
        own = "".join(_tokens(style))
        if local_name(style) != "text-style":
            return ";".join([*sections, own, "@"])
        return own if own == "@" and not sections else ";".join([*sections, *[GENERAL] * (3 - len(sections)), own])


def _tokens(style: Any) -> Iterator[str]:
    if style is None or local_name(style) == "boolean-style":
        yield GENERAL
    elif local_name(style) in ("date-style", "time-style"):
        yield "yyyy"
    else:
        for part in style:
            kind = local_name(part)
            if kind == "number":
                yield _number(part)
            elif kind in ("text", "currency-symbol"):
                is_scale = local_name(style) == "percentage-style"
                yield "".join(sign if sign == "%" and is_scale else "\\" + sign for sign in part.text or "")
            else:
                yield {"text-content": "@", "scientific-number": GENERAL, "fraction": GENERAL}.get(kind, "")


def _number(part: Any) -> str:
    stated = attributes(part)
    inserted = {int(attributes(text)["position"]): text.text or "" for text in part.iterfind("{*}embedded-text")}
    whole = min(int(stated.get("min-integer-digits", 1)), 30)
    if "decimal-places" not in stated and whole <= 1 and not inserted:
        return GENERAL
    code = ""
    for position in range(min(max(whole - 1, *inserted, 0), 30), -1, -1):  # counted leftwards from the point
        code += ("0" if position < whole else "#") + "".join("\\" + sign for sign in inserted.get(position, ""))
    places = int(stated.get("min-decimal-places", stated.get("decimal-places", 0)))
    places = 0 if "decimal-replacement" in stated and "min-decimal-places" not in stated else min(places, 30)
    thousands = (len(stated.get("display-factor", "1").partition(".")[0]) - 1) // 3
    return code + ("." + "0" * places if places else "") + "," * thousands
