"""The XML of workbooks, read by local names, since their writers differ in prefixes and namespaces."""

import re
from typing import Any

from lxml import etree

from inspections.tabular.grid import Merge

LAST_ROW, LAST_COLUMN = 1_048_576, 16_383
WHOLE_SHEET = Merge(1, 0, LAST_ROW, LAST_COLUMN)

_REFERENCE = re.compile(r"\$?([A-Za-z]{0,3})\$?(\d{0,7})")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


def parse(xml: bytes, **options: Any) -> Any:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True, **options))
    if root is None:
        raise ValueError("no XML")
    return root


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def attributes(element: Any) -> dict[str, str]:
    """An element's attributes by their local names, or {} for None."""
    return {} if element is None else {name.rpartition("}")[2]: value for name, value in element.items()}


def is_on(value: str | None) -> bool:
    return value in ("1", "true")


def unescaped(text: str) -> str:
    """Office writes a control character as _x000D_."""
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text).encode(errors="replace").decode()


def place(reference: str) -> tuple[int, int]:
    """B12 gives (12, 1). A missing row is 0, and a missing column -1."""
    if not (match := _REFERENCE.fullmatch(reference)):
        raise ValueError("not a reference")
    letters = reversed(match[1])
    return int(match[2] or 0), sum((ord(letter) & 31) * 26**power for power, letter in enumerate(letters)) - 1


def area(reference: str) -> Merge:
    """Parses a range such as A1:C4, B2, A:C or 2:5."""
    first, _, last = reference.partition(":")
    (top, left), (bottom, right) = place(first), place(last or first)
    return Merge(top or 1, max(left, 0), bottom or LAST_ROW, LAST_COLUMN if right < 0 else right)
