"""How many current records each grouping and value has, kept up to date by every change to the records."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from inspections.groups.models import Grouping, GroupValue
from inspections.groups.value_ids import exploded
from inspections.lookup import look_up
from qizhongjixie.database.bulk import update_rows


def count_in(coming: Sequence[str] | np.ndarray = (), going: Sequence[str] | np.ndarray = ()) -> None:
    """Add the `group_ids` of records that come into use, and take away those of records that go."""
    texts = pd.Series(np.concatenate([np.asarray(each, dtype=object) for each in (coming, going)]), dtype=object)
    codes, distinct = pd.factorize(texts)
    signs = np.repeat([1, -1], [len(coming), len(going)])
    owner, ids = exploded(distinct.tolist())
    if not len(ids):
        return
    change = np.bincount(codes, signs).astype(np.int64)[owner]
    places, values = pd.factorize(ids)
    _, grouping, records = look_up(GroupValue.objects.exclude(text=""), "id", values, "grouping", "records").T
    by_value = np.where(grouping > 0, np.bincount(places, change).astype(np.int64), 0)
    update_rows(GroupValue, ["records"], np.column_stack([values, records + by_value])[by_value != 0].tolist())
    # A team of inspectors, whose ids stand side by side, is one record.
    is_first = (np.diff(owner, prepend=-1) != 0) | (np.diff(grouping[places], prepend=-1) != 0)
    by_grouping = np.bincount(grouping[places][is_first], change[is_first]).astype(np.int64)
    for each in Grouping.objects.filter(pk__in=np.flatnonzero(by_grouping).tolist()):
        each.records += int(by_grouping[each.pk])
        each.save(update_fields=["records"])


def count_afresh(texts: np.ndarray) -> None:
    """Recounts from zero. `texts` are the `group_ids` of all current records."""
    for model in (Grouping, GroupValue):
        model.objects.exclude(records=0).update(records=0)
    count_in(texts)
