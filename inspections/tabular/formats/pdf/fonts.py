"""The characters and widths of a font's codes."""

import unicodedata
from contextlib import suppress
from typing import Any

from pdfminer.encodingdb import name2unicode
from pdfminer.pdffont import PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFResourceManager

from inspections.tabular.formats.pdf.objects import entry, items, text
from inspections.tabular.formats.symbols import UNKNOWN, in_font, is_symbol_font

UNMAPPED = "\0"

# Where LibreOffice lacks a symbol font it draws with OpenSymbol, and keeps the code but not the font's name.
_OPEN_SYMBOL = {
    **dict.fromkeys("\uf06e\uf06f\uf06c\uf0a7\uf0a8\uf0d8\uf0fb\uf0fc\uf0fd\uf0fe", "Wingdings"),
    **dict.fromkeys("\uf04f\uf050\uf051\uf052\uf053\uf054\uf0a3", "Wingdings 2"),
    **dict.fromkeys("\uf0b4\uf0b7\uf0d6", "Symbol"),
}
_DINGBAT_NAMES = dict(zip(["a19", "a20", "a21", "a22", "a23", "a24", "a71", "a73", "a74"], "✓✓✗✗✗✗●■☐", strict=True))
# These radicals share a glyph with a character, and some programs give the radical's code.
_RADICALS = str.maketrans(
    "⺠⻄⻅⻆⻉⻋⻓⻔⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰", "民西见角贝车长门韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙"
)
_USUAL_WIDTH = 0.75
_SPACE_CODES = (3, 32)  # a TrueType font's glyph, and the character


class Font:
    def __init__(self, specification: dict[str, Any]) -> None:
        self._font = PDFResourceManager().get_font(None, specification)
        self._name = text(specification.get("BaseFont"))
        self._is_symbolic = is_symbol_font(self._name)
        self._is_simple = not self._font.is_multibyte()
        self._names = _glyph_names(specification)
        self._known: dict[int, tuple[str, float, bool]] = {}
        self.is_vertical = self._font.is_vertical()
        self.scale = 1.0
        if text(specification.get("Subtype")) == "Type3":  # its glyphs are drawn to any scale
            widest = max(map(self._font.char_width, range(256)))
            self.scale = 1.0 if 0.2 <= widest <= 2.5 or widest <= 0 else widest

    def glyphs(self, string: bytes) -> list[tuple[str, float, bool]]:
        """Each glyph's text, its width at size 1, and whether word spacing follows it."""
        codes = list(self._font.decode(string))
        if len(string) > 4 * len(codes):  # pdfminer passes over codes that its maps lack
            return [(UNMAPPED, 1, False)]
        for code in set(codes).difference(self._known):
            width = self._font.char_width(code) or (_USUAL_WIDTH if self._is_symbolic else 0.0)
            self._known[code] = (self._text(code), width, self._is_simple and code == 32)
        return [self._known[code] for code in codes]

    def _text(self, code: int) -> str:
        stated = ""
        with suppress(KeyError, ValueError):
            stated = characters.get_unichr(code) if (characters := getattr(self._font, "unicode_map", None)) else ""
        if self._is_symbolic:
            return self._symbol(code, stated)
        if not stated and code in self._names:
            stated = _named(self._names[code])
        elif not stated:
            with suppress(PDFUnicodeNotDefined, ValueError):
                stated = self._font.to_unichr(code)
        if "OpenSymbol" in self._name and stated in _OPEN_SYMBOL:
            return in_font(stated, _OPEN_SYMBOL[stated])
        if stated.isspace():
            return stated if stated == "\u3000" else " "
        if not stated or UNKNOWN in stated or any(unicodedata.category(part) in ("Cc", "Cs") for part in stated):
            return UNKNOWN if "OpenSymbol" in self._name else UNMAPPED
        return "".join(map(_ordinary, stated))

    def _symbol(self, code: int, stated: str) -> str:
        if not stated and code in self._names:
            stated = _DINGBAT_NAMES.get(self._names[code]) or _named(self._names[code]) or UNKNOWN
        elif not stated:
            return in_font(chr(code), self._name) if self._is_simple and code >= 32 else UNKNOWN
        if stated.isspace():  # some programs call any glyph that they cannot name a space
            return " " if code in _SPACE_CODES else UNKNOWN
        if "symbol" in self._name.lower() and stated in "×÷±°¬µ":  # these already are what the font draws
            return stated
        return "".join(map(_ordinary, in_font(stated, self._name))) if min(stated) >= " " else UNKNOWN


def _glyph_names(specification: dict[str, Any]) -> dict[int, str]:
    names, code = {}, 0
    for item in items(entry(specification, "Encoding", "Differences")):
        if isinstance(item, int):
            code = item
        else:
            names[code] = text(item)
            code += 1
    return names


def _named(name: str) -> str:
    with suppress(KeyError, ValueError):
        return name2unicode(name)
    return ""


def _ordinary(character: str) -> str:
    if "\u2e80" <= character <= "\u2fdf" or "\ufb00" <= character <= "\ufb06":  # radicals and ligatures
        return unicodedata.normalize("NFKC", character).translate(_RADICALS)
    if character == "\xad":  # a soft hyphen that is drawn
        return "-"
    return UNKNOWN if unicodedata.category(character) == "Co" else character
