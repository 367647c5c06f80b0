"""Each crane's alert (failed, or needs attention) from its verdicts. A blank verdict never clears an earlier one."""

import numpy as np

from inspections.frames.record_set import ADVERSE_VERDICTS
from inspections.language.attributes import VERDICT_NAMES
from mining.fleet.defects.results import NO_DAY, Results
from mining.fleet.defects.same_defect import NOWHERE
from mining.fleet.models import Alert


def verdict_columns(results: Results) -> dict[str, np.ndarray]:
    """For `CraneState`.

    A crane has failed if its latest known statutory verdict is Fail. It needs attention if its latest statutory
    verdict is one that nobody has explained, or if a self-check after that has such a verdict, or Fail. So it does if
    nothing was inspected at its latest statutory visit, whose verdict then counts only if it is Fail.
    """
    verdict = results.rows["verdict"]
    is_known = verdict.isin(VERDICT_NAMES).to_numpy() | results.has_passed
    is_fail = (verdict == "fail").to_numpy() & ~results.has_passed
    is_own = ~is_known & (verdict != "").to_numpy()
    is_known = is_fail | (is_known & ~results.was_in_vain)
    is_alarming = is_fail | is_own | (results.was_in_vain & results.is_statutory)
    # A record with no reliable date may be the latest, so it can raise an alert but cannot clear one.
    speaks = is_alarming | (is_known & (results.day != NO_DAY))
    # Within one day the worst verdict wins, except that a re-inspection comes after its inspection.
    order = np.lexsort([is_fail, is_alarming, ~results.has_passed, results.rank])
    order = order[(speaks & results.is_inspection & (results.crane >= 0))[order]]

    def latest(among: np.ndarray) -> np.ndarray:
        rows, chosen = np.full(len(results.crane_ids), NOWHERE), order[among[order]]
        rows[results.crane[chosen]] = chosen
        return rows

    known, statutory = latest(results.is_statutory & is_known), latest(results.is_statutory)
    candidates = [known, statutory, latest(results.is_inspection)]
    alerts = [(rows != NOWHERE) & is_alarming[rows] for rows in candidates]
    cause = np.select(alerts, candidates, NOWHERE)
    was_adverse = (results.is_statutory & verdict.isin(ADVERSE_VERDICTS).to_numpy())[results.latest]
    is_later = (statutory != NOWHERE) & (results.rank[statutory] >= results.rank[results.latest])
    return {
        "alert": np.select([alerts[0], cause != NOWHERE], [Alert.FAILED.value, Alert.ATTENTION.value], "").astype(
            object
        ),
        "alert_verdict": np.where(
            (cause != NOWHERE) & (is_fail | is_own)[cause], verdict.iloc[cause].to_numpy(dtype=object), ""
        ),
        "alert_date": results.rows["date"].iloc[cause].where(cause != NOWHERE).to_numpy(),
        "has_passed_since": was_adverse & is_later & (results.has_passed & is_known)[statutory],
    }
