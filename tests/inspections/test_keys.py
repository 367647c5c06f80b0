from hypothesis import given, settings
from hypothesis import strategies as st

from inspections.keys import all_folded, folded


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text() | st.sampled_from(["", " ", "\0", "\u0301a", "Σ", "ＱＺ 1"])))
def test_folding_many_at_once_is_folding_each(texts):
    assert all_folded(texts) == [folded(text) for text in texts]
