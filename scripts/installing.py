"""Running pip for the project's environment, and saying why it failed."""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path

from pythons import OWN_PYTHON, stop, tell

# All else comes as a wheel or not at all. mysqlclient has none for Linux or macOS, and odfpy is plain Python.
FROM_SOURCE = {"mysqlclient", "odfpy"}
NO_CONNECTION = r"ConnectionError|ProxyError|SSLError|timed out|Connection broken|error: (connection|proxy|ssl|incompl)"
# Only the last attempt at a connection counts: pip may have got over the earlier ones.
EARLIER_ATTEMPT = r"Retry\(total=[1-9].*"
NOT_FOUND = r"No matching distribution|ResolutionImpossible"


def install(root: Path, extras: tuple[str, ...]) -> bool:
    """Whether it succeeded."""
    tell("Installing into .venv. This happens once, and takes a few minutes.", "正在安装到 .venv。只需一次，约几分钟。")
    pinned = re.findall(r"(?m)^([\w.-]+)==", (root / "requirements.txt").read_text("utf-8"))
    command = [
        *(*_pip(), "install", "--quiet", "--disable-pip-version-check", "--constraint", "requirements.txt"),
        *("--only-binary", ",".join(name for name in pinned if name not in FROM_SOURCE)),
        *("--editable", f".[{','.join(extras)}]" if extras else "."),
    ]
    said, variables = [], os.environ | {"PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(command, cwd=root, env=variables, stderr=subprocess.PIPE) as pip:
        for line in pip.stderr or []:
            said.append(line.decode(errors="replace").rstrip())
            tell(said[-1])
    if pip.returncode:
        tell(*advice("\n".join(said)))
    return pip.returncode == 0


def advice(said: str) -> tuple[str, str]:
    """What to do about pip's message, in English and Chinese."""
    if re.search(r"Errno 28|WinError 112", said):
        return "The disk is full. The install needs about 1.5 GB.", "磁盘已满。安装约需 1.5 GB 空间。"
    if re.search(r"(?i)(build|building wheel for) '?mysqlclient|MYSQLCLIENT_CFLAGS", said):
        return (
            'MySQL\'s driver could not be compiled. "MySQL and Redis" in docs/deployment.md says what it needs.',
            "无法编译 MySQL 驱动。所需软件见 docs/deployment.md 的“MySQL and Redis”。",
        )
    if re.search(NO_CONNECTION, re.sub(EARLIER_ATTEMPT, "", said)):
        return (
            "The package index could not be reached. Check the internet connection, set PIP_INDEX_URL to a mirror, "
            'or see "Installing offline" in docs/deployment.md.',
            "无法连接软件包索引。请检查网络，或将 PIP_INDEX_URL 设为镜像站；"
            "离线安装见 docs/deployment.md 的“Installing offline”。",
        )
    if re.search(NOT_FOUND, said):
        here = f"Python {platform.python_version()}, {platform.platform()}"
        if os.environ.get("PIP_NO_INDEX"):
            return (
                f"The folder of wheels lacks a library for {here}. Make it with the same Python and system.",
                f"wheel 文件夹中缺少适用于 {here} 的库。请用相同的 Python 版本和操作系统制作。",
            )
        return (
            f"The package index has no ready-made copy of a library for {here}. They exist for 64-bit Windows, "
            "Linux with glibc 2.28 or later, and Macs with Apple silicon. On those, try another PIP_INDEX_URL.",
            f"软件包索引中缺少适用于 {here} 的预编译库。支持的系统为 64 位 Windows、glibc 2.28 及以上的 Linux "
            "和 Apple 芯片的 Mac。若系统符合，请换用其他 PIP_INDEX_URL。",
        )
    return "The install failed; pip's message is above.", "安装失败，原因见上方 pip 的信息。"


def _pip() -> list[str]:
    own = [OWN_PYTHON, "-m", "pip"]
    # Debian's Python has no ensurepip, so where the system has a pip of its own (22.3 or later), that one is used.
    for pip in (own, [sys.executable, "-m", "pip", "--python", OWN_PYTHON]):
        if _succeeds([*pip, "--version"]):
            return pip
    if not _succeeds([OWN_PYTHON, "-m", "ensurepip"]):
        package = f"python3.{sys.version_info.minor}-venv"
        stop(
            f"This Python has no pip. On Debian or Ubuntu: sudo apt-get install {package}",
            f"此 Python 没有 pip。Debian 或 Ubuntu 上请运行：sudo apt-get install {package}",
        )
    return own


def _succeeds(command: list[str]) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0
