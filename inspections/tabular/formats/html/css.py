"""The few style properties that change what a page says, from inline styles and plain rules."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

Element = Any  # lxml has no types
Style = dict[str, str]

_ALIASES = {
    "text-decoration-line": "text-decoration",
    "list-style": "list-style-type",
    "background": "background-image",
}
_PROPERTIES = {"display", "visibility", "font-family", "white-space", "content", "mso-hide", *_ALIASES.values()}
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_FONT_SIZE = re.compile(r"[\d.](?:pt|px|em|rem|%)(?:\s*/\s*\S+)?\s+")
_COMPOUND = re.compile(r"([a-z][a-z\d]*|\*|)((?:[.#][\w-]+)*)")
_PSEUDO = re.compile(r"::?(before|after)$")
_ESCAPE = re.compile(r"\\([\da-fA-F]{1,5})\s?")
_ON_SCREEN = re.compile(r"@media\s+(screen|all)\s*(,.*)?")


class CssRule(NamedTuple):
    """`path` has the selectors of the element, then of its ancestors: sets such as {"td", ".xl65"}, or {">"}."""

    weight: tuple[int, ...]
    path: list[frozenset[str]]
    style: Style


class StyleSheet:
    def __init__(self, text: str) -> None:
        self._rules: dict[str, list[CssRule]] = {}
        self._plain: dict[tuple[str | None, ...], Style] = {}
        opened: list[str] = []
        for order, (before, brace) in enumerate(re.findall(r"([^{}]*)([{}]|\Z)", _COMMENT.sub("", text))):
            if brace == "{":
                opened.append(before.rpartition(";")[2].strip().lower())
            elif opened:
                selectors = opened.pop()
                if all(map(_ON_SCREEN.fullmatch, opened)) and (style := declarations(before)):
                    for selector in selectors.split(","):
                        self._add(selector.strip(), style, order)

    def _add(self, selector: str, style: Style, order: int) -> None:
        if pseudo := _PSEUDO.search(selector):
            selector = selector[: pseudo.start()]
            style = {pseudo[1]: _generated(style["content"])} if "content" in style else {}
        path = []
        for compound in reversed(selector.replace(">", " > ").split()):
            if compound != ">" and not _COMPOUND.fullmatch(compound):
                return
            path.append(frozenset(re.findall(r"[.#]?[\w-]+|>", compound)))
        if path:
            starts = [name[0] for names in path for name in names]
            weight = (starts.count("#"), starts.count("."), sum(map(str.isalpha, starts)), order)
            self._rules.setdefault(min(path[0], default="*"), []).append(CssRule(weight, path, style))

    def style_of(self, element: Element) -> Style:
        key = (element.tag, element.get("class"), element.get("id"), element.get("style"))
        if key in self._plain:
            return self._plain[key]
        rules = [rule for name in ("*", *_names(element)) for rule in self._rules.get(name, ())]
        matching = sorted((rule for rule in rules if _matches(element, rule.path)), key=lambda rule: rule.weight)
        style: Style = {}
        for source in (*(rule.style for rule in matching), declarations(key[3] or "")):
            style |= source
        style |= {name[1:]: text for name, text in style.items() if name[0] == "!"}
        if key[2] is None and all(len(rule.path) == 1 for rule in rules):  # independent of position, so cacheable
            self._plain[key] = style
        return style


@lru_cache(maxsize=4096)
def declarations(text: str) -> Style:
    """Parses "name: value; ...". A property marked !important gets "!" before its name."""
    style = {}
    for declaration in text.split(";"):
        name, _, setting = declaration.partition(":")
        name = name.strip().lower()
        setting, important, _ = setting.partition("!")
        if name == "font":
            name, setting = "font-family", _FONT_SIZE.split(setting)[-1]
        name = _ALIASES.get(name, name)
        if name in _PROPERTIES:
            style[important + name] = setting.strip() if name == "content" else setting.strip().lower()
    return style


def _generated(content: str) -> str:
    quoted = re.fullmatch(r"""(["'])(.*)\1""", content)
    if not quoted:
        return ""
    text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), quoted[2])
    return re.sub("[\ud800-\uf8ff]", "\ufffd", text)  # an icon font's private codes


def _names(element: Element) -> set[str]:
    names = {element.tag, *("." + name for name in element.get("class", "").lower().split())}
    return names | {"#" + element.get("id").lower()} if element.get("id") else names


def _matches(element: Element, path: list[frozenset[str]]) -> bool:
    if not path[0] <= _names(element):
        return False
    ancestors = element.iterancestors()
    direct = False
    for wanted in path[1:]:
        if ">" in wanted:
            direct = True
            continue
        for ancestor in ancestors:
            if wanted <= _names(ancestor):
                break
            if direct:
                return False
        else:
            return False
        direct = False
    return True
