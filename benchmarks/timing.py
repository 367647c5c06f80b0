"""Time contenders fairly against each other, and print the outcome."""

import gc
import os
import platform
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.metadata import version


def seconds(work: Callable[[], object]) -> float:
    """The wall time of one call. Freeing its result is not counted."""
    gc.collect()
    start = time.perf_counter()
    result = work()
    elapsed = time.perf_counter() - start
    del result
    return elapsed


def interleaved(
    contenders: Mapping[str, Callable[[], object]], rounds: int = 9, patience: float = 10.0
) -> dict[str, float]:
    """Each contender's best time in seconds. They take turns, so that a busy spell slows them all.

    A first, extra round warms them up. A contender that has used `patience` seconds sits out the remaining rounds.
    """
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds + 1):
        for name, work in contenders.items():
            if sum(times[name]) < patience or not times[name]:
                times[name].append(seconds(work))
    return {name: min(taken) for name, taken in times.items()}


def milliseconds(elapsed: float) -> str:
    return f"{elapsed * 1000:,.{0 if elapsed >= 0.1 else 1 if elapsed >= 0.001 else 2}f}"


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def environment(*packages: str) -> str:
    versions = ", ".join(f"{package} {version(package)}" for package in packages)
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    return f"{machine}, Python {platform.python_version()}, {versions}."
