"""The rules for when a record closes a defect or moves a due date. Without a rule here, nothing does. No Django.

Each argument is an array with a value for each case, so that one call judges a whole fleet.
"""

from typing import NamedTuple

import numpy as np

# Owners check their cranes at least monthly, so this is the wait while a crane's own rhythm is unknown.
UNKNOWN_RHYTHM_DAYS = 31
GRACE_DAYS = 7


def is_misdated(
    day: np.ndarray, made: np.ndarray, next_due: np.ndarray, stored: np.ndarray, today: np.datetime64
) -> np.ndarray:
    """Such a record counts as undated: it closes nothing and moves no due date.

    A date that lay ahead when it was stored stays wrong once it has passed. The one day allows for time zones.
    `next_due` is the report's own. It may be somewhat earlier, as some ledgers give the day that this visit was due.
    """
    is_ahead = (day > today) | (day > stored + np.timedelta64(1, "D"))
    return is_ahead | (day < made) | (day > next_due + np.timedelta64(365, "D"))


class Evidence(NamedTuple):
    """What a later record of the same crane shows of one defect.

    The record is of a fit kind: a statutory inspection for any defect, or a self-check for one that a self-check
    found. No other kind is evidence here, and a value over its limit is left to `over_limit`.
    """

    # On a later day; or on the same day, as the re-inspection.
    is_after: np.ndarray
    is_statutory: np.ndarray
    # Its verdict is a pass, or says that all was put right. An unknown or blank one is neither.
    has_passed: np.ndarray
    # No cell says "passed": the item is merely absent from the list of findings.
    passes_inferred: np.ndarray
    # The attribute applied and was tested, and neither the form nor a note says that this part was skipped.
    did_not_skip: np.ndarray
    # A checklist line or a remark passes this exact part, not another position or only a piece of it.
    says_sound: np.ndarray
    # It lists no items, so that its result for the attribute stands for each of them.
    goes_by_attribute: np.ndarray
    # It reports a defect that may be this one, or has an adverse verdict that no finding explains.
    casts_doubt: np.ndarray
    # It is the re-inspection of the very inspection that found the defect, and gives a verdict but no results.
    only_signs_off: np.ndarray


def closes(later: Evidence) -> np.ndarray:
    found_sound = later.says_sound | (later.did_not_skip & later.goes_by_attribute & ~later.passes_inferred)
    # A statutory pass covers the whole crane. An operator's "normal" covers only what is on the form.
    pass_covers_it = (later.did_not_skip & (later.is_statutory | later.goes_by_attribute)) | later.only_signs_off
    return later.is_after & ~later.casts_doubt & (found_sound | (later.has_passed & pass_covers_it))


def is_put_right(
    by_words: np.ndarray, by_verdict: np.ndarray, has_status: np.ndarray, is_closed: np.ndarray
) -> np.ndarray:
    """Whether the report that found a defect also closes it. A ledger's status column overrides everything else."""
    return np.where(has_status, is_closed, by_words | by_verdict)


def closure_reaches(closed_on: np.ndarray, found_again_on: np.ndarray, is_same_visit: np.ndarray) -> np.ndarray:
    """Whether a person's closure holds for another report of the defect, whenever that report was uploaded.

    Otherwise the report contradicts the closure, and the defect is open again with its first date and its deadline.
    """
    return (found_again_on < closed_on) | is_same_visit


def next_due_month(due: np.ndarray, inspected: np.ndarray, interval: np.ndarray) -> np.ndarray:
    """The next due month, if the report gives none. An early inspection moves it earlier; a late one does not."""
    start = np.minimum(due, inspected)
    return start + ((inspected - start) // interval + 1) * interval


def days_until_checks_have_stopped(usual_gap: np.ndarray) -> np.ndarray:
    """Days after which self-checks count as stopped: the usual gap, plus the longer of that gap and a week.

    `usual_gap` is NaN after a single check.
    """
    gap = np.ceil(np.nan_to_num(usual_gap, nan=UNKNOWN_RHYTHM_DAYS)).astype(np.int64)
    return gap + np.maximum(gap, GRACE_DAYS)
