import numpy as np
import pytest

from mining.engine.trend import Noise, fit_lines
from mining.engine.wear import project


def series(count, length):
    rng = np.random.default_rng(3)
    days = rng.uniform(20, 40, (count, length)).cumsum(axis=1)
    return np.stack([days, (days / 900) ** rng.uniform(1, 3, (count, 1)) + rng.normal(0, 0.02, days.shape)], axis=-1)


def test_series_projected_together_come_out_as_each_does_alone():
    levels = series(20, 20)
    together = project(levels, levels[:, -1, 0], np.ones(20), 0.05)
    alone = [project(each[None], each[-1:, 0], np.ones(1), 0.05) for each in levels]
    assert 0 < np.isfinite(together.quickened).sum() < 20
    np.testing.assert_allclose(together, np.concatenate(alone, axis=1))


def test_the_interval_ends_where_the_band_meets_the_limit():
    levels = series(5, 4)
    levels[..., 1] = np.sqrt(levels[..., 0] / 200)  # wear that slows, so that no bend comes into it
    today, noise = levels[:, -1, 0], Noise(0.002, 4)
    found, lines = project(levels, today, np.ones(5), 0.05, noise), fit_lines(levels, today, noise)
    for day, side in ((found.earliest, 1), (found.latest, -1)):
        terms = np.column_stack([np.ones(5), day - today])
        margin = np.sqrt(np.einsum("si,sij,sj->s", terms, lines.margins, terms))
        assert lines.level + lines.rate * (day - today) + side * margin == pytest.approx(1)


@pytest.mark.parametrize(("worn", "days"), [((0, 0.25), 100), ((0.25, 0.36), 400)], ids=["from new", "part worn"])
def test_two_values_allow_for_wear_that_grows_as_its_age_squared(worn, days):
    levels = np.array([[[0, worn[0]], [100, worn[1]]]], float)
    found = project(levels, np.array([100.0]), np.ones(1), 0.05, Noise(1e-6, 4), new=0)
    assert found.earliest[0] == pytest.approx(100 + days, abs=0.1)
    assert found.reached[0] == pytest.approx(100 * (1 - worn[0]) / (worn[1] - worn[0]))
