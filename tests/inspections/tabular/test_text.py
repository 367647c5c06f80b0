import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspections.keys import key_of
from inspections.tabular.text import all_spaceless, alphanumeric, bare_word, caseless, half_width, simplified, spaceless

TYPED = " ※Ｍain-hoist 鋼絲繩　Straße’s ㎜. "


@pytest.mark.parametrize(
    ("form", "text", "expected"),
    [
        (half_width, TYPED, " ※Main-hoist 鋼絲繩 Straße’s mm. "),
        (caseless, TYPED, "※main-hoist 鋼絲繩 strasse’s mm."),
        (spaceless, TYPED, "※main-hoist鋼絲繩strasse’smm."),
        (alphanumeric, TYPED, "mainhoist鋼絲繩strassesmm"),
        (simplified, TYPED, " ※main-hoist 钢丝绳 straße's ㎜. "),
        (bare_word, TYPED, "mainhoist钢丝绳strasse'smm"),
        (bare_word, "（合格）", "合格"),
        (bare_word, "N/A", "n/a"),
        (bare_word, "*.", "."),
    ],
)
def test_the_forms_that_stored_keys_are_made_from_stay_as_they_are(form, text, expected):
    assert form(text) == expected


def test_a_cranes_key_is_the_one_that_sites_have_stored():
    assert key_of("equipment_code", spaceless("ＱＺ 001")) == -4065826976775400378


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text() | st.sampled_from(["", " ", "\0", "\u0301a", "Σ", "ＱＺ 1"])))
def test_many_texts_at_once_come_out_as_each_does_alone(texts):
    assert all_spaceless(texts) == [spaceless(text) for text in texts]
