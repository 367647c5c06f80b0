"""Walks over a finished tree: tidying it, pruning it by cost, and sending readings down it."""

from typing import NamedTuple

import numpy as np

from mining.engine.kernels import kernel, loop
from mining.engine.trees.kernels.cases import copy, fill, heaviest, sum_and_most
from mining.engine.trees.kernels.layout import LEAF, TOLERANCE, Array

UNSEEN = -1.0  # the reading of a category that the tree does not know
MET_GAP, MET_UNSEEN = 1, 2


class Nodes(NamedTuple):
    """A tree, by node. Node 0 is the root, and a node's children lie side by side, after it."""

    attribute: Array  # LEAF at a leaf
    threshold: Array  # readings up to it take the first branch; NaN in a test of categories
    first_child: Array
    branches: Array
    counts: Array  # [node, class], the training weight


class Routes(NamedTuple):
    """The result of `route`, by row."""

    label: Array
    leaf: Array
    met: Array  # MET_GAP and MET_UNSEEN, as bits
    probabilities: Array  # [row, class]


@kernel
def reachable(attribute: Array, first_child: Array, branches: Array) -> Array:
    """The nodes still attached to the root, breadth first."""
    order = np.empty(len(attribute), np.int64)
    order[0], done, found = 0, 0, 1
    while done < found:
        node = order[done]
        done += 1
        if attribute[node] != LEAF:
            for branch in range(branches[node]):
                order[found] = first_child[node] + branch
                found += 1
    return order[:found]


@kernel
def prune_by_cost(nodes: Nodes, penalties: Array) -> tuple[Array, Array]:
    """For each penalty, the subtree that minimises errors + penalty x leaves: its attributes, and how many leaves."""
    n_nodes = len(nodes.attribute)
    attributes, n_leaves = np.empty((len(penalties), n_nodes), np.int64), np.empty(len(penalties), np.int64)
    costs, leaves = np.empty(n_nodes, np.float64), np.empty(n_nodes, np.int64)
    for turn in range(len(penalties)):
        for node in range(n_nodes - 1, -1, -1):
            size, most = sum_and_most(nodes.counts[node])
            attributes[turn, node], costs[node], leaves[node] = LEAF, size - most + penalties[turn], 1
            cost, below = 0.0, 0
            for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.branches[node]):
                cost += costs[child]
                below += leaves[child]
            if below and cost < costs[node] - TOLERANCE:
                attributes[turn, node], costs[node], leaves[node] = nodes.attribute[node], cost, below
        n_leaves[turn] = leaves[0]
    return attributes, n_leaves


@kernel
def classes_named(nodes: Nodes, attributes: Array) -> Array:
    """[subtree, class]: whether a leaf predicts the class, for subtrees as `prune_by_cost` gives them."""
    named = np.zeros((len(attributes), nodes.counts.shape[1]), np.bool_)
    for subtree in range(len(attributes)):
        for node in reachable(attributes[subtree], nodes.first_child, nodes.branches):
            label = heaviest(nodes.counts[node], 0.0)
            if attributes[subtree, node] == LEAF and nodes.counts[node, label] > 0:
                named[subtree, label] = True
    return named


class _Forecasts(NamedTuple):
    """Each node's prediction. An empty node predicts as its parent does."""

    probabilities: Array
    label: Array
    share: Array  # of its parent's weight


class _Blend(NamedTuple):
    """Room for one row that goes down several branches."""

    nodes: Array  # a stack
    weights: Array
    leaf: Array  # [class], the leaf that contributes most to it
    strength: Array


@kernel
def route(nodes: Nodes, readings: Array) -> Routes:
    """`readings[row, attribute]` is a number, a category's position, UNSEEN, or NaN for a gap."""
    (n_nodes, n_classes), n_rows = nodes.counts.shape, len(readings)
    forecasts = _Forecasts(
        np.empty((n_nodes, n_classes), np.float64), np.empty(n_nodes, np.int64), np.empty(n_nodes, np.float64)
    )
    blend = _Blend(
        np.empty(n_nodes, np.int64),
        np.empty(n_nodes, np.float64),
        np.empty(n_classes, np.int64),
        np.empty(n_classes, np.float64),
    )
    routes = Routes(
        np.empty(n_rows, np.int64),
        np.empty(n_rows, np.int64),
        np.empty(n_rows, np.uint8),
        np.empty((n_rows, n_classes), np.float64),
    )
    _forecast(nodes, forecasts)
    _route_rows(nodes, readings, forecasts, blend, routes)
    return routes


@loop
def _forecast(nodes: Nodes, forecasts: _Forecasts) -> None:
    for node in range(len(nodes.attribute)):
        size, _ = sum_and_most(nodes.counts[node])
        if size > 0:
            for label in range(nodes.counts.shape[1]):
                forecasts.probabilities[node, label] = nodes.counts[node, label] / size
        forecasts.label[node] = heaviest(forecasts.probabilities[node], 0.0)
        for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.branches[node]):
            copy(forecasts.probabilities[node], forecasts.probabilities[child])
            forecasts.share[child] = sum_and_most(nodes.counts[child])[0] / size if size > 0 else 0.0


@loop
def _descend(nodes: Nodes, readings: Array, row: int, node: int) -> int:
    """Follow the row to a leaf, or to a test that it cannot answer."""
    while nodes.attribute[node] != LEAF:
        reading, threshold = readings[row, nodes.attribute[node]], nodes.threshold[node]
        if threshold == threshold and reading == reading:
            node = nodes.first_child[node] + (reading > threshold)
        elif 0 <= reading < nodes.branches[node]:
            node = nodes.first_child[node] + int(reading)
        else:
            break
    return node


@loop
def _route_rows(nodes: Nodes, readings: Array, forecasts: _Forecasts, blend: _Blend, routes: Routes) -> None:
    for row in range(len(readings)):
        node = _descend(nodes, readings, row, 0)
        if nodes.attribute[node] == LEAF:
            routes.label[row], routes.leaf[row], routes.met[row] = forecasts.label[node], node, 0
            copy(forecasts.probabilities[node], routes.probabilities[row])
        else:
            routes.met[row] = _blend(nodes, readings, row, node, forecasts, blend, routes.probabilities[row])
            routes.label[row] = heaviest(routes.probabilities[row], 0.0)
            routes.leaf[row] = blend.leaf[routes.label[row]]


@loop
def _blend(
    nodes: Nodes, readings: Array, row: int, node: int, forecasts: _Forecasts, blend: _Blend, probabilities: Array
) -> int:
    """Mix the leaves that the row could reach, by their training weights. Returns what it met on the way."""
    fill(probabilities, 0.0)
    fill(blend.strength, -1.0)
    blend.nodes[0], blend.weights[0], height, met = node, 1.0, 1, 0
    while height:
        height -= 1
        node, weight = _descend(nodes, readings, row, blend.nodes[height]), blend.weights[height]
        if nodes.attribute[node] != LEAF:
            met |= MET_UNSEEN if readings[row, nodes.attribute[node]] == UNSEEN else MET_GAP
            for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.branches[node]):
                if forecasts.share[child] > 0:
                    blend.nodes[height], blend.weights[height] = child, weight * forecasts.share[child]
                    height += 1
            continue
        for label in range(len(probabilities)):
            vote = weight * forecasts.probabilities[node, label]
            probabilities[label] += vote
            strength = vote + (forecasts.label[node] == label)  # a leaf of that class outranks any other
            if strength > blend.strength[label]:
                blend.leaf[label], blend.strength[label] = node, strength
    return met
