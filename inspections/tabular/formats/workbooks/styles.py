"""What a cell's style, and the styles of runs within it, do to the text that a person sees."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from inspections.tabular.formats.symbols import in_font, is_symbol_font
from inspections.tabular.formats.workbooks.number_formats import GENERAL, parsed
from inspections.tabular.grid import cell_text

TICKED, UNTICKED = "☑", "☐"


class Style(NamedTuple):
    font: str = ""
    struck: bool = False
    number_format: str = GENERAL
    check_box: bool = False

    def reduced(self, numeric: bool) -> "Style":
        """The style with only what can change a cell's text, or `PLAIN` if nothing can. `numeric` keeps true values."""
        number_format = parsed(self.number_format)
        is_kept = number_format.is_date if numeric else not number_format.is_general
        style = Style(
            self.font if is_symbol_font(self.font) else "",
            self.struck,
            self.number_format if is_kept else GENERAL,
            self.check_box and not numeric,
        )
        return PLAIN if style == PLAIN else style

    @property
    def changes_meaning(self) -> bool:
        """Whether the style strikes through, hides or replaces a cell's text, and so cannot be ignored."""
        return self.struck or is_symbol_font(self.font) or parsed(self.number_format).replaces_values


PLAIN = Style()


class Run(NamedTuple):
    """Part of a cell's text. A `font` or `struck` of None is inherited from the cell."""

    text: str
    font: str | None = None
    struck: bool | None = None

    @property
    def is_plain(self) -> bool:
        return not self.struck and not is_symbol_font(self.font or "")


def runs_from(text: str, starts: Sequence[tuple[int, Style]]) -> list[Run]:
    """Splits a text into runs at the offsets (in UTF-16 units) where xls and xlsb say that each font starts."""
    units = text.encode("utf-16-le", "surrogatepass")
    bounds = pairwise([0, *(2 * start for start, _ in starts), len(units)])
    first, *texts = (units[start:end].decode("utf-16-le", "replace") for start, end in bounds)
    return [Run(first), *(Run(text, font.font, font.struck) for text, (_, font) in zip(texts, starts, strict=True))]


def text_of_runs(runs: Sequence[Run], style: Style) -> tuple[str, bool]:
    """The text that is not struck through, and False; or, if all is struck, the whole text and True."""
    texts = [_drawn(run.text, style.font if run.font is None else run.font) for run in runs]
    struck = [style.struck if run.struck is None else run.struck for run in runs]
    rest = "".join(text for text, is_struck in zip(texts, struck, strict=True) if not is_struck)
    return (rest, False) if rest.strip() else ("".join(texts), any(struck))


@lru_cache(maxsize=4096, typed=True)
def shown(value: Any, style: Style, from_1904: bool, hides_zeros: bool) -> Any:
    """A text, or the value itself if the style leaves it as it is."""
    number_format = parsed(style.number_format)
    if isinstance(value, bool):
        if style.check_box:
            return TICKED if value else UNTICKED
        return value if number_format.of_text(cell_text(value)) else ""
    if isinstance(value, str):
        return _drawn(number_format.of_text(value), style.font)
    if isinstance(value, int | float):
        value = number_format.of_number(float(value), from_1904=from_1904, hides_zeros=hides_zeros)
    return _drawn(cell_text(value), style.font) if style.font and isinstance(value, str | float) else value


def _drawn(text: str, font: str) -> str:
    return in_font(text, font) if is_symbol_font(font) else text
