"""Why each node tests what it does: every candidate's scores, noted while the tree is grown a second time."""

import numpy as np
import pandas as pd

from mining.engine.trees.building import Builder, CriterionName
from mining.engine.trees.kernels.choosing import NOTED
from mining.engine.trees.kernels.growing import Scoresheet
from mining.engine.trees.kernels.layout import LEAF
from mining.engine.trees.kernels.walking import reachable
from mining.engine.trees.table import TrainingTable
from mining.engine.trees.tree import Tree, tidied


def node_scores(
    table: TrainingTable, criterion: CriterionName = "kc45", *, confidence: float | None = 0.25, min_cases: float = 2
) -> pd.DataFrame:
    """A row for each attribute that offered a test, at each node of the tree that `build` gives with these arguments.

    The figures are those on which the test was chosen. If pruning has since raised it in place of its parent,
    `rows` are fewer than now reach the node.
    """
    builder = Builder(table, criterion, None, confidence, min_cases)
    shape = builder.grow()
    # Pruning moves a test to another node but leaves it its children, so its first child tells where it was grown.
    grown_at = dict(zip(shape.first_child.tolist(), range(len(shape.first_child)), strict=True))
    nodes = builder.prune(shape)
    tree = Tree(table.attributes, table.classes, tidied(nodes))
    tests = np.flatnonzero(tree.nodes.attribute != LEAF)
    first_children = nodes.first_child[reachable(nodes.attribute, nodes.first_child, nodes.branches)][tests]

    sheet = Scoresheet(np.full(len(nodes.attribute), -1), np.zeros((len(tests), len(table.attributes), len(NOTED))))
    sheet.page[[grown_at[child] for child in first_children.tolist()]] = np.arange(len(tests))
    builder.grow(sheet)

    page, attribute = np.nonzero(sheet.notes[:, :, NOTED.index("rows")])
    noted = dict(zip(NOTED, sheet.notes[page, attribute].T, strict=True))
    coded, node = table.coded, tests[page]
    cuts = coded.values[coded.starts[attribute] + noted["cut"].astype(np.int64)]
    return pd.DataFrame(
        {
            "node": node,
            "path": pd.array([tree.rule(each).premise for each in node], "str"),
            "rows": noted["rows"],
            "attribute": pd.array([table.attributes[each].name for each in attribute], "str"),
            "threshold": np.where(coded.numeric[attribute], cuts, np.nan),
            "gain": noted["gain"] / noted["rows"],
            "split_information": noted["spread"] / noted["rows"],
            "ratio": noted["gain"] / noted["spread"],
            "W": noted["agreement"],
            "score": noted["score"],
            "competes": noted["competes"] > 0,
            "chosen": attribute == tree.nodes.attribute[node],
        }
    )
