from datetime import date, timedelta

import numpy as np
import pytest

from benchmarks import measurements as simulated
from mining.fleet.decisions import retire_crane
from mining.wear.deriving import wear_json
from mining.wear.models import WearLine
from tests.mining.fleet.fleet import crane, days_ahead
from tests.mining.wear.measuring import lines, measure, monthly, value

pytestmark = pytest.mark.django_db
START = date(2024, 1, 1)
EVEN = (20, 19.9, 19.8, 19.7, 19.6, 19.5)


def month(number):
    return START + timedelta(days=30 * number)


def test_even_wear_reaches_the_limit_where_its_line_does():
    measure(*monthly(*EVEN), *monthly(100, 100.5, 101, 101.5, 102, 102.5, quantity="hook_opening", nominal=100))
    lines()
    assert [(each["item"], each["limit_date"]) for each in wear_json()] == [
        ("hook", str(month(10))),
        ("wire_rope", str(month(10))),
    ]
    assert all(month(5) < line.earliest < line.limit_date < line.latest for line in lines())


@pytest.mark.parametrize("is_stated", [True, False])
def test_the_line_starts_afresh_at_a_replacement(is_stated):
    new = [value(month(3), 20, is_replacement=is_stated), *monthly(*EVEN[1:], start=month(4))]
    measure(*monthly(19.6, 19.3, 19.05), *new)
    assert [(line.replaced_on, line.limit_date) for line in lines()] == [(month(3), month(13))]


@pytest.mark.parametrize("slip", [17.7, 21.7])
def test_one_slip_of_the_pen_is_no_replacement_and_moves_no_date(slip):
    measure(*monthly(20, 19.9, 19.8, slip, 19.6, 19.5))
    assert [(line.replaced_on, line.limit_date) for line in lines()] == [(None, month(10))]


def test_a_jump_towards_the_limit_is_no_replacement():
    measure(*monthly(20, 19.98, 19.96, 19.94, 19.25, 19.2))
    [line] = lines()
    assert line.replaced_on is None
    assert line.alert_on < month(9)


def test_a_part_that_is_replaced_every_other_year_is_seen_to_be():
    measure(*(value(date(2019 + year, 1, 1), 19.3 if year % 2 else 20) for year in range(6)))
    assert lines()[0].replaced_on == date(2023, 1, 1)


def test_no_date_is_given_without_wear_or_from_one_value():
    measure(*monthly(*[19.9, 19.95] * 9), value(START, 19.5, crane="C2"))
    assert [(line.outlook, line.limit_date, line.state) for line in lines()] == [
        ("steady", None, "within"),
        ("too_few", None, "within"),
    ]


def test_insulation_falls_by_factors():
    measure(*monthly(512, 256, 128, 64, 32, 16, quantity="insulation_resistance"))
    assert lines()[0].limit_date == month(9)


def test_near_the_limit_are_the_parts_in_service_that_may_soon_reach_it():
    recently = days_ahead(-150)
    wear = {
        "soon": (19.75, 19.65, 19.55, 19.45, 19.35, 19.25),
        "nearly": (19.05,) * 6,
        "slow": (20, 19.98, 19.96, 19.94, 19.92, 19.9),
        "over": (19.3, 19.2, 19.1, 19, 18.9, 18.8),
        "retired": (19.05,) * 6,
    }
    measure(*(each for code, numbers in wear.items() for each in monthly(*numbers, start=recently, crane=code)))
    lines()
    retire_crane(crane("retired"), days_ahead(0), None)
    assert [line.code for line in WearLine.objects.near_limit()] == ["nearly", "soon"]


def test_an_undated_value_over_its_limit_stands():
    measure(value(None, 18), *monthly(*EVEN))
    assert [(line.state, line.measured_on) for line in lines()] == [("over", None)]


@pytest.mark.parametrize("pattern", [(30, 6), (30, 12), (365, 4)])
@pytest.mark.parametrize("kind", ["Even", "Uneven", "Quickening"])
def test_the_interval_holds_simulated_wear_and_is_seldom_late(kind, pattern):
    wear = simulated.simulate(np.random.default_rng(5), pattern, simulated.WEARS[kind], 300)
    dated, held, sooner = simulated.coverage(*wear)
    assert dated > 0.75
    assert held > 0.93
    assert sooner < 0.025
