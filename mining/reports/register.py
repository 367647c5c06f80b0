"""Which cranes exist, where, under what name, and until when."""

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from inspections.columns import read_frame
from inspections.models import Equipment
from mining.reports.results import Results
from qizhongjixie.bulk import MOST_PARAMETERS


def crane_details(results: Results) -> pd.DataFrame:
    """A row for each of `results.crane_ids`, numbered from 0. Give it the results of all kinds of record.

    `name` and `location` are the register's, else the latest record's, else "". `out_of_use_on` is NaT while in use.
    """
    return results.names.assign(
        is_registered=results.is_registered,
        made_on=results.details["made_on"].to_numpy()[results.last],
        out_of_use_on=np.fmin(*retirement_days(results)),
    )


def retirement_days(results: Results) -> tuple[np.ndarray, np.ndarray]:
    """For each crane, the day that a person retired it, and the day that a register had it out of use.

    Each is NaT if there is none, or if a record of a later day shows the crane at work again.
    """
    retired = read_frame(equipment_among(results.crane_ids).exclude(retired_on=None), ["retired_on"]).set_index("id")
    by_person = retired["retired_on"].reindex(results.crane_ids).to_numpy()
    by_register = results.register["said_on"].where(results.register["is_in_use"].eq(other=False)).to_numpy()

    def unless_seen_after(days: np.ndarray, is_evidence: np.ndarray) -> np.ndarray:
        if np.isnat(days).all():
            return days
        seen = results.rows["date"].where(is_evidence).groupby(results.crane).max().drop(-1, errors="ignore")
        return np.where(seen.to_numpy() > days, np.datetime64("NaT"), days)

    return (
        unless_seen_after(by_person, ~results.is_register),
        # An inspector who found the crane shut down only bears the register out.
        unless_seen_after(by_register, ~results.is_register & ~results.was_in_vain),
    )


def equipment_among(ids: np.ndarray) -> QuerySet[Equipment]:
    """At least these."""
    if len(ids) <= MOST_PARAMETERS:
        return Equipment.objects.filter(pk__in=[0, *ids.tolist()])
    return Equipment.objects.filter(pk__range=(int(ids.min()), int(ids.max())))
