"""The real scripts and pip in a small simulated project, whose one library is a wheel in a folder."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from tests.support import ROOT

PYPROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "qizhongjixie"
dynamic = ["version"]
dependencies = ["simulated"]
[tool.hatch.version]
path = "qizhongjixie/__init__.py"
"""
MANAGE = "import sys, simulated.kernels; print(*sys.argv[1:], *sys.version_info[:2])"
LIBRARY = {
    "simulated/__init__.py": "",
    "simulated/kernels.py": "",
    "simulated/seldom_used.py": "",
    "simulated-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: simulated\nVersion: 1\n",
    "simulated-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "simulated-1.dist-info/RECORD": "",
}


class Project:
    def __init__(self, folder):
        self.folder, self.wheel = folder, folder / "wheels" / "simulated-1-py3-none-any.whl"
        self.python = folder / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        shutil.copytree(ROOT / "scripts", folder / "scripts")
        self.write("pyproject.toml", PYPROJECT)
        self.write("requirements.txt", "simulated==1\n")
        self.write("manage.py", MANAGE)
        self.write("qizhongjixie/__init__.py", '__version__ = "1.0.0"')
        self.wheel.parent.mkdir()
        with zipfile.ZipFile(self.wheel, "w") as wheel:
            for name, text in LIBRARY.items():
                wheel.writestr(name, "".join(f"{each},,\n" for each in LIBRARY) if name.endswith("RECORD") else text)
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")} | {
            "DATABASE_URL": "",
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": "wheels",
            # pip and hatchling are the tests' own. To pip, 0 here means "do without isolation".
            "PIP_NO_BUILD_ISOLATION": "0",
            "PYTHONPATH": str(_tools(folder.parent / "tools")),
        }

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, "utf-8")
        return self.folder / name

    def run(self, *command):
        return subprocess.run(
            command, cwd=self.folder.parent, env=self.environment, capture_output=True, encoding="utf-8"
        )

    def start(self):
        return self.run(sys.executable, self.folder / "scripts" / "start.py", "--port", "1")

    def installs(self):
        """Whether a start, which must succeed, has to install."""
        result = self.start()
        assert (result.returncode, result.stdout.split()[:3]) == (0, ["serve", "--port", "1"]), result.stderr
        return "Installing" in result.stderr

    def library_file(self, name):
        return next(self.folder.glob(f".venv/**/site-packages/simulated/{name}"))


def _tools(folder):
    """A folder that makes the tests' libraries importable, and hides from pip that they are installed."""
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(
        "import sys\n"
        "from importlib.machinery import PathFinder\n"
        "class Tools:\n"
        "    def find_spec(name, path=None, target=None):\n"
        "        if not path and name != 'qizhongjixie':\n"
        f"            return PathFinder.find_spec(name, [{sysconfig.get_path('purelib')!a}])\n"
        "sys.meta_path.append(Tools)\n"
    )
    return folder


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "起重机械")
