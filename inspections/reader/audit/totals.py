"""Checks the sheet's own totals, counts and serial numbers against the records."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from inspections.language.headings.meanings import heading_meaning
from inspections.language.marks import whole_number
from inspections.reader.audit.questions import Auditor
from inspections.reader.book import Cell
from inspections.reader.executor.claims import CODES
from inspections.reader.executor.parts import Part
from inspections.reader.fields import CRANE_FIELDS
from inspections.reader.plan import RESULT_FIELDS, Role
from inspections.tabular.grid import Column
from inspections.tabular.numbers import NO_NUMBER
from inspections.tabular.questions import Place
from inspections.tabular.text import caseless, simplified
from qizhongjixie.messages import Message

MOST_TOTALS = 300  # checked per table, which may have a subtotal for each of thousands of owners
SHORTEST_SERIES = 4

_SUM = re.compile("合计|总计|小计|共计|累计|总数|汇总|total|sum")
_NO_SUM = re.compile("平均|均值|率|最[大小]|比|average|mean|rate|%")
_STATED_SIZE = re.compile(
    r"(?:[合总共小]计|共)\D{0,6}?(\d+) ?[台份次起]"
    r"|(?:total\D{0,24}?)?(?<![\d./-])(\d+) (?:inspections?|reports?|cranes?|records?|examinations?)\b"
    r"|total (?:number of |no\.? of )?(?:inspections|reports|cranes|records|examinations)\W+(\d+)"
)
_STATED_DEFECTS = re.compile(
    r"(?:不合格|不符合|缺陷|问题|隐患)(?:项目?)?(?:总?数量?\W*(\d+)(?! ?[台份%\d])|[共计有:\s]*(\d+) ?[项条处个])"
    r"|(?<![\d./-])(\d+) ?(?:[项条处个](?:不合格|不符合|缺陷|问题|隐患)|(?:defects?|findings?|deficienc(?:y|ies))\b)"
    r"|(?:number|no\.?|total) (?:of )?(?:defects|findings|deficiencies)(?: found)?\W+(\d+)"
)
_DEFECT_CLAIMS = [CODES["fail"], CODES["finding"]]


def check_totals(auditor: Auditor) -> None:
    if auditor.context.answers.totals:
        return
    for part in auditor.outcome.parts:
        for role in part.plan.roles:
            meaning = heading_meaning(role.heading).name
            if meaning == "serial" and role.field == "ignore" and not role.column.is_label:
                _check_serial_numbers(auditor, part, role)
            elif (
                meaning in ("count", "finding") and role.field == "ignore" and role.is_guess and not _numbers_rows(role)
            ):
                _check_counts(auditor, part, role)
        if not part.plan.region.is_form:
            for line, scopes in _totals_of(auditor, part):
                _check_total(auditor, part, line, scopes)
    _check_stated_defects(auditor)


def _numbers_rows(role: Role) -> bool:
    """Whether a column such as "Finding #" numbers the rows, and does not count findings."""
    contents = role.contents
    return heading_meaning(role.heading).name == "finding" and contents.serial and not contents.share("0".__eq__)


def _ask(auditor: Auditor, text: Message, place: Place) -> None:
    auditor.obstacles.ask_one_of("totals", text, [place])


def _check_serial_numbers(auditor: Auditor, part: Part, role: Role) -> None:
    region, column = part.plan.region, role.column
    numbers = _numbers(column.cells)
    rows = np.flatnonzero(numbers > 0)
    steps, same_form = np.diff(numbers[rows]), np.diff(region.form_of[rows]) == 0
    gaps = np.flatnonzero((steps > 1) & same_form)
    # In a sorted or filtered list the numbers jump about, so a gap proves nothing.
    if not len(gaps) or (steps == 1).sum() < max(SHORTEST_SERIES, 4 * len(gaps)):
        return
    for gap in gaps[:MOST_TOTALS].tolist():
        before, after = rows[gap], rows[gap + 1]
        first, last = column.cell(before), column.cell(after)
        if first and last and (first.line, first.column) < last and first.column == last.column:
            between = (auditor.book.text(Cell(line, last.column)) for line in range(first.line + 1, last.line))
            missing = steps[gap] - 1 - sum(whole_number(text) is not None for text in between)
            if (
                missing > 0
                and not np.isin(
                    np.arange(1, min(steps[gap], 100)) + numbers[before],
                    numbers[region.form_of == region.form_of[after]],
                ).all()
            ):
                text = Message(
                    "The serial numbers jump from %(before)s to %(after)s, so rows may be missing.",
                    before=int(numbers[before]),
                    after=int(numbers[after]),
                )
                _ask(auditor, text, auditor.place(region, column, after))
                return


def _check_counts(auditor: Auditor, part: Part, role: Role) -> None:
    """Checks a column such as 不合格项数. Only too few defects are asked about, as texts are split roughly."""
    stated, owners = _numbers(role.column.cells), part.inspection_of
    for row in np.flatnonzero(stated > auditor.defects[owners]).tolist():
        found = auditor.evidence.most_defects(int(owners[row]))
        # A cross under an attribute may stand for several defects.
        if stated[row] > found and not (found and part.plan.states_results):
            _ask(auditor, _too_few(int(stated[row]), found), auditor.place(part.plan.region, role.column, row))
            return


def _check_stated_defects(auditor: Auditor) -> None:
    """Checks a form's own count of its defects, such as 不合格项：2项."""
    for aside in auditor.outcome.candidate.asides:
        for line in aside.lines.tolist() if aside.forms is not None and aside.claim != "heading" else ():
            match = _STATED_DEFECTS.search(simplified(caseless(" ".join(filter(None, auditor.book.row(line))))))
            if match and len(owners := auditor.outcome.inspections_at(line)) == 1:
                stated, found = int(match[match.lastindex or 0][:9]), auditor.evidence.most_defects(owners[0])
                if stated > found:
                    _ask(auditor, _too_few(stated, found), auditor.book.place(line))


