from itertools import combinations
from xml.etree import ElementTree

import pandas as pd
import pytest

from mining.engine import C45Classifier
from mining.engine.trees import build, encode
from tests.mining.engine.trees.datasets import inspections

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def model():
    rope = pd.Categorical(["<断丝>\x01"] * 30 + ["完好"] * 36, ["完好", "<断丝>\x01", "扭结"])
    frame = pd.DataFrame({"钢丝绳": rope, "gap": [1, 2, 3] * 22})
    return C45Classifier().fit(frame, ["P2"] * 30 + ["P1", "合格", "P2"] * 12)


def test_a_tree_prints_a_line_for_each_branch_and_no_label_for_an_empty_leaf(model):
    assert str(model).splitlines() == [
        "钢丝绳 = 完好",
        "|   gap <= 1: P1 (12/12)",
        "|   1 < gap <= 2: 合格 (12/12)",
        "|   gap > 2: P2 (12/12)",
        "钢丝绳 = <断丝>\x01: P2 (30/30)",
        "钢丝绳 = 扭结: no training rows",
    ]


def test_the_rules_come_as_a_frame(model):
    rules = model.rules_frame()
    assert len(rules) == 4
    assert rules.iloc[1].tolist()[1:] == ["钢丝绳 = 完好 and 1 < gap <= 2", "合格", 12, 12, 1]
    assert model.apply(pd.DataFrame({"钢丝绳": ["完好"], "gap": 2})) == rules["leaf"][1]


def test_a_tree_of_one_leaf_prints_and_plots():
    tree = build(encode(pd.DataFrame({"x": [1, 1, 1]}), [*"aab"]))
    assert str(tree) == ElementTree.fromstring(tree.plot()).find(f"{SVG}text").text == "a (2/3)"


def test_the_picture_has_every_label_as_text(model, tmp_path):
    shown = model.plot(tmp_path / "tree.svg")._repr_svg_()
    assert (tmp_path / "tree.svg").read_text(encoding="utf-8") == shown
    texts = [each.text for each in ElementTree.fromstring(shown).iter(f"{SVG}text")]
    assert len(texts) == 2 * model.tree_.n_nodes - 1
    assert {"钢丝绳", "<断丝> ", "1 < gap <= 2", "合格 (12/12)"} <= set(texts)
    with pytest.raises(ValueError, match=r"\.svg"):
        model.plot(tmp_path / "tree.png")


def test_no_two_boxes_overlap_and_all_lie_in_the_picture():
    picture = ElementTree.fromstring(build(encode(*inspections(600, 0)[:2])).plot())
    rects = list(picture.iter(f"{SVG}rect"))[1:]
    boxes = [[float(each.get(name)) for name in ("x", "y", "width", "height")] for each in rects]
    assert len(boxes) > 20
    for (x, y, width, height), (other_x, other_y, other_width, _) in combinations(boxes, 2):
        assert abs(y - other_y) >= height or x + width <= other_x or other_x + other_width <= x
    assert max(x + width for x, _, width, _ in boxes) <= float(picture.get("width"))
    assert max(y + height for _, y, _, height in boxes) <= float(picture.get("height"))
