"""A run's held-out figures (the brake paper's Table 10), for templates/trees/_comparison.html."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.translation import gettext

from mining.engine.mcnemar import mcnemar_p
from mining.trees.models import Algorithm
from mining.trees.vocabulary import Vocabulary
from qizhongjixie.files.exports import table_response

Json = dict[str, Any]

CRITERIA = (Algorithm.KC45.value, Algorithm.C45.value)
SIGNIFICANCE = 0.05


class Standing(StrEnum):
    NO_BETTER = "no_better"
    UNSURE = "unsure"
    BETTER = "better"


@dataclass(frozen=True)
class Score:
    """A tree's score against always guessing the commonest outcome, on the same held-out cases."""

    cases: int
    counted: str
    right: int
    baseline: str
    baseline_right: int
    standing: Standing

    @property
    def accuracy(self) -> float:
        return self.right / self.cases

    @property
    def baseline_accuracy(self) -> float:
        return self.baseline_right / self.cases


class Comparison:
    """`used` is the model that the run stores, and `names` has the names of any beyond the three algorithms."""

    def __init__(self, vocabulary: Vocabulary, used: str, names: Mapping[str, str] | None = None) -> None:
        self.vocabulary = vocabulary
        self.report: Json = vocabulary.run.comparison or {}
        self.used = used
        # An earlier version stored none.
        self.p_values: Json | None = self.report.get("p_values")
        names = {**{key: str(label) for key, label in Algorithm.choices}, **(names or {})}
        # Not in the report's own order, which MySQL does not keep.
        self.names = {key: name for key, name in names.items() if key in self.report["models"]}
        self.outcomes = [vocabulary.outcomes[str(label)] for label in self.report["classes"]]

    @cached_property
    def models(self) -> list[Json]:
        return [self._model(key) for key in self.names]

    @cached_property
    def score(self) -> Score | None:
        """None where nothing could be held out."""
        return None if self.report["obstacle"] else self._score(self.report["classes"], "baseline")

    @cached_property
    def subset_score(self) -> Score | None:
        return self.report["subset"] and self._score(self.report["subset"]["classes"], "subset")

    @property
    def recalls(self) -> list[Json]:
        commonest = self.report["baseline"]["label"]
        return [
            {
                "outcome": outcome,
                "counted": self.vocabulary.counted(self.report["class_counts"][place]),
                "by_model": [(model, model["recall"][place]) for model in self.models],
                "baseline": int(self.report["classes"][place] == commonest),
            }
            for place, outcome in enumerate(self.outcomes)
        ]

    @property
    def confusions(self) -> list[Json]:
        """Each model's confusion matrix, the stored model's first."""
        return [
            {"model": model, "rows": list(zip(self.outcomes, model["confusion"], strict=True))}
            for model in sorted(self.models, key=lambda model: not model["is_used"])
        ]

    @property
    def pairs(self) -> list[Json]:
        return [self._pair(number, pair) for number, pair in enumerate(self.report["pairs"])]

    @property
    def curve(self) -> list[Json]:
        return [
            {"rows": point["rows"], "accuracies": [point["accuracy"][key] for key in CRITERIA]}
            for point in self.report["curve"]
        ]

    @property
    def curve_names(self) -> list[str]:
        return [self.names[key] for key in CRITERIA]

    @property
    def curve_chart(self) -> Json:
        lines = [[point["accuracy"][key] for point in self.report["curve"]] for key in CRITERIA]
        lines.append([self.report["baseline"]["accuracy"]] * len(self.report["curve"]))
        looks = [("circle", "solid"), ("triangle", "dashed"), ("none", "dotted")]
        return {
            "tooltip": {"trigger": "axis"},
            "legend": {"top": 0},
            "grid": {"left": 50, "right": 20, "top": 40, "bottom": 50},
            "xAxis": {
                "type": "category",
                "data": [f"{point['rows']:,}" for point in self.report["curve"]],
                "name": gettext("Cases learnt from"),
                "nameLocation": "middle",
                "nameGap": 30,
            },
            "yAxis": {"type": "value", "scale": True, "axisLabel": {"formatter": "{value}%"}},
            "series": [
                {
                    "type": "line",
                    "name": name,
                    "data": [round(100 * value, 1) for value in line],
                    "symbol": symbol,
                    "symbolSize": 9,
                    "lineStyle": {"type": dashes},
                }
                for name, line, (symbol, dashes) in zip(
                    [*self.curve_names, gettext("Always the commonest")], lines, looks, strict=True
                )
            ],
        }

    def download(self, request: HttpRequest) -> StreamingHttpResponse:
        def row(heading: str, key: str, baseline: float | None = None) -> list[Any]:
            return [heading, *(model[key] for model in self.models), baseline]

        rows = [
            row(gettext("Nodes"), "nodes"),
            row(gettext("Rules"), "rules"),
            row(gettext("Build time (milliseconds)"), "milliseconds"),
        ]
        if self.score:
            rows += [row(gettext("Accuracy"), "accuracy", self.score.baseline_accuracy), row("Kappa", "kappa", 0)]
            for recall in self.recalls:
                heading = gettext("Recall: %(outcome)s") % {"outcome": recall["outcome"].name}
                rows.append([heading, *(value for _, value in recall["by_model"]), recall["baseline"]])
        if self.subset_score:
            heading = gettext("Accuracy on the two rectification verdicts")
            rows.append(row(heading, "subset_accuracy", self.subset_score.baseline_accuracy))
        headings = [gettext("Measure"), *self.names.values(), gettext("Always the commonest")]
        name = f"tree-comparison-{self.vocabulary.run.pk}"
        return table_response(name, request.GET.get("format", "csv"), headings, rows, old=self.vocabulary.run.old)

    def _model(self, key: str) -> Json:
        model, subset = self.report["models"][key], self.report["subset"]
        return model | {
            "name": self.names[key],
            "is_used": key == self.used,
            "criterion_name": Algorithm(model["criterion"]).label,
            "milliseconds": 1000 * model["build_seconds"],
            "worst_fold": min(model["fold_accuracies"] or [0]),
            "best_fold": max(model["fold_accuracies"] or [0]),
            "subset_accuracy": subset and subset["accuracy"][key],
        }

    def _pair(self, number: int, pair: Json) -> Json:
        """Two models compared. An older tree of inspections has no p-value, as its counts are not by crane."""
        first, second = self.names[pair["first"]], self.names[pair["second"]]
        p = self.p_values["pairs"][number] if self.p_values else None
        if p is None and not self.vocabulary.run.dataset_id:
            p = mcnemar_p(pair["only_first_right"], pair["only_second_right"])
        leader = first if pair["only_first_right"] > pair["only_second_right"] else second
        better = leader if p is not None and p < SIGNIFICANCE else None
        return pair | {"first": first, "second": second, "p": p, "better": better}

    def _score(self, labels: Sequence[Any], test: str) -> Score:
        confusion, totals = self.report["models"][self.used]["confusion"], self.report["class_counts"]
        places = [self.report["classes"].index(label) for label in labels]
        commonest = max(places, key=totals.__getitem__)
        cases, right = sum(totals[place] for place in places), sum(confusion[place][place] for place in places)
        both_right = confusion[commonest][commonest]
        gained, lost = right - both_right, totals[commonest] - both_right
        p = self.p_values[test][self.used] if self.p_values else mcnemar_p(gained, lost)
        standing = _standing(gained, lost, p)
        counted = self.vocabulary.counted(cases)
        return Score(cases, counted, right, self.outcomes[commonest].name, totals[commonest], standing)


def _standing(gained: int, lost: int, p: float) -> Standing:
    """Whether the tree beats the baseline. Only the tree gets `gained` cases right, and only the baseline `lost`."""
    if gained <= lost:
        return Standing.NO_BETTER
    return Standing.BETTER if p < SIGNIFICANCE else Standing.UNSURE
