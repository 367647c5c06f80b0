"""`read_inspections`, and the DataFrames that it gives."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from inspections.frames.findings import PhraseRow
from inspections.frames.names import SPELT
from inspections.frames.record_set import FAIL, RecordSet
from inspections.items import FoundItem, attribute_item
from inspections.language.attributes import ATTRIBUTES, VERDICT_NAMES
from inspections.language.matcher.qualifiers import Doubt
from inspections.language.record_kinds import RecordKind
from inspections.language.vocabulary import vocabulary_of
from inspections.measurements.terms import BOUND_SIGNS
from inspections.reader.omissions import omissions
from inspections.reader.records import BREAKDOWN_NUMBERS, BREAKDOWN_TEXTS
from inspections.tabular.text import spaceless
from mining.library.files import answers_from, read_files
from mining.library.merging import Merged
from mining.preprocessing.faults import NO_FAULT, NOT_APPLICABLE, SPECIAL_FAULTS, fault_codes

Level = Literal["attribute", "item"]
Names = Literal["key", "en", "zh"]
Paths = str | PathLike[str] | Iterable[str | PathLike[str]]

CRANE = ["owner", "maker", "equipment_type", "capacity", "made_on", "location"]
YEAR = pd.Timedelta(days=365.25)
PLACE = ["file", "sheet", "row"]
# The site's words, which its translations cannot give without Django.
IN_CHINESE = {
    "pass": "合格",
    "P1": "限期整改",
    "P2": "整改后复检",
    "fail": "不合格",
    NO_FAULT: "无缺陷",
    NOT_APPLICABLE: "不适用",
}


def read_inspections(
    *paths: Paths,
    record_kind: Literal["statutory", "self-check"] | None = None,
    reinspections: bool = False,
    names: Names = "key",
    keep_lookalikes: bool = False,
    **answers: Any,
) -> "Inspections":
    """Read files as `qizhongjixie analyze` does on a new site, and store nothing. Give the oldest file first.

    The inspections are of one `record_kind`: statutory ones, or self-checks if there are none. `names` says whether
    items go by their keys, or in English or Chinese; "zh" puts verdicts in Chinese too. A file that the site would ask
    about raises `Unanswered`, which names the `answers` that settle it.
    """
    _check("record_kind", record_kind, (None, RecordKind.STATUTORY.value, RecordKind.SELF_CHECK.value))
    _check("names", names, ("key", "en", "zh"))
    if any(isinstance(each, pd.DataFrame) for each in paths):
        raise TypeError("read_inspections() reads files. Save the DataFrame with to_csv(path, index=False) first.")
    listed = [Path(path) for each in paths for path in ([each] if isinstance(each, str | PathLike) else each)]
    if not listed:
        raise ValueError("No file was given.")
    matcher, given = vocabulary_of().matcher, answers_from(answers)
    merged = Merged(read_files(listed, given, matcher), given, keep_lookalikes=keep_lookalikes)
    data = Inspections(merged, merged.record_set(matcher), record_kind, reinspections, names)
    for text in data.cautions:
        warnings.warn(text, stacklevel=2)
    return data


class Inspections:
    """What some files hold. `inspections`, `results`, `found` and `faults` share an index, and are in order of date.

    Whatever is unknown is missing, never False or 0. `notes` say what was left out, and `cautions` what may mislead.
    """

    def __init__(
        self, merged: Merged, records: RecordSet, record_kind: str | None, reinspections: bool, names: Names
    ) -> None:
        self.record_kind = record_kind or records.leading_kind
        is_of_kind = records.are_of_kind(self.record_kind)
        self._is_counted = is_of_kind & (reinspections | ~records.inspections["is_reinspection"].to_numpy())
        self._all, self._counted, self._rows = records, records.only(self._is_counted), _shown(merged, records)
        self._words = IN_CHINESE if names == "zh" else {}
        self._item_names = np.array(_names(records.items, names), dtype=object)
        self._attribute_names = dict(zip(ATTRIBUTES, _names(map(attribute_item, ATTRIBUTES), names), strict=True))

        self.notes = [str(note) for file in merged.files for note in omissions(file.name, file.preview)] + merged.notes
        if left_out := np.count_nonzero(is_of_kind & ~self._is_counted):
            self.notes.append(f"Re-inspections left out: {left_out}. reinspections=True counts them.")
        if left_out := np.count_nonzero(records.is_inspection & ~is_of_kind):
            other = RecordKind.SELF_CHECK if self.record_kind == RecordKind.STATUTORY else RecordKind.STATUTORY
            self.notes.append(f"Inspections of the other kind left out: {left_out}. record_kind='{other}' gives them.")
        visits = self._counted.inspections
        if in_vain := np.count_nonzero(visits["was_in_vain"] & (visits["verdict"] == "")):
            self.notes.append(f"Visits with no results, and so no verdict even if the file says pass: {in_vain}.")
        self.cautions = list(self._cautions([file.name for file in merged.files if file.preview.lists_only_defects]))

    def __repr__(self) -> str:
        frames = ("inspections", "findings", "breakdowns", "measurements", "register")
        sizes = ", ".join(f"{name}: {len(getattr(self, name)):,}" for name in frames)
        return "\n".join([f"<Inspections ({self.record_kind}) {sizes}>", *self.cautions, *self.notes])

    @cached_property
    def inspections(self) -> pd.DataFrame:
        """`unmatched` counts its findings that have no attribute."""
        records, unmatched = self._counted, self.findings.loc[self.findings["matched"] == "unmatched", "inspection"]
        rows = self._rows[self._is_counted].reset_index(drop=True)
        age = (rows["date"] - rows["made_on"]) / YEAR
        is_defective = records.has_defects | records.is_unexplained
        rows = rows[
            ["report_no", "crane", "date", *CRANE, "verdict", "is_reinspection", "passes_inferred", *PLACE]
        ].assign(
            verdict=rows["verdict"].replace({key: self._word(key) for key in VERDICT_NAMES}),
            age=age.where(age >= 0),
            any_defect=_known(is_defective, records.tested_something),
            unmatched=np.bincount(unmatched, minlength=len(rows)),
        )
        return _with_groups(rows, records.groups).rename_axis("inspection")

    @cached_property
    def findings(self) -> pd.DataFrame:
        """A row for each defect. `matched` says how far the catalogue knows it: "item", "attribute" or "unmatched".

        `doubtful` marks wording that the site would put in its review queue. It counts as a defect meanwhile.
        """
        defects = self._counted.defects
        rows = self._rows[self._is_counted].iloc[defects["inspection"]].reset_index(drop=True)
        phrases = pd.DataFrame(self._all.phrases.values(), columns=PhraseRow._fields).set_index("pk")
        phrases["doubtful"] = phrases["doubt"] != Doubt.NONE
        words = phrases.loc[defects["phrase"], ["text", "note", "clause", "doubtful"]].reset_index(drop=True)
        found = self._items.iloc[defects["item"]].reset_index(drop=True)
        columns = [
            defects["inspection"],
            rows[["crane", "date", "owner", "equipment_type"]],
            found,
            _without_blanks(words),
        ]
        return pd.concat(columns, axis=1)

    def results(self, level: Level = "attribute", min_count: int = 0) -> pd.DataFrame:
        """True for a defect, False if tested without one, and missing if it did not apply or was not tested.

        An item is also missing where its attribute has a defect that may be it.
        Only the columns with at least `min_count` defects.
        """
        records, found = self._counted, self._found(level, min_count)
        if level == "attribute":
            tested = {number: records.attribute_tested[:, number] for number in found}
        else:
            tested = {number: records.could_find(number) for number in found}
        return self._named(level, {number: _known(found[number], tested[number]) for number in found})

    def found(self, level: Level = "attribute", min_count: int = 0) -> pd.DataFrame:
        """For `fp_growth`: whether a defect was recorded. False does not say that anyone looked."""
        return self._named(level, self._found(level, min_count))

    @cached_property
    def faults(self) -> pd.DataFrame:
        """For each attribute its gravest item, "ok" or "n/a"; missing if it was not tested."""
        records = self._counted
        rows, items = records.defects[["inspection", "item"]].to_numpy(int).T
        codes = fault_codes(records.states, rows, items, records.items)
        values = np.array([*map(self._word, SPECIAL_FAULTS), *self._item_names, None], dtype=object)[codes]
        return self._named("attribute", dict(enumerate(values.T))).astype("str")

    def training_set(self) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
        """The `faults`, verdicts and cranes of the inspections that have a verdict: a tree's X, y and groups."""
        rows = self.inspections.dropna(subset="verdict")
        order = list(dict.fromkeys([*map(self._word, VERDICT_NAMES), *sorted(set(rows["verdict"]))]))
        verdicts = rows["verdict"].astype(pd.CategoricalDtype(order)).cat.remove_unused_categories()
        return self.faults.loc[rows.index], verdicts, rows["crane"]

    @cached_property
    def breakdowns(self) -> pd.DataFrame:
        """`item` is the part in the catalogue or under its own name, and missing where the log names none."""
        parts = self._all.first_items()
        named = zip(self._all.items, self._item_names, strict=True)
        names = np.array([*(name if item.names_a_part else None for item, name in named), None], dtype=object)
        rows = self._rows.assign(item=pd.array(names[parts], "str"))
        details = ["start_time", "item", *BREAKDOWN_TEXTS, *BREAKDOWN_NUMBERS]
        return self._of_kind(RecordKind.BREAKDOWN, rows[["crane", "date", *details, *CRANE, *PLACE]])

    @cached_property
    def measurements(self) -> pd.DataFrame:
        """Of records of every kind, against the shipped limits. `over_limit` is False only if it is surely within."""
        measured = ["quantity", "name", "position", "bound", "value", "unit", "nominal", "limit", "doubt", "row"]
        columns = ["crane", "date", "report_no", *measured[:-2], "over_limit", "doubt", *PLACE]
        if (values := self._all.measurements) is None:
            return pd.DataFrame(columns=columns)
        rows = self._rows.iloc[values["inspection"]].drop(columns="row").reset_index(drop=True)
        over_limit = _known(values["is_over"], values["is_within"] & ~values["is_unproven"])
        values = values[measured].assign(bound=values["bound"].map(BOUND_SIGNS), over_limit=over_limit)
        return rows.join(_without_blanks(values))[columns]

    @cached_property
    def register(self) -> pd.DataFrame:
        columns = ["crane", "crane_name", *CRANE, "use_status", "next_due", *PLACE]
        return self._of_kind(RecordKind.REGISTER, self._rows[columns])

    @cached_property
    def _items(self) -> pd.DataFrame:
        items = pd.DataFrame(self._all.items, columns=FoundItem._fields)
        is_graded = np.array([item.is_graded for item in self._all.items], dtype=bool)
        matched = np.select([is_graded, items["attribute"] != ""], ["item", "attribute"], "unmatched")
        columns = {
            "item": pd.array(self._item_names, "str"),
            "attribute": items["attribute"].map(self._attribute_names).astype("str"),
            "matched": matched,
            "severity": items["severity"].astype("Int64").where(is_graded),
            "major_hazard": items["major_hazard"].astype("boolean").where(is_graded),
        }
        return pd.DataFrame(columns)

    def _word(self, key: str) -> str:
        return self._words.get(key, key)

    def _found(self, level: Level, min_count: int) -> dict[int, np.ndarray]:
        """By the number of the attribute, or of each item that was found."""
        _check("level", level, ("attribute", "item"))
        records = self._counted
        if level == "attribute":
            return {
                number: column for number, column in enumerate((records.states == FAIL).T) if column.sum() >= min_count
            }
        rows_of = records.defects.groupby("item")["inspection"].unique()
        everyone = np.arange(len(records.inspections))
        return {item: np.isin(everyone, rows) for item, rows in dict(rows_of).items() if len(rows) >= min_count}

    def _named(self, level: Level, columns: dict[int, Any]) -> pd.DataFrame:
        names = list(self._attribute_names.values()) if level == "attribute" else self._item_names
        index = pd.RangeIndex(len(self._counted.inspections), name="inspection")
        return pd.DataFrame({names[number]: column for number, column in columns.items()}, index)

    def _of_kind(self, kind: RecordKind, rows: pd.DataFrame) -> pd.DataFrame:
        return _with_groups(rows[self._all.are_of_kind(kind)], self._all.groups).reset_index(drop=True)

    def _cautions(self, lists_of_defects: list[str]) -> Iterator[str]:
        if lists_of_defects:
            yield f"Only inspections with a defect are listed in {', '.join(lists_of_defects)}, so rates are too high."
        if unmatched := np.count_nonzero(self.findings["matched"] == "unmatched"):
            yield (
                f"Findings that have no attribute, and so count under none: {unmatched}. "
                "They are in .findings as 'unmatched', and at level='item' under their own names."
            )
        if unexplained := np.count_nonzero(self._counted.is_unexplained):
            yield f"Inspections that did not pass but name no defect: {unexplained}. Only any_defect counts them."


