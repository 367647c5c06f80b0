"""Keeps two log rows apart that differ only in a column that is not stored, such as the shift."""

import numpy as np
import pandas as pd

from inspections.language.headings.meanings import heading_meaning
from inspections.reader.plan import Plan, Role
from inspections.reader.records import LONGEST_FINDING
from inspections.tabular.grid import Column, combined_codes, first_positions


def numbered_descriptions(plan: Plan, texts: dict[str, Column], values: dict[str, np.ndarray]) -> Column | None:
    """The descriptions, with (2), (3) added to rows that would otherwise look like repeats. None if none would.

    A breakdown is identified by all its stored fields. A number is added, and not the shift itself, so that the records
    stay the same when the log grows or its other columns are edited. Rows with a work order are not numbered.
    """
    identity = plan.identity
    rows = np.flatnonzero(~identity.texts["report_no"].filled)
    codes = [cells.codes[rows] for cells in (*identity.texts.values(), *texts.values())]
    numbers = ({"date": identity.dates["date"]} | values).values()
    kept = combined_codes([*codes, *(pd.factorize(each[rows])[0] + 1 for each in numbers)])
    is_shared = np.bincount(kept)[kept] > 1
    rows, kept = rows[is_shared], kept[is_shared]
    whole = combined_codes([kept, *(each.column.cells.codes[rows] for each in plan.roles if not _is_serial(each))])
    owners = kept[first_positions(whole)]
    places = pd.Series(owners).groupby(owners).cumcount().to_numpy()[whole] + 1
    rows, places = rows[places > 1], places[places > 1]
    if not len(rows):
        return None
    described = texts.get("description") or Column.repeated("", len(plan.region))
    numbered = [
        f"{text[: LONGEST_FINDING - 12]} ({place})".strip()
        for text, place in zip(described.take(rows).cells(), places.tolist(), strict=True)
    ]
    chosen = described.codes.astype(np.int64)
    chosen[rows] = len(described.texts) + np.arange(len(rows))
    return Column.of([*described.texts, *numbered], chosen)


def _is_serial(role: Role) -> bool:
    """Whether the column only numbers the rows. Shifts are small numbers too, so the heading must not deny it."""
    meaning = heading_meaning(role.heading).name
    return role.field == "ignore" and (
        meaning == "serial" or ((meaning == "id" or not role.heading) and role.contents.serial)
    )
