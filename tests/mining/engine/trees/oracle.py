"""C4.5 and K_C4.5, written to be obvious. A case is (values, label, weight); a value is None for a gap."""

import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import NormalDist

import pandas as pd

TINY = 1e-6


@dataclass
class Node:
    counts: list
    attribute: int | None = None
    threshold: float | None = None
    children: list = field(default_factory=list)
    scores: dict = field(default_factory=dict)  # by attribute, when its test was chosen


def entropy(counts):
    return sum(count * math.log2(sum(counts) / count) for count in counts if count > 0)


def first_order(counts):
    return sum(count * (sum(counts) - count) / sum(counts) for count in counts if count > 0)


def weight_of(cases):
    return sum(weight for _, _, weight in cases)


def errors_of(counts):
    return sum(counts) - max(counts)


class Oracle:
    """For frames of floats and categoricals, and labels numbered from 0."""

    def __init__(self, frame, labels, criterion, confidence=0.25, min_cases=2):
        self.categories = [list(c.cat.categories) if c.dtype == "category" else None for _, c in frame.items()]
        self.cases = [(values, label, 1.0) for values, label in zip(self.rows_of(frame), labels, strict=True)]
        self.n_classes, self.confidence, self.min_cases = max(labels) + 1, confidence, min_cases
        self.impurity = entropy if criterion == "c45" else first_order
        self.root = self.grow(self.cases)
        self.collapse(self.root)
        if confidence:
            self.prune(self.root, self.cases)

    @staticmethod
    def rows_of(frame):
        return [[None if pd.isna(value) else value for value in row] for row in frame.itertuples(index=False)]

    def count(self, cases):
        return [weight_of(case for case in cases if case[1] == label) for label in range(self.n_classes)]

    def branch(self, values, attribute, threshold):
        if values[attribute] is None:
            return None
        if threshold is None:
            return self.categories[attribute].index(values[attribute])
        return int(values[attribute] > threshold)

    def parts(self, cases, attribute, threshold):
        """The cases that have a value, by branch."""
        width = len(self.categories[attribute]) if threshold is None else 2
        return [[case for case in cases if self.branch(case[0], attribute, threshold) == b] for b in range(width)]

    def send(self, cases, node):
        parts = self.parts(cases, node.attribute, node.threshold)
        sizes = [weight_of(part) for part in parts] if any(parts) else [1] * len(parts)
        gaps = [case for case in cases if case[0][node.attribute] is None]
        return [
            part + [(values, label, weight * size / sum(sizes)) for values, label, weight in gaps if size]
            for part, size in zip(parts, sizes, strict=True)
        ]

    def gain(self, parts, impurity):
        known = [case for part in parts for case in part]
        return impurity(self.count(known)) - sum(impurity(self.count(part)) for part in parts)

    def offer(self, cases, attribute):
        """(gain, threshold) of the attribute's best test, or None."""
        if self.categories[attribute] is not None:
            parts = self.parts(cases, attribute, None)
            enough = sum(weight_of(part) >= self.min_cases - TINY for part in parts) >= 2
            return (self.gain(parts, self.impurity), None) if enough else None
        known = [case for case in cases if case[0][attribute] is not None]
        least = max(min(0.1 * weight_of(known) / self.n_classes, 25), self.min_cases) - TINY
        middles = [(low + high) / 2 for low, high in pairwise(sorted({case[0][attribute] for case in known}))]
        cuts = [cut for cut in middles if min(map(weight_of, self.parts(known, attribute, cut))) >= least]
        best, best_gain, margin = None, 0, TINY * weight_of(cases)
        for cut in cuts:
            if (gain := self.gain(self.parts(known, attribute, cut), self.impurity)) > best_gain + margin:
                best, best_gain = cut, gain
        if best is None:
            return None
        information = self.gain(self.parts(known, attribute, best), entropy)
        if information - math.log2(len(cuts)) <= margin:
            return None
        seen = [values[attribute] for values, _, _ in self.cases if values[attribute] is not None]
        return best_gain * (1 - math.log2(len(cuts)) / information), max(value for value in seen if value <= best)

    def concordance(self, cases, offers):
        """The paper's formulas 7 and 8, with each case counted by its weight."""
        counts, total = self.count(cases), weight_of(cases)
        reference = next(label for label, count in enumerate(counts) if count > max(counts) - TINY)
        rank_sums, ties = [0] * len(cases), 0
        for attribute, (_, threshold) in offers.items():
            branches = [self.branch(values, attribute, threshold) for values, _, _ in cases]
            held, groups = Counter(), Counter()
            for branch, (_, label, weight) in zip(branches, cases, strict=True):
                held[branch] += weight * (label == reference)
            grades = [round(held[branch], 6) for branch in branches]
            for grade, (_, _, weight) in zip(grades, cases, strict=True):
                groups[grade] += weight
            for index, grade in enumerate(grades):
                rank_sums[index] += (
                    sum(size for other, size in groups.items() if other > grade) + (groups[grade] + 1) / 2
                )
            ties += sum(size**3 - size for size in groups.values()) / 12
        weighted = [(rank, case[2]) for rank, case in zip(rank_sums, cases, strict=True)]
        above = sum(w * rank**2 for rank, w in weighted) - sum(w * rank for rank, w in weighted) ** 2 / total
        below = len(offers) ** 2 * (total**3 - total) / 12 - len(offers) * ties
        return above / below if below > TINY else 1

    def choose(self, cases, scores):
        offers = {a: offer for a in range(len(self.categories)) if (offer := self.offer(cases, a))}
        usual = [values is None or len(values) < 0.3 * len(self.cases) for values in self.categories]
        gains = [gain for attribute, (gain, _) in offers.items() if usual[attribute] or not any(usual)]
        if not gains:
            return None, None
        total, plain = weight_of(cases), self.impurity is entropy
        least = max(sum(gains) / len(gains) - total * (1e-3 if plain else TINY), TINY)
        agreement = 1 if plain else self.concordance(cases, offers)
        best, best_score = (None, None), 0
        for attribute, (gain, threshold) in offers.items():
            parts = self.parts(cases, attribute, threshold)
            sizes = [weight_of(part) for part in parts]
            before = self.impurity(self.count([case for part in parts for case in part]))
            spread = self.impurity([*sizes, total - sum(sizes)])
            score = (before - agreement * (before - gain)) / spread
            scores[attribute] = {
                **{"rows": total, "threshold": math.nan if threshold is None else threshold, "gain": gain / total},
                **{"split_information": spread / total, "ratio": gain / spread, "W": agreement, "score": score},
                "competes": bool(gain >= least),
            }
            if gain >= least and score > best_score + TINY:
                best, best_score = (attribute, threshold), score
        return best

    def grow(self, cases):
        node = Node(self.count(cases))
        if sum(node.counts) >= 2 * self.min_cases - TINY and errors_of(node.counts) > TINY:
            node.attribute, node.threshold = self.choose(cases, node.scores)
        if node.attribute is not None:
            node.children = [self.grow(part) for part in self.send(cases, node)]
        return node

    def leaves(self, node):
        return [leaf for child in node.children for leaf in self.leaves(child)] or [node]

    def collapse(self, node):
        if sum(errors_of(leaf.counts) for leaf in self.leaves(node)) >= errors_of(node.counts) - 1e-3:
            node.children = []
        for child in node.children:
            self.collapse(child)

    def added_errors(self, size, errors):
        if errors < 1:
            base = size * (1 - self.confidence ** (1 / size))
            return base + errors * (self.added_errors(size, 1) - base)
        if errors + 0.5 >= size:
            return max(size - errors, 0)
        z, rate = NormalDist().inv_cdf(1 - self.confidence), (errors + 0.5) / size
        spread = z * math.sqrt(rate * (1 - rate) / size + z**2 / (4 * size**2))
        return size * (rate + z**2 / (2 * size) + spread) / (1 + z**2 / size) - errors

    def expected_errors(self, node, cases):
        if node.children:
            return sum(map(self.expected_errors, node.children, self.send(cases, node)))
        size, errors = weight_of(cases), errors_of(self.count(cases))
        return errors + self.added_errors(size, errors) if size >= TINY else 0

    def prune(self, node, cases):
        node.counts = self.count(cases)
        if not node.children:
            return
        for child, part in zip(node.children, self.send(cases, node), strict=True):
            self.prune(child, part)
        largest = max(reversed(node.children), key=lambda child: round(sum(child.counts), 6))
        as_leaf, as_tree, as_branch = (self.expected_errors(each, cases) for each in (Node([]), node, largest))
        if as_leaf <= min(as_tree, as_branch) + 0.1 + TINY:
            node.children = []
        elif as_branch <= as_tree + 0.1 + TINY:
            node.attribute, node.threshold, node.children = largest.attribute, largest.threshold, largest.children
            node.scores = largest.scores
            self.prune(node, cases)

    def breadth_first(self):
        nodes = [self.root]
        for node in nodes:
            nodes.extend(node.children)
        return nodes

    def probabilities(self, values, node=None):
        node = node or self.root
        own = [count / sum(node.counts) for count in node.counts]
        if not node.children:
            return own
        branch = self.branch(values, node.attribute, node.threshold)
        if branch is not None:
            child = node.children[branch]
            return self.probabilities(values, child) if sum(child.counts) else own
        mixed = [
            (sum(c.counts) / sum(node.counts), self.probabilities(values, c)) for c in node.children if any(c.counts)
        ]
        return [sum(share * shares[label] for share, shares in mixed) for label in range(self.n_classes)]