def _shown(merged: Merged, records: RecordSet) -> pd.DataFrame:
    """What the files say of each record, with one code for each crane and one spelling for each name."""
    rows = merged.rows.set_index("id").loc[records.inspections["id"]].reset_index(drop=True)
    first = merged.rows[merged.rows["equipment"] > 0].drop_duplicates("equipment")
    codes = pd.Series(_made_unique(first["code"], spaceless), first["equipment"], dtype="str")
    rows = rows.assign(crane=rows["equipment"].map(codes), **{name: records.inspections[name] for name in SPELT})
    return _without_blanks(rows)


def _without_blanks(frame: pd.DataFrame) -> pd.DataFrame:
    texts = frame.select_dtypes(["object", "str", "category"]).astype("str")
    return frame.assign(**{str(name): column.mask(column == "") for name, column in texts.items()})


def _with_groups(rows: pd.DataFrame, groups: pd.DataFrame) -> pd.DataFrame:
    """With those kept columns that any of these rows states."""
    groups = _without_blanks(groups.loc[rows.index]).dropna(axis=1, how="all")
    return rows.join(groups.rename(columns={name: f"{name} (column)" for name in rows.columns}))


def _known(found: Any, tested: Any) -> pd.arrays.BooleanArray:
    """True where found, else False where tested, else missing."""
    return pd.arrays.BooleanArray(np.array(found, dtype=bool), ~np.asarray(found | tested, dtype=bool))


def _names(items: Iterable[FoundItem], names: Names) -> list[str]:
    field = {"key": "plain_key", "en": "name_en", "zh": "name_zh"}[names]
    taken = [*SPECIAL_FAULTS, IN_CHINESE[NO_FAULT], IN_CHINESE[NOT_APPLICABLE]]
    return _made_unique([*taken, *(getattr(item, field) for item in items)])[len(taken) :]


def _made_unique(names: Iterable[str], key: Callable[[str], str] = str) -> list[str]:
    """Different things may have one name, as "damaged" under two attributes. The second is "damaged (2)"."""
    turns = (series := pd.Series(list(names), dtype=object)).groupby(series.map(key)).cumcount()
    return [f"{name} ({turn + 1})" if turn else name for name, turn in zip(series, turns, strict=True)]


def _check(keyword: str, value: object, allowed: tuple[object, ...]) -> None:
    if value not in allowed:
        raise ValueError(f"{keyword} must be one of {allowed}, not {value!r}.")
