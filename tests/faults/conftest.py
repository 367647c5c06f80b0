"""One site of each kind serves all the fault tests, each of which leaves it working."""

import signal
import sys
from contextlib import ExitStack

import pytest

from tests.faults.servers import MySQL, Redis

if sys.platform == "linux":
    from tests.faults.stages import Distributed, Embedded

    # Tests that run in the background would pass it on to the sites as ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
else:
    # They find workers in /proc, and stop them with signals.
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(scope="package")
def _embedded(tmp_path_factory):
    stage = Embedded(tmp_path_factory.mktemp("embedded"))
    try:
        stage.open()
        yield stage
    finally:
        stage.close()


@pytest.fixture(scope="package")
def _distributed(tmp_path_factory):
    redis, mysql = Redis(tmp_path_factory.mktemp("redis")), MySQL(tmp_path_factory.mktemp("mysql"))
    with ExitStack() as stack:
        for server in (redis, mysql):
            server.start()
            stack.callback(server.kill)
        mysql.create_database()
        stage = Distributed(tmp_path_factory.mktemp("distributed"), mysql, redis)
        stack.callback(stage.close)
        stage.open()
        yield stage


@pytest.fixture
def embedded(_embedded):
    yield _embedded
    _embedded.mend()


@pytest.fixture
def distributed(_distributed):
    yield _distributed
    _distributed.mend()


@pytest.fixture(params=["embedded", "distributed"])
def stage(request):
    return request.getfixturevalue(request.param)
