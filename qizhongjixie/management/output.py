"""Standard output and error that can take any text. Redirected on Windows, they have the system's code page."""

import io
import sys

CHINESE = "检验"


def accept_any_text() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Chinese code page is kept, as the programs that read the output expect it. So is a terminal's.
            is_kept = stream.isatty() or CHINESE.encode(stream.encoding, "ignore").decode(stream.encoding) == CHINESE
            stream.reconfigure(encoding=stream.encoding if is_kept else "utf-8", errors="backslashreplace")
