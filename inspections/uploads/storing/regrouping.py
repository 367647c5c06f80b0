"""Each current record's groups: for each grouping, the latest word of any row in use that states it.

So a later file that lacks a column erases nothing, and a withdrawn file takes its values with it. While a version that
a person typed is current, what they typed goes before any file.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from inspections.groups.counting import count_afresh, count_in
from inspections.groups.value_ids import overlaid
from inspections.lookup import texts_with
from inspections.models import Inspection, Repeat, Upload
from inspections.search.models import records_written
from qizhongjixie.database.bulk import update_rows


def regroup(uploads: QuerySet[Upload], renamed: Mapping[int, int], identities: np.ndarray | None = None) -> np.ndarray:
    """For all records, or those with these identities. Call it inside `changing_records`. Returns the ids that changed.

    `renamed` gives, by id, the present identity of each version whose number, crane or date was corrected by hand.
    """
    current = texts_with(Inspection.objects.current(), "identity", identities, "upload", "group_ids")
    if identities is not None:
        current = current[current["identity"].isin(identities)]
    latest = _latest(_statements(uploads, renamed, current, identities))
    should_be = latest.reindex(current["identity"], fill_value="").to_numpy(dtype=object)
    are = current["group_ids"].to_numpy(dtype=object)
    wrong = should_be != are
    ids = current["id"].to_numpy()[wrong].tolist()
    update_rows(Inspection, ["group_ids"], list(zip(ids, should_be[wrong], strict=True)))
    records_written(ids)
    if identities is None:
        count_afresh(should_be)
    else:
        count_in(should_be[wrong], are[wrong])
    return current["id"].to_numpy()[wrong]


def _statements(
    uploads: QuerySet[Upload], renamed: Mapping[int, int], current: pd.DataFrame, identities: np.ndarray | None
) -> pd.DataFrame:
    """The `identity` and `stated_ids` of the rows that give groups to current records, lowest priority first."""
    if identities is not None and renamed:
        versions = np.array(list(renamed))[np.isin(list(renamed.values()), identities)]
        identities = np.union1d(
            identities, texts_with(Inspection.objects.all(), "id", versions, "identity")["identity"]
        )
    own = texts_with(Inspection.objects.exclude(stated_ids=""), "identity", identities, "upload", "stated_ids")
    repeats = Repeat.objects.exclude(stated_ids="")
    repeated = texts_with(repeats, "inspection__identity", identities, "inspection", "upload", "stated_ids")
    repeated = repeated.drop(columns="id").rename(columns={"inspection": "id", "inspection__identity": "identity"})
    rows = pd.concat([own, repeated], ignore_index=True)
    is_renamed = rows["id"].isin(renamed)
    rows.loc[is_renamed, "identity"] = np.array([renamed[pk] for pk in rows["id"][is_renamed]], dtype=np.int64)
    rows["sequence"] = rows["upload"].map(dict(uploads.values_list("pk", "sequence")))
    typed = list(Upload.objects.filter(checksum="").values_list("pk", flat=True))
    rows["stands"] = rows["upload"].isin(typed) & rows["identity"].isin(
        current["identity"][current["upload"].isin(typed)]
    )
    rows = rows[rows["sequence"].notna() & rows["identity"].isin(current["identity"])]
    return rows.sort_values(["stands", "sequence"], kind="stable")


def _latest(statements: pd.DataFrame) -> pd.Series:
    """Merges each identity's statements: later values override earlier ones."""
    statements = statements.drop_duplicates(["identity", "stated_ids"], keep="last")
    owners, identities = pd.factorize(statements["identity"])
    texts, turns = statements["stated_ids"].to_numpy(dtype=object), statements.groupby("identity").cumcount().to_numpy()
    latest = texts[turns == 0]
    for turn in range(1, turns.max(initial=0) + 1):
        own = owners[turns == turn]
        latest[own] = overlaid(latest[own], texts[turns == turn])
    return pd.Series(latest, identities, dtype=object)
