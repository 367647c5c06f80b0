"""The hoist paper: its worked example, its rules on its own readings, and its results on simulated ones."""

from collections.abc import Iterator
from statistics import mean
from typing import Any

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _

from inspections.brakelogs.channels import channel
from inspections.brakelogs.limits import DEFAULT_LIMITS, Setup
from inspections.brakelogs.readings import Readings
from mining.brakes.diagnosis.faults import label_name
from mining.brakes.diagnosis.judging import judge
from mining.brakes.diagnosis.rulebook import LABORATORY, Rulebook
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.diagnosis.states import NO_RULE
from mining.brakes.simulation import CODES, LABEL, SPANS, simulate_summaries
from mining.brakes.training.learning import learn
from mining.engine.trees import encode, node_scores
from mining.engine.trees.kernels.concordance import rank_grades
from mining.papers import published
from mining.papers.figures import Figure, Listing, Section
from qizhongjixie.pages.numbers import count, percent
from qizhongjixie.translations import say

SEED = 0
TRAINING_READINGS = 1000  # the most that the paper tries
WRONG_LABELS = 0.03
TESTS_OF_EACH = 100


def sections() -> list[Section]:
    readings, faults = labelled_readings(TRAINING_READINGS, SEED, WRONG_LABELS)
    learned = learn(readings, faults.to_numpy(), None, list(LABORATORY.normal_labels), method="kc45")
    return [worked_example(), table_6(), table_9(learned.rulebook), table_10(learned.report)]


def worked_example() -> Section:
    rows = pd.DataFrame({name: list(values) for name, values in published.TABLE_3.items()})
    table = encode(rows.drop(columns="F"), rows["F"])
    kc45, c45 = (node_scores(table, criterion, confidence=None).query("node == 0") for criterion in ("kc45", "c45"))
    ranks = rows.apply(_ranks, is_reference=rows["F"] == rows["F"].mode()[0])
    ties = [float((sizes**3 - sizes).sum() / 12) for sizes in (ranks[name].value_counts() for name in "ABCD")]
    figures = [
        Figure(f"row_{number}", _("Ranks of %(row)s") % {"row": " ".join(values)}, paper, ours, 1)
        for number, (values, paper, ours) in enumerate(
            zip(rows.to_numpy(), published.TABLE_4, ranks.to_numpy().tolist(), strict=True), 1
        )
    ]
    figures += [
        Figure("tie_terms", _("Tie terms of A to D"), published.TIE_TERMS, ties, 1),
        Figure("W", _("Kendall's W"), published.W, kc45["W"].iloc[0].item(), 3),
        Figure("scores", _("K_C4.5's scores of A to D"), published.SCORES, kc45["score"].tolist(), 3),
        Figure("root", _("K_C4.5's root"), published.ROOT, kc45.query("chosen")["attribute"].item()),
        Figure("c45_scores", _("C4.5's gain ratios of A to D"), None, c45["score"].tolist(), 3),
        Figure("c45_root", _("C4.5's root"), None, c45.query("chosen")["attribute"].item()),
    ]
    note = _(
        "The paper is “%(title)s”. A row of Table 3 has the attributes A to D and the class F, and Table 4 ranks them."
    ) % {"title": published.TITLE}
    return Section(
        "hoist_example", _("Hoist paper, Tables 3 and 4: the worked example"), note, figures, simulated=False
    )


def table_6() -> Section:
    rows = pd.DataFrame(published.TABLE_6, columns=[*SPANS, LABEL])
    found = diagnosed(rows[list(SPANS)], LABORATORY)
    figures = [
        Figure(f"row_{number}", "  ".join(map(str, values)), fault, ours)
        for number, ((*values, fault), ours) in enumerate(zip(published.TABLE_6, found, strict=True), 1)
    ]
    note = _("The paper's own readings: %(channels)s.") % {
        "channels": ", ".join(say(channel(key).name) for key in SPANS)
    }
    title, rules = _("Hoist paper, Table 6: diagnosed by Table 8"), _rules(_("Table 8"), LABORATORY)
    return Section("hoist_table_6", title, note, figures, [rules], simulated=False)


def table_9(rulebook: Rulebook) -> Section:
    readings, faults = fresh_readings()
    right = faults.eq(pd.Series(diagnosed(readings, rulebook), faults.index)).groupby(faults).sum()
    paper = {rule.label: rule.correct for rule in LABORATORY.rules}
    figures = [Figure(code, say(label_name(code)), paper[code], int(right[code]), 0, _other_data()) for code in CODES]
    erratum = _("Our readings are simulated, and the paper's own rows average %(mean)s%%.")
    reason = erratum % {"mean": count(mean(paper.values()), 2)}
    figures.append(
        Figure("accuracy", _("Accuracy (%)"), published.OVERALL, 100 * int(right.sum()) / len(faults), 2, reason)
    )
    note = _(
        "K_C4.5 learns from %(training)s readings, drawn from Table 8's regions with %(wrong)s wrong labels, and is "
        "tested on %(tests)s new ones of each fault. This tests the learner, and says nothing of a real hoist."
    ) % {"training": count(TRAINING_READINGS), "wrong": percent(WRONG_LABELS), "tests": TESTS_OF_EACH}
    rules = _rules(_("The rules that it learned"), rulebook)
    return Section("hoist_table_9", _("Hoist paper, Table 9: readings diagnosed rightly"), note, figures, [rules])


