"""Making the project's own virtual environment, with nothing but Python: no root, no compiler."""

import csv
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from installing import install
from pythons import OWN_PYTHON, WINDOWS, hand_over, packages_folder, stop, tell

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
# The last has the version.
INSTALLED_FROM = ("requirements.txt", "pyproject.toml", "qizhongjixie/__init__.py")
# A process for each core takes whole files, in their order, since a file's tests often share a running site.
SIDE_BY_SIDE = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]


def serve() -> None:
    needs_mysql = os.environ.get("DATABASE_URL") and "--demo" not in sys.argv
    prepare(*(["mysql"] if needs_mysql else []))
    hand_over([OWN_PYTHON, str(ROOT / "manage.py"), "serve", *sys.argv[1:]])


def run_tests() -> None:
    prepare("test", *(["mysql"] if os.environ.get("QZJX_TEST_MYSQL_URL") else []))
    os.chdir(ROOT)
    # The tests read and write UTF-8 without saying so.
    os.environ["PYTHONUTF8"] = "1"
    hand_over([OWN_PYTHON, "-m", "pytest", *SIDE_BY_SIDE, *sys.argv[1:]])


def prepare(*extras: str) -> None:
    """Give the environment the project and these extras, at the pinned versions."""
    try:
        _prepare(extras)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        stop(
            f"{error}\n.venv cannot be written. Stop any site that runs from it, or move the project to your folder.",
            "无法写入 .venv。请先停止正在使用它的站点，或把项目移到您有权写入的文件夹。",
        )


def _prepare(extras: tuple[str, ...]) -> None:
    packages = _working_environment()
    _disown_damaged(packages)
    pins = b"".join((ROOT / name).read_bytes() for name in INSTALLED_FROM)
    digest = hashlib.sha256(pins + bytes(packages)).hexdigest()[:12]
    # Each lists the libraries that were there once its part was installed.
    stamps = [ENVIRONMENT / f"{part}-{digest}" for part in ("site", *extras)]
    was_installed = all(stamp.exists() for stamp in stamps)
    if was_installed and all({*stamp.read_text("utf-8").split()} <= _libraries(packages) for stamp in stamps):
        return
    try:
        is_installed = install(ROOT, extras)
    finally:
        _name_the_project_in_ascii(packages)
    if is_installed:
        _forget_compiled_kernels()
        _compile_modules()
        for stamp in stamps:
            stamp.write_text("\n".join(sorted(_libraries(packages))), "utf-8")
    elif was_installed:
        # A site without internet must not be stopped by a lost file that it may never need.
        tell("A library in .venv lacks files. Going on without them.", ".venv 中有库缺少文件，仍继续运行。")
    else:
        sys.exit(1)


def _working_environment() -> Path:
    """Its folder of packages. One whose Python is unsuitable, gone or replaced by another version is made again."""
    packages = _own_packages()
    if not packages:
        venv.create(ENVIRONMENT, clear=True, symlinks=not WINDOWS)
        packages = _own_packages()
    if not packages:
        raise OSError(f"{OWN_PYTHON} does not start")
    return packages


def _own_packages() -> Path | None:
    packages = Path(os.fsdecode(packages_folder([OWN_PYTHON]) or b"")).resolve()
    # Without its pyvenv.cfg, the environment's Python would install into the system's folder.
    return packages if packages.is_dir() and ENVIRONMENT.resolve() in packages.parents else None


def _libraries(packages: Path) -> set[str]:
    return {folder.name for folder in packages.glob("*.dist-info")}


def _disown_damaged(packages: Path) -> None:
    """Have pip install again any library that lacks a file, as after an interrupted install or a virus scan."""
    for name in _libraries(packages):
        if not _is_whole(packages / name):
            shutil.rmtree(packages / name)


def _is_whole(library: Path) -> bool:
    try:
        with (library / "RECORD").open(encoding="utf-8", newline="") as record:
            files = [row[0] for row in csv.reader(record) if row and not row[0].endswith((".pyc", ".exe"))]
    except (FileNotFoundError, ValueError):
        return False
    packages = library.parent
    return bool(files) and all(os.access(f"{packages}/{file}", os.F_OK) for file in files)


def _name_the_project_in_ascii(packages: Path) -> None:
    """The install writes its folder in UTF-8, and Python before 3.13 reads it in the system's code page."""
    for pointer in packages.glob("*qizhongjixie*.pth"):
        pointer.write_text(f"import sys; sys.path.append({str(ROOT)!a})\n", "ascii")


def _forget_compiled_kernels() -> None:
    """Each version's kernels are cached under names of their own, and would otherwise pile up."""
    for compiled in ROOT.glob("[!.]*/**/__pycache__/*.nb[ic]"):
        compiled.unlink()


def _compile_modules() -> None:
    """As pip does for a wheel. Where Python may not keep its bytecode, every command would otherwise compile them."""
    subprocess.run([OWN_PYTHON, "-m", "compileall", "-qq", "qizhongjixie", "inspections", "mining"], cwd=ROOT)
