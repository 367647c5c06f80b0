import pytest

from inspections.language.catalogue import shipped_catalogue
from inspections.language.measurements.quantities import (
    DOWN,
    UP,
    known_quantities,
    position_key,
    quantity_named,
    read_name,
)
from inspections.language.measurements.values import bound_of, read_value, read_values

KNOWN = known_quantities()


@pytest.mark.parametrize(
    ("text", "key", "unit", "position", "role"),
    [
        ("主钩钢丝绳实测直径/mm", "rope_diameter", "mm", "主钩", "value"),
        ("钢丝绳公称直径", "rope_diameter", "", "", "nominal"),
        ("鋼 絲 繩 直 徑（毫米）", "rope_diameter", "mm", "", "value"),
        ("钢丝绳直径 Rope diameter (cm)", "rope_diameter", "cm", "", "value"),
        ("Main hoist rope dia. (in)", "rope_diameter", "in", "Main hoist", "value"),
        ("rope_diameter_mm", "rope_diameter", "mm", "", "value"),
        ("Rope diameter A", "rope_diameter", "", "A", "value"),
        ("Rope diameter loss %", "rope_diameter_loss", "%", "", "value"),
        ("闸瓦磨损率", "brake_lining_loss", "", "", "value"),
        ("副钩开口度 cm", "hook_opening", "cm", "副钩", "value"),
        ("Hook opening limit (mm)", "hook_opening", "mm", "", "limit"),
        ("大车轮缘厚度", "wheel_flange", "", "大车", "value"),
        ("制动轮轮缘厚度", "brake_wheel_rim", "", "", "value"),
        ("接地电阻kΩ", "earth_resistance", "kΩ", "", "value"),
        ("重复接地电阻", "repeated_earth_resistance", "", "", "value"),
        ("No. of broken wires", "broken_wires", "", "", "value"),
    ],
)
def test_a_heading_gives_its_quantity_unit_position_and_role(text, key, unit, position, role):
    named = quantity_named(text)
    assert (named.quantity.key, named.unit, named.position, named.role) == (key, unit, position, role)


@pytest.mark.parametrize(
    "text",
    ["钢丝绳", "钢丝绳直径检测人", "闸瓦磨损量(mm)", "闸瓦厚度(%)", "滑轮轮缘厚度", "Brake lining wear (mm)", ""],
)
def test_a_heading_that_may_mean_something_else_names_no_quantity(text):
    assert quantity_named(text) is None


def test_each_quantity_is_known_by_its_own_names_and_has_an_item():
    for quantity in KNOWN.values():
        assert shipped_catalogue().find(quantity.item)
        for name in (quantity.name_zh, quantity.name_en):
            assert quantity_named(f"{name} ({quantity.unit})").quantity == quantity


def test_a_users_own_name_loses_its_unit_and_role():
    assert read_name("轨道间隙上限(mm)")[1:] == ("轨道间隙", "mm", "", "limit", UP)


def test_spellings_of_one_position_share_a_key_and_others_do_not():
    assert len({position_key(text) for text in ("主钩", "主起升", "Main hoist", "MAIN")}) == 1
    different = ("", "主钩", "副钩", "东侧A点", "东侧B点", "1#", "2#", "A", "东侧1", "东侧2")
    assert len(set(map(position_key, different))) == len(different)


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [
        ("rope_diameter", "Φ19.6", 19.6),
        ("rope_diameter", "１９．６ｍｍ", 19.6),
        ("rope_diameter", "1,96 cm", 19.6),
        ("rope_diameter", '3/4"', 19.05),
        ("rope_diameter", '11/16"', 17.4625),
        ("rope_diameter", "1¼ in", 31.75),
        ("rope_diameter", "19.6/19.4", 19.4),
        ("hook_opening", "101~103mm", 103),
        ("broken_wires", "3根", 3),
        ("broken_wires", "无", 0),
        ("earth_resistance", "0.2kΩ", 200),
        ("earth_resistance", "350 mΩ", 0.35),
        ("earth_resistance", "<1", 1),
        ("insulation_resistance", ">500MΩ", 500),
        ("insulation_resistance", "800千欧", 0.8),
        ("rope_diameter", "3/4", None),
        ("rope_diameter", "3%", None),
        ("rope_diameter", "12Ω", None),
        ("rope_diameter", "6×19", None),
        ("rope_diameter", "0", None),
        ("rope_diameter", "19,600", None),
        ("earth_resistance", ">2Ω", 2),
    ],
)
def test_a_cell_is_read_in_its_quantitys_own_unit_or_not_at_all(key, text, expected):
    assert read_value(text, KNOWN[key]) == expected


@pytest.mark.parametrize(
    ("text", "value", "sign"),
    [(">4Ω", 4, ">"), ("＜10", 10, "<"), ("不大于4", 4, "≤"), (">=4", 4, "≥"), ("1.2k", 1200, ""), ("OL", 1000, "∞")],
)
def test_a_bound_keeps_its_figure_and_its_sign(text, value, sign):
    assert (read_value(text, KNOWN["earth_resistance"]), bound_of(text)) == (value, sign)


def test_a_cells_own_unit_goes_before_its_headings():
    assert read_values(["1.96", "19.5mm"], KNOWN["rope_diameter"], "cm").values.tolist() == [19.6, 19.5]


def test_blank_unreadable_and_ambiguous_cells_are_told_apart():
    read = read_values(["/", "worn", "1,234"], None, "mm")
    assert (read.unreadable.tolist(), read.ambiguous.tolist()) == ([False, True, False], [False, False, True])


def test_a_limits_sign_says_which_way_is_worse():
    assert read_values(["≤4", "不小于4", "4"], None, role="limit").directions.tolist() == [UP, DOWN, 0]
