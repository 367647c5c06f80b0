"""Using a running site over HTTP, as a browser or a program would."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import lxml.html
import requests

from tests.sites import Site

POLL_SECONDS = 0.05


class Visitor(requests.Session):
    """A signed-in administrator, who posts forms and waits for their jobs."""

    def __init__(self, site: Site, *worker_options: Any) -> None:
        super().__init__()
        site.serve()
        if site.environment["REDIS_URL"]:
            site.start("worker", *worker_options)
        self.root = site.url
        self.read("/accounts/sign-in/")
        self.submit("/accounts/sign-in/", {"username": "admin", "password": site.passwords["admin"]})

    def read(self, path: str) -> requests.Response:
        response = self.get(self.root + path)
        response.raise_for_status()
        return response

    def send_to(self, path: str, **options: Any) -> requests.Response:
        response = self.post(self.root + path, headers={"X-CSRFToken": self.cookies["csrftoken"]}, **options)
        assert response.ok, response.text
        return response

    def submit(
        self, path: str, data: Any = None, files: Any = None, meanwhile: Callable[[], object] | None = None
    ) -> str:
        """Returns the path that it leads to, once no job is left to wait for."""
        page = self.send_to(path, data=data, files=files)
        while 'hx-trigger="every' in page.text and re.search("/(jobs|batches)/", page.url):
            meanwhile() if meanwhile else time.sleep(POLL_SECONDS)
            page = self.get(page.url)
        assert "/jobs/" not in page.url, page.text
        assert "is-invalid" not in page.text, page.text
        return page.url.removeprefix(self.root)

    def confirm(self, path: str, button: str, meanwhile: Callable[[], object] | None = None) -> str:
        """Send the form that has this button, filled in as the page has it."""
        [form] = lxml.html.fromstring(self.read(path).text).xpath("//form[.//button[@name=$name]]", name=button)
        return self.submit(path, [*form.form_values(), (button, "")], meanwhile=meanwhile)

    def call(self, path: str, **options: Any) -> dict[str, Any]:
        """Start a job through the API, and return its result."""
        job = self.send_to(f"/api/v1/{path}", **options).json()
        while job["status"] in {"queued", "running"}:
            time.sleep(POLL_SECONDS)
            job = self.get(job["url"]).json()
        assert job["status"] == "done", job
        return self.get(job["result"]).json()

    def upload(self, paths: list[Path], meanwhile: Callable[[], object] | None = None) -> str:
        files = [("files", (path.name, path.read_bytes())) for path in paths]
        draft = self.submit("/uploads/", files=files, meanwhile=meanwhile)
        return (
            self.submit(draft, meanwhile=meanwhile)
            if "/batches/" in draft
            else self.confirm(draft, "import", meanwhile)
        )

    def wait_for_figures(self) -> None:
        while (fleet := self.read("/api/v1/fleet/")).status_code == 202 or fleet.json()["figures"]["is_out_of_date"]:
            time.sleep(POLL_SECONDS)


def let_workers_start() -> None:
    """Workers load their kernels in the background, which a site pays for once and not with each job."""
    time.sleep(6)
