"""Every correction that a user can make to how a file of inspections is read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from inspections.language.record_kinds import RECORD_KIND_NAMES
from inspections.reader.fields import (
    BAD_DATE_NAMES,
    BAD_VALUE_NAMES,
    CELL_NAMES,
    CONFLICT_NAMES,
    DAMAGED_CODE_NAMES,
    FIELD_NAMES,
    LAYOUT_NAMES,
    ODD_DATE_NAMES,
    ODD_STOP_NAMES,
    SHEET_CHOICE_NAMES,
    TOTALS_NAMES,
    WORD_NAMES,
)
from inspections.tabular.answers import Answers, one_of, pairs, rows
from qizhongjixie.messages import Message, Refusal

CELL = re.compile(r"(?:(.*):)?([A-Z]{1,3})([1-9]\d{0,8})", re.DOTALL | re.IGNORECASE)
REPORT_NAMES = {
    "same": Message("The same inspection: this file corrects it"),
    "separate": Message("Another inspection: leave the stored one as it is"),
}


@dataclass(frozen=True)
class SheetAnswers(Answers):
    """Columns are named by their `key` in the preview, and sheets by their `place`. The word "" is a blank cell."""

    columns: Mapping[str, str] = pairs("--column", "HEADING=FIELD", Message("what a column holds"), FIELD_NAMES)
    words: Mapping[str, str] = pairs(
        "--word", "WORD=MEANING", Message('how a result word is read ("=pass": a blank)'), WORD_NAMES
    )
    cells: Mapping[str, str] = pairs("--cell", "[SHEET:]C5=MEANING", Message("what one cell is"), CELL_NAMES)
    findings: Mapping[str, str] = pairs(
        "--finding",
        "[SHEET:]C5=INSPECTION",
        Message("a cell that is a finding of the inspection with this number or crane"),
    )
    clauses: Mapping[str, str] = pairs(
        "--clause", "READ=MEANT", Message('a clause that Excel may have shortened, as in "5.1=5.10"; "5.1=" drops it')
    )
    sheets: Mapping[str, str] = pairs(
        "--sheet", "NAME=CHOICE", Message("a sheet, or a file in a zip"), SHEET_CHOICE_NAMES
    )
    header_rows: Sequence[str] = rows("--header-row", Message("the row that holds the headings"))
    skip_rows: Sequence[str] = rows("--skip-row", Message("leave a row out"))
    read_rows: Sequence[str] = rows("--read-row", Message("import a row that was set aside"))
    layout: str = one_of(
        "--layout", Message("a row per inspection, a row per finding or item, or a report form"), LAYOUT_NAMES
    )
    bad_dates: str = one_of(
        "--bad-dates", Message("inspections whose date cannot be read: import them without one, or not"), BAD_DATE_NAMES
    )
    damaged_codes: str = one_of(
        "--damaged-codes",
        Message("codes that Excel has cut to 15 digits: treat them as missing, or not"),
        DAMAGED_CODE_NAMES,
    )
    conflicts: str = one_of("--conflicts", Message("one inspection entered twice in different ways"), CONFLICT_NAMES)
    kind: str = one_of("--kind", Message("the kind of record, where the file does not say"), RECORD_KIND_NAMES)
    kinds: Mapping[str, str] = pairs(
        "--kind-word", "WORD=KIND", Message("the kind of record that an unknown word or title names"), RECORD_KIND_NAMES
    )
    odd_dates: str = one_of(
        "--odd-dates", Message("inspections dated in the future, or before the crane was made"), ODD_DATE_NAMES
    )
    reports: Mapping[str, str] = pairs(
        "--report",
        "NUMBER=CHOICE",
        Message("a stored report number that comes with another crane or date"),
        REPORT_NAMES,
    )
    all_reports: str = one_of("--all-reports", Message("as --report, for every such number"), REPORT_NAMES)
    totals: str = one_of(
        "--totals", Message("totals, counts or serial numbers that disagree with the rows"), TOTALS_NAMES
    )
    units: Mapping[str, str] = pairs(
        "--unit", "HEADING=UNIT", Message("the unit of a column of downtime (h, min, d), or of a measured quantity")
    )
    bad_values: str = one_of(
        "--bad-values",
        Message("times, costs and measured values that cannot be read: import them as unknown"),
        BAD_VALUE_NAMES,
    )
    odd_stops: str = one_of(
        "--odd-stops", Message("stops whose start and end put their length in doubt"), ODD_STOP_NAMES
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for cell in (*self.cells, *self.findings):
            if not CELL.fullmatch(cell):
                raise Refusal(Message('"%(cell)s" is no cell. Write C5, or SHEET:C5.', cell=cell))

    def memorable(self) -> "SheetAnswers":
        """The answers to reuse for later files with these headings: not those about one file's rows or cells."""
        return SheetAnswers(
            columns=self.columns,
            words=self.words,
            layout=self.layout,
            dates=self.dates,
            kind=self.kind,
            kinds=self.kinds,
            units=self.units,
        )
