"""The numbers and bullets that Word puts before the paragraphs of a list."""

import re

from inspections.tabular.formats.numerals import numeral
from inspections.tabular.formats.symbols import UNKNOWN
from inspections.tabular.formats.word.markup import Element, W, child, is_on, number, value
from inspections.tabular.formats.word.styles import WordStyles

LEVELS = 9


class Numbering:
    """Keeps the lists' counters, so call `label` once for each paragraph, in order."""

    def __init__(self, part: Element | None, styles: WordStyles) -> None:
        self._styles = styles
        self._lists = {} if part is None else {found.get(W + "numId"): found for found in part.findall(W + "num")}
        schemes = [] if part is None else part.findall(W + "abstractNum")
        self._schemes = {scheme.get(W + "abstractNumId"): scheme for scheme in schemes}
        self._counts: dict[Element, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()
        self._of_style: dict[str, list[Element]] = {}

    def start_again(self) -> None:
        self._counts.clear()
        self._begun.clear()

    def label(self, properties: Element | None, style: str) -> str:
        if style not in self._of_style:
            inherited = (child(base, "pPr", "numPr") for base in self._styles.lineage(style or self._styles.usual))
            self._of_style[style] = [source for source in inherited if source is not None]
        sources = [child(properties, "numPr"), *self._of_style[style]]
        name = next(filter(None, (value(source, "numId") for source in sources)), "")
        if (scheme := self._scheme(name)) is None:
            return ""
        overrides = {int(found.get(W + "ilvl", 0)): found for found in self._lists[name].findall(W + "lvlOverride")}
        levels = {int(level.get(W + "ilvl", 0)): level for level in scheme.findall(W + "lvl")}
        levels |= {at: level for at, found in overrides.items() if (level := child(found, "lvl")) is not None}
        linked = (at for at, level in levels.items() if style and value(level, "pStyle") == style)
        depth = int(next(filter(None, (value(source, "ilvl") for source in sources)), None) or next(linked, 0))
        if depth not in levels or not 0 <= depth < LEVELS:
            return ""
        counts = self._counts.setdefault(scheme, {})  # lists of one scheme share their counters
        if (name, depth) not in self._begun and child(overrides.get(depth), "startOverride") is not None:
            counts[depth] = number(overrides[depth], "startOverride") - 1
        self._begun.add((name, depth))
        _count(counts, levels, depth)
        return self._written(counts, levels, depth)

    def _scheme(self, name: str) -> Element | None:
        scheme = self._schemes.get(value(self._lists.get(name), "abstractNumId"))
        for style in self._styles.lineage(value(scheme, "numStyleLink"))[:1]:
            return self._schemes.get(value(self._lists.get(value(style, "pPr", "numPr", "numId")), "abstractNumId"))
        return scheme

    def _written(self, counts: dict[int, int], levels: dict[int, Element], depth: int) -> str:
        level = levels[depth]
        pattern = value(level, "lvlText")
        if value(level, "numFmt") == "bullet":
            bullet = self._styles.look(child(level, "rPr")).shown(pattern)
            return "•" if bullet in ("o", UNKNOWN) else bullet

        def counted(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            kind = "decimal" if is_on(child(level, "isLgl")) else value(levels.get(at), "numFmt")
            return numeral(counts.get(at, 0), kind)

        return re.sub("%([1-9])", counted, pattern)


def _count(counts: dict[int, int], levels: dict[int, Element], depth: int) -> None:
    counts[depth] = counts[depth] + 1 if depth in counts else number(levels[depth], "start")
    for at, level in levels.items():
        if at < depth:
            counts.setdefault(at, number(level, "start"))
        elif at > depth and depth < number(level, "lvlRestart", default=at):
            counts.pop(at, None)
