"""How a run of text looks, given its own formatting and the styles above it."""

import re
from typing import NamedTuple

from inspections.tabular.formats.numerals import raised
from inspections.tabular.formats.symbols import in_font, is_symbol_font
from inspections.tabular.formats.word.markup import VAL, Element, W, child, is_on, value

_SWITCHES = {W + name: name for name in ("strike", "dstrike", "vanish")}
_FONT_SLOTS = ("ascii", "hAnsi", "eastAsia", "cs")
_PRIVATE = re.compile("[\uf020-\uf0ff]")

Format = dict[str, str | bool]


class RunStyle(NamedTuple):
    """Word picks one of a run's fonts for each character. Here a font is "" unless it is a symbol font."""

    struck: bool
    hidden: bool
    ascii_font: str
    latin_font: str
    any_font: str
    east_asian: bool
    is_raised: bool

    def shown(self, text: str) -> str:
        """The text as it is drawn, character for character."""
        if not self.any_font:
            text = raised(text) if self.is_raised else text
            return text if text.isascii() else in_font(text, "")
        return "".join(in_font(character, self._font_of(character)) for character in text)

    def _font_of(self, character: str) -> str:
        if character.isascii():
            return self.ascii_font
        if _PRIVATE.match(character):
            return self.any_font
        return "" if self.east_asian and character in "×÷°±" else self.latin_font


class WordStyles:
    def __init__(self, part: Element | None) -> None:
        styles = [] if part is None else part.findall(W + "style")
        self._styles = {style.get(W + "styleId"): style for style in styles}
        self._defaults = _format_of(child(part, "docDefaults", "rPrDefault", "rPr"))
        usual = (s for s in styles if s.get(W + "type") == "paragraph" and s.get(W + "default") in ("1", "true", "on"))
        self.usual = next((style.get(W + "styleId") for style in usual), "")
        self._looks: dict[tuple[object, ...], RunStyle] = {}

    def lineage(self, name: str) -> list[Element]:
        """A style, then those that it is based on."""
        found: dict[str, Element] = {}
        while name in self._styles and name not in found:
            found[name] = self._styles[name]
            name = value(found[name], "basedOn")
        return list(found.values())

    def look(self, properties: Element | None, paragraph_style: str = "", table_style: str = "") -> RunStyle:
        own = _format_of(properties)
        key = (table_style, paragraph_style, *own.items())
        if key not in self._looks:
            self._looks[key] = self._look(own, [table_style, paragraph_style or self.usual, str(own.get("style", ""))])
        return self._looks[key]

    def _look(self, own: Format, styles: list[str]) -> RunStyle:
        whole = dict(self._defaults)
        for name in styles:
            level: Format = {}
            for style in reversed(self.lineage(name)):
                level |= _format_of(child(style, "rPr"))
            for toggle in {"strike", "vanish"} & level.keys():  # set in two kinds of style, these cancel out
                level[toggle] = level[toggle] != whole.get(toggle, False)
            whole |= level
        whole |= own
        fonts = [font if is_symbol_font(font := str(whole.get(slot, ""))) else "" for slot in _FONT_SLOTS]
        return RunStyle(
            struck=bool(whole.get("strike") or whole.get("dstrike")),
            hidden=bool(whole.get("vanish")),
            ascii_font=fonts[0],
            latin_font=fonts[1] or fonts[0],
            any_font=fonts[1] or next(filter(None, fonts), ""),
            east_asian=whole.get("hint") == "eastAsia" and not fonts[2],
            is_raised=whole.get("height") == "superscript",
        )


def symbol_of(element: Element) -> str:
    """The character that was put in with Insert Symbol."""
    return in_font(chr(int(element.get(W + "char", "FFFD"), 16)), element.get(W + "font", ""))


def _format_of(properties: Element | None) -> Format:
    found: Format = {}
    for element in () if properties is None else properties:
        tag = element.tag
        if tag in _SWITCHES:
            found[_SWITCHES[tag]] = is_on(element)
        elif tag == W + "rStyle":
            found["style"] = element.get(VAL, "")
        elif tag == W + "vertAlign":
            found["height"] = element.get(VAL, "")
        elif tag == W + "rFonts":
            for slot in (*_FONT_SLOTS, "hint"):
                if font := element.get(f"{W}{slot}Theme") or element.get(W + slot):
                    found[slot] = font
    return found
