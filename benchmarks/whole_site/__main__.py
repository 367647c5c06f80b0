"""Time the whole site on simulated fleets, and print Markdown: python -m benchmarks.whole_site [PART...]

MySQL is timed where QZJX_TEST_MYSQL_URL and QZJX_TEST_REDIS_URL name servers that may be written to.
"""

import argparse
import compileall
import os
import secrets
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.timing import environment
from benchmarks.whole_site import (
    commands,
    crowd,
    features,
    feeds,
    in_process,
    load,
    memory,
    one_entry,
    other_kinds,
    stands_out,
)
from benchmarks.whole_site.bench import Bench, command_cost
from tests.support import ROOT

PARTS = {
    "script": commands.against_a_script,
    "start": commands.against_its_imports,
    "storing": in_process.storing,
    "analyze": commands.analyze,
    # Before the parts that hold files in memory, as a child's peak memory starts from its parent's.
    "commands": commands.other_commands,
    "pages": in_process.pages,
    "kinds": other_kinds.beside_inspections,
    "signals": stands_out.after_an_import,
    "memory": memory.by_size,
    "entry": one_entry.until_visible,
    "busy": load.pages_during_a_job,
    "crowd": crowd.beside_browsers_and_changes,
    "workers": load.two_workers,
    "batch": feeds.cost_of_a_batch,
    "feeds": feeds.pages_during_feeds,
    "http": features.every_feature,
}


def main() -> None:
    databases = ["sqlite", "mysql"] if os.environ.get("QZJX_TEST_MYSQL_URL") else ["sqlite"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"default: all of {', '.join(PARTS)}")
    parser.add_argument("--size", type=int, action="append", help="default: 1000, 100000 and 1000000")
    parser.add_argument("--database", choices=databases, action="append", help="default: each that is at hand")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: a fresh one")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")

    print(environment("django", "pandas", "numba"), f"Seed {options.seed}.")
    # As pip has done for the libraries. Under PYTHONDONTWRITEBYTECODE each process would compile the site again.
    for package in ("qizhongjixie", "inspections", "mining"):
        compileall.compile_dir(ROOT / package, quiet=1)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as cleanup:
        sizes = sorted(options.size or [1000, 100_000, 1_000_000])
        bench = Bench(Path(folder), options.seed, sizes, options.database or databases, cleanup)
        with bench.site("sqlite") as site:
            command_cost(site, "analyze", *bench.file(1000))  # compiles the kernels, if they are not cached yet
        for name, part in PARTS.items():
            if name in (options.parts or PARTS):
                part(bench)


if __name__ == "__main__":
    main()
