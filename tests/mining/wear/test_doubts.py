"""Values that are no evidence of a sound part."""

from datetime import date, timedelta

import pytest
from django.urls import reverse

from mining.wear.deriving import wear_json
from tests.inspections.uploads.pages import page_of, send, words_of
from tests.mining.fleet.fleet import open_items
from tests.mining.wear.measuring import limit_for_series, lines, measure, monthly, value
from tests.support import import_rows

pytestmark = pytest.mark.django_db


def ropes(day, *diameters):
    return [{"设备编号": "C1", "测量日期": day, "钢丝绳直径(mm)": each, "公称直径(mm)": 20} for each in diameters]


def judgement():
    [line] = lines()
    return line.doubt or line.state, len(open_items())


@pytest.mark.parametrize(
    ("numbers", "cell", "expected"),
    [
        ((14, 11), {"quantity": "broken_wires"}, ("healed", 1)),
        ((14, 11, 10), {"quantity": "broken_wires"}, ("healed", 1)),
        ((14, 11, 0), {"quantity": "broken_wires"}, ("within", 0)),
        ((22, 22.9), {"nominal": 24}, ("healed", 1)),
        ((22, 24.3), {"nominal": 24}, ("within", 0)),
        ((18.5, 24), {}, ("other_part", 1)),
        ((20, 18.8, 24), {"nominal": None}, ("other_part", 1)),
        ((5.5, 6.2), {"quantity": "brake_lining", "limit": 6}, ("healed", 1)),
        ((5.5, 12), {"quantity": "brake_lining", "limit": 6}, ("within", 0)),
        ((12, 0), {"quantity": "earth_resistance"}, ("zero", 1)),
        ((12, 3), {"quantity": "earth_resistance"}, ("within", 0)),
        ((0.4, 2), {"quantity": "insulation_resistance"}, ("within", 0)),
    ],
)
def test_wear_does_not_heal(numbers, cell, expected):
    measure(*monthly(*numbers, **cell))
    assert judgement() == expected


def test_of_two_ropes_with_no_position_the_sound_one_does_not_close_the_others_defect():
    import_rows(ropes("2024-01-01", 18.5, 19.9))
    import_rows(ropes("2024-02-01", 19.9), name="one.csv")
    assert judgement() == ("other_part", 1)
    import_rows(ropes("2024-03-01", 20.0, 19.8), name="both.csv")
    assert not open_items()


def test_another_persons_file_of_the_same_name_corrects_nothing(inspector, admin):
    import_rows(ropes("2024-01-01", 18.5), user=inspector)
    import_rows(ropes("2024-01-01", 19.9), user=admin)
    assert judgement() == ("over", 1)


def test_a_stated_replacement_lifts_the_doubt():
    measure(value("2024-01-01", 18.5), value("2024-02-01", 19.4, is_replacement=True))
    assert judgement() == ("within", 0)


def test_a_rope_of_another_size_closes_nothing_until_its_replacement_is_stated():
    measure(value("2024-01-01", 25, nominal=28))
    for day in ("2024-02-01", "2024-03-01"):
        measure(value(day, 16, nominal=16))
        assert judgement() == ("other_part", 1)
    measure(value("2024-04-01", 16, nominal=16, is_replacement=True))
    assert judgement() == ("within", 0)


def test_an_assumed_nominal_value_proves_nothing_but_still_gives_a_date(as_admin):
    rows = [{"设备编号": "C9", "测量日期": day, "钢丝绳直径": 22} for day in ("2024-01-01", "2024-02-01")]
    said = words_of(page_of(as_admin, send(as_admin, rows)))
    assert ("Every new measurement" in said, "2 measurements cannot be judged" in said) == (False, True)
    slow_wear = [round(22.1 - 0.025 * month, 3) for month in range(13)]
    measure(*monthly(*slow_wear, nominal=None, start=date.today() - timedelta(360)))
    [line] = lines()
    assert [(each["state"], bool(each["limit_date"])) for each in wear_json()] == [("unproven", True)]
    for address in (line.get_absolute_url(), reverse("wear:list") + "?show=unproven"):
        page = as_admin.get(address).text
        assert ("Within its limit" in page, "21.8 mm" in page) == (False, True)
    limit_for_series(nominal=24)
    assert judgement() == ("over", 1)


@pytest.mark.parametrize(
    ("quantity", "number", "typed", "expected"),
    [
        ("earth_resistance", 4, ">4 Ω", ("over", 1)),
        ("earth_resistance", 4, "≥4 Ω", ("bound", 0)),
        ("earth_resistance", 2, ">2 Ω", ("bound", 0)),
        ("earth_resistance", 10, "<10 Ω", ("bound", 0)),
        ("earth_resistance", 4, "≤4 Ω", ("within", 0)),
        ("insulation_resistance", 1, "<1 MΩ", ("over", 1)),
        ("insulation_resistance", 0.5, ">0.5 MΩ", ("bound", 0)),
        ("insulation_resistance", 500, ">500 MΩ", ("within", 0)),
        ("insulation_resistance", 1000, "∞ MΩ", ("within", 0)),
        ("broken_wires", 12, "<12", ("within", 0)),
        ("broken_wires", 12, "≤12", ("bound", 0)),
        ("broken_wires", 12, "≥12", ("over", 1)),
    ],
)
def test_a_bound_is_shown_as_typed_and_judged_by_all_that_it_allows(quantity, number, typed, expected):
    measure(value("2024-01-01", number, quantity, text=typed))
    assert judgement() == expected
    assert f"measured {typed}," in lines()[0].sentence


@pytest.mark.parametrize(
    ("bound", "number", "other", "expected"), [("<", 10, 5, ("over", 1)), (">", 2, 3, ("bound", 0))]
)
def test_the_days_worst_is_not_chosen_by_a_bounds_figure(bound, number, other, expected):
    day = "2024-01-01"
    measure(value(day, number, "earth_resistance", text=f"{bound}{number}"), value(day, other, "earth_resistance"))
    assert judgement() == expected
