"""Glyphs as lines of text, with the spaces that their gaps stand for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from inspections.tabular.formats.document import Span
from inspections.tabular.formats.numerals import raised
from inspections.tabular.formats.pdf.page import Glyph

CHINESE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0002ffff"
WIDE = "  "

LIST_MARK = re.compile(
    r"\d{1,2}(?:[、)）]|[.．](?!\d))|[(（](?:\d{1,2}|[a-z]|[一二三四五六七八九十]+)[)）]|[一二三四五六七八九十]+、"
    r"|[a-z][.)](?= |$)|[①-⒛•●■▪◆➢☐☑☒□]|[-–*](?= |$)"
)

# As fractions of the font size.
_SAME_LINE = 0.45
_WORD_GAP = 0.15
_CHINESE_GAP = 0.55  # programs put a quarter between Chinese and Latin, and stretch a line to its margin
_WIDE_GAP = 0.9
_STRETCHED_SPACE = 1.6

_IS_CHINESE = re.compile(f"[{CHINESE}]")
_SPREAD_OUT = re.compile(f"(?:[{CHINESE}]{WIDE})+[{CHINESE}](?:[：:]|$)")
_NEXT_LABEL = re.compile(r"[：:] ?[\w./-]*?[A-Za-z\d]( ?)(?=[\u4e00-\u9fff]{2,8}[：:])", re.ASCII)


@dataclass(eq=False)
class Line:
    """`gaps[i]` stands before `glyphs[i]`, and is "", a space or `WIDE`. No glyph is a space."""

    glyphs: list[Glyph]
    gaps: list[str]
    ends_in_space: bool = False

    @property
    def left(self) -> float:
        return self.glyphs[0].left

    @property
    def right(self) -> float:
        return self.glyphs[-1].right

    @property
    def base(self) -> float:
        return self.glyphs[len(self.glyphs) // 2].base

    @property
    def size(self) -> float:
        return self.glyphs[len(self.glyphs) // 2].size

    @cached_property
    def text(self) -> str:
        return "".join([gap + glyph.text for gap, glyph in zip(self.gaps, self.glyphs, strict=True)])

    def spans(self) -> list[Span]:
        if not any(glyph.struck for glyph in self.glyphs):
            return [Span(self.text)]
        return [Span(gap + glyph.text, glyph.struck) for gap, glyph in zip(self.gaps, self.glyphs, strict=True)]

    def cut(self, starts: list[int]) -> list["Line"]:
        """Splits the line before the glyphs at these indexes."""
        bounds = pairwise([0, *starts, len(self.glyphs)])
        return [
            Line(
                self.glyphs[start:end], ["", *self.gaps[start + 1 : end]], self.ends_in_space and end == len(self.gaps)
            )
            for start, end in bounds
        ]

    def parts(self) -> list["Line"]:
        """Splits the line at gaps that are wider than a space or two."""
        wide = [at for at, gap in enumerate(self.gaps) if gap == WIDE]
        glyphs = self.glyphs
        return self.cut([at for at in wide if glyphs[at].left - glyphs[at - 1].right >= _WIDE_GAP * glyphs[at].size])


def is_chinese(text: str) -> bool:
    return bool(_IS_CHINESE.match(text))


def lines_of(glyphs: list[Glyph]) -> list[Line]:
    """The lines from top to bottom, followed by any that are printed sideways."""
    lines = []
    for _, turned in groupby(sorted(glyphs, key=lambda g: (max(g.turn, 0), g.base)), lambda g: max(g.turn, 0)):
        for row in _rows(list(turned)):
            row.sort(key=lambda glyph: (glyph.left + glyph.right, glyph.order))
            lines += [line for line in map(_line, _layers(row)) if line.glyphs]
    return lines


def close_up(line: Line) -> Line:
    """Removes the wide gap after a list's number, and the gaps in a spread-out heading such as 使  用  单  位."""
    if WIDE not in line.gaps:
        return line
    if LIST_MARK.fullmatch(line.text.partition(WIDE)[0]):
        at = line.gaps.index(WIDE)
        return Line(line.glyphs, [*line.gaps[:at], " ", *line.gaps[at + 1 :]], line.ends_in_space)
    if found := _SPREAD_OUT.match(line.text):
        count = found[0].count(WIDE) + 1
        return Line(line.glyphs, [""] * count + line.gaps[count:], line.ends_in_space)
    return line


