"""A plan's measured values, from a sheet of their own or from an inspection's cells."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from inspections.language.headings.other_kinds import meaning_in
from inspections.language.measurements.quantities import usual_direction
from inspections.language.measurements.stated_limits import plain_limit, rope_size
from inspections.language.measurements.values import BOUND_CODES, OFF_SCALE, bound_of, read_values
from inspections.language.record_kinds import RecordKind
from inspections.reader.context import Context
from inspections.reader.executor.comparable_values import against_each_end, as_size_left
from inspections.reader.executor.nominals_and_limits import NominalsAndLimits, read_figures, read_ranges, without_result
from inspections.reader.executor.replacements import replacements
from inspections.reader.executor.value_answers import leave_unreadable, unit_answered
from inspections.reader.executor.values_in_text import values_in_texts
from inspections.reader.measured_quantities import Subject, named_by, subject_of, subject_of_heading
from inspections.reader.plan import Cause, Plan, Role, Unread
from inspections.reader.planning.measured_columns import (
    heads_quantity,
    heads_values,
    is_rope_make,
    limit_direction,
    measured_by,
)
from inspections.reader.planning.measured_parts import rope_by_its_size, topics
from inspections.tabular.grid import Column, combined_codes, first_positions
from qizhongjixie.messages import Message

# No rope, hook or lining of a crane measures less, so smaller numbers are in centimetres or inches.
SMALLEST_MILLIMETRES = 3
_DIGIT = re.compile(r"\d")


@dataclass
class Measured:
    """Each frame has the columns of `Records.measurements`, with `at` (a plan's row) for `inspection` and `row`."""

    frames: list[pd.DataFrame] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


class ValueColumn(NamedTuple):
    """A column with values. Unless `is_sure`, it holds results or remarks, and only a known quantity is looked for."""

    role: Role
    names: Column | None
    is_sure: bool


def read_measurements(plan: Plan, context: Context) -> Measured:
    measured, sources = Measured(), _sources(plan)
    for source in sources:
        roles = [each.role for each in sources]
        beside = [each for each in plan.of("nominal", "limit") if source.role in measured_by(plan, each, roles)]
        _ValueReader(plan, context, source, beside, measured).run()
    _note_assumed_rope(plan)
    if not plan.table_kind and (worded := values_in_texts(plan, measured.frames)) is not None:
        measured.frames.append(worded)
    if measured.frames and plan.of("note", "replacement", "measurement"):
        whole = pd.concat(measured.frames, ignore_index=True)
        measured.frames = [whole.assign(is_replacement=replacements(plan, whole))]
    return measured


def _note_assumed_rope(plan: Plan) -> None:
    for each in plan.of("measurement") if rope_by_its_size(plan) else ():
        stated, assumed = (
            subject_of_heading(each.column.heading, titles=t) for t in (plan.region.titles, topics(plan))
        )
        if assumed.quantity and not stated.quantity:
            text = Message(
                'No part is named, so "%(heading)s" is taken for the diameter of a rope.', heading=each.heading
            )
            plan.note(plan.region.first_line, text)


def _sources(plan: Plan) -> list[ValueColumn]:
    names = next(reversed(plan.cells("quantity") or plan.cells("item_name")), None)
    sources = [ValueColumn(each, None if heads_quantity(each) else names, True) for each in plan.of("measurement")]
    sources += [ValueColumn(each, None, False) for each in plan.of("item") if heads_quantity(each)]
    if names and not plan.table_kind:
        in_rows = [each for each in plan.of("note", "result") if not each.column.is_label]
        sure = [ValueColumn(each, names, True) for each in in_rows if heads_values(each)]
        sources += sure or [ValueColumn(each, names, False) for each in in_rows if not plan.of("measurement")]
    return sources


class _ValueReader:
    def __init__(
        self, plan: Plan, context: Context, source: ValueColumn, beside: list[Role], measured: Measured
    ) -> None:
        self.plan, self.context, self.source, self.beside, self.measured = plan, context, source, beside, measured
        self.column, self.none = source.role.column, Column.repeated("", len(plan.region))
        self.topics = topics(plan) if plan.table_kind or source.names is None else ()
        self.unread: dict[tuple[Cause, Role, str], np.ndarray] = {}

    def run(self) -> None:
        plan, names = self.plan, self.source.names or self.none
        rows = np.flatnonzero(self._may_hold_value())
        if not len(rows):
            return
        parts = Column.merged([self.none, *plan.cells("quantity")[:-1], *plan.cells("position")], 200)
        units = next(iter(plan.cells("unit")), self.none)
        units = units.without(units.codes_of(["/", "-", "—"]))
        codes = combined_codes([cells.codes[rows] for cells in (names, parts, units)])
        subjects = [self._subject(names[at], parts[at], units[at]) for at in rows[first_positions(codes)].tolist()]
        # There may be thousands of positions, and they do not affect how a value is read, so group without them.
        alike = dict.fromkeys(subject._replace(position="") for subject in subjects)
        numbers = {subject: number for number, subject in enumerate(alike)}
        group_of = np.array([numbers[subject._replace(position="")] for subject in subjects])[codes]
        positions = Column.of([subject.position for subject in subjects], codes)
        groups = np.split(group_of.argsort(kind="stable"), np.bincount(group_of).cumsum()[:-1])
        for subject, group in zip(alike, groups, strict=True):
            if subject.quantity or (self.source.is_sure and (subject.name or plan.table_kind)):
                self._read(subject, rows[group], positions.take(group))
        for (cause, role, detail), marked in self.unread.items():
            cells = Unread(cause, role.column, marked, detail)
            if cause is Cause.NO_UNIT:
                self.measured.unread.append(cells)
            else:
                leave_unreadable(plan, cells, self.context, self.measured.unread)

    def _may_hold_value(self) -> np.ndarray:
        cells, role, legend = self.column.cells, self.source.role, self.plan.legend
        rows = cells.filled
        if self.column.is_label:  # a label's value repeats in every row of its form: take it once
            rows = rows & np.isin(np.arange(len(rows)), first_positions(self.plan.groups))
        if role.field != "measurement":
            rows = rows & cells.each(lambda text: _DIGIT.search(text) or OFF_SCALE.fullmatch(text))
        if role.field in ("item", "result") and legend and legend.has_counts:
            rows = rows & ~cells.each(str.isdigit)  # whole numbers here count defects
        return rows

    def _subject(self, name: str, part: str, unit: str) -> Subject:
        heading, titles = self.column.heading, self.topics
        own = subject_of_heading(heading, part, titles, unit)
        if self.source.names is not None:
            is_plain = heads_values(self.source.role) or not self.plan.table_kind
            point = "" if is_plain else named_by(heading).name
            both = subject_of(f"{name} {point}".strip(), part, titles, unit)
            if point and not both.quantity and (alone := subject_of(name, part, titles, unit)).quantity:
                both = alone._replace(position=f"{alone.position} {point}".strip())
            own = both._replace(unit=both.unit or named_by(heading).unit)
        answered = unit_answered(self.plan, self.column, self.context, own.name)
        return own._replace(unit=answered if answered and not unit else own.unit)

    def _read(self, subject: Subject, rows: np.ndarray, positions: Column) -> None:
        cells, vocabulary = self.column.cells.take(rows).compact(), self.context.vocabulary
        texts = [without_result(text, vocabulary) for text in cells.texts]
        subject, texts = self._with_megohms(subject, texts, rows, cells)
        read = read_values(texts, subject.quantity, subject.unit)
        values, is_wrong = read.values[cells.codes], (read.unreadable | read.ambiguous)[cells.codes]
        if not subject.name:
            values, is_wrong = np.full(len(rows), np.nan), np.ones(len(rows), bool)
        if self.source.role.field != "measurement":  # other words there are read as results or remarks
            is_wrong &= cells.each(lambda text: vocabulary.result(text).reading == "measurement") & bool(
                subject.quantity
            )
        self._leave(Cause.NO_VALUE, self.source.role, rows[is_wrong])
        is_bare = np.array([text[-1:].isdigit() for text in texts])[cells.codes] & ~np.isnan(values)
        is_size = subject.quantity and read.unit == "mm" and not subject.unit
        if is_size and is_bare.any() and np.median(values[is_bare]) < SMALLEST_MILLIMETRES:
            self._leave(Cause.NO_UNIT, self.source.role, rows[is_bare], f"mm cm in:{self._key(subject)}")
        if not (has := ~np.isnan(values)).any():
            return
        figures = self._figures(subject, read.unit, rows[has], values[has])
        columns = {"at": rows[has], "quantity": subject.quantity.key if subject.quantity else "", "name": subject.name}
        columns |= {"position": positions.take(has).cells(), "text": cells.take(has).cells(), "value": values[has]}
        columns["bound"] = np.array([BOUND_CODES[bound_of(text)] for text in texts])[cells.codes][has]
        frame = pd.DataFrame(columns | {"unit": read.unit, **figures._asdict(), "is_replacement": False})
        frame = against_each_end(frame, subject.name)
        self.measured.frames.append(frame if subject.quantity else as_size_left(frame, subject.name, read.unit))

    def _with_megohms(
        self, subject: Subject, texts: list[str], rows: np.ndarray, cells: Column
    ) -> tuple[Subject, list[str]]:
        """Asks about insulation given in mΩ: nearly always a slip for MΩ, but a dead short if it is meant."""
        is_small = np.array([text.endswith("mΩ") or (subject.unit == "mΩ" and text[-1:].isdigit()) for text in texts])
        if not subject.quantity or subject.quantity.unit != "MΩ" or not is_small.any():
            return subject, texts
        if not (unit := unit_answered(self.plan, self.column, self.context, subject.name)):
            self._leave(Cause.NO_UNIT, self.source.role, rows[is_small[cells.codes]], f"MΩ mΩ:{self._key(subject)}")
            return subject, texts
        return subject._replace(unit=subject.unit.replace("mΩ", unit)), [text.replace("mΩ", unit) for text in texts]

    def _figures(self, subject: Subject, unit: str, rows: np.ndarray, values: np.ndarray) -> NominalsAndLimits:
        way = subject.quantity.direction if subject.quantity else usual_direction(subject.name)
        figures = NominalsAndLimits.blank(len(rows))
        beside = [each for each in self.beside if named_by(each.column.heading).quantity in (None, subject.quantity)]
        said: list[tuple[str, Role | None, Column]] = [(each.field, each, _stated(each, rows)) for each in beside]
        said += [(name, None, Column.repeated(getattr(subject, name), len(rows))) for name in ("nominal", "limit")]
        for name, role, cells in sorted(said, key=lambda each: each[0] == "limit"):
            is_loose = bool(role and meaning_in(RecordKind.MEASUREMENT, role.heading) == ("limit", 1))
            own_unit = role and (
                unit_answered(self.plan, role.column, self.context) or named_by(role.column.heading).unit
            )
            stated = subject._replace(unit=own_unit or subject.unit or unit)
            side = limit_direction(role) if role and name == "limit" else 0
            if side and subject.quantity and side != way:
                continue  # a rope's upper tolerance is no limit of wear
            is_range = (
                read_ranges(figures, cells, values, stated, unit) if name == "limit" else np.zeros(len(rows), bool)
            )
            others = Column(np.where(is_range, 0, cells.codes), cells.texts)
            is_wrong = read_figures(figures, "standard" if is_loose else name, others, stated, unit, way, side)
            is_wrong |= is_range & np.isnan(figures.limit) & np.isnan(figures.low)
            # An inspection's requirements are sentences with several figures, so an unreadable one is not asked about.
            if role and (self.plan.table_kind or not (is_loose and role.is_guess)):
                self._leave(Cause.NO_VALUE, role, rows[is_wrong])
        return figures

    def _key(self, subject: Subject) -> str:
        return self.column.key if self.source.names is None else subject.name

    def _leave(self, cause: Cause, role: Role, rows: np.ndarray, detail: str = "") -> None:
        if len(rows):
            self.unread.setdefault((cause, role, detail), np.zeros(len(self.plan.region), bool))[rows] = True


def _stated(role: Role, rows: np.ndarray) -> Column:
    cells = role.column.cells.take(rows).compact()
    if role.field == "limit":
        return cells.mapped(lambda text: plain_limit(text, role.heading))
    return cells.mapped(rope_size) if is_rope_make(role) else cells
