"""The crane paper's steps on a simulated fleet, once with its settings and once with the site's defaults.

It stores what it imports, so only `scratch_site` calls it.
"""

from collections.abc import Callable
from typing import Any

import pandas as pd
from django.core.files.base import ContentFile
from django.utils.translation import gettext as _

from inspections.language.attributes import ATTRIBUTE_NAMES, ATTRIBUTES
from inspections.uploads.importing import import_files
from mining.associations.models.rules import STANDING_NAMES
from mining.associations.service import mine, site_thresholds
from mining.demo.fleet import simulate_fleet
from mining.demo.layouts import checklist
from mining.engine import derive_rules, fp_growth
from mining.engine.trust.outcomes import Standing
from mining.papers.figures import Figure, Listing, Section
from mining.preprocessing.models import Dataset
from mining.preprocessing.options import Level, Missing, Options, Verdicts
from mining.preprocessing.service import preprocess
from mining.preprocessing.steps import Step
from mining.trees.models import Algorithm, TreeRun
from mining.trees.rules import premise
from mining.trees.service import train
from mining.trees.verdict_words import VerdictVocabulary
from qizhongjixie.pages.numbers import count, percent
from qizhongjixie.translations import say

TITLE = "Research on optimization of crane fault predictive control system based on data mining"
CRANES, SEED = 400, 0
TYPED_TWICE = 20
ROWS_SHOWN = 5
# The merged pair is the paper's own example. It names no harmless finding, so that choice is ours.
AS_IN_THE_PAPER = Options(
    merged_items=[["long_travel_limit", "long_travel_brake"]],
    ignored_items=["use_records"],
    missing=Missing.FILL.value,
    verdicts=Verdicts.P1_P2.value,
)


def sections() -> list[Section]:
    sheet = checklist(simulate_fleet(CRANES, SEED))
    sheet = pd.concat([sheet, sheet.head(TYPED_TWICE)])
    import_files([ContentFile(sheet.to_csv(index=False).encode(), name="simulated.csv")])
    paper, ours = preprocess(AS_IN_THE_PAPER), preprocess(Options())
    return [preprocessing(paper, ours, len(sheet)), association_rules(paper, ours), tree(paper, ours)]


def preprocessing(paper: Dataset, ours: Dataset, rows: int) -> Section:
    def both(key: str, name: str, of: Callable[[Dataset], int], reason: str = "") -> Figure:
        return Figure(key, name, of(paper), of(ours), 0, reason)

    def step(step: Step, reason: str = "") -> Figure:
        return both(step.value, step.label, lambda dataset: dataset.steps.get(step, 0), reason)

    def defective(key: str) -> Figure:
        name = _("With a defect: %(attribute)s") % {"attribute": say(ATTRIBUTE_NAMES[key])}
        return both(key, name, lambda dataset: dataset.defective[key], unchanged)

    unchanged = _("By default no finding is ignored or merged: that is for an inspector to decide.")
    figures = [
        step(Step.DUPLICATES),
        step(Step.IGNORED, unchanged),
        step(Step.MERGED, unchanged),
        step(Step.FILLED, _("By default what was not tested stays unknown.")),
        both("boolean_rows", _("Rows of the boolean table (ycl_data)"), lambda dataset: dataset.inspections),
        *map(defective, ATTRIBUTES),
        both(
            "categorical_rows",
            _("Rows of the categorical table (ycljc_data)"),
            lambda dataset: dataset.classified,
            _("The paper keeps only the verdicts P1 and P2, and we keep all."),
        ),
    ]
    note = _(
        "The paper is “%(title)s”. We have no figures from it, so both columns are computed, from %(rows)s rows about "
        "%(cranes)s cranes. Its method here merges the long travel's limiter and brake, and ignores records of use."
    ) % {"title": TITLE, "rows": count(rows), "cranes": count(ours.equipment)}
    title = _("Crane paper: preprocessing")
    return Section("crane_preprocessing", title, note, figures, [_first_rows(paper)], published=False)


