"""The paper's pretreatment, which it does in SPSS, as one stored report."""

import json
from collections.abc import Callable
from dataclasses import asdict
from itertools import pairwise
from typing import Any

import numpy as np
from django.core.files.base import ContentFile

from inspections.brakelogs.channels import channel
from inspections.brakelogs.limits import DEFAULT_LIMITS, amount
from inspections.brakelogs.models import Hoist
from inspections.brakelogs.readings import UNLABELLED, Labels
from mining.brakes.models import Pretreatment
from mining.brakes.training.options import PretreatOptions
from mining.brakes.training.prepared_logs import PreparedLog, gather
from mining.engine import describe
from mining.engine.discretise import kmeans_intervals
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.files.storage import save_file
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Message

REDUNDANT = 0.95  # |r|
BINS, SAMPLE = 40, 300
MOST_GROUPS_CHARTED = 20


def pretreat(hoist: Hoist, options: PretreatOptions, user: User | None, progress: Progress = SILENT) -> Pretreatment:
    fingerprint = options.fingerprint(hoist)
    if done := Pretreatment.objects.filter(fingerprint=fingerprint).first():
        return done
    prepared_logs = gather(hoist, options, progress.part(0, 0.3, Message("Cleaning the readings")))
    report = _report(prepared_logs, options, progress.part(0.3, 1, Message("Computing statistics")))
    with progress.publishing():
        hoist.lock()
        if done := Pretreatment.objects.filter(fingerprint=fingerprint).first():
            return done
        file = save_file("brake-pretreatments", ContentFile(json.dumps(report, allow_nan=False).encode()))
        summary = Message("Pretreated the logs of hoist %(hoist)s", hoist=hoist.name)
        audit.record(user, "brakelog.pretreat", summary, after=asdict(options))
        return Pretreatment.objects.create(hoist=hoist, options=asdict(options), fingerprint=fingerprint, file=file)


def _report(prepared_logs: list[PreparedLog], options: PretreatOptions, progress: Progress) -> dict[str, Any]:
    keys = sorted(
        dict.fromkeys(key for each in prepared_logs for key in each.cleaned), key=lambda key: channel(key).order
    )

    def measured(key: str) -> np.ndarray:
        return _joined(prepared_logs, key, lambda each: each.cleaned[key].values)

    # Clearance and residual pressure are never measured at one moment: they are paired as the tree sees them.
    held = [
        _joined(prepared_logs, key, lambda each, key=key: each.log.holding(key, each.cleaned[key].values))
        for key in keys
    ]
    labels = Labels.joined([each.labels.take(each.counted) for each in prepared_logs])
    factors = _factors(prepared_logs, labels, options, dict(zip(keys, held, strict=True)))
    channels = []
    for done, key in enumerate(keys):
        progress(0.7 * done / len(keys))
        channels.append(_channel(key, measured(key), prepared_logs, [groups for _, groups in factors]))
    features = []
    for feature in dict.fromkeys(channel(key).feature for key in keys):
        progress(0.8)
        pooled = np.concatenate([measured(key) for key in keys if channel(key).feature == feature])
        features.append({"feature": feature} | _intervals(pooled[~np.isnan(pooled)], options.k))
    # At random: even steps could fall on one part of every hoisting cycle.
    sample = np.random.default_rng(0).choice(len(labels.codes), min(SAMPLE, len(labels.codes)), replace=False)
    lines = describe.fit_lines(held)
    counts = np.bincount(labels.codes[labels.codes != UNLABELLED], minlength=len(labels.names)).tolist()
    return {
        "size": len(labels.codes),
        "labels": [[name, count] for name, count in zip(labels.names, counts, strict=True) if count],
        "factors": [{"name": name.to_json(), "groups": groups.names} for name, groups in factors],
        "channels": channels,
        "features": features,
        "lines": {name: _plain(matrix) for name, matrix in lines._asdict().items()},
        "sample": _plain(np.stack([values[sample] for values in held])),
        "redundant": _redundant(keys, lines.r, features),
    }


def _joined(prepared_logs: list[PreparedLog], key: str, values: Callable[..., np.ndarray]) -> np.ndarray:
    parts = [values(each) if key in each.cleaned else np.full(len(each.log), np.nan) for each in prepared_logs]
    if len(parts) == 1 and prepared_logs[0].counted.all():
        return parts[0]
    return np.concatenate([part[each.counted] for part, each in zip(parts, prepared_logs, strict=True)])


