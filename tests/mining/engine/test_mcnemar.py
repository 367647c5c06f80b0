from itertools import product

import numpy as np
import pytest
from mlxtend.evaluate import mcnemar

from mining.engine.mcnemar import mcnemar_p

LARGE = [(500, 560), (3_000, 2_000), (250_000, 251_400), (400_000, 400_000), (0, 1_000_000)]


def test_p_is_mlxtends_for_counts_of_every_size():
    for first, second in [*product(range(20), repeat=2), *LARGE]:
        expected = mcnemar(np.array([[0, first], [second, 0]]), exact=True)[1]
        assert mcnemar_p(first, second) == pytest.approx(expected, rel=1e-7, abs=0)
