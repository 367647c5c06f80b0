"""Someone using the site through its pages."""

import re
from html.parser import HTMLParser
from itertools import count

import requests

from tests.support import PASSWORD, csv_bytes, ledger_row

_numbers = count(1)


def new_rows(size=60):
    """Inspections that no site has seen. Track defects go with failed operation tests, so there are rules to find."""
    kinds = [(), ("track", "operation_test"), ("cab",)]
    return [ledger_row(next(_numbers), *kinds[position % 3]) for position in range(size)]


class Person:
    def __init__(self, url, name):
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False
        # A connection that is kept open would not outlive the server.
        self.session.headers["Connection"] = "close"
        self.submit("/accounts/sign-in/", username=name, password=PASSWORD)

    def get(self, path):
        response = self.session.get(self.url + path)
        assert response.status_code == 200, (path, response.status_code)
        return response.text

    def send(self, path, data=(), files=None):
        token = {"X-CSRFToken": self.session.cookies["csrftoken"]}
        return self.session.post(self.url + path, data, files=files, headers=token, allow_redirects=False)

    def post(self, path, data=(), files=None):
        """The number of the job that this starts, if it starts one."""
        response = self.send(path, data, files)
        assert response.status_code == 302, (path, response.status_code, response.text[-3000:])
        job = re.fullmatch(r"/jobs/(\d+)/", response.headers["Location"])
        return job and int(job[1])

    def submit(self, path, **changes):
        """Send a page's form as it stands, but for the changes."""
        return self.post(path, self.filled_in(path, **changes))

    def filled_in(self, path, **changes):
        form = _Fields()
        form.feed(self.get(path).partition("<main")[2])
        return [*(pair for pair in form.pairs if pair[0] not in changes), *changes.items()]

    def upload(self, rows):
        return self.post("/uploads/", files={"files": ("inspections.csv", csv_bytes(rows))})

    def start_import(self, draft):
        return self.submit(f"/uploads/{draft}/", **{"import": ""})


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.pairs, self.select = [], None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "select":
            self.select = given.get("name")
        elif tag == "option" and "selected" in given:
            self.pairs.append((self.select, given["value"]))
        elif tag == "input" and "name" in given:
            ticks = given.get("type") in {"radio", "checkbox"}
            if "checked" in given or not ticks:
                self.pairs.append((given["name"], given.get("value", "on" if ticks else "")))
