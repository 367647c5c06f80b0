"""Storing a trained tree with its rules and its drawing, for inspections and for hoist brakes alike."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from django.db import transaction

from mining.trees.models import DecisionRule, TreeNode, TreeRun, mention

if TYPE_CHECKING:
    from mining.engine.trees import DrawnNode, Tree

BATCH_ROWS = 500

Counts = Mapping[int, Sequence[float]]


@transaction.atomic
def store_tree(
    tree: "Tree", *, fingerprint: str, leaf_counts: Counts | None = None, **fields: Any
) -> tuple[TreeRun, bool]:
    """The run with this fingerprint, and whether it is new. `fields` are `options`, `comparison`, `user` and so on.

    `leaf_counts` gives each leaf's cases by outcome, if not the tree's own, which share out the cases with gaps.
    """
    drawn = tree.drawing()
    if leaf_counts is None:
        leaf_counts = {node.node: node.class_counts for node in drawn if node.attribute is None}
    nodes = _nodes(tree, drawn, leaf_counts)
    rules = [_rule(tree, node) for node in nodes if node.attribute is None]
    figures = {"outcomes": list(map(str, tree.classes)), "cases": round(tree.sizes[0]), "rule_count": len(rules)}
    run, created = TreeRun.objects.get_or_create(
        fingerprint=fingerprint, defaults={"tree": tree.to_json(), **figures, **fields}
    )
    if created:
        rows: list[TreeNode | DecisionRule] = [*nodes, *rules]
        for row in rows:
            row.run = run
        TreeNode.objects.bulk_create(nodes, BATCH_ROWS)
        DecisionRule.objects.bulk_create(rules, BATCH_ROWS)
    return run, created


def _nodes(tree: "Tree", drawn: list["DrawnNode"], leaf_counts: Counts) -> list[TreeNode]:
    """The nodes that hold cases. Children come after their parent, so going backwards adds up each branch."""
    nothing = [0.0] * len(tree.classes)
    counts = {node.node: list(leaf_counts.get(node.node, nothing)) for node in drawn}
    leaves: Counter[int | None] = Counter()
    empty_branches: Counter[int | None] = Counter()
    last: dict[int | None, int] = {}
    nodes = []
    for position, node in reversed(list(enumerate(drawn))):
        own = counts[node.node]
        if not any(own):
            empty_branches[node.parent] += 1
            continue
        leaves[node.node] += node.attribute is None
        leaves[node.parent] += leaves[node.node]
        last.setdefault(node.parent, last.setdefault(node.node, position))
        if node.parent is not None:
            counts[node.parent] = [round(sum(pair), 6) for pair in zip(counts[node.parent], own, strict=True)]
        # Not always the tree's own label, which the cases with gaps can outvote.
        named = max((tree.classes.index(node.label), *range(len(own))), key=own.__getitem__)
        nodes.append(
            TreeNode(
                number=node.node,
                parent=node.parent,
                depth=node.depth,
                position=position,
                last=last[node.node],
                condition=_stored(node.condition) if node.condition else {},
                attribute=node.attribute,
                leaves=leaves[node.node],
                empty_branches=empty_branches[node.node],
                outcome=str(tree.classes[named]),
                cases=round(sum(own), 6),
                correct=own[named],
                outcome_counts=own,
            )
        )
    return nodes[::-1]


def _rule(tree: "Tree", leaf: TreeNode) -> DecisionRule:
    conditions = [_stored(condition) for condition in tree.rule(leaf.number).conditions]
    return DecisionRule(
        leaf=leaf.number,
        conditions=conditions,
        mentions="".join(mention(condition) for condition in conditions if "category" in condition),
        outcome=leaf.outcome,
        cases=leaf.cases,
        correct=leaf.correct,
        outcome_counts=leaf.outcome_counts,
    )


def _stored(condition: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(condition).items() if value is not None}
