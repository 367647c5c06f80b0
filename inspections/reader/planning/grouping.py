"""Which rows are one inspection."""

import re

import numpy as np
import pandas as pd

from inspections.language.vocabulary import Vocabulary
from inspections.reader.fields import CRANE_FIELDS, Layout
from inspections.reader.plan import RESULT_FIELDS, Identity, Plan
from inspections.tabular.grid import combined_codes, last_marked
from inspections.tabular.text import spaceless

_SEVERAL = re.compile(r"^\s*[(（]?[1①][.、)）．]|①|[;；\n]\s*\S")


def groupings(plan: Plan, chosen: str, remembered: str, vocabulary: Vocabulary) -> dict[str, np.ndarray]:
    """For each likely layout, each row's inspection, numbered in order of first appearance."""
    region, identity = plan.region, plan.identity
    if region.is_form:
        return {Layout.FORM: combined_codes([region.form_of])}
    named = bool(identity.named.any())
    # A remembered layout is used only if no report number or crane shows which rows belong together.
    chosen = chosen or ("" if named else remembered)
    if chosen == Layout.INSPECTIONS or (not chosen and (plan.of(*RESULT_FIELDS) or not plan.has_results)):
        return {Layout.INSPECTIONS: (~_continues_ledger_row(plan, identity, vocabulary)).cumsum() - 1}
    groups = _by_key(identity, needs_name=named)
    as_list: dict[str, np.ndarray] = {Layout.FINDINGS: groups}
    as_ledger: dict[str, np.ndarray] = {Layout.INSPECTIONS: np.arange(len(region))}
    if chosen:
        return as_list
    if not _is_list(plan, identity, groups):
        return as_ledger
    return as_list if named else as_list | as_ledger


def _is_list(plan: Plan, identity: Identity, groups: np.ndarray) -> bool:
    if plan.of("result", "item_name", "clause", "section"):
        return True
    findings = plan.of("finding", "defects")
    several = len(findings) > 1 or findings[0].contents.share(_SEVERAL.search) > 0.1
    if several and not identity.named.any():
        return False
    inspections = int(groups.max()) + 1
    entries = int(combined_codes([groups, *(each.column.cells.codes for each in findings)]).max()) + 1
    if not identity.named.all() and entries > inspections and not several:
        return True
    # If each cell lists several findings, a repeated inspection is more likely a correction than a continuation.
    continued = plan.region.has_merges or not identity.named.all()
    return entries > inspections * (1.2 if several and not continued else 1)


def _continues_ledger_row(plan: Plan, identity: Identity, vocabulary: Vocabulary) -> np.ndarray:
    """The rows that only add a finding to the row above, whose other cells are blank or merged."""
    continues = np.zeros(len(plan.region), bool)
    findings = plan.cells("finding")
    if not findings:
        return continues
    others = _keys(identity) + [each.column.cells.codes for each in plan.of(*RESULT_FIELDS)]
    continues[1:] = ~np.any([codes[1:] != 0 for codes in others], axis=0)
    if plan.region.has_merges:
        same = np.all([codes[1:] == codes[:-1] for codes in others], axis=0) & identity.named[1:]
        adds = [
            cells.each(lambda text: not vocabulary.says_nothing_found(text))[1:] & (np.diff(cells.codes) != 0)
            for cells in findings
        ]
        continues[1:] |= same & np.any(adds, axis=0)
    return continues


def _keys(identity: Identity) -> list[np.ndarray]:
    """Report number, crane, date, kind and verdict as codes, 0 where blank.

    Rows that differ only in their verdict are kept apart, to be asked about as a conflict.
    """
    texts = identity.texts
    crane = [texts[field] for field in CRANE_FIELDS if texts[field].filled.any()]
    if not crane or not any(texts[field].filled.any() for field in CRANE_FIELDS[:-1]):
        crane.append(texts["owner"].mapped(spaceless))
    days = identity.dates["date"]
    words = [texts[field].mapped(lambda text: spaceless(text).rstrip(".。")).codes for field in ("kind", "verdict")]
    return [texts["report_no"].codes, *(cells.codes for cells in crane), pd.factorize(days)[0] + 1, *words]


def _by_key(identity: Identity, needs_name: bool) -> np.ndarray:
    """Groups the rows by key. A row with blanks continues the one above, unless a filled cell differs."""
    report, *others = keys = _keys(identity)
    starts = np.zeros(len(report), bool)
    starts[0] = True
    for codes in keys:
        above = codes[last_marked(codes != 0)][:-1]
        starts[1:] |= (codes[1:] != 0) & (above != 0) & (codes[1:] != above)
    # A report number opens an inspection even after rows that had none.
    starts[1:] |= (report[1:] != 0) & (report[last_marked(report != 0)][:-1] == 0)
    runs, first = starts.cumsum() - 1, np.flatnonzero(starts)
    report, *others = (np.maximum.reduceat(codes, first) for codes in keys)
    others = [completed(codes, report) for codes in others]
    nameless = ~np.logical_or.reduceat(identity.named, first) & needs_name
    groups = combined_codes([report, *others[:-1], np.where(nameless, np.arange(len(first)) + 1, 0)])
    return combined_codes([groups, completed(others[-1], groups + 1)])[runs]


def completed(codes: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Fills each 0 in `codes` with the value that its group has elsewhere, if there is only one. Group 0 is none."""
    filled = codes != 0
    if filled.all() or not filled.any():
        return codes
    highest = np.zeros(int(owners.max()) + 1, codes.dtype)
    lowest = np.full(len(highest), codes.max())
    np.maximum.at(highest, owners[filled], codes[filled])
    np.minimum.at(lowest, owners[filled], codes[filled])
    only = np.where(highest == lowest, highest, 0)
    only[0] = 0
    return np.where(filled, codes, only[owners])
