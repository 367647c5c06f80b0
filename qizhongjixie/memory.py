"""Giving freed memory back to the system."""

import ctypes
import sys


def give_back() -> None:
    """Linux's usual C library keeps what arrays of a few megabytes have freed, and larger ones then come on top."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