def _too_few(stated: int, found: int) -> Message:
    return Message("The sheet counts %(stated)s defects here, but %(found)s were read.", stated=stated, found=found)


def _totals_of(auditor: Auditor, part: Part) -> Iterator[tuple[int, list[slice]]]:
    """Each line of totals under this table, with the runs of its rows that the line could sum up."""
    region, book = part.plan.region, auditor.book
    headers = [each.plan.region.header_line for each in auditor.outcome.parts]
    sheet_end = book.span(book.sheet_of(region.first_line)).stop
    end = min(line for line in (*headers, sheet_end) if line > region.header_line)
    lines = np.concatenate(
        [region.lines[:0], *(aside.lines for aside in auditor.outcome.candidate.asides if aside.claim == "total")]
    )
    lines = np.unique(lines[(lines > region.header_line) & (lines < end)])
    cuts = [0, *np.searchsorted(region.lines, lines).tolist(), len(region)]
    for at, line in list(enumerate(lines.tolist(), 1))[-MOST_TOTALS:]:
        starts = dict.fromkeys([*cuts[max(at - 14, 0) : at][::-1], 0])
        scopes = [slice(start, cuts[at]) for start in starts] + [slice(cuts[at], cuts[at + 1]), slice(0, len(region))]
        yield line, [scope for scope in scopes if scope.stop > scope.start]


