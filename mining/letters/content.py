"""What a letter says, in the active language."""

from collections.abc import Iterator, Sequence
from datetime import date

from django.utils import formats
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from mining.documents.content import Block, Column, Paragraph, Part, Points, Signatures, Table, Title
from mining.letters import sheet
from mining.letters.models import Batch, Letter, Line


def letter_parts(batch: Batch, letter: Letter, lines: Sequence[Line]) -> list[Part]:
    """The letter, and its reply sheet to fill in by hand or in Word."""
    footer = f"{letter.number} · {letter}"
    blocks = _letter(batch, letter, lines) if letter.owner else _list_without_owner(batch, letter, lines)
    return [Part(blocks, footer), Part(_reply_sheet(batch, letter, lines), footer, landscape=True)]


def letter_texts(batch: Batch, letter: Letter, lines: Sequence[Line]) -> Iterator[str]:
    """Every paragraph and cell of a letter, so that its text is recognised when it comes back in a reply."""
    for block in (block for part in letter_parts(batch, letter, lines) for block in part.blocks):
        match block:
            case Title():
                yield from map(str, (block.text, block.subtitle))
            case Paragraph():
                yield str(block.text)
            case Points():
                yield from (f"{number}. {text}" for number, text in enumerate(block.texts, start=1))
            case Signatures():
                yield from map(str, block.labels)
            case Table():
                yield from (str(column.heading) for column in block.columns)
                yield from (str(cell) for row in block.rows for cell in row)


def _letter(batch: Batch, letter: Letter, lines: Sequence[Line]) -> list[Block]:
    opening = ngettext(
        "Our records show the following defect of your cranes as not yet put right.",
        "Our records show the following %(count)s defects of your cranes as not yet put right.",
        len(lines),
    )
    return [
        Title(sheet.LETTER_TITLE.text, _("No. %(number)s") % {"number": letter.number}, centred=True),
        Paragraph(_("To %(owner)s:") % {"owner": letter.owner}, "strong"),
        Paragraph(opening % {"count": len(lines)}, indented=get_language() == "zh-hans"),
        *_warnings(letter, lines),
        _defects(lines),
        Points(_requests(batch, lines), numbered=True),
        _issued(batch),
        Signatures([_("Received by"), _("Received on")]),
    ]


def _list_without_owner(batch: Batch, letter: Letter, lines: Sequence[Line]) -> list[Block]:
    return [
        Title(sheet.LIST_TITLE.text, _("No. %(number)s") % {"number": letter.number}, centred=True),
        Paragraph(
            _(
                "The records name no owner for these defects, so they are in no letter. They may belong to several "
                "owners: keep this list within your own organisation."
            )
        ),
        *_warnings(letter, lines),
        _defects(lines),
        _issued(batch),
    ]


def _warnings(letter: Letter, lines: Sequence[Line]) -> list[Block]:
    texts = []
    if letter.hazard_count:
        hazards = ngettext(
            "%(count)s major hazard is listed first and marked. Deal with it first.",
            "%(count)s major hazards are listed first and marked. Deal with them first.",
            letter.hazard_count,
        )
        texts.append(hazards % {"count": letter.hazard_count})
    if failed := sorted({line.crane_code for line in lines if line.crane_has_failed}):
        texts.append(_("Failed at inspection, and not passed since: %(cranes)s") % {"cranes": ", ".join(failed)})
    return [Paragraph(text, "warning") for text in texts]


def _defects(lines: Sequence[Line]) -> Table:
    columns = [
        Column("#", 0.45, "number"),
        Column(sheet.CRANE.text, 1.6, "code"),
        Column(_("Report and date"), 1.5, "code"),
        Column(sheet.WORDING.text, 3.6),
        Column(_("Clause"), 1.05),
        Column(sheet.DEADLINE.text, 1.2, "code"),
    ]
    not_given = _("Not given")
    rows = [
        [
            number,
            "\n".join(filter(None, (line.crane_code or _("No crane named"), line.crane_name))),
            "\n".join(str(part) for part in (line.report_no, line.found_on) if part) or not_given,
            sheet.marked_wording(line),
            line.clause or not_given,
            line.deadline or not_given,
        ]
        for number, line in enumerate(lines, start=1)
    ]
    return Table(columns, rows)


def _requests(batch: Batch, lines: Sequence[Line]) -> list[str]:
    deadlines = [line.deadline for line in lines if line.deadline]
    texts = [_("Put each defect right by its deadline.") if deadlines else _("Put each defect right.")]
    if any(deadline < batch.issued_on for deadline in deadlines):
        texts.append(_("Where a deadline has already passed, act without further delay."))
    if len(deadlines) < len(lines) or not all(line.clause for line in lines):
        texts.append(
            _(
                "“Not given” means that our record of the report states none. This letter adds no clause and no "
                "deadline for the work."
            )
        )
    return [*texts, *_how_to_reply(batch), _("Your reply does not replace a re-inspection that a report calls for.")]


def _how_to_reply(batch: Batch) -> list[str]:
    texts = [_("Fill in the reply sheet and return it.")]
    if batch.reply_by:
        texts = [_("Fill in the reply sheet and return it by %(date)s.") % {"date": _in_words(batch.reply_by)}]
    return texts + ([_("Send it to: %(contact)s") % {"contact": batch.contact}] if batch.contact else [])


def _reply_sheet(batch: Batch, letter: Letter, lines: Sequence[Line]) -> list[Block]:
    fields = [field for field in sheet.FIELDS if field.printed_width]
    columns = [Column(field.text, field.printed_width, "code" if field.is_code else "text") for field in fields]
    rows = [[cells.get(field, "") for field in fields] for cells in map(sheet.cells_of, lines)]
    return [
        Title(sheet.SHEET_TITLE.text, sheet.subtitle(batch, letter), centred=True),
        Paragraph(sheet.instructions(), "note"),
        Table(columns, rows, form=True),
        Signatures([label.text for label in sheet.SIGNATURES]),
    ]


def _issued(batch: Batch) -> Paragraph:
    """The empty line leaves room for a seal."""
    return Paragraph(f"\n{batch.issuer}\n{_in_words(batch.issued_on)}", align="right")


def _in_words(day: date) -> str:
    return formats.date_format(day, "Y年n月j日" if get_language() == "zh-hans" else "j F Y")
