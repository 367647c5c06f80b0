"""Uploading as a person does it in the browser."""

import json

import lxml.html
from django.core.files.uploadedfile import SimpleUploadedFile

from inspections.models import Upload
from tests.pages import save
from tests.support import csv_bytes, run_jobs


def send(client, *contents, may_fail=False, kind="csv"):
    """Upload files, let them be read, and return the last."""
    contents = [content if isinstance(content, bytes) else csv_bytes(content) for content in contents]
    files = [SimpleUploadedFile(f"{n}.{kind}", content) for n, content in enumerate(contents)]
    client.post("/uploads/", {"files": files})
    run_jobs(may_fail=may_fail)
    return Upload.objects.latest("pk")


def press(client, upload, data, may_fail=False):
    save(client, upload.get_absolute_url(), data)
    job = run_jobs(may_fail=may_fail)
    upload.refresh_from_db()
    return job


def clicked(**answers):
    """What the sheet's menu sends."""
    return {"correction": json.dumps(answers)}


def form_of(client, upload):
    return client.get(upload.get_absolute_url()).context["form"]


def answer(field, label):
    return {field.name: next(value for value, text in field.field.choices if text == label)}


def page_of(client, upload, query=""):
    return lxml.html.fromstring(client.get(upload.get_absolute_url() + query).text)


def words_of(element):
    return " ".join(element.text_content().split())
