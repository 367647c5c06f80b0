"""Finds inspections that are comparable, so that files' recording habits are not mistaken for crane differences."""

from functools import cached_property, lru_cache
from itertools import compress

import numpy as np
import pandas as pd

from inspections.items import FoundItem
from inspections.language.attributes import ATTRIBUTES
from mining.fleet.rates.table import InspectionTable, Outcome

# If complete ledgers hold less than this share of inspections, compare only inspections that found something.
LEAST_WHOLE_SHARE = 0.1
# A file uses a wording, or reports what its form does not list, if it does so this often.
LEAST_USES = 5
# Smaller files say too little of their own habits, and are judged together.
SMALL_FILE = 30
# An item may be hidden in vague findings if it is under MOST_NAMED of its usual rate, and they are SURE_Z standard
# errors above theirs.
MOST_NAMED, SURE_Z = 0.75, 3
# An item counts as recorded under another item of its attribute only below this share of its usual rate.
MOST_LEFT = 0.1
# The severity of small faults. Free text is taken to omit them if LEAST_DUE were expected and almost none appear.
SMALL_SEVERITY, LEAST_DUE = 1, 15
# Two plain rates may be compared while this much of each count was recorded alike.
LEAST_ALIKE = 0.95
# The share of inspections that check an item can vary this much by chance. A larger gap means another form.
FORM_GAP = 0.25