def _check_total(auditor: Auditor, part: Part, line: int, scopes: list[slice]) -> None:
    row = auditor.book.row(line)
    text = simplified(caseless(" ".join(filter(None, row))))
    if _NO_SUM.search(next(filter(None, map(caseless, row)))) or not scopes:
        return
    _check_sums(auditor, part, line, scopes)
    stated = [
        (role, number)
        for role in part.plan.of(*RESULT_FIELDS)
        if len(role.column.addresses) == 1 and (cell := role.column.cell(0))
        if (number := whole_number(row[cell.column])) is not None
    ]
    # One way of counting must fit every column of the line.
    counted = [np.array([_counts(part, role, scope) for role, _ in stated]) for scope in scopes] if stated else []
    numbers = np.array([number for _, number in stated])[:, None]
    if counted and not any((counts == numbers).all(axis=0).any() for counts in counted):
        fits = max((counts == numbers for counts in counted), key=lambda fit: fit.sum(axis=0).max())
        scope = next(
            scope for scope, counts in zip(scopes, counted, strict=True) if np.array_equal(counts == numbers, fits)
        )
        way = int(fits.sum(axis=0).argmax())
        if fits[:, way].any() or _SUM.search(text):
            role, number = stated[int(fits[:, way].argmin())]
            place = auditor.book.place(line, role.column.addresses[0].cell(0).column, role.column.key)
            _ask(auditor, _disagrees(number, int(_counts(part, role, scope)[way])), place)
    elif size := _STATED_SIZE.search(text):
        number, sizes = int(size[size.lastindex or 0][:9]), [_sizes(part, scope) for scope in scopes]
        is_whole = number in (len(auditor.outcome.records.inspections), *(n for each in sizes for n in each))
        if not is_whole:
            _ask(auditor, _disagrees(number, sizes[0][0]), auditor.book.place(line))


def _check_sums(auditor: Auditor, part: Part, line: int, scopes: list[slice]) -> None:
    """Checks a total of downtime or costs, if it and the cells are plain numbers."""
    for role in part.plan.of("downtime", "cost"):
        cells, cell = role.column.cells, role.column.cell(0)
        typed = auditor.book.text(Cell(line, cell.column)) if cell else ""
        if cell and re.fullmatch(r"\d+(\.\d+)?", typed):
            numbers = pd.to_numeric(cells.texts, errors="coerce").astype(float)[cells.codes]
            sums = [float(np.nansum(numbers[scope])) for scope in scopes]
            # The cells may be rounded, and so may their total.
            slack = 0.5 * 10.0 ** -len(typed.partition(".")[2]) + 0.005 * float(typed)
            is_plain = not np.isnan(numbers[cells.filled & ~cells.holds(NO_NUMBER)]).any()
            if is_plain and all(abs(each - float(typed)) > slack for each in sums):
                _ask(
                    auditor,
                    _disagrees(typed, f"{sums[0]:.10g}"),
                    auditor.book.place(line, cell.column, role.column.key),
                )


def _disagrees(stated: int | str, counted: int | str) -> Message:
    return Message(
        "The total says %(stated)s, but the rows that were read give %(counted)s.", stated=stated, counted=counted
    )


def _counts(part: Part, role: Role, scope: slice) -> list[int]:
    """The numbers that a total under a column of results may mean, starting with the count of defects."""
    claims, cells = part.results.claims[role][scope], role.column.cells.take(scope)
    defects, passes = int(np.isin(claims, _DEFECT_CLAIMS).sum()), int((claims == CODES["pass"]).sum())
    others = [int((claims == CODES[state]).sum()) for state in ("not-applicable", "not-tested")]
    return [defects, int(_numbers(cells).sum()), passes, defects + passes, int(cells.filled.sum()), len(cells), *others]


def _sizes(part: Part, scope: slice) -> list[int]:
    """The numbers of inspections, rows and cranes in `scope`."""
    cranes = [part.plan.identity.texts[field].codes[scope] for field in CRANE_FIELDS]
    return [
        len(np.unique(part.plan.groups[scope])),
        scope.stop - scope.start,
        *(len(np.unique(codes)) for codes in cranes if codes.any()),
    ]


def _numbers(cells: Column) -> np.ndarray:
    """Each cell as a whole number, or 0 if it is not one."""
    numbers = np.nan_to_num(pd.to_numeric(cells.texts, errors="coerce").astype(float), posinf=0, neginf=0)
    return np.where((numbers % 1 == 0) & (np.abs(numbers) < 1e9), numbers, 0).astype(np.int64)[cells.codes]
