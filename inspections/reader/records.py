"""What reading a file yields, whatever its layout."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from inspections.language.headings.groupings import INSPECTOR

if TYPE_CHECKING:
    import pandas as pd

TEXT_FIELDS = (
    "report_no",
    "equipment_code",
    "registration_code",
    "certificate_no",
    "internal_no",
    "owner",
    "maker",
    "equipment_type",
    "capacity",
    "span",
    "kind",
    "verdict",
    "reinspection_result",
)
DATE_FIELDS = ("date", "made_on", "deadline", "next_due")
# What only registers, breakdowns and sheets of measurements give.
CRANE_DETAILS = ("crane_name", "location", "use_status")
BREAKDOWN_TEXTS = ("mechanism", "part", "description", "action")
BREAKDOWN_NUMBERS = ("downtime_hours", "cost")
MEASUREMENT_COLUMNS = (
    *("inspection", "row", "quantity", "name", "position", "text"),
    *("value", "unit", "nominal", "limit", "is_replacement"),
)
GROUP_PREFIX = "group:"
LONGEST_FIELD = 200
LONGEST_FINDING = 4000

WRITTEN = "W"


@dataclass(frozen=True)
class Records:
    """Inspections and their findings, as columns.

    `inspections` has a row per inspection, in file order:

    - `file`, `sheet` and `row` (1-based, as a spreadsheet shows it) say where it starts;
    - `TEXT_FIELDS` are as typed but trimmed, "" where missing; `DATE_FIELDS` are datetime64, NaT where missing;
    - `results` holds one `State` letter per attribute: what the sheet itself says of it. A list of findings says
      nothing of an attribute without findings, which is `PASS`; an attribute that a ledger or checklist lacks is
      `NOT_TESTED`. A checklist's cells count towards an attribute only where its section names one;
    - `checklist` is the number of its list of items in `checked_items`, or -1 where the layout has none;
    - `record_kind` is a `RecordKind`;
    - `passes_inferred` is true where no cell says that an attribute passed: a list only fails to mention it.

    A file of inspections may lack these columns of `inspections`, which then count as blank:

    - `CRANE_DETAILS`: the crane's everyday name, its plant or workshop, and whether it is in use, all as typed;
      `is_out_of_use` is true where a register plainly says that it is scrapped, removed or taken out of use;
    - `BREAKDOWN_TEXTS` as typed; `start_time` is a timedelta64 since midnight, NaT where missing;
      `BREAKDOWN_NUMBERS` are NaN where missing;
    - `INSPECTOR`, with the names of a team sorted and joined by `TEAM_SEPARATOR`; and for each other kept column,
      `GROUP_PREFIX` and its heading. They are "" where unstated.

    A breakdown's part is also its one finding, in the state `FAIL`. If it names none, its description is, as `WRITTEN`.
    Planned work in a log of breakdowns is a self-check that tests nothing, and has the same columns.

    `findings` has a row per cell that reports something other than a pass:

    - `inspection` is a position in `inspections`, and `row` the cell's own row;
    - `state` is `WRITTEN` for free text, which the matcher has yet to split and judge. Otherwise it is the `State`
      that the sheet gives an item (`FAIL`, `NOT_APPLICABLE` or `NOT_TESTED`), or `FAIL` for a whole attribute;
    - `text` is the free text or the item's name, and "" for a whole attribute; `note` is a remark beside an item;
    - `clause` is the clause number, and `attribute` the key that the column or section names; either may be "";
    - `status` is what the sheet says has become of this one defect, and `is_closed` whether that says it is put right.

    `checked_items` has a row (checklist, text, clause, attribute) for each item of each distinct list of items, in
    the form's order, passed ones too.

    `voided` has a row for each inspection that the sheet marks as cancelled, with the columns of `inspections`.

    `measurements` has a row for each measured value, in a sheet of its own or in an inspection's cell:

    - `inspection` and `row` are as in `findings`; `text` is the cell as typed;
    - `quantity` is a key of `known_quantities`, or "" for one that the user names; `name` is as the sheet has it,
      and `position` says which of several like parts or points it is of, or is "";
    - `value`, and the sheet's own `nominal` and `limit` (NaN where it has none), are in `unit`, which for a known
      quantity is that quantity's own;
    - `direction`, which may be lacking, is the way that the sign of that limit says is worse (≤4 is `UP`), or 0;
    - `bound`, which may be lacking, is not 0 where `value` is only a bound, as in >4: see `BOUND_CODES`;
    - `is_replacement` is true where the sheet says that the part was new when it was measured.
    """

    inspections: "pd.DataFrame"
    findings: "pd.DataFrame"
    checked_items: "pd.DataFrame"
    voided: "pd.DataFrame | None" = None
    measurements: "pd.DataFrame | None" = None


def kept_columns(rows: "pd.DataFrame") -> list[str]:
    """Those columns of `Records.inspections` that are kept to group by."""
    return [name for name in rows.columns if name == INSPECTOR or name.startswith(GROUP_PREFIX)]
