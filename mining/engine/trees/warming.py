"""Compiling the kernels before anyone waits for them."""

from functools import cache

import pandas as pd

from mining.engine.trees.table import encode
from mining.engine.trees.tuning import tune


@cache
def warm_up() -> None:
    """Compile every kernel, or load it from the cache. Each has one signature, so any table reaches them all."""
    tune(encode(pd.DataFrame({"reading": [0.0, 1.0]}), [0, 1]))