def association_rules(paper: Dataset, ours: Dataset) -> Section:
    support, confidence = site_thresholds()
    itemsets = fp_growth(paper.tables().boolean(Level.ATTRIBUTE), support, item_names=ATTRIBUTES)
    found = len(derive_rules(itemsets, confidence))
    run = mine(ours, level=Level.ATTRIBUTE, min_support=support, min_confidence=confidence)
    figures = [
        Figure("itemsets", _("Frequent itemsets"), len(itemsets), run.itemsets, 0, _("The boolean tables differ.")),
        Figure(
            "rules",
            _("Rules that reach both thresholds"),
            found,
            run.rule_count,
            reason=_("The boolean tables differ, and we keep only rules with one consequent."),
        ),
        Figure(
            "shown",
            _("Rules put forward"),
            found,
            run.standings.get(Standing.TRUSTED, 0),
            reason=_("The paper lists every rule. We put first those that pass the tests of trust."),
        ),
    ]
    rows = [
        [
            " + ".join(item.name for item in rule.antecedent_items),
            rule.consequent_item.name,
            *(percent(rule.support, 1), percent(rule.confidence, 1), str(STANDING_NAMES[rule.standing])),
        ]
        for rule in run.rules.all()
    ]
    headings = [_("If"), _("Then"), _("Support"), _("Confidence"), _("Standing")]
    note = _("At a support of %(support)s and a confidence of %(confidence)s.") % {
        "support": percent(support),
        "confidence": percent(confidence),
    }
    listing = Listing(_("Our rules (gz_data)"), headings, rows)
    return Section("crane_rules", _("Crane paper: FP-growth and rules"), note, figures, [listing], published=False)


def tree(paper: Dataset, ours: Dataset) -> Section:
    runs = train(paper, level=Level.ATTRIBUTE, algorithm=Algorithm.C45), train(ours, level=Level.ATTRIBUTE)
    of_paper, of_ours = map(_tree_figures, runs)
    reason = _("The paper's C4.5 tells P1 from P2. Our default is the tuned tree, of all verdicts.")
    figures = [
        Figure(key, name, of_paper[key], of_ours[key], places, reason)
        for key, name, places in (
            ("classes", _("Verdicts"), 0),
            ("nodes", _("Nodes"), 0),
            ("rules", _("Rules"), 0),
            ("accuracy", _("Accuracy (%)"), 1),
            ("baseline", _("Always naming the commonest verdict (%)"), 1),
        )
    ]
    words = VerdictVocabulary(runs[0])
    rows = [
        [rule.outcome, f"{count(rule.correct)} / {count(rule.cases)}", premise(rule.conditions, words)]
        for rule in runs[0].rules.order_by("-cases", "leaf")
    ]
    listing = Listing(
        _("The rules of the paper's tree (gzjcs_data)"), [_("Verdict"), _("Inspections"), _("Conditions")], rows
    )
    note = _("P1 is “Rectify by a deadline”, and P2 “Rectify, then re-inspect”. Accuracy is on held-out cranes.")
    return Section("crane_tree", _("Crane paper: the tree and its rules"), note, figures, [listing], published=False)


def _tree_figures(run: TreeRun) -> dict[str, Any]:
    report: Any = run.comparison
    model = report["models"][run.algorithm]
    shares = {"accuracy": 100 * model["accuracy"], "baseline": 100 * report["baseline"]["accuracy"]}
    return model | shares | {"classes": len(run.outcomes)}


def _first_rows(dataset: Dataset) -> Listing:
    """The first inspections that are in both tables."""
    tables = dataset.tables()
    names = {item.key: item.name for item in tables.items}
    found, faults, verdicts = tables.boolean(Level.ATTRIBUTE), tables.categorical().to_numpy(), tables.text("verdict")
    rows = [
        [
            " ".join(str(int(bit)) for bit in found[row]),
            verdicts[row],
            "; ".join(names[fault] for fault in faults[row] if fault in names),
        ]
        for row in tables.classified.nonzero()[0][:ROWS_SHOWN]
    ]
    headings = [_("The ten attributes"), _("Verdict"), _("Fault values")]
    return Listing(_("The first rows of the paper's two tables"), headings, rows)
