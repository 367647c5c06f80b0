"""Making the project's own virtual environment, with nothing but Python: no root, no compiler."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# The last has the version.
INSTALLED_FROM = ("requirements.txt", "pyproject.toml", "qizhongjixie/__init__.py")


def prepare(*extras: str) -> Path:
    """The environment's Python, with the project and these extras installed at the pinned versions."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this is how a user of an older Python finds out
        sys.exit("qizhongjixie needs Python 3.11 or later.")
    if not PYTHON.exists():
        # Debian's Python has no ensurepip, so where the system has a pip of its own, that one is used.
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt", with_pip=not _has_pip(sys.executable))

    pins = b"".join((ROOT / name).read_bytes() for name in INSTALLED_FROM)
    stamps = [
        ENVIRONMENT / f"{part}-{hashlib.sha256(pins + bytes(ROOT)).hexdigest()[:12]}" for part in ("site", *extras)
    ]
    if not all(stamp.exists() for stamp in stamps):
        _install(extras)
        _forget_compiled_kernels()
        for stamp in stamps:
            stamp.touch()
    return PYTHON


def hand_over(command: list[str | Path]) -> None:
    """Become `command`, so that signals reach it. Windows cannot, and waits for it instead."""
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], tuple(command))


def _has_pip(python: str | Path) -> bool:
    # `pip --python`, which installs into another environment, came with pip 22.3.
    return subprocess.run([python, "-m", "pip", "--python", python, "--version"], capture_output=True).returncode == 0


def _forget_compiled_kernels() -> None:
    """Each version's kernels are cached under names of their own, and would otherwise pile up."""
    for compiled in ROOT.glob("[!.]*/**/__pycache__/*.nb[ic]"):
        compiled.unlink()


def _install(extras: tuple[str, ...]) -> None:
    print("Installing into .venv. This happens once, and takes a few minutes.", file=sys.stderr, flush=True)
    pip = [PYTHON, "-m", "pip"] if _has_pip(PYTHON) else [sys.executable, "-m", "pip", "--python", PYTHON]
    project = f".[{','.join(extras)}]" if extras else "."
    options = ["--quiet", "--disable-pip-version-check", "--constraint", "requirements.txt", "--editable", project]
    if subprocess.run([*pip, "install", *options], cwd=ROOT).returncode:  # type: ignore[list-item]
        sys.exit("The install failed; pip's message is above. Without internet, see docs/deployment.md.")
