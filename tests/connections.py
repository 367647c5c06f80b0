"""Connections as browsers hold them."""

import sys
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from qizhongjixie.server.waitress_loop import allow_open_files

PER_BROWSER = 6
# Under the two minutes after which the server closes idle connections anyway.
PATIENCE_SECONDS = 60


def connect(url):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE_SECONDS)
    connection.connect()
    return closing(connection)


def ask(connection, path="/"):
    connection.request("GET", path)
    response = connection.getresponse()
    assert response.status == 200
    return response.read()


@contextmanager
def idle_browsers(url, count, path="/"):
    """Their connections, each of which has asked for `path`, if there is one."""
    if sys.platform != "win32":
        allow_open_files(count * PER_BROWSER + 1000)
    with ExitStack() as stack:
        held = []
        for _ in range(count * PER_BROWSER):
            held.append(stack.enter_context(connect(url)))
            if path:
                ask(held[-1], path)
        yield held
