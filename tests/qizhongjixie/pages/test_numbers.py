from decimal import ROUND_HALF_UP, Decimal

import pytest

from qizhongjixie.pages.numbers import count, percent


@pytest.mark.parametrize(
    ("share", "places", "text"),
    [(0, 0, "0%"), (0.001, 0, "<1%"), (0.8125, 0, "81%"), (0.996, 0, ">99%"), (1, 0, "100%"), (0.9996, 1, ">99.9%")],
)
def test_rounding_never_turns_some_into_none_or_all(share, places, text):
    assert percent(share, places) == text


def test_halves_round_up_as_in_a_spreadsheet():
    for whole in range(2, 201):
        for part in range(2, whole - 1):
            exact = Decimal(100 * part) / whole
            for places in (0, 1):
                assert percent(part / whole, places) == f"{exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP)}%"
    assert (count(2.5), count(10**12)) == ("3", "1,000,000,000,000")
