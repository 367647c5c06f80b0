import numpy as np
import pytest

from mining.engine import derive_rules, fp_growth
from mining.engine.trust.bitsets import pack, row_numbers
from mining.engine.trust.outcomes import Rule, Tally
from tests.mining.engine.trust.fleets import judge_of


@pytest.mark.parametrize("rows", [1, 63, 64, 65, 1000])
def test_bits_count_what_plain_booleans_do(rows):
    random = np.random.default_rng(rows)
    tested = random.random((rows, 3)) < 0.9
    table = (random.random((rows, 3)) < 0.6) & tested
    counted = table[tested.all(axis=1)]
    left, right = counted[:, :2].all(axis=1), counted[:, 2]
    columns = judge_of(table, np.arange(rows), tested).columns
    assert columns.tally(Rule((0, 1), 2)) == ((left & right).sum(), left.sum(), right.sum(), len(counted))
    assert row_numbers(pack(table[:, 0])).tolist() == np.flatnonzero(table[:, 0]).tolist()


def test_a_tallys_measures_are_the_engines():
    table = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], Tally(26, 32, 34, 240).cells, axis=0)
    rule = derive_rules(fp_growth(table, 0.05), 0.8).to_frame().iloc[0]
    for measure in ("support", "confidence", "lift", "leverage", "conviction"):
        assert getattr(Tally(26, 32, 34, 240), measure) == pytest.approx(rule[measure])
    assert Tally(26, 32, 34, 240).correlation == pytest.approx(np.corrcoef(table.T)[0, 1])
