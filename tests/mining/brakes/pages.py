"""Using the brake pages as a browser would."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from qizhongjixie.accounts.stale import STAMP, stamp_of
from tests.support import run_jobs


def url(name, subject):
    return reverse(f"brakes:{name}", args=[subject.pk])


def filled(form, **changes):
    """What a browser would send for the form as it was drawn."""
    shown = {field.html_name: field.value() for field in form if field.value() not in (None, False)}
    return shown | ({STAMP: stamp_of(form.stamped)} if hasattr(form, "stamped") else {}) | changes


def upload(client, hoist, content):
    client.post(url("logs", hoist), {"file": SimpleUploadedFile("log.csv", content)})
    return client.get(run_jobs().result_url)


def submit(client, page, **changes):
    client.post(page.request["PATH_INFO"], filled(page.context["form"], **changes))
    return client.get(run_jobs().result_url)
