"""How the engine's inner loops are compiled."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Division is not checked for zero, and no wrapper is built for callers in C: both only cost time.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCES = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))))


def kernel(function: Function) -> Function:
    """An entry point: compiled on first use, kept on disk, and run while other threads go on."""
    # Numba checks only the entry point's own file for changes. The name makes it notice the others too.
    function.__qualname__ += f"_{_SOURCES:08x}"
    return cast(Function, njit(nogil=True, cache=True, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A part of a kernel, compiled into its callers. Called from Python, it runs as plain Python."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def loop(function: Function) -> Function:
    """An `inlined` part that never allocates, and so need not count references to its arrays.

    It may return an array only to another `loop`: any other caller would release a reference that was never taken.
    `_nrt` is private, so pyproject.toml bounds Numba's version. Without it, trees take 1.3 to 1.8 times as long.
    """
    return register_jitable(_nrt=False, forceinline=True, **_OPTIONS)(function)
