"""Loading the stored records as a `RecordSet`, for everything that analyses them."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from django.db.models import (
    Max,
    Min,
    Q,
    QuerySet,
)

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.current_versions import latest_versions
from inspections.frames.columns import read_frame
from inspections.frames.findings import PhraseRow, phrase_table, without_described_crosses, written_findings
from inspections.frames.names import Renaming, Spellings, renamed
from inspections.frames.record_set import (
    FIELDS,
    RecordSet,
    Rows,
    Whole,
    assembled,
    in_order_of_date,
)
from inspections.groups.joins import all_joins
from inspections.groups.models import Grouping
from inspections.groups.value_ids import decoded
from inspections.measurements import judging
from inspections.measurements.limits import SiteLimits
from inspections.measurements.models import Measurement
from inspections.models import (
    Checklist,
    Equipment,
    Finding,
    Inspection,
    InspectionQuerySet,
    RecordsState,
    Repeat,
    Upload,
)
from inspections.tabular.text import spaceless
from qizhongjixie.database.bulk import MOST_PARAMETERS, in_parts
from qizhongjixie.jobs.progress import SILENT, Progress


def load_records(
    upload_ids: Sequence[int] = (), *, crane_id: int | None = None, progress: Progress = SILENT
) -> RecordSet:
    """Loads the current records, optionally of one crane, or as they would be with only these uploads."""
    while True:
        # Reading takes no lock, so that it holds up no import. If one commits meanwhile, read again.
        version = RecordsState.now().version
        records = _load(version, upload_ids, crane_id, progress)
        if RecordsState.now().version == version:
            return records


def _load(version: int, upload_ids: Sequence[int], crane_id: int | None, progress: Progress) -> RecordSet:
    rows = versions_of(upload_ids)
    frame = read_frame(rows.of_crane(crane_id) if crane_id else rows, FIELDS, progress.part(0, 0.6))
    if len(upload_ids) > 1 or (upload_ids and not frame["is_current"].all()):
        frame = frame[frame["id"].isin(latest_versions(imported_among(upload_ids)))]
    return record_set(version, with_findings(frame, progress.part(0.6, 0.9)))


def versions_of(upload_ids: Sequence[int]) -> InspectionQuerySet:
    """Every version that these uploads hold, or the current versions if no upload is given."""
    if not upload_ids:
        return Inspection.objects.current()
    uploads = imported_among(upload_ids)
    repeated = Repeat.objects.filter(upload__in=uploads).values("inspection")
    return Inspection.objects.filter(Q(upload__in=uploads) | Q(pk__in=repeated))


def imported_among(upload_ids: Sequence[int]) -> QuerySet[Upload]:
    return Upload.objects.filter(pk__in=upload_ids, status=Upload.Status.IMPORTED)


def with_findings(frame: pd.DataFrame, progress: Progress = SILENT) -> Rows:
    """Loads the findings and other related rows of the inspections in `frame`."""
    near = _near(Finding, frame["id"])
    findings = read_frame(near, ["inspection", "phrase"], progress)
    findings = findings[findings["inspection"].isin(frame["id"])]
    # Few findings have a status, so it is quicker to ask for those than to read it for all.
    statuses = read_frame(near.exclude(status="", is_closed=False), ["is_closed"])
    findings = findings.assign(
        has_status=findings["id"].isin(statuses["id"]),
        is_closed=findings["id"].isin(statuses.loc[statuses["is_closed"], "id"]),
    )
    return with_references(frame, findings)


def with_references(frame: pd.DataFrame, findings: pd.DataFrame) -> Rows:
    """These stored inspections and findings, with their checklists, measurements and phrases."""
    checklists: dict[int, list[int]] = {}
    for part in in_parts(frame["checklist"].unique().tolist()):
        checklists.update(Checklist.objects.filter(pk__in=part).values_list("pk", "phrases"))
    measurements = read_frame(_near(Measurement, frame["id"]), judging.FIELDS)
    measurements = measurements[measurements["inspection"].isin(frame["id"])]
    in_use = {pk for each in (findings, measurements) for pk in each["phrase"].unique().tolist()}
    phrases = phrase_rows(in_use.union(*checklists.values()))
    return Rows(frame, findings, checklists, phrases, measurements if len(measurements) else None)


def record_set(version: int, rows: Rows, whole: Whole | None = None) -> RecordSet:
    """Builds a `RecordSet`. For one part of a fleet, `whole` supplies what is known of all the records."""
    frame = in_order_of_date(rows.inspections)
    groups = groups_of(frame)
    if whole:
        for name in groups.columns:
            groups[name] = groups[name].cat.set_categories(whole.group_names[name])
    frame = (whole.spellings if whole else Spellings(all_renamings(), frame)).applied(frame)
    frame["crane"] = cranes_of(frame)
    measurements = _judged(rows, frame)

    phrases, items = (whole.phrases, whole.items) if whole else phrase_table(rows.phrases, current_catalogue())
    return assembled(
        version, rows._replace(inspections=frame, measurements=measurements), groups, phrases, items, whole
    )


def defects_in(rows: Rows) -> pd.DataFrame:
    """The defects that `record_set` would have: the `identity` of each one's inspection, and its `item`'s key."""
    phrases, items = phrase_table(rows.phrases, current_catalogue())
    written = written_findings(rows.inspections, rows.findings, phrases)
    defects = without_described_crosses(written[written["is_defect"]], items)
    if rows.measurements is not None:
        over = judging.as_defects(_judged(rows, rows.inspections.assign(crane=cranes_of(rows.inspections))), phrases)
        defects = pd.concat([each[["inspection", "item"]] for each in (defects, over)])
    keys = np.array([item.key for item in items], dtype=object)
    identities = rows.inspections["identity"].to_numpy(dtype=np.int64)
    return pd.DataFrame({"identity": identities[defects["inspection"]], "item": keys[defects["item"]]})


def cranes_of(frame: pd.DataFrame) -> pd.Series:
    merged = dict(Equipment.objects.exclude(merged_into=None).values_list("pk", "merged_into"))
    return frame["equipment"].map(merged).fillna(frame["equipment"]).astype(np.int64)


def _judged(rows: Rows, frame: pd.DataFrame) -> pd.DataFrame | None:
    if rows.measurements is None:
        return None
    measurements = rows.measurements[rows.measurements["inspection"].isin(frame["id"])]
    return judging.judged(measurements, frame, SiteLimits()) if len(measurements) else None


def _near(model: type[Finding | Measurement], ids: pd.Series) -> QuerySet:
    """The rows of these inspections, and perhaps others: for many ids, a range is faster than a join."""
    if len(ids) < MOST_PARAMETERS:
        return model.objects.filter(inspection__in=[0, *ids.tolist()])
    inside = model.objects.filter(inspection__gte=int(ids.min()), inspection__lte=int(ids.max()))
    bounds = inside.aggregate(first=Min("pk"), last=Max("pk"))
    return model.objects.filter(pk__range=(bounds["first"] or 0, bounds["last"] or 0))


def phrase_rows(ids: Collection[int]) -> list[PhraseRow]:
    rows = Phrase.objects.values_list(*PhraseRow._fields)
    return [PhraseRow(*row) for part in in_parts(sorted(ids)) for row in rows.filter(pk__in=part)]


def groups_of(frame: pd.DataFrame) -> pd.DataFrame:
    """`RecordSet.groups`."""
    renamings, groups = all_renamings(), decoded(frame["group_ids"], list(Grouping.objects.kept()))
    for name in groups.columns:
        groups[name] = renamed(groups[name], renamings.get(spaceless(name)))
    return groups


def all_renamings() -> dict[str, Renaming]:
    """For each grouping's `spaceless` name, a function from a name to the name that it was joined to."""
    return {grouping: joins.present for grouping, joins in all_joins().items()}
