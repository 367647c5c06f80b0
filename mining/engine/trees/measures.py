"""The figures of the paper's Table 10, from the counts of each fold."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from mining.engine.mcnemar import clustered_p
from mining.engine.trees.kernels.layout import Array

Json = dict[str, Any]


def combine_folds(outline: Json, folds: Iterable[Json]) -> Json:
    """The report, from `Study.outline` and each `Study.evaluate_fold` in any order. Ready for JSON.

    rows, classes, class_counts, folds
    obstacle   None, or a stored `Message`: why there are no folds, and every held-out figure is None or empty
    baseline   {label, accuracy} of always naming the commonest class
    models     {name: {criterion, penalty, nodes, leaves, rules, build_seconds, accuracy, kappa, recall (by class),
               confusion ([actual][predicted]), fold_accuracies}}
    subset     None, or {classes, rows, baseline, accuracy: {name: ...}} over the rows of those classes alone
    pairs      [{first, second, only_first_right, only_second_right}]
    p_values   None, or by `clustered_p`: {pairs: [p of each], baseline: {name: p}, subset: {name: p}}
    curve      [{rows, accuracy: {c45, kc45}}] by rising number of training rows
    """
    folds = sorted(folds, key=lambda fold: fold["fold"])
    if [fold["fold"] for fold in folds] != list(range(outline["folds"])):
        raise ValueError("every fold is needed, once")
    confusions = {name: np.array([fold["confusion"][name] for fold in folds]) for name in outline["models"]}
    return {
        **{key: outline[key] for key in ("rows", "classes", "class_counts", "folds", "obstacle")},
        "baseline": _baseline(outline["classes"], outline["class_counts"]),
        "models": {name: summary | _held_out(confusions[name]) for name, summary in outline["models"].items()},
        "subset": _subset(outline, confusions) if folds and len(outline["subset_classes"]) > 1 else None,
        "pairs": [_pair(counts) for counts in zip(*(fold["discordant"] for fold in folds), strict=True)],
        "p_values": _p_values([fold["leads"] for fold in folds]) if folds else None,
        "curve": [_point(points, outline["rows"]) for points in zip(*(fold["curve"] for fold in folds), strict=True)],
    }


def _baseline(classes: list[Any], counts: list[int]) -> Json:
    return {"label": classes[counts.index(max(counts))], "accuracy": max(counts) / sum(counts)}


def _held_out(by_fold: Array) -> Json:
    if not len(by_fold):
        return dict.fromkeys(("accuracy", "kappa", "recall", "confusion", "fold_accuracies"))
    confusion = by_fold.sum(axis=0)
    shares = confusion / confusion.sum()
    accuracy, by_chance = _accuracy(confusion), float(shares.sum(axis=0) @ shares.sum(axis=1))
    return {
        "accuracy": accuracy,
        "kappa": (accuracy - by_chance) / (1 - by_chance),
        "recall": (confusion.diagonal() / confusion.sum(axis=1)).tolist(),
        "confusion": confusion.tolist(),
        "fold_accuracies": [_accuracy(fold) for fold in by_fold],
    }


def _accuracy(confusion: Array) -> float:
    return float(confusion.trace() / confusion.sum())


def _subset(outline: Json, confusions: dict[str, Array]) -> Json:
    """The same predictions, on the rows of some classes. Naming a class outside them counts as wrong."""
    classes = outline["subset_classes"]
    places = [outline["classes"].index(label) for label in classes]
    counts = [outline["class_counts"][place] for place in places]
    return {
        "classes": classes,
        "rows": sum(counts),
        "baseline": _baseline(classes, counts),
        "accuracy": {name: int(each[:, places, places].sum()) / sum(counts) for name, each in confusions.items()},
    }


def _pair(by_fold: tuple[list[Any], ...]) -> Json:
    firsts, seconds, only_first, only_second = zip(*by_fold, strict=True)
    return {
        "first": firsts[0],
        "second": seconds[0],
        "only_first_right": sum(only_first),
        "only_second_right": sum(only_second),
    }


def _p_values(folds: list[Json]) -> Json:
    def p_of(test: str, key: str | int) -> float:
        leads: Counter[int] = Counter()
        for fold in folds:
            leads.update(dict(fold[test][key]))
        return clustered_p(leads)

    return {
        "pairs": [p_of("pairs", number) for number in range(len(folds[0]["pairs"]))],
        **{test: {name: p_of(test, name) for name in folds[0][test]} for test in ("baseline", "subset")},
    }


def _point(by_fold: tuple[Json, ...], n_rows: int) -> Json:
    return {
        "rows": round(sum(point["rows"] for point in by_fold) / len(by_fold)),
        "accuracy": {name: sum(point["right"][name] for point in by_fold) / n_rows for name in by_fold[0]["right"]},
    }
