"""Many browsers at once, under each system's limits."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from tests.connections import ask, connect, idle_browsers

posix = pytest.mark.skipif(sys.platform == "win32", reason="sets POSIX's limits")

# Each answer says how often the server has asked a connection what it wants.
SERVER = """
import socket
from qizhongjixie.server import waitress_loop

asked, readable = [], waitress_loop.Channel.readable
waitress_loop.Channel.readable = lambda channel: asked.append(1) or readable(channel)

def application(environ, respond):
    body = environ["wsgi.input"].read() or str(len(asked)).encode()
    respond("200 OK", [("Content-Length", str(len(body)))])
    return [body]

listener = socket.create_server(("127.0.0.1", 0))
server = waitress_loop.Server(application, listener, **OPTIONS)
print(listener.getsockname()[1], flush=True)
server.run()
"""
WINDOWS = """
import select, selectors, sys
import qizhongjixie.server.waitress_loop

def select_as_on_windows(self, reading, writing, errors, timeout):
    if max(len(reading), len(writing)) > 512:
        raise ValueError("too many file descriptors in select()")
    return select.select(reading, writing, [], timeout)

selectors.SelectSelector._select, selectors.DefaultSelector = select_as_on_windows, selectors.SelectSelector
sys.platform, sys.modules["resource"] = "win32", None
vars(select).pop("poll", None)
"""


def open_files(soft, hard="resource.getrlimit(resource.RLIMIT_NOFILE)[1]"):
    return f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, ({soft}, {hard}))"


@contextmanager
def serving(system="", **options):
    script = f"OPTIONS = {options}\n{system}\n{SERVER}"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.kill()


@pytest.mark.slow
@posix
@pytest.mark.parametrize("soft", [256, 1024])
def test_200_browsers_keep_their_connections_and_cost_the_next_one_nothing(soft):
    with serving(open_files(soft)) as url, idle_browsers(url, 200) as held, connect(url) as newcomer:
        counts = [int(ask(newcomer)) for _ in range(21)]
        assert counts[-1] - counts[0] < len(held)
        assert all(ask(connection) for connection in held)


@pytest.mark.slow
@pytest.mark.parametrize("have_asked", [True, False], ids=["kept alive", "opened ahead"])
@pytest.mark.parametrize(
    "system",
    [WINDOWS, pytest.param(open_files(1024, 1024), marks=posix), pytest.param(open_files(256, 256), marks=posix)],
    ids=["Windows", "1024 files", "256 files"],
)
def test_at_the_systems_limit_idle_connections_make_room_and_an_upload_goes_on(system, have_asked):
    with serving(system) as url, connect(url) as uploader:
        uploader.request("POST", "/", b"first ", {"Content-Length": "10"})
        with idle_browsers(url, 200, path="/" if have_asked else None) as held, connect(url) as newcomer:
            assert ask(newcomer)
            assert held[0].sock.recv(1) == b""
            assert ask(held[-1])
        uploader.send(b"half")
        assert uploader.getresponse().read() == b"first half"


@pytest.mark.slow
def test_an_answer_larger_than_the_sockets_buffer_arrives_whole():
    body = bytes(range(256)) * 100_000
    with serving() as url, connect(url) as connection:
        connection.request("POST", "/", body)
        assert connection.getresponse().read() == body
        assert ask(connection)


@pytest.mark.slow
def test_a_connection_that_stays_idle_or_stalls_is_closed():
    with serving(channel_timeout=1, cleanup_interval=1) as url, ExitStack() as stack:
        idle, stalled = (stack.enter_context(connect(url)) for _ in range(2))
        stalled.send(b"GET / HT")
        assert (idle.sock.recv(1), stalled.sock.recv(1)) == (b"", b"")
