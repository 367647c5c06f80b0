"""A log's labels as training sees them: its label column, overwritten by the engineers' spans."""

import numpy as np

from inspections.brakelogs.models import SensorLog
from inspections.brakelogs.readings import UNLABELLED, Labels, Readings
from inspections.tabular.text import spaceless


def labels_of(log: SensorLog, readings: Readings, heading: str = "") -> tuple[Labels, Labels]:
    """Each reading's label under `heading` (by default the fault label), and the shoe that a span says it is about."""
    nothing = Labels(np.full(len(readings), UNLABELLED, np.int16), [])
    column = readings.labels.get(heading or log.label, nothing)
    if heading not in {"", log.label}:
        return column, nothing
    labels, places = Labels(column.codes.copy(), list(column.names)), Labels(nothing.codes.copy(), [])
    for span in log.spans.order_by("pk"):
        during = slice(span.first, span.last + 1)
        labels.codes[during] = _code(labels.names, span.label)
        places.codes[during] = _code(places.names, span.place) if span.place else UNLABELLED
    return labels, places


def _code(names: list[str], name: str) -> int:
    if spaceless(name) not in map(spaceless, names):
        names.append(name)
    return list(map(spaceless, names)).index(spaceless(name))
