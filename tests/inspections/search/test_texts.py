import random

import pytest

from inspections.search.texts import Texts


@pytest.mark.parametrize("seed", range(20))
def test_it_finds_what_python_finds(seed):
    chance = random.Random(seed)

    def some(longest):
        return "".join(chance.choices("ab0%_起重赴𠀀", k=chance.randint(0, longest)))

    written = [some(chance.choice([3, 40])) for _ in range(seed * 5)]
    made, places = Texts.of(written)
    texts = Texts.from_arrays(made.to_arrays())
    assert [texts[place] for place in places] == written
    for wanted in [*(some(4) for _ in range(30)), *written[:10], "a" * 200]:
        assert texts.containing(wanted)[places].tolist() == [wanted in text for text in written]
        assert texts.among([wanted, "ab"])[places].tolist() == [text in (wanted, "ab") for text in written]
