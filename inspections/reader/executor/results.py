"""A plan's results and findings, from whichever columns hold them."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from inspections.language.attributes import ATTRIBUTES
from inspections.language.headings.meanings import attributes_in
from inspections.language.headings.sections import failed_section
from inspections.language.matcher.possible_defects import Kind
from inspections.language.vocabulary import points_elsewhere
from inspections.reader.context import Context
from inspections.reader.executor.clauses import mended_headings
from inspections.reader.executor.items import Item, item_named, row_items
from inspections.reader.executor.parts import FAIL, NOT_APPLICABLE, NOT_TESTED, PASS, WRITTEN_LEVEL, Found, TableResults
from inspections.reader.executor.result_words import ResultWords, read_words
from inspections.reader.part_names import is_own_name
from inspections.reader.plan import Cause, Plan, Role, Unread
from inspections.reader.planning.identity import overlong
from inspections.reader.planning.kinds import is_breakdown
from inspections.reader.records import LONGEST_FINDING
from inspections.tabular.grid import Column, combined_codes, first_positions

SHORT_FINDING = 4  # characters of Chinese; "磨损" does not say what is worn


def read_results(plan: Plan, context: Context) -> TableResults:
    return _ResultReader(plan, context).run()


class _ResultReader:
    def __init__(self, plan: Plan, context: Context) -> None:
        self.plan, self.context, self.vocabulary, self.groups = plan, context, context.vocabulary, plan.groups
        self.length, self.firsts = len(plan.region), first_positions(plan.groups)
        self.results = TableResults(
            np.zeros((len(ATTRIBUTES), len(self.firsts)), np.uint8), np.full(len(self.firsts), -1)
        )
        self.items, self.item_of = row_items(plan, context.answers.clauses, self.results.unread)
        self.no_items = np.broadcast_to(np.uint8(0), self.length)
        self.notes = self._merged([each.column.cells for each in plan.of("note") if not each.column.is_label])

    def run(self) -> TableResults:
        plan, levels = self.plan, self.results.levels
        self._columns_of_results()
        if plan.of("result"):
            self._rows_of_results()
        else:
            self._rows_of_findings()
        for each in plan.of("finding", "defects"):
            self.results.unread += overlong(each.column, LONGEST_FINDING)
            if each.column.is_label:
                self._add_written(each, self._texts(each), self.firsts, [Item()], self.no_items)
            elif each.field == "defects":
                self._add_written(each, self._texts(each), np.arange(self.length), self.items, self.item_of)
        if plan.states_results or not plan.has_results:
            levels[levels == 0] = NOT_TESTED
        else:
            # An inspection that only says 详见附页 ("see attached") is not known to have passed anything.
            rows = np.any([cells.each(points_elsewhere) for cells in plan.cells("finding", "defects")], axis=0)
            self.results.elsewhere = rows
            # Nor has a repair, or a visit at which nothing could be inspected.
            rows = rows | is_breakdown(plan) | plan.identity.texts["verdict"].each(self.vocabulary.says_untested)
            levels[:] = np.where(np.bincount(self.groups, rows) > 0, NOT_TESTED, PASS)
        for field, level in (("not_applicable", NOT_APPLICABLE), ("not_tested", NOT_TESTED)):
            for cells in plan.cells(field):
                self._list_untested(cells, level)
        return self.results

    def _list_untested(self, cells: Column, level: int) -> None:
        """Applies a column that lists the attributes not tested or not applicable, which would otherwise pass."""
        listed = list(map(attributes_in, cells.texts))
        for row, attribute in zip(self.results.levels, ATTRIBUTES, strict=True):
            named = self.groups[np.array([attribute in each for each in listed])[cells.codes]]
            row[named] = np.where(row[named] == FAIL, FAIL, level)

    def _texts(self, role: Role) -> Column:
        """The column's findings, without the cells that the user has said are none."""
        cells = role.column.cells
        if role.field == "defects":
            cells = cells.mapped(lambda text: "\n".join(concern.text for concern in self.vocabulary.concerns(text)))
        for cell in self.context.cells:
            for addresses in role.column.addresses[:1]:
                cells = Column(np.where(addresses.rows_at(cell), 0, cells.codes), cells.texts)
        return cells

    def _words(self, role: Role, settled: np.ndarray | None = None) -> ResultWords:
        assert self.plan.legend
        self.results.unread += overlong(role.column, LONGEST_FINDING)
        return read_words(role, self.plan.legend, self.results, settled)

    def _columns_of_results(self) -> None:
        checklist, whole = self.plan.of("item"), self.plan.of(*ATTRIBUTES)
        columns = [each.column for each in checklist]
        headings = mended_headings(columns, self.context.answers.clauses, self.results.unread)
        items = [
            item_named(text or each.column.key, each.attribute) for each, text in zip(checklist, headings, strict=True)
        ]
        if items:
            self.results.checklists.append(tuple(dict.fromkeys(items)))
            self.results.checklist_of[:] = 0
        self._remarks_on_items(checklist, items)
        for each, item in zip(checklist + whole, items + list(map(self._whole, whole)), strict=True):
            self._column_of_results(each, item)

    def _whole(self, role: Role) -> Item:
        """The item for a column of a whole attribute. If the user mapped the column, it keeps its own heading."""
        if role.is_guess or not is_own_name(role.heading, role.field, self.vocabulary):
            return Item(attribute=role.field)
        return item_named(role.heading, role.field)

    def _column_of_results(self, role: Role, item: Item) -> None:
        words, at = self._words(role), self.firsts
        levels, remarks = words.levels, words.remarks
        if len(at) < self.length:  # an inspection has several rows: take the one with the highest level
            order = np.lexsort((-levels.astype(int), ~role.column.cells.filled, self.groups))
            at = order[first_positions(self.groups[order])]
            levels = levels[at]
        if item.attribute:
            row = self.results.levels[ATTRIBUTES.index(item.attribute)]
            np.maximum(row, levels, out=row)
        is_item = role.field == "item" and item.text
        reported = levels != PASS if is_item else levels == FAIL
        if not is_item and self.notes.filled.any() and not self.plan.of("finding"):
            remarks = self._merged([remarks, self._remarks_on(item.attribute, at[reported])])
        self._add(at[reported], levels[reported], [item], self.no_items, remarks)
        self._add_written(role, words.remarks, np.flatnonzero(words.written), [item], self.no_items)

    def _remarks_on_items(self, checklist: list[Role], items: list[Item]) -> None:
        """Adds a remark as a finding if it describes a defect in the same attribute as a failed item of its row."""
        legend = self.plan.legend
        if not legend or not self.notes.filled.any() or self.plan.of("finding"):
            return
        crossed: dict[str, np.ndarray] = {}
        for role, item in zip(checklist, items, strict=True):
            place = self.vocabulary.matcher.match(item.text, clause=item.clause, attribute=item.attribute, stated=True)
            rows = role.column.cells.each(lambda text: legend.read(text).reading == "fail")
            crossed[place.attribute] = crossed.get(place.attribute, False) | rows
        for attribute, rows in crossed.items():
            described = self._described(attribute, np.flatnonzero(rows))
            self._add_written(None, described, np.flatnonzero(described.filled), [Item()], self.no_items)

    def _described(self, attribute: str, rows: np.ndarray) -> Column:
        """The defects in this attribute that these rows' remarks describe, one to a line."""

        def defects(text: str) -> str:
            concerns = self.vocabulary.concerns(text)
            return "\n".join(each.text for each in concerns if each.attribute == attribute and each.kind > Kind.REMEDY)

        codes = np.zeros_like(self.notes.codes)
        codes[rows] = self.notes.codes[rows]
        return Column(codes, self.notes.texts).compact().mapped(defects)

    def _remarks_on(self, attribute: str, crossed: np.ndarray) -> Column:
        """Returns the first defect in each remark, as the note on the cross. Adds any further ones as findings."""
        described = self._described(attribute, crossed)
        further = described.mapped(lambda text: text.partition("\n")[2])
        self._add_written(None, further, np.flatnonzero(further.filled), [Item(attribute=attribute)], self.no_items)
        return described.mapped(lambda text: text.partition("\n")[0])

    def _rows_of_results(self) -> None:
        plan, vocabulary = self.plan, self.vocabulary
        levels, written, remarks = self._row_results()
        findings = [each for each in plan.of("finding") if not each.column.is_label]
        described = self._merged(list(map(self._texts, findings)))
        tells = ~described.each(vocabulary.says_nothing_found)
        has_item, result = self._of_items(any), plan.of("result")[0].column
        answered = np.any([cells.filled for cells in plan.cells("result")], axis=0)
        self._leave(Cause.NO_ITEM, result, ~has_item & ~tells & answered & (levels >= PASS))
        if names := plan.of("item_name", "section"):
            is_shifted = ~answered & self._of_items(lambda item: vocabulary.is_result(item.text))
            self._leave(Cause.RESULT_AS_ITEM, names[-1].column, is_shifted)
        # Use the description as the finding where the result is missing, or where a failed row names no item.
        is_text = tells & (~answered | (~has_item & (levels == FAIL)))
        levels[is_text] = PASS
        attribute_of = self._of_items(lambda item: ATTRIBUTES.index(item.attribute) if item.attribute else -1)
        known = attribute_of >= 0
        np.maximum.at(self.results.levels, (attribute_of[known], self.groups[known]), levels[known])
        has_text = self._of_items(lambda item: bool(item.text))
        at = np.flatnonzero(np.where(has_text, levels != PASS, has_item & (levels == FAIL)))
        self._add(at, levels[at], self.items, self.item_of, self._merged([described, remarks, self.notes]))
        self._add_written(None, remarks, np.flatnonzero(written), self.items, self.item_of)
        self._add_written(None, described, np.flatnonzero(is_text), self.items, self.item_of)
        self._list_checklists(has_text)

    def _row_results(self) -> ResultWords:
        """One result for each row. A report may have a result column and a conclusion that spans several rows."""
        roles = self.plan.of("result")
        decides = [each.column.cells.each(self.vocabulary.is_state) for each in roles]
        levels, written = np.full(self.length, NOT_TESTED, np.uint8), np.zeros(self.length, bool)
        settled, remarks = np.zeros(self.length, bool), []
        for index, each in enumerate(roles):
            elsewhere = np.any([settled, *decides[index + 1 :]], axis=0)
            own = self._words(each, elsewhere)
            takes = ~settled & each.column.cells.filled & (decides[index] | ~elsewhere)
            if len(roles) == 1:  # a blank may have been given a meaning
                takes |= self._of_items(any)
            runs = (np.diff(own.levels, prepend=0) != 0).cumsum() + self.groups
            explained = np.bincount(runs, levels == FAIL)[runs] > 0
            takes |= (own.levels == FAIL) & ~explained
            levels[takes], written[takes] = own.levels[takes], own.written[takes]
            settled |= takes
            remarks.append(own.remarks)
        return ResultWords(levels, written, self._merged(remarks))

    def _list_checklists(self, has_text: np.ndarray) -> None:
        at = np.flatnonzero(has_text)
        at = at[np.argsort(self.groups[at], kind="stable")]
        bounds = np.searchsorted(self.groups[at], np.arange(len(self.firsts) + 1)).tolist()
        item_of, checklists = self.item_of[at], self.results.checklists
        known: dict[bytes, int] = {}
        for inspection, (start, end) in enumerate(pairwise(bounds)):
            if start < end:
                key = np.sort(item_of[start:end]).tobytes()
                if key not in known:
                    known[key] = len(checklists)
                    checklists.append(tuple(dict.fromkeys(self.items[code] for code in item_of[start:end])))
                self.results.checklist_of[inspection] = known[key]

    def _rows_of_findings(self) -> None:
        roles = [each for each in self.plan.of("finding") if not each.column.is_label]
        blank = np.ones(self.length, bool)
        for each in roles:
            cells = self._texts(each)
            items = [item._replace(attribute=item.attribute or each.attribute) for item in self.items]
            repeated = np.zeros(len(cells), bool)
            if self.plan.region.has_merges:  # a finding merged down several rows is one finding
                steps = [np.diff(codes) == 0 for codes in (cells.codes, self.groups, self.item_of)]
                repeated[1:] = np.all(steps, axis=0)
            self._add_written(each, cells, np.flatnonzero(cells.filled & ~repeated), items, self.item_of)
            blank &= ~each.column.cells.filled
        if roles:
            self._rows_without_description(blank, roles[0])

    def _rows_without_description(self, blank: np.ndarray, role: Role) -> None:
        """Rows with an item but no description: a defect in a list of defects, but a pass in a checklist, so ask."""
        assert self.plan.legend
        bare = blank & self._of_items(any)
        if bare.any():
            bare &= self.plan.identity.texts["verdict"].each(lambda text: self.vocabulary.gravity(text) != 0)
        if not (meaning := self.plan.legend.meanings.get("")):
            self._leave(Cause.NO_DESCRIPTION, role.column, bare)
        elif meaning == "fail":
            self._add(np.flatnonzero(bare), np.full(bare.sum(), FAIL), self.items, self.item_of, self.notes)

    def _leave(self, cause: Cause, column: Any, rows: np.ndarray) -> None:
        if rows.any():
            self.results.unread.append(Unread(cause, column, rows))

    def _of_items(self, function: Callable[[Item], Any]) -> np.ndarray:
        """`function` of each row's item."""
        return np.array([function(item) for item in self.items])[self.item_of]

    def _add(self, at: np.ndarray, states: np.ndarray, items: list[Item], item_of: np.ndarray, notes: Column) -> None:
        text, clause, attribute = (Column.of(part, item_of[at]) for part in zip(*items, strict=True))
        self.results.found.append(Found(at, states.astype(np.uint8), text, clause, attribute, notes.take(at)))

    def _add_written(
        self, role: Role | None, cells: Column, at: np.ndarray, items: list[Item], item_of: np.ndarray
    ) -> None:
        """Adds the texts in rows `at` as findings, and records in `kept` that `role` supplied them."""
        if len(at):
            at = at[~cells.take(at).compact().each(self._is_no_finding)]
        if not len(at):
            return
        if role:
            self.results.kept[role] = np.bincount(at, minlength=self.length) > 0
        codes = combined_codes([cells.codes[at], item_of[at]])
        firsts = at[first_positions(codes)]
        texts, indexes = cells.texts[cells.codes[firsts]].tolist(), item_of[firsts].tolist()
        found = [self._written(text, items[index]) for text, index in zip(texts, indexes, strict=True)]
        states = np.array([state for state, _ in found])[codes]
        names = Column.of(["" if item.text == item.clause else item.text for item in items], item_of)
        notes = self._merged([names] if self.plan.of("item", *ATTRIBUTES) else [self.notes, names])
        all_codes = np.zeros(len(cells), np.int32)
        all_codes[at] = codes
        self._add(at, states, [item for _, item in found], all_codes, notes)

    def _is_no_finding(self, text: str) -> bool:
        """Whether the text says that nothing was found, or is a 详见附页 in a table that states its results."""
        return self.vocabulary.says_nothing_found(text) or (self.plan.states_results and points_elsewhere(text))

    def _written(self, text: str, item: Item) -> tuple[int, Item]:
        """A text's level and item. A bare attribute, or "fail" beside an item, is a failure and needs no matching."""
        if len(text) <= 40:
            if any(item) and self.vocabulary.is_result(text):
                return FAIL, item
            if attribute := failed_section(text):
                return FAIL, Item(attribute=attribute)
            is_short = len(text.split()) <= 2 if text.isascii() else len(text) <= SHORT_FINDING
            if is_short and item.text != item.clause and item.text[:2].casefold() not in text.casefold():
                text = (f"{item.text} {text}" if text.isascii() else item.text + text)[-LONGEST_FINDING:]
        return WRITTEN_LEVEL, Item(text, item.clause, item.attribute)

    def _merged(self, columns: list[Column]) -> Column:
        return Column.merged([Column.repeated("", self.length), *columns], LONGEST_FINDING)