def _rows(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    row: list[Glyph] = []
    for glyph in glyphs:
        if row and glyph.base - row[len(row) // 2].base > _SAME_LINE * max(glyph.size, row[len(row) // 2].size):
            yield row
            row = []
        row.append(glyph)
    yield row


def _layers(row: list[Glyph]) -> list[list[Glyph]]:
    """Separates text that is printed over other text, such as a seal, so that their letters do not mix."""
    letters = [glyph for glyph in row if glyph.text.isalnum() and not glyph.clipped]
    clashes = [
        max(before.run, after.run)
        for before, after in pairwise(letters)
        if before.run != after.run and before.right - after.left > 0.4 * (after.right - after.left)
    ]
    above = set(clashes) if len(clashes) > 1 else ()
    return (
        [[glyph for glyph in row if (glyph.run in above) == is_above] for is_above in (False, True)] if above else [row]
    )


def _line(row: list[Glyph]) -> Line:
    if any(glyph.text == "_" for glyph in row):
        row = _without_blanks_written_on(row)
    glyphs: list[Glyph] = []
    gaps: list[str] = []
    spaces = ""
    for glyph in row:
        if glyph.text.isspace():
            spaces += glyph.text
        else:
            gaps.append(_gap(glyphs[-1], glyph, spaces) if glyphs else "")
            if glyphs and not gaps[-1] and _is_raised(glyph, glyphs[-1]):
                glyph.text = raised(glyph.text)
            glyphs.append(glyph)
            spaces = ""
    line = Line(glyphs, gaps, bool(spaces))
    return _with_labels_parted(line) if line.text.count("：") + line.text.count(":") > 1 else line


def _is_raised(glyph: Glyph, before: Glyph) -> bool:
    if glyph.run < 0 or before.run < 0:
        return False
    is_smaller = glyph.size < 0.9 * before.size and before.base - glyph.base > 0.2 * before.size
    return is_smaller or (glyph.base == before.base and before.text in raised("0123456789"))


def _gap(before: Glyph, after: Glyph, spaces: str) -> str:
    gap = (after.left - before.right) / (max(before.size, after.size) or 1)
    if before.clipped or after.clipped:
        if before.run != after.run:
            return WIDE
        return " " if spaces else ""
    if gap >= (_STRETCHED_SPACE if spaces == " " and before.run == after.run else _WIDE_GAP):
        return WIDE
    if spaces and gap > _WORD_GAP / 2:  # else the text is printed on top of the spaces
        return WIDE if len(spaces) > 1 else " "
    if gap <= _WORD_GAP:
        return ""
    return " " if gap > _CHINESE_GAP or not (is_chinese(before.text) or is_chinese(after.text)) else ""


def _without_blanks_written_on(row: list[Glyph]) -> list[Glyph]:
    written = [glyph for glyph in row if glyph.text.strip("_ ")]
    return [g for g in row if g.text != "_" or not any(other.left < g.x < other.right for other in written)]


def _with_labels_parted(line: Line) -> Line:
    """Widens the gap between "报告编号：R1" and "检验日期：", where a tab came out narrower than a space."""
    starts = {found.end() for found in _NEXT_LABEL.finditer(line.text)}
    gaps, position = [], 0
    for gap, glyph in zip(line.gaps, line.glyphs, strict=True):
        gaps.append(WIDE if position + len(gap) in starts else gap)
        position += len(gap) + len(glyph.text)
    return Line(line.glyphs, gaps, line.ends_in_space)
