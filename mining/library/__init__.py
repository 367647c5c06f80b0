"""What a script or notebook imports: docs/library.md. No Django, data folder or database.

`files` reads each file, `merging` decides which rows count, and `inspections` lays them out as DataFrames.
"""

from mining.engine import C45Classifier, KC45Classifier, TunedTreeClassifier, derive_rules, fp_growth
from mining.library.files import Unanswered
from mining.library.inspections import Inspections, read_inspections
from mining.library.precursors import find_precursors
from mining.library.signals import find_signals

__all__ = [
    "C45Classifier",
    "Inspections",
    "KC45Classifier",
    "TunedTreeClassifier",
    "Unanswered",
    "derive_rules",
    "find_precursors",
    "find_signals",
    "fp_growth",
    "read_inspections",
]