def _factors(
    prepared_logs: list[PreparedLog], labels: Labels, options: PretreatOptions, held: dict[str, np.ndarray]
) -> list[tuple[Message, Labels]]:
    """What the channels are compared by: the chosen label, the other labels, and the chosen channel's intervals."""
    chosen = {options.label} if options.label else {each.source.label for each in prepared_logs}
    name = Message("%(name)s", name=sorted(filter(None, chosen))) if any(chosen) else Message("Fault label")
    factors = [(name, labels)] if labels.names else []
    for heading in dict.fromkeys(heading for each in prepared_logs for heading in each.log.readings.labels):
        if heading not in chosen:
            columns = [
                each.log.readings.labels.get(heading, Labels(np.full(len(each.log), UNLABELLED), [])).take(each.counted)
                for each in prepared_logs
            ]
            factors.append((Message("%(name)s", name=heading), Labels.joined(columns)))
    if (values := held.get(options.factor)) is not None:
        cuts = kmeans_intervals(values, options.k).cuts
        codes = np.where(np.isnan(values), UNLABELLED, np.searchsorted(cuts, values))
        factors.append((channel(options.factor).name, Labels(codes, _interval_names(cuts.tolist()))))
    return factors


def _channel(key: str, values: np.ndarray, prepared_logs: list[PreparedLog], factors: list[Labels]) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "key": key,
        "feature": channel(key).feature,
        "summary": _fields(describe.summarise(values)),
    }
    entry["variance"] = [_fields(describe.analyse_variance(values, groups.codes)) for groups in factors]
    entry["groups"] = [
        [_fields(describe.summarise(values[groups.codes == code])) for code in range(len(groups.names))]
        if len(groups.names) <= MOST_GROUPS_CHARTED
        else []
        for groups in factors
    ]
    for kind in ("gaps", "filled", "spikes", "stuck"):
        found = [(each.source.pk, _positions(each, key, kind)) for each in prepared_logs if key in each.cleaned]
        first = next(({"log": pk, "position": int(rows[0])} for pk, rows in found if len(rows)), {})
        entry[kind] = {"count": sum(len(rows) for _, rows in found)} | first
    return entry


def _positions(prepared: PreparedLog, key: str, kind: str) -> np.ndarray:
    rows = getattr(prepared.cleaned[key], kind)
    return prepared.positions[rows[prepared.counted[rows]]]


def _intervals(values: np.ndarray, k: int) -> dict[str, Any]:
    if not len(values) or values.min() == values.max():
        return {"constant": True}
    found = kmeans_intervals(values, k)
    heights, edges = np.histogram(values - values.min(), BINS)
    return {
        "cuts": found.cuts.tolist(),
        "intervals": list(zip(_interval_names(found.cuts.tolist()), found.counts.tolist(), strict=True)),
        "heights": heights.tolist(),
        "edges": (edges + values.min()).tolist(),
    }


def _interval_names(cuts: list[float]) -> list[str]:
    texts = [amount(cut) for cut in cuts]
    inner = [f"({low}, {high}]" for low, high in pairwise(texts)]
    return [f"≤ {texts[0]}", *inner, f"> {texts[-1]}"] if texts else ["—"]


def _redundant(keys: list[str], r: np.ndarray, features: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Features that never vary, or whose every channel repeats another feature. None that has a limit."""
    twins = describe.redundant_pairs(r, REDUNDANT)
    proposed = []
    for entry in features:
        feature = entry["feature"]
        own = [index for index, key in enumerate(keys) if channel(key).feature == feature]
        if feature in DEFAULT_LIMITS:
            continue
        if entry.get("constant"):
            proposed.append({"feature": feature})
        elif all(index in twins and twins[index] not in own for index in own):
            proposed.append({"feature": feature, "twin": keys[twins[own[0]]], "r": float(r[own[0], twins[own[0]]])})
    return proposed


def _fields(figures: describe.Summary | describe.Variance | None) -> dict[str, Any] | None:
    return figures._asdict() if figures else None


def _plain(values: np.ndarray) -> list[Any]:
    """Nested lists, to seven digits, with None for NaN."""
    if values.ndim > 1:
        return [_plain(row) for row in values]
    return [float(f"{value:.7g}") if np.isfinite(value) else None for value in values.tolist()]
