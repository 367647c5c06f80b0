import numpy as np
import pandas as pd


def simulated(cranes, years=6, *, spread=1.0, owner_spread=0.0, seed=0):
    """Yearly inspections of cranes whose log odds of a defect differ by their own nature, and by their owner's."""
    random = np.random.default_rng(seed)
    crane, year = np.divmod(np.arange(cranes * years), years)
    owner = crane % 12
    odds = np.exp(random.normal(0, spread, cranes)[crane] + random.normal(0, owner_spread, 12)[owner] - 0.9)
    defects = random.poisson(odds)
    columns = {
        "crane": crane,
        "day": 17_000 + year * 365 + crane * 7 % 365,
        "defective": defects > 0,
        "defects": defects,
    }
    details = {"severity": 2 * (defects > 0), "age": year + crane % 20.0, "equipment_type": -1, "maker": -1}
    return pd.DataFrame(columns | details | {"owner": owner})
