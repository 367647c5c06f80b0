"""Turn a column's cells into numbers, labels or shoe numbers, or say which cell prevents it."""

import re
from dataclasses import dataclass

import numpy as np

from inspections.brakelogs.channels import MOST_SHOES, BrakeQuantity, channel
from inspections.brakelogs.dead_sensors import live
from inspections.brakelogs.reader.answers import GAPS, LogAnswers
from inspections.brakelogs.reader.columns import MOST_LABELS, LogColumn
from inspections.brakelogs.reader.headings import CHANNEL, IGNORE
from inspections.brakelogs.reader.quality import is_state
from inspections.brakelogs.reader.questions import Doubts, cell_note
from inspections.brakelogs.readings import UNLABELLED, Labels
from inspections.tabular.numbers import NO_NUMBER
from inspections.tabular.text import caseless, shortened, spaceless
from inspections.tabular.units import FRACTION, Unit, unit_named
from qizhongjixie.messages import Message

LARGEST_VALUE = 1e15
_WHOLE = re.compile(r"^(-?\d+)\.0+$")


@dataclass
class CellReader:
    doubts: Doubts
    answers: LogAnswers
    raw: bool  # the log has a speed or pressure, so its contact area may be near 0 between stops
    notes: list[Message]

    def numbers(self, column: LogColumn) -> np.ndarray:
        values, unreadable, _, units = column.numbers
        if unreadable.any():
            unreadable = unreadable & ~self._states(column, unreadable)
        if _magnitude(values) > LARGEST_VALUE:
            unreadable = unreadable | (np.abs(live(values)) > LARGEST_VALUE) | np.isinf(values)
        quantity = channel(column.key).quantity
        own_units = self._own_units(column, quantity) if units else {}
        if None in own_units:
            unreadable = unreadable | own_units.pop(None)
        if unreadable.any():
            values = np.where(unreadable, np.nan, values)
            self._unreadable(column, unreadable)
        if quantity is None:
            return values
        measured = live(values)
        converted = self._in_base_unit(column, quantity, measured, own_units)
        if quantity.key == "runout":
            converted = np.abs(converted)  # a swing to either side is the same runout
        return converted if measured is values else np.where(np.isnan(measured), values, converted)

    def _states(self, column: LogColumn, unreadable: np.ndarray) -> np.ndarray:
        """Marks cells such as "I/O Timeout", which a historian writes for a gap. For a tag, any text without digits."""
        is_gap = is_state if column.rows is None else lambda text: not re.search(r"\d", text)
        states = np.zeros(len(unreadable), bool)
        states[unreadable] = column.cells.take(unreadable).compact().each(is_gap)
        if states.any():
            self.notes.append(
                cell_note(self.doubts.rows, column, states, Message("is no number, and is read as a gap"))
            )
        return states

    def _own_units(self, column: LogColumn, quantity: BrakeQuantity | None) -> dict[Unit | None, np.ndarray]:
        """A mask of the cells for each unit written in them. The key None has those with an unsuitable unit."""
        units = column.cells.compact().mapped(
            lambda text: re.split(r"\d[.,]?\s*", text)[-1] if text[-1:] != "." else ""
        )
        written = units.filled & ~np.isnan(column.numbers.values)
        codes = np.unique(units.codes[written])
        found: dict[Unit | None, np.ndarray] = {}
        for code in codes:
            unit = unit_named(units.texts[code])
            if quantity is None and len(codes) == 1:
                continue  # a channel that we do not know may be in any one unit
            unit = unit if unit and quantity and unit.base == quantity.unit else None
            found[unit] = found.get(unit, False) | (written & (units.codes == code))
        return found

    def _in_base_unit(self, column: LogColumn, quantity: BrakeQuantity, values: np.ndarray, own: dict) -> np.ndarray:
        bare = np.where(np.any(list(own.values()), axis=0), np.nan, values) if own else values
        if quantity.unit == "%" and not column.unit_answered:
            self._settle_fraction(column, bare)
        if column.unit is None and any(unit.symbol != unit.base for unit in own):
            self.doubts.ask_unit(column, ~np.isnan(bare), Message("has no unit, unlike other cells of its column"))
        converted = column.unit.convert(bare) if column.unit else bare
        for unit, cells in own.items():
            converted[cells] = unit.convert(values[cells])
        if not column.unit and _magnitude(converted) > quantity.ceiling:
            self._doubt_unit(column, quantity, converted)
        return converted

    def _doubt_unit(self, column: LogColumn, quantity: BrakeQuantity, values: np.ndarray) -> None:
        """Asks for the unit if many values are impossibly large. A few such values are left for diagnosis to flag."""
        beyond = np.abs(values) > quantity.ceiling
        if np.count_nonzero(beyond) > np.count_nonzero(~np.isnan(values)) / 4 + 1:
            message = Message("is too large for %(unit)s; the column's unit must be given", unit=quantity.unit)
            self.doubts.ask_unit(column, beyond, message)

    def _settle_fraction(self, column: LogColumn, bare: np.ndarray) -> None:
        small = (bare > 0) & (bare <= 1)
        if column.unit is FRACTION or not small.any():
            return
        # If the only value is 1, it may mean 1%, so ask.
        if column.unit is None and not (bare > 1).any() and (bare[small] < 1).any():
            column.unit = FRACTION
            self.notes.append(Message("Column “%(column)s” holds fractions: 0.85 is read as 85%%.", column=column.name))
        elif not self.raw or not (bare > 1).any():
            self.doubts.ask_unit(column, small, Message("could be a fraction or a percentage"))

    def _unreadable(self, column: LogColumn, cells: np.ndarray) -> None:
        if self.answers.unreadable == GAPS:
            self.notes.append(cell_note(self.doubts.rows, column, cells, Message("is no number, and is read as a gap")))
        else:
            self.doubts.ask_of_file("unreadable", column, cells, Message("is not a number in a unit of this column"))

    def labels(self, column: LogColumn) -> Labels | None:
        """The column as labels. Spellings that differ only in case, width or spaces merge into the commonest."""
        cells = column.cells.as_text().compact()
        spelled: dict[str, str] = {}
        for text in cells.texts[np.argsort(-cells.counts, kind="stable")]:
            if key := _label_key(text):
                spelled.setdefault(key, shortened(_WHOLE.sub(r"\1", text)))
            if len(spelled) > MOST_LABELS:
                message = Message(
                    "Column “%(column)s” has more than %(limit)s different values, too many for a label.",
                    column=column.name,
                    limit=MOST_LABELS,
                )
                self.doubts.ask_meaning(column, message, among=[CHANNEL, IGNORE])
                return None
        names = sorted(set(spelled.values()), key=_natural)
        codes = {key: names.index(name) for key, name in spelled.items()}
        return Labels(cells.each(lambda text: codes.get(_label_key(text), UNLABELLED), np.int16), names)

    def shoes(self, column: LogColumn) -> np.ndarray:
        def number(text: str) -> int:
            found = re.fullmatch(r"\D*(\d{1,3})(\.0+)?\D*", caseless(text))
            return int(found[1]) if found else 0

        shoes = column.cells.as_text().each(number, np.int16)
        message = Message("is not a shoe number from 1 to %(most)s", most=MOST_SHOES)
        self.doubts.ask_to_ignore(column, (shoes < 1) | (shoes > MOST_SHOES), message)
        return shoes


def _magnitude(values: np.ndarray) -> float:
    return max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0))


def _label_key(text: str) -> str:
    key = _WHOLE.sub(r"\1", spaceless(text))
    # "None" in a fault column is a label: it says that there is no fault.
    return "" if key in NO_NUMBER - {"none", "无"} else key


def _natural(name: str) -> list[tuple[str, int]]:
    return [(words, int(digits or 0)) for words, digits in re.findall(r"(\D*)(\d{0,9})", name)]