class Recording:
    """`rows` are the inspections that can be compared.

    They are those of whole ledgers; or, if `is_among_findings`, all that found something, whatever their file.
    """

    def __init__(self, table: InspectionTable) -> None:
        self.table, (found, rated) = table, table.outcome()
        whole = rated & ~table.rows["is_selected"].to_numpy()
        self.is_among_findings = bool(whole.sum() < LEAST_WHOLE_SHARE * rated.sum())
        self.rows = found if self.is_among_findings else whole
        self._namers: dict[str, np.ndarray] = {}

    def left_out(self, among: np.ndarray | bool = True) -> int:
        return int(np.count_nonzero(self.table.outcome().tested & ~self.rows & among))

    def outcome(self, key: str | None = None) -> Outcome:
        """The outcome `by_form`, limited to the rows that would have recorded a defect under this key."""
        return self.by_form(key).among(self.rows if key is None else self.rows & self._could_name(key))

    def unnamed(self, key: str) -> np.ndarray:
        """Rows where the item was inspected, but a defect of it would have been recorded under another name."""
        item = self.table.item(key)
        if item is None:
            return np.zeros(len(self.table), dtype=bool)
        looked = self.table.outcome(item.attribute or None).tested
        if item.is_named:
            looked = (self._has_checklist & self.table.ticked(key)) | (~self._has_checklist & looked)
        return self.rows & looked & ~self._could_name(key) & ~(self._omits_small_faults & _is_small(item))

    def uneven(self, key: str) -> np.ndarray:
        """Those of `rows` that are left out of an item's comparisons for how their files record it."""
        return (self.by_form(key).tested & self.rows & ~self._could_name(key)) | self.unnamed(key)

    def ask_alike(self, key: str | None, *periods: np.ndarray, hazards_only: bool = False) -> bool:
        """Whether the periods' forms checked the same items, of an attribute or of all. A longer form finds more."""
        if key and key not in ATTRIBUTES:
            return True
        table, periods = self.table, tuple(rows & self.rows for rows in periods)
        is_limited = self._has_checklist | self._omits_small_faults
        if not all(rows.any() for rows in periods) or not any((rows & is_limited).any() for rows in periods):
            return True
        sizes = np.array([[rows.sum()] for rows in periods])
        on_forms = [table.item_counts(rows & self._has_checklist)["tested"] * table.is_listed for rows in periods]
        asked = np.array(on_forms) + [[(rows & ~self._has_checklist).sum()] for rows in periods]
        asked -= np.outer([(rows & self._omits_small_faults).sum() for rows in periods], self._small_items)
        found = sum(table.item_counts(rows)["found"].to_numpy() for rows in periods)
        is_counted = [item.is_named and key in (None, item.attribute) for item in table.items]
        is_hazard = np.array([item.major_hazard for item in table.items], dtype=bool)
        found = found * is_hazard if hazards_only else found
        rates = found * np.array(is_counted, dtype=bool) / np.maximum(asked.sum(axis=0), np.maximum(found, 1))
        gaps, most = np.ptp(asked / sizes, axis=0), (asked / sizes).max(axis=0)
        return bool(rates @ (gaps * (gaps > FORM_GAP)) <= (1 - LEAST_ALIKE) * (rates @ most))

    def by_form(self, key: str | None) -> Outcome:
        """The table's `outcome`, with the rows where a bare cross may be the item. `_hides` judges those by file.

        Without them, more bare crosses for other parts would look like a rise of this one.
        """
        found, tested = self.table.outcome(key)
        if key and key in self.table.positions and key not in ATTRIBUTES:
            return Outcome(found, tested | self.table.ticked(key))
        return Outcome(found, tested)

    def _could_name(self, key: str) -> np.ndarray:
        if key not in self._namers:
            self._namers[key] = np.packbits(self._naming_rows(key))
        return np.unpackbits(self._namers[key], count=len(self.table)).view(bool)

    def _naming_rows(self, key: str) -> np.ndarray:
        item = self.table.item(key)
        if item is None:
            return np.zeros(len(self.table), dtype=bool)
        if not item.is_named:
            could = ~(self._has_checklist & self._outgrows_checklists(key))
            return could & ~self._hides(item, could)
        could = self.table.ticked(key)
        is_listed = self.table.is_listed[self.table.positions[key]]
        if not item.is_graded:
            return could & (
                (self._has_checklist & is_listed) | self._uses(key, self.table.rows["file_number"].to_numpy())
            )
        if _is_small(item):
            could = could & ~self._omits_small_faults
        if not is_listed and self._has_checklist.any():
            could = could & (~self._has_checklist | self._uses(key, self._file))
        return could & ((self._has_checklist & is_listed) | ~self._hides(item, could))

    def _outgrows_checklists(self, attribute: str) -> bool:
        """Whether free text finds more under an attribute than any checklist asks about."""
        items, is_listed = self.table.items, self.table.is_listed
        if not self._has_checklist.any() or any(item.key == attribute for item in compress(items, is_listed)):
            return False
        found = self._found_in_free_text * [item.attribute == attribute and item.is_named for item in items]
        return bool(found[is_listed].sum() < LEAST_ALIKE * found.sum())

    @cached_property
    def _found_in_free_text(self) -> np.ndarray:
        return self.table.item_counts(self.rows & ~self._has_checklist)["found"].to_numpy()

    def _uses(self, key: str, files: np.ndarray) -> np.ndarray:
        uses = np.bincount(files[self.table.outcome(key).found], minlength=files.max(initial=0) + 1)
        return (uses >= LEAST_USES)[files]

    @cached_property
    def _has_checklist(self) -> np.ndarray:
        return self.table.rows["has_checklist"].to_numpy()

    @cached_property
    def _file(self) -> np.ndarray:
        """Each row's file number. Small files are pooled into two: those with a checklist, and those without."""
        files = self.table.rows["file_number"].to_numpy()
        return np.where(np.bincount(files)[files] < SMALL_FILE, self._has_checklist, files + 2)

    @cached_property
    def _habit(self) -> np.ndarray:
        """Each row's "habit": a number for its file and year, as a ledger's way of recording can change."""
        years = self.table.rows["date"].dt.year.fillna(0).to_numpy(dtype=np.int64)
        return pd.factorize(self._file.astype(np.int64) * 10_000 + years)[0]

    def _hides(self, item: FoundItem, could: np.ndarray) -> np.ndarray:
        """Rows of file-years that name the item too rarely, and have a matching excess of other findings."""
        outcome, (vague, graded) = self.by_form(item.key).among(self.rows & could), self._findings
        found, tested = (np.bincount(self._habit[rows], minlength=len(self._sizes)) for rows in outcome)
        # The usual rate is weighted towards the file-years that do name the item.
        weights = found / max(found.sum(), 1)
        usual = tested * (weights @ (found / np.maximum(tested, 1)))

        def make_up_for_it(others: np.ndarray) -> np.ndarray:
            excess = others - self._sizes * (weights @ (others / np.maximum(self._sizes, 1)))
            return (excess > np.maximum(SURE_Z * np.sqrt(others), LEAST_USES)) & (2 * excess > usual - found)

        has_siblings = item.is_named and item.attribute
        unnamed = vague[""] + (vague[item.attribute] if has_siblings else 0)
        hides = (found < MOST_NAMED * usual) & make_up_for_it(unnamed)
        if has_siblings:
            is_gone = (found < MOST_LEFT * usual) & (usual >= LEAST_USES)
            hides |= is_gone & make_up_for_it(unnamed + graded[item.attribute] - found)
        return hides.take(self._habit)

    @cached_property
    def _omits_small_faults(self) -> np.ndarray:
        """Rows of free-text file-years that name serious faults, but almost none of the small ones expected."""
        is_free, items = self.rows & ~self._has_checklist, self.table.items
        at, item = self.table.defects[is_free[self.table.defects["inspection"]]].to_numpy().T
        is_small = self._small_items[item]
        is_graver = np.array([each.is_graded for each in items], dtype=bool)[item] & ~is_small
        # Leave out the commonest small item: a change in just one item is probably real.
        is_small &= item != np.bincount(item[is_small], minlength=1).argmax()
        small, graver = (np.bincount(self._habit[at[of]], minlength=len(self._sizes)) for of in (is_small, is_graver))
        due = graver * (small / max(small.sum(), 1) @ (small / np.maximum(graver, 1)))
        return is_free & ((small < MOST_LEFT * due) & (due >= LEAST_DUE)).take(self._habit)

    @cached_property
    def _small_items(self) -> np.ndarray:
        return np.array([_is_small(item) for item in self.table.items], dtype=bool)

    @cached_property
    def _sizes(self) -> np.ndarray:
        return np.bincount(self._habit, self.rows)

    @cached_property
    def _findings(self) -> list[dict[str, np.ndarray]]:
        """Counts by attribute and file-year: first of vague findings, then of findings that name a catalogue item."""
        names, items = ["", *ATTRIBUTES], self.table.items
        place = np.array([names.index(each.attribute) + len(names) * each.is_graded for each in items], dtype=np.int64)
        at, item = self.table.defects[self.rows[self.table.defects["inspection"]]].to_numpy().T
        shape = (2, len(names), len(self._sizes))
        counts = np.bincount(place[item] * shape[2] + self._habit[at], minlength=np.prod(shape)).reshape(shape)
        return [dict(zip(names, each, strict=True)) for each in counts]


def _is_small(item: FoundItem) -> bool:
    return item.is_graded and item.severity <= SMALL_SEVERITY and not item.major_hazard


@lru_cache(maxsize=1)
def recording_of(table: InspectionTable) -> Recording:
    return Recording(table)


def are_alike(plain: Outcome, alike: Outcome, *periods: np.ndarray) -> bool:
    """Whether the raw rates can be compared: `plain`'s counts are nearly those of `alike`, in every period."""
    counts = (zip(alike.among(rows).counts, plain.among(rows).counts, strict=True) for rows in periods)
    return all(min(pair) >= LEAST_ALIKE * max(pair) for pairs in counts for pair in pairs)
