"""A diagnosis as the command's JSON. A million readings repeat a few verdicts, so each is worded once."""

import json
from collections.abc import Iterator

import numpy as np
import pandas as pd

from mining.brakes.diagnosis.states import State
from mining.brakes.diagnosis.wording import Alarm, Outcomes

CHUNK = 50_000


def readings_json(outcomes: Outcomes) -> Iterator[str]:
    """The pieces of a JSON array with `Described.to_json()` of each reading, in the order of the file."""
    order = np.argsort(outcomes.readings.rows, kind="stable")
    columns = [_verdicts(outcomes), *_alarms(outcomes), (np.array(["]}, "], object), np.zeros(len(order), np.int8))]
    yield "["
    for start in range(0, len(order), CHUNK):
        rows = order[start : start + CHUNK]
        pieces = np.stack([texts[codes[rows]] for texts, codes in columns], axis=1)
        if len(columns) > 2:
            pieces = pieces[np.stack([codes[rows] >= 0 for _, codes in columns], axis=1)]
        text = "".join(pieces.ravel().tolist())
        yield text if start + CHUNK < len(order) else text.removesuffix(", ")
    yield "]"


def _verdicts(outcomes: Outcomes) -> tuple[np.ndarray, np.ndarray]:
    """The distinct openings of an entry, up to its list of alarms, and which one each reading has."""
    verdicts = outcomes.verdicts
    codes, kinds = verdicts.overall.astype(np.int64), len(State) * (len(outcomes.rulebook.all_rules) + 1)
    for rules, states in zip(verdicts.rules, verdicts.states, strict=True):
        codes = pd.factorize(codes * kinds + (rules.astype(np.int64) + 1) * len(State) + states)[0]
    for marks in (*verdicts.dead, *verdicts.unchecked):
        if marks.any() and not marks.all():
            codes = pd.factorize(codes * 2 + marks)[0]
    examples = np.empty(codes.max() + 1, np.int64)
    examples[codes] = np.arange(len(codes))
    texts = [json.dumps(each._replace(alarms=[]).to_json()).removesuffix("]}") for each in outcomes.describe(examples)]
    return np.array(texts, object), codes


def _alarms(outcomes: Outcomes) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each limit, the distinct alarms without and then with a leading comma, and each reading's (-1 for none)."""
    earlier = np.zeros(len(outcomes.readings), bool)
    verdicts = outcomes.verdicts
    for check, exceeded, measured in zip(verdicts.checks, verdicts.alarms, verdicts.values, strict=True):
        found, values = pd.factorize(measured)
        opening, closing = json.dumps(Alarm(check, np.inf).to_json()).rsplit("Infinity", 1)
        texts = [f"{opening}{value!r}{closing}" for value in values.tolist()]
        codes = np.full(len(earlier), -1, np.int32)
        codes[exceeded] = found + earlier[exceeded] * len(texts)
        earlier |= exceeded
        yield np.array([*texts, *(f", {text}" for text in texts)], object), codes
