"""A rule year by year, and within each grouping."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from inspections.groups.names import INSPECTOR
from mining.associations.models import (
    KEPT,
    WITHIN_NAMES,
    AssociationRule,
)
from mining.associations.sentences import within_heading, within_label
from mining.engine.trust.outcomes import Within
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.version_cache import remembered

HEADINGS = {"equipment_type": _("Within crane types"), "owner": _("Within owners")}


def breakdowns(rule: AssociationRule, user: User) -> dict[str, Any]:
    from mining.associations.charts import trend
    from mining.associations.evidence import load_evidence

    def count_afresh() -> dict[str, Any]:
        evidence, numbered = load_evidence(rule.run.evidence.name), rule.numbered
        return {
            "interval": evidence.interval(numbered),
            "years": evidence.breakdown(numbered, "year"),
            "groups": {
                kind.removeprefix(KEPT): (evidence.breakdown(numbered, kind), evidence.has_more(kind))
                for kind in evidence.names
                if kind in (*HEADINGS, "age") or kind.startswith(KEPT)
            },
        }

    figures: Any = remembered("figures of rules", None, (rule.run.evidence.name, rule.number), count_afresh)
    checks = [_check(rule, name, groups, more, user) for name, (groups, more) in figures["groups"].items()]
    checks.sort(key=lambda check: check["within"] != Within.VANISHES)
    by_year = _check(rule, "year", figures["years"], False, user)
    return figures | {
        "trend": trend(figures["years"], rule.antecedent_name),
        "checks": checks,
        "by_year": by_year,
        "mixed_by": [check["label"] for check in (*checks, by_year) if check["within"] == Within.VANISHES],
    }


def _check(rule: AssociationRule, grouping: str, groups: list, has_more: bool, user: User) -> dict[str, Any]:
    """Whether the rule holds within one grouping. All users see this result, as it explains the rule's standing."""
    label = within_label(grouping)
    within = {"equipment_type": rule.within_type, "owner": rule.within_owner, **rule.within_groups}.get(grouping, "")
    is_withheld = grouping == INSPECTOR and not user.can(Ability.OVERSEE)
    return {
        "grouping": grouping,
        "label": label,
        "heading": HEADINGS.get(grouping) or within_heading(grouping),
        "within": within,
        "within_name": WITHIN_NAMES.get(within, ""),
        "is_withheld": is_withheld,
        "groups": [] if is_withheld else groups,
        "has_more": has_more and not is_withheld,
    }
