"""Date the site's thresholds, and take back each "stronger" or "weaker" that its own figures do not show."""

from math import sqrt
from statistics import NormalDist

from django.db import migrations


def date_thresholds(apps, schema_editor):
    changes = apps.get_model("accounts", "AuditEvent").objects.filter(action="thresholds.change")
    saved_at = changes.order_by("pk").values_list("at", flat=True).last()
    apps.get_model("associations", "SiteThresholds").objects.update(saved_at=saved_at)


def relabel(apps, schema_editor):
    comparisons = apps.get_model("associations", "Comparison").objects
    for pk in list(comparisons.values_list("pk", flat=True)):
        rows = comparisons.get(pk=pk).differences
        for row in rows:
            if row["change"] in ("stronger", "weaker") and not _confidence_moved(row["tallies"], len(rows)):
                row["change"] = "unclear"
        order = ["new", "stronger", "weaker", "gone", "unclear", "untested"]
        comparisons.filter(pk=pk).update(differences=sorted(rows, key=lambda row: order.index(row["change"])))


def _confidence_moved(tallies, rules):
    """As `changes.py` has it, but for the design effect, which was not stored."""
    if not all(antecedent for _, antecedent, _, _ in tallies):
        return False
    shown = [both / antecedent for both, antecedent, _, _ in tallies]
    rates = [(both + 1) / (antecedent + 2) for both, antecedent, _, _ in tallies]
    error = sqrt(sum(rate * (1 - rate) / (tally[1] + 2) for rate, tally in zip(rates, tallies)))
    margin = -NormalDist().inv_cdf(0.01 / (4 * rules)) * error
    return abs(shown[0] - shown[1]) >= 0.05 and abs(rates[0] - rates[1]) > margin


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial"), ("associations", "0002_kept_groupings_and_newer_thresholds")]
    operations = [
        migrations.RunPython(date_thresholds, migrations.RunPython.noop),
        migrations.RunPython(relabel, migrations.RunPython.noop),
    ]
