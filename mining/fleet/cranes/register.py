"""Which cranes exist, where, under what name, and until when."""

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from inspections.frames.columns import read_frame
from inspections.models import Equipment
from mining.fleet.defects.results import Results
from qizhongjixie.database.bulk import MOST_PARAMETERS


def crane_details(results: Results) -> pd.DataFrame:
    """A row for each of `results.crane_ids`, numbered from 0. `results` must hold all kinds of record.

    `name` and `location` are the register's, else the latest record's, else "".
    """
    return results.names.assign(
        is_registered=results.is_registered,
        made_on=results.details["made_on"].to_numpy()[results.last],
    )


def retirement_days(results: Results) -> tuple[np.ndarray, np.ndarray]:
    """For each crane, the day that a person retired it, and the day that a register had it out of use.

    Each is NaT if there is none, or if a record of a later day shows the crane at work again. A register may be older
    than its upload: one that still awaits an inspection that has since been made is older than that inspection.
    """
    retired = read_frame(equipment_among(results.crane_ids).exclude(retired_on=None), ["retired_on"]).set_index("id")
    by_person = retired["retired_on"].reindex(results.crane_ids).to_numpy()
    said_on = results.register["said_on"].where(results.register["is_in_use"].eq(other=False)).to_numpy()

    def is_seen_after(days: np.ndarray, is_evidence: np.ndarray) -> np.ndarray:
        if np.isnat(days).all():
            return np.zeros(len(days), dtype=bool)
        seen = results.rows["date"].where(is_evidence).groupby(results.crane).max().drop(-1, errors="ignore")
        return seen.to_numpy() > days

    # A visit that found the crane shut down agrees with the register.
    is_at_work = ~results.is_register & ~results.was_in_vain
    is_outdated = is_seen_after(results.register["next_due"].to_numpy(), is_at_work & results.is_statutory)
    return (
        np.where(is_seen_after(by_person, ~results.is_register), np.datetime64("NaT"), by_person),
        np.where(is_seen_after(said_on, is_at_work) | is_outdated, np.datetime64("NaT"), said_on),
    )


def equipment_among(ids: np.ndarray) -> QuerySet[Equipment]:
    """The equipment with these ids, and possibly others."""
    if len(ids) <= MOST_PARAMETERS:
        return Equipment.objects.filter(pk__in=[0, *ids.tolist()])
    return Equipment.objects.filter(pk__range=(int(ids.min()), int(ids.max())))
