"""Simulated inspections whose verdicts follow rules that the tests know."""

import numpy as np
import pandas as pd

from mining.engine.trees import build, encode
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from mining.trees.storing import store_tree
from tests.support import import_rows, ledger_row


def ledger(*groups):
    """Each group is a number of inspections, their verdict, and their defective attributes."""
    kinds = [(verdict, defective) for size, verdict, *defective in groups for _ in range(size)]
    return [ledger_row(number, *defective, verdict=verdict) for number, (verdict, defective) in enumerate(kinds)]


def planted_rows():
    """Safety devices mean P2 and track P1, but for R28 and R29, who passed, and R69, who got P2. Cab means nothing."""
    return ledger(
        (28, "P2", "safety_devices"),
        (2, "pass", "safety_devices"),
        (39, "P1", "track"),
        (1, "P2", "track"),
        (50, "pass"),
        (10, "pass", "cab"),
    )


def findings_rows(*groups):
    """As `ledger`, with a row for each finding, in words that the catalogue does not know."""
    kinds = [(verdict, findings) for size, verdict, *findings in groups for _ in range(size)]
    return [
        {"report_no": f"R{number}", "equipment_code": f"C{number}", "date": "2024-03-15", "verdict": verdict}
        | {"finding": finding}
        for number, (verdict, findings) in enumerate(kinds)
        for finding in findings
    ]


def dataset_of(rows, **options):
    import_rows(rows)
    return preprocess(Options(**options))


def stored(frame, labels, **fields):
    """An unpruned tree of any table, stored as one of hoist brakes would be."""
    tree = build(encode(pd.DataFrame(frame), np.array(labels)), confidence=None)
    return store_tree(tree, fingerprint="any", options={}, **fields)[0]
