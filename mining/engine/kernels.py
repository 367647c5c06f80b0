"""How the engine's inner loops are compiled.

Numba checks its cache against a kernel's own file only. After changing a function that kernels in other files call,
delete the `__pycache__` folders.
"""

from collections.abc import Callable
from typing import Any

from numba import njit

# Division is not checked for zero, and no wrapper is built for callers in C: both only cost time.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, keep the machine code on disk, and let other threads run meanwhile."""
    return njit(nogil=True, cache=True, **OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """A step of a kernel's inner loop. It is compiled into its callers, and cannot be called from Python."""
    options: dict[str, Any] = OPTIONS | {"no_cpython_wrapper": True}
    return njit(forceinline=True, **options)(function)
