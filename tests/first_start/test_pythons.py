"""On a Python that the libraries have no wheels for, the scripts use another or say at once which to install."""

import ast
import os
import re
import shutil
import sys
import tomllib

import pytest

from scripts.pythons import NEWEST, OLDEST
from tests.support import ROOT

UNSUITABLE = {
    "Python 3.10": "sys.version_info = (3, 10, 0)",
    "Python 3.99": "sys.version_info = (3, 99, 0)",
    "(32-bit)": "sys.maxsize = 2**31 - 1",
    "(ARM64)": "sysconfig.get_platform = lambda: 'win-arm64'",
    "(free-threaded)": "sysconfig.get_config_vars()['Py_GIL_DISABLED'] = 1",
    "(PyPy)": "platform.python_implementation = lambda: 'PyPy'",
}


def run_disguised(project, disguise, script="start.py"):
    """Run a script on a Python that seems to be another, with none installed but those in the project's bin."""
    nowhere = str(project.folder / "bin")
    project.environment |= {"PATH": nowhere, "PYENV_ROOT": nowhere, "LOCALAPPDATA": nowhere}
    code = (
        f"import platform, runpy, subprocess, sys, sysconfig; {disguise}; del sys.argv[0];"
        "sys.path.insert(0, sys.argv.pop(1)); runpy.run_path(sys.argv[0], run_name='__main__')"
    )
    scripts = project.folder / "scripts"
    return project.run(sys.executable, "-c", code, scripts / script, scripts, "--demo")


@pytest.mark.parametrize("script", ["start.py", "test.py"])
@pytest.mark.parametrize("name", UNSUITABLE)
def test_an_unsuitable_python_is_told_which_to_install_before_anything_is_made(project, name, script):
    project.environment["PYTHONIOENCODING"] = "cp1252"
    result = run_disguised(project, UNSUITABLE[name], script)
    assert result.returncode == 1
    assert name in result.stderr
    assert f"Install Python 3.{NEWEST[1]}" in result.stderr
    assert f"安装 Python 3.{NEWEST[1]}" in result.stderr
    assert not (project.folder / ".venv").exists()


@pytest.mark.skipif(os.name == "nt", reason="its Pythons are shell scripts")
def test_a_suitable_python_that_is_installed_is_used_and_one_that_fails_is_passed_over(project):
    project.write(f"bin/python3.{NEWEST[1]}", "#!/bin/sh\nexit 127").chmod(0o755)
    project.write("bin/python3", f'#!/bin/sh\nexec "{sys.executable}" "$@"').chmod(0o755)
    served = ["serve", "--demo", *map(str, sys.version_info[:2])]
    assert run_disguised(project, UNSUITABLE["Python 3.99"]).stdout.split() == served
    shutil.rmtree(project.folder / "bin")
    assert run_disguised(project, UNSUITABLE["Python 3.99"]).stdout.split() == served, "that of .venv will do"


@pytest.mark.parametrize("script", ["start.py", "test.py", "pythons.py"])
def test_what_runs_before_the_check_has_no_syntax_that_python_2_lacks(script):
    source = (ROOT / "scripts" / script).read_text("utf-8")
    assert source.isascii() or source.startswith("# -*- coding: utf-8")
    for node in ast.walk(ast.parse(source, feature_version=(3, 7))):
        assert not isinstance(node, ast.JoinedStr | ast.AnnAssign | ast.YieldFrom | ast.Nonlocal)
        assert not getattr(node, "returns", None)
        assert not getattr(node, "annotation", None)
        assert not any(isinstance(each, ast.Starred) for each in getattr(node, "elts", []))


def test_the_package_and_the_manuals_name_the_same_pythons():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["requires-python"]
    assert declared == f">=3.{OLDEST[1]},<3.{NEWEST[1] + 1}"
    for page in ("README.md", "README.zh.md", "docs/deployment.md"):
        ranges = re.findall(r"Python 3\.(\d+) (?:to|至|到) 3\.(\d+)", (ROOT / page).read_text("utf-8"))
        assert {*ranges} == {(str(OLDEST[1]), str(NEWEST[1]))}, page
