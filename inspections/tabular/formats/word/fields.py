"""The text of fields that Word draws itself: form fields, overlaid characters and symbols."""

import re
from dataclasses import dataclass

from inspections.tabular.formats import marks
from inspections.tabular.formats.symbols import UNKNOWN, in_font
from inspections.tabular.formats.word.markup import VAL, Element, W, child, is_on, number

_SYMBOL = re.compile(r'\s*symbol\s+(0x[\da-f]{1,4}|\d{1,5})(?:.*?\\f\s*(?:"([^"]*)"|(\S+)))?', re.IGNORECASE)
_BUTTON = re.compile(r"\s*(?:macro|goto)button\s+\S+\s", re.IGNORECASE)
_EQUATION = re.compile(r"\s*eq\b", re.IGNORECASE)
_FORMAT_SWITCH = re.compile(r'\\\*\s*(?:"[^"]*"|\w+)')
_INNERMOST = re.compile(r"((?:\\[a-z]+\s*(?:-?\d+\s*)?)+)\(([^()]*)\)", re.IGNORECASE)
_LONGEST_EQUATION = 1_000
_SYNTAX = re.compile(r"\\[a-z]+\s*-?\d*|[(),;]", re.IGNORECASE)


@dataclass
class Field:
    """`code` is as typed and `drawn_code` as its fonts draw it, character for character."""

    form: Element | None = None
    code: str = ""
    drawn_code: str = ""
    in_code: bool = True
    replaced: bool = False

    def shown(self) -> str | None:
        """None if the field shows its saved result."""
        if (check_box := child(self.form, "checkBox")) is not None:
            state = child(check_box, "checked")
            return marks.box(is_on(child(check_box, "default") if state is None else state))
        if (choices := child(self.form, "ddList")) is not None:
            entries = [entry.get(VAL, "") for entry in choices.iterchildren(W + "listEntry")]
            chosen = number(choices, "result", default=number(choices, "default"))
            if not entries:
                return ""
            return entries[chosen] if 0 <= chosen < len(entries) else UNKNOWN
        if symbol := _SYMBOL.match(self.code):
            code = int(symbol[1], 16 if "x" in symbol[1].lower() else 10)
            return in_font(chr(code), symbol[2] or symbol[3] or "")
        if button := _BUTTON.match(self.code):
            return self.drawn_code[button.end() :].strip()
        if equation := _EQUATION.match(self.code):
            return _equation(self.code[equation.end() :], self.drawn_code[equation.end() :])
        return None

    @property
    def needs_result(self) -> bool:
        """Whether Word draws something here even if no result was saved."""
        return self.code.upper().split()[:1] in (["FORMCHECKBOX"], ["FORMDROPDOWN"], ["CONTROL"], ["HTMLCONTROL"])


def _equation(code: str, drawn: str) -> str:
    """Chinese Word ticks a box with "eq \\o\\ac(□,√)"."""
    if len(code) > _LONGEST_EQUATION:
        return UNKNOWN
    characters = list(drawn)
    for syntax in _SYNTAX.finditer(code):
        characters[syntax.start() : syntax.end()] = syntax[0]
    text, count = _FORMAT_SWITCH.sub("", "".join(characters)), 1
    while count:
        text, count = _INNERMOST.subn(_instruction, text)
    return UNKNOWN if "\\" in text else text.strip()


def _instruction(found: re.Match[str]) -> str:
    kind = found[1][1].lower()
    parts = [part.strip() for part in re.split("[,;]", found[2]) if part.strip()]
    if kind == "o" and len(parts) > 1:
        return (len(parts) == 2 and marks.overlaid(*parts)) or UNKNOWN.join(parts)
    if kind == "x":  # a border round its text
        return marks.overlaid(marks.UNCHECKED, "".join(parts) or marks.UNCHECKED) or "".join(parts)
    if kind == "f":
        return "/".join(parts)
    return " ".join(parts) if kind in "oasd" else UNKNOWN + " ".join(parts)