def table_10(report: dict[str, Any]) -> Section:
    """The paper's K_C4.5 learns from K-means intervals, so its column stands beside both of ours."""
    models = [
        ("c45", "C4.5", published.TABLE_10["c45"], _other_data()),
        ("kc45", "K_C4.5", published.TABLE_10["kc45"], _other_data()),
        (
            "kmeans",
            _("K_C4.5 on K-means"),
            published.TABLE_10["kc45"],
            _("Our readings are spread evenly, so the bounds of K-means intervals miss those of the faults."),
        ),
        ("tuned", _("Tuned tree"), {}, ""),
    ]
    figures = [figure for key, name, paper, reason in models for figure in _measures(key, name, paper, report, reason)]
    paper, ours = (
        each["kc45"]["accuracy"] - each["c45"]["accuracy"] for each in (published.TABLE_10, report["models"])
    )
    reason = _("The paper's lead is on its own readings. Every training run compares the two on yours.")
    figures.append(Figure("lead", _("K_C4.5's lead over C4.5 (points)"), paper, 100 * ours, 2, reason))
    note = _(
        "Accuracy and kappa are of the training readings, held out in %(folds)s parts. Their wrong labels count as "
        "errors. Our K_C4.5 keeps C4.5's rule of average gain, and the tuned tree is our default."
    ) % {"folds": report["folds"]}
    return Section("hoist_table_10", _("Hoist paper, Table 10: C4.5 against K_C4.5"), note, figures)


def labelled_readings(size: int, seed: int, wrong_labels: float = 0.0) -> tuple[pd.DataFrame, pd.Series]:
    readings = simulate_summaries(size, seed, wrong_labels)
    return pd.DataFrame(readings.channels), pd.Series(np.array(CODES, object)[readings.labels[LABEL].codes])


def fresh_readings() -> tuple[pd.DataFrame, pd.Series]:
    """Equally many of each fault, with true labels. The simulator draws faults at random, so take twice enough."""
    readings, faults = labelled_readings(2 * TESTS_OF_EACH * len(CODES), SEED + 1)
    kept = faults.groupby(faults).cumcount() < TESTS_OF_EACH
    return readings[kept], faults[kept]


def diagnosed(readings: pd.DataFrame, rulebook: Rulebook) -> list[str]:
    """Each reading's fault, as a hoist's log of one shoe would get it."""
    log = Readings(np.arange(len(readings)), {str(key): values.to_numpy(float) for key, values in readings.items()})
    fired = judge(PhasedLog(log, Setup()), rulebook, DEFAULT_LIMITS).rules[0]
    return ["" if number == NO_RULE else rulebook.all_rules[number].label for number in fired]


def _ranks(values: pd.Series, is_reference: pd.Series) -> pd.Series:
    """As the engine ranks them for W, but counted from 1 and not from their mean."""
    grades = is_reference.groupby(values).agg(["size", "sum"])
    ranks = np.empty(len(grades))
    rank_grades(grades["size"].to_numpy(), grades["sum"].to_numpy(), ranks)
    return values.map(pd.Series(ranks + (len(values) + 1) / 2, grades.index))


def _measures(key: str, name: str, paper: dict[str, float], report: dict[str, Any], reason: str) -> Iterator[Figure]:
    ours = report["models"][key] | {"accuracy": 100 * report["models"][key]["accuracy"]}
    erratum = _("%(reason)s The paper's kappa does not follow from its accuracy.") % {"reason": reason}
    for measure, label, places, why in (
        ("nodes", _("Nodes"), 0, reason),
        ("rules", _("Rules"), 0, reason),
        ("build_seconds", _("Seconds to build"), 4, _("Timed on this computer, with a compiled engine.")),
        ("accuracy", _("Accuracy (%)"), 2, reason),
        ("kappa", _("Kappa"), 4, erratum),
    ):
        is_timed = measure == "build_seconds"
        yield Figure(f"{key}_{measure}", f"{name}: {label}", paper.get(measure), ours[measure], places, why, is_timed)


def _rules(title: str, rulebook: Rulebook) -> Listing:
    rules = sorted([rule.label, say(rule.describe())] for rule in rulebook.rules)
    return Listing(title, [_("Fault"), _("Conditions")], rules)


def _other_data() -> str:
    return _("Our readings are simulated, as the paper's are not public.")
