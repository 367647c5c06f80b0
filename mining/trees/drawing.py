"""A stored tree, laid out for templates/trees/_drawing.html."""

from collections import defaultdict
from dataclasses import dataclass

from django.http import Http404, HttpRequest

from mining.trees.models import TreeNode
from mining.trees.vocabulary import Outcome, Share, Vocabulary

# A larger tree is drawn from the top, with links to the branches that did not fit.
MOST_NODES = 400
MOST_LEVELS = 100  # browsers nest elements only so deep
MOST_LEAVES_UNFOLDED = 30


@dataclass(frozen=True)
class Box:
    """A node. Boxes are a flat list, as a template that included itself would overflow the stack on a deep tree."""

    node: TreeNode
    answer: str
    question: str
    outcome: Outcome
    shares: list[Share]
    counted: str
    url: str
    is_trunk: bool
    is_open: bool
    has_children: bool
    # The branches that end with this box, innermost first.
    closes: list[TreeNode]


@dataclass(frozen=True)
class Drawing:
    boxes: list[Box]
    legend: list[Outcome]
    # The questions and answers that lead to a branch that is drawn alone.
    above: list[tuple[str, str]]


def drawing(request: HttpRequest, vocabulary: Vocabulary) -> Drawing:
    """The whole tree, or the branch that `?branch=` names."""
    nodes, wanted = vocabulary.run.nodes, request.GET.get("branch", "")
    if not (wanted.isdecimal() and len(wanted) < 10):
        top = nodes.filter(depth=0).first()
    elif not (top := nodes.filter(number=wanted).first()):
        raise Http404
    if top is None:
        return Drawing([], [], [])
    ancestors = nodes.filter(position__lte=top.position, last__gte=top.position, depth__gt=0).order_by("depth")
    conditions = ancestors.values_list("condition", flat=True) if top.depth else ()
    above = [(vocabulary.name(condition["attribute"]), vocabulary.answer(condition)) for condition in conditions]
    return Drawing(_boxes(top, _children_below(top, vocabulary), vocabulary), [*vocabulary.outcomes.values()], above)


def _children_below(top: TreeNode, vocabulary: Vocabulary) -> dict[int | None, list[TreeNode]]:
    """Level by level, as far as there is room. A node has all its children or none."""
    below = vocabulary.run.nodes.filter(position__gt=top.position, position__lte=top.last)
    nodes = list(below.filter(depth__lte=top.depth + MOST_LEVELS).order_by("depth", "position")[: MOST_NODES + 1])
    if len(nodes) > MOST_NODES:
        nodes = [node for node in nodes if node.parent != nodes[-1].parent] or list(below.filter(parent=top.number))
    children = defaultdict(list)
    for node in nodes:
        children[node.parent].append(node)
    for siblings in children.values():
        if "category" in siblings[0].condition:
            siblings.sort(key=lambda node: (vocabulary.is_ordinary(node.condition), -node.cases))
    return children


def _boxes(top: TreeNode, children: dict[int | None, list[TreeNode]], vocabulary: Vocabulary) -> list[Box]:
    boxes: list[Box] = []

    def add(node: TreeNode) -> None:
        is_trunk = node is top or vocabulary.is_ordinary(node.condition)
        boxes.append(
            Box(
                node=node,
                answer="" if node is top else vocabulary.answer(node.condition),
                question="" if node.attribute is None else vocabulary.name(node.attribute),
                outcome=vocabulary.outcomes[node.outcome],
                shares=vocabulary.shares(node.outcome_counts),
                counted=vocabulary.counted(node.cases),
                url=vocabulary.leaf_url(node.number) if node.attribute is None else "",
                is_trunk=is_trunk,
                is_open=is_trunk or top.leaves <= MOST_LEAVES_UNFOLDED,
                has_children=node.number in children,
                closes=[],
            )
        )
        if node.number in children:
            for child in children[node.number]:
                add(child)
            boxes[-1].closes.append(node)

    add(top)
    return boxes
