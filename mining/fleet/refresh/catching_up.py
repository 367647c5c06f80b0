"""Updates the fleet's figures after a small change, by deriving only the cranes that changed.

Lists, counts, wear lines and the tables of inspections then equal those of a full refresh. What is fitted to the whole
fleet, such as the forecast, waits for one.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from django.db.models import Count
from django.db.models.functions import Coalesce
from django.utils import timezone

from inspections.changes import Changes, changes_between
from inspections.models import Change, Equipment, Inspection, RecordsState, Upload
from mining.fleet.defects.results import Results
from mining.fleet.models import FleetState
from mining.fleet.rates.table import InspectionTable
from mining.fleet.refresh import census
from mining.fleet.refresh.census import Mark
from mining.fleet.refresh.patches import Patch, census_arrays, load_census, stored_patch, stored_tables
from mining.fleet.refresh.patching import may_reselect, patch_of
from mining.fleet.refresh.some_cranes import note_signs_of, replace_rows, results_in
from mining.wear.deriving import replace_wear
from qizhongjixie.database.bulk import in_parts
from qizhongjixie.files.arrays import save_arrays
from qizhongjixie.files.storage import delete_on_commit

# Cranes with this many records between them are derived while a page waits. More wait for the full refresh.
MOST_RECORDS = 20_000


def publish(
    fleet: FleetState, version: int, lines: pd.DataFrame, table: InspectionTable, self_checks: InspectionTable | None
) -> None:
    """Finish a full refresh, whose rows and counts are already stored. `lines` is its census.

    Later changes are shown again in the same `changing_fleet`, so that no page sees them undone.
    """
    shown_until = fleet.caught_up_to
    files = (fleet.table, fleet.self_check_table, fleet.census, fleet.patch)
    delete_on_commit([str(file) for file in files if file])
    fleet.version = fleet.caught_up_to = fleet.modelled_version = version
    fleet.refreshed_at = fleet.modelled_at = timezone.now()
    fleet.coverage = census.coverage_of(lines, table.kept_groupings)
    fleet.table = save_arrays("fleet", table.to_arrays())
    fleet.self_check_table = save_arrays("fleet", self_checks.to_arrays()) if self_checks else ""
    fleet.census = save_arrays("fleet", census_arrays(lines))
    fleet.patch, fleet.patched_records = "", 0
    del lines, table, self_checks  # catching up loads its own
    catch_up(fleet, shown_until)


def catch_up(fleet: FleetState, shown_until: int = 0) -> None:
    """Apply the small changes, inside `changing_fleet`. `version` advances only if no full refresh is needed."""
    while True:
        version = RecordsState.now().version
        if fleet.caught_up_to >= version or not fleet.census:
            return
        changes = _small(changes_between(fleet.caught_up_to, version), shown_until)
        units = _units(changes.known)
        results = results_in(fleet, units[units > 0].tolist(), (-units[units < 0]).tolist()) if len(units) else None
        if results is None or results.records.version == version:
            break
    is_exact = changes.are_all and fleet.version == fleet.caught_up_to and not _moves_lists(fleet, changes.known)
    if results is not None:
        is_exact &= _show(fleet, units, results)
    fleet.caught_up_to = version
    if is_exact:
        fleet.version, fleet.refreshed_at = version, timezone.now()


def _small(changes: Changes, shown_until: int) -> Changes:
    """The smallest changes that fit within `MOST_RECORDS`. A single crane always fits."""
    codes = sorted({code for change in changes.known for code in change.codes})
    sizes: dict[int, int] = {}
    for part in in_parts(codes):
        sizes.update(Inspection.objects.filter(equipment__in=part).values_list("equipment").annotate(Count("pk")))

    def size(change: Change) -> int:
        return len(change.without_crane) + sum(sizes.get(code, 0) for code in change.codes)

    chosen, total = [], 0
    for change in sorted(changes.known, key=size):
        total += size(change)
        is_small = size(change) <= MOST_RECORDS and (total <= MOST_RECORDS or change.version <= shown_until)
        if is_small or len(change.codes) + len(change.without_crane) <= 1:
            chosen.append(change)
    return Changes(chosen, changes.are_all and len(chosen) == len(changes.known))


def _units(changes: Sequence[Change]) -> np.ndarray:
    """The `census.units` that changed. Merged codes are included, so that their old rows are deleted."""
    codes = sorted({code for change in changes for code in change.codes})
    cranes = Equipment.objects.values_list(Coalesce("merged_into", "pk"), flat=True)
    units = [*codes, *(pk for part in in_parts(codes) for pk in cranes.filter(pk__in=part))]
    return np.unique(np.array([*units, *(-pk for change in changes for pk in change.without_crane)], dtype=np.int64))


def _show(fleet: FleetState, units: np.ndarray, results: Results) -> bool:
    """Store these units' new figures. Returns whether the other cranes' figures are still valid."""
    modelled, earlier = load_census(str(fleet.census)), stored_patch(str(fleet.patch))
    before = earlier.over_census(modelled) if earlier else modelled
    changed = Patch(units, census.census_of(results), {})
    after = changed.over_census(before)

    crane_ids, then = units[units > 0].tolist(), modelled[np.isin(modelled["unit"].to_numpy(), units)]
    inspected = census.with_other(census.MARK_OF_KIND[fleet.coverage["kind"]], then, changed.census)
    replace_rows(fleet, results, crane_ids, (-units[units < 0]).tolist(), forecast_of=set(crane_ids) - inspected)
    replace_wear(crane_ids, results)
    note_signs_of(crane_ids)

    groupings = list(results.records.groups.columns)
    if _kinds(after) != _kinds(modelled) or groupings != fleet.coverage["kept_groupings"]:
        return False
    tables = stored_tables(fleet)
    patch = patch_of(changed, results, after, tables, earlier)
    delete_on_commit([str(fleet.patch)] if fleet.patch else [])
    fleet.patch, fleet.patched_records = save_arrays("fleet", patch.to_arrays()), len(patch.census)
    fleet.coverage = census.coverage_of(after, groupings)
    if fleet.backtest["lists_only_defects"] and may_reselect(tables, patch):
        return False
    return not _moves_others(before, after, changed)


def _kinds(lines: pd.DataFrame) -> list[bool]:
    """Which kinds of record exist. This decides which tables are built, and what rates and the forecast use."""
    return [bool(census.are(lines, mark).any()) for mark in census.MARK_OF_KIND.values()]


def _moves_others(before: pd.DataFrame, after: pd.DataFrame, changed: Patch) -> bool:
    """Whether the change alters which items other cranes' inspections count as having tested."""
    is_changed = np.isin(before["unit"].to_numpy(), changed.units)
    gone, come = before[is_changed], changed.census
    uploads = np.union1d(gone["upload"], come["upload"])
    flipped = uploads[(census.could_report(before, uploads) != census.could_report(after, uploads)).any(axis=1)]
    if len(flipped) and np.isin(before["upload"].to_numpy()[~is_changed], flipped).any():
        return True
    # If no record lists an item or marks it skipped any more, forms that lack it count as testing it again.
    forms = after["checklist"].to_numpy()
    lost = np.setdiff1d(gone["checklist"], [0, *come["checklist"]])
    skips = [Counter(map(tuple, lines[census.are(lines, Mark.SKIPS)].to_numpy().tolist())) for lines in (gone, come)]
    return not np.isin(lost, forms).all() or bool(skips[0] - skips[1] and forms.any())


def _moves_lists(fleet: FleetState, changes: Sequence[Change]) -> bool:
    """Whether a defects-only upload was added, or the files that it is compared with changed."""
    lists = Upload.objects.filter(lists_only_defects=True, status=Upload.Status.IMPORTED)
    if not fleet.backtest["lists_only_defects"]:
        return lists.exists()
    return any(change.moves_repeats for change in changes) or lists.filter(sequence__gt=fleet.caught_up_to).exists()
