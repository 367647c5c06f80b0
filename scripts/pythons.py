# -*- coding: utf-8 -*-
"""Finding a Python for which every library is published ready-made, and saying which to install if there is none.

Python 2.7 must be able to run this file, start.py and test.py. Run by itself, it tells whether that Python is suitable.
"""

import glob
import os
import platform
import signal
import subprocess
import sys
import sysconfig

# pyproject.toml's requires-python says the same. The newest is the last for which clevercsv and OpenCC have wheels.
OLDEST, NEWEST = (3, 11), (3, 14)
WINDOWS = os.name == "nt"
FOLDER = os.path.dirname(os.path.abspath(__file__))
OWN_PYTHON = os.path.join(
    os.path.dirname(FOLDER), ".venv", *(["Scripts", "python.exe"] if WINDOWS else ["bin", "python"])
)


def require_suitable_python():
    """Return only on a suitable Python. On another, run the script again with one that is installed, or stop."""
    name = unsuitable_name()
    if not name:
        return
    for python in _installed():
        if packages_folder(python):
            hand_over(python + sys.argv)
    words = {"this": name, "oldest": "%d.%d" % OLDEST, "newest": "%d.%d" % NEWEST}
    stop(
        "This is %(this)s. qizhongjixie needs the standard 64-bit Python, %(oldest)s to %(newest)s.\n"
        "Install Python %(newest)s beside it, and run the same command again. "
        'On Windows, choose "Windows installer (64-bit)" at https://www.python.org/downloads/windows/' % words,
        "当前为 %(this)s。qizhongjixie 需要 %(oldest)s 至 %(newest)s 的标准 64 位 Python。\n"
        "请另行安装 Python %(newest)s（无需卸载现有版本），然后重新运行同一条命令。"
        "Windows 用户请在上述网址选择“Windows installer (64-bit)”。" % words,
    )


def unsuitable_name():
    """What this Python is, if the libraries have no wheels for it."""
    oddities = [
        ("32-bit", sys.maxsize < 2**32),
        ("ARM64", sysconfig.get_platform() == "win-arm64"),
        ("free-threaded", sysconfig.get_config_var("Py_GIL_DISABLED")),
        (platform.python_implementation(), platform.python_implementation() != "CPython"),
    ]
    found = [word for word, applies in oddities if applies]
    if found or not OLDEST <= sys.version_info[:2] <= NEWEST:
        return "Python %d.%d" % sys.version_info[:2] + "".join(" (%s)" % word for word in found)
    return None


def packages_folder(python):
    """Where the Python that this command starts keeps its packages. None unless it works and is suitable."""
    # Asked for a version that it lacks, the launcher of Windows might otherwise download it.
    variables = dict(os.environ, PYTHON_MANAGER_AUTOMATIC_INSTALL="false")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    try:
        probe = subprocess.Popen(python + [os.path.join(FOLDER, "pythons.py")], env=variables, **pipes)
    except OSError:
        return None
    answer = probe.communicate()[0]
    return None if probe.returncode else answer


def hand_over(command):
    """Become `command`, so that signals reach it. Windows cannot, and waits for it instead."""
    if WINDOWS:
        # Ctrl+C reaches both, and the command must have time to stop in its own way.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execvp(command[0], command)


def tell(*lines):
    """Write to standard error: in its own encoding if that can hold the text, and otherwise in UTF-8."""
    text = "\n".join(lines) + "\n"
    text = text.decode("utf-8") if isinstance(text, bytes) else text
    try:
        data = text.encode(sys.stderr.encoding or "utf-8")
    except (UnicodeError, LookupError):
        data = text.encode("utf-8", "replace")
    stream = getattr(sys.stderr, "buffer", sys.stderr)
    stream.write(data)
    stream.flush()


def stop(english, chinese):
    tell(english, chinese)
    sys.exit(1)


def _installed():
    """Commands that may start a suitable Python, the newest first."""
    pyenv = os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv")
    for minor in range(NEWEST[1], OLDEST[1] - 1, -1):
        if WINDOWS:
            yield ["py", "-3.%d" % minor]
            yield [os.path.expandvars(r"%%LOCALAPPDATA%%\Programs\Python\Python3%d\python.exe" % minor)]
        else:
            yield ["python3.%d" % minor]
            for python in sorted(glob.glob(os.path.join(pyenv, "versions", "3.%d.*" % minor, "bin", "python"))):
                yield [python]
    for python in ("python3", "python", OWN_PYTHON):
        yield [python]


if __name__ == "__main__":
    if unsuitable_name():
        sys.exit(1)
    sys.stdout.buffer.write(os.fsencode(sysconfig.get_path("purelib")))
