from mining.associations.models.comparisons import CHANGE_NAMES, KEPT, ComparedRule, Comparison
from mining.associations.models.rules import (
    KEY_MARK,
    STANDING_NAMES,
    WITHIN_NAMES,
    AssociationRule,
    Mark,
    RuleQuerySet,
    joined_keys,
    rule_name,
    split_keys,
)
from mining.associations.models.runs import AssociationRun, SiteThresholds

__all__ = [
    "CHANGE_NAMES",
    "KEPT",
    "KEY_MARK",
    "STANDING_NAMES",
    "WITHIN_NAMES",
    "AssociationRule",
    "AssociationRun",
    "ComparedRule",
    "Comparison",
    "Mark",
    "RuleQuerySet",
    "SiteThresholds",
    "joined_keys",
    "rule_name",
    "split_keys",
]
