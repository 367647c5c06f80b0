"""A small fleet with two owners, their letters, and the replies that they might send."""

import io
from datetime import date
from uuid import uuid4

import openpyxl
from django.core.files.base import ContentFile

from mining.fleet.rates.scope import Scope
from mining.letters import sheet
from mining.letters.batches import make_batch
from mining.letters.downloads import one_letter
from mining.letters.models import Batch, Reply
from mining.letters.replies import service
from mining.letters.replies.preview import preview_of
from tests.mining.fleet.fleet import ROPE, STOP, written
from tests.support import import_rows, run_jobs

ACME, BOLT = "华东钢铁有限公司", "Bolt & Sons <Ltd>"
LONG_CODE, NEXT_CODE = "41101234567890123456", "41101234567890123457"
HOOK, RAIL = "吊钩防脱钩装置损坏", "大车轨道压板松动"
YES = {sheet.STATUS: "已整改", sheet.DATE: date(2024, 6, 1), sheet.WORK: "已更换", sheet.PERSON: "王强"}


def inspections():
    return [
        written(LONG_CODE, "2024-05-01", f"{ROPE}\n{HOOK}", owner=ACME, deadline="2024-05-31", report_no="R1"),
        written(NEXT_CODE, "2024-05-02", STOP, owner=ACME, verdict="fail", report_no="R2"),
        written("B1", "2023-03-01", RAIL, owner=BOLT),
        written("N1", "2024-05-03", ROPE, owner=""),
    ]


def fleet():
    import_rows(inspections())


def write_letters(scope=None, show="open", user=None, **details):
    usual = {"issuer": "市特检院", "issued_on": date(2024, 5, 10), "language": "zh-hans", "format": "pdf"}
    batch = make_batch(scope or Scope(), show, user, **{"token": uuid4()} | usual | details)
    run_jobs()
    return Batch.objects.get(pk=batch.pk)


def blank_sheet(batch, owner=ACME):
    return one_letter(batch.letters.get(owner=owner), "xlsx").getvalue()


def filled_in(content, answers=None, change=None):
    """The workbook with `YES` in each row, or with `answers` for the defects so worded; then after `change(page)`."""
    book = openpyxl.load_workbook(io.BytesIO(content))
    page = book.active
    for cells in page.iter_rows(min_row=sheet.HEADING_ROW + 2):
        wording = cells[sheet.FIELDS.index(sheet.WORDING)].value
        own = next((answer for words, answer in (answers or {}).items() if words in wording), {})
        for column, value in (YES | own).items():
            cells[sheet.FIELDS.index(column)].value = value
    if change:
        change(page)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def rows_of(content):
    return [list(row) for row in openpyxl.load_workbook(io.BytesIO(content)).active.iter_rows(values_only=True)]


def send(*contents, name="reply.xlsx", user=None):
    reply = service.receive([ContentFile(content, name=name) for content in contents], user)
    run_jobs()
    return Reply.objects.get(pk=reply.pk)


def outcomes(reply):
    """By the defect's wording, or by the row's reference where that names none."""
    verdicts = preview_of(reply).verdicts
    return {each.row.line.wording if each.row.line else each.row.reference: each.outcome for each in verdicts}
