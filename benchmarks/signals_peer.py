"""Time pysubgroup for benchmarks/signals.py: python signals_peer.py FILE TARGET ...

It stands alone, so that it can run in another environment than the site's.
"""

import json
import sys
import time
from importlib.metadata import version

import pandas as pd
import pysubgroup as ps


def main() -> None:
    path, *targets = sys.argv[1:]
    data = pd.read_csv(path)
    selectors = ps.create_selectors(data, ignore=targets)
    supported = [ps.MinSupportConstraint(20)]
    # An exponent of 0.5 ranks as a test of significance does. With 1, far more is pruned, but small groups are lost.
    settings = {
        "Apriori, exponent 0.5": (ps.Apriori, 0.5, []),
        "Apriori, exponent 0.5, 20 inspections or more": (ps.Apriori, 0.5, supported),
        "Apriori, exponent 1": (ps.Apriori, 1, supported),
        "DFS on bit sets, exponent 0.5": (lambda: ps.DFS(ps.BitSetRepresentation), 0.5, supported),
        "DFS on bit sets, exponent 1": (lambda: ps.DFS(ps.BitSetRepresentation), 1, supported),
    }
    times = {}
    for name, (algorithm, exponent, constraints) in settings.items():
        for searched in (targets[:1], targets):  # the first compiles what it needs
            start = time.process_time()
            for target in searched:
                quality, column = ps.StandardQF(exponent), ps.BinaryTarget(target, True)
                task = ps.SubgroupDiscoveryTask(
                    data, column, selectors, quality, result_set_size=20, depth=2, constraints=constraints
                )
                algorithm().execute(task)
        times[f"pysubgroup {version('pysubgroup')}: {name}"] = time.process_time() - start
    print(json.dumps(times))


if __name__ == "__main__":
    main()
