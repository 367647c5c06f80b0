"""Training a tree of verdicts on a dataset."""

from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.utils import timezone

from inspections.items import OWN_PREFIX
from mining.fingerprints import fingerprint_of
from mining.preprocessing.models import Dataset
from mining.preprocessing.options import Level
from mining.trees.hazards import mildly_judged_hazards
from mining.trees.models import METHOD, SEED, Algorithm, TreeRun
from mining.trees.records import leaf_counts, store_records
from mining.trees.storing import store_tree
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.models import DELETED
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Message, Refusal

if TYPE_CHECKING:
    from mining.preprocessing.tables import Tables
    from mining.trees.cases import Cases

# Parallel folds each take about 25 bytes a row, which their threads do not release.
MOST_ROWS_SIDE_BY_SIDE = 2_000_000


class NoVerdicts(Refusal):
    """The dataset has nothing for a tree to learn."""

    def __init__(self) -> None:
        super().__init__(
            Message(
                "No inspection in this dataset's categorical table has a verdict, so no tree can be trained. "
                "Upload records with a verdict column, or preprocess with all verdicts."
            )
        )


def train(
    dataset: Dataset,
    *,
    level: str | None = None,
    algorithm: str = Algorithm.TUNED,
    user: User | None = None,
    progress: Progress = SILENT,
) -> TreeRun:
    """The level is by default the dataset's natural one."""
    options = {"level": Level(level or dataset.natural_level).value, "algorithm": Algorithm(algorithm).value}
    fingerprint = fingerprint_of(dataset.fingerprint, options, SEED, METHOD)
    same = TreeRun.objects.filter(fingerprint=fingerprint)
    same.update(used_at=timezone.now())
    if existing := same.first():
        return existing

    progress.part(0, 0.05, Message("Reading the tables"))
    tables = dataset.tables()
    cases, hazards = _cases(tables, options["level"]), mildly_judged_hazards(tables)
    del tables  # training needs their room
    validating = progress.part(0.05, 0.9, Message("Training the trees, and testing them on other cranes"))
    comparison = cases.study().run(validating, side_by_side=len(cases.verdicts) <= MOST_ROWS_SIDE_BY_SIDE)
    tree = comparison.models[options["algorithm"]].tree

    progress.part(0.9, 1, Message("Storing the rules"))
    groups = list(cases.groups(tree))
    counts = leaf_counts(groups, len(tree.classes))
    inputs = cases.inputs([tree.rule(leaf) for leaf in counts])
    fields = {"dataset": dataset, "options": options, "seed": SEED, "user": user, "inputs": inputs}
    with progress.publishing():
        # Whoever deletes the dataset takes the same lock.
        if not Dataset.objects.select_for_update().filter(pk=dataset.pk).exists():
            raise Refusal(DELETED)
        run, created = store_tree(
            tree, fingerprint=fingerprint, leaf_counts=counts, comparison=comparison.report, **fields
        )
        if created:
            store_records(run, groups, hazards)
            audit.record(user, "tree.train", Message("Trained decision tree %(number)s", number=run.pk), after=options)
    return run


@transaction.atomic
def delete_run(run: TreeRun, user: User | None) -> None:
    summary = Message("Deleted decision tree %(number)s", number=run.pk)
    audit.record(user, "tree.delete", summary, before=run.options | {"dataset": run.dataset_id})
    run.delete()


def rules_as_json(run: TreeRun) -> list[dict[str, Any]]:
    """Every rule, the largest first. An item that the catalogue lacks is given by its name, not its key."""
    own_names = {key: item.plain_key for key, item in run.items.items() if key.startswith(OWN_PREFIX)}
    return [
        {
            "conditions": [
                {
                    "attribute": own_names.get(condition["attribute"], condition["attribute"]),
                    "value": own_names.get(condition["category"], condition["category"]),
                }
                for condition in rule.conditions
            ],
            "verdict": rule.outcome,
            "count": round(rule.cases),
            "correct": round(rule.correct),
            "confidence": rule.confidence,
            "verdicts": {name: round(n) for name, n in zip(run.outcomes, rule.outcome_counts, strict=True) if n},
            "too_few_cases": rule.is_thin,
        }
        for rule in run.rules.order_by("-cases", "leaf")
    ]


def _cases(tables: "Tables", level: str) -> "Cases":
    from mining.trees.cases import cases_of

    cases = cases_of(tables, level)
    if not len(cases.verdicts):
        raise NoVerdicts
    return cases
