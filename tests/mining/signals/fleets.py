"""A simulated fleet with three signals planted in it, and signals that a test stores without searching."""

import random
from datetime import timedelta

from django.utils import timezone

RISING = ("load_limiter", {"equipment_type": "Single girder"})
HIGH = (None, {"District": "Harbour"})
LENIENT = (None, {"inspector": "Wu Lenient"})
INSPECTORS = ["Zhao Yi", "Qian Er", "Sun San", "Li Si", "Zhou Wu", "Wu Lenient"]
FINDINGS = {
    "load_limiter": "起重量限制器失效",
    "hook_latch": "吊钩防脱装置缺失",
    "wire_rope": "钢丝绳断丝",
    "rail": "轨道松动",
}
COLUMNS = {"District": "group"}


def days_ago(days):
    return timezone.localdate() - timedelta(days=days)


def visit(crane, days, finding="", **fields):
    """An inspection of the crane C<crane>, so many days ago."""
    return {
        "report_no": f"R{crane}-{days}",
        "equipment_code": f"C{crane}",
        "date": days_ago(days),
        "owner": "Acme",
        "verdict": "P1" if finding else "pass",
        "finding": finding,
    } | fields


def simulated_rows(cranes=600, seed=1, *, planted=True):
    """Each crane is inspected about every 500 days for five years. Load limiters begin to fail 400 days ago."""
    chance, rows = random.Random(seed), []
    for crane in range(cranes):
        district = chance.choice(["East", "West", "North", "South", "Harbour"])
        details = {
            "equipment_type": chance.choice(["Single girder", "Gantry", "Tower"]),
            "owner": f"{district} works {chance.randrange(4)}",
            "made_on": f"{chance.randrange(2000, 2015)}-06-01",
            "District": district,
            "Workshop": f"Bay {chance.randrange(3)}",
        }
        for days in range(chance.randrange(1, 500), 1825, 500):
            inspector, rates = chance.choice(INSPECTORS), dict.fromkeys(FINDINGS, 0.12) | {"load_limiter": 0.03}
            if planted and details["equipment_type"] == "Single girder" and days < 400:
                rates["load_limiter"] = 0.5
            scale = (2.5 if district == "Harbour" else 1) * (0.1 if inspector == "Wu Lenient" else 1) if planted else 1
            found = [FINDINGS[item] for item, rate in rates.items() if chance.random() < rate * scale]
            rows.append(visit(crane, days, "；".join(found), inspector=inspector, **details))
    return rows


def store_signals(*subjects):
    """Store (item, group, direction, since) as the search's whole result, with the records' own counts."""
    from mining.engine.signals import Coverage, Direction, Search, Signal, TrendPoint
    from mining.fleet.rates.scope import Scope, period_days
    from mining.fleet.rates.table import current_table
    from mining.fleet.refresh.freshness import current_fleet
    from mining.signals import models
    from mining.signals.service import store_search

    current_fleet()
    table, signals = current_table(), []
    for item, group, direction, since in subjects:
        found, tested = outcome = table.outcome(item).among(table.in_group(group))
        months = table.by_period("month", tested, found=found)
        trend = tuple(TrendPoint(month, month, hits, seen / 10, seen) for month, seen, hits in months.itertuples())
        observed, seen = outcome.among(table.in_scope(Scope(since and period_days(since)[0]))).counts
        figures = {"inspections": seen, "cranes": seen, "cranes_found": observed, "low": 2, "high": 3, "p_value": 0.001}
        signals.append(Signal(item, group, Direction(direction), since, observed, seen / 10, trend=trend, **figures))
    store_search(table, Search(tuple(signals), Coverage(len(table), comparisons=len(signals), periods=2)))
    return list(models.Signal.objects.order_by("rank"))
