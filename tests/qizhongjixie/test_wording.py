import pytest

from qizhongjixie.wording import percent


@pytest.mark.parametrize(
    ("share", "places", "text"),
    [(0, 0, "0%"), (0.001, 0, "<1%"), (0.8125, 0, "81%"), (0.996, 0, ">99%"), (1, 0, "100%"), (0.9996, 1, ">99.9%")],
)
def test_rounding_never_turns_some_into_none_or_all(share, places, text):
    assert percent(share, places) == text
