from html.parser import HTMLParser

import pytest
from django.template.loader import render_to_string

from mining.trees import drawing as drawings
from mining.trees.drawing import drawing
from mining.trees.rules import rule_table
from mining.trees.vocabulary import Vocabulary
from tests.mining.trees.fleets import stored

pytestmark = pytest.mark.django_db


class Readings(Vocabulary):
    def name(self, column):
        return column.title()

    def unit(self, column):
        return "mm"


class Nesting(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.open = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag


@pytest.fixture
def grid():
    """A tree of 6 x 6 leaves."""
    cells = [(row, column) for row in "abcdef" for column in "uvwxyz" for _ in range(10)]
    return stored(
        {"row": [row for row, _ in cells], "column": [column for _, column in cells]}, list(map("".join, cells))
    )


def test_numeric_branches_and_rules_have_the_callers_names_and_units(rf):
    words = Readings(stored({"gap": [0.5] * 20 + [1.07] * 20 + [2.5] * 20}, ["F1"] * 20 + ["ok"] * 20 + ["F2"] * 20))
    boxes = drawing(rf.get("/"), words).boxes
    assert [box.answer or box.question for box in boxes] == ["Gap", "≤ 0.5 mm", "> 0.5 mm and ≤ 1.07 mm", "> 1.07 mm"]
    sentences = [row.sentence for row in rule_table(rf.get("/"), words).rows]
    assert "Of 20 cases with <strong>Gap ≤ 0.5 mm</strong>, 20 (100%) were “F1”, against 33% overall." in sentences


def test_an_empty_leaf_is_neither_drawn_nor_a_rule_and_a_tiny_one_names_no_outcome(rf):
    kinds = [("a", "x", "one")] * 20 + [("a", "y", "two")] * 3 + [("b", part, "three") for part in "xyz"] * 10
    first, second, labels = map(list, zip(*kinds, strict=True))
    run = stored({"first": first, "second": second}, labels)
    assert sorted(rule.cases for rule in run.rules.all()) == [3, 20, 30]
    html = render_to_string("trees/_drawing.html", {"drawing": drawing(rf.get("/"), Vocabulary(run))})
    assert "1 other answer has never occurred here" in html
    assert "Too few to go by" in html
    assert "<strong>one</strong>" in html
    assert "<strong>two</strong>" not in html


def test_a_large_tree_starts_folded_and_is_well_nested(rf, grid):
    drawn = drawing(rf.get("/"), Vocabulary(grid))
    assert [box.is_open for box in drawn.boxes if box.has_children] == [True] + [False] * 6
    assert not Nesting(render_to_string("trees/_drawing.html", {"drawing": drawn})).open


@pytest.mark.parametrize("room", [3, 6, 15, 400])
def test_every_leaf_is_reached_once_however_little_is_drawn_at_a_time(rf, grid, monkeypatch, room):
    monkeypatch.setattr(drawings, "MOST_NODES", room)
    leaves, waiting = [], [""]
    while waiting:
        branch = waiting.pop()
        drawn = drawing(rf.get("/", {"branch": branch}), Vocabulary(grid))
        assert len(drawn.boxes) <= max(room, 6) + 1
        assert len(drawn.above) == bool(branch)
        leaves += [box.node.number for box in drawn.boxes if not box.question]
        waiting += [box.node.number for box in drawn.boxes if box.question and not box.has_children]
    assert sorted(leaves) == sorted(grid.rules.values_list("leaf", flat=True))
    assert len(leaves) == 36
