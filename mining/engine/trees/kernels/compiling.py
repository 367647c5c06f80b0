"""How the kernels are compiled."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCES = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))
_OPTIONS: dict[str, Any] = {"no_cfunc_wrapper": True, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """An entry point: called from Python, on any thread, and cached on disk."""
    # Numba checks only the entry point's own file for changes. The name makes it notice the others too.
    function.__qualname__ += f"_{_SOURCES:08x}"
    return cast(Function, njit(nogil=True, cache=True, **_OPTIONS)(function))


def step(function: Function) -> Function:
    """A part of a kernel that may allocate. Called from Python, it runs as plain Python."""
    return register_jitable(**_OPTIONS)(function)


def loop(function: Function) -> Function:
    """A part of a kernel that never allocates, and so need not count references to its arrays.

    It may return an array only to another `loop`: a `step` would release a reference that was never taken.
    """
    return register_jitable(_nrt=False, forceinline=True, **_OPTIONS)(function)
