"""The quick tier runs by default. `--all` adds the slow one, and so does naming any path.

A test is slow if it is marked so, starts a process or a browser, or needs the database and is not listed here.
"""

import inspect
from pathlib import Path

import pytest

TESTS = Path(__file__).parent
SLOW_FOLDERS = [TESTS / name for name in ("browser", "faults", "first_start", "releases")]
# A database test takes half a second on average, so the quick tier has only these files of them: one or two an area.
QUICK_WITH_DATABASE = [
    TESTS / name
    for name in (
        "api/test_records.py",
        "inspections/catalogue/test_views.py",
        "inspections/records/test_pages.py",
        "inspections/uploads/storing/test_storing.py",
        "inspections/uploads/test_flow.py",
        "mining/associations/test_verification.py",
        "mining/associations/views/test_rules.py",
        "mining/brakes/test_api.py",
        "mining/brakes/test_timeline.py",
        "mining/fleet/cranes/test_due_dates.py",
        "mining/fleet/rates/test_counting.py",
        "mining/fleet/test_decisions.py",
        "mining/letters/test_api.py",
        "mining/preprocessing/test_pages.py",
        "mining/preprocessing/test_steps.py",
        "mining/signals/test_programs.py",
        "mining/trees/test_service.py",
        "mining/wear/test_projection.py",
        "qizhongjixie/accounts/test_pages.py",
        "qizhongjixie/accounts/test_stale.py",
        "qizhongjixie/database/test_bulk.py",
        "qizhongjixie/jobs/test_running.py",
        "qizhongjixie/pages/test_paging.py",
    )
]
SERVERS = {"mysql_site", "scratch_mysql_database", "distributed"}
PROCESSES = SERVERS | {"subprocess", "Site", "embedded_site"}


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tier too")


def pytest_configure():
    if gone := [path for path in (*SLOW_FOLDERS, *QUICK_WITH_DATABASE) if not path.exists()]:
        raise pytest.UsageError(f"tests/tiers.py names {gone[0]}, which does not exist")


def pytest_ignore_collect(collection_path, config):
    return (_is_quick_run(config) and collection_path in SLOW_FOLDERS) or None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    quick, slow = [], []
    for item in items:
        names = _names_used_by(item)
        needs_database = bool(item.get_closest_marker("django_db") or {"db", "transactional_db"} & {*item.fixturenames})
        if needs_database:
            item.add_marker("database")
        if SERVERS & names:
            item.add_marker("server")
        if PROCESSES & names or (needs_database and item.path not in QUICK_WITH_DATABASE):
            item.add_marker("slow")
        (slow if item.get_closest_marker("slow") else quick).append(item)
    if _is_quick_run(config):
        config.hook.pytest_deselected(items=slow)
        items[:] = quick


def pytest_terminal_summary(terminalreporter, config):
    if _is_quick_run(config):
        terminalreporter.write_line("That was the quick tier. Name a folder to run all of its tests, or add --all.")


def _is_quick_run(config):
    return not (config.getoption("--all") or config.getoption("file_or_dir"))


def _names_used_by(test):
    """Its fixtures, those that its parameters or its body ask for by name, and the functions that it calls."""
    code = inspect.unwrap(test.function).__code__
    parameters = test.callspec.params.values() if hasattr(test, "callspec") else ()
    names = (*test.fixturenames, *parameters, *code.co_consts, *code.co_names)
    return {name for name in names if isinstance(name, str)}
