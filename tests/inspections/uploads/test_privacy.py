"""Who sees the cells of an uploaded file."""

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from inspections.uploads import service
from tests.conftest import client_of
from tests.populated import make_people
from tests.support import csv_bytes, ledger_row, run_jobs
from tests.test_access import token_client

PHONE = "13905710049"


@pytest.mark.django_db
@pytest.mark.parametrize("person", ["inspector", "manager", "admin", "other_inspector"])
def test_only_the_sender_and_those_who_oversee_see_a_files_cells(person):
    def send(row, start):
        upload = service.receive(ContentFile(csv_bytes([row]), name="ledger.csv"), people["inspector"])
        job = start(upload, people["inspector"])
        run_jobs(may_fail=True)
        return upload, job

    people = make_people()
    stored, _job = send(ledger_row(1, 联系电话=PHONE), service.start_preview)
    service.start_import(stored, people["inspector"])
    run_jobs()
    refused, job = send(ledger_row(2, date=f"ask {PHONE}"), service.start_import_at_once)
    browser, program = client_of(people[person]), token_client(people[person])

    pages = [stored.get_absolute_url(), refused.get_absolute_url(), job.get_absolute_url()]
    pages += [reverse("uploads:list"), reverse("jobs:list")]
    calls = [reverse("api:uploads-detail", args=[each.pk]) for each in (stored, refused)]
    calls += [reverse("api:jobs-detail", args=[job.pk]), reverse("api:jobs-list")]
    answers = {page: browser.get(page) for page in pages} | {call: program.get(call) for call in calls}
    assert {answer.status_code for answer in answers.values()} == {200}
    showing = [address for address, answer in answers.items() if PHONE in answer.text]
    assert showing == ([] if person == "other_inspector" else list(answers))
    assert f"?upload={stored.pk}" in answers[pages[0]].text
    assert (answers[calls[0]].json()["name"], answers[calls[0]].json()["new"]) == ("ledger.csv", 1)
