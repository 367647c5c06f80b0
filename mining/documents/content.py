"""A document as plain data, which `pdf` and `docx` each draw.

Every text is shown as it is: nothing in it is markup. Anything with a `str()` may stand for a text, such as a lazy
translation, a date or a crane.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

Text: TypeAlias = object
Tone: TypeAlias = Literal["body", "note", "warning", "strong"]


@dataclass(frozen=True)
class Title:
    text: Text
    subtitle: Text = ""
    centred: bool = False


@dataclass(frozen=True)
class Heading:
    """It stays on the page of what follows it."""

    text: Text
    level: Literal[1, 2] = 1


@dataclass(frozen=True)
class Paragraph:
    """`indented` indents the first line, as a Chinese letter does. A line feed starts a new line."""

    text: Text
    tone: Tone = "body"
    align: Literal["left", "right"] = "left"
    indented: bool = False


@dataclass(frozen=True)
class Points:
    texts: Sequence[Text]
    numbered: bool = False


@dataclass(frozen=True)
class Figure:
    value: Text
    label: Text
    note: Text = ""
    alarming: bool = False


@dataclass(frozen=True)
class Figures:
    """Large numbers side by side."""

    figures: Sequence[Figure]


@dataclass(frozen=True)
class Column:
    """`width` is relative. A "code" column is widened to keep each word of a cell whole, up to a third of the page."""

    heading: Text
    width: float = 1
    kind: Literal["text", "number", "code"] = "text"


@dataclass(frozen=True)
class Table:
    """Its headings are repeated on each page. A `form` is ruled all round, with rows high enough to write in."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[Text]]
    form: bool = False


@dataclass(frozen=True)
class Series:
    """None is a gap. A "guide" is a dashed line to compare with, and "marked" dots are in the colour of alarm."""

    name: Text
    values: Sequence[float | None]
    look: Literal["main", "pale", "guide", "marked"] = "main"


@dataclass(frozen=True)
class Chart:
    """Series over the same labels. "bars" lie flat, with the first label on top. `shares` are shown as percentages."""

    kind: Literal["columns", "bars", "lines"]
    title: Text
    labels: Sequence[Text]
    series: Sequence[Series]
    shares: bool = True
    height_mm: float = 55


@dataclass(frozen=True)
class Dots:
    """Points (x, y), joined by a dashed line if they are a "guide"."""

    name: Text
    points: Sequence[tuple[float, float]]
    look: Literal["main", "guide", "marked"] = "main"


@dataclass(frozen=True)
class Scatter:
    title: Text
    x_title: Text
    series: Sequence[Dots]
    height_mm: float = 70


@dataclass(frozen=True)
class Signatures:
    """Lines to sign or fill in, two abreast, each after its label. They stay together on one page."""

    labels: Sequence[Text]


@dataclass(frozen=True)
class PageBreak:
    pass


Block: TypeAlias = Title | Heading | Paragraph | Points | Figures | Table | Chart | Scatter | Signatures | PageBreak


def is_note(block: Block | None) -> bool:
    return isinstance(block, Paragraph) and block.tone == "note"


@dataclass(frozen=True)
class Part:
    """It starts on a new page and numbers its pages from 1, as each letter of a batch does."""

    blocks: Sequence[Block]
    footer: Text = ""
    landscape: bool = False


@dataclass(frozen=True)
class Document:
    """`title` is the file's own, and the footer of each part that has none."""

    title: Text
    parts: Sequence[Part]
