"""A paper's figures beside ours, as text and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.utils.translation import gettext as _
from wcwidth import wcswidth

from qizhongjixie.pages.numbers import count

Value = float | str | Sequence[float] | None


@dataclass(frozen=True)
class Figure:
    key: str
    name: str
    paper: Value  # None where the paper has no such figure
    ours: Value
    places: int = 0  # the decimals to which the two are shown and compared
    reason: str = ""  # why they may differ; given only if they do
    is_timed: bool = False  # left out of the JSON, which is the same on every run

    @property
    def differs(self) -> bool:
        return self.paper is not None and self.shown(self.paper) != self.shown(self.ours)

    @property
    def explanation(self) -> str | None:
        return (self.reason or _("No reason is known: this may be a fault of the program.")) if self.differs else None

    def shown(self, value: Value) -> str:
        if value is None or isinstance(value, str):
            return value or "-"
        if isinstance(value, Sequence):
            return "  ".join(map(self.shown, value))
        return count(value, self.places)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "paper": self.paper,
            "ours": self.ours,
            "differs": self.differs,
            "reason": self.explanation,
        }


@dataclass(frozen=True)
class Listing:
    """Rows or rules that stand beside nothing."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    note: str
    figures: Sequence[Figure]
    listings: Sequence[Listing] = ()
    simulated: bool = True
    published: bool = True  # False where `Figure.paper` is what the paper's method gives on our data

    def lines(self) -> Iterator[str]:
        """A figure that differs ends with the number of its reason, such as *1."""
        yield self.title + (" " + _("[SIMULATED]") if self.simulated else "")
        yield self.note
        reasons = dict.fromkeys(figure.explanation for figure in self.figures if figure.differs)
        marks = {reason: f"*{number}" for number, reason in enumerate(reasons, 1)}
        headings = [_("Paper"), _("Ours")] if self.published else [_("Paper's method"), _("Our defaults")]
        rows = [
            [each.name, each.shown(each.paper), each.shown(each.ours), marks.get(each.explanation, "")]
            for each in self.figures
        ]
        yield from _aligned([["", *headings, ""], *rows])
        yield from (f"  {mark} {reason}" for reason, mark in marks.items())
        for listing in self.listings:
            yield from ("", f"  {listing.title}", *_aligned([listing.headings, *listing.rows]))

    def to_json(self) -> dict[str, Any]:
        figures = {figure.key: figure.to_json() for figure in self.figures if not figure.is_timed}
        fields = {name: getattr(self, name) for name in ("title", "note", "simulated", "published")}
        return fields | {"figures": figures, "listings": [asdict(listing) for listing in self.listings]}


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A Chinese character takes two columns of a terminal."""
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell + " " * (width - wcswidth(cell)) for cell, width in zip(row, widths, strict=True))
        yield f"    {'   '.join(cells)}".rstrip()
